#include "host/system/log.h"

#include "base/rate_limiter.h"
#include "host/system/schedule.h"
#include "text/printable.h"
#include "threads/queue.h"
#include "wire/control.h"

#include <errno.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>

enum { MAX_PENDING_BYTES = 1 << 20, MAX_TEXT = 4096, BURST_S = 10 };

static const struct {
    const char *name, *level, *prefix;
    int64_t slowdown; // divides the topic's rate; anyone can cause a refusal
} TOPICS[TBX_LOG_TOPIC_COUNT] = {
    [TBX_LOG_SERVER] = {"server", "info", "", 1},
    [TBX_LOG_MATCH] = {"match", "info", "", 1},
    [TBX_LOG_PRINT] = {"print", "info", "", 1},
    [TBX_LOG_REFUSAL] = {"refusal", "info", "", 40},
    [TBX_LOG_WARNING] = {"warning", "warning", "warning: ", 1},
    [TBX_LOG_ERROR] = {"error", "error", "", 1},
};

typedef struct {
    tbx_log_topic topic;
    uv_timeval64_t at;
    char match[TBX_CODE_LENGTH + 1];
} entry;

struct tbx_log {
    tbx_log_options options;
    tbx_queue queue; // of entries, each with its text as the payload
    uv_thread_t writer;
    FILE *batch; // the writer formats entries into this
    int64_t dropped_reported, reported_at_ns;

    uv_mutex_t lock; // guards the members below
    uv_cond_t finished_changed;
    tbx_rate_limiter limiters[TBX_LOG_TOPIC_COUNT];
    int64_t dropped;
    bool finished;
};

// Makes each line printable, and keeps the breaks between them.
static void clean_lines(char *text) {
    for (char *line = text, *end; line; line = end ? end + 1 : NULL) {
        if ((end = strchr(line, '\n'))) *end = 0;
        tbx_make_printable(line);
        if (end) *end = '\n';
    }
}

static void print_for_people(const entry *head, char *text, FILE *out) {
    char stamp[16];
    struct tm local;
    strftime(stamp, sizeof stamp, "%H:%M:%S", localtime_r(&(time_t){head->at.tv_sec}, &local));
    fprintf(out, "%s %s", stamp, TOPICS[head->topic].prefix);
    if (head->match[0]) fprintf(out, "match %s: ", head->match);
    const char *margin = "";
    for (char *rest, *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        fprintf(out, "%s%s", margin, line);
        margin = "\n           ";
    }
    fputc('\n', out);
}

static void print_json(const entry *head, const char *text, FILE *out) {
    char stamp[24];
    struct tm utc;
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%S", gmtime_r(&(time_t){head->at.tv_sec}, &utc));
    json_t *line =
        json_pack("{so ss ss ss* ss}", "time", json_sprintf("%s.%03dZ", stamp, head->at.tv_usec / 1000),
                  "level", TOPICS[head->topic].level, "topic", TOPICS[head->topic].name, "match",
                  head->match[0] ? head->match : NULL, "message", text);
    json_dumpf(line, out, JSON_COMPACT);
    fputc('\n', out);
    json_decref(line);
}

static void print_entry(void *context, const tbx_queue_item *item) {
    const tbx_log *log = context;
    char text[MAX_TEXT + 1];
    memcpy(text, item->payload, item->payload_size);
    text[item->payload_size] = 0;
    clean_lines(text);
    if (log->options.as_json)
        print_json(item->header, text, log->batch);
    else
        print_for_people(item->header, text, log->batch);
}

// Prints all queued entries in one write.
static void print_entries(tbx_log *log) {
    char *printed;
    size_t size;
    if (!(log->batch = open_memstream(&printed, &size))) abort();
    tbx_queue_release(&log->queue, tbx_queue_read(&log->queue, print_entry, log));
    fclose(log->batch);
    // Not through stdio, whose lock the process would wait for as it exits if nobody reads the log.
    for (ssize_t done = 0, more = 0; done < (ssize_t)size && (more >= 0 || errno == EINTR);
         done += more > 0 ? more : 0)
        more = write(STDERR_FILENO, printed + done, size - (size_t)done);
    free(printed);
}

