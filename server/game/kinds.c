// The game file's kinds and objects, which have the same fields.
#include "game/sections.h"

#include "game/level.h"
#include "game/sandbox/sandbox.h"

#include <string.h>

enum { MAX_LISTED_OBJECTS = TBX_MAX_ENTITIES * 2 }; // walls and spawn points are not entities

static bool read_kind_name(tbx_reading *reading, void *kind) {
    const char *name = tbx_read_name(reading, TBX_MAX_NAME);
    if (!name) return false;
    *(int *)kind = tbx_find_kind(reading->game, name);
    if (*(int *)kind >= 0) return true;
    tbx_guess guess = {name};
    TBX_EACH (tbx_kind, known, &reading->game->kinds) tbx_guess_offer(&guess, known->name);
    return tbx_reading_unknown(reading, "kind", &guess);
}

static bool read_detected(tbx_reading *reading, void *set) {
    // Every object may share one long list, which costs the file nothing.
    tbx_sandbox_charge(reading->lua, 2 * (int64_t)reading->game->kinds.count);
    int kind;
    if (!read_kind_name(reading, &kind)) return false;
    tbx_kind_set_add(set, kind);
    return true;
}

typedef struct {
    tbx_vec at;
    size_t given;
} point;

static bool read_next_coordinate(tbx_reading *reading, void *context) {
    point *read = context;
    return tbx_read_coordinate(reading, &read->at.on[read->given++]);
}

static bool read_named_coordinate(tbx_reading *reading, const char *key, void *context) {
    point *read = context;
    if (strcmp(key, "x") != 0 && strcmp(key, "y") != 0)
        return tbx_reading_unknown(reading, "key", &(tbx_guess){key, "x"});
    read->given++;
    return tbx_read_coordinate(reading, &read->at.on[key[0] == 'y']);
}

static bool read_waypoint(tbx_reading *reading, void *path) {
    const char *expected = "a point such as { 10, 20 } or { x = 10, y = 20 }";
    if (!lua_istable(reading->lua, -1)) return tbx_reading_refuse(reading, expected);
    point read = {0};
    if (!(lua_rawlen(reading->lua, -1) ? tbx_read_list(reading, 2, read_next_coordinate, &read)
                                       : tbx_read_keys(reading, read_named_coordinate, &read)))
        return false;
    if (read.given != 2) return TBX_READING_FAIL(reading, "expected %s", expected);
    tbx_path_extend(path, read.at);
    return true;
}

static bool read_path(tbx_reading *reading, tbx_fields *fields) {
    // The game owns it from the start, since reading may end in a Lua error.
    tbx_game *game = reading->game;
    TBX_PUSH(&game->paths, (tbx_path){0});
    tbx_path *path = &game->paths.items[game->paths.count - 1];
    if (!tbx_read_list(reading, TBX_MAX_PATH_POINTS, read_waypoint, path)) return false;
    if (path->count == 0) return TBX_READING_FAIL(reading, "expected at least one point");
    return tbx_follow_last_path(game, fields, reading->error) || tbx_reading_blame(reading);
}

typedef struct {
    tbx_fields *fields;
    const char *const *other_keys; // that are no fields; ends with NULL
} field_target;

static bool read_field(tbx_reading *reading, const char *key, void *context) {
    const field_target *target = context;
    int field = tbx_find_field(key);
    tbx_value value = tbx_value_at(reading->lua, -1);
    if (field == TBX_FIELD_path && lua_toboolean(reading->lua, -1)) return read_path(reading, target->fields);
    if (field >= 0)
        return tbx_field_set(target->fields, field, value, tbx_tick_rate(reading->game), reading->error) ||
               tbx_reading_blame(reading);
    if (strcmp(key, "detects") == 0) {
        target->fields->detects = (tbx_kind_set){0};
        return tbx_read_list(reading, TBX_MAX_KINDS, read_detected, &target->fields->detects);
    }
    if (strcmp(key, "data") == 0)
        return lua_istable(reading->lua, -1) || tbx_reading_refuse(reading, "a table");

    tbx_guess guess = {key};
    for (const char *const *other = target->other_keys; *other; other++) {
        if (strcmp(key, *other) == 0) return true;
        tbx_guess_offer(&guess, *other);
    }
    for (field = 0; field < TBX_FIELD_COUNT; field++) tbx_guess_offer(&guess, tbx_field_table[field].name);
    return tbx_reading_unknown(reading, "key", &guess);
}

static bool read_fields(tbx_reading *reading, tbx_fields *fields, const char *const *other_keys) {
    if (!tbx_read_keys(reading, read_field, &(field_target){fields, other_keys})) return false;
    if (tbx_reading_has(reading, "radius") &&
        (tbx_reading_has(reading, "w") || tbx_reading_has(reading, "h")))
        return TBX_READING_FAIL(reading, "expected w and h, or radius, but not both");
    return true;
}

