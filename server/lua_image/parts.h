// What the parts of an image's code share.
#ifndef TBX_LUA_IMAGE_PARTS_H
#define TBX_LUA_IMAGE_PARTS_H

#include "lua_image/image.h"

// These stay at the bottom of the stack.
enum {
    TBX_OBJECTS = 1, // by id, from 1
    TBX_IDS,         // while writing: of objects, and of upvalues by their addresses
    TBX_BUILTINS,  // by object or C function, its name; and by name, the object or a closure of that function
    TBX_FACTORIES, // while reading: by prototype, a function that makes closures of it
};

typedef struct {
    int line, last_line;
    int64_t hash;
    size_t upvalue_count;
    const uint8_t *start, *upvalues, *end; // in its file's dump
} tbx_prototype;

// One of the game's files, once a function from it has been read.
typedef struct {
    tbx_bytes dump;
    TBX_ARRAY(tbx_prototype) prototypes; // by line
} tbx_compiled_file;

struct tbx_image {
    tbx_archive *archive;
    const tbx_image_options *options;
    lua_Integer object_count;
    size_t last_file; // that a written function came from
    TBX_ARRAY(tbx_compiled_file) files;
    tbx_bytes scratch;
};

// builtins.c
void tbx_push_builtins(lua_State *lua);

// prototypes.c. Writes which function of the source is on top of the stack, or pushes a new closure of the
// one read. Its upvalues are nil.
void tbx_archive_prototype(lua_State *lua, tbx_image *image);

_Noreturn void tbx_image_fail(lua_State *lua, const tbx_image *image);

// Raises unless all is well so far, and `holds`.
static inline void tbx_image_check(lua_State *lua, const tbx_image *image, bool holds) {
    if (!holds || !tbx_archive_check(image->archive, true)) tbx_image_fail(lua, image);
}

#endif
