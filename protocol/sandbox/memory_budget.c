// Holds a state's memory to its budget.
//
// The budget is for live data, which is measured by a full collection when the heap has outgrown it. A
// plain cap would let a script just under it force a collection at every allocation, and would fail
// luaL_Buffer, which never collects, for the sake of garbage.
#include "budget.h"
#include "error_report.h"

enum {
    // Lua shares short strings, so whether one is allocated depends on the collector. They go uncharged.
    FREE_STRING_BYTES = 128,
    // Hard limits on the heap between measurements, as multiples of the budget. A growing block gets the
    // higher one, so that a measurement, which can name the line, usually stops the script first.
    NEW_BLOCK_CEILING = 2,
    GROWTH_CEILING = 3,
};

static bool is_too_large(const tbx_sandbox *sandbox, size_t block_bytes) {
    return sandbox->options.block_bytes && block_bytes > sandbox->options.block_bytes;
}

static void report_memory(tbx_sandbox *sandbox) {
    if (is_too_large(sandbox, sandbox->heap.refused_bytes))
        tbx_report(sandbox, sandbox->running,
                   "the memory budget of %zu bytes for one table, string or stack is spent",
                   sandbox->options.block_bytes);
    else
        tbx_report(sandbox, sandbox->running, "the memory budget of %zu bytes is spent",
                   sandbox->options.memory_bytes);
}

static void stop_for_memory(tbx_sandbox *sandbox) {
    report_memory(sandbox);
    tbx_budget_stop(sandbox);
}

static bool has_room(const tbx_sandbox *sandbox, bool is_new, size_t added) {
    size_t budget = sandbox->options.memory_bytes;
    if (is_new && added > budget) return false;
    return (sandbox->heap.used_bytes + added) / (is_new ? NEW_BLOCK_CEILING : GROWTH_CEILING) <= budget;
}

// Lua usually collects garbage and retries, so the first refusal does not stop the run.
static void refuse(tbx_sandbox *sandbox, bool is_new, size_t size) {
    tbx_memory_budget *heap = &sandbox->heap;
    if (sandbox->stopped) return;
    if (heap->refused_bytes) {
        if (heap->refusal_reported) tbx_budget_stop(sandbox);
        return;
    }
    heap->refused_bytes = size;
    // A memory error unwinds without calling the message handler, so record the line now. But a growing
    // block may be Lua's stack, which cannot be read while it moves: the hook then records the line.
    heap->refusal_reported = is_new;
    if (is_new) report_memory(sandbox);
    tbx_budget_set_hook(sandbox, sandbox->running);
    tbx_budget_check_soon(sandbox);
}

void *tbx_heap_allocate(void *context, void *block, size_t old_size, size_t new_size) {
    tbx_sandbox *sandbox = context;
    tbx_memory_budget *heap = &sandbox->heap;
    bool is_new = !block;
    bool is_string = is_new && old_size == LUA_TSTRING; // a new block's old size is its type
    size_t held = is_new ? 0 : old_size;
    if (new_size == 0) {
        heap->used_bytes -= held;
        free(block);
        return NULL;
    }

    bool is_budgeted = sandbox->running && new_size > held;
    if (is_budgeted && (is_too_large(sandbox, new_size) || !has_room(sandbox, is_new, new_size - held))) {
        refuse(sandbox, is_new, new_size);
        return NULL;
    }
    void *resized = realloc(block, new_size);
    if (!resized) abort(); // as in base/memory.h
    heap->used_bytes = heap->used_bytes - held + new_size;
    if (!is_budgeted) return resized;

    if (new_size == heap->refused_bytes) {
        heap->refused_bytes = 0;
        tbx_budget_set_hook(sandbox, sandbox->running);
    }
    if (heap->used_bytes > heap->collect_above_bytes) tbx_budget_check_soon(sandbox);
    if (is_string && new_size > FREE_STRING_BYTES) tbx_budget_count_string(sandbox, new_size);
    return resized;
}

void tbx_heap_check_refusal(tbx_sandbox *sandbox) {
    if (sandbox->stopped || !sandbox->heap.refused_bytes) return;
    if (!sandbox->heap.refusal_reported) report_memory(sandbox);
    tbx_budget_stop(sandbox);
}

void tbx_heap_check_size(tbx_sandbox *sandbox) {
    tbx_memory_budget *heap = &sandbox->heap;
    if (sandbox->stopped || heap->used_bytes <= heap->collect_above_bytes) return;

    // The moment of this collection differs between processes, so it is not charged. To bound its cost, the
    // script must allocate another quarter of the budget before the next.
    lua_gc(sandbox->running, LUA_GCCOLLECT);
    tbx_stopwatch_start(&sandbox->work.stopwatch);
    size_t budget = sandbox->options.memory_bytes;
    size_t next = heap->used_bytes + budget / 4;
    if (heap->used_bytes > budget)
        stop_for_memory(sandbox);
    else
        heap->collect_above_bytes = next > budget ? next : budget;
}

void tbx_heap_check_fits(lua_State *lua, double bytes) {
    tbx_sandbox *sandbox = tbx_sandbox_of(lua);
    if (bytes <= (double)sandbox->options.memory_bytes) return;
    if (!sandbox->stopped) stop_for_memory(sandbox);
    tbx_sandbox_charge(lua, 0);
}
