// The session's private types: a worker's connections, its rooms and their seats. A room is a hosted match. A
// seat is a player or a spectator, and outlives its connection for a grace period.
#ifndef TBX_SESSION_ROOM_H
#define TBX_SESSION_ROOM_H

#include "base/rate_limiter.h"
#include "replay/recording.h"
#include "replication/setup_sender.h"
#include "replication/snapshot_sender.h"
#include "session/admin_ops.h"
#include "session/backoff.h"
#include "session/input_buffer.h"
#include "session/keeping.h"
#include "session/pending_result.h"
#include "session/sealing.h"
#include "session/waits.h"

#define TBX_JOINED_ELSEWHERE "your account has joined from somewhere else"

// What the store has been given of a player's saved value.
typedef struct {
    tbx_lease *lease; // NULL where nothing is kept
    tbx_revision revision;
    uint64_t changes; // the player's `saved_changes`, as of `revision`
    int64_t due_at;   // the server tick from which it may be written again
} tbx_saving;

typedef struct tbx_seating tbx_seating;

struct tbx_seat {
    tbx_room *room;
    tbx_connection *connection; // NULL while it is away
    tbx_player *player;         // NULL for a spectator
    tbx_ref followed;           // by a spectator
    int64_t away_until;         // on the server's tick count
    int64_t epoch;              // counts the setups sent to it
    bool streaming;             // the client has the latest setup
    bool is_spectator;
    int simulation; // the version that its client has
    tbx_setup_sender setup_sender;
    tbx_input_buffer inputs;
    tbx_snapshot_sender snapshots;
    tbx_backoff backoff;
    int64_t late_reported;
    struct {
        tbx_bytes bytes;
        size_t taken, count; // leading bytes that were delivered; messages that were not
    } messages;
    tbx_rate_limiter chat_limiter;
    bool is_leaving; // it goes once its messages are delivered
    char name[TBX_MAX_NAME + 1];
    char account[TBX_MAX_LABEL + 1]; // the token's player id, or empty
    uint8_t resume_key[TBX_RESUME_KEY_SIZE];
    tbx_source source; // that it joined from
    tbx_saving saving;
    int64_t number;         // names it in the match's file
    bool is_revived;        // and its client has yet to say which events it has had
    size_t restored_events; // that it was revived with
};

struct tbx_room {
    tbx_server *server;
    tbx_game_version *version;
    tbx_match *match;
    tbx_journal journal;
    tbx_recording *recording; // or NULL
    size_t events_recorded;   // how many of the match's events are recorded
    const tbx_level *setup_level;
    tbx_replica replica;
    TBX_ARRAY(tbx_seat *) seats;
    size_t people, spectators; // `people` are the seats with a player
    tbx_match_status reported_status;
    int64_t script_ns_reported;
    int64_t waits_until;            // the match's tick until which it stays open with no player
    int64_t last_round, drained_at; // when draining: the last round, and the tick to close at
    bool is_held;                   // paused by the host, so that no player may resume it
    char code[TBX_CODE_LENGTH + 1];
    bool is_private;
    tbx_waits waits;
    struct {
        int64_t cost_ns, debt_ns; // a tick's usual time; time taken beyond its share
        int64_t sat_out;          // the worker's ticks since its last
    } time;
    struct {
        size_t waiting, turn; // in all of its seats; the seat that was served last
        int64_t recent_ns;    // time spent on them, fading
        int64_t event_bytes;  // of the events that they caused, times the tick rate; each tick subtracts
    } messages;
    tbx_pending_result pending;
    tbx_keeping keeping;
    int64_t seats_taken;              // ever
    char round_id[TBX_ROUND_ID_SIZE]; // unique, unguessable, and fit for a file's name
};

struct tbx_connection {
    tbx_link *link;
    tbx_sealing *sealing; // NULL unless the client sent a `hello`
    tbx_seat *seat;       // NULL before it joins
    size_t index;         // in the server's `connections`
    int64_t opened_at, heard_at;
    tbx_rate_limiter input_limiter, control_limiter;
    tbx_source source;
    bool is_private; // its link is private, or it is encrypted
    tbx_bytes waiting_join;
    tbx_seating *seating; // while its saved value loads
};

struct tbx_server {
    tbx_hub *hub;
    const tbx_limits *limits;
    tbx_metrics *metrics;
    size_t worker;
    int64_t ticks;
    tbx_server_activity activity;
    bool draining;
    int64_t closes_at; // when draining, the tick at which every room closes
    TBX_ARRAY(tbx_room *) rooms;
    TBX_ARRAY(tbx_connection *) connections;
    TBX_ARRAY(tbx_connection *) arriving;
    tbx_handshakes handshakes;
    struct {
        TBX_ARRAY(tbx_connection *) waiting;
        int64_t used_ns; // time spent on joins; each tick subtracts its budget
    } joins;
    struct {
        int64_t used_ns, budget_ns; // as for joins
    } messages;
    int64_t checkpointed_at; // the tick of the last checkpoint, since a tick has time for only one
    int64_t heavy_debt_ns;   // time that the heavy rooms together took beyond their shares
    tbx_snapshot_scratch scratch;
};

