// The match, as a script sees it.
#include "rules/binding.h"
#include "wire/control.h"

#include <string.h>

static const char CLASS[] = TBX_MATCH_CLASS;

tbx_match *tbx_check_match(lua_State *lua) {
    tbx_sandbox_charge(lua, 2);
    if (!luaL_testudata(lua, 1, CLASS)) tbx_raise(lua, "expected a colon, as in match:spawn(...)");
    return tbx_match_of(lua);
}

static int request(lua_State *lua) {
    tbx_match *match = tbx_check_match(lua);
    tbx_sandbox_charge(lua, (int64_t)match->players.count / 4);
    tbx_match_request(match, (tbx_state)tbx_check_among(lua, 2, "state", tbx_state_names, TBX_STATE_COUNT));
    return 0;
}

static void finish_for_list(lua_State *lua) {
    tbx_listed_audience listed;
    tbx_check_audience(lua, 2, "the winners", &listed);
    tbx_audience *winners = tbx_audience_new(listed.teams, listed.ids, listed.count);
    tbx_match_end_round_for(tbx_match_of(lua), winners);
    free(winners);
}

static int finish(lua_State *lua) {
    tbx_match *match = tbx_check_match(lua);
    tbx_sandbox_charge(lua, (int64_t)match->players.count / 4);
    if (lua_type(lua, 2) == LUA_TSTRING)
        tbx_match_end_round(match, TBX_OUTCOME_TEAM, tbx_check_team(lua, 2));
    else if (lua_isuserdata(lua, 2))
        tbx_match_end_round(match, TBX_OUTCOME_PLAYER, tbx_check_player(lua, 2)->entity.id);
    else if (lua_istable(lua, 2))
        finish_for_list(lua);
    else if (lua_isnoneornil(lua, 2) || lua_isboolean(lua, 2))
        tbx_match_end_round(match, lua_toboolean(lua, 2) ? TBX_OUTCOME_EVERYONE : TBX_OUTCOME_NONE, 0);
    else
        tbx_raise(lua,
                  "expected a player, a team, a list of those, true for everyone, or nothing for no winner");
    return 0;
}

static int64_t *check_team_score(lua_State *lua) {
    tbx_match *match = tbx_check_match(lua);
    luaL_checkstring(lua, 2);
    return &match->round.team_scores[tbx_check_team(lua, 2) - 1];
}

static int team_score(lua_State *lua) {
    lua_pushinteger(lua, *check_team_score(lua));
    return 1;
}

static int set_team_score(lua_State *lua) {
    int64_t *score = check_team_score(lua);
    *score = tbx_check_score(lua, 3);
    return 0;
}

static int send_event(lua_State *lua, const tbx_entity *about, uint32_t audience, int name_at) {
    tbx_match *match = tbx_match_of(lua);
    uint8_t buffer[TBX_MAX_DATA];
    tbx_writer data = TBX_WRITER(buffer);
    const char *name = tbx_read_event_arguments(lua, name_at, &data);
    tbx_emit(match, TBX_ON_CUSTOM, about, NULL, 0)->audience = audience;
    tbx_events_attach(&match->events, tbx_span_of(name), tbx_written(&data));
    return 0;
}

static int send(lua_State *lua) {
    tbx_check_match(lua);
    return send_event(lua, NULL, 0, 2);
}

static int send_to(lua_State *lua) {
    tbx_check_match(lua);
    return send_event(lua, NULL, tbx_check_player(lua, 2)->entity.id, 3);
}

static int send_near(lua_State *lua) {
    tbx_check_match(lua);
    return send_event(lua, tbx_check_entity(lua, 2), 0, 3);
}

