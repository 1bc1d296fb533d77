// One match: its players, its world and its states, advanced a tick at a time. It knows no clock or network.
#ifndef TBX_MATCH_MATCH_H
#define TBX_MATCH_MATCH_H

#include "base/random.h"
#include "match/events.h"
#include "match/navigation.h"
#include "wire/saved_value.h"
#include "world/compensation.h"

typedef struct {
    tbx_random random;
    tbx_ref target, hazard, shunned;
    int64_t think_at, wander_until, patience, setbacks;
    tbx_fixed closest; // its least distance from its target so far
    tbx_vec wander;
} tbx_bot;

// The bots' spatial index. It is built when the first bot thinks in a tick.
typedef struct {
    tbx_grid pickups, hazards;
    tbx_indices found;
    int64_t good_until; // a tick
} tbx_bot_map;

// A line of a game's Lua.
typedef struct {
    uint32_t module; // from 1; 0 for game.lua
    int32_t line;
} tbx_source_line;

struct tbx_player {
    tbx_ref entity;  // the same from round to round
    tbx_input input; // set before each tick
    uint32_t was_holding;
    bool is_bot, ready;
    bool away;                // its connection has dropped, and it may yet come back
    tbx_vec view;             // its own size of view, or zeros
    tbx_bytes private_values; // packed, for its own client
    tbx_bytes options;        // packed, as it joined with. A tick reads only the members above this one.
    tbx_fields fields;        // as joining left them: each round starts from these
    uint16_t kind;
    uint32_t place; // among its team, which picks its spawn point
    tbx_bot bot;
    tbx_vec joined_view; // as joining left it
    tbx_audience *joined_visible_to;
    char account[TBX_MAX_LABEL + 1]; // empty for none
    tbx_bytes saved;                 // as it joined with, or as last packed
    uint64_t saved_changes;          // how often packing has changed `saved`
    bool uses_saved;                 // the rules have its table, so it may change
    tbx_source_line saved_line;      // of the last rule that used the table, for errors
};

typedef struct tbx_match tbx_match;

// The callbacks into a game's rules. A match of a game with no rules has none.
typedef struct tbx_rules tbx_rules;
struct tbx_rules {
    void (*renew_budget)(tbx_rules *rules);
    void (*read_events)(tbx_rules *rules); // unread events, and any that the rules then cause
    void (*change_state)(tbx_rules *rules, bool entering, tbx_state from, tbx_state to);
    void (*start_round)(tbx_rules *rules);
    void (*tick)(tbx_rules *rules);
    // False if the rule has failed, or has returned false.
    bool (*message)(tbx_rules *rules, tbx_player *player, tbx_span name, tbx_span data);
    void (*steer_bot)(tbx_rules *rules, tbx_player *player); // after the built-in bot has steered
    void (*pack_saved)(tbx_rules *rules, tbx_player *player);
    void (*pack_all_saved)(tbx_rules *rules); // with a budget of its own
    void (*free)(tbx_rules *rules);
    void (*pack_value_tables)(tbx_rules *rules); // those in `shared` and `private`; with a budget of its own
    bool reads_presses, reads_spawns, has_value_tables;
};

struct tbx_match {
    const tbx_game *game;
    const tbx_level *level, *next_level;
    tbx_rules *rules;
    tbx_controllers *controllers; // or NULL
    int64_t tick;                 // the one running, or else the next
    tbx_round_state round;
    tbx_state entering;    // while the old state's exit hooks run, the new one; else the current one
    tbx_audience *winners; // of the last round that had several; or NULL
    bool has_request;
    tbx_state request;
    TBX_ARRAY(tbx_player *) players; // in the order of joining
    tbx_world world;
    tbx_bot_map bot_map;
    tbx_navigation navigation;
    tbx_history history;
    tbx_compensation compensation;
    tbx_events events;
    tbx_bytes values;  // packed, for clients
    bool any_own_view; // some player's `view` has been set
    tbx_random random;
    bool uses_saved; // some player's `uses_saved` has been set
    bool
        has_secrets; // the rules have used something that not everyone may know, so the journal is not public
    struct {
        tbx_bytes saved;
        uint64_t saved_changes;
    } leaver;                         // the final values of the last player to leave, after its `leave` rule
    tbx_error *failure;               // set once the match cannot go on
    int64_t rules_ns, controllers_ns; // all the time spent in each, for the host to report; not match state
};

typedef struct {
    const char *name;
    tbx_span options;
    bool is_bot;
    int team;            // 0 for the smallest
    const char *account; // NULL or empty for none
    tbx_span saved;      // has passed tbx_check_saved
} tbx_joiner;

// Create the match, set its rules if it has any, and then open it. It is then in the lobby.
tbx_match *tbx_match_new(const tbx_game *game, uint64_t seed, int64_t first_tick, int simulation);
void tbx_match_open(tbx_match *match);
void tbx_match_free(tbx_match *match);

void tbx_match_tick(tbx_match *match);

// Call these between ticks. Joining returns NULL when the world is at its entity limit. The caller enforces
// `players.max`.
tbx_player *tbx_match_join(tbx_match *match, const tbx_joiner *joiner);
tbx_player *tbx_match_find_player(const tbx_match *match, uint32_t id); // or NULL
void tbx_match_leave(tbx_match *match, tbx_player *player);
void tbx_match_message(tbx_match *match, tbx_player *player, tbx_span name, tbx_span data);
void tbx_match_skip_to_playing(tbx_match *match);

// Brings every player's `saved` up to date, between ticks. The match does so itself within a second of a
// change, in the tick that enters `game_over`, and on leaving. After a rule's error, the last packed values
// stay.
void tbx_match_pack_saved(tbx_match *match);

// Requests a state change, for the start of the next tick.
void tbx_match_request(tbx_match *match, tbx_state state);
void tbx_match_end_round(tbx_match *match, tbx_outcome outcome, int64_t winner);
void tbx_match_end_round_for(tbx_match *match, const tbx_audience *winners); // any number of players

// `round` is the match's own, or the last that it finished.
bool tbx_has_won(const tbx_match *match, const tbx_round_state *round, const tbx_entity *player);

// Ends the match for good. The first line of `reason` is for its players.
void tbx_match_fail(tbx_match *match, const char *reason);

// The simulation version that it runs.
static inline int tbx_match_version(const tbx_match *match) {
    return match->world.scene.version;
}

static inline tbx_state tbx_match_state(const tbx_match *match) {
    return (tbx_state)match->round.state;
}

// Playing ticks of this round, the one running included.
static inline int64_t tbx_match_clock(const tbx_match *match) {
    return match->world.scene.clock;
}

static inline tbx_entity *tbx_player_entity(const tbx_match *match, const tbx_player *player) {
    return &match->world.entities.items[player->entity.slot];
}

// The size of a player's view, or for NULL a spectator's. Zeros mean the whole world.
static inline tbx_vec tbx_view_size(const tbx_game *game, const tbx_player *player) {
    return player && player->view.x ? player->view : tbx_xy(game->settings.view.w, game->settings.view.h);
}

// Whether an entity may be hidden from some clients and not from others, wherever their views are.
static inline bool tbx_match_conceals(const tbx_match *match) {
    return match->world.any_audience || match->game->settings.view.line_of_sight;
}

#endif
