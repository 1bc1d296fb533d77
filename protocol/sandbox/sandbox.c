// Makes, runs and frees a sandbox.
#include "budget.h"
#include "error_report.h"
#include "library.h"

typedef struct {
    void (*body)(lua_State *lua, void *argument);
    void *argument;
} call;

tbx_sandbox *tbx_sandbox_new(const tbx_sandbox_options *options) {
    tbx_sandbox *sandbox = tbx_alloc(1, sizeof *sandbox);
    sandbox->options = *options;
    sandbox->random.state = options->seed;
    sandbox->work.weight = 1;
    sandbox->heap.collect_above_bytes = options->memory_bytes;
    sandbox->locale = tbx_c_locale_new();

    // Outside a run the allocator refuses nothing, so none of this can raise.
    sandbox->main = lua_newstate(tbx_heap_allocate, sandbox);
    *(tbx_sandbox **)lua_getextraspace(sandbox->main) = sandbox;
    lua_gc(sandbox->main, LUA_GCSTOP);
    tbx_open_libraries(sandbox->main);
    lua_gc(sandbox->main, LUA_GCRESTART);
    return sandbox;
}

void tbx_sandbox_free(tbx_sandbox *sandbox) {
    if (!sandbox) return;
    lua_close(sandbox->main);
    tbx_c_locale_free(sandbox->locale);
    tbx_texts_free(&sandbox->files);
    free(sandbox);
}

void *tbx_sandbox_context(lua_State *lua) {
    return tbx_sandbox_of(lua)->options.context;
}

static int call_body(lua_State *lua) {
    const call *wanted = lua_touserdata(lua, 1);
    lua_pop(lua, 1);
    wanted->body(lua, wanted->argument);
    return 0;
}

static void begin_run(tbx_sandbox *sandbox, tbx_error *report) {
    report->text[0] = '\0';
    sandbox->report = report;
    sandbox->running = sandbox->main;
    sandbox->stopped = false;
    sandbox->stack_base = TBX_STACK_POSITION();
    sandbox->heap.refused_bytes = 0;
    tbx_budget_set_hook(sandbox, sandbox->main);
    tbx_stopwatch_start(&sandbox->work.stopwatch);
    sandbox->work.run_began_ns = sandbox->work.stopwatch.lap_ns;
}

static void end_run(tbx_sandbox *sandbox) {
    tbx_stopwatch_lap(&sandbox->work.stopwatch);
    sandbox->work.total_ns += sandbox->work.stopwatch.lap_ns - sandbox->work.run_began_ns;
    sandbox->running = NULL;
    sandbox->report = NULL;
    lua_settop(sandbox->main, 0);
    tbx_drop_cursors(sandbox->main);
}

// Some errors never reach the message handler: one in the handler, or one that reads "not enough memory".
static void report_unhandled(tbx_sandbox *sandbox) {
    lua_State *lua = sandbox->main;
    const char *message = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "unknown error";
    if (sandbox->files.count > 0)
        tbx_error_set(sandbox->report, "%s: %s", sandbox->files.items[0], message);
    else
        tbx_error_set(sandbox->report, "%s", message);
}

bool tbx_sandbox_run(tbx_sandbox *sandbox, void (*body)(lua_State *lua, void *argument), void *argument,
                     tbx_error *error) {
    lua_State *lua = sandbox->main;
    call wanted = {body, argument};
    tbx_error report;
    tbx_c_locale_enter(sandbox->locale);
    begin_run(sandbox, &report);

    lua_pushcfunction(lua, tbx_report_error);
    lua_pushcfunction(lua, call_body);
    lua_pushlightuserdata(lua, &wanted);
    int status = lua_pcall(lua, 1, 0, 1);
    tbx_heap_check_refusal(sandbox);
    if (status != LUA_OK && status != LUA_ERRRUN && !sandbox->stopped) report_unhandled(sandbox);
    bool succeeded = status == LUA_OK && !sandbox->stopped;

    end_run(sandbox);
    tbx_c_locale_leave(sandbox->locale);
    return succeeded || TBX_FAIL(error, "%s", report.text);
}
