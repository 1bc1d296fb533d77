// Counts a script's work, and ends the run when a budget is spent.
#include "budget.h"

#include "error_report.h"

#include <inttypes.h>

enum {
    // Comparing two strings is one instruction that the hook cannot see into. So every instruction costs
    // one more for each this many bytes of the longest string made.
    BYTES_PER_WEIGHT = 16 * 1024,
    FREE_VARARGS = 64,
    VARARGS_PER_INSTRUCTION = 16,

    // Some instructions are slow in ways that cannot be counted, such as look-ups among keys chosen to
    // collide. A limit on processor time stops those. It is many times what counted work can take.
    CPU_LIMIT_NS_PER_INSTRUCTION = 500,
    CPU_LIMIT_GRACE_NS = 50 * 1000 * 1000,
};

void tbx_sandbox_allow(tbx_sandbox *sandbox, int64_t instructions) {
    sandbox->work.allowed = sandbox->work.left = instructions > 0 ? instructions : 0;
    sandbox->work.stopwatch.elapsed_ns = 0;
    tbx_budget_check_soon(sandbox);
}

void tbx_sandbox_allow_more(tbx_sandbox *sandbox, int64_t instructions) {
    if (sandbox->work.left < 0) return;
    sandbox->work.allowed += instructions;
    sandbox->work.left += instructions;
    sandbox->work.check_below += sandbox->work.check_below < INT64_MAX - instructions ? instructions : 0;
}

int64_t tbx_sandbox_work_left(const tbx_sandbox *sandbox) {
    const tbx_work_budget *work = &sandbox->work;
    if (work->left > work->allowed)
        return work->allowed; // a refund can come before the count that it cancels
    return work->left > 0 ? work->left : 0;
}

int64_t tbx_sandbox_time_ns(const tbx_sandbox *sandbox) {
    return sandbox->work.total_ns;
}

void tbx_budget_check_soon(tbx_sandbox *sandbox) {
    sandbox->work.check_below = INT64_MAX;
}

static void spend(tbx_work_budget *work, int64_t instructions) {
    if (instructions > 0) work->left = instructions > work->left ? -1 : work->left - instructions;
}

static void stop_for_work(tbx_sandbox *sandbox, const char *reason) {
    tbx_report(sandbox, sandbox->running, "the work budget of %" PRId64 " instructions is spent%s",
               sandbox->work.allowed, reason);
    tbx_budget_stop(sandbox);
}

static void check_count(tbx_sandbox *sandbox) {
    if (sandbox->stopped || sandbox->work.left >= 0) return;
    stop_for_work(sandbox, sandbox->work.weight > 1 ? " (a huge string made each one cost more)" : "");
}

static void check_time(tbx_sandbox *sandbox) {
    int64_t used_ns = tbx_stopwatch_lap(&sandbox->work.stopwatch), most_ns = sandbox->options.cpu_ns;
    bool is_over = (used_ns - CPU_LIMIT_GRACE_NS) / CPU_LIMIT_NS_PER_INSTRUCTION > sandbox->work.allowed ||
                   (most_ns && used_ns > most_ns);
    if (sandbox->stopped || !is_over) return;
    sandbox->work.left = -1;
    stop_for_work(sandbox, " (they took far more processor time than instructions should)");
}

static void check_budgets(tbx_sandbox *sandbox, lua_State *lua) {
    tbx_heap_check_refusal(sandbox);
    check_count(sandbox);
    check_time(sandbox);
    tbx_heap_check_size(sandbox);
    if (sandbox->stopped) {
        tbx_budget_set_hook(sandbox, lua);
        luaL_checkstack(lua, 1, NULL);
        lua_pushliteral(lua, "a budget is spent");
        lua_error(lua);
    }
    int64_t left = sandbox->work.left;
    sandbox->work.check_below = left >= TBX_HOOK_STRIDE ? left - TBX_HOOK_STRIDE + 1 : 0;
}

// Lua lets calls through C nest 200 deep, which can take half a megabyte: more than some threads have. The
// functions with large frames all charge, so this is checked there. Like Lua's own error, it can be caught.
static void check_stack(const tbx_sandbox *sandbox, lua_State *lua) {
    size_t most = sandbox->options.stack_bytes;
    if (most && TBX_STACK_POSITION() + most < sandbox->stack_base) luaL_error(lua, "C stack overflow");
}

void tbx_sandbox_charge(lua_State *lua, int64_t instructions) {
    tbx_sandbox *sandbox = tbx_sandbox_of(lua);
    spend(&sandbox->work, instructions);
    if (sandbox->work.left < sandbox->work.check_below || sandbox->stopped) check_budgets(sandbox, lua);
    check_stack(sandbox, lua);
}

void tbx_budget_refund(lua_State *lua, int instructions) {
    tbx_work_budget *work = &tbx_sandbox_of(lua)->work;
    int64_t cost = instructions * work->weight;
    if (work->left >= 0 && work->left <= INT64_MAX - cost) work->left += cost;
}

void tbx_budget_charge_bytes(lua_State *lua, size_t bytes) {
    tbx_sandbox_charge(lua, 1 + (int64_t)(bytes / TBX_BYTES_PER_INSTRUCTION));
}

// One instruction can copy all of `...`, so a function with many pays more for each instruction.
static int64_t vararg_weight(lua_State *lua, const lua_Debug *frame) {
    int count = 0;
    for (int probe = FREE_VARARGS; lua_getlocal(lua, frame, -probe); probe *= 2) {
        lua_pop(lua, 1);
        count = probe;
    }
    return count / VARARGS_PER_INSTRUCTION;
}

static void count_instructions(lua_State *lua, lua_Debug *frame) {
    int64_t weight = tbx_sandbox_of(lua)->work.weight + vararg_weight(lua, frame);
    tbx_sandbox_charge(lua, lua_gethookcount(lua) * weight);
}

void tbx_budget_set_hook(tbx_sandbox *sandbox, lua_State *thread) {
    // Once stopped, every instruction raises, so catching the error gains nothing. A refused block whose line
    // is not known yet gets it from the next instruction.
    bool needs_location = sandbox->heap.refused_bytes && !sandbox->heap.refusal_reported;
    bool every_one = sandbox->stopped || needs_location || sandbox->work.left < 0 ||
                     sandbox->work.weight > TBX_HOOK_STRIDE;
    int stride = every_one ? 1 : (int)(TBX_HOOK_STRIDE / sandbox->work.weight);
    // Setting the hook resets Lua's instruction counter, so it is set only when the stride changes.
    if (lua_gethookcount(thread) != stride) lua_sethook(thread, count_instructions, LUA_MASKCOUNT, stride);
}

void tbx_budget_count_string(tbx_sandbox *sandbox, size_t bytes) {
    int64_t weight = 1 + (int64_t)(bytes / BYTES_PER_WEIGHT);
    if (weight > sandbox->work.weight) {
        sandbox->work.weight = weight;
        tbx_budget_set_hook(sandbox, sandbox->running);
    }
    spend(&sandbox->work, (int64_t)(bytes / TBX_BYTES_PER_INSTRUCTION));
    check_count(sandbox);
}

void tbx_budget_stop(tbx_sandbox *sandbox) {
    sandbox->stopped = true;
    tbx_budget_set_hook(sandbox, sandbox->running);
}
