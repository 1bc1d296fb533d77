// What the server's world really held at each recent tick, taken from the match and not from what is sent, to
// hold clients against.
#ifndef TBX_TESTS_TRUTH_H
#define TBX_TESTS_TRUTH_H

#include "net.h"

// Takes over the net's `after_tick` and `context`.
void truth_start(net *self);
void truth_stop(net *self);

// NULL if the client's world is the server's as of its newest snapshot; else the first difference.
const char *truth_difference(const peer *self);

#endif
