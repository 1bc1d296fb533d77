// A deterministic Lua state, with budgets for work and memory and no access to the operating system.
#ifndef TBX_GAME_SANDBOX_H
#define TBX_GAME_SANDBOX_H

#include "base/error.h"

#include "base/source_file.h"
#include <lua.h>
#include <stddef.h>
#include <stdint.h>

typedef struct tbx_sandbox tbx_sandbox;

typedef struct {
    size_t memory_bytes; // of live data: with garbage, the heap can briefly reach three times this
    uint64_t seed;       // for math.random
    void (*print)(void *context, const char *line); // NULL discards
    void *context;

    // These are for code from a stranger. Zero is no limit.
    size_t stack_bytes; // of the C stack, beyond which library functions raise an error
    // Of one table or string. A table whose keys collide takes quadratic time to grow, in one instruction.
    size_t block_bytes;
    int64_t cpu_ns; // for the runs that share one allowance of work, however large that is
} tbx_sandbox_options;

// Never NULL. For C that uses the state:
// - Set metatables on userdata only. Give each a `__metatable`, or scripts could add a `__gc` to it.
// - A table keeps the metatable that a script gave it under a hidden key. Use tbx_sandbox_next in place of
//   lua_next, and tbx_sandbox_copy_metatable in place of lua_setmetatable.
tbx_sandbox *tbx_sandbox_new(const tbx_sandbox_options *options);
void tbx_sandbox_free(tbx_sandbox *sandbox);

// Sets the work, in Lua instructions, that all runs share until the next call.
void tbx_sandbox_allow(tbx_sandbox *sandbox, int64_t instructions);

void tbx_sandbox_allow_more(tbx_sandbox *sandbox, int64_t instructions);

// What remains of that work, to the nearest hundred instructions.
int64_t tbx_sandbox_work_left(const tbx_sandbox *sandbox);

// The time that all its runs have taken so far, by the wall clock.
int64_t tbx_sandbox_time_ns(const tbx_sandbox *sandbox);

// Calls `body` in protected mode, with an empty stack. All use of the state goes through here. After a
// failure the error's first line is "FILE:LINE: what happened", and a traceback follows. An error that
// `body` raises while no Lua function is running has no file and line.
bool tbx_sandbox_run(tbx_sandbox *sandbox, void (*body)(lua_State *lua, void *argument), void *argument,
                     tbx_error *error);

// Whether it has compiled the file of this name, and whether an error's text opens with a place in such a
// file.
bool tbx_sandbox_has_loaded(const tbx_sandbox *sandbox, const char *file);
bool tbx_report_has_location(const tbx_sandbox *sandbox, const char *message);

enum { TBX_MAX_MODULE_PATH = 200 };
#define TBX_MODULE_RESULTS "module results" // the registry's table of what `require` has returned

// Turns "lib.count" into "lib/count", with room to add an ending. Fails on a name that could leave the
// folder.
bool tbx_module_stem(const char *name, size_t size, char stem[TBX_MAX_MODULE_PATH]);

// The file that a stem names: with ".lua" or else "/init.lua", and in another letter case if none has its
// own. `rival` gets a second file that fits equally well.
const tbx_source_file *tbx_find_module(const tbx_source_files *files, const char *stem,
                                       const tbx_source_file **rival);

// The rest is for use inside a run, and raises Lua errors.

// Compiles source text, never bytecode, and pushes the function. `file` is the name in messages. Costs
// an instruction for every two bytes.
void tbx_sandbox_load(lua_State *lua, const char *file, const char *source, size_t size);

// Adds `require` to the globals at `environment`, in which the modules will run. It finds only `modules`,
// which may be NULL, and never reads a disk. Those that ran before are forgotten.
void tbx_sandbox_open_modules(lua_State *lua, int environment, const tbx_source_files *modules);
void tbx_sandbox_close_modules(lua_State *lua); // `require` then raises an error

// Counts work done in C against the budget: about one instruction for 20 ns. May collect garbage.
void tbx_sandbox_charge(lua_State *lua, int64_t instructions);

// Pushes an array of the keys of the table at `index`, in the order that `pairs` gives them: numbers
// rising, then strings by their bytes, then booleans, then userdata by the integer that the C function
// `__order` of their metatable returns, then the rest in no fixed order. Returns its length.
lua_Integer tbx_sandbox_push_keys(lua_State *lua, int index);

// As lua_next, in Lua's own order, but skips the hidden key.
bool tbx_sandbox_next(lua_State *lua, int index);

// Gives the table at `to` the metatable of the table at `from`, if that has one.
void tbx_sandbox_copy_metatable(lua_State *lua, int from, int to);

// The options' `context`.
void *tbx_sandbox_context(lua_State *lua);

#endif
