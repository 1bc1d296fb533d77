// Builds a level's walls, objects and spawn points.
#include "game/level.h"

#include "motion/depenetrate.h"
#include "motion/polygon.h"
#include "motion/step.h"
#include "text/printable.h"
#include "wire/shapes.h"
#include "wire/stairs.h"

#include "game/tiled/hints.h"
#include <stdarg.h>
#include <stdio.h>

enum { MAX_WARNINGS = 100, SPAWN_SEARCH_WORK = 100 * 1000 * 1000 };

#define LEVEL_IS_FULL "the level's polygons are past the limit of %d points, or are too intricate"

_Static_assert((int)TBX_MAX_SHAPE_POINTS <= (int)TBX_MAX_POLYGON_POINTS, "a map's round shapes must fit");
_Static_assert(TBX_PX *TBX_MAX_MAP_PX <= TBX_MAX_PLACE, "a map's points must be within reach");

void tbx_game_warn(tbx_game *game, const char *format, ...) {
    if (game->warnings.count > MAX_WARNINGS) return;
    char text[2048] = "further warnings are left out";
    va_list arguments;
    va_start(arguments, format);
    if (game->warnings.count < MAX_WARNINGS) vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tbx_make_printable(text);
    if (tbx_find_text(&game->warnings, text) < 0) TBX_PUSH(&game->warnings, tbx_clone_text(text));
}

bool tbx_follow_last_path(tbx_game *game, tbx_fields *fields, tbx_error *error) {
    fields->path = (int64_t)game->paths.count;
    game->waypoints += game->paths.items[game->paths.count - 1].count;
    return game->waypoints <= TBX_MAX_WAYPOINTS ||
           TBX_FAIL(error, "past the limit of %d points over all paths", TBX_MAX_WAYPOINTS);
}

static tbx_box box_of(tbx_map_rect rect) {
    // Round both corners, not the size, so that walls that touch in Tiled still touch.
    return (tbx_box){tbx_xy(tbx_from_px(rect.x), tbx_from_px(rect.y)),
                     tbx_xy(tbx_from_px(rect.x + rect.w), tbx_from_px(rect.y + rect.h))};
}

// A wall that nothing can move, remove or name needs no entity in every match.
static bool is_static_wall(const tbx_object *object, const tbx_fields *fields) {
    return object->kind == TBX_KIND_WALL && fields->solid && fields->solid != TBX_SOLID_AFTER_EXIT &&
           !object->name && !tbx_is_driven(fields) && tbx_is_zero(object->velocity) &&
           fields->lifetime == TBX_NONE;
}

static void add_spawn(tbx_level *level, tbx_object spawn) {
    TBX_PUSH(&level->spawns_of[spawn.team], (uint32_t)level->spawns.count);
    TBX_PUSH(&level->spawns, spawn);
}

// Adds the object to the level, which takes ownership of its allocations.
static void place(const tbx_game *game, tbx_level *level, tbx_object object) {
    const tbx_fields *fields = tbx_object_fields(game, &object);
    if (object.kind == TBX_KIND_SPAWN) {
        add_spawn(level, object);
    } else if (is_static_wall(&object, fields)) {
        tbx_solid wall = tbx_solid_of(&(tbx_body){.at = object.at}, fields, tbx_xy(0, 0));
        wall.hidden = !fields->visible;
        tbx_solids_add(&level->walls, wall);
        free(object.fields);
    } else {
        TBX_PUSH(&level->objects, object);
    }
}

static bool was_added(tbx_polygon_result result, tbx_polygon polygon, tbx_error *error) {
    const char *noun = polygon.closed ? "polygon" : "polyline";
    switch (result) {
    case TBX_POLYGON_ADDED: return true;
    case TBX_POLYGON_TOO_FEW_POINTS: return TBX_FAIL(error, "all of the %s's points are the same", noun);
    case TBX_POLYGON_TOO_MANY_POINTS:
        return TBX_FAIL(error, "the %s is past the limit of %d points", noun, TBX_MAX_POLYGON_POINTS);
    case TBX_POLYGON_CROSSES_ITSELF:
        return TBX_FAIL(error, "the polygon crosses itself: move a point, or split it in two");
    default: return TBX_FAIL(error, LEVEL_IS_FULL, TBX_MAX_LEVEL_POINTS);
    }
}

// A line may have any number of points: it is added in pieces that share their ends.
static bool add_line(tbx_solids *walls, const tbx_vec *points, size_t count, tbx_polygon piece) {
    piece.closed = false;
    for (size_t first = 0; first + 1 < count; first += piece.count - 1) {
        piece.count = (uint32_t)tbx_min((int64_t)(count - first), TBX_MAX_POLYGON_POINTS);
        if (tbx_solids_add_polygon(walls, points + first, piece) == TBX_POLYGON_LEVEL_IS_FULL) return false;
    }
    return true;
}

