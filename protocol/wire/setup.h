// The parts of a game that a client is told on joining: its kinds' fields, its walls and its paths.
#ifndef TBX_WIRE_SETUP_H
#define TBX_WIRE_SETUP_H

#include "motion/fields.h"
#include "motion/scene.h"
#include "wire/pack.h"
#include "wire/unpack.h"

// The sent fields in which `fields` differs from `base`, as [number, value, ...].
void tbx_write_fields(tbx_writer *writer, const tbx_fields *fields, const tbx_fields *base);

// Applies the packed fields over `fields`. Fails on a value that no game could have, since it could break the
// step.
bool tbx_read_fields(tbx_span packed, tbx_fields *fields, int tick_rate, size_t path_count);

void tbx_write_bounds(tbx_writer *writer, tbx_box bounds);
bool tbx_read_bounds(tbx_span packed, tbx_box *bounds);

void tbx_write_walls(tbx_writer *writer, const tbx_solid *walls, size_t count);
bool tbx_read_walls(tbx_span packed, tbx_solids *walls); // adds to them; fails after a polygon

void tbx_write_path(tbx_writer *writer, const tbx_path *path);
bool tbx_read_path(tbx_span packed, tbx_path *path);

#endif
