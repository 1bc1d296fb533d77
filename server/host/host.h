// Runs the server. The main thread handles signals and HTTP, and the workers run the matches.
#ifndef TBX_HOST_HOST_H
#define TBX_HOST_HOST_H

#include "host/options.h"

// Takes ownership of the game's contents, and runs until stopped or replaced. Returns false if it could not
// start.
bool tbx_host_run(tbx_game *game, const tbx_host_options *options, tbx_error *error);

// Checks what it can of that, with no port opened and nothing written.
bool tbx_host_check(const tbx_game *game, const tbx_host_options *options, tbx_error *error);

#endif
