// A snapshot packet: entries for what changed, events not yet acknowledged, and the round if it changed.
#ifndef TBX_WIRE_SNAPSHOT_H
#define TBX_WIRE_SNAPSHOT_H

#include "wire/protocol.h"
#include "wire/record.h"

typedef enum {
    TBX_OUTCOME_NONE,
    TBX_OUTCOME_PLAYER,
    TBX_OUTCOME_TEAM,
    TBX_OUTCOME_EVERYONE,
    TBX_OUTCOME_PENDING, // only on the wire: the server has yet to store it
    TBX_OUTCOME_PLAYERS, // several; the roster says which
} tbx_outcome;

// All numbers, so that it packs as one array. New ones go at the end.
typedef struct {
    int64_t state, number;
    int64_t since;  // the state's first tick
    int64_t clock;  // playing ticks before that one
    int64_t until;  // the next state's first tick, where a timer decides it; or 0
    int64_t leader; // the id of the player who may pause
    int64_t players, score;
    int64_t outcome, winner; // a player's id, a team, or how many players
    int64_t team_scores[TBX_MAX_TEAMS];
} tbx_round_state;

// Whether the round names this player, its team or everyone as the winner.
static inline bool tbx_round_names_winner(const tbx_round_state *round, int64_t id, int64_t team) {
    return round->outcome == TBX_OUTCOME_EVERYONE ||
           (round->outcome == TBX_OUTCOME_PLAYER && round->winner == id) ||
           (round->outcome == TBX_OUTCOME_TEAM && round->winner == team);
}

// The playing ticks by the end of `tick`, assuming that only timers change the state.
int64_t tbx_round_clock(const tbx_round_state *round, int64_t tick);

// Those from TBX_ON_CONTACT on stay on the server.
// clang-format off
#define TBX_EVENT_TYPES(ROW)                                                                            \
    ROW(STATE, "state") ROW(PICKUP, "pickup") ROW(HIT, "hit") ROW(DEATH, "death") ROW(JOIN, "join")     \
    ROW(LEAVE, "leave") ROW(CUSTOM, "custom") ROW(CONTACT, "contact") ROW(BUMP, "bump")                 \
    ROW(PRESS, "press") ROW(SPAWN, "spawn")
// clang-format on
#define TBX_EVENT_TYPE(name, text) TBX_ON_##name,
typedef enum { TBX_EVENT_TYPES(TBX_EVENT_TYPE) TBX_EVENT_TYPE_COUNT } tbx_event_type;
extern const char *const tbx_event_names[TBX_EVENT_TYPE_COUNT];

enum { TBX_FROM_CONTROLLER = 1 }; // as a custom event's value: its own client may have predicted it

typedef struct {
    int64_t tick, type, entity, other, value;
    int64_t x, y; // whole pixels
    tbx_span name, data;
} tbx_wire_event;

void tbx_write_event(tbx_writer *writer, const tbx_wire_event *event);
void tbx_read_event(tbx_reader *reader, tbx_wire_event *event);

// Ticks and sequence numbers are shortened.
typedef struct {
    int64_t sequence, tick;
    int64_t lead; // from `tick` to the newest input that has arrived; TBX_NO_LEAD before any
    size_t entry_items, event_count;
    int64_t first_event;
    tbx_span entries, events; // their items, with no array's head
    bool has_round;
    tbx_round_state round;
} tbx_snapshot;

enum { TBX_NO_LEAD = -32768, TBX_SNAPSHOT_HEAD_BYTES = 20 }; // the most, but for the round

void tbx_write_snapshot(tbx_writer *writer, const tbx_snapshot *snapshot);
bool tbx_read_snapshot(tbx_span bytes, tbx_snapshot *snapshot);

#endif
