// Names and lists the files in the replay folder.
#ifndef TBX_REPLAY_DISK_FOLDER_H
#define TBX_REPLAY_DISK_FOLDER_H

#include "base/memory.h"

#include <limits.h>
#include <stdbool.h>

enum { TBX_REPLAY_ID_SIZE = 64 };

typedef struct {
    char id[TBX_REPLAY_ID_SIZE]; // the round's id, and the file's name without its suffix
    int64_t bytes, written_at_ms;
} tbx_replay_entry;

typedef TBX_ARRAY(tbx_replay_entry) tbx_replay_entries;

// Lists the replays, oldest first, including unfinished ones. It reads the disk, and any thread may call it.
// The caller frees the items.
tbx_replay_entries tbx_list_replays(const char *folder);

// `name` is an id, with or without the suffix. Fails for any other text, such as one that leaves the folder.
bool tbx_replay_path(const char *folder, const char *name, char path[PATH_MAX]);

// A file has this path until it holds enough to be played.
bool tbx_replay_draft_path(const char *folder, const char *id, char path[PATH_MAX]);
void tbx_remove_replay_drafts(const char *folder);

#endif
