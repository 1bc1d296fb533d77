// The order of a table's keys, which is the same in every process.
#ifndef TBX_GAME_SANDBOX_KEY_ORDER_H
#define TBX_GAME_SANDBOX_KEY_ORDER_H

#include "state.h"

// Pushes the first key of the table at `table`, or nil. Cheaper than sorting them all.
void tbx_keys_push_first(lua_State *lua, int table);

// How many of the `count` sorted keys in the array at `keys` do not come after the value at `key`.
lua_Integer tbx_keys_rank(lua_State *lua, int keys, lua_Integer count, int key);

// Negative, zero or positive, by bytes.
int tbx_compare_bytes(const char *a, size_t a_size, const char *b, size_t b_size);

#endif
