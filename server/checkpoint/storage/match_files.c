#include "checkpoint/storage/match_files.h"

#include "files/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static tbx_span span_of(const tbx_bytes *bytes) {
    return (tbx_span){bytes->items, bytes->count};
}

tbx_kept_file *tbx_kept_file_new(const char *code) {
    tbx_kept_file *file = tbx_alloc(1, sizeof *file);
    memcpy(file->code, code, sizeof file->code);
    return file;
}

void tbx_match_files_fail(tbx_match_files *files, const char *cause) {
    tbx_hub_main_metrics(files->hub)->checkpoint_failures++;
    if (!files->is_failing)
        tbx_platform_log(&files->hub->options.platform, TBX_LOG_ERROR,
                         "checkpoints cannot be written to %s, so a crash would end matches: %s",
                         files->folder.all, cause);
    files->is_failing = true;
}

static void remove_file(const tbx_match_files *files, const tbx_kept_file *file, const char *suffix) {
    char path[PATH_MAX];
    if (files->folder.path) unlink(tbx_match_path(&files->folder, file->code, suffix, path));
}

static void forget_next(tbx_match_files *files, tbx_kept_file *file) {
    if (files->derivation && files->derivation->file == file) files->derivation->file = NULL;
    tbx_checkpoint_free(file->next);
    free(file->next_log.items);
    file->next = NULL;
    file->next_log = (tbx_bytes){0};
}

// A file that has fallen behind must not be revived, since its match may have told a result since.
static void lose_file(tbx_match_files *files, tbx_kept_file *file) {
    remove_file(files, file, TBX_MATCH_SUFFIX);
    file->size = 0;
    file->unwritten.count = 0;
    file->shared.is_broken = true;
    if (file->next && file->next->is_derived) forget_next(files, file);
}

void tbx_match_files_drop(tbx_match_files *files, tbx_kept_file *file) {
    forget_next(files, file);
    lose_file(files, file);
}

void tbx_match_files_add_checkpoint(tbx_match_files *files, tbx_kept_file *file, tbx_checkpoint *checkpoint) {
    if (!file->is_listed) TBX_PUSH(&files->open, file);
    file->is_listed = true;
    if (checkpoint->is_derived && (file->next || !file->size)) {
        tbx_checkpoint_free(checkpoint);
        return;
    }
    forget_next(files, file);
    if (!checkpoint->follows && checkpoint->mark) lose_file(files, file);
    file->next = checkpoint;
    file->next_follows = file->size + (int64_t)file->unwritten.count;
    tbx_write_frame(&file->next_log, span_of(&checkpoint->session));
}

void tbx_match_files_add_frame(tbx_kept_file *file, tbx_span frame) {
    if (file->size && !file->shared.is_broken) tbx_write_frame(&file->unwritten, frame);
    if (file->next) tbx_write_frame(&file->next_log, frame);
}

void tbx_match_files_set_aside(const tbx_match_files *files, const char *code) {
    char path[PATH_MAX], aside[PATH_MAX];
    rename(tbx_match_path(&files->folder, code, TBX_MATCH_SUFFIX, path),
           tbx_match_path(&files->folder, code, TBX_ASIDE_SUFFIX, aside));
    unlink(tbx_match_path(&files->folder, code, TBX_CRASHES_SUFFIX, path));
}

void tbx_match_files_close(tbx_match_files *files, tbx_kept_file *file, tbx_match_file_end end) {
    file->is_closed = true;
    if (end == TBX_CLOSE_AND_KEEP) return;
    if (end == TBX_CLOSE_AND_SET_ASIDE) tbx_match_files_set_aside(files, file->code);
    tbx_match_files_drop(files, file);
    remove_file(files, file, TBX_CRASHES_SUFFIX);
}

static void derive(void *context) {
    tbx_derivation *self = context;
    self->succeeded =
        tbx_derive_image(&self->version->game, span_of(&self->bytes), &self->image, &(tbx_error){0});
    self->is_done = true;
}

static void begin_derivation(tbx_match_files *files, tbx_kept_file *file) {
    tbx_derivation *self = files->derivation = tbx_alloc(1, sizeof *self);
    char path[PATH_MAX];
    self->file = file;
    self->version = file->next->version;
    self->version->users++;
    bool is_read = tbx_file_read(tbx_match_path(&files->folder, file->code, TBX_MATCH_SUFFIX, path),
                                 TBX_MAX_MATCH_FILE, &self->bytes, &(tbx_error){0});
    self->bytes.count =
        is_read && (int64_t)self->bytes.count >= file->next_follows ? (size_t)file->next_follows : 0;
    if (uv_thread_create_ex(&self->thread, &(uv_thread_options_t){UV_THREAD_HAS_STACK_SIZE, 8 << 20}, derive,
                            self))
        abort();
}

