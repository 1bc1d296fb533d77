// An entity's `visible_to` and a player's `view`. Both are read as tables that refuse changes, since a change
// to a copy would be lost.
#include "rules/binding.h"

static const char CLASS[] = TBX_READ_ONLY_CLASS;
enum { CONTENTS = 1, NAME };

// Replaces the table on top of the stack.
static void make_read_only(lua_State *lua, const char *name) {
    tbx_sandbox_charge(lua, 15);
    lua_newuserdatauv(lua, 0, NAME);
    luaL_setmetatable(lua, CLASS);
    lua_insert(lua, -2);
    lua_setiuservalue(lua, -2, CONTENTS);
    lua_pushstring(lua, name);
    lua_setiuservalue(lua, -2, NAME);
}

// Pushes the value, or the contents of a read-only table. Returns its index.
static int push_contents(lua_State *lua, int index) {
    if (luaL_testudata(lua, index, CLASS))
        lua_getiuservalue(lua, index, CONTENTS);
    else
        lua_pushvalue(lua, index);
    return lua_gettop(lua);
}

static int get(lua_State *lua) {
    push_contents(lua, 1);
    lua_pushvalue(lua, 2);
    lua_rawget(lua, -2);
    return 1;
}

static int refuse_change(lua_State *lua) {
    lua_getiuservalue(lua, 1, NAME);
    tbx_raise(lua, "%s cannot be changed in place: assign a new table to it", lua_tostring(lua, -1));
}

static int length(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, push_contents(lua, 1)));
    return 1;
}

static int iterate(lua_State *lua) {
    lua_getfield(lua, LUA_REGISTRYINDEX, "next");
    push_contents(lua, 1);
    return 2;
}

void tbx_open_visibility(lua_State *lua) {
    static const luaL_Reg metamethods[] = {{"__index", get},
                                           {"__newindex", refuse_change},
                                           {"__len", length},
                                           {"__pairs", iterate},
                                           {NULL, NULL}};
    lua_newtable(lua);
    tbx_define_class(lua, CLASS, metamethods);
}

void tbx_push_visible_to(lua_State *lua, tbx_entity *entity) {
    const tbx_match *match = tbx_match_of(lua);
    const tbx_audience *audience = entity->visible_to;
    if (!audience) {
        lua_pushnil(lua);
        return;
    }
    lua_Integer count = 0;
    lua_newtable(lua);
    tbx_sandbox_charge(lua,
                       (audience->count ? (int64_t)match->players.count : 0) + 3 * (int64_t)audience->count);
    for (size_t index = 0; audience->count > 0 && index < match->players.count; index++) {
        if (!tbx_audience_has(audience, match->players.items[index]->entity.id, 0)) continue;
        tbx_push_entity(lua, tbx_player_entity(match, match->players.items[index]));
        lua_rawseti(lua, -2, ++count);
    }
    for (size_t team = 1; team <= match->game->teams.count; team++) {
        if (!tbx_audience_has(audience, 0, (uint8_t)team)) continue;
        lua_pushstring(lua, match->game->teams.items[team - 1]);
        lua_rawseti(lua, -2, ++count);
    }
    make_read_only(lua, "visible_to");
}

// Pops a player or a team's name. A player who has left is passed over.
static void add_member(lua_State *lua, const char *what, tbx_listed_audience *listed) {
    const tbx_ref *handle = luaL_testudata(lua, -1, TBX_ENTITY_CLASS);
    tbx_sandbox_charge(lua, 8);
    if (lua_type(lua, -1) == LUA_TSTRING)
        listed->teams |= 1U << tbx_check_team(lua, lua_gettop(lua));
    else if (!handle)
        tbx_raise(lua, "%s: expected players and teams' names, found a %s", what, luaL_typename(lua, -1));
    else if (tbx_world_find(&tbx_match_of(lua)->world, *handle))
        listed->ids[listed->count++] = tbx_check_player(lua, lua_gettop(lua))->entity.id;
    lua_pop(lua, 1);
}

void tbx_check_audience(lua_State *lua, int index, const char *what, tbx_listed_audience *listed) {
    listed->teams = listed->count = 0;
    listed->is_everyone = lua_isnil(lua, index);
    if (listed->is_everyone) return;
    int list = push_contents(lua, index);
    if (!lua_istable(lua, list)) {
        add_member(lua, what, listed);
        return;
    }
    lua_Integer count = tbx_sandbox_push_keys(lua, list);
    if (count > TBX_MAX_AUDIENCE)
        tbx_raise(lua, "%s: past the limit of %d players and teams", what, TBX_MAX_AUDIENCE);
    for (lua_Integer place = 1; place <= count; place++) {
        if (lua_rawgeti(lua, list + 1, place) != LUA_TNUMBER)
            tbx_raise(lua, "%s: expected a list, such as { player, \"red\" }", what);
        lua_rawget(lua, list);
        add_member(lua, what, listed);
    }
    lua_pop(lua, 2);
}

void tbx_give_audience(tbx_match *match, tbx_entity *entity, tbx_listed_audience *listed) {
    match->has_secrets |= !listed->is_everyone;
    tbx_world_set_audience(&match->world, entity,
                           listed->is_everyone ? NULL
                                               : tbx_audience_new(listed->teams, listed->ids, listed->count));
}

void tbx_set_visible_to(lua_State *lua, tbx_entity *entity, int value) {
    tbx_listed_audience listed;
    tbx_check_audience(lua, value, "visible_to", &listed);
    tbx_give_audience(tbx_match_of(lua), entity, &listed);
}

void tbx_push_view(lua_State *lua, tbx_entity *entity) {
    tbx_vec size = entity->player ? tbx_view_size(tbx_match_of(lua)->game, entity->player) : tbx_xy(0, 0);
    if (tbx_is_zero(size)) {
        lua_pushnil(lua);
        return;
    }
    lua_createtable(lua, 0, 2);
    tbx_set_px(lua, "w", size.x);
    tbx_set_px(lua, "h", size.y);
    make_read_only(lua, "view");
}

void tbx_set_view(lua_State *lua, tbx_entity *entity, int value) {
    static const char *const keys[] = {"w", "h"}, *const names[] = {"view.w", "view.h"};
    static const tbx_field_def row = {"view", TBX_UNIT_LENGTH, 0, 1, TBX_MAX_WORLD_PX};
    if (!entity->player) tbx_raise(lua, "only a player has a `view`");
    tbx_vec size = {{0, 0}};
    if (!lua_isnil(lua, value)) {
        int table = push_contents(lua, value);
        tbx_check_table(lua, table, "view");
        tbx_check_keys(lua, table, keys, TBX_COUNT(keys));
        for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++) {
            tbx_push_field(lua, table, keys[axis]);
            size.on[axis] = tbx_check_number(lua, lua_gettop(lua), names[axis], &row);
        }
        tbx_match_of(lua)->any_own_view = true;
    }
    entity->player->view = size;
}
