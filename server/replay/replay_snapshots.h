// The snapshots of a spectator who sees the whole world, has no byte budget, and loses no packet.
#ifndef TBX_REPLAY_REPLAY_SNAPSHOTS_H
#define TBX_REPLAY_REPLAY_SNAPSHOTS_H

#include "replication/replica.h"

typedef struct {
    int64_t tick; // of the last snapshot
    tbx_round_state round;
    TBX_ARRAY(bool) shown; // by handle
    tbx_bytes events;      // since then, packed
} tbx_replay_snapshots;

typedef struct {
    void (*take)(void *context, tbx_span snapshot);
    void *context;
} tbx_snapshot_output;

// Both write snapshots up to the replica's tick. A keyframe starts from an empty world, and has no events.
void tbx_replay_snapshots_keyframe(tbx_replay_snapshots *snapshots, const tbx_replica *replica,
                                   const tbx_round_state *round, tbx_snapshot_output output);
void tbx_replay_snapshots_delta(tbx_replay_snapshots *snapshots, const tbx_replica *replica,
                                const tbx_round_state *round, tbx_snapshot_output output);

void tbx_replay_snapshots_free(tbx_replay_snapshots *snapshots);

#endif