static bool add_entry(tbx_log *log, tbx_log_topic topic, const char *match, const char *text,
                      bool is_forced) {
    entry head = {topic};
    size_t size = strnlen(text, MAX_TEXT);
    uv_gettimeofday(&head.at);
    tbx_span_copy(head.match, sizeof head.match, tbx_span_of(match));
    return tbx_queue_push(&log->queue,
                          &(tbx_queue_item){&head, text, size, is_forced ? 0 : sizeof head + size});
}

static void report_drops(tbx_log *log, bool is_closing) {
    int64_t now_ns = tbx_now_ns(), count = tbx_log_dropped(log) - log->dropped_reported;
    if (count == 0 || (!is_closing && now_ns - log->reported_at_ns < TBX_SECOND_NS)) return;
    char text[96];
    snprintf(text, sizeof text, "%lld entries were dropped: they came faster than the log takes them",
             (long long)count);
    add_entry(log, TBX_LOG_WARNING, NULL, text, true);
    log->dropped_reported += count;
    log->reported_at_ns = now_ns;
}

static void write_lines(void *context) {
    tbx_log *log = context;
    for (bool is_open = true; is_open;) {
        is_open = tbx_queue_wait(&log->queue, TBX_SECOND_NS);
        report_drops(log, !is_open);
        print_entries(log);
    }
    uv_mutex_lock(&log->lock);
    log->finished = true;
    uv_cond_signal(&log->finished_changed);
    uv_mutex_unlock(&log->lock);
}

tbx_log *tbx_log_open(const tbx_log_options *options) {
    tbx_log *log = tbx_clone(&(tbx_log){*options}, sizeof *log);
    tbx_queue_init(&log->queue, sizeof(entry), MAX_PENDING_BYTES);
    if (uv_mutex_init(&log->lock) || uv_cond_init(&log->finished_changed) ||
        uv_thread_create(&log->writer, write_lines, log))
        abort();
    return log;
}

void tbx_log_close(tbx_log *log) {
    tbx_queue_close(&log->queue);
    uv_mutex_lock(&log->lock);
    while (!log->finished && uv_cond_timedwait(&log->finished_changed, &log->lock, TBX_SECOND_NS) == 0)
        continue;
    bool finished = log->finished;
    uv_mutex_unlock(&log->lock);
    if (!finished) return; // nobody reads standard error, so the writer is left to end with the process
    uv_thread_join(&log->writer);
    uv_cond_destroy(&log->finished_changed);
    uv_mutex_destroy(&log->lock);
    tbx_queue_free(&log->queue);
    free(log);
}

void tbx_log_entry(tbx_log *log, tbx_log_topic topic, const char *match, const char *text) {
    int64_t now_ns = tbx_now_ns();
    int64_t interval_ns = TOPICS[topic].slowdown * TBX_SECOND_NS / log->options.entries_per_second;
    tbx_rate rate = {tbx_min(interval_ns, TBX_SECOND_NS), BURST_S * TBX_SECOND_NS};
    uv_mutex_lock(&log->lock);
    if (tbx_rate_limiter_allows(log->limiters[topic], rate, now_ns) &&
        add_entry(log, topic, match, text, false))
        tbx_rate_limiter_charge(&log->limiters[topic], rate, now_ns);
    else
        log->dropped++;
    uv_mutex_unlock(&log->lock);
}

void tbx_log_write(tbx_log *log, tbx_log_topic topic, const char *format, ...) {
    char text[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tbx_log_entry(log, topic, NULL, text);
}

int64_t tbx_log_dropped(tbx_log *log) {
    uv_mutex_lock(&log->lock);
    int64_t dropped = log->dropped;
    uv_mutex_unlock(&log->lock);
    return dropped;
}
