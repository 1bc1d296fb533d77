// Draws a level as the server sees it, in SVG. The drawing's units are the level's pixels.
#include "cli/check.h"

#include <math.h>

enum { BACKGROUND = 0x141824, WALL = 0x66739f, ONE_WAY = 0x9fb4ff, SPAWN = 0x5ad1e6, LETTERS = 0xe6e9f2 };
enum { PICTURE_PX = 1280, LEGEND_COLUMNS = 6, LEGEND_ROW_PX = 26, MARGIN_PX = 12 };

typedef struct {
    FILE *out;
    const tbx_game *game;
    const tbx_level *level;
    double pen; // one pixel of the picture, so that lines and letters show at any size of level
} drawing;

static void write_text(FILE *out, const char *text) {
    char *printable = tbx_printable_copy(text);
    for (const char *at = printable; *at; at++) {
        if (*at == '<' || *at == '>' || *at == '&')
            fprintf(out, "&#%d;", *at);
        else
            fputc(*at, out);
    }
    free(printable);
}

static unsigned color_of(const tbx_fields *fields, unsigned kind) {
    static const unsigned spare[] = {0xc792ff, 0x6ee7a8, 0xf9a8d4, 0xffd166, 0xff8a5b, 0x5aa9ff, 0xef5b6b};
    if (fields->color != TBX_NONE) return (unsigned)fields->color;
    return kind == TBX_KIND_WALL ? WALL : spare[kind % TBX_COUNT(spare)];
}

// Leaves the element open for more attributes, and returns its name. SVG draws no rectangle without an area.
static const char *begin_shape(FILE *out, tbx_box box, bool round) {
    double x = tbx_to_px(box.min.x), y = tbx_to_px(box.min.y), w = tbx_to_px(box.max.x - box.min.x),
           h = tbx_to_px(box.max.y - box.min.y);
    if (w == 0 || h == 0) {
        fprintf(out, "<line x1='%.10g' y1='%.10g' x2='%.10g' y2='%.10g'", x, y, x + w, y + h);
        return "line";
    }
    if (round)
        fprintf(out, "<circle cx='%.10g' cy='%.10g' r='%.10g'", x + w / 2, y + h / 2, w / 2);
    else
        fprintf(out, "<rect x='%.10g' y='%.10g' width='%.10g' height='%.10g'", x, y, w, h);
    return round ? "circle" : "rect";
}

static void draw_label(const drawing *draw, double x, double y, const char *text) {
    fprintf(draw->out, "<text x='%.10g' y='%.10g' fill='#%06x'>", x, y, LETTERS);
    write_text(draw->out, text);
    fputs("</text>\n", draw->out);
}

static void draw_name(const drawing *draw, const tbx_object *object, tbx_box box) {
    if (object->name)
        draw_label(draw, tbx_to_px(box.min.x), tbx_to_px(box.min.y) - 4 * draw->pen, object->name);
}

static void begin_polygon(FILE *out, const tbx_solids *walls, const tbx_polygon *polygon) {
    fputs(polygon->closed ? "<polygon points='" : "<polyline fill='none' points='", out);
    for (uint32_t index = 0; index < polygon->count; index++) {
        tbx_vec point = walls->points.items[polygon->first + index];
        fprintf(out, "%s%.10g,%.10g", index ? " " : "", tbx_to_px(point.x), tbx_to_px(point.y));
    }
    fputc('\'', out);
}

static void draw_walls(const drawing *draw, bool one_way) {
    unsigned color = one_way ? ONE_WAY : WALL;
    const tbx_solids *walls = &draw->level->walls;
    const char *end = one_way ? " fill-opacity='0.3'/>\n" : "/>\n";
    fprintf(draw->out, "<g id='%s' fill='#%06x' stroke='#%06x' stroke-linejoin='round'>\n",
            one_way ? "one-way" : "walls", color, color);
    TBX_EACH (tbx_solid, wall, walls) {
        if (wall->one_way != one_way || wall->in_polygon) continue;
        begin_shape(draw->out, wall->box, wall->round);
        fputs(end, draw->out);
    }
    TBX_EACH (tbx_polygon, polygon, &walls->polygons) {
        if (polygon->one_way != one_way) continue;
        begin_polygon(draw->out, walls, polygon);
        fputs(end, draw->out);
    }
    fputs("</g>\n", draw->out);
}

// A path moves the object's corner, but is drawn through its centre, which is easier to read.
static void draw_path(const drawing *draw, const tbx_fields *fields, unsigned color) {
    fprintf(draw->out, "<%s fill='none' stroke='#%06x' stroke-dasharray='%g' points='",
            fields->loop ? "polygon" : "polyline", color, 3 * draw->pen);
    TBX_EACH (tbx_waypoint, point, &draw->game->paths.items[fields->path - 1])
        fprintf(draw->out, "%.10g,%.10g ", tbx_to_px(point->at.x + fields->w / 2),
                tbx_to_px(point->at.y + fields->h / 2));
    fputs("'/>\n", draw->out);
}

static void draw_object(const drawing *draw, const tbx_object *object) {
    const tbx_fields *fields = tbx_object_fields(draw->game, object);
    unsigned color = color_of(fields, object->kind);
    tbx_box box = tbx_object_box(draw->game, object);
    if (fields->path) draw_path(draw, fields, color);
    const char *element = begin_shape(draw->out, box, fields->radius != 0);
    fprintf(draw->out, " fill='#%06x' stroke='#%06x'", color, color);
    if (!fields->visible) fprintf(draw->out, " stroke-dasharray='%g'", 6 * draw->pen);
    if (!fields->visible || fields->solid == TBX_SOLID_TOP) fputs(" fill-opacity='0.2'", draw->out);
    fputs("><title>", draw->out);
    write_text(draw->out, draw->game->kinds.items[object->kind].name);
    fprintf(draw->out, "</title></%s>\n", element);
    draw_name(draw, object, box);
}

