// Starts a match, loads its rules into a sandbox, and forwards the match's calls to them.
#include "rules/rules.h"

#include "rules/calls.h"

#include <string.h>

static tbx_binding *binding_of(tbx_rules *rules) {
    return (tbx_binding *)rules;
}

// Adds a location to an error that has none. A budget can run out, or a rule's result be refused, while no
// Lua is running.
static void ensure_location(const tbx_binding *binding, tbx_error *error) {
    const tbx_game *game = binding->match->game;
    uint32_t module = binding->rule_line.module;
    const char *file = module ? game->modules.items[module - 1].name : game->file;
    int line = binding->rule_line.line;
    if (strncmp(error->text, file, strlen(file)) == 0 ||
        tbx_report_has_location(binding->sandbox, error->text))
        return;
    tbx_error_set(error, "%s:%d: %s\nstack traceback:\n\t%s:%d: on behalf of the function from line %d", file,
                  line, error->text, file, line, line);
}

static void run(tbx_rules *rules, void (*body)(lua_State *lua, void *argument), void *argument) {
    tbx_binding *binding = binding_of(rules);
    tbx_error error;
    bool succeeded = tbx_sandbox_run(binding->sandbox, body, argument, &error);
    binding->match->rules_ns = tbx_sandbox_time_ns(binding->sandbox);
    if (succeeded) return;
    ensure_location(binding, &error);
    tbx_match_fail(binding->match, error.text);
}

static void renew_budget(tbx_rules *rules) {
    tbx_sandbox_allow(binding_of(rules)->sandbox, TBX_TICK_INSTRUCTIONS);
}

static void read_events(tbx_rules *rules) {
    run(rules, tbx_call_for_events, NULL);
}

static void tick(tbx_rules *rules) {
    run(rules, tbx_call_for_tick, NULL);
}

static void change_state(tbx_rules *rules, bool entering, tbx_state from, tbx_state to) {
    // Resuming gets only a normal tick's budget, since a player can pause and resume at will.
    if (entering && to == TBX_PLAYING && from != TBX_PAUSED &&
        tbx_match_version(binding_of(rules)->match) >= 2)
        tbx_sandbox_allow(binding_of(rules)->sandbox, TBX_START_INSTRUCTIONS);
    run(rules, tbx_call_for_state,
        &(tbx_state_call){binding_of(rules)->state_hooks[entering][entering ? to : from], from, to});
}

static void reset_round(lua_State *lua, void *context) {
    const tbx_match *match = context;
    tbx_clear_timers(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, tbx_binding_of(lua)->hooks[TBX_HOOK_join]);
    tbx_set_error_location(lua, -1);
    TBX_EACH (tbx_player *, player, &match->players)
        tbx_restore_player(lua, tbx_player_entity(match, *player));
}

static void start_round(tbx_rules *rules) {
    tbx_sandbox_allow(binding_of(rules)->sandbox, TBX_START_INSTRUCTIONS);
    run(rules, reset_round, binding_of(rules)->match);
}

static bool message(tbx_rules *rules, tbx_player *player, tbx_span name, tbx_span data) {
    tbx_player_call call = {player, name, data};
    if (binding_of(rules)->hooks[TBX_HOOK_message] != LUA_REFNIL) run(rules, tbx_call_for_message, &call);
    return !call.is_refused && !binding_of(rules)->match->failure;
}

static void steer_bot(tbx_rules *rules, tbx_player *player) {
    if (binding_of(rules)->hooks[TBX_HOOK_bot] != LUA_REFNIL)
        run(rules, tbx_call_for_bot, &(tbx_player_call){player});
}

static void pack_saved(tbx_rules *rules, tbx_player *player) {
    run(rules, tbx_pack_saved, player);
}

static void pack_all_saved(tbx_rules *rules) {
    tbx_sandbox_allow(binding_of(rules)->sandbox, TBX_START_INSTRUCTIONS);
    TBX_EACH (tbx_player *, player, &binding_of(rules)->match->players)
        if ((*player)->uses_saved) pack_saved(rules, *player);
}

// A tick that begins a state may have set up a whole round.
static void pack_value_tables(tbx_rules *rules) {
    const tbx_match *match = binding_of(rules)->match;
    tbx_sandbox_allow(binding_of(rules)->sandbox,
                      match->round.since >= match->tick ? TBX_START_INSTRUCTIONS : TBX_TICK_INSTRUCTIONS);
    run(rules, tbx_pack_value_tables, NULL);
}

