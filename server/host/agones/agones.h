// Keeps Agones' picture of this server true, from a thread of its own. Each round compares what the sidecar
// says with what is so, and mends the difference, so nothing is lost for long with a call or a sidecar.
#ifndef TBX_HOST_AGONES_AGONES_H
#define TBX_HOST_AGONES_AGONES_H

#include "host/host.h"

typedef struct tbx_agones tbx_agones;

// Sets `host->agones`, which stays NULL unless AGONES_SDK_HTTP_PORT is set. The others take NULL too.
bool tbx_agones_open(tbx_host *host, tbx_error *error);
void tbx_agones_start(tbx_agones *agones); // once the workers run

// Asks Agones to delete the server, so call it when nothing is left to save. It tries for three seconds.
void tbx_agones_close(tbx_agones *agones);

#endif
