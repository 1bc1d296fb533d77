// Records the server's world at each recent tick, straight from the match, to compare clients with.
#ifndef TBX_TESTS_TRUTH_H
#define TBX_TESTS_TRUTH_H

#include "net.h"

// Takes over the net's `after_tick` and `context`.
void truth_start(net *self);
void truth_stop(net *self);

// NULL if the client's world is the server's as of its newest snapshot; else the first difference.
const char *truth_difference(const peer *self);

#endif
