// Derives key pairs, and converts keys to and from hexadecimal.
#include "secure/keys.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

tbx_key_pair tbx_key_pair_from(const uint8_t seed[TBX_KEY_SIZE]) {
    // Every session starts here, so libsodium has chosen its code for this CPU before anything is sealed.
    if (sodium_init() < 0) abort();
    tbx_key_pair pair;
    crypto_kx_seed_keypair(pair.public_key, pair.secret_key, seed);
    return pair;
}

char *tbx_key_to_text(const uint8_t key[TBX_KEY_SIZE], char text[TBX_KEY_TEXT_SIZE]) {
    return sodium_bin2hex(text, TBX_KEY_TEXT_SIZE, key, TBX_KEY_SIZE);
}

bool tbx_key_from_text(const char *text, uint8_t key[TBX_KEY_SIZE]) {
    size_t size;
    return sodium_hex2bin(key, TBX_KEY_SIZE, text, strlen(text), " \t\r\n", &size, NULL) == 0 &&
           size == TBX_KEY_SIZE;
}
