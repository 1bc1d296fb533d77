// Reads the game file's simple settings: numbers, names and lists of names.
#include "game/sections.h"

#include "motion/body.h"

#include <string.h>

typedef struct {
    const char *section; // "" for the top level
    size_t offset;
    tbx_field_def row;
} setting;

#define AT(member) offsetof(tbx_settings, member)
// clang-format off
static const setting settings[] = {
    {"",        AT(tick_rate),          {"tick_rate",     TBX_UNIT_WHOLE,  60, TBX_MIN_TICK_RATE, TBX_MAX_TICK_RATE}},
    {"",        AT(snapshot_rate),      {"snapshot_rate", TBX_UNIT_WHOLE,  0, 2, TBX_MAX_TICK_RATE}},
    {"",        AT(bandwidth),          {"bandwidth",     TBX_UNIT_WHOLE,  256000, 1000, 1000000}},
    {"",        AT(rewind),             {"rewind",        TBX_UNIT_TIME,   0.4, 0, 1}},
    {"",        AT(art),                {"art",           TBX_UNIT_FLAG,   0, 0, 1}},
    {"",        AT(chat),               {"chat",          TBX_UNIT_FLAG,   0, 0, 1}},
    {"world",   AT(world.w),            {"w",             TBX_UNIT_LENGTH, 0, 1, TBX_MAX_WORLD_PX}},
    {"world",   AT(world.h),            {"h",             TBX_UNIT_LENGTH, 0, 1, TBX_MAX_WORLD_PX}},
    {"view",    AT(view.w),             {"w",             TBX_UNIT_LENGTH, 0, 1, TBX_MAX_WORLD_PX}},
    {"view",    AT(view.h),             {"h",             TBX_UNIT_LENGTH, 0, 1, TBX_MAX_WORLD_PX}},
    {"view",    AT(view.line_of_sight), {"line_of_sight", TBX_UNIT_FLAG,   0, 0, 1}},
    {"players", AT(players.min),        {"min",           TBX_UNIT_WHOLE,  1, 1, TBX_MAX_PLAYERS}},
    {"players", AT(players.max),        {"max",           TBX_UNIT_WHOLE,  16, 1, TBX_MAX_PLAYERS}},
    {"players", AT(players.ready),      {"ready",         TBX_UNIT_FLAG,   0, 0, 1}},
    {"players", AT(players.pause),      {"pause",         TBX_UNIT_FLAG,   1, 0, 1}},
    {"players", AT(players.roster),     {"roster",        TBX_UNIT_FLAG,   0, 0, 1}},
    {"players", AT(players.spectators), {"spectators",    TBX_UNIT_WHOLE,  16, 0, TBX_MAX_PLAYERS}},
    {"players", AT(players.grace),      {"grace",         TBX_UNIT_TIME,   15, 0, 120}},
    {"round",   AT(round.countdown),    {"countdown",     TBX_UNIT_TIME,   3, 0, 1e6}},
    {"round",   AT(round.restart),      {"restart",       TBX_UNIT_TIME,   5, 0, 1e6}},
    {"round",   AT(round.time_limit),   {"time_limit",    TBX_UNIT_TIME,   TBX_NONE, 0.001, 1e6}},
    {"round",   AT(round.score_to_win), {"score_to_win",  TBX_UNIT_WHOLE,  TBX_NONE, 1, 1e15}},
    {"round",   AT(round.scoring),      {"scoring",       TBX_UNIT_CHOICE, 0, 0, 2, false, "player team shared"}},
};
// clang-format on

// The top-level keys that are not in the table above.
static const char *const other_keys[] = {"name",    "level", "levels", "objects", "kinds",
                                         "buttons", "teams", "tiled",  "on",      "data"};

static int64_t *value_of(tbx_game *game, const setting *entry) {
    return (int64_t *)((char *)&game->settings + entry->offset);
}

