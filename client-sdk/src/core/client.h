// The client's state. All I/O goes through the transport.
#ifndef TBX_CORE_CLIENT_H
#define TBX_CORE_CLIENT_H

#include "base/error.h"
#include "core/predictor.h"
#include "core/transport.h"
#include "motion/riders.h"

typedef struct {
    tbx_listing info;
    char code[TBX_MAX_NAME + 1], level[TBX_MAX_LABEL + 1], title[TBX_MAX_LABEL + 1];
} tbx_held_listing;

// The events of one packet, still packed.
typedef struct {
    int64_t first;
    size_t count;
    tbx_bytes packed;
} tbx_event_run;

// What the public getters return. It is computed on first use, so a client that draws nothing pays nothing.
typedef struct {
    bool entities_fresh, players_fresh;
    double drawn_at, drawn_input_clock_time; // when entities were last placed
    TBX_ARRAY(tbx_entity_info) entities;
    tbx_bytes states; // what the entities' `state`s point into
    TBX_ARRAY(tbx_player_info) players;
    tbx_riders riders;
    tbx_team_info teams[TBX_MAX_TEAMS];
    tbx_match_info match;
} tbx_view;

struct tbx_client {
    tbx_transport *transport;
    bool is_simulated; // the transport is wrapped in a network simulator
    tbx_status status;
    char reason[512], reason_code[TBX_MAX_NAME + 1];
    char notice[256], notice_code[TBX_MAX_NAME + 1];
    double started_at, now; // `now` counts from the start
    tbx_stats stats;

    // The connection
    char *address;
    tbx_bytes greeting; // the first message
    double timeout;
    bool linked, leaving, listing;
    double heard_at, sent_at, give_up_at;
    char code[TBX_MAX_NAME + 1];
    tbx_bytes resume_key;
    char resume_text[TBX_MAX_NAME + 2 * TBX_RESUME_KEY_SIZE +
                     2]; // the code, a dot, and the key in hexadecimal
    double grace;
    double restarting_since; // the server said that it is restarting, and has not welcomed the client since;
                             // or 0
    uint16_t port;           // from the last redirect; 0 to use the address's port
    tbx_bytes ticket;        // presented once, at that port
    int redirects;           // since the last welcome

    // The snapshot stream. The old level is drawn until the first snapshot of the next one arrives.
    tbx_level_setup *setup, *next_setup;
    bool streaming; // this connection's snapshots are for `setup`
    int64_t ack, next_event;
    uint32_t ack_bits;
    bool ack_pending;
    int changes_this_update; // changes to `world` that prediction must be checked against
    tbx_client_world world;
    tbx_jitter_estimator delay;
    double drawn_time;       // in ticks
    int64_t last_frame_tick; // the newest snapshot at the last update
    tbx_input_clock input_clock;
    tbx_predictor predictor;
    char misprediction[TBX_DIFFERENCE_BYTES];

    TBX_ARRAY(tbx_event_run) early_events; // received out of order; sorted by `first`, descending
    tbx_held_events events;
    TBX_ARRAY(tbx_held_listing) listings;
    tbx_view view;
};

// connection.c
void tbx_connection_open(tbx_client *client);
void tbx_connection_receive(tbx_client *client);
void tbx_connection_watch(tbx_client *client);
bool tbx_connection_send(tbx_client *client, const tbx_control *message);
TBX_PRINTF(3) void tbx_connection_close(tbx_client *client, const char *code, const char *format, ...);

// stream.c
bool tbx_stream_receive(tbx_client *client, tbx_span packet); // fails on a malformed packet
void tbx_stream_advance(tbx_client *client, double elapsed);

#endif
