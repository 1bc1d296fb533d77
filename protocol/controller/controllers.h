// Runs a game's controllers, on the server and in every client.
//
// No function pointer passes through here but `print`, and nothing of Lua. A browser can therefore keep all
// that is behind this header in a second WebAssembly module, which only games with controllers download.
#ifndef TBX_CONTROLLER_CONTROLLERS_H
#define TBX_CONTROLLER_CONTROLLERS_H

#include "base/error.h"
#include "base/source_file.h"
#include "binding/vocabulary.h"
#include "motion/scene_step.h"
#include "wire/protocol.h"

enum {
    TBX_CONTROLLER_INSTRUCTIONS = 20 * 1000, // for one call
    TBX_CONTROLLERS_INSTRUCTIONS =
        4 * 1000 * 1000, // for all the calls of a server's tick or a client's update
    TBX_CONTROLLERS_MEMORY = 8 << 20,
};

// What it points to must outlive the controllers.
typedef struct {
    tbx_vocabulary vocabulary;
    const tbx_fields *kinds[TBX_MAX_KINDS];
    const tbx_source_files *files;
    void (*print)(void *context, const char *line); // NULL discards
    void *context;
    const tbx_source_files *modules; // what the files may require, or NULL
} tbx_controller_game;

// What controllers did that only the scene's owner can carry out. Each `slot` is that of the one that did it.
typedef struct {
    uint32_t slot;
    tbx_new_actor actor;
} tbx_controller_spawn;

typedef struct {
    uint32_t slot;
    char name[TBX_MAX_NAME + 1];
    size_t size;
    uint8_t data[TBX_MAX_DATA];
} tbx_controller_event;

typedef struct {
    uint32_t slot;
    tbx_fixed height; // its bottom edge stays where it is
} tbx_controller_resize;

typedef struct {
    TBX_ARRAY(tbx_controller_resize) resizes; // to carry out before the scene step
    TBX_ARRAY(tbx_controller_event) events;
    TBX_ARRAY(tbx_controller_spawn) spawns; // after it
    int64_t total_ns;                       // the time that all runs have taken so far
} tbx_controller_effects;

typedef struct tbx_controllers tbx_controllers;

typedef enum { TBX_LUA_READY, TBX_LUA_LOADING, TBX_LUA_MISSING } tbx_lua_status;

// Starts to load Lua, where that takes time. Call the rest only once it is ready.
tbx_lua_status tbx_request_lua(void);

// Runs each file, and checks that its function can keep nothing from call to call. Returns NULL on a failure.
tbx_controllers *tbx_controllers_new(const tbx_controller_game *game, tbx_error *error);
void tbx_controllers_free(tbx_controllers *controllers); // NULL is fine, even without Lua

bool tbx_controllers_required(const tbx_controllers *controllers, const tbx_source_file *module);

void tbx_controllers_renew_budget(tbx_controllers *controllers);

// Call it just before the scene step. It steers each living actor that `runs_controller`, and calls its
// controller. The effects last until the next run. Returns NULL on a failure, after which only freeing is
// safe.
const tbx_controller_effects *tbx_controllers_run(tbx_controllers *controllers, tbx_scene *scene,
                                                  tbx_actors actors, tbx_error *error);

#endif
