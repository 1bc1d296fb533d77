#include "checkpoint/storage/keeper.h"

#include "checkpoint/storage/game_copies.h"
#include "checkpoint/storage/match_files.h"
#include "checkpoint/storage/token_file.h"
#include "files/files.h"
#include "threads/queue.h"

#include <errno.h>
#include <string.h>

enum { MAX_QUEUED = 128 << 20, SLOW_DISK_MS = 2000, RETRY_MS = 1000 };
enum {
    POLL_NS = 40 * 1000 * 1000,
    CLOSING_POLL_MS = 2
}; // the thread polls, which saves each frame a system call

typedef struct {
    enum { CHECKPOINT, FRAME, GAP, CLOSE, CALL, TOKEN } type;
    tbx_kept_file *file;
    tbx_checkpoint *checkpoint;
    tbx_match_file_end end;
    void (*call)(void *context);
    void *context;
    tbx_used_token token;
} job;

typedef struct {
    tbx_keeper keeper;
    tbx_queue queue;
    uv_thread_t thread;
    uv_mutex_t tokens_lock; // keeps `tokens_put` in the queue's order
    int64_t tokens_put;
    _Atomic int64_t busy_since_ms; // 0 while the thread waits

    // Used only by the keeper's thread
    tbx_match_files files;
    tbx_token_file tokens;
    int64_t tokens_taken, tokens_retry_at_ms, copy_retry_at_ms, reported_ns;
    TBX_ARRAY(job) calls;
    char copied[33]; // the digest of the newest game that has a copy
} disk_keeper;

static bool push(tbx_keeper *keeper, job added, tbx_span payload, size_t cost) {
    return tbx_queue_push(&((disk_keeper *)keeper)->queue,
                          &(tbx_queue_item){&added, payload.data, payload.size, cost});
}

static void push_and_wake(tbx_keeper *keeper, job added) {
    push(keeper, added, (tbx_span){0}, 0);
    tbx_queue_wake(&((disk_keeper *)keeper)->queue);
}

static tbx_match_file *open_file(tbx_keeper *keeper, const char *code) {
    (void)keeper;
    return &tbx_kept_file_new(code)->shared;
}

// A checkpoint always fits. Rooms take none while the keeper is behind, but for the small first one.
static void put_checkpoint(tbx_keeper *keeper, tbx_match_file *file, tbx_checkpoint *checkpoint) {
    ((tbx_kept_file *)file)->has_gap &= checkpoint->is_derived;
    push(keeper, (job){CHECKPOINT, (tbx_kept_file *)file, checkpoint}, (tbx_span){0}, 0);
}

static void put_frame(tbx_keeper *keeper, tbx_match_file *shared, tbx_span frame) {
    tbx_kept_file *file = (tbx_kept_file *)shared;
    if (file->has_gap || push(keeper, (job){FRAME, file}, frame, sizeof(job) + frame.size)) return;
    file->has_gap = true;
    push(keeper, (job){GAP, file}, (tbx_span){0}, 0);
}

static void close_file(tbx_keeper *keeper, tbx_match_file *file, tbx_match_file_end end) {
    push_and_wake(keeper, (job){CLOSE, (tbx_kept_file *)file, .end = end});
}

static void then(tbx_keeper *keeper, void (*call)(void *context), void *context) {
    push_and_wake(keeper, (job){CALL, .call = call, .context = context});
}

static int64_t put_token(tbx_keeper *keeper, tbx_used_token token) {
    disk_keeper *self = (disk_keeper *)keeper;
    uv_mutex_lock(&self->tokens_lock);
    int64_t number = ++self->tokens_put;
    push_and_wake(keeper, (job){TOKEN, .token = token});
    uv_mutex_unlock(&self->tokens_lock);
    return number;
}

static void take_job(void *context, const tbx_queue_item *item) {
    disk_keeper *self = context;
    const job *taken = item->header;
    switch (taken->type) {
    case CHECKPOINT: tbx_match_files_add_checkpoint(&self->files, taken->file, taken->checkpoint); break;
    case FRAME: tbx_match_files_add_frame(taken->file, (tbx_span){item->payload, item->payload_size}); break;
    case GAP: tbx_match_files_drop(&self->files, taken->file); break;
    case CLOSE: tbx_match_files_close(&self->files, taken->file, taken->end); break;
    case CALL: TBX_PUSH(&self->calls, *taken); break;
    case TOKEN: tbx_token_file_add(&self->tokens, taken->token); self->tokens_taken++;
    }
}

static void write_tokens(disk_keeper *self, int64_t now_ms) {
    bool is_out_of_date = self->tokens_taken > 0 && (self->tokens.unwritten.count || !self->tokens.size);
    if (is_out_of_date && now_ms >= self->tokens_retry_at_ms &&
        !(tbx_match_folder_lock(&self->files.folder) &&
          tbx_token_file_write(&self->tokens, &self->files.folder, self->files.hub))) {
        tbx_match_files_fail(&self->files, strerror(errno));
        self->tokens_retry_at_ms = now_ms + RETRY_MS;
    }
    self->tokens.unwritten.count = 0;
    self->keeper.tokens_written = self->tokens_taken;
}

