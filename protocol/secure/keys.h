// X25519 key pairs, and their forms as text.
#ifndef TBX_SECURE_KEYS_H
#define TBX_SECURE_KEYS_H

#include <stdbool.h>
#include <stdint.h>

enum { TBX_KEY_SIZE = 32, TBX_KEY_TEXT_SIZE = 2 * TBX_KEY_SIZE + 1 };

typedef struct {
    uint8_t public_key[TBX_KEY_SIZE], secret_key[TBX_KEY_SIZE];
} tbx_key_pair;

// The seed must be cryptographically random, and is as secret as the key.
tbx_key_pair tbx_key_pair_from(const uint8_t seed[TBX_KEY_SIZE]);

// The text is hexadecimal. Reading skips white space.
char *tbx_key_to_text(const uint8_t key[TBX_KEY_SIZE], char text[TBX_KEY_TEXT_SIZE]);
bool tbx_key_from_text(const char *text, uint8_t key[TBX_KEY_SIZE]);

#endif
