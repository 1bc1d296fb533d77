// An entity's `state` and `angle`, as a script reads and sets them.
#include "binding/binding.h"

#include <math.h>

static size_t place_of(lua_State *lua, const tbx_state_layout *layout, int key) {
    const char *name = lua_type(lua, key) == LUA_TSTRING ? lua_tostring(lua, key) : "";
    size_t count = tbx_state_count(layout);
    for (size_t place = 0; place < count; place++)
        if (strcmp(layout->names[place], name) == 0) return place;
    const char *names[TBX_MAX_STATE];
    for (size_t place = 0; place < count; place++) names[place] = layout->names[place];
    if (count == 0) tbx_raise(lua, "unknown state \"%.80s\"; its kind declares no `state`", name);
    return (size_t)tbx_check_among(lua, key, "state", names, count);
}

// A whole number reads as an integer, so that a counter prints, indexes and wraps around as one.
static void push_value(lua_State *lua, const tbx_state_layout *layout, const double *state, size_t place) {
    double value = state[1 + place];
    if (tbx_state_is_boolean(layout, place))
        lua_pushboolean(lua, value != 0);
    else if (tbx_is_whole(value))
        lua_pushinteger(lua, (lua_Integer)value);
    else
        lua_pushnumber(lua, value);
}

void tbx_push_state_value(lua_State *lua, const tbx_state_layout *layout, const double *state, int key) {
    push_value(lua, layout, state, place_of(lua, layout, key));
}

void tbx_push_state_copy(lua_State *lua, const tbx_state_layout *layout, const double *state) {
    lua_newtable(lua);
    for (size_t place = 0; place < tbx_state_count(layout); place++) {
        tbx_sandbox_charge(lua, 4);
        push_value(lua, layout, state, place);
        lua_setfield(lua, -2, layout->names[place]);
    }
}

// Adding zero turns -0 into 0, which is what the wire would make of it.
void tbx_set_state_value(lua_State *lua, const tbx_state_layout *layout, double *state, int key, int value) {
    size_t place = place_of(lua, layout, key);
    bool is_boolean = tbx_state_is_boolean(layout, place);
    double number = is_boolean ? lua_toboolean(lua, value) : lua_tonumber(lua, value);
    if (lua_type(lua, value) == (is_boolean ? LUA_TBOOLEAN : LUA_TNUMBER) && isfinite(number)) {
        state[1 + place] = number + 0.0;
        return;
    }
    tbx_error error;
    tbx_value_refuse(tbx_value_at(lua, value), is_boolean ? "true or false" : "a finite number", &error);
    tbx_raise(lua, "state.%s: %.400s", layout->names[place], error.text);
}

void tbx_set_state_values(lua_State *lua, const tbx_state_layout *layout, double *state, int table) {
    table = lua_absindex(lua, table);
    tbx_check_table(lua, table, "state");
    tbx_unwrap_constant(lua, table);
    lua_Integer count = tbx_sandbox_push_keys(lua, table);
    int keys = lua_gettop(lua);
    for (lua_Integer place = 1; place <= count; place++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, place);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, table);
        tbx_set_state_value(lua, layout, state, keys + 1, keys + 2);
    }
    lua_pop(lua, 1);
}

// Whole turns come off an angle that has grown past the limit, so that a thing can spin for ever.
double tbx_check_angle(lua_State *lua, int index) {
    double angle = tbx_check_finite(lua, index, "angle");
    return (fabs(angle) > TBX_MAX_ANGLE ? fmod(angle, TBX_TURN) : angle) + 0.0;
}
