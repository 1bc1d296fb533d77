// The Lua handle of an entity. Each entity has only one, so that `==` and table keys work.
#include "rules/binding.h"

#include <string.h>

static const char CLASS[] = TBX_ENTITY_CLASS;

void tbx_push_entity(lua_State *lua, const tbx_entity *entity) {
    if (!entity) {
        lua_pushnil(lua);
        return;
    }
    tbx_binding *binding = tbx_binding_of(lua);
    tbx_ref ref = tbx_world_ref(&binding->match->world, entity);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->entities);
    lua_rawgeti(lua, -1, ref.slot + 1);
    tbx_ref *handle = lua_touserdata(lua, -1);
    if (!handle || handle->id != ref.id) {
        lua_pop(lua, 1);
        tbx_sandbox_charge(lua, 8);
        *(tbx_ref *)lua_newuserdatauv(lua, sizeof ref, entity->player ? TBX_USER_VALUES : TBX_USER_DATA) =
            ref;
        luaL_setmetatable(lua, CLASS);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, ref.slot + 1);
    }
    lua_remove(lua, -2);
}

int64_t tbx_check_score(lua_State *lua, int index) {
    static const tbx_field_def row = {"score", TBX_UNIT_WHOLE, 0, -(double)TBX_MAX_SCORE,
                                      (double)TBX_MAX_SCORE};
    return tbx_check_number(lua, index, row.name, &row);
}

// As luaL_checkudata, but without its slow look-up by name: every read of a field calls this twice.
static const tbx_ref *check_handle(lua_State *lua, int index) {
    if (lua_type(lua, index) == LUA_TUSERDATA && lua_getmetatable(lua, index)) {
        bool is_entity = lua_topointer(lua, -1) == tbx_binding_of(lua)->entity_class;
        lua_pop(lua, 1);
        if (is_entity) return lua_touserdata(lua, index);
    }
    return luaL_checkudata(lua, index, CLASS);
}

tbx_entity *tbx_check_entity(lua_State *lua, int index) {
    const tbx_ref *handle = check_handle(lua, index);
    tbx_sandbox_charge(lua, 2);
    tbx_entity *entity = tbx_world_find(&tbx_match_of(lua)->world, *handle);
    if (!entity)
        tbx_raise(lua, "stale handle: entity %u no longer exists; test its `exists` first", handle->id);
    return entity;
}

tbx_entity *tbx_optional_entity(lua_State *lua, int index) {
    return lua_toboolean(lua, index) ? tbx_check_entity(lua, index) : NULL;
}

tbx_player *tbx_check_player(lua_State *lua, int index) {
    const tbx_entity *entity = tbx_check_entity(lua, index);
    if (!entity->player)
        tbx_raise(lua, "expected a player, found a %s",
                  tbx_match_of(lua)->game->kinds.items[entity->kind].name);
    return entity->player;
}

static tbx_vec check_point(lua_State *lua) {
    tbx_fixed x = tbx_check_coordinate(lua, 2, "x");
    return tbx_xy(x, tbx_check_coordinate(lua, 3, "y"));
}

static int teleport(lua_State *lua) {
    tbx_match *match = tbx_match_of(lua);
    tbx_entity *entity = tbx_check_entity(lua, 1);
    size_t work = match->world.scene.work;
    tbx_teleport(match, entity, check_point(lua));
    tbx_charge_world(lua, work);
    return 0;
}

static int move(lua_State *lua) {
    tbx_entity *entity = tbx_check_entity(lua, 1);
    tbx_move_entity(lua, entity, check_point(lua));
    return 0;
}

static int impulse(lua_State *lua) {
    tbx_entity *entity = tbx_check_entity(lua, 1);
    tbx_fixed x = tbx_check_speed(lua, 2, "x"), y = tbx_check_speed(lua, 3, "y");
    if (tbx_is_alive(entity)) tbx_push(tbx_match_of(lua), entity, tbx_xy(x, y));
    return 0;
}

