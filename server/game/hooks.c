#include "game/hooks.h"

#include "game/sections.h"

#define NAME(name) #name,
const char *const tbx_hook_names[TBX_HOOK_COUNT] = {TBX_HOOKS(NAME)};

static int find_name(tbx_reading *reading, const char *key, const char *const *names, int count,
                     const char *what) {
    tbx_guess guess = {key};
    int place = tbx_guess_among(&guess, names, count);
    if (place < 0) tbx_reading_unknown(reading, what, &guess);
    return place;
}

static bool check_function(tbx_reading *reading, tbx_game *game) {
    game->has_rules = true;
    return lua_isfunction(reading->lua, -1) || tbx_reading_refuse(reading, "a function");
}

static bool check_state_hook(tbx_reading *reading, const char *key, void *game) {
    return find_name(reading, key, tbx_state_names, TBX_STATE_COUNT, "state") >= 0 &&
           check_function(reading, game);
}

static bool check_hook(tbx_reading *reading, const char *key, void *game) {
    int hook = find_name(reading, key, tbx_hook_names, TBX_HOOK_COUNT, "rule");
    if (hook >= 0) reading->game->hooks |= 1U << hook;
    if (hook != TBX_HOOK_enter && hook != TBX_HOOK_exit) return hook >= 0 && check_function(reading, game);
    if (!lua_istable(reading->lua, -1))
        return tbx_reading_refuse(reading, "a table such as { playing = function(match) end }");
    return tbx_read_keys(reading, check_state_hook, game);
}

static bool check_hooks(tbx_reading *reading, void *game) {
    return tbx_read_keys(reading, check_hook, game);
}

bool tbx_check_rules(tbx_reading *reading) {
    return tbx_read_key(reading, "on", check_hooks, reading->game);
}
