// The events that one client has yet to acknowledge, packed. It outlasts a connection, so none is lost.
#ifndef TBX_SESSION_OUTBOX_H
#define TBX_SESSION_OUTBOX_H

#include "base/memory.h"
#include "wire/unpack.h"

typedef struct {
    tbx_bytes bytes;
    tbx_indices ends;
    size_t done;     // leading events that were acknowledged, and are yet to be dropped
    int64_t first;   // the number of the first that was not
    int64_t sent;    // the number after the last ever sent
    bool overflowed; // the client has fallen too far behind to be told everything
} tbx_outbox;

void tbx_outbox_add(tbx_outbox *outbox, tbx_span event, size_t most_bytes);
void tbx_outbox_acknowledge(tbx_outbox *outbox, int64_t short_next);
void tbx_outbox_free(tbx_outbox *outbox);

// How many are waiting to be sent, or sent again.
size_t tbx_outbox_waiting(const tbx_outbox *outbox);

// `count` of those from `skipped` on, end to end.
tbx_span tbx_outbox_run(const tbx_outbox *outbox, size_t skipped, size_t count);

#endif
