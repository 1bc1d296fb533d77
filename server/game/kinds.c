// Reads the game file's kinds and objects, which have the same fields.
#include "game/sections.h"

#include "game/level.h"
#include "motion/polygon.h"
#include "sandbox/sandbox.h"

#include <string.h>

enum { MAX_LISTED_OBJECTS = TBX_MAX_ENTITIES * 2 }; // walls and spawn points are not entities

static bool read_kind_name(tbx_table_cursor *cursor, void *kind) {
    const char *name = tbx_read_name(cursor, TBX_MAX_NAME);
    if (!name) return false;
    *(int *)kind = tbx_find_kind(cursor->game, name);
    if (*(int *)kind >= 0) return true;
    tbx_suggestion suggestion = {name};
    TBX_EACH (tbx_kind, known, &cursor->game->kinds) tbx_suggestion_consider(&suggestion, known->name);
    return tbx_cursor_unknown(cursor, "kind", &suggestion);
}

static bool read_listed_kind(tbx_table_cursor *cursor, void *set) {
    // Charge for this work: the file can give one long list to every object at no cost to itself.
    tbx_sandbox_charge(cursor->lua, 2 * (int64_t)cursor->game->kinds.count);
    int kind;
    if (!read_kind_name(cursor, &kind)) return false;
    tbx_kind_set_add(set, kind);
    return true;
}

typedef struct {
    tbx_vec at;
    size_t given;
} point;

static bool read_next_coordinate(tbx_table_cursor *cursor, void *context) {
    point *read = context;
    return tbx_read_coordinate(cursor, &read->at.on[read->given++]);
}

static bool read_named_coordinate(tbx_table_cursor *cursor, const char *key, void *context) {
    point *read = context;
    tbx_suggestion suggestion = {key};
    if (tbx_find_or_suggest(&suggestion, (const char *[]){"x", "y"}, 2) < 0)
        return tbx_cursor_unknown(cursor, "key", &suggestion);
    read->given++;
    return tbx_read_coordinate(cursor, &read->at.on[key[0] == 'y']);
}

static bool read_point(tbx_table_cursor *cursor, tbx_vec *at) {
    const char *expected = "a point such as { 10, 20 } or { x = 10, y = 20 }";
    if (!lua_istable(cursor->lua, -1)) return tbx_cursor_refuse(cursor, expected);
    point read = {0};
    if (!(lua_rawlen(cursor->lua, -1) ? tbx_read_list(cursor, 2, read_next_coordinate, &read)
                                      : tbx_read_keys(cursor, read_named_coordinate, &read)))
        return false;
    if (read.given != 2) return TBX_CURSOR_FAIL(cursor, "expected %s", expected);
    *at = read.at;
    return true;
}

static bool read_waypoint(tbx_table_cursor *cursor, void *path) {
    tbx_vec at;
    if (!read_point(cursor, &at)) return false;
    tbx_path_extend(path, at);
    return true;
}

static bool read_path(tbx_table_cursor *cursor, tbx_fields *fields) {
    // The game owns the path from the start, so that a Lua error cannot leak it.
    tbx_game *game = cursor->game;
    TBX_PUSH(&game->paths, (tbx_path){0});
    tbx_path *path = &game->paths.items[game->paths.count - 1];
    if (!tbx_read_list(cursor, TBX_MAX_PATH_POINTS, read_waypoint, path)) return false;
    if (path->count == 0) return TBX_CURSOR_FAIL(cursor, "expected at least one point");
    return tbx_follow_last_path(game, fields, cursor->error) || tbx_cursor_locate_error(cursor);
}

typedef struct {
    tbx_fields *fields;
    const char *const *other_keys; // the allowed keys that are not fields; ends with NULL
} field_target;

static bool read_field(tbx_table_cursor *cursor, const char *key, void *context) {
    const field_target *target = context;
    int field = tbx_find_field(key);
    tbx_value value = tbx_value_at(cursor->lua, -1);
    if (field == TBX_FIELD_path && lua_toboolean(cursor->lua, -1)) return read_path(cursor, target->fields);
    if (field >= 0)
        return tbx_field_set(target->fields, field, value, tbx_tick_rate(cursor->game), cursor->error) ||
               tbx_cursor_locate_error(cursor);
    tbx_kind_set *set = strcmp(key, "detects") == 0  ? &target->fields->detects
                        : strcmp(key, "pushes") == 0 ? &target->fields->pushes
                                                     : NULL;
    if (set) {
        *set = (tbx_kind_set){0};
        return tbx_read_list(cursor, TBX_MAX_KINDS, read_listed_kind, set);
    }
    if (strcmp(key, "data") == 0) return lua_istable(cursor->lua, -1) || tbx_cursor_refuse(cursor, "a table");

    tbx_suggestion suggestion = {key};
    for (const char *const *other = target->other_keys; *other; other++) {
        if (strcmp(key, *other) == 0) return true;
        tbx_suggestion_consider(&suggestion, *other);
    }
    for (field = 0; field < TBX_FIELD_COUNT; field++)
        tbx_suggestion_consider(&suggestion, tbx_field_table[field].name);
    return tbx_cursor_unknown(cursor, "key", &suggestion);
}

