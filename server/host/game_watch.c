// Files are polled by name. Editors save by renaming a new file into place, which loses a watch on the old
// one.
#include "host/game_watch.h"

#include "base/random.h"
#include "files/files.h"
#include "rules/rules.h"

#include <string.h>

enum { POLL_MS = 150 };

struct tbx_watch {
    uv_timer_t timer;
    uv_work_t work;
    tbx_hub *hub; // NULL once stopped
    tbx_log *log;
    char *folder;
    tbx_texts files;
    uint64_t loaded, seen; // fingerprints of the files: when last loaded, and at the last poll
    bool working;
    bool reloaded, ok; // the results of `check_files`
    tbx_game game;
    tbx_error error;
};

static uint64_t fingerprint(const tbx_texts *files) {
    uint64_t hash = 0;
    TBX_EACH (char *, file, files) {
        uv_fs_t request;
        uv_stat_t status = uv_fs_stat(NULL, &request, *file, NULL) == 0 ? request.statbuf : (uv_stat_t){0};
        hash =
            tbx_hash(tbx_hash(tbx_hash(tbx_hash(hash, status.st_ino), status.st_size), status.st_mtim.tv_sec),
                     status.st_mtim.tv_nsec);
        uv_fs_req_cleanup(&request);
    }
    return hash;
}

// A broken version of the game may name fewer files, and the fix may be in one of the others, so no file is
// ever dropped.
static bool add_files(tbx_watch *watch, const tbx_game *game) {
    size_t before = watch->files.count;
    const tbx_texts *lists[] = {&game->files, &game->art.sources};
    for (size_t list = 0; list < TBX_COUNT(lists); list++)
        TBX_EACH (char *, file, lists[list])
            if (tbx_find_text(&watch->files, *file) < 0) TBX_PUSH(&watch->files, tbx_clone_text(*file));
    return watch->files.count > before;
}

static void check_files(uv_work_t *work) {
    tbx_watch *watch = work->data;
    uint64_t now = fingerprint(&watch->files);
    // Reloads only once the files are unchanged for one poll, so as not to read a half-written file.
    watch->reloaded = now != watch->loaded && now == watch->seen;
    watch->seen = now;
    if (!watch->reloaded) return;
    watch->ok = tbx_game_load(watch->folder, &watch->game, &watch->error) &&
                tbx_game_can_play(&watch->game, &watch->error);
    bool unchanged = fingerprint(&watch->files) == now;
    watch->loaded = add_files(watch, &watch->game) && unchanged ? fingerprint(&watch->files) : now;
}

static void release(uv_handle_t *timer) {
    tbx_watch *watch = timer->data;
    tbx_texts_free(&watch->files);
    free(watch->folder);
    free(watch);
}

static void report(uv_work_t *work, int status) {
    tbx_watch *watch = work->data;
    watch->working = false;
    if (status == 0 && watch->reloaded && watch->hub) {
        TBX_EACH (char *, warning, &watch->game.warnings)
            tbx_log_write(watch->log, TBX_LOG_WARNING, "%s", *warning);
        if (watch->ok && tbx_hub_reload(watch->hub, &watch->game, &watch->error))
            tbx_log_write(watch->log, TBX_LOG_SERVER,
                          "reloaded: each match gets the saved game at its next round");
        else
            tbx_log_write(watch->log, TBX_LOG_ERROR, "not reloaded, so the running version stays: %s",
                          watch->error.text);
    }
    tbx_game_free(&watch->game);
    if (!watch->hub) uv_close((uv_handle_t *)&watch->timer, release);
}

static void poll_files(uv_timer_t *timer) {
    tbx_watch *watch = timer->data;
    if (!watch->working) watch->working = uv_queue_work(timer->loop, &watch->work, check_files, report) == 0;
}

tbx_watch *tbx_watch_start(uv_loop_t *loop, const tbx_game *game, tbx_hub *hub, tbx_log *log) {
    tbx_watch *watch = tbx_alloc(1, sizeof *watch);
    watch->hub = hub;
    watch->log = log;
    watch->folder = tbx_path_beside(game->file, "");
    add_files(watch, game);
    watch->loaded = watch->seen = fingerprint(&watch->files);
    uv_timer_init(loop, &watch->timer);
    watch->timer.data = watch->work.data = watch;
    uv_timer_start(&watch->timer, poll_files, POLL_MS, POLL_MS);
    return watch;
}

void tbx_watch_stop(tbx_watch *watch) {
    watch->hub = NULL;
    uv_timer_stop(&watch->timer);
    if (!watch->working) uv_close((uv_handle_t *)&watch->timer, release);
}
