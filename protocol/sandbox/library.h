// The parts of the standard library that the sandbox replaces or meters.
#ifndef TBX_GAME_SANDBOX_LIBRARY_H
#define TBX_GAME_SANDBOX_LIBRARY_H

#include "state.h"

// Fills the global table.
void tbx_open_libraries(lua_State *lua);

// Replacements, by the library that they go into.
extern const luaL_Reg tbx_tostring_functions[]; // base
extern const luaL_Reg tbx_pairs_functions[];    // base
extern const luaL_Reg tbx_search_functions[];   // string
extern const luaL_Reg tbx_table_functions[];
extern const luaL_Reg tbx_sort_functions[];   // table
extern const luaL_Reg tbx_random_functions[]; // math
extern const luaL_Reg tbx_coroutine_functions[];

// Wraps the stock functions of the library on top of the stack, so that they charge for their work.
void tbx_add_library_costs(lua_State *lua, const char *library);

// As luaL_tolstring, but never with an address.
const char *tbx_push_text(lua_State *lua, int index, size_t *size);

// Charges for a call of string.format, and turns its `%s` arguments into text.
void tbx_prepare_format(lua_State *lua);

// Drops the sorted keys that `next` keeps between calls. Raises nothing.
void tbx_drop_cursors(lua_State *lua);

// Raises unless the argument is a table, or has the metamethods of a list.
void tbx_check_list(lua_State *lua, int argument);

#endif
