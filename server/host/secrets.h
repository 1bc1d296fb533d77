// Reads the secret file again every half second, so that a secret is replaced with no restart and no signal.
#ifndef TBX_HOST_SECRETS_H
#define TBX_HOST_SECRETS_H

#include "host/log.h"

typedef struct tbx_secret_watch tbx_secret_watch;

tbx_secret_watch *tbx_secret_watch_new(const char *file); // which must outlive it
void tbx_secret_watch_free(tbx_secret_watch *watch);

// A file that cannot be used leaves the secrets as they were, so the server never falls open.
void tbx_secret_watch_poll(tbx_secret_watch *watch, tbx_hub *hub, tbx_log *log);

#endif
