// A server and its clients in one process, on a fake clock and a seeded bad network.
#ifndef TBX_TESTS_NET_H
#define TBX_TESTS_NET_H

#include "base/random.h"
#include "core/client.h"
#include "core/network_simulator.h"
#include "session/room.h"
#include "support/test.h"

typedef struct net net;
typedef struct peer peer;
typedef struct net_pipe net_pipe;

struct peer {
    tbx_transport transport; // the perfect network under the bad one
    net *net;
    net_pipe *pipe;
    tbx_transport *is_simulated;
    tbx_client *client;
    tbx_network_conditions *faults;
    tbx_random random;
    double frame_rate, next_frame, clock_rate, next_turn;
    void (*before_frame)(peer *self), (*after_frame)(peer *self);
    void *context;
    int garbled_down, garbled_up; // how many messages in a thousand are corrupted
    size_t largest_packet;
    void (*on_sent)(peer *self, tbx_channel channel,
                    tbx_span message); // by the server, even if it is then lost
};

struct net {
    uint64_t seed;
    tbx_random random;
    tbx_hub *hub;
    tbx_server *server;
    double now, next_tick, tick_rate;
    bool reliable; // whether their links say that they lose nothing, as a WebSocket does
    bool sealed;   // whether clients that join from now on encrypt
    // The server's clock moves on by `opening_ns` when a match opens, and by N µs when a rule prints "work
    // N".
    int64_t opening_ns, worked_ns;
    void (*after_tick)(net *self);
    void *context;
    TBX_ARRAY(peer *) peers;
    TBX_ARRAY(net_pipe *) pipes;
};

// `game` is the text of a game.lua, or the name of a bundled game.
net *net_open(const char *game, uint64_t seed, int64_t first_tick);
void net_close(net *self);

// At 60 frames a second, from a random moment. `options` may be NULL.
peer *net_join(net *self, const tbx_client_options *options, tbx_network_conditions faults);

void net_run(net *self, double seconds);

// Runs until every client is in the match, the round is being played, and the input clocks have settled.
void net_settle(net *self);

// Simulates a NAT rebinding: neither end hears the other on this connection again.
void net_change_port(peer *self);

// A `before_frame`: turns about twice a second, and holds each button half of the time.
void roam(peer *self);

tbx_room *net_room(const net *self);
const tbx_seat *seat_of(const peer *self);
tbx_entity *true_entity(const net *self, const char *name);
const tbx_entity *true_player(const peer *self);
const tbx_entity_info *drawn_player(const peer *self);
const tbx_entity_info *drawn_entity(const peer *self, const char *name); // or NULL
const tbx_stats *stats_of(const peer *self);

// 150 ms of latency, 30 ms of jitter and 10% loss in bursts, with some duplication and reordering.
extern const tbx_network_conditions bad_network;

// Fails with the seed and the time.
#define check(self, condition) ((condition) ? (void)0 : net_fail(self, #condition, __FILE__, __LINE__))
#define check_until(self, condition, seconds)                                              \
    do {                                                                                   \
        for (double until = (self)->now + (seconds); !(condition) && (self)->now < until;) \
            net_run(self, 0.004);                                                          \
        check(self, condition);                                                            \
    } while (0)
_Noreturn void net_fail(const net *self, const char *condition, const char *file, int line);

#endif
