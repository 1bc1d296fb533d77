// What an operator may do to a worker's matches: inspect, open, pause, end and drain them, and kick players.
// Call these between ticks. A room is a hosted match, and a pointer to one is valid until the next tick.
#ifndef TBX_SESSION_ADMIN_OPS_H
#define TBX_SESSION_ADMIN_OPS_H

#include "session/server.h"
#include "wire/snapshot.h"

typedef struct tbx_room tbx_room;

typedef struct {
    tbx_state state;
    bool is_held; // paused by the operator
    int64_t played_ms;
    int64_t tick;
} tbx_room_info;

// The texts are valid until the room changes.
typedef struct {
    int64_t id, score;
    const char *name;
    const char *account, *team; // NULL for none
    bool is_away, is_bot;
} tbx_room_player;

typedef TBX_ARRAY(tbx_room_player) tbx_room_players;

// Returns NULL if this worker runs no match with that code.
tbx_room *tbx_find_room(const tbx_server *server, const char *code);

// Starts the entry's match, unless it is running, and keeps it open for `wait_s` even with no player.
tbx_room *tbx_server_open_empty(tbx_server *server, const tbx_match_entry *entry, int64_t wait_s);

tbx_room_info tbx_room_describe(const tbx_room *room);

// Lists people in the order that they joined, and then bots. The caller frees the items.
tbx_room_players tbx_room_list_players(const tbx_room *room);

// Takes effect at the next tick. Returns false if no round is running.
bool tbx_room_pause(tbx_room *room, bool paused);

// Does nothing unless `id` is a person in the room.
void tbx_room_kick(tbx_room *room, int64_t id, const char *reason);

// Disconnects the room's clients, and frees it.
void tbx_room_end(tbx_room *room, const char *reason);

// Closes each match when its round ends, or after `timeout_s`. Set the hub's `draining` first.
void tbx_server_drain(tbx_server *server, int64_t timeout_s);

#endif
