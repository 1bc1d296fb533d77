// The sandbox's private state, which its budgets, reports and libraries share.
#ifndef TBX_GAME_SANDBOX_STATE_H
#define TBX_GAME_SANDBOX_STATE_H

#include "base/memory.h"
#include "base/random.h"
#include "c_locale.h"
#include "sandbox.h"
#include "stopwatch.h"

#include <lauxlib.h>

// A sanitizer may keep locals off the stack, so their addresses serve only where there is no better way.
#ifdef __GNUC__
#define TBX_STACK_POSITION() ((uintptr_t)__builtin_frame_address(0))
#else
#define TBX_STACK_POSITION() ((uintptr_t)(char[1]){0})
#endif

typedef struct {
    int64_t allowed;
    int64_t left;        // -1 once spent
    int64_t check_below; // when `left` falls below this, every budget is checked
    int64_t weight;      // the cost of one instruction: above 1 once a huge string has been made
    tbx_stopwatch stopwatch;
    int64_t run_began_ns, total_ns; // by the wall clock
} tbx_work_budget;

typedef struct {
    size_t used_bytes;
    size_t collect_above_bytes;
    size_t refused_bytes;  // the size of a refused block that Lua may yet ask for again, or zero
    bool refusal_reported; // the report already has its line
} tbx_memory_budget;

struct tbx_sandbox {
    tbx_sandbox_options options;
    lua_State *main;
    tbx_c_locale *locale;
    tbx_work_budget work;
    tbx_memory_budget heap;
    tbx_random random;
    tbx_texts files; // every name given to tbx_sandbox_load
    const tbx_source_files *modules;

    // These last for one run.
    lua_State *running; // the coroutine that has control; NULL between runs
    tbx_error *report;
    uintptr_t stack_base;
    bool stopped; // a budget is spent and `report` says which: no more Lua may run
    bool has_cursors;
    int closing_depth;
    const char *compiling_file; // or NULL
    int compiling_line;
};

static inline tbx_sandbox *tbx_sandbox_of(lua_State *lua) {
    return *(tbx_sandbox **)lua_getextraspace(lua);
}

#endif
