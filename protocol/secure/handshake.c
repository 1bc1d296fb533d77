// Both sides of the handshake, and the derivation of a connection's keys.
#include "secure/handshake.h"

#include <sodium.h>
#include <string.h>

enum { UP, DOWN, PROOF, FAREWELL, DERIVED_COUNT };

static const char *const cipher_names[TBX_CIPHER_COUNT] = {"chacha20poly1305", "aes256gcm"};

// The results of the two key exchanges: ephemeral with ephemeral, and the client's ephemeral key with the
// server's static key.
typedef struct {
    uint8_t ephemeral[2][TBX_KEY_SIZE], with_static[2][TBX_KEY_SIZE]; // by direction
} shared_secrets;

// AES takes half the time on a short message, but libsodium offers it only with CPU support.
static tbx_cipher cipher_for(tbx_span name) {
    bool aes = tbx_span_is(name, cipher_names[TBX_AES256_GCM]) && crypto_aead_aes256gcm_is_available();
    return aes ? TBX_AES256_GCM : TBX_CHACHA20_POLY1305;
}

// The client's hello is hashed as it was sent, so nothing in it can be changed on the way.
static void derive(const shared_secrets *shared, tbx_span hello, tbx_cipher cipher, bool as_server,
                   tbx_seals *seals, uint8_t proof[TBX_KEY_SIZE]) {
    uint8_t master[crypto_kdf_KEYBYTES], derived[DERIVED_COUNT][TBX_KEY_SIZE];
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof master);
    crypto_generichash_update(&state, (const uint8_t *)shared, sizeof *shared);
    crypto_generichash_update(&state, (const uint8_t *)cipher_names[cipher],
                              strlen(cipher_names[cipher]) + 1);
    crypto_generichash_update(&state, hello.data, hello.size);
    crypto_generichash_final(&state, master, sizeof master);
    for (uint64_t id = 0; id < DERIVED_COUNT; id++)
        crypto_kdf_derive_from_key(derived[id], TBX_KEY_SIZE, id, "tickbox1", master);

    *seals = (tbx_seals){.cipher = cipher};
    memcpy(seals->seal_key, derived[as_server ? DOWN : UP], TBX_KEY_SIZE);
    memcpy(seals->open_key, derived[as_server ? UP : DOWN], TBX_KEY_SIZE);
    memcpy(proof, derived[PROOF], TBX_KEY_SIZE);
    for (int index = 0; index < 4; index++) seals->farewell = seals->farewell << 8 | derived[FAREWELL][index];
    sodium_memzero(&state, sizeof state);
    sodium_memzero(master, sizeof master);
    sodium_memzero(derived, sizeof derived);
}

tbx_span tbx_handshake_begin(tbx_handshake *handshake, const uint8_t seed[TBX_KEY_SIZE], tbx_cipher wanted) {
    handshake->ephemeral = tbx_key_pair_from(seed);
    tbx_writer writer = TBX_WRITER(handshake->hello);
    tbx_write_control(
        &writer,
        &(tbx_control){TBX_MSG_HELLO, .version = TBX_PROTOCOL_VERSION,
                       .key = {handshake->ephemeral.public_key, TBX_KEY_SIZE},
                       .cipher = tbx_span_of(cipher_names[cipher_for(tbx_span_of(cipher_names[wanted]))])});
    handshake->hello_size = writer.size;
    return tbx_written(&writer);
}

static bool exchange_as_server(uint8_t keys[2][TBX_KEY_SIZE], const tbx_key_pair *own, tbx_span other) {
    return crypto_kx_server_session_keys(keys[UP], keys[DOWN], own->public_key, own->secret_key,
                                         other.data) == 0;
}

static bool exchange_as_client(uint8_t keys[2][TBX_KEY_SIZE], const tbx_key_pair *own, tbx_span other) {
    return other.size == TBX_KEY_SIZE && crypto_kx_client_session_keys(keys[DOWN], keys[UP], own->public_key,
                                                                       own->secret_key, other.data) == 0;
}

bool tbx_handshake_answer(const tbx_key_pair *identity, const uint8_t seed[TBX_KEY_SIZE], tbx_span hello,
                          tbx_writer *answer, tbx_seals *seals) {
    tbx_control asked;
    if (!tbx_read_control(hello, &asked) || asked.key.size != TBX_KEY_SIZE) return false;
    tbx_key_pair ephemeral = tbx_key_pair_from(seed);
    shared_secrets shared;
    bool sound = exchange_as_server(shared.ephemeral, &ephemeral, asked.key) &&
                 exchange_as_server(shared.with_static, identity, asked.key);
    if (sound) {
        uint8_t proof[TBX_KEY_SIZE];
        derive(&shared, hello, cipher_for(asked.cipher), true, seals, proof);
        tbx_write_control(answer, &(tbx_control){TBX_MSG_HELLO, .key = {ephemeral.public_key, TBX_KEY_SIZE},
                                                 .identity = {identity->public_key, TBX_KEY_SIZE},
                                                 .cipher = tbx_span_of(cipher_names[seals->cipher]),
                                                 .proof = {proof, sizeof proof}});
    }
    sodium_memzero(&ephemeral, sizeof ephemeral);
    sodium_memzero(&shared, sizeof shared);
    return sound;
}

bool tbx_handshake_finish(tbx_handshake *handshake, const tbx_control *answer, tbx_seals *seals) {
    shared_secrets shared;
    uint8_t proof[TBX_KEY_SIZE];
    bool sound = answer->proof.size == sizeof proof &&
                 exchange_as_client(shared.ephemeral, &handshake->ephemeral, answer->key) &&
                 exchange_as_client(shared.with_static, &handshake->ephemeral, answer->identity);
    if (sound) {
        derive(&shared, (tbx_span){handshake->hello, handshake->hello_size}, cipher_for(answer->cipher),
               false, seals, proof);
        sound = sodium_memcmp(proof, answer->proof.data, sizeof proof) == 0;
    }
    sodium_memzero(handshake, sizeof *handshake);
    sodium_memzero(&shared, sizeof shared);
    return sound;
}
