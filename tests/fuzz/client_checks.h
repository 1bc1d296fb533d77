// Reads everything that a game can read from a client, and checks it against what tickbox.h promises.
#ifndef TBX_FUZZ_CLIENT_CHECKS_H
#define TBX_FUZZ_CLIENT_CHECKS_H

#include "tickbox.h"

void fuzz_read_client(tbx_client *client);

#endif