static void free_rules(tbx_rules *rules) {
    tbx_sandbox_free(binding_of(rules)->sandbox);
    free(binding_of(rules)->timer_owners.items);
    free(binding_of(rules)->found.items);
    free(binding_of(rules)->placed.items);
    free(binding_of(rules)->solid_moves.items);
    free(rules);
}

static void print_line(void *context, const char *line) {
    const tbx_match_options *options = &tbx_binding_around(context)->options;
    if (options->print) options->print(options->context, line);
}

static int keep_field(lua_State *lua, int table, const char *name) {
    if (!lua_istable(lua, table)) return LUA_REFNIL;
    tbx_push_field(lua, table, name);
    return luaL_ref(lua, LUA_REGISTRYINDEX);
}

static void keep_hooks(lua_State *lua, tbx_binding *binding, int on) {
    for (int hook = 0; hook < TBX_HOOK_COUNT; hook++)
        binding->hooks[hook] = keep_field(lua, on, tbx_hook_names[hook]);
    for (int entering = 0; entering < 2; entering++) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->hooks[entering ? TBX_HOOK_enter : TBX_HOOK_exit]);
        for (int state = 0; state < TBX_STATE_COUNT; state++)
            binding->state_hooks[entering][state] = keep_field(lua, -1, tbx_state_names[state]);
    }
    binding->rules.reads_presses = binding->hooks[TBX_HOOK_press] != LUA_REFNIL;
    binding->rules.reads_spawns = binding->hooks[TBX_HOOK_spawn] != LUA_REFNIL;
}

static void open_api(lua_State *lua, void *context) {
    const tbx_binding *binding = context;
    tbx_open_entities(lua);
    tbx_open_shared(lua);
    tbx_open_state(lua);
    tbx_open_visibility(lua);
    tbx_open_timers(lua);
    tbx_open_match(lua);
    lua_pushglobaltable(lua);
    tbx_sandbox_open_modules(lua, -1, &binding->match->game->modules);
    tbx_name_builtins(lua, tbx_rule_classes);
}

// Functions cannot be copied between Lua states, so the file runs again. It gets the same seed as at load, so
// it returns the same table. The match's own seed applies after that.
static void load_rules(lua_State *lua, void *context) {
    tbx_binding *binding = context;
    const tbx_game *game = binding->match->game;
    lua_getglobal(lua, "math");
    lua_getfield(lua, -1, "randomseed");
    int reseed = lua_gettop(lua);

    tbx_sandbox_load(lua, game->file, (const char *)game->source.items, game->source.count);
    lua_call(lua, 0, 1);
    luaL_checktype(lua, -1, LUA_TTABLE);
    lua_pushvalue(lua, -1);
    binding->definition = luaL_ref(lua, LUA_REGISTRYINDEX);
    tbx_push_field(lua, -1, "on");
    keep_hooks(lua, binding, lua_gettop(lua));
    tbx_make_match_handle(lua);

    lua_pushvalue(lua, reseed);
    lua_pushinteger(lua, (lua_Integer)binding->options.seed);
    lua_call(lua, 1, 0);
}

static void attach_rules(tbx_match *match, const tbx_match_options *options) {
    tbx_binding *binding = tbx_alloc(1, sizeof *binding);
    binding->rules = (tbx_rules){renew_budget, read_events, change_state, start_round,    tick,
                                 message,      steer_bot,   pack_saved,   pack_all_saved, free_rules};
    binding->rules.pack_value_tables = pack_value_tables;
    binding->script = (tbx_script){tbx_game_vocabulary(match->game), &match->world.scene};
    binding->match = match;
    binding->rule_line.line = 1;
    binding->options = *options;
    binding->sandbox =
        tbx_sandbox_new(&(tbx_sandbox_options){TBX_RULES_MEMORY, 0, print_line, &binding->script});
    match->rules = &binding->rules;
    tbx_sandbox_allow(binding->sandbox, TBX_START_INSTRUCTIONS);
    run(match->rules, open_api, binding);
}

tbx_match *tbx_match_prepare(const tbx_game *game, const tbx_match_options *options) {
    tbx_match *match = tbx_match_new(game, options->seed, options->first_tick,
                                     options->simulation ? options->simulation : TBX_SIMULATION_VERSION);
    tbx_error error;
    if (game->controllers.count > 0 &&
        !(match->controllers = tbx_game_load_controllers(game, options->print, options->context, &error)))
        tbx_match_fail(match, error.text);
    if (game->has_rules) attach_rules(match, options);
    return match;
}

tbx_match *tbx_match_start(const tbx_game *game, const tbx_match_options *options) {
    tbx_match *match = tbx_match_prepare(game, options);
    if (match->rules) run(match->rules, load_rules, match->rules);
    tbx_match_open(match);
    return match;
}
