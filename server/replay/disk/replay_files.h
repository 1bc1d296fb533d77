// Writes replay files, and keeps their folder under its size limit. One thread uses it, and blocks on the
// disk. No file stays open between writes, so any number of matches need one descriptor.
#ifndef TBX_REPLAY_DISK_REPLAY_FILES_H
#define TBX_REPLAY_DISK_REPLAY_FILES_H

#include "hub/hub.h"
#include "replay/disk/folder.h"
#include "replay/format.h"

typedef struct {
    char id[TBX_REPLAY_ID_SIZE];
    tbx_bytes unwritten;
    int64_t written;  // bytes
    int64_t reserved; // bytes counted against the folder's limit
    bool is_playable, is_named, has_ended, is_released;
} tbx_replay_file;

// Set the members before `packer`, and zero the rest, before opening it.
typedef struct {
    const tbx_hub *hub; // for its log and metrics
    const char *folder;
    int64_t max_bytes, max_unwritten_bytes;

    z_stream packer;
    TBX_ARRAY(tbx_replay_file *) open_files;
    int64_t reserved, unwritten; // totals over `open_files`
    tbx_replay_entries finished; // oldest first
    size_t deleted;              // how many of `finished` have been deleted
    int64_t finished_bytes;
    int64_t listed_at_ms, retry_at_ms;
    bool is_failing;
    bool needs_listing; // one of `finished` is being written again
} tbx_replay_files;

bool tbx_replay_files_open(tbx_replay_files *files, tbx_error *error);
void tbx_replay_files_close(tbx_replay_files *files); // first tries once more to write everything

// The caller may add to the file until it releases it. Nothing is written to disk until the file is playable.
tbx_replay_file *tbx_replay_files_begin(tbx_replay_files *files, const char *id);

// Likewise, for a file of an earlier run, which is cut back to `size`. If it is gone or shorter, it has
// ended.
tbx_replay_file *tbx_replay_files_resume(tbx_replay_files *files, const char *id, int64_t size);

// Appends whole packed blocks. If they would pass a limit, it ends the file instead.
void tbx_replay_files_add(tbx_replay_files *files, tbx_replay_file *file, tbx_span blocks);
void tbx_replay_files_release(tbx_replay_files *files, tbx_replay_file *file, const tbx_block *end);

// Writes what has been added. After a failure it waits a second, and tries again.
void tbx_replay_files_write(tbx_replay_files *files);

// Any thread may call these.
void tbx_report_slow_disk(const tbx_replay_files *files);
void tbx_report_cut_replay(const tbx_replay_files *files, const char *why);

#endif
