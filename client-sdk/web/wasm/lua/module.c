// What the Lua module takes from outside: JavaScript's exceptions, and the core's heap.
#include "../bridge.h"
#include "setjmp.h"

// The modules share structs, so they must be of one version.
TBX_API const char *tbx_lua_sdk_version(void);

const char *tbx_lua_sdk_version(void) {
    return TBX_VERSION;
}

typedef struct {
    void (*function)(struct lua_State *lua, void *argument);
    struct lua_State *lua;
    void *argument;
} protected_call;

// `try` calls tbx_lua_call, and catches what `throw` throws.
TBX_IMPORT("try") void tbx_js_try(const protected_call *call);
TBX_IMPORT("throw") _Noreturn void tbx_js_throw(void);
TBX_API void tbx_lua_call(const protected_call *call);

void tbx_lua_call(const protected_call *call) {
    call->function(call->lua, call->argument);
}

// An exception leaves the stack pointer where it was thrown. This function has a frame, so its return
// restores it.
void tbx_lua_try(void (*function)(struct lua_State *lua, void *argument), struct lua_State *lua,
                 void *argument) {
    tbx_js_try(&(protected_call){function, lua, argument});
}

void tbx_lua_throw(void) {
    tbx_js_throw();
}

#ifdef __wasm__

// These keep the C library's allocator out of this module: one memory has room for one heap.
TBX_IMPORT("malloc") void *tbx_core_malloc(size_t size);
TBX_IMPORT("calloc") void *tbx_core_calloc(size_t count, size_t size);
TBX_IMPORT("realloc") void *tbx_core_realloc(void *block, size_t size);
TBX_IMPORT("free") void tbx_core_free(void *block);

void *malloc(size_t size) {
    return tbx_core_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return tbx_core_calloc(count, size);
}

void *realloc(void *block, size_t size) {
    return tbx_core_realloc(block, size);
}

void free(void *block) {
    tbx_core_free(block);
}

// The C library's own names for them.
void *__libc_malloc(size_t size) __attribute__((alias("malloc")));
void *__libc_calloc(size_t count, size_t size) __attribute__((alias("calloc")));
void __libc_free(void *block) __attribute__((alias("free")));

#endif