static void add_kind(tbx_game *game, const char *name) {
    TBX_PUSH(&game->kinds, (tbx_kind){tbx_clone_text(name), tbx_default_fields(tbx_tick_rate(game))});
}

static bool declare_kind(tbx_reading *reading, const char *name, void *game) {
    if (!name[0] || strlen(name) > TBX_MAX_NAME)
        return TBX_READING_FAIL(reading, "expected a name of 1 to %d bytes", TBX_MAX_NAME);
    if (tbx_find_kind(game, name) >= 0) return true;
    if (reading->game->kinds.count == TBX_MAX_KINDS)
        return TBX_READING_FAIL(reading, "past the limit of %d kinds", TBX_MAX_KINDS);
    add_kind(game, name);
    return true;
}

static bool define_kind(tbx_reading *reading, const char *name, void *context) {
    static const char *const other_keys[] = {"detects", "data", NULL};
    tbx_game *game = context;
    int index = tbx_find_kind(game, name);
    tbx_kind *kind = &game->kinds.items[index];
    if (!read_fields(reading, &kind->fields, other_keys)) return false;
    kind->as_player = kind->fields;
    if (!tbx_reading_has(reading, "detects"))
        for (unsigned other = 0; other < game->kinds.count; other++)
            tbx_kind_set_add(&kind->as_player.detects, other);
    if (index == TBX_KIND_PLAYER) kind->fields = kind->as_player;
    return true;
}

// Names come first, since `detects` may name any kind.
static bool read_all_kinds(tbx_reading *reading, void *game) {
    return tbx_read_keys(reading, declare_kind, game) && tbx_read_keys(reading, define_kind, game);
}

bool tbx_read_kinds(tbx_reading *reading) {
    tbx_game *game = reading->game;
    add_kind(game, "wall");
    add_kind(game, "spawn");
    add_kind(game, "player");
    game->kinds.items[TBX_KIND_WALL].fields.solid = TBX_SOLID_YES;
    if (!tbx_read_key(reading, "kinds", read_all_kinds, game)) return false;
    const tbx_fields *player = &game->kinds.items[TBX_KIND_PLAYER].fields;
    return (player->w && player->h) ||
           TBX_READING_FAIL(reading, "kinds.player: expected a kind with w and h, or a radius");
}

static bool read_object_name(tbx_reading *reading, void *object) {
    const char *name = tbx_read_name(reading, TBX_MAX_LABEL);
    if (name) ((tbx_object *)object)->name = tbx_clone_text(name);
    return name != NULL;
}

static bool read_team(tbx_reading *reading, void *object) {
    const tbx_texts *teams = &reading->game->teams;
    tbx_guess guess = {tbx_read_name(reading, TBX_MAX_NAME)};
    if (!guess.wanted) return false;
    int team = tbx_guess_among(&guess, (const char *const *)teams->items, teams->count);
    ((tbx_object *)object)->team = (uint8_t)(team + 1);
    return team >= 0 || tbx_reading_unknown(reading, "team", &guess);
}

static bool read_object(tbx_reading *reading, void *context) {
    static const char *const other_keys[] = {"kind", "x", "y", "name", "team", "detects", "data", NULL};
    tbx_objects *objects = context;
    int kind = -1;
    if (!tbx_read_key(reading, "kind", read_kind_name, &kind)) return false;
    tbx_fields fields = reading->game->kinds.items[kind < 0 ? 0 : kind].fields;
    if (!read_fields(reading, &fields, other_keys)) return false;
    if (kind < 0) return TBX_READING_FAIL(reading, "expected a kind");
    if (kind == TBX_KIND_PLAYER)
        return TBX_READING_FAIL(reading, "players join, and are not placed: expected the kind \"spawn\"");
    if (!fields.path && !(tbx_reading_has(reading, "x") && tbx_reading_has(reading, "y")))
        return TBX_READING_FAIL(reading, "expected x and y");

    TBX_PUSH(objects, (tbx_object){.kind = (uint16_t)kind, .listed_at = (uint32_t)objects->count + 1});
    tbx_object *object = &objects->items[objects->count - 1];
    if (!tbx_object_adopt(reading->game, object, &fields, reading->error)) return tbx_reading_blame(reading);
    return tbx_read_key(reading, "x", tbx_read_coordinate, &object->at.x) &&
           tbx_read_key(reading, "y", tbx_read_coordinate, &object->at.y) &&
           tbx_read_key(reading, "name", read_object_name, object) &&
           tbx_read_key(reading, "team", read_team, object);
}

static bool read_all_objects(tbx_reading *reading, void *objects) {
    return tbx_read_list(reading, MAX_LISTED_OBJECTS, read_object, objects);
}

bool tbx_read_objects(tbx_reading *reading, tbx_objects *objects) {
    return tbx_read_key(reading, "objects", read_all_objects, objects);
}
