// The constants of the wire protocol. docs/protocol.md describes it in full.
#ifndef TBX_WIRE_PROTOCOL_H
#define TBX_WIRE_PROTOCOL_H

#include <stdint.h>

enum {
    TBX_PROTOCOL_VERSION = 1,
    TBX_DEFAULT_PORT = 7777,
    // The stream makes ENet's own pings needless. Its default of 500 costs 7% more datagrams.
    TBX_PING_MS = 5000,

    TBX_MAX_PACKET = 1200, // a snapshot, or anything that a client sends: one datagram, with room to seal it
    TBX_MAX_CONTROL = 32768, // a control message from the server
    TBX_MAX_NAME = 32,       // bytes in the name of a player, kind, button, team or event
    TBX_MAX_LABEL = 64,      // bytes in the name of an object, game or level
    TBX_MAX_DATA = 512,      // packed bytes of a game's own: an event's data, or the match's values
    TBX_MAX_ENTITY_DATA = 256,
    TBX_MAX_PRIVATE_DATA = 768,
    TBX_MAX_CLIENT_DATA = 256, // join options, or a message's data
    TBX_MAX_ENTITIES = 65536,
    TBX_MAX_PLAYERS = 1024,
    TBX_MAX_TEAMS = 8,
    TBX_MAX_CONTROLLERS = 32,
    TBX_MAX_CONTROLLER_MODULES = 64,
    TBX_MAX_CONTROLLER_BYTES = 64 << 10,
    TBX_MAX_WALLS_SENT = (1 << 20) + TBX_MAX_ENTITIES, // a level's, and those among the game's objects
    TBX_MAX_WAYPOINTS = 1 << 20,                       // over all of a game's paths
    TBX_CODE_LENGTH = 6,
    TBX_RESUME_KEY_SIZE = 16,
    TBX_TICKET_SIZE = 16,
    TBX_MAX_TOKEN = 768, // so that a join, with its options, is one packet
};

// The channels are separate, so that a lost control message delays no snapshot.
typedef enum { TBX_CHANNEL_CONTROL, TBX_CHANNEL_STREAM, TBX_CHANNEL_COUNT } tbx_channel;

typedef enum { TBX_LOBBY, TBX_COUNTDOWN, TBX_PLAYING, TBX_PAUSED, TBX_GAME_OVER, TBX_STATE_COUNT } tbx_state;
extern const char *const tbx_state_names[TBX_STATE_COUNT];

// Ticks and sequence numbers are 64 bits wide at both ends, and 16 on the wire.
static inline int64_t tbx_shorten(int64_t number) {
    return (int64_t)((uint64_t)number & 0xffff);
}

// The number nearest to `near` that shortens to `low`.
static inline int64_t tbx_lengthen(int64_t low, int64_t near) {
    return near + tbx_shorten(low - near + 0x8000) - 0x8000;
}

#endif
