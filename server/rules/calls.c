// Calls the script's rules with their event tables.
#include "rules/calls.h"

#include "motion/steer.h"
#include <string.h>

typedef struct {
    int hook;          // -1 for none
    const char *value; // the name of the event's value in Lua
} event_rule;

static const event_rule event_rules[TBX_EVENT_TYPE_COUNT] = {
    [TBX_ON_STATE] = {-1},
    [TBX_ON_CUSTOM] = {-1},
    [TBX_ON_PICKUP] = {TBX_HOOK_pickup, "points"},
    [TBX_ON_HIT] = {TBX_HOOK_hit, "damage"},
    [TBX_ON_DEATH] = {TBX_HOOK_death},
    [TBX_ON_JOIN] = {TBX_HOOK_join},
    [TBX_ON_LEAVE] = {TBX_HOOK_leave},
    [TBX_ON_CONTACT] = {TBX_HOOK_contact},
    [TBX_ON_BUMP] = {TBX_HOOK_bump},
    [TBX_ON_PRESS] = {TBX_HOOK_press},
    [TBX_ON_SPAWN] = {TBX_HOOK_spawn},
};

static uint32_t find_module(const tbx_game *game, const char *file, uint32_t likely) {
    if (likely && strcmp(game->modules.items[likely - 1].name, file) == 0) return likely;
    if (game->modules.count == 0 || strcmp(game->file, file) == 0) return 0;
    uint32_t module = (uint32_t)game->modules.count;
    while (module > 0 && strcmp(game->modules.items[module - 1].name, file) != 0) module--;
    return module;
}

void tbx_set_error_location(lua_State *lua, int index) {
    if (!lua_isfunction(lua, index)) return;
    lua_Debug rule;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &rule);
    tbx_source_line *place = &tbx_binding_of(lua)->rule_line;
    if (rule.linedefined > 0)
        *place = (tbx_source_line){find_module(tbx_match_of(lua)->game, rule.source + 1, place->module),
                                   rule.linedefined};
}

void tbx_call_rule(lua_State *lua, int arguments, int results) {
    tbx_set_error_location(lua, -1 - arguments);
    tbx_sandbox_charge(lua, 5);
    lua_call(lua, arguments, results);
    tbx_finish_placing(lua);
}

static void set_text(lua_State *lua, const char *key, const char *text) {
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

static void set_entity(lua_State *lua, const char *key, const tbx_entity *entity) {
    if (!entity) return;
    tbx_push_entity(lua, entity);
    lua_setfield(lua, -2, key);
}

// Pushes a rule, the match, and an event table about `entity`. The caller adds the event's other fields.
static void begin_call(lua_State *lua, int hook, const tbx_entity *entity) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, hook);
    tbx_set_error_location(lua, -1);
    tbx_sandbox_charge(lua, 10);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, tbx_binding_of(lua)->handle);
    lua_createtable(lua, 0, 4);
    set_entity(lua, "entity", entity);
    if (entity && entity->player) set_entity(lua, "player", entity);
}

// Whether to swap a contact's entities so that the player comes first. When each detects the other, their
// order would otherwise depend on ids, which change with each round.
static bool should_swap(const tbx_entity *other, const tbx_entity *collider) {
    return other && other->player && collider && !collider->player && collider->fields->collidable &&
           tbx_kind_set_has(&other->fields->detects, collider->kind);
}

static void call_for_event(lua_State *lua, int hook, const tbx_event *event) {
    const tbx_match *match = tbx_match_of(lua);
    const tbx_entity *entity = tbx_world_find(&match->world, event->entity),
                     *other = tbx_world_find(&match->world, event->other);
    // A full match may share a spawn point, which is no fault of the rules.
    if (event->type == TBX_ON_CONTACT && entity && other && entity->player && other->player)
        tbx_sandbox_allow_more(tbx_binding_of(lua)->sandbox, TBX_PLAYER_CONTACT_INSTRUCTIONS);
    bool swapped = event->type == TBX_ON_CONTACT && should_swap(other, entity);
    begin_call(lua, hook, swapped ? other : entity);
    set_entity(lua, "other", swapped ? entity : other);
    if (event->type == TBX_ON_BUMP) set_text(lua, "side", tbx_side_names[event->value]);
    if (event->type == TBX_ON_PRESS) set_text(lua, "button", match->game->buttons.items[event->value]);
    if (event_rules[event->type].value) {
        lua_pushinteger(lua, event->value);
        lua_setfield(lua, -2, event_rules[event->type].value);
    }
    tbx_call_rule(lua, 2, 0);
}

