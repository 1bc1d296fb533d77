// The server's log, on standard error. Lines are written on another thread, so a slow terminal or a full
// pipe never stalls a tick. Past a topic's rate, or a bound on what is waiting, they are dropped and counted.
#ifndef TBX_HOST_LOG_H
#define TBX_HOST_LOG_H

#include "hub/hub.h"

typedef struct tbx_log tbx_log;

typedef struct {
    bool as_json;
    int64_t entries_a_second; // of each topic; ten seconds' worth may come at once
} tbx_log_options;

tbx_log *tbx_log_open(const tbx_log_options *options);
void tbx_log_close(tbx_log *log); // writes what is left

// No text can pass for an entry of its own: each line after the first is indented, or escaped in JSON.
// `match` is a code, or NULL. Any thread may call these.
void tbx_log_entry(tbx_log *log, tbx_log_topic topic, const char *match, const char *text);
TBX_PRINTF(3) void tbx_log_write(tbx_log *log, tbx_log_topic topic, const char *format, ...);

int64_t tbx_log_dropped(tbx_log *log); // entries, since it opened

#endif
