// The server's log, on standard error. Lines are written on another thread, so a slow terminal or a full
// pipe never stalls a tick: past a bound they are dropped, and counted.
#ifndef TBX_HOST_LOG_H
#define TBX_HOST_LOG_H

#include "base/error.h"

typedef struct tbx_log tbx_log;

tbx_log *tbx_log_open(void);
void tbx_log_close(tbx_log *log); // writes what is left

// Each line after the first is indented, so no text can pass for an entry of its own.
TBX_PRINTF(2) void tbx_log_write(tbx_log *log, const char *format, ...);

#endif
