// The budgets for work and memory, as the rest of the sandbox uses them.
#ifndef TBX_GAME_SANDBOX_BUDGET_H
#define TBX_GAME_SANDBOX_BUDGET_H

#include "state.h"

enum {
    TBX_HOOK_STRIDE = 100, // instructions between counts
    TBX_BYTES_PER_INSTRUCTION = 16,
    TBX_NUMBER_TEXT_COST = 10, // writing a number as text
};

// Work.

// Sets `thread`'s count hook, at the stride that the budgets now need.
void tbx_budget_set_hook(tbx_sandbox *sandbox, lua_State *thread);

// Gives back the cost of Lua instructions that are the sandbox's own.
void tbx_budget_refund(lua_State *lua, int instructions);

// Charges for copying or comparing.
void tbx_budget_charge_bytes(lua_State *lua, size_t bytes);

// Charges for a new string. Raises nothing, so the allocator can call it.
void tbx_budget_count_string(tbx_sandbox *sandbox, size_t bytes);

// Makes the next charge check every budget.
void tbx_budget_check_soon(tbx_sandbox *sandbox);

// Marks the run as failed. Write its report first. The error is raised by the next instruction or charge.
void tbx_budget_stop(tbx_sandbox *sandbox);

// Memory.

// A lua_Alloc whose first argument is the sandbox.
void *tbx_heap_allocate(void *context, void *block, size_t old_size, size_t new_size);

// Stops the run if the allocator refused a block and no retry succeeded.
void tbx_heap_check_refusal(tbx_sandbox *sandbox);

// Collects garbage if the heap is over its budget, and stops the run if that does not help.
void tbx_heap_check_size(tbx_sandbox *sandbox);

// Raises at once if a result of this size could never fit.
void tbx_heap_check_fits(lua_State *lua, double bytes);

#endif
