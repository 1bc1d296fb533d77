#include "replay/disk/replay_files.h"

#include "wire/control.h"

#include "files/files.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

enum { MAX_FILE_BYTES = 256 << 20 }; // so that a round with no end cannot push out all others
enum { DISK_BLOCK = 4096, END_BYTES = 64 };
enum { RETRY_MS = 1000, LIST_AGAIN_MS = 60 * 1000 };

static int64_t now_ms(void) {
    return (int64_t)(uv_hrtime() / 1000000);
}

static const tbx_platform *platform_of(const tbx_replay_files *files) {
    return &files->hub->options.platform;
}

void tbx_report_slow_disk(const tbx_replay_files *files) {
    tbx_platform_log(platform_of(files), TBX_LOG_WARNING, "replays are waiting for a slow disk at %s",
                     files->folder);
    tbx_hub_main_metrics(files->hub)->replay_write_errors++;
}

void tbx_report_cut_replay(const tbx_replay_files *files, const char *why) {
    tbx_platform_log(platform_of(files), TBX_LOG_WARNING, "a replay was cut short: %s", why);
    tbx_hub_main_metrics(files->hub)->replays_cut++;
}

// Rounds a file's size up to whole disk blocks, so that the limit also bounds the number of files.
static int64_t disk_usage(int64_t bytes) {
    return (bytes + END_BYTES + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK;
}

static bool is_being_written(const tbx_replay_files *files, const char *id) {
    TBX_EACH (tbx_replay_file *, file, &files->open_files)
        if (strcmp((*file)->id, id) == 0) return true;
    return false;
}

static void list_finished(tbx_replay_files *files) {
    tbx_replay_entries all = tbx_list_replays(files->folder);
    files->finished.count = files->deleted = 0;
    files->finished_bytes = 0;
    TBX_EACH (tbx_replay_entry, entry, &all) {
        if (is_being_written(files, entry->id)) continue;
        TBX_PUSH(&files->finished, *entry);
        files->finished_bytes += disk_usage(entry->bytes);
    }
    free(all.items);
    files->listed_at_ms = now_ms();
    files->needs_listing = false;
}

static void keep_to_cap(tbx_replay_files *files) {
    if (files->finished_bytes + files->reserved <= files->max_bytes) return;
    // The folder is listed again, because an operator may have moved or deleted files.
    if (now_ms() - files->listed_at_ms >= LIST_AGAIN_MS) list_finished(files);
    while (files->finished_bytes + files->reserved > files->max_bytes &&
           files->deleted < files->finished.count) {
        const tbx_replay_entry *oldest = &files->finished.items[files->deleted++];
        char path[PATH_MAX];
        if (tbx_replay_path(files->folder, oldest->id, path) && unlink(path) != 0 && errno != ENOENT)
            tbx_platform_log(platform_of(files), TBX_LOG_WARNING,
                             "an old replay cannot be deleted from %s: %s", files->folder, strerror(errno));
        files->finished_bytes -= disk_usage(oldest->bytes);
    }
}

static bool make_folder(const char *folder) {
    return mkdir(folder, 0750) == 0 || errno == EEXIST;
}

bool tbx_replay_files_open(tbx_replay_files *files, tbx_error *error) {
    if ((!make_folder(files->folder) || access(files->folder, W_OK | X_OK) != 0) && !tbx_disk_is_full(errno))
        return TBX_FAIL(error, "%s: %s", files->folder, strerror(errno));
    tbx_packer_open(&files->packer);
    tbx_remove_replay_drafts(files->folder);
    list_finished(files);
    return true;
}

tbx_replay_file *tbx_replay_files_begin(tbx_replay_files *files, const char *id) {
    tbx_replay_file *file = tbx_alloc(1, sizeof *file);
    tbx_span_copy(file->id, sizeof file->id, tbx_span_of(id));
    TBX_PUSH(&files->open_files, file);
    return file;
}

tbx_replay_file *tbx_replay_files_resume(tbx_replay_files *files, const char *id, int64_t size) {
    char path[PATH_MAX];
    struct stat status;
    bool goes_on = size > 0 && tbx_replay_path(files->folder, id, path) && stat(path, &status) == 0 &&
                   status.st_size >= size && truncate(path, size) == 0;
    tbx_replay_file *file = tbx_replay_files_begin(files, goes_on ? id : "");
    file->has_ended = !goes_on;
    if (!goes_on) return file;
    file->is_playable = file->is_named = true;
    file->written = size;
    files->reserved += file->reserved = disk_usage(size);
    files->needs_listing = true;
    return file;
}

static void end_file(tbx_replay_files *files, tbx_replay_file *file, const tbx_block *end) {
    if (file->has_ended) return;
    size_t before = file->unwritten.count;
    tbx_pack_block(&files->packer, end, &file->unwritten);
    files->unwritten += (int64_t)(file->unwritten.count - before);
    file->has_ended = true;
}

static void cut_file(tbx_replay_files *files, tbx_replay_file *file, const char *ending, const char *why) {
    end_file(files, file, &(tbx_block){TBX_BLOCK_END, 0, tbx_span_of(ending)});
    tbx_report_cut_replay(files, why);
}

void tbx_replay_files_add(tbx_replay_files *files, tbx_replay_file *file, tbx_span blocks) {
    if (file->has_ended) return;
    int64_t usage = disk_usage(file->written + (int64_t)(file->unwritten.count + blocks.size));
    if (usage > MAX_FILE_BYTES) {
        cut_file(files, file, TBX_ENDING_TOO_LARGE, "it reached the limit of 256 MiB");
    } else if (files->reserved - file->reserved + usage > files->max_bytes) {
        cut_file(files, file, TBX_ENDING_TOO_LARGE, "those being written fill --max-replay-mb");
    } else if (files->unwritten + (int64_t)blocks.size > files->max_unwritten_bytes) {
        cut_file(files, file, TBX_ENDING_DISK, "too much is waiting for a disk that fails");
    } else {
        tbx_bytes_append(&file->unwritten, blocks.data, blocks.size);
        files->unwritten += (int64_t)blocks.size;
        files->reserved += usage - file->reserved;
        file->reserved = usage;
    }
}

void tbx_replay_files_release(tbx_replay_files *files, tbx_replay_file *file, const tbx_block *end) {
    end_file(files, file, end);
    file->is_released = true;
}

static void drop_unwritten(tbx_replay_files *files, tbx_replay_file *file) {
    files->unwritten -= (int64_t)file->unwritten.count;
    free(file->unwritten.items);
    file->unwritten.items = NULL;
    file->unwritten.count = file->unwritten.capacity = 0;
}

// A partial write is kept, so the file on disk is always a prefix of the complete file.
static bool append(tbx_replay_files *files, tbx_replay_file *file, const char *path, int flags) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, 0640);
    if (descriptor < 0) return false;
    size_t done = 0;
    while (done < file->unwritten.count) {
        ssize_t size = pwrite(descriptor, file->unwritten.items + done, file->unwritten.count - done,
                              file->written + (int64_t)done);
        if (size <= 0) break;
        done += (size_t)size;
    }
    int failure = errno;
    close(descriptor);
    errno = failure;
    TBX_ERASE(&file->unwritten, 0, done);
    file->written += (int64_t)done;
    files->unwritten -= (int64_t)done;
    return file->unwritten.count == 0;
}

