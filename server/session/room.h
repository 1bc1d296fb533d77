// What the parts of a worker's server share: its connections, its hosted matches, and their seats. A seat is
// a player or a spectator: it outlives a connection, for a while.
#ifndef TBX_SESSION_ROOM_H
#define TBX_SESSION_ROOM_H

#include "replay/recording.h"
#include "replication/setup_sender.h"
#include "replication/snapshot_sender.h"
#include "session/input_buffer.h"
#include "session/pending_result.h"
#include "session/sealing.h"

typedef struct {
    tbx_room *room;
    tbx_connection *connection; // NULL while it is away
    tbx_player *player;         // NULL for a spectator
    tbx_ref followed;           // by a spectator
    int64_t away_since;         // on the server's tick count
    int64_t epoch;              // counts its briefings
    bool streaming;             // the client has the latest
    bool is_spectator;
    tbx_setup_sender setup_sender;
    tbx_input_buffer inputs;
    tbx_snapshot_sender snapshots;
    int64_t late_reported;
    char name[TBX_MAX_NAME + 1];
    char account[TBX_MAX_LABEL + 1]; // who its token said it is; or empty
    uint8_t resume_key[TBX_RESUME_KEY_SIZE];
    tbx_source source; // that it joined from
} tbx_seat;

struct tbx_room {
    tbx_server *server;
    tbx_game_version *version;
    tbx_match *match;
    tbx_journal journal;
    tbx_recording *recording; // or NULL
    size_t events_recorded;   // of those that the match holds
    const tbx_level *setup_level;
    tbx_replica replica;
    TBX_ARRAY(tbx_seat *) seats;
    size_t people, spectators; // `people` are the seats with a player
    tbx_match_status reported_status;
    int64_t script_ns_reported;
    int64_t waits_until; // for players, on the server's tick count, where it was opened without one
    int64_t last_round, drained_at; // when draining: the round that may finish, and a tick to close at
    bool is_held;                   // paused by the host, so that no player may resume it
    char code[TBX_CODE_LENGTH + 1];
    bool is_private;
    tbx_pending_result pending;
    char round_id[TBX_ROUND_ID_SIZE]; // unique, unguessable, and fit for a file's name
};

// Messages of one sort: in messages times ticks a second, as of a tick.
typedef struct {
    int64_t owed, as_of;
} tbx_debt;

struct tbx_connection {
    tbx_link *link;
    tbx_sealing *sealing; // NULL unless it has said hello
    tbx_seat *seat;       // NULL before it joins
    size_t index;         // among the server's
    int64_t opened_at, heard_at;
    tbx_debt inputs, controls;
    tbx_source source;
    bool is_private; // its link is, or it is sealed
    tbx_bytes waiting_join;
};

struct tbx_server {
    tbx_hub *hub;
    const tbx_limits *limits;
    tbx_metrics *metrics;
    size_t worker;
    int64_t ticks;
    tbx_server_activity work;
    bool draining;
    int64_t closes_at; // all that is left, when draining
    TBX_ARRAY(tbx_room *) rooms;
    TBX_ARRAY(tbx_connection *) connections;
    tbx_handshakes handshakes;
    struct {
        TBX_ARRAY(tbx_connection *) waiting;
        int64_t owed_ns; // time spent on joins that ticks have yet to allow for
    } joins;
    tbx_snapshot_scratch scratch;
};

// room.c
tbx_room *tbx_room_open(tbx_server *server, const tbx_match_entry *entry);
void tbx_room_close(tbx_room *room, const char *code, const char *reason);
tbx_room *tbx_find_room(const tbx_server *server, const char *code);
void tbx_room_tick(tbx_room *room);
void tbx_room_balance_bots(tbx_room *room, size_t people_to_come);

// seat.c. Taking one gives NULL when the world has no room for another entity.
tbx_seat *tbx_seat_take(tbx_room *room, const tbx_join_request *request);
void tbx_seat_attach(tbx_seat *seat, tbx_connection *connection);
void tbx_seat_detach(tbx_seat *seat);
void tbx_seat_send_setup(tbx_seat *seat);
void tbx_seat_leave(tbx_seat *seat, const char *why);
void tbx_seat_free(tbx_seat *seat);
tbx_vec tbx_seat_centre(const tbx_seat *seat);

// announce.c
void tbx_room_fan_out_events(tbx_room *room);

// admission.c. These give false after refusing the client. The deed is a join, a handshake or a list.
bool tbx_admit_action(tbx_server *server, tbx_connection *connection, tbx_rate_action action);
bool tbx_admit(tbx_server *server, tbx_connection *connection, const tbx_control *join,
               tbx_join_request *request);

// join_queue.c. Joins get a quarter of the worker's time, and past that wait, in their order.
void tbx_join_queue_add(tbx_server *server, tbx_connection *connection, tbx_span join);
void tbx_join_queue_remove(tbx_server *server, const tbx_connection *connection);
void tbx_join_queue_tick(tbx_server *server);

// joining.c
void tbx_handle_join(tbx_server *server, tbx_connection *connection, const tbx_control *join);
void tbx_send_match_list(const tbx_server *server, tbx_link *link);

// messages.c. Expelling is a refusal that also costs the client its seat.
void tbx_take_message(tbx_server *server, tbx_connection *connection, tbx_span message);
void tbx_expel(tbx_server *server, tbx_connection *connection, tbx_refusal refusal, const char *reason);

// manage.c: what the host may do to matches
tbx_room *tbx_server_open_empty(tbx_server *server, const tbx_match_entry *entry, int64_t wait_s);
bool tbx_room_pause(tbx_room *room, bool paused); // fails outside a round
void tbx_seat_kick(tbx_seat *seat, const char *reason);
// Each match closes as its round ends, and at the latest after `timeout_s`. Set the hub's `draining` first.
void tbx_server_drain(tbx_server *server, int64_t timeout_s);
void tbx_seat_warn_of_drain(const tbx_seat *seat);
bool tbx_room_has_drained(tbx_room *room);

// report.c: keeping the directory and the meters up to date
void tbx_room_report(tbx_room *room);
void tbx_seat_report(tbx_seat *seat);

// server.c. These close the connection; its seat, if it has one, is then away. A refusal is also counted.
void tbx_send_off(tbx_server *server, tbx_connection *connection, const tbx_control *last_word);
void tbx_say_bye(tbx_server *server, tbx_connection *connection, const char *code, const char *reason);
TBX_PRINTF(4)
void tbx_refuse(tbx_server *server, tbx_connection *connection, tbx_refusal refusal, const char *format, ...);
TBX_PRINTF(3) void tbx_room_log(const tbx_room *room, tbx_log_topic topic, const char *format, ...);

#endif
