// Telling a client the game and its level, so that it needs no files. A large level takes several ticks.
#ifndef TBX_SESSION_BRIEFING_H
#define TBX_SESSION_BRIEFING_H

#include "match/match.h"
#include "session/server.h"
#include "wire/control.h"

typedef struct {
    size_t kinds, walls, paths; // sent so far
    bool done;
} tbx_briefing;

void tbx_send_control(tbx_link *link, const tbx_control *message);

// `id` is the client's player's, or 0.
void tbx_briefing_begin(tbx_briefing *briefing, const tbx_match *match, int64_t epoch, uint32_t id,
                        tbx_link *link);

// Sends as much more as the link has room for.
void tbx_briefing_continue(tbx_briefing *briefing, const tbx_match *match, tbx_link *link);

#endif