static const luaL_Reg methods[] = {
    {"spawn", tbx_lua_spawn},
    {"area", tbx_lua_area},
    {"blocked", tbx_lua_blocked},
    {"ray", tbx_lua_ray},
    {"route", tbx_lua_route},
    {"all", tbx_lua_all},
    {"find", tbx_lua_find},
    {"entity", tbx_lua_entity},
    {"spawn_points", tbx_lua_spawn_points},
    {"after", tbx_lua_after},
    {"every", tbx_lua_every},
    {"request", request},
    {"finish", finish},
    {"team_score", team_score},
    {"set_team_score", set_team_score},
    {"send", send},
    {"send_to", send_to},
    {"send_near", send_near},
    {NULL, NULL},
};

static void push_players(lua_State *lua, const tbx_match *match, bool winners_only) {
    lua_Integer count = 0;
    tbx_sandbox_charge(lua, 3 * (int64_t)match->players.count);
    lua_createtable(lua, (int)match->players.count, 0);
    TBX_EACH (tbx_player *, player, &match->players) {
        const tbx_entity *entity = tbx_player_entity(match, *player);
        if (winners_only && !tbx_has_won(match, &match->round, entity)) continue;
        tbx_push_entity(lua, entity);
        lua_rawseti(lua, -2, ++count);
    }
}

static void push_winner(lua_State *lua, const tbx_match *match) {
    const tbx_round_state *round = &match->round;
    const tbx_entity *winner = NULL;
    TBX_EACH (tbx_player *, player, &match->players)
        if (round->outcome == TBX_OUTCOME_PLAYER && (*player)->entity.id == round->winner)
            winner = tbx_player_entity(match, *player);
    tbx_sandbox_charge(lua, (int64_t)match->players.count / 4);
    if (round->outcome == TBX_OUTCOME_TEAM)
        lua_pushstring(lua, match->game->teams.items[round->winner - 1]);
    else if (round->outcome == TBX_OUTCOME_EVERYONE)
        lua_pushboolean(lua, true);
    else if (round->outcome == TBX_OUTCOME_PLAYERS)
        push_players(lua, match, true);
    else
        tbx_push_entity(lua, winner);
}

static void push_names(lua_State *lua, const char *const *names, size_t count) {
    tbx_sandbox_charge(lua, 5 + 3 * (int64_t)count);
    lua_createtable(lua, (int)count, 0);
    for (size_t index = 0; index < count; index++) {
        lua_pushstring(lua, names[index]);
        lua_rawseti(lua, -2, (lua_Integer)index + 1);
    }
}

static void push_teams(lua_State *lua, const tbx_game *game) {
    push_names(lua, (const char *const *)game->teams.items, game->teams.count);
}

static size_t list_levels(const tbx_game *game, const char **names) {
    size_t count = 0;
    TBX_EACH (tbx_level, level, &game->levels) names[count++] = level->name;
    return count;
}

static void push_levels(lua_State *lua, const tbx_game *game) {
    const char *names[TBX_MAX_LEVELS];
    push_names(lua, names, list_levels(game, names));
}

static const tbx_level *check_level(lua_State *lua, int index) {
    const tbx_game *game = tbx_match_of(lua)->game;
    const char *names[TBX_MAX_LEVELS];
    return &game->levels.items[tbx_check_among(lua, index, "level", names, list_levels(game, names))];
}