static bool read_fields(tbx_table_cursor *cursor, tbx_fields *fields, const char *const *other_keys) {
    if (!tbx_read_keys(cursor, read_field, &(field_target){fields, other_keys})) return false;
    if (tbx_cursor_has(cursor, "radius") && (tbx_cursor_has(cursor, "w") || tbx_cursor_has(cursor, "h")))
        return TBX_CURSOR_FAIL(cursor, "expected w and h, or radius, but not both");
    return true;
}

static void add_kind(tbx_game *game, const char *name) {
    char *kept = tbx_clone_text(name);
    TBX_PUSH(&game->kind_names, kept);
    TBX_PUSH(&game->kinds, (tbx_kind){kept, tbx_default_fields(tbx_tick_rate(game))});
}

static bool declare_kind(tbx_table_cursor *cursor, const char *name, void *game) {
    if (!name[0] || strlen(name) > TBX_MAX_NAME)
        return TBX_CURSOR_FAIL(cursor, "expected a name of 1 to %d bytes", TBX_MAX_NAME);
    if (tbx_find_kind(game, name) >= 0) return true;
    if (cursor->game->kinds.count == TBX_MAX_KINDS)
        return TBX_CURSOR_FAIL(cursor, "past the limit of %d kinds", TBX_MAX_KINDS);
    add_kind(game, name);
    return true;
}

static bool define_kind(tbx_table_cursor *cursor, const char *name, void *context) {
    static const char *const other_keys[] = {"detects", "pushes", "data", "controller", "state", NULL};
    tbx_game *game = context;
    int index = tbx_find_kind(game, name);
    tbx_kind *kind = &game->kinds.items[index];
    if (!read_fields(cursor, &kind->fields, other_keys) ||
        !tbx_read_key(cursor, "controller", tbx_read_controller, &kind->fields) ||
        !tbx_read_key(cursor, "state", tbx_read_declared_state, &kind->fields))
        return false;
    kind->as_player = kind->fields;
    for (int field = TBX_FIRST_RELEASE_FIELDS; field < TBX_FIELD_COUNT; field++)
        kind->declares[field] = tbx_cursor_has(cursor, tbx_field_table[field].name);
    kind->declares_pushes = tbx_cursor_has(cursor, "pushes");
    if (!tbx_cursor_has(cursor, "detects"))
        for (unsigned other = 0; other < game->kinds.count; other++)
            tbx_kind_set_add(&kind->as_player.detects, other);
    if (index == TBX_KIND_PLAYER) kind->fields = kind->as_player;
    return true;
}

// Declares all names before reading any fields, because `detects` may name any kind.
static bool read_all_kinds(tbx_table_cursor *cursor, void *game) {
    return tbx_read_keys(cursor, declare_kind, game) && tbx_read_keys(cursor, define_kind, game);
}

bool tbx_read_kinds(tbx_table_cursor *cursor) {
    tbx_game *game = cursor->game;
    add_kind(game, "wall");
    add_kind(game, "spawn");
    add_kind(game, "player");
    game->kinds.items[TBX_KIND_WALL].fields.solid = TBX_SOLID_YES;
    if (!tbx_read_key(cursor, "kinds", read_all_kinds, game)) return false;
    TBX_EACH (tbx_kind, kind, &game->kinds)
        kind->fields.fully_sent = kind->as_player.fully_sent = game->controllers.count > 0;
    const tbx_fields *player = &game->kinds.items[TBX_KIND_PLAYER].fields;
    return (player->w && player->h) ||
           TBX_CURSOR_FAIL(cursor, "kinds.player: expected a kind with w and h, or a radius");
}

static bool read_object_name(tbx_table_cursor *cursor, void *object) {
    const char *name = tbx_read_name(cursor, TBX_MAX_LABEL);
    if (name) ((tbx_object *)object)->name = tbx_clone_text(name);
    return name != NULL;
}