static void remove_unused_copies(const disk_keeper *self) {
    tbx_texts names = {0};
    tbx_list_folder(self->files.folder.path, NULL, &names, &(tbx_error){0});
    TBX_EACH (char *, name, &names) {
        char path[PATH_MAX];
        size_t size = sizeof self->copied - 1;
        bool is_used = strlen(*name) < size || strcmp(*name + size, TBX_GAME_SUFFIX) != 0 ||
                       strncmp(*name, self->copied, size) == 0;
        TBX_EACH (tbx_kept_file *, file, &self->files.open)
            is_used |= strncmp(*name, (*file)->digest, size) == 0;
        if (!is_used) tbx_remove_tree(tbx_match_path(&self->files.folder, *name, "", path));
    }
    tbx_texts_free(&names);
}

static void copy_newest_game(disk_keeper *self, int64_t now_ms) {
    tbx_game_version *version = tbx_hub_game_version(self->files.hub);
    tbx_error error;
    if (strcmp(version->game.digest, self->copied) != 0 && now_ms >= self->copy_retry_at_ms) {
        if ((tbx_match_folder_lock(&self->files.folder) || TBX_FAIL(&error, "%s", strerror(errno))) &&
            tbx_copy_game(&self->files.folder, &version->game, &error)) {
            memcpy(self->copied, version->game.digest, sizeof self->copied);
            remove_unused_copies(self);
        } else {
            tbx_match_files_fail(&self->files, error.text);
            self->copy_retry_at_ms = now_ms + RETRY_MS;
        }
    }
    tbx_game_version_release(version);
}

static void report_time(disk_keeper *self) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    int64_t used_ns = used.tv_sec * INT64_C(1000000000) + used.tv_nsec;
    tbx_hub_main_metrics(self->files.hub)->checkpoint_ns += used_ns - self->reported_ns;
    self->reported_ns = used_ns;
}

static void keep(void *context) {
    disk_keeper *self = context;
    for (bool is_open = true, is_waiting = false; is_open || is_waiting;) {
        if (!is_open) uv_sleep(CLOSING_POLL_MS);
        is_open = tbx_queue_sleep(&self->queue, POLL_NS);
        int64_t now_ms = tbx_hub_steady_ms(self->files.hub);
        self->busy_since_ms = now_ms;
        tbx_queue_release(&self->queue, tbx_queue_read(&self->queue, take_job, self));
        write_tokens(self, now_ms);
        is_waiting = tbx_match_files_write(&self->files);
        TBX_EACH (job, each, &self->calls) each->call(each->context);
        self->calls.count = 0;
        copy_newest_game(self, now_ms);
        self->busy_since_ms = 0;
        report_time(self);
    }
}

void tbx_keeper_watch(tbx_keeper *keeper) {
    disk_keeper *self = (disk_keeper *)keeper;
    tbx_hub *hub = self->files.hub;
    int64_t since_ms = self->busy_since_ms;
    bool is_behind = since_ms && tbx_hub_steady_ms(hub) - since_ms > SLOW_DISK_MS;
    if (atomic_exchange(&keeper->is_behind, is_behind) || !is_behind) return;
    tbx_platform_log(&hub->options.platform, TBX_LOG_WARNING,
                     "checkpoints and results are waiting for a slow disk at %s", self->files.folder.all);
    tbx_hub_main_metrics(hub)->checkpoint_failures++;
}

tbx_keeper *tbx_keeper_open(tbx_hub *hub, const char *data, const char *name, tbx_revivals *revivals) {
    disk_keeper *self = tbx_alloc(1, sizeof *self);
    self->keeper =
        (tbx_keeper){open_file, put_checkpoint, put_frame, close_file, then, .put_token = put_token};
    self->files = (tbx_match_files){hub, {tbx_path_join(data, "matches"), tbx_clone_text(name)}};
    if (tbx_match_folder_lock(&self->files.folder)) {
        tbx_count_crashes_in(&self->files.folder);
        tbx_match_files_scan(&self->files, revivals);
    }
    tbx_token_files_load(&self->files.folder, hub);
    copy_newest_game(self, 0);
    tbx_queue_init(&self->queue, sizeof(job), MAX_QUEUED);
    if (uv_mutex_init(&self->tokens_lock) || uv_thread_create(&self->thread, keep, self)) abort();
    return &self->keeper;
}

void tbx_keeper_close(tbx_keeper *keeper) {
    disk_keeper *self = (disk_keeper *)keeper;
    if (!self) return;
    tbx_queue_close(&self->queue);
    uv_thread_join(&self->thread);
    tbx_queue_free(&self->queue);
    uv_mutex_destroy(&self->tokens_lock);
    tbx_match_files_free(&self->files);
    free(self->tokens.unwritten.items);
    free(self->calls.items);
    free(self);
}
