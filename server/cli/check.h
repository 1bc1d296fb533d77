// The parts of `tickbox check`: the JSON report, its text form, and the SVG drawing.
#ifndef TBX_CLI_CHECK_H
#define TBX_CLI_CHECK_H

#include "game/game.h"

#include <jansson.h>
#include <stdio.h>

// Returns a new JSON reference. The figures of the `chosen` level are repeated at its top level.
json_t *tbx_check_report(const tbx_game *game, const tbx_level *chosen);

void tbx_check_print(const json_t *report);

void tbx_check_draw(FILE *out, const tbx_game *game, const tbx_level *level);

// The area of walls and solid objects at the start of a round, in square pixels. Overlaps count once.
double tbx_solid_area(const tbx_game *game, const tbx_level *level);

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
