// What the server prints on standard output when it starts.
#ifndef TBX_HOST_BANNER_H
#define TBX_HOST_BANNER_H

#include "host/options.h"

// Returns at once, even if nobody reads the output. `ports` are the threads' UDP ports.
void tbx_print_banner(const tbx_host_options *options, tbx_hub *hub, const int *ports, int http_port);

#endif
