// Reads the secret file again every half second, so that a secret is replaced with no restart and no signal.
#ifndef TBX_HOST_SECRET_WATCH_H
#define TBX_HOST_SECRET_WATCH_H

#include "host/system/log.h"

typedef struct tbx_secret_watch tbx_secret_watch;

tbx_secret_watch *tbx_secret_watch_new(const char *file); // which must outlive it
void tbx_secret_watch_free(tbx_secret_watch *watch);

// If the file is unusable, the old secrets stay, so the server never starts to admit everyone.
void tbx_secret_watch_poll(tbx_secret_watch *watch, tbx_hub *hub, tbx_log *log);

#endif
