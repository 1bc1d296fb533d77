// The state hash, which `simulate` prints and a replay holds for each tick. It covers the round, the match's
// random numbers, the entities and the shared values, and nothing inside the rules' Lua state.
#ifndef TBX_MATCH_HASH_H
#define TBX_MATCH_HASH_H

#include "match/match.h"

uint64_t tbx_match_hash(const tbx_match *match);

// The hash in replays of format 1.
uint32_t tbx_match_hash_v1(const tbx_match *match);

#endif
