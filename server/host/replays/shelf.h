// The replay files that are being written, and the cap on their folder. It is used by one thread, which waits
// for the disk. No file stays open between writes, so any number of matches take one descriptor.
#ifndef TBX_HOST_REPLAYS_SHELF_H
#define TBX_HOST_REPLAYS_SHELF_H

#include "host/replays/folder.h"
#include "hub/hub.h"
#include "replay/format.h"

typedef struct {
    char id[TBX_REPLAY_ID_SIZE];
    tbx_bytes unwritten;
    int64_t written; // bytes
    int64_t charged; // against the cap
    bool is_playable, is_named, has_ended, is_released;
} tbx_replay_file;

// Start with those before `packer` set.
typedef struct {
    const tbx_hub *hub; // for its log and meters
    const char *folder;
    int64_t max_bytes, max_unwritten_bytes;

    z_stream packer;
    TBX_ARRAY(tbx_replay_file *) files;
    int64_t charged, unwritten;  // over those files
    tbx_replay_entries finished; // oldest first
    size_t deleted;              // from the start of that list
    int64_t finished_bytes;
    int64_t listed_at_ms, retry_at_ms;
    bool is_failing;
} tbx_shelf;

bool tbx_shelf_open(tbx_shelf *shelf, tbx_error *error);
void tbx_shelf_close(tbx_shelf *shelf); // after a last try at what is unwritten

// The file is the caller's to add to, until it releases it. It is not made unless it becomes playable.
tbx_replay_file *tbx_shelf_begin(tbx_shelf *shelf, const char *id);

// Takes whole blocks. Where there is no room for them, it ends the file instead.
void tbx_shelf_add(tbx_shelf *shelf, tbx_replay_file *file, tbx_span blocks);
void tbx_shelf_release(tbx_shelf *shelf, tbx_replay_file *file, const tbx_block *end);

// Writes what has been added. After a failure it waits a second, and tries again.
void tbx_shelf_write(tbx_shelf *shelf);

// Any thread may call these.
void tbx_report_slow_disk(const tbx_shelf *shelf);
void tbx_report_cut_replay(const tbx_shelf *shelf, const char *why);

#endif