static int remove_entity(lua_State *lua) {
    tbx_entity *entity = tbx_check_entity(lua, 1);
    if (entity->player) tbx_raise(lua, "a player cannot be removed, only killed");
    tbx_world_set_life(&tbx_match_of(lua)->world, entity, TBX_LIFE_REMOVED);
    return 0;
}

static int kill_entity(lua_State *lua) {
    tbx_entity *entity = tbx_check_entity(lua, 1);
    tbx_sandbox_charge(lua, 20);
    tbx_kill(tbx_match_of(lua), entity, tbx_optional_entity(lua, 2));
    return 0;
}

static int hurt(lua_State *lua) {
    tbx_entity *entity = tbx_check_entity(lua, 1);
    int64_t damage = tbx_check_number(lua, 2, "damage", &tbx_field_table[TBX_FIELD_damage]);
    const tbx_entity *cause = tbx_optional_entity(lua, 3);
    tbx_sandbox_charge(lua, 20);
    lua_pushboolean(lua, tbx_hurt(tbx_match_of(lua), entity, cause, damage));
    return 1;
}

static int revive(lua_State *lua) {
    tbx_match *match = tbx_match_of(lua);
    size_t work = match->world.scene.work;
    tbx_spawn(match, tbx_check_entity(lua, 1));
    tbx_charge_world(lua, work);
    return 0;
}

static int award(lua_State *lua) {
    tbx_entity *entity = tbx_check_entity(lua, 1);
    tbx_award(tbx_match_of(lua), entity, tbx_check_score(lua, 2));
    return 0;
}

static int holding(lua_State *lua) {
    const tbx_player *player = tbx_check_player(lua, 1);
    lua_pushboolean(lua, player->input.buttons >> tbx_check_button(lua, 2) & 1);
    return 1;
}

static const luaL_Reg methods[] = {
    {"teleport", teleport},
    {"move", move},
    {"impulse", impulse},
    {"chase", tbx_lua_chase},
    {"go_to", tbx_lua_go_to},
    {"remove", remove_entity},
    {"kill", kill_entity},
    {"hurt", hurt},
    {"revive", revive},
    {"award", award},
    {"holding", holding},
    {"after", tbx_lua_entity_after},
    {"every", tbx_lua_entity_every},
    {NULL, NULL},
};

static _Noreturn void refuse_field(lua_State *lua, const char *name) {
    tbx_suggestion suggestion = {name};
    tbx_consider_charged(lua, &suggestion, "id");
    tbx_consider_charged(lua, &suggestion, "exists");
    for (const tbx_property *property = tbx_entity_properties; property->name; property++)
        tbx_consider_charged(lua, &suggestion, property->name);
    for (int field = 0; field < TBX_FIELD_COUNT; field++)
        tbx_consider_charged(lua, &suggestion, tbx_field_table[field].name);
    for (const luaL_Reg *method = methods; method->name; method++)
        tbx_consider_charged(lua, &suggestion, method->name);
    if (!suggestion.nearest)
        tbx_raise(lua, "an entity has no field \"%.80s\"; your own values go in its `data`", name);
    tbx_raise(lua,
              "an entity has no field \"%.80s\"; the nearest is \"%s\", and your own values go in its `data`",
              name, suggestion.nearest);
}

// Pushes the member named by the key at stack index 2. Returns its field index, or -1 if it is not a kind's
// field.
static int look_up(lua_State *lua, const tbx_property **property) {
    lua_pushvalue(lua, 2);
    int type = lua_rawget(lua, lua_upvalueindex(1));
    if (type == LUA_TNIL) refuse_field(lua, lua_tostring(lua, 2));
    *property = lua_touserdata(lua, -1);
    return type == LUA_TNUMBER ? (int)lua_tointeger(lua, -1) : -1;
}

