// Gives players' messages to their match, as fast as the worker has time for them and as the other players
// can take the events that they cause. Past that, messages wait in their sender's seat, in order. Rooms take
// turns, and so do the seats of a room, so whoever sends the most waits the longest.
#include "session/room.h"

#include <stdio.h>
#include <string.h>

enum { LEAST_WAITING = 1024 }; // the limit on one seat's waiting messages, unless a burst may be larger
enum { EVENT_HEAD_BYTES = 24, RECIPIENT_BUCKETS = 1024, FORGETTING_TICKS = 64 };

// The bytes of events a second that messages may cause. It is lower while a client is behind, and then so low
// that the queue of one who is away outlasts its grace.
static int64_t event_rate(const tbx_room *room) {
    const tbx_settings *settings = &room->match->game->settings;
    const tbx_limits *limits = room->server->limits;
    int64_t rate = tbx_min(settings->bandwidth / 2, limits->queued_bytes / 8),
            away_s = limits->silence_timeout_s + settings->players.grace / settings->tick_rate + 1;
    TBX_EACH (tbx_seat *, seat, &room->seats)
        if ((int64_t)(*seat)->snapshots.events.bytes.count > rate)
            return tbx_min(rate / 2, limits->queued_bytes / 2 / away_s);
    return rate;
}

static bool has_event_budget(const tbx_room *room) {
    const tbx_match *match = room->match;
    int64_t burst = tbx_min(match->game->settings.bandwidth / 2, room->server->limits->queued_bytes / 8);
    return room->messages.event_bytes < burst * tbx_tick_rate(match->game);
}

// The most bytes that one player other than the sender gets, of the events from `first` on.
static int64_t bytes_for_others(const tbx_events *events, size_t first, uint32_t sender) {
    if (first >= events->list.count) return 0;
    int64_t for_all = 0, most_for_one = 0, for_one[RECIPIENT_BUCKETS] = {0};
    for (const tbx_event *event = events->list.items + first; event < events->list.items + events->list.count;
         event++) {
        if (event->type >= TBX_ON_CONTACT || event->audience == sender) continue;
        int64_t *sum = event->audience ? &for_one[event->audience % RECIPIENT_BUCKETS] : &for_all;
        *sum += EVENT_HEAD_BYTES + event->name_size + event->data_size;
        if (event->audience) most_for_one = tbx_max(most_for_one, *sum);
    }
    return for_all + most_for_one;
}

static void deliver(const tbx_seat *seat, const tbx_control *message) {
    tbx_room *room = seat->room;
    const tbx_match *match = room->match;
    uint32_t id = seat->player->entity.id;
    size_t first = match->events.list.count;
    if (message->type == TBX_MSG_PAUSE) tbx_waits_ask_pause(room, id, message->on);
    if (message->type == TBX_MSG_READY) tbx_journal_ready(&room->journal, seat->player, message->on);
    if (message->type == TBX_MSG_MESSAGE)
        tbx_journal_message(&room->journal, seat->player, message->name, message->data);
    room->messages.event_bytes += bytes_for_others(&match->events, first, id) * tbx_tick_rate(match->game);
}

static int64_t charge(tbx_room *room, int64_t began_ns) {
    int64_t spent_ns = tbx_hub_steady_ns(room->server->hub) - began_ns;
    room->messages.recent_ns += spent_ns;
    room->server->messages.used_ns += spent_ns;
    return spent_ns;
}

// A waiting message is its size in two bytes, and then its packed form.
static void enqueue(tbx_seat *seat, const tbx_control *message) {
    uint8_t buffer[TBX_MAX_PACKET];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_control(&writer,
                      message->type == TBX_MSG_MESSAGE
                          ? &(tbx_control){message->type, .name = message->name, .data = message->data}
                          : &(tbx_control){message->type, .on = message->on});
    tbx_bytes_append(&seat->messages.bytes, &(uint16_t){(uint16_t)writer.size}, sizeof(uint16_t));
    tbx_bytes_append(&seat->messages.bytes, buffer, writer.size);
    seat->messages.count++;
    seat->room->messages.waiting++;
}

static void deliver_oldest(tbx_seat *seat) {
    tbx_bytes *bytes = &seat->messages.bytes;
    uint16_t size;
    memcpy(&size, bytes->items + seat->messages.taken, sizeof size);
    tbx_control message;
    tbx_read_control((tbx_span){bytes->items + seat->messages.taken + sizeof size, size}, &message);
    deliver(seat, &message);
    seat->messages.count--;
    seat->room->messages.waiting--;
    seat->messages.taken += sizeof size + size;
    if (seat->messages.taken < bytes->count / 2) return;
    TBX_ERASE(bytes, 0, seat->messages.taken);
    seat->messages.taken = 0;
}

void tbx_message_queue_add(tbx_seat *seat, const tbx_control *message) {
    tbx_room *room = seat->room;
    tbx_server *server = room->server;
    bool has_budget = server->messages.used_ns <= server->messages.budget_ns && has_event_budget(room);
    int64_t most = tbx_max(LEAST_WAITING, 2 * server->limits->message_rate);
    if (message->type == TBX_MSG_MESSAGE ? room->messages.waiting == 0 && has_budget
                                         : seat->messages.count == 0) {
        int64_t began_ns = tbx_hub_steady_ns(server->hub);
        deliver(seat, message);
        charge(room, began_ns);
    } else if ((int64_t)seat->messages.count < most) {
        enqueue(seat, message);
    } else {
        char reason[128];
        snprintf(reason, sizeof reason, "past the limit of %lld messages waiting for the match to take them",
                 (long long)most);
        tbx_refuse_and_unseat(server, seat->connection, TBX_REFUSED_MESSAGE_RATE, reason);
    }
}

// Of the rooms that can take a message, the one whose messages have lately used the least time.
static tbx_room *next_room(const tbx_server *server) {
    tbx_room *next = NULL;
    TBX_EACH (tbx_room *, room, &server->rooms)
        if ((*room)->messages.waiting > 0 && has_event_budget(*room) &&
            (!next || (*room)->messages.recent_ns < next->messages.recent_ns))
            next = *room;
    return next;
}

static tbx_seat *next_seat(tbx_room *room) {
    size_t *turn = &room->messages.turn;
    do *turn = (*turn + 1) % room->seats.count;
    while (room->seats.items[*turn]->messages.count == 0);
    return room->seats.items[*turn];
}

void tbx_message_queue_tick(tbx_server *server, int64_t budget_ns) {
    // However long one message took, the next waits a second at most.
    server->messages.used_ns =
        tbx_clamp(server->messages.used_ns - budget_ns, 0, budget_ns * server->hub->tick_rate);
    server->messages.budget_ns = budget_ns;
    TBX_EACH (tbx_room *, each, &server->rooms) {
        tbx_room *room = *each;
        room->messages.recent_ns -= room->messages.recent_ns / FORGETTING_TICKS;
        if (room->messages.event_bytes > 0 && room->time.sat_out == 0)
            room->messages.event_bytes = tbx_max(room->messages.event_bytes - event_rate(room), 0);
    }
    while (server->messages.used_ns < budget_ns) {
        int64_t began_ns = tbx_hub_steady_ns(server->hub);
        tbx_room *room = next_room(server);
        if (!room) return;
        deliver_oldest(next_seat(room));
        server->activity.budgeted_ns += charge(room, began_ns);
    }
}