// Tiled allows any polygon, so one that cannot be filled becomes its outline. `points` ends with a copy of
// the first. Returns false if the level is full.
static bool add_map_shape(tbx_game *game, tbx_solids *walls, const tbx_map_shape *shape,
                          const tbx_vec *points) {
    tbx_polygon polygon = {0, shape->count, shape->closed, shape->one_way,
                           !game->kinds.items[TBX_KIND_WALL].fields.visible};
    if (!shape->closed) return add_line(walls, points, shape->count, polygon);
    tbx_polygon_result result = tbx_solids_add_polygon(walls, points, polygon);
    if (result == TBX_POLYGON_CROSSES_ITSELF)
        tbx_game_warn(
            game,
            "%s: the polygon crosses itself, so only its outline is a wall: move a point, or split it in two",
            shape->source);
    else if (result == TBX_POLYGON_TOO_MANY_POINTS)
        tbx_game_warn(
            game,
            "%s: the polygon is past the limit of %d points, so only its outline is a wall: split it in two",
            shape->source, TBX_MAX_POLYGON_POINTS);
    else
        return result != TBX_POLYGON_LEVEL_IS_FULL;
    return add_line(walls, points, (size_t)shape->count + 1, polygon);
}

static bool add_map_shapes(tbx_game *game, tbx_level *level, tbx_box reachable) {
    TBX_ARRAY(tbx_vec) points = {0};
    bool fits = true;
    for (size_t index = 0; index < level->map.shapes.count && fits; index++) {
        const tbx_map_shape *shape = &level->map.shapes.items[index];
        tbx_box box;
        points.count = 0;
        for (size_t place = 0; place <= shape->count; place++) {
            tbx_map_point px = level->map.points.items[shape->first + place % shape->count];
            tbx_vec point = tbx_xy(tbx_from_px(px.x), tbx_from_px(px.y));
            box = place ? tbx_box_around(box, (tbx_box){point, point}) : (tbx_box){point, point};
            TBX_PUSH(&points, point);
        }
        if (tbx_overlap(&box, &reachable)) fits = add_map_shape(game, &level->walls, shape, points.items);
    }
    free(points.items);
    return fits;
}

static bool place_map(tbx_game *game, tbx_level *level, const char *file, tbx_error *error) {
    const tbx_map *map = &level->map;
    level->bounds = box_of(map->bounds);
    tbx_box reachable =
        tbx_box_grown(level->bounds, tbx_xy(TBX_MAX_WORLD_PX * TBX_PX, TBX_MAX_WORLD_PX * TBX_PX));
    if (level->bounds.max.x <= level->bounds.min.x || level->bounds.max.y <= level->bounds.min.y)
        return TBX_FAIL(error, "%s: the map has no area", file);
    if (tbx_max(tbx_abs(level->bounds.min.x), tbx_abs(level->bounds.min.y)) >
        TBX_MAX_COORDINATE_PX / 2 * TBX_PX)
        return TBX_FAIL(error, "%s: the map starts past the limit of %d px from the origin", file,
                        TBX_MAX_COORDINATE_PX / 2);

    bool hidden = !game->kinds.items[TBX_KIND_WALL].fields.visible;
    TBX_EACH (tbx_map_wall, wall, &map->walls) {
        tbx_box box = box_of(wall->rect);
        if (tbx_overlap(&box, &reachable))
            tbx_solids_add(&level->walls, (tbx_solid){.box = tbx_box_within(box, reachable),
                                                      .one_way = wall->one_way,
                                                      .hidden = hidden});
    }
    TBX_EACH (char *, warning, &map->warnings) tbx_game_warn(game, "%s", *warning);
    if (!add_map_shapes(game, level, reachable))
        return TBX_FAIL(error, "%s: " LEVEL_IS_FULL, file, TBX_MAX_LEVEL_POINTS);
    TBX_EACH (tbx_map_object, source, &map->objects) {
        tbx_object object;
        if (!tbx_object_from_map(game, file, source, &object, error)) {
            free(object.name);
            return false;
        }
        place(game, level, object);
    }
    return true;
}

// An infinite map has no edge in Tiled, so its world grows to hold what is placed beyond its tiles.
static void include_objects(tbx_game *game, tbx_level *level, const char *file, const tbx_objects *objects) {
    TBX_EACH (const tbx_object, object, objects) {
        bool is_spawn = objects == &level->spawns;
        const tbx_fields *fields =
            is_spawn ? &game->kinds.items[TBX_KIND_PLAYER].fields : tbx_object_fields(game, object);
        tbx_box box = tbx_box_at(object->at, tbx_size_of(fields)), grown = tbx_box_around(level->bounds, box);
        bool can_grow = level->map.infinite &&
                        tbx_longer_side(tbx_sub(grown.max, grown.min)) <= TBX_MAX_WORLD_PX * TBX_PX &&
                        tbx_longer_side(grown.min) <= TBX_MAX_COORDINATE_PX / 2 * TBX_PX;
        if (tbx_overlap(&box, &level->bounds)) continue;
        if (can_grow)
            level->bounds = grown;
        else if (is_spawn || level->map.infinite)
            tbx_game_warn(game, "%s: the %s at %.0f, %.0f is outside the world", file,
                          game->kinds.items[object->kind].name, tbx_to_px(object->at.x),
                          tbx_to_px(object->at.y));
    }
}