static int get(lua_State *lua) {
    const tbx_ref *handle = check_handle(lua, 1);
    const char *name = luaL_checkstring(lua, 2);
    // These two can be read from a stale handle.
    if (strcmp(name, "id") == 0) {
        lua_pushinteger(lua, handle->id);
    } else if (strcmp(name, "exists") == 0) {
        const tbx_entity *entity = tbx_world_find(&tbx_match_of(lua)->world, *handle);
        lua_pushboolean(lua, entity && entity->life != TBX_LIFE_REMOVED);
    } else {
        const tbx_property *property;
        int field = look_up(lua, &property);
        if (property)
            property->get(lua, tbx_check_entity(lua, 1));
        else if (field >= 0)
            tbx_get_field(lua, tbx_check_entity(lua, 1), field);
    }
    tbx_sandbox_charge(lua, 4);
    return 1;
}

static int set(lua_State *lua) {
    tbx_entity *entity = tbx_check_entity(lua, 1);
    const char *name = luaL_checkstring(lua, 2);
    const tbx_property *property = NULL;
    int field = strcmp(name, "id") == 0 || strcmp(name, "exists") == 0 ? -1 : look_up(lua, &property);
    size_t work = tbx_match_of(lua)->world.scene.work;
    if (field >= 0) {
        tbx_fields fields = *entity->fields;
        tbx_set_field(lua, &fields, field, 3);
        tbx_change_fields(lua, entity, &fields);
        tbx_restart_timer(tbx_match_of(lua), entity, field);
    } else if (property && property->set) {
        property->set(lua, entity, 3);
    } else {
        tbx_raise(lua, "an entity's %s cannot be set", name);
    }
    tbx_charge_world(lua, work);
    return 0;
}

static int order(lua_State *lua) {
    lua_pushinteger(lua, ((const tbx_ref *)luaL_checkudata(lua, 1, CLASS))->id);
    return 1;
}

static int describe(lua_State *lua) {
    const tbx_match *match = tbx_match_of(lua);
    const tbx_ref *handle = luaL_checkudata(lua, 1, CLASS);
    const tbx_entity *entity = tbx_world_find(&match->world, *handle);
    tbx_sandbox_charge(lua, 12);
    lua_pushfstring(lua, "%s %I", entity ? match->game->kinds.items[entity->kind].name : "stale entity",
                    (lua_Integer)handle->id);
    return 1;
}

void tbx_open_entities(lua_State *lua) {
    static const luaL_Reg metamethods[] = {
        {"__index", get}, {"__newindex", set}, {"__tostring", describe}, {"__order", order}, {NULL, NULL}};
    lua_newtable(lua);
    for (int field = 0; field < TBX_FIELD_COUNT; field++) {
        lua_pushinteger(lua, field);
        lua_setfield(lua, -2, tbx_field_table[field].name);
    }
    // These properties hide the kind's `health`, `vx`, `vy` and `angle`, which are only starting values.
    for (const tbx_property *property = tbx_entity_properties; property->name; property++) {
        lua_pushlightuserdata(lua, (void *)property);
        lua_setfield(lua, -2, property->name);
    }
    luaL_setfuncs(lua, methods, 0);
    tbx_define_class(lua, CLASS, metamethods);
    luaL_getmetatable(lua, CLASS);
    tbx_binding_of(lua)->entity_class = lua_topointer(lua, -1);
    lua_pop(lua, 1);
    lua_newtable(lua);
    tbx_binding_of(lua)->entities = luaL_ref(lua, LUA_REGISTRYINDEX);
}

static int archive_handle(tbx_archive *archive, void *handle, lua_State *lua) {
    bool is_players = false;
    tbx_archive_ref(archive, handle);
    if (!tbx_is_reading(archive)) {
        is_players = lua_getiuservalue(lua, -1, TBX_USER_VALUES) != LUA_TNONE;
        lua_pop(lua, 1);
    }
    return TBX_ARCHIVE_FLAG(archive, is_players) ? TBX_USER_VALUES : TBX_USER_DATA;
}

const tbx_image_class tbx_entity_class = {CLASS, sizeof(tbx_ref), archive_handle, "TTTV"};
