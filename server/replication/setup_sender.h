// Sends a client the game and its level, so that it needs no files. A large level takes several ticks.
#ifndef TBX_REPLICATION_SETUP_SENDER_H
#define TBX_REPLICATION_SETUP_SENDER_H

#include "match/match.h"
#include "replication/link.h"
#include "wire/stairs.h"

typedef struct {
    size_t kinds, paths, polygons; // sent so far
    tbx_stairs boxes;              // the next to send
    bool knows_shapes;
    bool done;
    size_t controllers, source_bytes; // the files that have been sent, and how much of the next
    size_t next_module, modules;      // a place among the game's, and how many have been begun
} tbx_setup_sender;

// `id` is the id of the client's player, or 0. `simulation` is the client's simulation version.
void tbx_setup_sender_begin(tbx_setup_sender *setup_sender, const tbx_match *match, int64_t epoch,
                            uint32_t id, int simulation, tbx_link *link);

// Sends as much more as the link has room for.
void tbx_setup_sender_continue(tbx_setup_sender *setup_sender, const tbx_match *match, tbx_link *link);

#endif
