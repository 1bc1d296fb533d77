// The exchange of `hello`s that gives a connection its keys, in one round trip. Each end brings a fresh key
// pair, so a recording can be neither replayed nor read later; the server also proves its lasting key.
#ifndef TBX_SECURE_HANDSHAKE_H
#define TBX_SECURE_HANDSHAKE_H

#include "secure/seal.h"
#include "wire/control.h"

enum { TBX_MAX_HELLO = 192 };

// The client's half, between its hello and the server's.
typedef struct {
    tbx_key_pair fresh;
    uint8_t hello[TBX_MAX_HELLO];
    size_t hello_size;
} tbx_handshake;

// Each `seed` is unguessable, and used once.

// Gives the hello to send. It asks for the `wanted` cipher, if this CPU has it.
tbx_span tbx_handshake_begin(tbx_handshake *handshake, const uint8_t seed[TBX_KEY_SIZE], tbx_cipher wanted);

// The server's part: writes its own hello. Fails on a malformed one.
bool tbx_handshake_answer(const tbx_key_pair *identity, const uint8_t seed[TBX_KEY_SIZE], tbx_span hello,
                          tbx_writer *answer, tbx_seals *seals);

// Succeeds only if the server holds the secret half of `answer->identity`, and heard our hello unaltered.
// Whether that is the key to trust is for the caller to say. Wipes the handshake.
bool tbx_handshake_finish(tbx_handshake *handshake, const tbx_control *answer, tbx_seals *seals);

#endif
