// Encrypts and decrypts messages, and rejects replayed ones.
#include "secure/seal.h"

#include <assert.h>
#include <sodium.h>

enum {
    BIN_8 = 0xc4,
    BIN_16 = 0xc5,
    LABEL_SIZE = 2, // the channel in one bit, and the low bits of the message's number
    NUMBER_BITS = 15,
    NUMBER_MASK = (1 << NUMBER_BITS) - 1,
    TAG_SIZE = 16,
    NONCE_SIZE = 12,
    WINDOW = 64,
};
_Static_assert(TBX_SEAL_OVERHEAD == 3 + LABEL_SIZE + TAG_SIZE && TBX_CHANNEL_COUNT == 2, "the format");

// Each direction has its own key, so no nonce is used twice with one.
static void make_nonce(uint8_t nonce[NONCE_SIZE], tbx_channel channel, uint64_t number) {
    for (int index = 0; index < 4; index++) nonce[index] = index == 0 ? (uint8_t)channel : 0;
    for (int index = 0; index < 8; index++) nonce[4 + index] = (uint8_t)(number >> 8 * index);
}

static uint8_t *put_short(uint8_t *at, size_t value) {
    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
    return at + 2;
}

static size_t short_at(const uint8_t *at) {
    return (size_t)at[0] << 8 | at[1];
}

tbx_span tbx_seal(tbx_seals *seals, tbx_channel channel, tbx_span message, uint8_t *out) {
    assert(message.size <= TBX_MAX_CONTROL);
    uint64_t number = seals->sent[channel]++;
    size_t size = LABEL_SIZE + message.size + TAG_SIZE;
    uint8_t nonce[NONCE_SIZE], *body = put_short(out, BIN_8 << 8 | size);
    if (size > UINT8_MAX) {
        out[0] = BIN_16;
        body = put_short(out + 1, size);
    }
    make_nonce(nonce, channel, number);
    (seals->cipher == TBX_AES256_GCM ? crypto_aead_aes256gcm_encrypt
                                     : crypto_aead_chacha20poly1305_ietf_encrypt)(
        put_short(body, (size_t)channel << NUMBER_BITS | (number & NUMBER_MASK)), NULL, message.data,
        message.size, NULL, 0, NULL, nonce, seals->seal_key);
    return (tbx_span){out, (size_t)(body - out) + size};
}

// Returns the body, or an empty span unless the message is exactly one msgpack bin.
static tbx_span body_of(tbx_span sealed) {
    if (sealed.size >= 2 && sealed.data[0] == BIN_8 && sealed.data[1] == sealed.size - 2)
        return (tbx_span){sealed.data + 2, sealed.size - 2};
    if (sealed.size >= 3 && sealed.data[0] == BIN_16 && short_at(sealed.data + 1) == sealed.size - 3)
        return (tbx_span){sealed.data + 3, sealed.size - 3};
    return (tbx_span){0};
}

// Expands a message number from its low bits. A number older than the window expands to a later one, and so
// fails to decrypt.
static uint64_t full_number(const tbx_replay_window *window, size_t low) {
    uint64_t oldest = window->next > WINDOW ? window->next - WINDOW : 0;
    return oldest + ((low - oldest) & NUMBER_MASK);
}

static bool was_seen(const tbx_replay_window *window, uint64_t number) {
    return number < window->next && (window->seen >> (window->next - 1 - number) & 1);
}

static void mark_seen(tbx_replay_window *window, uint64_t number) {
    if (number >= window->next) {
        uint64_t advance = number + 1 - window->next;
        window->seen = advance < WINDOW ? window->seen << advance : 0;
        window->next = number + 1;
    }
    window->seen |= UINT64_C(1) << (window->next - 1 - number);
}

tbx_unsealing tbx_unseal(tbx_seals *seals, tbx_span sealed, uint8_t *out, size_t capacity,
                         tbx_unsealed *message) {
    tbx_span body = body_of(sealed);
    if (body.size < LABEL_SIZE + TAG_SIZE || body.size - LABEL_SIZE - TAG_SIZE > capacity)
        return TBX_SEAL_REJECTED;
    tbx_channel channel = (tbx_channel)(short_at(body.data) >> NUMBER_BITS);
    tbx_replay_window *window = &seals->windows[channel];
    uint64_t number = full_number(window, short_at(body.data));
    if (was_seen(window, number)) return TBX_SEAL_REJECTED;

    uint8_t nonce[NONCE_SIZE];
    make_nonce(nonce, channel, number);
    if ((seals->cipher == TBX_AES256_GCM ? crypto_aead_aes256gcm_decrypt
                                         : crypto_aead_chacha20poly1305_ietf_decrypt)(
            out, NULL, NULL, body.data + LABEL_SIZE, body.size - LABEL_SIZE, NULL, 0, nonce,
            seals->open_key) != 0)
        return TBX_SEAL_REJECTED;
    if (channel == TBX_CHANNEL_CONTROL && number != window->next) return TBX_SEAL_SKIPPED;
    mark_seen(window, number);
    *message = (tbx_unsealed){channel, {out, body.size - LABEL_SIZE - TAG_SIZE}};
    return TBX_UNSEALED;
}
