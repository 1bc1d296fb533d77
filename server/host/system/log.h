// The server's log, on standard error. Another thread writes the entries, so a slow terminal or a full pipe
// never stalls a tick. Entries past a topic's rate limit, or past the queue's bound, are dropped and counted.
#ifndef TBX_HOST_SYSTEM_LOG_H
#define TBX_HOST_SYSTEM_LOG_H

#include "hub/hub.h"

typedef struct tbx_log tbx_log;

typedef struct {
    bool as_json;
    int64_t entries_per_second; // for each topic; ten seconds' entries may come at once
} tbx_log_options;

tbx_log *tbx_log_open(const tbx_log_options *options);
void tbx_log_close(tbx_log *log); // writes what is left

// The text cannot forge another entry: lines after its first are indented, or escaped in JSON. `match` is a
// match's code, or NULL. Any thread may call these.
void tbx_log_entry(tbx_log *log, tbx_log_topic topic, const char *match, const char *text);
TBX_PRINTF(3) void tbx_log_write(tbx_log *log, tbx_log_topic topic, const char *format, ...);

int64_t tbx_log_dropped(tbx_log *log); // entries, since it opened

#endif
