// Sends fewer snapshots to a client that does not acknowledge them. Whatever is unacknowledged is sent again
// in every snapshot, so such a client would otherwise cost many times what an honest one does.
#ifndef TBX_SESSION_BACKOFF_H
#define TBX_SESSION_BACKOFF_H

#include "replication/snapshot_sender.h"

// Times are in the match's ticks. Zero it with each setup.
typedef struct {
    int64_t unanswered; // ticks' worth of snapshots that no acknowledgement has made up for
    int64_t sent_at;
    int64_t acknowledged, first_event;         // the sender's counts, at the last call
    int64_t snapshots_ignored, events_ignored; // for how long the client has acknowledged none
    bool gave_up;                              // the client is to be dropped
} tbx_backoff;

// Call it whenever a snapshot is due. Returns whether to send it. `is_heard` is false for a client that has
// gone silent, which is left to its time-out so that it may resume.
bool tbx_backoff_allows(tbx_backoff *backoff, tbx_snapshot_sender *sender, const tbx_match *match,
                        bool is_heard);

#endif
