// What the parts of `tickbox replay` share.
#ifndef TBX_CLI_REPLAY_H
#define TBX_CLI_REPLAY_H

#include <jansson.h>

// Prints for people what --json prints for programs.
void tbx_replay_print(const json_t *summary);

#endif
