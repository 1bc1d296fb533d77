// Join tokens. An input is tried as a token, and then as a header's line and a payload, which are signed with
// the right secret so that the claims are reached.
#include "fuzz.h"
#include "secure/token/token.h"

#include <sodium.h>
#include <string.h>

enum { NOW = 1700000000, BASE64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING };

static char new_secret[] = "the secret that signs from today on",
            old_secret[] = "the one that is on its way out..";
static char *secret_list[] = {new_secret, old_secret};
static const tbx_texts secrets = {secret_list, TBX_COUNT(secret_list)};

static void append_encoded(tbx_bytes *token, tbx_span bytes) {
    size_t room = sodium_base64_encoded_len(bytes.size, BASE64);
    TBX_RESERVE(token, token->count + room);
    sodium_bin2base64((char *)token->items + token->count, room, bytes.data, bytes.size, BASE64);
    token->count += room - 1;
}

static tbx_bytes signed_token(tbx_span input, const char *secret) {
    const uint8_t *line_end = memchr(input.data, '\n', input.size);
    size_t header_size = line_end ? (size_t)(line_end - input.data) : 0;
    tbx_bytes token = {0};
    append_encoded(&token,
                   line_end ? (tbx_span){input.data, header_size} : tbx_span_of("{\"alg\":\"HS256\"}"));
    TBX_PUSH(&token, '.');
    append_encoded(&token, (tbx_span){input.data + header_size, input.size - header_size});

    uint8_t signature[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const uint8_t *)secret, strlen(secret));
    crypto_auth_hmacsha256_update(&state, token.items, token.count);
    crypto_auth_hmacsha256_final(&state, signature);
    TBX_PUSH(&token, '.');
    append_encoded(&token, (tbx_span){signature, sizeof signature});
    return token;
}

static tbx_token_status read_token(tbx_span token, tbx_claims *claims) {
    const char *reason = NULL;
    tbx_token_status status = tbx_token_read(token, &(tbx_token_check){&secrets, NOW}, claims, &reason);
    REQUIRE((status == TBX_TOKEN_VALID) == (reason == NULL));
    return status;
}

static bool is_printable(const char *text) {
    while (*text && (uint8_t)*text >= ' ' && *text != 0x7f) text++;
    return *text == 0;
}

static void check_claims(const tbx_claims *claims) {
    REQUIRE(claims->player[0] && claims->expires_at > NOW);
    REQUIRE(is_printable(claims->player) && is_printable(claims->name) && is_printable(claims->match) &&
            is_printable(claims->team));
    char *minted = tbx_token_mint(claims, new_secret);
    tbx_claims again;
    REQUIRE(read_token(tbx_span_of(minted), &again) == TBX_TOKEN_VALID);
    REQUIRE(strcmp(again.player, claims->player) == 0 && strcmp(again.name, claims->name) == 0 &&
            strcmp(again.match, claims->match) == 0 && strcmp(again.team, claims->team) == 0 &&
            again.spectate == claims->spectate && again.expires_at == claims->expires_at);
    free(minted);
}

// Flips one bit of the token. The signature picks which, so that every position is tried over many inputs.
static void check_altered(tbx_bytes *token, uint64_t choice) {
    tbx_claims claims;
    token->items[choice / 8 % token->count] ^= (uint8_t)(1U << choice % 8);
    REQUIRE(read_token(fuzz_span(token), &claims) == TBX_TOKEN_INVALID);
}

void fuzz_set_up(void) {
    tbx_bytes seed = signed_token(tbx_span_of("{\"sub\":\"ada\",\"exp\":1800000000}"), "another secret");
    fuzz_save_seed(&seed);
}

void fuzz_one(tbx_span input) {
    tbx_claims claims;
    REQUIRE(read_token(input, &claims) == TBX_TOKEN_INVALID);

    tbx_bytes token = signed_token(input, old_secret);
    if (read_token(fuzz_span(&token), &claims) == TBX_TOKEN_VALID) {
        check_claims(&claims);
        check_altered(&token, claims.fingerprint);
    }
    free(token.items);
}
