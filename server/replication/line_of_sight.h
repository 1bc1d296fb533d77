// Whether walls hide one place from another. It decides only what is sent, so it may use floating point.
#ifndef TBX_REPLICATION_LINE_OF_SIGHT_H
#define TBX_REPLICATION_LINE_OF_SIGHT_H

#include "match/events.h"

typedef struct {
    tbx_solids scenery; // the solid entities; a copy, because refreshing the scene's would change the match
    tbx_solid last;     // the last to block a line, which is likely to block the next
    tbx_indices found;
} tbx_occluders;

void tbx_occluders_update(tbx_occluders *occluders, const tbx_world *world);
void tbx_occluders_free(tbx_occluders *occluders);

// One-way platforms hide nothing, and nor does a solid that `eye` is inside.
bool tbx_line_is_clear(tbx_occluders *occluders, const tbx_solids *walls, tbx_vec eye, tbx_vec to);

// Whether the line to the subject's centre, or to one of its corners, is clear.
bool tbx_is_in_sight(tbx_occluders *occluders, const tbx_solids *walls, tbx_vec eye,
                     const tbx_subject *subject);

#endif
