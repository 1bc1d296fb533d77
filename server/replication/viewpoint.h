// What one client may be told of. Snapshots and events both ask here, before any byte is written.
#ifndef TBX_REPLICATION_VIEWPOINT_H
#define TBX_REPLICATION_VIEWPOINT_H

#include "match/match.h"
#include "replication/line_of_sight.h"

typedef struct {
    uint32_t id; // its player's, or 0 for a spectator
    uint8_t team;
    tbx_vec centre;
    tbx_box area;
    // With line of sight:
    tbx_occluders *occluders; // otherwise NULL
    const tbx_solids *walls;
    tbx_vec ahead; // where its player is about to be
} tbx_viewpoint;

// `player` is NULL for a spectator, who looks from `followed`, or else from the first person that it may see.
tbx_viewpoint tbx_viewpoint_of(const tbx_match *match, const tbx_player *player, tbx_ref followed,
                               tbx_occluders *occluders);

// The part of the world that a client is told of. A `size` of zeros gives all of it.
tbx_box tbx_view_area(tbx_vec size, tbx_vec centre);

// Whether `visible_to` or a wall keeps the subject from this client, wherever its `area` is.
bool tbx_is_concealed(const tbx_viewpoint *viewpoint, const tbx_subject *subject);

#endif
