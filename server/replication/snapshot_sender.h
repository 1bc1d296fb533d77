// One client's snapshots: what it is interested in, what it lacks, and what fits its byte budget.
#ifndef TBX_REPLICATION_SNAPSHOT_SENDER_H
#define TBX_REPLICATION_SNAPSHOT_SENDER_H

#include "replication/ack_state.h"
#include "replication/event_queue.h"
#include "replication/link.h"
#include "replication/viewpoint.h"

typedef struct {
    tbx_ack_state acks;
    tbx_event_queue events;
    int64_t credit;     // bytes; one large entry may overdraw it
    int64_t wanted_at;  // the tick that its interest was last worked out at
    int64_t next_event; // to send
    int64_t rewound_at; // the tick at which it last rewound to the first unacknowledged event
    int copies;         // to send of each change
    unsigned turn;
    tbx_indices in_view;      // handles, as of `wanted_at`; empty until the replica is filtered
    tbx_indices exact_bodies; // handles
    tbx_bytes first_packet;   // of the last snapshot, where snapshots are rare
} tbx_snapshot_sender;

// Working space, which all snapshot senders share.
typedef struct {
    tbx_indices wanted, touched;
    tbx_bytes marks; // by handle; all zero between uses
    TBX_ARRAY(tbx_update) updates, ranked;
} tbx_snapshot_scratch;

typedef struct {
    uint32_t own; // the handle of its player, or TBX_MATCH_HANDLE for a spectator
    tbx_viewpoint viewpoint;
    int64_t lead;           // as in tbx_snapshot
    const tbx_world *world; // as the replica has it
    bool predicts_bodies;
    uint32_t spawner; // its player's id, if it predicts what that spawns
} tbx_viewer;

// Call it when a client has just been sent a level. Queued events are kept.
void tbx_snapshot_sender_reset(tbx_snapshot_sender *sender);
void tbx_snapshot_sender_free(tbx_snapshot_sender *sender);
void tbx_snapshot_scratch_free(tbx_snapshot_scratch *scratch);

void tbx_snapshot_sender_prefetch(const tbx_snapshot_sender *sender);
void tbx_send_snapshot(tbx_snapshot_sender *sender, tbx_replica *replica, const tbx_game *game,
                       const tbx_viewer *viewer, tbx_snapshot_scratch *scratch, tbx_link *link);

// Call it at each tick that has no snapshot. Where snapshots are rare, one that goes unacknowledged is sent
// again, since a few lost in a row would look like a dead connection.
void tbx_repeat_snapshot(const tbx_snapshot_sender *sender, const tbx_replica *replica,
                         const tbx_match *match, tbx_link *link);
bool tbx_snapshots_are_rare(const tbx_game *game);

// What goes in every packet of a snapshot. A mask of 0 is for nothing.
typedef struct {
    tbx_update own, round;
} tbx_mandatory_updates;

// Returns the mandatory updates that are due, and lists the rest in `scratch`.
tbx_mandatory_updates tbx_find_updates(tbx_snapshot_sender *sender, const tbx_replica *replica,
                                       const tbx_game *game, const tbx_viewer *viewer,
                                       tbx_snapshot_scratch *scratch);

// Call it once the client's interest is up to date.
void tbx_choose_exact_bodies(tbx_snapshot_sender *sender, const tbx_replica *replica, const tbx_game *game,
                             const tbx_viewer *viewer, tbx_snapshot_scratch *scratch);

// Puts the most urgent first.
void tbx_rank_updates(const tbx_replica *replica, const tbx_viewer *viewer, tbx_snapshot_scratch *scratch);

#endif
