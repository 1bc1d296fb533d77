// Keeps Agones' record of this server up to date, from a thread of its own. Each poll compares the sidecar's
// state with the server's and corrects the difference, so it recovers from a lost call or a restarted
// sidecar.
#ifndef TBX_HOST_AGONES_AGONES_H
#define TBX_HOST_AGONES_AGONES_H

#include "host/system/log.h"

typedef struct tbx_agones tbx_agones;

typedef struct {
    tbx_hub *hub;
    tbx_log *log;
    int64_t allocation_timeout_s;
    bool has_public_ports; // the operator gave them, so the GameServer's ports are not used
} tbx_agones_options;

// Leaves `*agones` unchanged unless AGONES_SDK_HTTP_PORT is set. The other functions do nothing with NULL.
bool tbx_agones_open(tbx_agones **agones, tbx_error *error);
void tbx_agones_start(tbx_agones *agones, const tbx_agones_options *options); // once the workers are running

// Asks Agones to delete the server, so call it when nothing is left to save. It tries for three seconds.
void tbx_agones_close(tbx_agones *agones);

#endif
