// The limits that a host may set. Each row becomes a flag of `tickbox serve`, and a member of tbx_limits.
#ifndef TBX_HUB_LIMITS_H
#define TBX_HUB_LIMITS_H

#include "wire/protocol.h"

enum {
    TBX_MAX_WORKERS = 64,
    TBX_CLIENTS_PER_WORKER = 3840, // ENet has 4,095 slots, and some must be free to answer joins with
};

// member, flag, value's name, default, lowest, highest, help
// clang-format off
#define TBX_LIMITS(ROW)                                                                                 \
    ROW(clients, "max-clients", "N", 0, 1, TBX_CLIENTS_PER_WORKER * TBX_MAX_WORKERS,                      \
        "Players and spectators at once (default 2048 a thread)")                                       \
    ROW(matches, "max-matches", "N", 1024, 1, 65536, "Matches at once")                                 \
    ROW(load, "max-load", "PERCENT", 90, 1, 100, "A thread this busy gets no new match; 100 is never")  \
    ROW(message_size, "max-message-size", "BYTES", TBX_MAX_PACKET, 64, TBX_MAX_PACKET,                  \
        "A message from a client")                                                                      \
    ROW(message_rate, "max-message-rate", "N", 120, 1, 100000, "A client's control messages a second")  \
    ROW(input_rate, "max-input-rate", "N", 1000, 10, 1000000, "A client's input packets a second")      \
    ROW(name_size, "max-name-size", "BYTES", TBX_MAX_NAME, 1, TBX_MAX_NAME, "A player's name")          \
    ROW(queued_bytes, "max-queued", "BYTES", 2 << 20, 128 << 10, 1 << 30,                               \
        "Waiting for a client that is slow to take it")                                                 \
    ROW(join_timeout_s, "join-timeout", "S", 10, 1, 3600, "From connecting to joining")                 \
    ROW(silence_timeout_s, "silence-timeout", "S", 5, 1, 25, "Silence from a client that has joined")   \
    ROW(half_open, "max-half-open", "N", 16384, 1, 1 << 17, "Unfinished UDP handshakes, a thread")      \
    ROW(half_open_timeout_s, "half-open-timeout", "S", 10, 1, 60, "To finish a UDP handshake")          \
    ROW(sockets, "max-sockets", "N", 2048, 1, 65536, "HTTP connections, besides the clients' own")      \
    ROW(header_size, "max-header-size", "BYTES", 16 << 10, 1 << 10, 32 << 10, "An HTTP request's head") \
    ROW(header_timeout_s, "header-timeout", "S", 5, 1, 600, "To send an HTTP request's head")           \
    ROW(address_half_open, "max-address-half-open", "N", 256, 1, 1 << 17,                               \
        "Unfinished UDP handshakes of one address, a thread")                                           \
    ROW(address_sockets, "max-address-sockets", "N", 256, 1, 65536,                                     \
        "HTTP connections of one address")                                                              \
    ROW(address_connections, "max-address-connections", "N", 128, 1, 65536, "Clients of one address")   \
    ROW(address_joins, "max-address-joins", "N", 300, 1, 1000000, "Joins a minute by one address")      \
    ROW(address_guesses, "max-address-guesses", "N", 20, 1, 1000000,                                    \
        "Wrong codes a minute from one address")
// clang-format on

#define TBX_LIMIT_MEMBER(member, ...) int64_t member;
typedef struct {
    TBX_LIMITS(TBX_LIMIT_MEMBER)
} tbx_limits;

#define TBX_LIMIT_DEFAULT(member, flag, value_name, preset, ...) .member = (preset),
#define TBX_DEFAULT_LIMITS ((tbx_limits){TBX_LIMITS(TBX_LIMIT_DEFAULT)})

enum { TBX_DEFAULT_CLIENTS_PER_WORKER = 2048 }; // where `clients` is 0

#endif
