// What clients may know of a match, with the tick at which each part last changed. It is computed once per
// snapshot, for all clients.
#ifndef TBX_REPLICATION_REPLICA_H
#define TBX_REPLICATION_REPLICA_H

#include "match/match.h"
#include "replication/line_of_sight.h"
#include "replication/roster.h"

enum { TBX_NO_TICK = -1 };

// Parts of the match that are acknowledged apart. The roster's places follow the last.
enum { TBX_ROUND_HANDLE = TBX_MAX_ENTITIES + 1, TBX_PERSONAL_HANDLE, TBX_ROSTER_HANDLE };

typedef struct {
    uint32_t id, revision;
    bool seen;      // by others than its own player
    bool predicted; // every client gets it exactly
    bool is_public; // a spectator may see it
    bool is_player, is_body;
    uint32_t spawner; // the id of the player whose client predicts it from its spawn on, or 0
    tbx_box box;
    int64_t changed_at[TBX_GROUP_COUNT];
    tbx_record record;
    tbx_bytes identity, fields, values, state; // what the record's spans point into
    tbx_bytes personal; // of a player: the entry with its `private` values and its view, if it has had either
    int64_t personal_changed_at;
} tbx_replica_entity;

// An entry, as it was last packed for some client.
typedef struct {
    int64_t tick;
    uint32_t mask, start, size; // in the replica's `packed`; the size is 0 for none
} tbx_packed_entry;

typedef struct {
    int64_t tick;
    TBX_ARRAY(tbx_replica_entity) entities; // by handle, which is an entity's slot plus one
    TBX_ARRAY(int64_t) changed_at; // each entity's latest change; separate, since every client scans it
    int64_t previous_tick;
    size_t in_use, extent; // handles from these on hold nothing; and nor did they at the previous tick
    tbx_indices changed;   // since then: handles, rising, those that came or went included
    bool is_filtered;      // clients may be told of different entities; once set, it stays
    tbx_grid grid;         // of those that are seen, while it is filtered
    tbx_occluders occluders;
    tbx_roster roster;
    tbx_indices bodies;                  // handles of the bodies that only nearby clients predict
    tbx_grid body_grid;                  // of `bodies`
    TBX_ARRAY(tbx_packed_entry) entries; // by handle
    tbx_bytes packed;
    tbx_round_state round;
    int64_t round_changed_at;
} tbx_replica;

// Updates the replica to the tick that the match has just run. `round` is the round state to show to clients.
void tbx_replica_update(tbx_replica *replica, const tbx_match *match, const tbx_round_state *round);
void tbx_replica_free(tbx_replica *replica);

typedef enum {
    TBX_SENT_AS_OTHER, // exactly if every client predicts it, and otherwise coarsely
    TBX_SENT_EXACTLY,  // a near body, or what the client's own controller spawned
    TBX_SENT_AS_OWN,
} tbx_sent_as;

// The groups to send to a client that has the handle as of tick `base`. `base` is TBX_NO_TICK if the client
// has nothing of it.
uint32_t tbx_replica_changes(const tbx_replica *replica, uint32_t handle, int64_t base, tbx_sent_as sent_as);

// Most clients lack the same groups of an entity, so its entry is packed once for all of them. The bytes last
// until the next call.
tbx_span tbx_replica_entry(tbx_replica *replica, uint32_t handle, uint32_t mask);

static inline uint32_t tbx_handle_of(tbx_ref ref) {
    return ref.id ? ref.slot + 1 : TBX_MATCH_HANDLE;
}

#endif
