#include "host/log.h"

#include "base/memory.h"
#include "game/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <uv.h>

enum { MAX_PENDING_BYTES = 1 << 20 };
#define CLOSE_WAIT_NS UINT64_C(1000000000)

struct tbx_log {
    uv_thread_t writer;
    uv_mutex_t lock;
    uv_cond_t changed;
    tbx_bytes pending, writing;
    size_t dropped;
    bool closing, finished;
};

static void write_lines(void *context) {
    tbx_log *log = context;
    uv_mutex_lock(&log->lock);
    while (log->pending.count || !log->closing) {
        if (log->pending.count == 0) {
            uv_cond_wait(&log->changed, &log->lock);
            continue;
        }
        tbx_bytes taken = log->pending;
        size_t dropped = log->dropped;
        log->pending = log->writing;
        log->writing = taken;
        log->pending.count = log->dropped = 0;
        uv_mutex_unlock(&log->lock);
        fwrite(taken.items, 1, taken.count, stderr);
        if (dropped) fprintf(stderr, "(%zu entries were dropped: the log could not keep up)\n", dropped);
        uv_mutex_lock(&log->lock);
    }
    log->finished = true;
    uv_cond_broadcast(&log->changed);
    uv_mutex_unlock(&log->lock);
}

tbx_log *tbx_log_open(void) {
    tbx_log *log = tbx_alloc(1, sizeof *log);
    if (uv_mutex_init(&log->lock) || uv_cond_init(&log->changed) ||
        uv_thread_create(&log->writer, write_lines, log))
        abort();
    return log;
}

void tbx_log_close(tbx_log *log) {
    uv_mutex_lock(&log->lock);
    log->closing = true;
    uv_cond_broadcast(&log->changed);
    while (!log->finished && uv_cond_timedwait(&log->changed, &log->lock, CLOSE_WAIT_NS) == 0) continue;
    bool finished = log->finished;
    uv_mutex_unlock(&log->lock);
    if (!finished) return; // nobody is reading: the writer ends with the process
    uv_thread_join(&log->writer);
    uv_cond_destroy(&log->changed);
    uv_mutex_destroy(&log->lock);
    free(log->pending.items);
    free(log->writing.items);
    free(log);
}

void tbx_log_write(tbx_log *log, const char *format, ...) {
    char text[4096], stamp[32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    struct tm now;
    strftime(stamp, sizeof stamp, "%H:%M:%S ", localtime_r(&(time_t){time(NULL)}, &now));

    uv_mutex_lock(&log->lock);
    bool is_full = log->pending.count > MAX_PENDING_BYTES;
    log->dropped += is_full;
    const char *margin = stamp;
    for (char *rest, *line = strtok_r(text, "\n", &rest); line && !is_full;
         line = strtok_r(NULL, "\n", &rest), margin = "           ") {
        tbx_make_printable(line);
        tbx_bytes_append(&log->pending, margin, strlen(margin));
        tbx_bytes_append(&log->pending, line, strlen(line));
        tbx_bytes_append(&log->pending, "\n", 1);
    }
    uv_cond_broadcast(&log->changed);
    uv_mutex_unlock(&log->lock);
}
