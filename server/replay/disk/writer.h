// The thread that compresses replays and writes them. Matches hand it blocks through a bounded queue, so a
// slow or full disk never holds up a tick: past the bound, a replay is cut short.
#ifndef TBX_REPLAY_DISK_WRITER_H
#define TBX_REPLAY_DISK_WRITER_H

#include "hub/hub.h"
#include "replay/recorder.h"

// Sizes are in bytes. Zero means the default.
typedef struct {
    const char *folder; // which is made, if its parent is there
    int64_t max_bytes;  // of that folder
    int64_t max_queued, max_unwritten;
    int64_t max_earlier_journal,
        max_earlier_journals; // journal kept for later rounds: per match, and in all
    int64_t slow_disk_ms;     // how long a write may take before it is reported
} tbx_replay_options;

tbx_recorder *tbx_replay_writer_open(const tbx_hub *hub, const tbx_replay_options *options, tbx_error *error);

// Call it once every stream is closed. It waits for the queued blocks to be written.
void tbx_replay_writer_close(tbx_recorder *recorder);

#endif
