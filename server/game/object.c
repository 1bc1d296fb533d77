// Works out a level object's fields from its kind, its shape in Tiled and its properties.
#include "binding/value.h"
#include "game/level.h"
#include "text/printable.h"
#include "wire/control.h"

#include <math.h>
#include <string.h>
#include <strings.h>

bool tbx_object_set_fields(const tbx_game *game, tbx_object *object, const tbx_fields *fields,
                           tbx_error *error) {
    const tbx_kind *kind = &game->kinds.items[object->kind];
    if (!tbx_has_size(fields) && object->kind != TBX_KIND_SPAWN)
        return TBX_FAIL(error, "expected w and h, or a radius, here or in kinds.%s", kind->name);
    if (fields->path && !fields->speed) return TBX_FAIL(error, "expected a speed to follow its path at");

    // Velocity is kept apart, so that objects that differ only in it share their fields, and a cache line.
    object->velocity = tbx_xy(fields->vx, fields->vy);
    tbx_fields shared = *fields;
    shared.vx = kind->fields.vx;
    shared.vy = kind->fields.vy;
    if (!tbx_same_fields(&shared, &kind->fields)) object->fields = tbx_clone(fields, sizeof *fields);
    return true;
}

void tbx_objects_free(tbx_objects *objects) {
    TBX_EACH (tbx_object, object, objects) {
        free(object->fields);
        free(object->name);
        free(object->points.items);
    }
    free(objects->items);
}

// Older Tiled wrote every property as a string.
static tbx_value value_of(const tbx_map_property *property) {
    if (property->type == TBX_PROPERTY_NUMBER) return (tbx_value){TBX_VALUE_NUMBER, property->number, NULL};
    if (property->type == TBX_PROPERTY_BOOLEAN) return (tbx_value){TBX_VALUE_BOOLEAN, property->number, NULL};
    bool is_true = strcasecmp(property->text, "true") == 0;
    if (is_true || strcasecmp(property->text, "false") == 0)
        return (tbx_value){TBX_VALUE_BOOLEAN, is_true, NULL};
    char *end;
    double number = strtod(property->text, &end);
    if (end != property->text && *end == 0) return (tbx_value){TBX_VALUE_NUMBER, number, NULL};
    return (tbx_value){TBX_VALUE_TEXT, 0, property->text};
}

static bool set_kinds(const tbx_game *game, tbx_kind_set *kinds, const char *names, tbx_error *error) {
    tbx_kind_set set = {0};
    for (size_t length; *(names += strspn(names, ", \r\n")); names += length) {
        char name[TBX_MAX_NAME + 2];
        length = strcspn(names, ", \r\n");
        tbx_span_copy(name, sizeof name, (tbx_span){(const uint8_t *)names, length});
        int kind = tbx_find_kind(game, name);
        if (kind < 0) return TBX_FAIL(error, "unknown kind \"%s\"", name);
        tbx_kind_set_add(&set, kind);
    }
    *kinds = set;
    return true;
}

static bool set_team(const tbx_game *game, tbx_object *object, const char *name, tbx_error *error) {
    for (size_t team = 0; team < game->teams.count; team++)
        if (strcasecmp(name, game->teams.items[team]) == 0) object->team = (uint8_t)(team + 1);
    return object->team || game->teams.count == 0 || TBX_FAIL(error, "unknown team \"%.80s\"", name);
}

static bool apply(const tbx_game *game, const tbx_map_property *property, tbx_object *object,
                  tbx_fields *fields, tbx_error *error) {
    const tbx_kind *kind = &game->kinds.items[object->kind];
    if (strcasecmp(property->name, "detects") == 0)
        return set_kinds(game, &fields->detects, property->text, error);
    if (strcasecmp(property->name, "pushes") == 0 && kind->declares_pushes)
        return set_kinds(game, &fields->pushes, property->text, error);
    if (strcasecmp(property->name, "team") == 0) return set_team(game, object, property->text, error);
    for (int field = 0; field < TBX_FIELD_COUNT; field++)
        if (field != TBX_FIELD_path && (field < TBX_FIRST_RELEASE_FIELDS || kind->declares[field]) &&
            strcasecmp(property->name, tbx_field_table[field].name) == 0)
            return tbx_field_set(fields, field, value_of(property), tbx_tick_rate(game), error);
    return true;
}

static bool has_speed(const tbx_map_object *source, const tbx_fields *fields) {
    TBX_EACH (tbx_map_property, property, &source->properties)
        if (strcasecmp(property->name, "speed") == 0) return value_of(property).number > 0;
    return fields->speed > 0;
}

