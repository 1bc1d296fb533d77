// WebAssembly has no longjmp, so Lua's errors are JavaScript's exceptions. Lua's ldo.c includes this in place
// of the C library's header.
#ifndef TBX_WEB_LUA_SETJMP_H
#define TBX_WEB_LUA_SETJMP_H

struct lua_State;

void tbx_lua_try(void (*function)(struct lua_State *lua, void *argument), struct lua_State *lua,
                 void *argument);
_Noreturn void tbx_lua_throw(void);

// Lua has one use of LUAI_TRY, whose action is `f(L, ud)`.
#define LUAI_TRY(lua, jump, action) tbx_lua_try(f, lua, ud);
#define LUAI_THROW(lua, jump) tbx_lua_throw()
#define luai_jmpbuf int

#endif
