// The parts of `tickbox check`: a report, the same in words, and a drawing.
#ifndef TBX_CLI_CHECK_H
#define TBX_CLI_CHECK_H

#include "game/game.h"

#include <jansson.h>
#include <stdio.h>

// A new reference. The figures of `chosen` are also at the top.
json_t *tbx_check_report(const tbx_game *game, const tbx_level *chosen);

void tbx_check_print(const json_t *report);

void tbx_check_draw(FILE *out, const tbx_game *game, const tbx_level *level);

// In square pixels, of walls and solid objects as a round starts. Overlaps count once.
double tbx_solid_area(const tbx_game *game, const tbx_level *level);

// An object on a path starts at the path's first point, wherever it was drawn.
static inline tbx_box tbx_object_box(const tbx_game *game, const tbx_object *object) {
    const tbx_fields *fields = tbx_object_fields(game, object);
    tbx_vec at = fields->path ? game->paths.items[fields->path - 1].items[0].at : object->at;
    return tbx_box_at(at, tbx_size_of(fields));
}

// A user's text as JSON, XML and a terminal can all take it, with `?` for the bytes that they cannot. The
// caller frees it.
char *tbx_printable_copy(const char *text);

#endif