// A polygon with a speed is a path, and the object starts at its first point. Without a speed it is the
// object's outline.
static bool is_outline(const tbx_map_object *source, const tbx_fields *fields) {
    const tbx_map_point *first = source->path.items;
    return source->path_closed && source->path.count > 0 && source->rect.w == 0 && source->rect.h == 0 &&
           first->x == source->rect.x && first->y == source->rect.y && !has_speed(source, fields);
}

static tbx_map_rect box_around_path(const tbx_map_object *source) {
    tbx_map_point low = source->path.items[0], high = low;
    TBX_EACH (tbx_map_point, point, &source->path) {
        low = (tbx_map_point){fmin(low.x, point->x), fmin(low.y, point->y)};
        high = (tbx_map_point){fmax(high.x, point->x), fmax(high.y, point->y)};
    }
    return (tbx_map_rect){low.x, low.y, high.x - low.x, high.y - low.y};
}

// The object collides as the shape drawn in Tiled, except that a round kind stays round.
static void take_shape(tbx_map_rect rect, bool ellipse, tbx_fields *fields) {
    tbx_fixed w = tbx_from_px(fmin(rect.w, TBX_MAX_WORLD_PX)),
              h = tbx_from_px(fmin(rect.h, TBX_MAX_WORLD_PX));
    if (ellipse && w && w == h) {
        fields->radius = w / 2;
        fields->w = fields->h = 2 * fields->radius;
    } else if (!fields->radius && (fields->solid ? w || h : w && h)) {
        fields->w = w;
        fields->h = h;
    }
}

static tbx_fixed coordinate(double px) {
    return tbx_from_px(fmax(-TBX_MAX_COORDINATE_PX, fmin(px, TBX_MAX_COORDINATE_PX)));
}

// Returns the object's top-left corner. A circle is centred in the drawn rectangle.
static tbx_vec corner_of(tbx_map_rect rect, const tbx_fields *fields) {
    tbx_vec corner = tbx_xy(coordinate(rect.x), coordinate(rect.y));
    if (!fields->radius || rect.w <= 0 || rect.h <= 0) return corner;
    tbx_vec centre = tbx_add(corner, tbx_xy(coordinate(rect.w / 2), coordinate(rect.h / 2)));
    return tbx_sub(centre, tbx_xy(fields->radius, fields->radius));
}

static bool take_path(tbx_game *game, const tbx_map_object *source, tbx_fields *fields, tbx_error *error) {
    tbx_path path = {0};
    TBX_EACH (tbx_map_point, point, &source->path)
        tbx_path_extend(&path, tbx_xy(coordinate(point->x), coordinate(point->y)));
    TBX_PUSH(&game->paths, path);
    fields->loop |= source->path_closed;
    return tbx_follow_last_path(game, fields, error);
}

bool tbx_object_from_map(tbx_game *game, const char *file, const tbx_map_object *source, tbx_object *object,
                         tbx_error *error) {
    *object = (tbx_object){.kind = (uint16_t)tbx_find_kind(game, source->kind), .source = source};
    tbx_fields fields = game->kinds.items[object->kind].fields;
    bool outline = is_outline(source, &fields);
    tbx_map_rect rect = outline ? box_around_path(source) : source->rect;
    take_shape(rect, source->ellipse, &fields);
    TBX_EACH (tbx_map_property, property, &source->properties)
        if (!apply(game, property, object, &fields, error))
            tbx_game_warn(game, "%s: object %u: ignored the property \"%.60s\": %s", file, source->id,
                          property->name, error->text);
    bool patrols = source->path.count > 0 && !outline && fields.speed;
    if (outline)
        tbx_game_warn(game, "%s: object %u: a polygon with no speed is approximated by the box around it",
                      file, source->id);
    else if (source->path.count > 0 && !patrols)
        tbx_game_warn(game, "%s: object %u: ignored its line: a path needs a speed", file, source->id);

    object->at = corner_of(rect, &fields);
    char name[TBX_MAX_LABEL + 1];
    tbx_span_copy(name, sizeof name, tbx_span_of(source->name));
    if (name[0] && tbx_is_printable(name, strlen(name))) object->name = tbx_clone_text(name);
    return ((!patrols || take_path(game, source, &fields, error)) &&
            tbx_object_set_fields(game, object, &fields, error)) ||
           TBX_FAIL(error, "%s: object %u: %s", file, source->id, error->text);
}