static void warn_of_no_walls(tbx_game *game, const tbx_level *level, const char *file) {
    if (level->map.cell_count == 0 || level->walls.count > 0 || game->needs_no_walls) return;
    TBX_EACH (const tbx_object, object, &level->objects)
        if (object->kind == TBX_KIND_WALL) return;
    tbx_error hints;
    tbx_hints_describe(&level->map, &hints);
    tbx_game_warn(game, "%s: it has tiles but no walls.%s", file, hints.text);
}

// Spreads points from the centre by the R2 sequence, which keeps any first few far apart.
static void guess_spawns(const tbx_game *game, tbx_level *level) {
    const int64_t whole = 1 << 24, step_x = 12664746, step_y = 9560334;
    tbx_scene scene = {0};
    tbx_scene_set(&scene, level->bounds, &level->walls, &game->paths, tbx_tick_rate(game));
    tbx_vec size = tbx_size_of(&game->kinds.items[TBX_KIND_PLAYER].fields);
    tbx_vec room = tbx_sub(tbx_sub(level->bounds.max, level->bounds.min), size);
    int64_t wanted = game->settings.players.max;
    for (int64_t turn = 0;
         turn < 4 * wanted + 64 && (int64_t)level->spawns.count < wanted && scene.work < SPAWN_SEARCH_WORK;
         turn++) {
        tbx_vec at = tbx_xy(room.x / TBX_PX * ((whole / 2 + turn * step_x) % whole) / whole * TBX_PX,
                            room.y / TBX_PX * ((whole / 2 + turn * step_y) % whole) / whole * TBX_PX);
        at = tbx_add(at, level->bounds.min);
        if (tbx_depenetrate(&scene, &at, size, NULL))
            add_spawn(level, (tbx_object){.kind = TBX_KIND_SPAWN, .at = at});
    }
    tbx_scene_free(&scene);
    level->spawns_guessed = true;
}

bool tbx_level_build(tbx_game *game, tbx_level *level, const char *file, const tbx_objects *listed,
                     tbx_error *error) {
    level->bounds.max = tbx_xy(game->settings.world.w, game->settings.world.h);
    if (level->name[0] && !place_map(game, level, file, error)) return false;
    include_objects(game, level, file, &level->spawns);
    include_objects(game, level, file, &level->objects);
    TBX_EACH (tbx_object, object, listed) {
        const tbx_fields *fields = tbx_object_fields(game, object);
        if (object->points.count > 0 || is_static_wall(object, fields))
            tbx_art_add_listed_wall(level, object, fields);
        if (object->points.count > 0) {
            tbx_polygon polygon = {0, (uint32_t)object->points.count, object->closed,
                                   object->fields->solid == TBX_SOLID_TOP, !object->fields->visible};
            if (!was_added(tbx_solids_add_polygon(&level->walls, object->points.items, polygon), polygon,
                           error))
                return TBX_FAIL(error, "%s: objects[%u]: %s", game->file, object->listed_at, error->text);
            continue;
        }
        tbx_object copy = *object;
        if (copy.fields) copy.fields = tbx_clone(copy.fields, sizeof *copy.fields);
        if (copy.name) copy.name = tbx_clone_text(copy.name);
        place(game, level, copy);
    }
    warn_of_no_walls(game, level, file);
    tbx_put_boxes_first(&level->walls);
    level->step_size = tbx_stairs_step_size(&level->walls);
    tbx_solids_finish(&level->walls);
    tbx_solids_build_occupancy(&level->walls, level->bounds);
    if (level->walls.count > TBX_MAX_WALLS_SENT)
        return TBX_FAIL(error, "%s: past the limit of %d walls", file, TBX_MAX_WALLS_SENT);
    if (level->objects.count >= TBX_MAX_ENTITIES)
        return TBX_FAIL(error, "%s: %zu objects leave no room for a player within the limit of %d entities",
                        file, level->objects.count, TBX_MAX_ENTITIES);
    if (level->spawns.count > 0) return true;

    guess_spawns(game, level);
    tbx_game_warn(game, "%s: no spawn points, so players start at free places", file);
    return level->spawns.count > 0 || tbx_is_bare_map(game) ||
           TBX_FAIL(error, "%s: no spawn points, and no free place that fits a player", file);
}

void tbx_level_free(tbx_level *level) {
    free(level->name);
    tbx_map_free(&level->map);
    tbx_solids_free(&level->walls);
    tbx_objects_free(&level->objects);
    tbx_objects_free(&level->spawns);
    for (int team = 0; team <= TBX_MAX_TEAMS; team++) free(level->spawns_of[team].items);
}