static void end_derivation(tbx_match_files *files) {
    tbx_derivation *self = files->derivation;
    uv_thread_join(&self->thread);
    files->derivation = NULL;
    if (self->file && self->succeeded) {
        self->file->next->image = self->image;
        self->file->next->is_derived = false;
    } else {
        if (self->file) forget_next(files, self->file);
        free(self->image.items);
    }
    tbx_game_version_release(self->version);
    free(self->bytes.items);
    free(self);
}

// Returns NULL, or why it failed.
static const char *replace_file(tbx_match_files *files, tbx_kept_file *file) {
    char path[PATH_MAX];
    tbx_bytes bytes = {0};
    tbx_write_match_file(&bytes, &file->next->head, span_of(&file->next->image), file->next->mark);
    tbx_bytes_append(&bytes, file->next_log.items, file->next_log.count);
    bool fits = bytes.count <= TBX_MAX_MATCH_FILE;
    bool ok =
        fits && tbx_match_folder_lock(&files->folder) &&
        tbx_replace_file(tbx_match_path(&files->folder, file->code, TBX_MATCH_SUFFIX, path), span_of(&bytes));
    const char *cause = ok ? NULL : fits ? strerror(errno) : "a match's state is past the limit of 128 MiB";
    if (ok) file->size = (int64_t)bytes.count;
    free(bytes.items);
    return cause;
}

static void install_next(tbx_match_files *files, tbx_kept_file *file) {
    const char *cause = replace_file(files, file);
    if (cause) {
        tbx_match_files_fail(files, cause);
        if (!file->next->follows) lose_file(files, file);
    } else {
        if (files->is_failing && file->shared.is_broken)
            tbx_platform_log(&files->hub->options.platform, TBX_LOG_SERVER,
                             "checkpoints are being written again");
        files->is_failing &= !file->shared.is_broken;
        tbx_hub_main_metrics(files->hub)->checkpoints++;
        memcpy(file->digest, file->next->head.digest, sizeof file->digest);
        file->unwritten.count = 0;
        file->shared.is_broken = false;
    }
    forget_next(files, file);
}

static void append_frames(tbx_match_files *files, tbx_kept_file *file) {
    char path[PATH_MAX];
    file->size += (int64_t)file->unwritten.count;
    bool fits = file->size <= TBX_MAX_MATCH_FILE;
    if (!fits || !tbx_append_to_file(tbx_match_path(&files->folder, file->code, TBX_MATCH_SUFFIX, path),
                                     span_of(&file->unwritten), false)) {
        tbx_match_files_fail(files, fits ? strerror(errno)
                                         : "a match's log is past the limit of 128 MiB, as it can get if the "
                                           "rules always hold a suspended coroutine");
        lose_file(files, file);
    }
    file->unwritten.count = 0;
}

bool tbx_match_files_write(tbx_match_files *files) {
    if (files->derivation && files->derivation->is_done) end_derivation(files);
    size_t kept = 0;
    int64_t unprotected = 0;
    bool is_waiting = false;
    TBX_EACH (tbx_kept_file *, each, &files->open) {
        tbx_kept_file *file = *each;
        if (file->next && file->next->is_derived && file->is_closed) forget_next(files, file);
        if (file->next && !file->next->is_derived && (!file->next->mark || file->next->mark->is_done))
            install_next(files, file);
        if (file->size && file->shared.is_broken) lose_file(files, file);
        if (file->unwritten.count) append_frames(files, file);
        if (file->next && file->next->is_derived && !files->derivation) begin_derivation(files, file);
        is_waiting |= file->next != NULL;
        unprotected += !file->size && !file->is_closed;
        if (!file->is_closed || file->next) {
            files->open.items[kept++] = file;
        } else {
            free(file->unwritten.items);
            free(file);
        }
    }
    files->open.count = kept;
    tbx_metric_set(&tbx_hub_main_metrics(files->hub)->unprotected, unprotected);
    return is_waiting;
}

void tbx_match_files_free(tbx_match_files *files) {
    if (files->derivation) end_derivation(files);
    free(files->open.items);
    tbx_match_folder_free(&files->folder);
}
