// Sealed messages: encrypted, authenticated, and accepted at most once. docs/protocol.md has the format.
#ifndef TBX_SECURE_SEAL_H
#define TBX_SECURE_SEAL_H

#include "secure/keys.h"
#include "wire/protocol.h"
#include "wire/unpack.h"

enum { TBX_SEAL_OVERHEAD = 21 }; // at most; a byte less on a short message

typedef enum { TBX_CHACHA20_POLY1305, TBX_AES256_GCM, TBX_CIPHER_COUNT } tbx_cipher;

typedef struct {
    uint64_t next; // one past the highest number opened
    uint64_t seen; // bit n: `next` - 1 - n was opened
} tbx_replay_window;

// The keys and counters of one end of a connection. It holds raw keys, to fit two cache lines: AES's expanded
// keys would take sixteen, and measure no faster.
typedef struct {
    uint8_t seal_key[TBX_KEY_SIZE], open_key[TBX_KEY_SIZE];
    uint64_t sent[TBX_CHANNEL_COUNT];
    tbx_replay_window windows[TBX_CHANNEL_COUNT];
    tbx_cipher cipher;
    uint32_t farewell; // a secret sent with the client's disconnect, which ENet does not authenticate
} tbx_seals;

// `out` has room for the message and TBX_SEAL_OVERHEAD. The message is at most TBX_MAX_CONTROL.
tbx_span tbx_seal(tbx_seals *seals, tbx_channel channel, tbx_span message, uint8_t *out);

typedef enum {
    TBX_UNSEALED,
    TBX_SEAL_REJECTED, // forged, altered, replayed or too large: drop it; nothing has changed
    TBX_SEAL_SKIPPED,  // genuine, but a control message before it was suppressed: give up the connection
} tbx_unsealing;

typedef struct {
    tbx_channel channel;
    tbx_span bytes;
} tbx_unsealed;

tbx_unsealing tbx_unseal(tbx_seals *seals, tbx_span sealed, uint8_t *out, size_t capacity,
                         tbx_unsealed *message);

#endif
