// What one client is known to have: for each entity in its interest, the last tick that it acknowledged.
#ifndef TBX_REPLICATION_ACK_STATE_H
#define TBX_REPLICATION_ACK_STATE_H

#include "replication/repeats.h"
#include "replication/replica.h"

enum { TBX_VACANT, TBX_WANTED, TBX_LEAVING, TBX_LEFT };

typedef struct {
    uint32_t handle;
    uint8_t interest;
    uint8_t copies; // snapshots that have had its latest change
    bool is_dirty : 1;
    bool is_exact : 1;  // it is a body that this client predicts
    bool was_exact : 1; // while it has no `base`, the client may still be predicting it
    int64_t since;      // the tick at which it entered this state; older packets do not count
    int64_t base;       // or TBX_NO_TICK
    int64_t sent_at;    // the last tick that it was in a packet
} tbx_entity_ack;

typedef TBX_ARRAY(tbx_entity_ack) tbx_entity_acks;

// An entry that the client lacks.
typedef struct {
    tbx_entity_ack *entity;
    uint32_t mask;
    uint8_t urgency; // below TBX_LEAST_NEEDED, it is sent only if there are bytes to spare
    bool is_repeat;  // all of it is on its way already
    bool is_partial; // it leaves out changes that are on their way
} tbx_update;

enum { TBX_LEAST_NEEDED = 64 };

typedef struct {
    uint32_t handle;
    uint32_t span; // of a partial entry: the ticks whose changes it has
} tbx_sent_entry;

typedef struct {
    int64_t tick;
    int64_t next_event; // the first that the client would lack, given all packets up to this one
    size_t end;         // of its entries in `sent_entries`
    bool acknowledged;
} tbx_sent_packet;

typedef struct {
    tbx_entity_acks entities; // a hash table, whose count is a power of two
    size_t occupied;
    tbx_indices dirty;                  // the handles that may be out of date
    int64_t newest_acknowledged;        // a tick, or TBX_NO_TICK
    int64_t next_event;                 // of that acknowledged packet
    int64_t first_sequence;             // of the first item in `packets`
    TBX_ARRAY(tbx_sent_packet) packets; // recent packets
    TBX_ARRAY(tbx_sent_entry) sent_entries;
    tbx_loss_estimate loss;
    tbx_entity_ack round;
    int64_t acknowledged;        // packets, since the last reset
    tbx_entity_acks match_parts; // from TBX_PERSONAL_HANDLE up
    int64_t roster_base;         // the client has every row as of this tick
    int64_t sent, lost;          // packets, until their reader resets these
} tbx_ack_state;

// Starts again from a client that has nothing.
void tbx_ack_state_reset(tbx_ack_state *acks);
void tbx_ack_state_free(tbx_ack_state *acks);

// Call it for each handle that has changed, or has come into or left the client's interest. It may move all
// entries.
void tbx_ack_state_mark_dirty(tbx_ack_state *acks, uint32_t handle, bool wanted, int64_t tick);

tbx_entity_ack *tbx_ack_state_find(const tbx_ack_state *acks, uint32_t handle); // or NULL
tbx_entity_ack *tbx_ack_state_match_parts(tbx_ack_state *acks, size_t count);   // has at least so many

// Note each entry of a packet, and then the packet, which gives its sequence number.
void tbx_ack_state_note_entry(tbx_ack_state *acks, const tbx_update *update, int64_t tick);
int64_t tbx_ack_state_note_packet(tbx_ack_state *acks, int64_t tick, int64_t next_event);

// Whether its last entry may yet arrive. A client acknowledges nothing older than its newest tick.
static inline bool tbx_is_in_flight(const tbx_ack_state *acks, const tbx_entity_ack *entity) {
    return entity->copies > 0 && entity->sent_at > entity->base &&
           entity->sent_at >= acks->newest_acknowledged;
}

// The first event that the client would lack, given all the packets that were sent by `tick`.
int64_t tbx_ack_state_next_event_at(const tbx_ack_state *acks, int64_t tick);

void tbx_ack_state_acknowledge(tbx_ack_state *acks, int64_t short_sequence, uint32_t bits);

// These prefetch what the next acknowledgement is likely to touch, and the entries of a few handles.
void tbx_ack_state_prefetch(const tbx_ack_state *acks);
void tbx_ack_state_prefetch_entries(const tbx_ack_state *acks, const tbx_indices *handles);

#endif
