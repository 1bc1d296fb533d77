// Replaces the process with the program that is now on disk, after a trial of that program in a child
// process.
#ifndef TBX_HOST_RESTART_H
#define TBX_HOST_RESTART_H

#include "hub/hub.h"

#include <uv.h>

// What a process tells its trial and its successor, through the environment. Zero where it was not started by
// one.
typedef struct {
    int tick_rate, http_port;
    int ports[TBX_MAX_WORKERS]; // so that ports that the system chose stay the same
} tbx_inheritance;

// Also removes it from the environment, so call it before any thread starts.
tbx_inheritance tbx_take_inheritance(void);

typedef struct tbx_trial tbx_trial;

// Runs `command`, which is `tickbox serve ...`, with --dry-run. `refusal` is NULL if that succeeds. A trial
// that is cancelled makes no call.
typedef void tbx_trial_callback(void *context, const char *refusal);
tbx_trial *tbx_trial_start(uv_loop_t *loop, char *const *command, const tbx_inheritance *inheritance,
                           tbx_trial_callback *done, void *context);
void tbx_trial_cancel(tbx_trial *trial); // which may be NULL

// Returns only after a failure.
bool tbx_become(char *const *command, const tbx_inheritance *inheritance, tbx_error *error);

#endif
