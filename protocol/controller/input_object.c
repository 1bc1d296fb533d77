// A controller's `input`.
#include "controller/runtime.h"

static const char CLASS[] = "input";

enum { MOVE_X, MOVE_Y, AIM_X, AIM_Y };
static const char *const names[] = {"move_x", "move_y", "aim_x", "aim_y", "holding", "pressed"};

static int push_button(lua_State *lua, uint32_t except) {
    if (lua_type(lua, 1) != LUA_TUSERDATA)
        tbx_raise(lua, "call it with a colon, as in input:holding(\"jump\")");
    uint32_t buttons = tbx_actor_input(tbx_controllers_of(lua)->actor)->buttons & ~except;
    lua_pushboolean(lua, buttons >> tbx_check_button(lua, 2) & 1);
    return 1;
}

static int holding(lua_State *lua) {
    return push_button(lua, 0);
}

static int pressed(lua_State *lua) {
    return push_button(lua, tbx_controllers_of(lua)->was_held);
}

static int get(lua_State *lua) {
    lua_pushvalue(lua, 2);
    int type = lua_rawget(lua, lua_upvalueindex(1));
    if (type == LUA_TNIL) tbx_check_among(lua, 2, "input", names, TBX_COUNT(names));
    if (type != LUA_TNUMBER) return 1;
    const tbx_input *input = tbx_actor_input(tbx_controllers_of(lua)->actor);
    lua_Integer member = lua_tointeger(lua, -1);
    if (member < AIM_X)
        tbx_push_stick(lua, input->move_x, input->move_y, (tbx_axis)(member - MOVE_X));
    else
        tbx_push_stick(lua, input->aim_x, input->aim_y, (tbx_axis)(member - AIM_X));
    return 1;
}

static int set(lua_State *lua) {
    tbx_raise(lua, "a controller cannot change `input`: its only memory is `self.state`");
}

void tbx_open_input(lua_State *lua) {
    static const luaL_Reg methods[] = {{"holding", holding}, {"pressed", pressed}, {NULL, NULL}};
    static const luaL_Reg metamethods[] = {{"__index", get}, {"__newindex", set}, {NULL, NULL}};
    luaL_newlib(lua, methods);
    for (int member = MOVE_X; member <= AIM_Y; member++) {
        lua_pushinteger(lua, member);
        lua_setfield(lua, -2, names[member]);
    }
    tbx_define_class(lua, CLASS, metamethods);
    lua_newuserdatauv(lua, 0, 0);
    luaL_setmetatable(lua, CLASS);
}