static void draw_objects(const drawing *draw, bool scenery) {
    fprintf(draw->out, "<g id='%s'>\n", scenery ? "scenery" : "objects");
    TBX_EACH (tbx_object, object, &draw->level->objects) {
        const tbx_fields *fields = tbx_object_fields(draw->game, object);
        if (scenery == (!fields->collidable && !fields->solid)) draw_object(draw, object);
    }
    fputs("</g>\n", draw->out);
}

// Draws each spawn point at a player's size. Those that the server chose itself are dashed.
static void draw_spawns(const drawing *draw) {
    tbx_vec size = tbx_size_of(&draw->game->kinds.items[TBX_KIND_PLAYER].fields);
    fprintf(draw->out, "<g id='spawns'>\n");
    TBX_EACH (tbx_object, spawn, &draw->level->spawns) {
        tbx_box box = tbx_box_at(spawn->at, size);
        begin_shape(draw->out, box, false);
        if (draw->level->spawns_guessed) fprintf(draw->out, " stroke-dasharray='%g'", 3 * draw->pen);
        fprintf(draw->out, " fill='none' stroke='#%06x'/>\n", SPAWN);
        draw_name(draw, spawn, box);
    }
    fputs("</g>\n", draw->out);
}

typedef struct {
    const char *name;
    unsigned color;
} legend_entry;

typedef TBX_ARRAY(legend_entry) legend;

static legend legend_of(const tbx_game *game, const tbx_level *level) {
    legend entries = {0};
    bool listed[TBX_MAX_KINDS] = {[TBX_KIND_WALL] = true};
    TBX_PUSH(&entries, (legend_entry){"wall", WALL});
    TBX_PUSH(&entries, (legend_entry){"one-way", ONE_WAY});
    TBX_PUSH(&entries, (legend_entry){"spawn", SPAWN});
    TBX_EACH (tbx_object, object, &level->objects) {
        const tbx_kind *kind = &game->kinds.items[object->kind];
        if (!listed[object->kind])
            TBX_PUSH(&entries, (legend_entry){kind->name, color_of(&kind->fields, object->kind)});
        listed[object->kind] = true;
    }
    return entries;
}

static void draw_legend(const drawing *draw, const legend *entries) {
    const tbx_box *bounds = &draw->level->bounds;
    fputs("<g id='legend'>\n", draw->out);
    for (size_t index = 0; index < entries->count; index++) {
        size_t across = index % LEGEND_COLUMNS * (PICTURE_PX / LEGEND_COLUMNS),
               down = (index / LEGEND_COLUMNS + 1) * LEGEND_ROW_PX;
        double x = tbx_to_px(bounds->min.x) + (double)across * draw->pen,
               y = tbx_to_px(bounds->max.y) + (double)down * draw->pen;
        fprintf(draw->out, "<circle cx='%.10g' cy='%.10g' r='%g' fill='#%06x'/>", x + 6 * draw->pen,
                y - 4 * draw->pen, 6 * draw->pen, entries->items[index].color);
        draw_label(draw, x + 18 * draw->pen, y, entries->items[index].name);
    }
    fputs("</g>\n", draw->out);
}

static void begin_picture(const drawing *draw, size_t legend_rows) {
    const tbx_box *bounds = &draw->level->bounds;
    double pen = draw->pen, x = tbx_to_px(bounds->min.x) - MARGIN_PX * pen,
           y = tbx_to_px(bounds->min.y) - MARGIN_PX * pen, w = PICTURE_PX + 2 * MARGIN_PX,
           h = ceil(tbx_to_px(bounds->max.y - bounds->min.y) / pen) + 2 * MARGIN_PX +
               (double)(legend_rows * LEGEND_ROW_PX);
    fprintf(draw->out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%g' height='%g' viewBox='%.10g %.10g %.10g %.10g'"
            " stroke-width='%g' font-family='sans-serif' font-size='%g'>\n"
            "<rect x='%.10g' y='%.10g' width='100%%' height='100%%' fill='#0b0d14'/>\n",
            w, h, x, y, w * pen, h * pen, 1.5 * pen, 13 * pen, x, y);
    begin_shape(draw->out, *bounds, false);
    fprintf(draw->out, " id='world' fill='#%06x' stroke='#2c3350'/>\n", BACKGROUND);
}

void tbx_check_draw(FILE *out, const tbx_game *game, const tbx_level *level) {
    tbx_vec size = tbx_sub(level->bounds.max, level->bounds.min);
    drawing draw = {out, game, level, tbx_to_px(tbx_max(size.x, size.y)) / PICTURE_PX};
    legend entries = legend_of(game, level);
    begin_picture(&draw, (entries.count + LEGEND_COLUMNS - 1) / LEGEND_COLUMNS);
    draw_objects(&draw, true);
    draw_walls(&draw, false);
    draw_walls(&draw, true);
    draw_objects(&draw, false);
    draw_spawns(&draw);
    draw_legend(&draw, &entries);
    fputs("</svg>\n", out);
    free(entries.items);
}