// clang-format off
#define FIELDS(ROW)                                                                                   \
    ROW(state,      lua_pushstring(lua, tbx_state_names[match->round.state]))                         \
    ROW(tick,       lua_pushinteger(lua, match->tick))                                                \
    ROW(time,       lua_pushnumber(lua, (double)tbx_match_clock(match) / tbx_tick_rate(match->game))) \
    ROW(dt,         lua_pushnumber(lua, 1.0 / tbx_tick_rate(match->game)))                            \
    ROW(round,      lua_pushinteger(lua, match->round.number))                                        \
    ROW(score,      lua_pushinteger(lua, match->round.score))                                         \
    ROW(level,      lua_pushstring(lua, match->level->name))                                          \
    ROW(next_level, lua_pushstring(lua, match->next_level->name))                                     \
    ROW(levels,     push_levels(lua, match->game))                                                    \
    ROW(properties, tbx_push_properties(lua, &match->level->map.properties))                          \
    ROW(x,          tbx_push_px(lua, match->level->bounds.min.x))                                     \
    ROW(y,          tbx_push_px(lua, match->level->bounds.min.y))                                     \
    ROW(width,      tbx_push_px(lua, match->level->bounds.max.x - match->level->bounds.min.x))        \
    ROW(height,     tbx_push_px(lua, match->level->bounds.max.y - match->level->bounds.min.y))        \
    ROW(players,    push_players(lua, match, false))                                                  \
    ROW(teams,      push_teams(lua, match->game))                                                     \
    ROW(winner,     push_winner(lua, match))                                                          \
    ROW(winners,    push_players(lua, match, true))                                                   \
    ROW(data,       lua_getiuservalue(lua, 1, 1))                                                     \
    ROW(shared,     tbx_push_shared(lua, NULL))
// clang-format on

#define NAME(name, push) #name,
static const char *const field_names[] = {FIELDS(NAME)};

static _Noreturn void refuse_field(lua_State *lua, const char *name) {
    tbx_suggestion suggestion = {name};
    for (size_t field = 0; field < TBX_COUNT(field_names); field++)
        tbx_consider_charged(lua, &suggestion, field_names[field]);
    for (const luaL_Reg *method = methods; method->name; method++)
        tbx_consider_charged(lua, &suggestion, method->name);
    if (!suggestion.nearest)
        tbx_raise(lua, "the match has no field \"%.80s\"; your own values go in its `data`", name);
    if (strcmp(name, suggestion.nearest) == 0) tbx_raise(lua, "the match's %s cannot be set", name);
    tbx_raise(lua,
              "the match has no field \"%.80s\"; the nearest is \"%s\", and your own values go in its `data`",
              name, suggestion.nearest);
}

static int get(lua_State *lua) {
    const tbx_match *match = tbx_match_of(lua);
    const char *key = luaL_checkstring(lua, 2);
    if (lua_getfield(lua, lua_upvalueindex(1), key) != LUA_TNIL) return 1;
    tbx_sandbox_charge(lua, 5);
#define GET(name, push) \
    if (strcmp(key, #name) == 0) return (push), 1;
    FIELDS(GET)
    refuse_field(lua, key);
}

static void set_data(lua_State *lua) {
    tbx_check_table(lua, 3, "data");
    lua_setiuservalue(lua, 1, 1);
}

static int set(lua_State *lua) {
    tbx_match *match = tbx_match_of(lua);
    const char *key = luaL_checkstring(lua, 2);
    if (strcmp(key, "score") == 0)
        match->round.score = tbx_check_score(lua, 3);
    else if (strcmp(key, "next_level") == 0)
        match->next_level = check_level(lua, 3);
    else if (strcmp(key, "data") == 0)
        set_data(lua);
    else if (strcmp(key, "shared") == 0)
        tbx_set_shared(lua, NULL, 3);
    else
        refuse_field(lua, key);
    return 0;
}

void tbx_open_match(lua_State *lua) {
    static const luaL_Reg metamethods[] = {{"__index", get}, {"__newindex", set}, {NULL, NULL}};
    lua_newtable(lua);
    luaL_setfuncs(lua, methods, 0);
    tbx_define_class(lua, CLASS, metamethods);
}

void tbx_make_match_handle(lua_State *lua) {
    tbx_binding *binding = tbx_binding_of(lua);
    lua_newuserdatauv(lua, 0, 1);
    luaL_setmetatable(lua, CLASS);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->definition);
    tbx_push_field(lua, -1, "data");
    if (!lua_istable(lua, -1)) {
        lua_pop(lua, 1);
        lua_newtable(lua);
    }
    lua_setiuservalue(lua, -3, 1);
    lua_pop(lua, 1);
    binding->handle = luaL_ref(lua, LUA_REGISTRYINDEX);
}
