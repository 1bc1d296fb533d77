// A hosted match and its seats. A seat is a player or a spectator: it outlives a connection, for a while.
#ifndef TBX_SESSION_ROOM_H
#define TBX_SESSION_ROOM_H

#include "session/briefing.h"
#include "session/feed.h"
#include "session/input_buffer.h"

// One version of the game, kept while the server or any room has it.
typedef struct {
    tbx_game game;
    size_t users;
} tbx_edition;

typedef struct tbx_room tbx_room;

typedef struct {
    tbx_room *room;
    tbx_connection *connection; // NULL while it is away
    tbx_player *player;         // NULL for a spectator
    tbx_ref followed;           // by a spectator
    char name[TBX_MAX_NAME + 1];
    uint8_t resume_key[TBX_RESUME_KEY_SIZE];
    int64_t away_since; // on the server's tick count
    int64_t epoch;      // counts its briefings
    bool streaming;     // the client has the latest
    tbx_briefing briefing;
    tbx_input_buffer inputs;
    tbx_feed feed;
} tbx_seat;

struct tbx_room {
    tbx_server *server;
    char code[TBX_CODE_LENGTH + 1];
    bool is_private;
    tbx_edition *edition;
    tbx_match *match;
    const tbx_level *briefed_level;
    tbx_replica replica;
    TBX_ARRAY(tbx_seat *) seats;
    size_t people, spectators; // `people` are the seats with a player
};

struct tbx_connection {
    tbx_link *link;
    tbx_seat *seat; // NULL before it joins
    size_t index;   // among the server's
    int64_t opened_at, heard_at;
    int64_t message_debt, credited_at;
};

struct tbx_server {
    tbx_server_options options;
    tbx_edition *edition;
    int64_t ticks;
    TBX_ARRAY(tbx_room *) rooms;
    TBX_ARRAY(tbx_connection *) connections;
    tbx_feed_scratch scratch;
};

// room.c
tbx_room *tbx_room_open(tbx_server *server, bool is_private);
void tbx_room_close(tbx_room *room, const char *code, const char *reason);
tbx_room *tbx_find_room(const tbx_server *server, tbx_span code); // in any letter case
void tbx_room_tick(tbx_room *room);
void tbx_room_balance_bots(tbx_room *room, size_t people_to_come);
void tbx_edition_release(tbx_edition *edition);

// seat.c. Taking one gives NULL when the world has no room for another entity.
tbx_seat *tbx_seat_take(tbx_room *room, const char *name, tbx_span options, bool spectator);
void tbx_seat_attach(tbx_seat *seat, tbx_connection *connection);
void tbx_seat_detach(tbx_seat *seat);
void tbx_seat_brief(tbx_seat *seat);
void tbx_seat_leave(tbx_seat *seat, const char *why);
void tbx_seat_free(tbx_seat *seat);
tbx_vec tbx_seat_centre(const tbx_seat *seat);

// announce.c
void tbx_room_announce_events(tbx_room *room);

// joining.c
void tbx_handle_join(tbx_server *server, tbx_connection *connection, const tbx_control *join);
void tbx_send_match_list(const tbx_server *server, tbx_link *link);

// server.c. Saying goodbye closes the connection; its seat, if it has one, is then away.
TBX_PRINTF(4)
void tbx_say_bye(tbx_server *server, tbx_connection *connection, const char *code, const char *format, ...);
TBX_PRINTF(2) void tbx_room_log(const tbx_room *room, const char *format, ...);

#endif
