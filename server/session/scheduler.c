// Shares a worker's time between its rooms. While their ticks all fit, every room ticks. When they do not,
// each room gets an equal share, plus what lighter rooms leave of theirs. A room that needs more sits out
// some of the worker's ticks, so its match runs slowly and the others keep time.
#include "session/room.h"

enum { SMOOTHING_TICKS = 16, SHARE_PASSES = 4 };
enum { LIGHT_ROOMS_PER_TICK = 50 }; // a room so light that this many fit in a tick is never slowed

static int64_t period_ns(const tbx_server *server) {
    return 1000000000 / server->hub->tick_rate;
}

// Returns the most time that a room may take for each of the worker's ticks, and counts the rooms that need
// more.
static int64_t fair_share_ns(const tbx_server *server, int64_t capacity_ns, int64_t *heavy) {
    int64_t share_ns = 0;
    for (int pass = 0; pass <= SHARE_PASSES; pass++) {
        int64_t light_ns = 0;
        *heavy = 0;
        TBX_EACH (tbx_room *, room, &server->rooms) {
            *heavy += (*room)->time.cost_ns > share_ns;
            light_ns += (*room)->time.cost_ns > share_ns ? 0 : (*room)->time.cost_ns;
        }
        if (pass == SHARE_PASSES || *heavy == 0) break;
        share_ns = tbx_max((capacity_ns - light_ns) / *heavy, period_ns(server) / LIGHT_ROOMS_PER_TICK);
    }
    return share_ns;
}

// Returns the time that the tick took.
static int64_t tick_room(tbx_server *server, tbx_room *room) {
    size_t rooms = server->rooms.count;
    int64_t began_ns = tbx_hub_steady_ns(server->hub);
    tbx_running_match = room->code;
    tbx_room_tick(room);
    tbx_running_match = NULL;
    int64_t spent_ns = tbx_hub_steady_ns(server->hub) - began_ns;
    if (server->rooms.count < rooms) return spent_ns; // it has closed
    // One sample can raise the estimate only so far, because the thread may have been preempted.
    int64_t sample_ns = tbx_min(spent_ns, 2 * room->time.cost_ns + period_ns(server) / 2);
    room->time.cost_ns += (sample_ns - room->time.cost_ns) / SMOOTHING_TICKS;
    room->time.debt_ns += spent_ns;
    room->time.sat_out = 0;
    return spent_ns;
}

// However heavy a match is, its clients must get snapshots often enough not to reconnect.
static bool is_overdue(const tbx_room *room) {
    const tbx_game *game = room->match->game;
    return room->time.sat_out >= tbx_tick_rate(game) / 2 / tbx_snapshot_interval(game);
}

void tbx_schedule_rooms(tbx_server *server) {
    int64_t period = period_ns(server), capacity_ns = period * 9 / 10, demand_ns = 0, heavy = 0;
    TBX_EACH (tbx_room *, room, &server->rooms) demand_ns += (*room)->time.cost_ns;
    tbx_message_queue_tick(server, tbx_clamp(capacity_ns - demand_ns, period / 4, period / 2));
    capacity_ns -= tbx_min(server->messages.used_ns, period / 4);

    bool overloaded = demand_ns > capacity_ns && server->rooms.count > 1;
    int64_t share_ns = overloaded ? fair_share_ns(server, capacity_ns, &heavy) : 0;
    // The heavy rooms also have a debt together, so that they do not all take their turn in the same tick.
    int64_t rate = server->hub->tick_rate, all_ns = share_ns * heavy;
    server->heavy_debt_ns = tbx_clamp(server->heavy_debt_ns - all_ns, 0, all_ns * rate);
    // Backwards, because a room may remove itself.
    for (size_t index = server->rooms.count; index-- > 0;) {
        tbx_room *room = server->rooms.items[index];
        bool is_heavy = overloaded && room->time.cost_ns > share_ns;
        room->time.debt_ns = is_heavy ? tbx_clamp(room->time.debt_ns - share_ns, 0, share_ns * rate) : 0;
        if (!is_heavy)
            tick_room(server, room);
        else if ((room->time.debt_ns < share_ns && server->heavy_debt_ns < all_ns) || is_overdue(room))
            server->heavy_debt_ns += tick_room(server, room);
        else
            room->time.sat_out++;
    }
}
