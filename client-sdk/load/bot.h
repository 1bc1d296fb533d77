// A bot of the load tester: an SDK client that plays or spectates, and may leave and rejoin.
#ifndef TBX_LOAD_BOT_H
#define TBX_LOAD_BOT_H

#include "base/random.h"
#include "load/plan.h"

// What the bots of one thread share.
typedef struct {
    const tbx_plan *plan;
    tbx_websocket_context *websockets; // NULL if no bot uses WebSocket
    bool churning;
    int fastest_tick_rate;
    tbx_counters counters;
} tbx_bot_group;

// One slot in the run, filled by one client after another. A client that fails keeps the slot, and is
// counted.
typedef struct {
    tbx_client *client;
    enum { TBX_BOT_OFF, TBX_BOT_JOINING, TBX_BOT_PLAYING, TBX_BOT_DROPPED, TBX_BOT_LEAVING } state;
    bool wanted, is_spectator, over_websocket, is_replacement;
    int number, clients_so_far, tries;
    int tick_rate, snapshot_rate;
    double join_at, turn_at, leave_at, drop_at, counted_at;
    tbx_random random;
    tbx_script_cursor script; // has no role if it plays at random
    tbx_stats counted;
} tbx_load_bot;

// Players and spectators are each numbered from 0.
tbx_load_bot tbx_load_bot_of(const tbx_plan *plan, int number, bool is_spectator);

// Makes the bot join at `join_at`, with a new client if its old one failed. A bot that is playing continues.
void tbx_load_bot_start(tbx_load_bot *bot, double join_at);
void tbx_load_bot_stop(tbx_load_bot *bot);

// Call once a frame.
void tbx_load_bot_update(tbx_load_bot *bot, tbx_bot_group *group, double now);
void tbx_load_bot_count(const tbx_load_bot *bot, tbx_population *population);

#endif