static bool read_setting(tbx_table_cursor *cursor, const char *key, void *section) {
    bool at_top = *(const char *)section == 0;
    tbx_suggestion suggestion = {key};
    for (const setting *entry = settings; entry < settings + TBX_COUNT(settings); entry++) {
        if (at_top && strcmp(entry->section, key) == 0 && key[0])
            return tbx_read_keys(cursor, read_setting, (void *)key);
        bool here = strcmp(entry->section, section) == 0;
        if (here && strcmp(entry->row.name, key) == 0)
            return tbx_read_number(cursor, &entry->row, value_of(cursor->game, entry));
        if (here || at_top) tbx_suggestion_consider(&suggestion, here ? entry->row.name : entry->section);
    }
    for (size_t index = 0; at_top && index < TBX_COUNT(other_keys); index++) {
        if (strcmp(other_keys[index], key) == 0) return true;
        tbx_suggestion_consider(&suggestion, other_keys[index]);
    }
    return tbx_cursor_unknown(cursor, "key", &suggestion);
}

static bool read_tick_rate(tbx_table_cursor *cursor, void *section) {
    return read_setting(cursor, "tick_rate", section);
}

// A spectator can follow any player, so a cheat could use one to see behind walls. A game must ask for them.
static bool read_view(tbx_table_cursor *cursor, void *section) {
    if (!read_setting(cursor, "view", section)) return false;
    if (cursor->game->settings.view.line_of_sight) cursor->game->settings.players.spectators = 0;
    return true;
}

static bool read_game_name(tbx_table_cursor *cursor, void *name) {
    const char *text = tbx_read_name(cursor, TBX_MAX_LABEL);
    if (text) *(char **)name = tbx_clone_text(text);
    return text != NULL;
}

static bool read_listed_name(tbx_table_cursor *cursor, void *context) {
    tbx_texts *names = context;
    const char *name = tbx_read_name(cursor, TBX_MAX_NAME);
    if (name && tbx_find_text(names, name) < 0) TBX_PUSH(names, tbx_clone_text(name));
    return name != NULL;
}

static bool read_buttons(tbx_table_cursor *cursor, void *names) {
    return tbx_read_list(cursor, TBX_MAX_BUTTONS - 2, read_listed_name, names);
}

static bool read_teams(tbx_table_cursor *cursor, void *names) {
    return tbx_read_list(cursor, TBX_MAX_TEAMS, read_listed_name, names);
}

static bool settings_agree(tbx_table_cursor *cursor) {
    const tbx_settings *set = &cursor->game->settings;
    int places =
        tbx_cursor_has(cursor, "level") + tbx_cursor_has(cursor, "levels") + tbx_cursor_has(cursor, "world");
    if (places != 1) return TBX_CURSOR_FAIL(cursor, "expected exactly one of level, levels and world");
    if (tbx_cursor_has(cursor, "world") && !(set->world.w && set->world.h))
        return TBX_CURSOR_FAIL(cursor, "world: expected both w and h");
    if (!set->view.w != !set->view.h) return TBX_CURSOR_FAIL(cursor, "view: expected both w and h");
    if (set->players.min > set->players.max)
        return TBX_CURSOR_FAIL(cursor, "players.min: expected at most players.max, which is %d",
                               (int)set->players.max);
    if (set->snapshot_rate && set->tick_rate % set->snapshot_rate)
        return TBX_CURSOR_FAIL(cursor, "snapshot_rate: expected a divisor of the tick rate, %d",
                               (int)set->tick_rate);
    if (set->round.scoring == TBX_SCORING_TEAM && cursor->game->teams.count == 0)
        return TBX_CURSOR_FAIL(cursor, "round.scoring: \"team\" needs a list of teams");
    return true;
}

bool tbx_read_settings(tbx_table_cursor *cursor) {
    tbx_game *game = cursor->game;
    // Times are kept in ticks, so the tick rate comes first.
    game->settings.tick_rate = (int64_t)settings[0].row.initial;
    if (!tbx_read_key(cursor, "tick_rate", read_tick_rate, "")) return false;
    for (const setting *entry = settings + 1; entry < settings + TBX_COUNT(settings); entry++)
        *value_of(game, entry) = tbx_field_default(&entry->row, tbx_tick_rate(game));

    TBX_PUSH(&game->buttons, tbx_clone_text("jump"));
    TBX_PUSH(&game->buttons, tbx_clone_text("dash"));
    return tbx_read_key(cursor, "view", read_view, "") && tbx_read_keys(cursor, read_setting, "") &&
           tbx_read_key(cursor, "name", read_game_name, &game->name) &&
           tbx_read_key(cursor, "buttons", read_buttons, &game->buttons) &&
           tbx_read_key(cursor, "teams", read_teams, &game->teams) && settings_agree(cursor);
}
