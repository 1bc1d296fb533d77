// The hash that a replay holds for each tick. It covers what tbx_match_hash does, but that one mixes each
// number in turn, which in a crowd takes as long as the tick itself. This one mixes once an entity.
#ifndef TBX_REPLAY_HASH_H
#define TBX_REPLAY_HASH_H

#include "match/match.h"

uint32_t tbx_replay_hash(const tbx_match *match);

#endif
