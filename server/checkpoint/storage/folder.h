// One server's folder of matches, under `matches/` in --data. It is named after the server's address, and
// locked while the server runs, so two servers never take each other's.
#ifndef TBX_CHECKPOINT_STORAGE_FOLDER_H
#define TBX_CHECKPOINT_STORAGE_FOLDER_H

#include "base/error.h"
#include "base/memory.h"
#include "wire/unpack.h"

#include <limits.h>

#define TBX_MATCH_SUFFIX ".match"
#define TBX_CRASHES_SUFFIX ".crashes" // has a byte for each
#define TBX_ASIDE_SUFFIX ".aside"

typedef struct {
    char *all;  // every server's folders are in this
    char *name; // that it wants
    char *path; // NULL until it is locked
    int lock;
} tbx_match_folder;

// It may be tried again after a failure, which sets errno.
bool tbx_match_folder_lock(tbx_match_folder *folder);
void tbx_match_folder_free(tbx_match_folder *folder);

// Returns `path`.
char *tbx_match_path(const tbx_match_folder *folder, const char *name, const char *suffix,
                     char path[PATH_MAX]);

// These return false with errno set. The files are private to their owner.
bool tbx_append_to_file(const char *path, tbx_span bytes, bool may_create);
bool tbx_replace_file(const char *path, tbx_span bytes); // all at once, or not at all
void tbx_remove_tree(const char *path);

// From now on, a crash adds a byte to the file of crashes of the match that its thread was running.
void tbx_count_crashes_in(const tbx_match_folder *folder);

#endif