// room.c
tbx_room *tbx_room_open(tbx_server *server, const tbx_match_entry *entry);
void tbx_room_close(tbx_room *room, const char *code, const char *reason);
void tbx_room_tick(tbx_room *room);
void tbx_room_suspend(
    tbx_room *room); // for a restart: it keeps its file, and its clients are told to come back
// The steps of those that a revival also takes. A new room has no match.
tbx_room *tbx_room_new(tbx_server *server, const tbx_match_entry *entry);
tbx_match_options tbx_room_match_options(tbx_room *room);
void tbx_room_finish_tick(tbx_room *room);
void tbx_room_free(tbx_room *room);
void tbx_room_balance_bots(tbx_room *room, size_t people_to_come);

// snapshots.c
void tbx_room_send_snapshots(tbx_room *room);

// seat.c. tbx_seat_take returns NULL when the world has no room for another entity.
tbx_seat *tbx_seat_take(tbx_room *room, const tbx_join_request *request, tbx_lease *lease);
void tbx_seat_add(tbx_seat *seat);            // to its room
void tbx_seat_remove(tbx_seat *seat);         // once its player has left the match
void tbx_seat_forget_events(tbx_seat *seat);  // for a new client, which numbers them from 0
int64_t tbx_seat_grace(const tbx_seat *seat); // in ticks
void tbx_seat_attach(tbx_seat *seat, tbx_connection *connection, int simulation);
void tbx_seat_detach(tbx_seat *seat);
void tbx_seat_send_setup(tbx_seat *seat);
void tbx_seat_leave(tbx_seat *seat, const char *why);
void tbx_seat_quit(tbx_seat *seat); // leaves by choice, once its messages are delivered
void tbx_seat_free(tbx_seat *seat);
tbx_viewpoint tbx_seat_viewpoint(const tbx_seat *seat);

// event_fanout.c
void tbx_room_fan_out_events(tbx_room *room);

// admission.c. These return false after refusing the client. The action is a join, a handshake or a list.
bool tbx_admit_action(tbx_server *server, tbx_connection *connection, tbx_rate_action action);
bool tbx_admit(tbx_server *server, tbx_connection *connection, const tbx_control *join,
               tbx_join_request *request);

// join_queue.c. Joins may use a quarter of the worker's time. Past that they wait, in order.
void tbx_join_queue_add(tbx_server *server, tbx_connection *connection, tbx_span join);
void tbx_join_queue_remove(tbx_server *server, const tbx_connection *connection);
void tbx_join_queue_tick(tbx_server *server);

// joining.c
void tbx_handle_join(tbx_server *server, tbx_connection *connection, const tbx_control *join);
void tbx_send_match_list(const tbx_server *server, tbx_link *link);

// seating.c. tbx_seating_finish_one returns false if every arriving client must wait longer.
void tbx_seating_begin(tbx_server *server, tbx_connection *connection, const tbx_join_request *request,
                       const tbx_match_entry *entry);
bool tbx_seating_finish_one(tbx_server *server);
void tbx_seating_cancel(tbx_server *server, tbx_connection *connection);

// saving.c. tbx_load_saved returns NULL where nothing is kept.
tbx_lease *tbx_load_saved(const tbx_room *room, const char *account);
tbx_revision tbx_new_seat_revision(const tbx_hub *hub);
void tbx_room_save(tbx_room *room);
void tbx_room_save_with_result(tbx_room *room, tbx_result *result);
void tbx_seat_save_last(tbx_seat *seat, const tbx_bytes *value, uint64_t changes);

// scheduler.c. Runs the rooms' waiting messages and their ticks.
void tbx_schedule_rooms(tbx_server *server);

// message_queue.c. The message is a player's `message`, `ready` or `pause`. Adding it may remove the seat.
void tbx_message_queue_add(tbx_seat *seat, const tbx_control *message);
void tbx_message_queue_tick(tbx_server *server, int64_t budget_ns);

// messages.c
void tbx_handle_message(tbx_server *server, tbx_connection *connection, tbx_span message);

// admin_ops.c
void tbx_seat_kick(tbx_seat *seat, const char *reason);
void tbx_seat_warn_of_drain(const tbx_seat *seat);
bool tbx_room_has_drained(tbx_room *room);

// report.c. These update the directory and the metrics.
void tbx_room_report(tbx_room *room);
void tbx_seat_report(tbx_seat *seat);

// server.c. Disconnecting sends a last message and closes the connection. Its seat, if any, is then away.
void tbx_disconnect_with(tbx_server *server, tbx_connection *connection, const tbx_control *last_message);
void tbx_disconnect(tbx_server *server, tbx_connection *connection, const char *code, const char *reason);
TBX_PRINTF(3) void tbx_room_log(const tbx_room *room, tbx_log_topic topic, const char *format, ...);

#endif
