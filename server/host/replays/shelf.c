#include "host/replays/shelf.h"

#include "host/schedule.h"
#include "wire/control.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_BYTES = 256 << 20 }; // so that a round with no end cannot push out all others
enum { DISK_BLOCK = 4096, END_BYTES = 64 };
enum { RETRY_MS = 1000, LIST_AGAIN_MS = 60 * 1000 };

static int64_t now_ms(void) {
    return tbx_now_ns() / 1000000;
}

static const tbx_platform *platform_of(const tbx_shelf *shelf) {
    return &shelf->hub->options.platform;
}

void tbx_report_slow_disk(const tbx_shelf *shelf) {
    tbx_platform_log(platform_of(shelf), TBX_LOG_WARNING, "replays are waiting for a slow disk at %s",
                     shelf->folder);
    tbx_hub_main_metrics(shelf->hub)->replay_write_errors++;
}

void tbx_report_cut_replay(const tbx_shelf *shelf, const char *why) {
    tbx_platform_log(platform_of(shelf), TBX_LOG_WARNING, "a replay was cut short: %s", why);
    tbx_hub_main_metrics(shelf->hub)->replays_cut++;
}

// What a file takes of the disk, which also bounds how many there are.
static int64_t charge_for(int64_t bytes) {
    return (bytes + END_BYTES + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK;
}

static bool is_being_written(const tbx_shelf *shelf, const char *id) {
    TBX_EACH (tbx_replay_file *, file, &shelf->files)
        if (strcmp((*file)->id, id) == 0) return true;
    return false;
}

static void list_finished(tbx_shelf *shelf) {
    tbx_replay_entries all = tbx_list_replays(shelf->folder);
    shelf->finished.count = shelf->deleted = 0;
    shelf->finished_bytes = 0;
    TBX_EACH (tbx_replay_entry, entry, &all) {
        if (is_being_written(shelf, entry->id)) continue;
        TBX_PUSH(&shelf->finished, *entry);
        shelf->finished_bytes += charge_for(entry->bytes);
    }
    free(all.items);
    shelf->listed_at_ms = now_ms();
}

static void keep_to_cap(tbx_shelf *shelf) {
    if (shelf->finished_bytes + shelf->charged <= shelf->max_bytes) return;
    // People also move and delete files.
    if (now_ms() - shelf->listed_at_ms >= LIST_AGAIN_MS) list_finished(shelf);
    while (shelf->finished_bytes + shelf->charged > shelf->max_bytes &&
           shelf->deleted < shelf->finished.count) {
        const tbx_replay_entry *oldest = &shelf->finished.items[shelf->deleted++];
        char path[PATH_MAX];
        if (tbx_replay_path(shelf->folder, oldest->id, path) && unlink(path) != 0 && errno != ENOENT)
            tbx_platform_log(platform_of(shelf), TBX_LOG_WARNING,
                             "an old replay cannot be deleted from %s: %s", shelf->folder, strerror(errno));
        shelf->finished_bytes -= charge_for(oldest->bytes);
    }
}

static bool make_folder(const char *folder) {
    return mkdir(folder, 0750) == 0 || errno == EEXIST;
}

bool tbx_shelf_open(tbx_shelf *shelf, tbx_error *error) {
    if (!make_folder(shelf->folder) || access(shelf->folder, W_OK | X_OK) != 0)
        return TBX_FAIL(error, "%s: %s", shelf->folder, strerror(errno));
    tbx_packer_open(&shelf->packer);
    tbx_remove_replay_drafts(shelf->folder);
    list_finished(shelf);
    return true;
}

tbx_replay_file *tbx_shelf_begin(tbx_shelf *shelf, const char *id) {
    tbx_replay_file *file = tbx_alloc(1, sizeof *file);
    tbx_span_copy(file->id, sizeof file->id, tbx_span_of(id));
    TBX_PUSH(&shelf->files, file);
    return file;
}

static void end_file(tbx_shelf *shelf, tbx_replay_file *file, const tbx_block *end) {
    if (file->has_ended) return;
    size_t before = file->unwritten.count;
    tbx_pack_block(&shelf->packer, end, &file->unwritten);
    shelf->unwritten += (int64_t)(file->unwritten.count - before);
    file->has_ended = true;
}

static void cut_file(tbx_shelf *shelf, tbx_replay_file *file, const char *ending, const char *why) {
    end_file(shelf, file, &(tbx_block){TBX_BLOCK_END, 0, tbx_span_of(ending)});
    tbx_report_cut_replay(shelf, why);
}

void tbx_shelf_add(tbx_shelf *shelf, tbx_replay_file *file, tbx_span blocks) {
    if (file->has_ended) return;
    int64_t charge = charge_for(file->written + (int64_t)(file->unwritten.count + blocks.size));
    if (charge > MAX_FILE_BYTES) {
        cut_file(shelf, file, TBX_ENDING_TOO_LARGE, "it reached the limit of 256 MiB");
    } else if (shelf->charged - file->charged + charge > shelf->max_bytes) {
        cut_file(shelf, file, TBX_ENDING_TOO_LARGE, "those being written fill --max-replay-mb");
    } else if (shelf->unwritten + (int64_t)blocks.size > shelf->max_unwritten_bytes) {
        cut_file(shelf, file, TBX_ENDING_DISK, "too much is waiting for a disk that fails");
    } else {
        tbx_bytes_append(&file->unwritten, blocks.data, blocks.size);
        shelf->unwritten += (int64_t)blocks.size;
        shelf->charged += charge - file->charged;
        file->charged = charge;
    }
}

void tbx_shelf_release(tbx_shelf *shelf, tbx_replay_file *file, const tbx_block *end) {
    end_file(shelf, file, end);
    file->is_released = true;
}

static void drop_unwritten(tbx_shelf *shelf, tbx_replay_file *file) {
    shelf->unwritten -= (int64_t)file->unwritten.count;
    free(file->unwritten.items);
    file->unwritten.items = NULL;
    file->unwritten.count = file->unwritten.capacity = 0;
}

// What part of it was written stays written, so the file is always the start of a whole one.
static bool append(tbx_shelf *shelf, tbx_replay_file *file, const char *path, int flags) {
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
    shelf->unwritten -= (int64_t)done;
    return file->unwritten.count == 0;
}

static bool write_file(tbx_shelf *shelf, tbx_replay_file *file) {
    char path[PATH_MAX], draft[PATH_MAX];
    errno = ENAMETOOLONG;
    if (!tbx_replay_path(shelf->folder, file->id, path) ||
        !tbx_replay_draft_path(shelf->folder, file->id, draft))
        return false;
    bool is_new = file->written == 0;
    if (is_new) make_folder(shelf->folder);
    if (append(shelf, file, file->is_named ? path : draft, is_new ? O_CREAT : 0)) {
        file->is_named = file->is_named || rename(draft, path) == 0;
        return file->is_named;
    }
    if (errno != ENOENT || is_new) return false;
    // Someone has deleted it, and the rest would be of no use.
    file->has_ended = true;
    file->is_playable = false;
    return true;
}

static void note_outcome(tbx_shelf *shelf, int failure) {
    if (failure) {
        tbx_hub_main_metrics(shelf->hub)->replay_write_errors++;
        shelf->retry_at_ms = now_ms() + RETRY_MS;
        if (!shelf->is_failing)
            tbx_platform_log(platform_of(shelf), TBX_LOG_ERROR,
                             "replays cannot be written to %s, and will be tried again: %s", shelf->folder,
                             strerror(failure));
    } else if (shelf->is_failing) {
        tbx_platform_log(platform_of(shelf), TBX_LOG_SERVER, "replays are being written again");
    }
    shelf->is_failing = failure;
}

// One that was cut short is finished, and may be deleted, though its round goes on.
static void settle(tbx_shelf *shelf, tbx_replay_file *file) {
    if (file->is_playable) {
        tbx_replay_entry entry = {.bytes = file->written};
        memcpy(entry.id, file->id, sizeof entry.id);
        TBX_PUSH(&shelf->finished, entry);
        shelf->finished_bytes += charge_for(entry.bytes);
        tbx_hub_main_metrics(shelf->hub)->replays++;
    }
    drop_unwritten(shelf, file);
    shelf->charged -= file->charged;
    file->charged = 0;
    file->is_playable = false;
    file->id[0] = 0;
}

void tbx_shelf_write(tbx_shelf *shelf) {
    if (now_ms() < shelf->retry_at_ms) return;
    keep_to_cap(shelf);
    int failure = 0;
    size_t kept = 0;
    TBX_EACH (tbx_replay_file *, each, &shelf->files) {
        tbx_replay_file *file = *each;
        bool is_due = file->is_playable && (file->unwritten.count > 0 || !file->is_named),
             failed = is_due && !write_file(shelf, file);
        if (failed) failure = errno ? errno : EIO;
        if (!failed && file->has_ended) settle(shelf, file);
        if (!failed && file->unwritten.count == 0) drop_unwritten(shelf, file);
        if (!failed && file->is_released)
            free(file);
        else
            shelf->files.items[kept++] = file;
    }
    shelf->files.count = kept;
    note_outcome(shelf, failure);
    tbx_metric_set(&tbx_hub_main_metrics(shelf->hub)->replay_bytes, shelf->finished_bytes + shelf->charged);
}

void tbx_shelf_close(tbx_shelf *shelf) {
    shelf->retry_at_ms = 0;
    tbx_shelf_write(shelf);
    TBX_EACH (tbx_replay_file *, file, &shelf->files) {
        tbx_report_cut_replay(shelf, "the server stopped while the disk was failing");
        drop_unwritten(shelf, *file);
        free(*file);
    }
    tbx_remove_replay_drafts(shelf->folder);
    tbx_packer_close(&shelf->packer);
    free(shelf->files.items);
    free(shelf->finished.items);
}
