// A simulated match as JSON. It is written an item at a time, since a tree of a million events is large.
#ifndef TBX_SCENARIO_OUTCOME_H
#define TBX_SCENARIO_OUTCOME_H

#include "match/match.h"

// Adds to the items of a list.
void tbx_describe_event(tbx_bytes *items, const tbx_match *match, const tbx_event *event);

// Likewise for the player who has just left, if it has saved values.
void tbx_describe_leaver(tbx_bytes *items, const tbx_match *match, const char *name);

// `events` is NULL for a summary.
void tbx_describe_outcome(tbx_bytes *json, const tbx_match *match, const tbx_bytes *events,
                          size_t event_count, const tbx_bytes *leavers);

#endif
