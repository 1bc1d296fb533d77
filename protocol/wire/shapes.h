// The `shapes` message: a level's polygons and polylines as they were drawn. A client cuts them into the same
// pieces as the server did.
#ifndef TBX_WIRE_SHAPES_H
#define TBX_WIRE_SHAPES_H

#include "motion/solids.h"
#include "wire/control.h"

// Puts unfinished walls in the order that a client adds them: boxes, and then the pieces of polygons. The
// order breaks ties in the step, so both ends must have the same.
void tbx_put_boxes_first(tbx_solids *walls);

// How many of the walls, in that order, are boxes.
size_t tbx_box_count(const tbx_solids *walls);

// Makes a message of the polygons from `*next` on, as many as one holds, and moves `*next` past them. Its
// `items` are in `writer`.
tbx_control tbx_write_shapes(tbx_writer *writer, const tbx_solids *walls, size_t *next);

// Adds to `walls`. Fails on a polygon that no level could have, or past a level's limits.
bool tbx_read_shapes(const tbx_control *message, tbx_solids *walls);

#endif