void tbx_call_for_events(lua_State *lua, void *unused) {
    (void)unused;
    const tbx_binding *binding = tbx_binding_of(lua);
    tbx_events *events = &binding->match->events;
    while (events->read_by_rules < events->list.count) {
        // A copy, since a rule may grow the list.
        tbx_event event = events->list.items[events->read_by_rules++];
        int hook = event_rules[event.type].hook;
        if (hook >= 0 && binding->hooks[hook] != LUA_REFNIL)
            call_for_event(lua, binding->hooks[hook], &event);
        if (event.type == TBX_ON_JOIN)
            tbx_remember_player(lua, tbx_world_find(&binding->match->world, event.entity));
    }
}

void tbx_call_for_tick(lua_State *lua, void *unused) {
    const tbx_binding *binding = tbx_binding_of(lua);
    tbx_call_for_events(lua, unused);
    tbx_run_timers(lua);
    if (binding->hooks[TBX_HOOK_tick] != LUA_REFNIL) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->hooks[TBX_HOOK_tick]);
        lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->handle);
        tbx_call_rule(lua, 1, 0);
    }
    tbx_call_for_events(lua, unused);
}

void tbx_call_for_state(lua_State *lua, void *state_call) {
    const tbx_state_call *call = state_call;
    tbx_call_for_events(lua, NULL);
    if (call->hook == LUA_REFNIL) return;
    begin_call(lua, call->hook, NULL);
    if (call->from != call->to) set_text(lua, "from", tbx_state_names[call->from]);
    set_text(lua, "to", tbx_state_names[call->to]);
    tbx_call_rule(lua, 2, 0);
    tbx_call_for_events(lua, NULL);
}

void tbx_call_for_message(lua_State *lua, void *player_call) {
    tbx_player_call *call = player_call;
    const tbx_binding *binding = tbx_binding_of(lua);
    begin_call(lua, binding->hooks[TBX_HOOK_message], tbx_player_entity(binding->match, call->player));
    lua_pushlstring(lua, (const char *)call->name.data, call->name.size);
    lua_setfield(lua, -2, "name");
    tbx_push_packed(lua, call->data);
    lua_setfield(lua, -2, "data");
    tbx_call_rule(lua, 2, 1);
    call->is_refused = lua_isboolean(lua, -1) && !lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    tbx_call_for_events(lua, NULL);
}

static void read_stick(lua_State *lua, int input, const char *name, int16_t *x, int16_t *y) {
    if (!tbx_push_field(lua, input, name)) return;
    if (!lua_istable(lua, -1) || lua_rawgeti(lua, -1, 1) != LUA_TNUMBER ||
        lua_rawgeti(lua, -2, 2) != LUA_TNUMBER)
        tbx_raise(lua, "on.bot: %s: expected two numbers, such as { 1, 0 }", name);
    tbx_pack_stick(lua_tonumber(lua, -2), lua_tonumber(lua, -1), x, y);
}

// The built-in bot has already chosen an input. The rule's answer replaces the parts that it names.
void tbx_call_for_bot(lua_State *lua, void *player_call) {
    static const char *const keys[] = {"move", "aim", "buttons"};
    const tbx_binding *binding = tbx_binding_of(lua);
    tbx_player *player = ((tbx_player_call *)player_call)->player;
    begin_call(lua, binding->hooks[TBX_HOOK_bot], tbx_player_entity(binding->match, player));
    tbx_call_rule(lua, 2, 1);
    int answer = lua_gettop(lua);
    if (!lua_toboolean(lua, answer)) return;
    if (!lua_istable(lua, answer)) tbx_raise(lua, "on.bot: expected it to return a table, or nothing");
    tbx_check_keys(lua, answer, keys, TBX_COUNT(keys));
    read_stick(lua, answer, "move", &player->input.move_x, &player->input.move_y);
    read_stick(lua, answer, "aim", &player->input.aim_x, &player->input.aim_y);
    if (!tbx_push_field(lua, answer, "buttons")) return;
    if (!lua_istable(lua, -1)) tbx_raise(lua, "on.bot: buttons: expected a list of names");
    player->input.buttons = 0;
    for (lua_Integer place = 1; place <= TBX_MAX_BUTTONS && lua_rawgeti(lua, -1, place) != LUA_TNIL;
         place++, lua_pop(lua, 1))
        player->input.buttons |= 1U << tbx_check_button(lua, -1);
}