static bool read_team(tbx_table_cursor *cursor, void *object) {
    const tbx_texts *teams = &cursor->game->teams;
    tbx_suggestion suggestion = {tbx_read_name(cursor, TBX_MAX_NAME)};
    if (!suggestion.wanted) return false;
    int team = tbx_find_or_suggest(&suggestion, (const char *const *)teams->items, teams->count);
    ((tbx_object *)object)->team = (uint8_t)(team + 1);
    return team >= 0 || tbx_cursor_unknown(cursor, "team", &suggestion);
}

static bool read_vertex(tbx_table_cursor *cursor, void *context) {
    tbx_object *object = context;
    tbx_vec at;
    tbx_sandbox_charge(cursor->lua, 100); // every object may share one long list
    if (!read_point(cursor, &at)) return false;
    TBX_PUSH(&object->points, at);
    return true;
}

static bool read_vertices(tbx_table_cursor *cursor, void *context) {
    tbx_object *object = context;
    size_t fewest = object->closed ? 3 : 2;
    return tbx_read_list(cursor, TBX_MAX_POLYGON_POINTS, read_vertex, object) &&
           (object->points.count >= fewest ||
            TBX_CURSOR_FAIL(cursor, "expected at least %zu points", fewest));
}

static bool refuse_for_shape(tbx_table_cursor *cursor, const char *key, void *shape) {
    static const char *const allowed[] = {"kind", "solid", "visible", "color", "data"};
    for (size_t index = 0; index < TBX_COUNT(allowed); index++)
        if (strcmp(key, allowed[index]) == 0) return true;
    return strcmp(key, shape) == 0 || TBX_CURSOR_FAIL(cursor,
                                                      "a %s is a fixed part of the level, and its points are "
                                                      "world points: it takes only solid and visible",
                                                      (const char *)shape);
}

static bool read_shape(tbx_table_cursor *cursor, tbx_object *object, const tbx_fields *fields) {
    object->closed = tbx_cursor_has(cursor, "polygon");
    const char *key = object->closed ? "polygon" : "polyline";
    if (object->kind != TBX_KIND_WALL)
        return TBX_CURSOR_FAIL(cursor, "only the kind \"wall\" can be a %s", key);
    if (fields->solid != TBX_SOLID_YES && fields->solid != TBX_SOLID_TOP)
        return TBX_CURSOR_FAIL(cursor, "expected solid to be true or \"top\" for a %s", key);
    object->fields = tbx_clone(fields, sizeof *fields);
    return tbx_read_keys(cursor, refuse_for_shape, (void *)key) &&
           tbx_read_key(cursor, key, read_vertices, object);
}

static bool read_object(tbx_table_cursor *cursor, void *context) {
    static const char *const other_keys[] = {"kind",   "x",    "y",       "name",     "team", "detects",
                                             "pushes", "data", "polygon", "polyline", NULL};
    tbx_objects *objects = context;
    int kind = -1;
    if (!tbx_read_key(cursor, "kind", read_kind_name, &kind)) return false;
    tbx_fields fields = cursor->game->kinds.items[kind < 0 ? 0 : kind].fields;
    if (!read_fields(cursor, &fields, other_keys)) return false;
    if (kind < 0) return TBX_CURSOR_FAIL(cursor, "expected a kind");
    if (kind == TBX_KIND_PLAYER)
        return TBX_CURSOR_FAIL(cursor, "players join, and are not placed: expected the kind \"spawn\"");

    TBX_PUSH(objects, (tbx_object){.kind = (uint16_t)kind, .listed_at = (uint32_t)objects->count + 1});
    tbx_object *object = &objects->items[objects->count - 1];
    if (tbx_cursor_has(cursor, "polygon") || tbx_cursor_has(cursor, "polyline"))
        return read_shape(cursor, object, &fields);
    if (!fields.path && !(tbx_cursor_has(cursor, "x") && tbx_cursor_has(cursor, "y")))
        return TBX_CURSOR_FAIL(cursor, "expected x and y");
    if (!tbx_object_set_fields(cursor->game, object, &fields, cursor->error))
        return tbx_cursor_locate_error(cursor);
    return tbx_read_key(cursor, "x", tbx_read_coordinate, &object->at.x) &&
           tbx_read_key(cursor, "y", tbx_read_coordinate, &object->at.y) &&
           tbx_read_key(cursor, "name", read_object_name, object) &&
           tbx_read_key(cursor, "team", read_team, object);
}

static bool read_all_objects(tbx_table_cursor *cursor, void *objects) {
    return tbx_read_list(cursor, MAX_LISTED_OBJECTS, read_object, objects);
}

bool tbx_read_objects(tbx_table_cursor *cursor, tbx_objects *objects) {
    return tbx_read_key(cursor, "objects", read_all_objects, objects);
}
