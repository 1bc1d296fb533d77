// The exchange of `hello`s that gives a connection its keys, in one round trip. Each end uses an ephemeral
// key pair, so a recording can be neither replayed nor decrypted later. The server also proves its static
// key.
#ifndef TBX_SECURE_HANDSHAKE_H
#define TBX_SECURE_HANDSHAKE_H

#include "secure/seal.h"
#include "wire/control.h"

enum { TBX_MAX_HELLO = 192 };

// The client's state between sending its hello and receiving the server's.
typedef struct {
    tbx_key_pair ephemeral;
    uint8_t hello[TBX_MAX_HELLO];
    size_t hello_size;
} tbx_handshake;

// Each `seed` must be cryptographically random, and used once.

// Returns the hello to send. It asks for the `wanted` cipher, if this CPU supports it.
tbx_span tbx_handshake_begin(tbx_handshake *handshake, const uint8_t seed[TBX_KEY_SIZE], tbx_cipher wanted);

// The server's side: reads the client's hello and writes its own. Fails if the client's is malformed.
bool tbx_handshake_answer(const tbx_key_pair *identity, const uint8_t seed[TBX_KEY_SIZE], tbx_span hello,
                          tbx_writer *answer, tbx_seals *seals);

// Succeeds only if the server holds the secret key of `answer->identity`, and received our hello unaltered.
// The caller decides whether to trust that key. Wipes the handshake.
bool tbx_handshake_finish(tbx_handshake *handshake, const tbx_control *answer, tbx_seals *seals);

#endif
