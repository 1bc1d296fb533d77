// A hub with two workers, driven by the steps of a session, and real clients that can be plugged into it.
// The same steps always give the same codes, tickets and keys, so a recorded session plays again.
#ifndef TBX_TESTS_RIG_H
#define TBX_TESTS_RIG_H

#include "core/transport.h"
#include "secure/seal.h"
#include "session/server.h"
#include "steps.h"

enum { RIG_WORKERS = 2, RIG_WIRES = 8 };

// A step's subject picks the wire with its low bits. Its other bits are these flags.
enum { RIG_SECOND_WORKER = 8, RIG_WEBSOCKET = 16, RIG_LIMITED = 32, RIG_ON_PURPOSE = 64 };

typedef enum {
    RIG_CONNECT,
    RIG_SEND,   // sealed, after RIG_SEAL
    RIG_INJECT, // as it is
    RIG_SEAL,   // an honest handshake
    RIG_STALL,  // the client reads no more
    RIG_HANG_UP,
    RIG_TICK, // runs 1 + the subject's low four bits of ticks
    RIG_REQUIRE_TOKENS,
    RIG_DRAIN,
    RIG_EXPIRE, // expires every outstanding ticket
    RIG_ACTION_COUNT
} rig_action;

// What happens to a client.
typedef enum {
    CLIENT_START,   // afresh; it lists the matches if the subject is odd
    CLIENT_ARRIVAL, // the subject is its type, times the number of channels, plus its channel
    CLIENT_UPDATE,  // after the subject, squared, in milliseconds
    CLIENT_INPUT,
    CLIENT_REQUEST,
    CLIENT_ACTION_COUNT
} client_action;

typedef struct rig rig;

typedef struct {
    tbx_link link; // first, so that a tbx_link pointer casts to this
    tbx_server *server;
    tbx_connection *connection;
    bool is_stalled, is_sealed;
    size_t backlog;
    tbx_seals seals;
    tbx_bytes down, ticket; // CLIENT_ARRIVAL steps; and the ticket of a move that is due
    size_t moves_to;
} rig_wire;

typedef struct {
    tbx_transport transport; // first, so that a tbx_transport pointer casts to this
    rig *rig;
    tbx_client *client;
    uint8_t wire;
    tbx_bytes arrivals, heard; // the arrivals being read; and every arrival and update so far
    tbx_span unread;
} rig_player;

struct rig {
    tbx_hub *hub;
    tbx_game_version *version;
    tbx_server *servers[RIG_WORKERS];
    rig_wire wires[RIG_WIRES];
    int64_t ticks, skipped_ms; // the hub's clock is the sum of both
    uint64_t draws[64];        // random draws, counted by size so that each size is independent
    rig_player honest_player;  // an honest player on the last wire, which no step can name
    tbx_bytes recorded_steps;  // the steps so far
};

extern const char RIG_TOKEN[];

// The game must outlive it. The recorder may be NULL.
rig *rig_open(const tbx_game *game, struct tbx_recorder *recorder);
void rig_close(rig *self);
void rig_take(rig *self, fuzz_step step);

void rig_plug(rig *self, rig_player *player, uint8_t wire, const tbx_client_options *options);
void rig_update(rig_player *player);
void rig_unplug(rig_player *player);

// sessions.c: plays some honest sessions, and shows each to `save` at its end. Either may be NULL.
void rig_play_sessions(const tbx_game *game, struct tbx_recorder *recorder,
                       void (*save)(rig *self, rig_player *player));

#endif
