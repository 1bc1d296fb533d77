// What one client is known to have: for each entity in its interest, the last tick that it acknowledged.
#ifndef TBX_SESSION_LEDGER_H
#define TBX_SESSION_LEDGER_H

#include "session/replica.h"

enum { TBX_WANTED, TBX_LEAVING, TBX_LEFT };

typedef struct {
    uint32_t handle;
    uint8_t standing;
    bool is_unsettled;
    int64_t since;   // the tick that it took this standing at: older packets say nothing about it
    int64_t base;    // or TBX_NO_TICK
    int64_t sent_at; // the last tick that it was in a packet
} tbx_known;

typedef TBX_ARRAY(tbx_known) tbx_knowns;

typedef struct {
    int64_t tick;
    int64_t next_event; // that the client would then lack, had it all packets up to this one
    size_t end;         // of its handles in `carried`
    bool acknowledged;
} tbx_flight;

typedef struct {
    tbx_knowns known;              // by handle, rising
    tbx_indices unsettled;         // with no view, the handles that the client may lack something of
    int64_t newest_acknowledged;   // a tick, or TBX_NO_TICK
    int64_t next_event;            // of that flight
    int64_t first_sequence;        // of the first flight
    TBX_ARRAY(tbx_flight) flights; // recent packets
    tbx_indices carried;
    int64_t sent, lost; // packets, until their reader resets these
} tbx_ledger;

// Starts again from a client that has nothing.
void tbx_ledger_reset(tbx_ledger *ledger);
void tbx_ledger_free(tbx_ledger *ledger);

// Makes `wanted`, which rises, the client's interest. All else that it may have starts leaving.
void tbx_ledger_want(tbx_ledger *ledger, const tbx_indices *wanted, int64_t tick, tbx_knowns *scratch);

// For a game with no view, where interest changes a handle at a time: every handle has its entry, in its own
// place. Call it for each that has changed.
void tbx_ledger_unsettle(tbx_ledger *ledger, uint32_t handle, bool wanted, int64_t tick);

// Note each entry of a packet, and then the packet, which gives its sequence number.
void tbx_ledger_carry(tbx_ledger *ledger, tbx_known *known, int64_t tick);
int64_t tbx_ledger_launch(tbx_ledger *ledger, int64_t tick, int64_t next_event);

void tbx_ledger_acknowledge(tbx_ledger *ledger, int64_t short_sequence, uint32_t bits);

// Only for speed: what the next acknowledgement is likely to touch; and the entries of a few handles.
void tbx_ledger_prefetch(const tbx_ledger *ledger);
void tbx_ledger_prefetch_entries(const tbx_ledger *ledger, const tbx_indices *handles);

#endif