static bool write_file(tbx_replay_files *files, tbx_replay_file *file) {
    char path[PATH_MAX], draft[PATH_MAX];
    errno = ENAMETOOLONG;
    if (!tbx_replay_path(files->folder, file->id, path) ||
        !tbx_replay_draft_path(files->folder, file->id, draft))
        return false;
    bool is_new = file->written == 0;
    if (is_new) make_folder(files->folder);
    if (append(files, file, file->is_named ? path : draft, is_new ? O_CREAT : 0)) {
        file->is_named = file->is_named || rename(draft, path) == 0;
        return file->is_named;
    }
    if (errno != ENOENT || is_new) return false;
    // The file has been deleted, so the rest of the replay is useless.
    file->has_ended = true;
    file->is_playable = false;
    return true;
}

static void note_outcome(tbx_replay_files *files, int failure) {
    if (failure) {
        tbx_hub_main_metrics(files->hub)->replay_write_errors++;
        files->retry_at_ms = now_ms() + RETRY_MS;
        if (!files->is_failing)
            tbx_platform_log(platform_of(files), TBX_LOG_ERROR,
                             "replays cannot be written to %s, and will be tried again: %s", files->folder,
                             strerror(failure));
    } else if (files->is_failing) {
        tbx_platform_log(platform_of(files), TBX_LOG_SERVER, "replays are being written again");
    }
    files->is_failing = failure;
}

// A file that was cut short counts as finished, and may be deleted while its round goes on.
static void finish_file(tbx_replay_files *files, tbx_replay_file *file) {
    if (file->is_playable) {
        tbx_replay_entry entry = {.bytes = file->written};
        memcpy(entry.id, file->id, sizeof entry.id);
        TBX_PUSH(&files->finished, entry);
        files->finished_bytes += disk_usage(entry.bytes);
        tbx_hub_main_metrics(files->hub)->replays++;
    }
    drop_unwritten(files, file);
    files->reserved -= file->reserved;
    file->reserved = 0;
    file->is_playable = false;
    file->id[0] = 0;
}

void tbx_replay_files_write(tbx_replay_files *files) {
    if (now_ms() < files->retry_at_ms) return;
    if (files->needs_listing) list_finished(files);
    keep_to_cap(files);
    int failure = 0;
    size_t kept = 0;
    TBX_EACH (tbx_replay_file *, each, &files->open_files) {
        tbx_replay_file *file = *each;
        bool is_due = file->is_playable && (file->unwritten.count > 0 || !file->is_named),
             failed = is_due && !write_file(files, file);
        if (failed) failure = errno ? errno : EIO;
        if (!failed && file->has_ended) finish_file(files, file);
        if (!failed && file->unwritten.count == 0) drop_unwritten(files, file);
        if (!failed && file->is_released)
            free(file);
        else
            files->open_files.items[kept++] = file;
    }
    files->open_files.count = kept;
    note_outcome(files, failure);
    tbx_metric_set(&tbx_hub_main_metrics(files->hub)->replay_bytes, files->finished_bytes + files->reserved);
}

void tbx_replay_files_close(tbx_replay_files *files) {
    files->retry_at_ms = 0;
    tbx_replay_files_write(files);
    TBX_EACH (tbx_replay_file *, file, &files->open_files) {
        tbx_report_cut_replay(files, "the server stopped while the disk was failing");
        drop_unwritten(files, *file);
        free(*file);
    }
    tbx_remove_replay_drafts(files->folder);
    tbx_packer_close(&files->packer);
    free(files->open_files.items);
    free(files->finished.items);
}
