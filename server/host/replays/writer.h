// The thread that compresses replays and writes them. Matches hand it blocks through a bounded queue, so a
// slow or full disk never holds up a tick: past the bound, a replay is cut short.
#ifndef TBX_HOST_REPLAYS_WRITER_H
#define TBX_HOST_REPLAYS_WRITER_H

#include "hub/hub.h"
#include "replay/recorder.h"

// Sizes are in bytes. Zero means the default.
typedef struct {
    const char *folder; // which is made, if its parent is there
    int64_t max_bytes;  // of that folder
    int64_t max_queued, max_unwritten;
    int64_t max_prologue, max_prologues; // the journal kept for later rounds: of one match, and of all
    int64_t patience_ms;                 // before a disk that has not answered is reported
} tbx_replay_options;

tbx_recorder *tbx_replay_writer_open(const tbx_hub *hub, const tbx_replay_options *options, tbx_error *error);

// Once every tape is closed. It waits for what is queued to be written.
void tbx_replay_writer_close(tbx_recorder *recorder);

#endif
