#include "replay/disk/folder.h"

#include "replay/format.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

#define DRAFT_SUFFIX TBX_REPLAY_SUFFIX ".part"

// Returns the length of the id before `suffix` in `name`, or 0 if `name` has another form.
static int id_length(const char *name, const char *suffix) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    return length < TBX_REPLAY_ID_SIZE && strcmp(name + length, suffix) == 0 ? (int)length : 0;
}

static bool make_path(const char *folder, const char *id, int length, const char *suffix, char *path) {
    return length > 0 && snprintf(path, PATH_MAX, "%s/%.*s%s", folder, length, id, suffix) < PATH_MAX;
}

bool tbx_replay_path(const char *folder, const char *name, char path[PATH_MAX]) {
    int length = id_length(name, strchr(name, '.') ? TBX_REPLAY_SUFFIX : "");
    return make_path(folder, name, length, TBX_REPLAY_SUFFIX, path);
}

bool tbx_replay_draft_path(const char *folder, const char *id, char path[PATH_MAX]) {
    return make_path(folder, id, id_length(id, ""), DRAFT_SUFFIX, path);
}

static int by_age(const void *left, const void *right) {
    const tbx_replay_entry *a = left, *b = right;
    return a->written_at_ms != b->written_at_ms ? TBX_ORDER(a->written_at_ms, b->written_at_ms)
                                                : strcmp(a->id, b->id);
}

static tbx_replay_entries list_files(const char *folder, const char *suffix) {
    tbx_replay_entries entries = {0};
    DIR *listing = opendir(folder);
    for (const struct dirent *file; listing && (file = readdir(listing));) {
        char path[PATH_MAX];
        int length = id_length(file->d_name, suffix);
        if (!make_path(folder, file->d_name, length, suffix, path)) continue;
        uv_fs_t request;
        const uv_stat_t *status = &request.statbuf;
        if (uv_fs_stat(NULL, &request, path, NULL) == 0 && S_ISREG(status->st_mode)) {
            tbx_replay_entry entry = {.bytes = (int64_t)status->st_size,
                                      .written_at_ms =
                                          status->st_mtim.tv_sec * 1000 + status->st_mtim.tv_nsec / 1000000};
            memcpy(entry.id, file->d_name, (size_t)length);
            TBX_PUSH(&entries, entry);
        }
        uv_fs_req_cleanup(&request);
    }
    if (listing) closedir(listing);
    TBX_SORT(&entries, by_age);
    return entries;
}

tbx_replay_entries tbx_list_replays(const char *folder) {
    return list_files(folder, TBX_REPLAY_SUFFIX);
}

void tbx_remove_replay_drafts(const char *folder) {
    tbx_replay_entries drafts = list_files(folder, DRAFT_SUFFIX);
    char path[PATH_MAX];
    TBX_EACH (tbx_replay_entry, draft, &drafts)
        if (tbx_replay_draft_path(folder, draft->id, path)) unlink(path);
    free(drafts.items);
}
