#include "host/log.h"

#include "host/schedule.h"
#include "text/printable.h"
#include "wire/control.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <uv.h>

enum { MAX_PENDING_BYTES = 1 << 20, MAX_TEXT = 4096, BURST_S = 10 };

static const struct {
    const char *name, *level, *prefix;
    int64_t slowdown; // of its rate: anyone can cause a refusal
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
    size_t size; // of the text that follows it, with its NUL
} entry;

struct tbx_log {
    tbx_log_options options;
    uv_thread_t writer;
    uv_mutex_t lock;
    uv_cond_t changed;
    tbx_bytes pending, writing;
    int64_t paid_at_ns[TBX_LOG_TOPIC_COUNT]; // when its entries so far will have been earned
    int64_t dropped, dropped_reported, reported_at_ns;
    bool closing, finished;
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

// All in one write, since standard error has no buffer.
static void print_entries(const tbx_log *log) {
    char *printed;
    size_t size;
    FILE *out = open_memstream(&printed, &size);
    if (!out) abort();
    entry head;
    for (size_t at = 0; at < log->writing.count; at += sizeof head + head.size) {
        memcpy(&head, log->writing.items + at, sizeof head);
        char *text = (char *)log->writing.items + at + sizeof head;
        clean_lines(text);
        if (log->options.as_json)
            print_json(&head, text, out);
        else
            print_for_people(&head, text, out);
    }
    fclose(out);
    fwrite(printed, 1, size, stderr);
    free(printed);
}

static void add_entry(tbx_log *log, tbx_log_topic topic, const char *match, const char *text) {
    entry head = {topic, .size = strnlen(text, MAX_TEXT) + 1};
    uv_gettimeofday(&head.at);
    tbx_span_copy(head.match, sizeof head.match, tbx_span_of(match));
    tbx_bytes_append(&log->pending, &head, sizeof head);
    tbx_bytes_append(&log->pending, text, head.size - 1);
    tbx_bytes_append(&log->pending, "", 1);
}

static void report_drops(tbx_log *log) {
    int64_t now_ns = tbx_now_ns(), count = log->dropped - log->dropped_reported;
    if (count == 0 || (!log->closing && now_ns - log->reported_at_ns < TBX_SECOND_NS)) return;
    char text[96];
    snprintf(text, sizeof text, "%lld entries were dropped: they came faster than the log takes them",
             (long long)count);
    add_entry(log, TBX_LOG_WARNING, NULL, text);
    log->dropped_reported = log->dropped;
    log->reported_at_ns = now_ns;
}

static void write_lines(void *context) {
    tbx_log *log = context;
    uv_mutex_lock(&log->lock);
    for (report_drops(log); log->pending.count || !log->closing; report_drops(log)) {
        if (log->pending.count == 0) {
            uv_cond_timedwait(&log->changed, &log->lock, TBX_SECOND_NS);
            continue;
        }
        tbx_bytes taken = log->pending;
        log->pending = log->writing;
        log->writing = taken;
        log->pending.count = 0;
        uv_mutex_unlock(&log->lock);
        print_entries(log);
        uv_mutex_lock(&log->lock);
    }
    log->finished = true;
    uv_cond_broadcast(&log->changed);
    uv_mutex_unlock(&log->lock);
}

tbx_log *tbx_log_open(const tbx_log_options *options) {
    tbx_log *log = tbx_clone(&(tbx_log){*options}, sizeof *log);
    if (uv_mutex_init(&log->lock) || uv_cond_init(&log->changed) ||
        uv_thread_create(&log->writer, write_lines, log))
        abort();
    return log;
}

void tbx_log_close(tbx_log *log) {
    uv_mutex_lock(&log->lock);
    log->closing = true;
    uv_cond_broadcast(&log->changed);
    while (!log->finished && uv_cond_timedwait(&log->changed, &log->lock, TBX_SECOND_NS) == 0) continue;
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

void tbx_log_entry(tbx_log *log, tbx_log_topic topic, const char *match, const char *text) {
    int64_t now_ns = tbx_now_ns();
    int64_t cost_ns =
        tbx_min(TOPICS[topic].slowdown * TBX_SECOND_NS / log->options.entries_a_second, TBX_SECOND_NS);
    uv_mutex_lock(&log->lock);
    int64_t paid_at_ns = tbx_max(log->paid_at_ns[topic], now_ns) + cost_ns;
    if (paid_at_ns - now_ns > BURST_S * TBX_SECOND_NS || log->pending.count > MAX_PENDING_BYTES) {
        log->dropped++;
    } else {
        log->paid_at_ns[topic] = paid_at_ns;
        add_entry(log, topic, match, text);
        uv_cond_broadcast(&log->changed);
    }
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
