// An image of all that some values of a sandbox can reach: tables with their cycles and metatables, functions
// with their shared upvalues, and userdata. Another sandbox of the same game can read it, in any process.
//
// An image holds no bytecode. A function is named by its place in the game's source, and a built-in by its
// name. A suspended coroutine cannot be written, because Lua's API cannot reach its stack.
#ifndef TBX_LUA_IMAGE_IMAGE_H
#define TBX_LUA_IMAGE_IMAGE_H

#include "archive/archive.h"
#include "sandbox/sandbox.h"

typedef struct tbx_image tbx_image;

// A class of userdata, as tbx_define_class made it.
typedef struct {
    const char *name;
    size_t size;
    // Archives its bytes, and returns how many user values it has.
    int (*archive)(tbx_archive *archive, void *bytes, lua_State *lua);
    // For each user value in turn: t for a table, f a function, s a string, u an entity, and v a table or a
    // string. A capital may also be nil. Those past the end of this are left out.
    const char *user_values;
} tbx_image_class;

typedef struct {
    const tbx_image_class *const *classes; // the first is that of entities; NULL ends them
    tbx_source_file main;
    const tbx_source_files *modules;
    void (*archive_roots)(lua_State *lua, tbx_image *image); // with tbx_image_value
} tbx_image_options;

// Call it in a new sandbox, once its classes are defined and before any of the game's code has run.
void tbx_name_builtins(lua_State *lua, const tbx_image_class *const *classes);

// Writes the sandbox's image, or reads one into a sandbox that has run none of the game's code.
bool tbx_archive_image(tbx_archive *archive, tbx_sandbox *sandbox, const tbx_image_options *options,
                       tbx_error *error);

tbx_archive *tbx_image_archive(const tbx_image *image);

// Writes the value on top of the stack and leaves it there, or replaces it with the one read. `type` is a
// letter as above, or * for any. An object's contents follow once all the roots are done.
void tbx_image_value(lua_State *lua, tbx_image *image, char type);

#endif
