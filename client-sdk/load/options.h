// `tickbox-load`'s command line.
#ifndef TBX_LOAD_OPTIONS_H
#define TBX_LOAD_OPTIONS_H

#include "load/plan.h"

typedef struct {
    tbx_plan plan;
    const char *websocket_url, *script_file, *secret_file, *admin_token_file, *html_file;
    bool json;
} tbx_load_options;

// Returns false, and sets the exit status, after printing the help or an error.
bool tbx_read_load_options(int argc, char **argv, tbx_load_options *options, int *status);

#endif
