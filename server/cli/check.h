// The parts of `tickbox check`: the JSON report, its text form, its warnings, and the SVG drawing.
#ifndef TBX_CLI_CHECK_H
#define TBX_CLI_CHECK_H

#include "game/game.h"

#include <jansson.h>
#include <stdio.h>

// Returns a new JSON reference. The figures of the `chosen` level are repeated at its top level.
json_t *tbx_check_report(const tbx_game *game, const tbx_level *chosen);

void tbx_check_print(const json_t *report);

void tbx_check_draw(FILE *out, const tbx_game *game, const tbx_level *level);

void tbx_check_add_warnings(tbx_game *game);

typedef struct {
    double square_px;
    bool exact; // false if shapes overlap too much to work through, so that some overlaps count twice
} tbx_area;

typedef TBX_ARRAY(tbx_box) tbx_boxes;

// The area of walls and solid objects at the start of a round. Overlaps count once.
tbx_area tbx_solid_area(const tbx_game *game, const tbx_level *level);

// The area that the circles, and the trapezoids of `walls`, cover outside the boxes.
tbx_area tbx_area_beyond_boxes(const tbx_boxes *boxes, const tbx_boxes *circles, const tbx_solids *walls);

// An object on a path starts at the path's first point, wherever it was drawn.
static inline tbx_box tbx_object_box(const tbx_game *game, const tbx_object *object) {
    const tbx_fields *fields = tbx_object_fields(game, object);
    tbx_vec at = fields->path ? game->paths.items[fields->path - 1].items[0].at : object->at;
    return tbx_box_at(at, tbx_size_of(fields));
}

// Copies a user's text, with `?` for each byte that is unsafe in JSON, XML or a terminal. The caller frees
// the copy.
char *tbx_printable_copy(const char *text);

#endif
