// Checks the names and types in a game's `on` table.
#include "game/hooks.h"

#include "game/sections.h"

#define NAME(name) #name,
const char *const tbx_hook_names[TBX_HOOK_COUNT] = {TBX_HOOKS(NAME)};

static int find_name(tbx_table_cursor *cursor, const char *key, const char *const *names, int count,
                     const char *what) {
    tbx_suggestion suggestion = {key};
    int place = tbx_find_or_suggest(&suggestion, names, count);
    if (place < 0) tbx_cursor_unknown(cursor, what, &suggestion);
    return place;
}

static bool check_function(tbx_table_cursor *cursor, tbx_game *game) {
    game->has_rules = true;
    return lua_isfunction(cursor->lua, -1) || tbx_cursor_refuse(cursor, "a function");
}

static bool check_state_hook(tbx_table_cursor *cursor, const char *key, void *game) {
    return find_name(cursor, key, tbx_state_names, TBX_STATE_COUNT, "state") >= 0 &&
           check_function(cursor, game);
}

static bool check_hook(tbx_table_cursor *cursor, const char *key, void *game) {
    int hook = find_name(cursor, key, tbx_hook_names, TBX_HOOK_COUNT, "rule");
    if (hook >= 0) cursor->game->hooks |= 1U << hook;
    if (hook != TBX_HOOK_enter && hook != TBX_HOOK_exit) return hook >= 0 && check_function(cursor, game);
    if (!lua_istable(cursor->lua, -1))
        return tbx_cursor_refuse(cursor, "a table such as { playing = function(match) end }");
    return tbx_read_keys(cursor, check_state_hook, game);
}

static bool check_hooks(tbx_table_cursor *cursor, void *game) {
    return tbx_read_keys(cursor, check_hook, game);
}

bool tbx_check_rules(tbx_table_cursor *cursor) {
    return tbx_read_key(cursor, "on", check_hooks, cursor->game);
}
