// Reads all that a game can of a client, and checks that it keeps the promises of tickbox.h.
#ifndef TBX_TESTS_READING_H
#define TBX_TESTS_READING_H

#include "tickbox.h"

void fuzz_read_client(tbx_client *client);

#endif
