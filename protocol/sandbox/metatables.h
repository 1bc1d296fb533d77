// The metatables that scripts set, which Lua itself never sees.
//
// Three metamethods can run outside the budgets. `__gc` runs with hooks off. `__mode` lets a chain of weak
// keys make one collection quadratic. A `__call` that leads back to its own table makes one instruction run
// for minutes. Lua heeds the last two even when they are added to a metatable in use, so no check in
// setmetatable is enough.
//
// A script's metatable is therefore stored in its table, under a key that scripts cannot see. The table's
// real metatable is the dispatcher, whose metamethods look up the script's at each use.
#ifndef TBX_GAME_SANDBOX_METATABLES_H
#define TBX_GAME_SANDBOX_METATABLES_H

#include "state.h"

// Defines the globals `setmetatable` and `getmetatable`.
void tbx_open_metatables(lua_State *lua);

// Pushes a new dispatcher.
void tbx_push_dispatcher(lua_State *lua);

// Pushes the metatable as a script sees it, or nil, and returns its type.
int tbx_push_script_metatable(lua_State *lua, int index);

// Pops a metatable, or nil, and gives it to the table.
void tbx_store_script_metatable(lua_State *lua, int table);

// As luaL_getmetafield, but a table's field comes from the metatable that the script set.
int tbx_get_metafield(lua_State *lua, int index, const char *name);

#endif
