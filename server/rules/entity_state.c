// `entity.state`, which reads and writes through to the entity.
#include "rules/binding.h"

static const char CLASS[] = TBX_STATE_CLASS;

// Stack index 1 is the state's userdata, which holds its entity's handle.
static tbx_entity *entity_of(lua_State *lua) {
    luaL_checkudata(lua, 1, CLASS);
    lua_getiuservalue(lua, 1, 1);
    tbx_sandbox_charge(lua, 4);
    return tbx_check_entity(lua, -1);
}

static int get(lua_State *lua) {
    const tbx_entity *entity = entity_of(lua);
    tbx_push_state_value(lua, entity->fields->state, entity->state, 2);
    return 1;
}

static int set(lua_State *lua) {
    tbx_entity *entity = entity_of(lua);
    tbx_set_state_value(lua, entity->fields->state, entity->state, 2, 3);
    return 0;
}

static int walk(lua_State *lua) {
    const tbx_entity *entity = entity_of(lua);
    lua_pushvalue(lua, lua_upvalueindex(1));
    tbx_push_state_copy(lua, entity->fields->state, entity->state);
    lua_call(lua, 1, 3);
    return 3;
}

void tbx_open_state(lua_State *lua) {
    static const luaL_Reg metamethods[] = {
        {"__index", get}, {"__newindex", set}, {"__pairs", walk}, {NULL, NULL}};
    lua_getglobal(lua, "pairs");
    tbx_define_class(lua, CLASS, metamethods);
}

void tbx_push_entity_state(lua_State *lua, tbx_entity *entity) {
    tbx_sandbox_charge(lua, 8);
    lua_newuserdatauv(lua, 0, 1);
    luaL_setmetatable(lua, CLASS);
    tbx_push_entity(lua, entity);
    lua_setiuservalue(lua, -2, 1);
}

void tbx_set_entity_state(lua_State *lua, tbx_entity *entity, int table) {
    tbx_set_state_values(lua, entity->fields->state, entity->state, table);
}
