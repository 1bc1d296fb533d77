// Loads and calls a script, and keeps what came of it.
#include "script.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const script *wanted;
    outcome *result;
} job;

static void call_script(lua_State *lua, void *argument) {
    const job *work = argument;
    const script *wanted = work->wanted;
    if (wanted->prepare) wanted->prepare(lua);
    tbx_sandbox_load(lua, wanted->file ? wanted->file : "game.lua", wanted->source,
                     wanted->size ? wanted->size : strlen(wanted->source));
    lua_call(lua, 0, 1);
    const char *text = lua_tostring(lua, -1);
    snprintf(work->result->text, sizeof work->result->text, "%s", text ? text : "");
}

static void keep_line(void *context, const char *line) {
    outcome *result = context;
    size_t used = strlen(result->printed);
    snprintf(result->printed + used, sizeof result->printed - used, "%s\n", line);
}

static void run_into(outcome *result, tbx_sandbox *sandbox, const script *wanted) {
    int64_t work = wanted->work ? wanted->work : SCRIPT_WORK;
    tbx_error error;
    tbx_sandbox_allow(sandbox, work);
    result->succeeded = tbx_sandbox_run(sandbox, call_script, &(job){wanted, result}, &error);
    result->work_used = work - tbx_sandbox_work_left(sandbox);
    if (!result->succeeded) snprintf(result->text, sizeof result->text, "%s", error.text);
}

outcome script_run_in(tbx_sandbox *sandbox, script wanted) {
    outcome result = {0};
    run_into(&result, sandbox, &wanted);
    return result;
}

outcome script_run(script wanted) {
    outcome result = {0};
    tbx_sandbox *sandbox = tbx_sandbox_new(&(tbx_sandbox_options){
        .memory_bytes = wanted.memory ? wanted.memory : SCRIPT_MEMORY,
        .seed = wanted.seed,
        .print = keep_line,
        .context = &result,
    });
    run_into(&result, sandbox, &wanted);
    tbx_sandbox_free(sandbox);
    return result;
}

void check_returns(outcome result, const char *expected, const char *file, int line) {
    if (result.succeeded && strcmp(result.text, expected) == 0) return;
    print_error("expected the result \"%s\", but got: %s\n", expected, result.text);
    _fail(file, line);
}

void check_fails(outcome result, const char *opening, const char *file, int line) {
    if (!result.succeeded && strncmp(result.text, opening, strlen(opening)) == 0) return;
    print_error("expected the error \"%s\", but got: %s\n", opening, result.text);
    _fail(file, line);
}
