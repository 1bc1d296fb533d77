// Verifies and mints join tokens.
#include "secure/token/token.h"

#include "text/printable.h"
#include "wire/control.h"

#include <jansson.h>
#include <math.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

enum {
    BASE64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING,
    SIGNATURE_SIZE = crypto_auth_hmacsha256_BYTES,
    CLOCK_SKEW_SECONDS = 5, // many libraries set "nbf" to the present, by a clock that may be ahead of ours
    SERIAL_SIZE = 12,
};
enum { HEADER, PAYLOAD, SIGNATURE, PART_COUNT };

static const double LATEST_TIME = 0x1p53;
static const char *const MALFORMED = "the token is malformed: expected a JSON Web Token";

typedef struct {
    const char *key, *fault;
    size_t offset, most;
} text_claim;

static const text_claim text_claims[] = {
    {"sub", "the token's \"sub\" must be printable text of at most 64 bytes, or an integer",
     offsetof(tbx_claims, player), TBX_MAX_LABEL},
    {"name", "the token's \"name\" must be printable text", offsetof(tbx_claims, name), TBX_MAX_NAME},
    {"match", "the token's \"match\" must be printable text of at most 32 bytes", offsetof(tbx_claims, match),
     TBX_MAX_NAME},
    {"team", "the token's \"team\" must be printable text of at most 32 bytes", offsetof(tbx_claims, team),
     TBX_MAX_NAME},
};

static void sign(uint8_t signature[SIGNATURE_SIZE], tbx_span text, const char *secret) {
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const uint8_t *)secret, strlen(secret));
    crypto_auth_hmacsha256_update(&state, text.data, text.size);
    crypto_auth_hmacsha256_final(&state, signature);
}

static bool split(tbx_span token, tbx_span parts[PART_COUNT]) {
    size_t part = 0;
    parts[0] = (tbx_span){token.data, 0};
    for (size_t index = 0; index < token.size; index++) {
        if (token.data[index] > 0x7f) return false; // libsodium 1.0.18 takes these for base64
        if (token.data[index] != '.')
            parts[part].size++;
        else if (++part < PART_COUNT)
            parts[part] = (tbx_span){token.data + index + 1, 0};
        else
            return false;
    }
    return part == SIGNATURE;
}

static bool decode(tbx_span part, uint8_t *bytes, size_t capacity, size_t *size) {
    return sodium_base642bin(bytes, capacity, (const char *)part.data, part.size, NULL, size, NULL, BASE64) ==
           0;
}

static json_t *decode_object(tbx_span part) {
    uint8_t text[TBX_MAX_TOKEN];
    size_t size;
    if (!decode(part, text, sizeof text, &size)) return NULL;
    json_t *value = json_loadb((const char *)text, size, JSON_REJECT_DUPLICATES, NULL);
    if (json_is_object(value)) return value;
    json_decref(value);
    return NULL;
}

// These return what is wrong, or NULL.

static const char *check_header(tbx_span part) {
    json_t *header = decode_object(part);
    if (!header) return MALFORMED;
    const char *algorithm = json_string_value(json_object_get(header, "alg")), *fault = NULL;
    if (!algorithm || strcmp(algorithm, "HS256") != 0)
        fault = "the token's algorithm (\"alg\") must be HS256";
    else if (json_object_get(header, "crit"))
        fault = "the token needs an extension (\"crit\") that this server does not have";
    json_decref(header);
    return fault;
}

static const char *check_signature(const tbx_span parts[PART_COUNT], const tbx_texts *secrets,
                                   uint64_t *fingerprint) {
    uint8_t given[TBX_MAX_TOKEN], expected[SIGNATURE_SIZE];
    size_t size;
    if (!decode(parts[SIGNATURE], given, sizeof given, &size)) return MALFORMED;
    tbx_span text = {parts[HEADER].data, parts[HEADER].size + 1 + parts[PAYLOAD].size};
    TBX_EACH (char *, secret, secrets) {
        sign(expected, text, *secret);
        if (size != SIGNATURE_SIZE || sodium_memcmp(given, expected, SIGNATURE_SIZE) != 0) continue;
        memcpy(fingerprint, expected, sizeof *fingerprint);
        return NULL;
    }
    return "the token's signature is wrong: it was altered, or signed with another secret";
}

// A null claim counts as absent, because backends often write null for one.
static const json_t *claim_at(const json_t *payload, const char *key) {
    const json_t *value = json_object_get(payload, key);
    return json_is_null(value) ? NULL : value;
}

static const char *read_texts(const json_t *payload, tbx_claims *claims) {
    for (const text_claim *claim = text_claims; claim < text_claims + TBX_COUNT(text_claims); claim++) {
        const json_t *value = claim_at(payload, claim->key);
        const char *text = json_string_value(value);
        char *field = (char *)claims + claim->offset;
        if (json_is_integer(value) && field == claims->player)
            snprintf(field, claim->most + 1, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        else if (text && (strlen(text) <= claim->most || field == claims->name) &&
                 tbx_is_printable(text, strlen(text)))
            tbx_span_copy(field, claim->most + 1, tbx_span_of(text));
        else if (value)
            return claim->fault;
    }
    return claims->player[0] ? NULL : "the token names no player: \"sub\" is missing";
}

// JavaScript's and Java's clocks count milliseconds. Read as seconds, those of 2017 to 2286 would lie past
// the year 49,000. The usual values for "never" lie outside that range.
static bool is_in_milliseconds(const json_t *time) {
    return json_number_value(time) >= 1.5e12 && json_number_value(time) < 1e13;
}

static double seconds_of(const json_t *time) {
    return json_number_value(time) / (is_in_milliseconds(time) ? 1000 : 1);
}

bool tbx_is_audience(const char *text) {
    return text[0] && strlen(text) <= TBX_MAX_TOKEN_AUDIENCE && tbx_is_printable(text, strlen(text));
}

static bool names_audience(const json_t *claim, const char *audience) {
    for (size_t index = 0; index < json_array_size(claim); index++)
        if (json_is_string(json_array_get(claim, index)) &&
            names_audience(json_array_get(claim, index), audience))
            return true;
    return json_is_string(claim) && strcmp(json_string_value(claim), audience) == 0;
}

static const char *read_claims(const json_t *payload, const tbx_token_check *check, tbx_claims *claims) {
    const json_t *expiry = claim_at(payload, "exp"), *start = claim_at(payload, "nbf"),
                 *spectate = claim_at(payload, "spectate");
    if (!expiry) return "the token has no expiry: \"exp\" is missing";
    if (!json_is_number(expiry) || (start && !json_is_number(start)))
        return "the token's \"exp\" and \"nbf\" must be numbers of seconds";
    if (start && seconds_of(start) > (double)check->now + CLOCK_SKEW_SECONDS)
        return "the token is not valid yet (\"nbf\")";
    if (spectate && !json_is_boolean(spectate)) return "the token's \"spectate\" must be true or false";
    if (check->audience && !names_audience(claim_at(payload, "aud"), check->audience))
        return "the token is for another audience (\"aud\")";
    claims->is_in_milliseconds = is_in_milliseconds(expiry);
    claims->spectate = json_is_true(spectate);
    claims->expires_at = (int64_t)ceil(fmax(0, fmin(seconds_of(expiry), LATEST_TIME)));
    return read_texts(payload, claims);
}

static const char *read_token(tbx_span token, const tbx_token_check *check, tbx_claims *claims) {
    tbx_span parts[PART_COUNT];
    if (token.size > TBX_MAX_TOKEN) return "the token is past the limit of 768 bytes";
    if (!split(token, parts)) return MALFORMED;
    const char *fault = check_header(parts[HEADER]);
    if (!fault) fault = check_signature(parts, check->secrets, &claims->fingerprint);
    if (fault) return fault;
    json_t *payload = decode_object(parts[PAYLOAD]);
    fault = payload ? read_claims(payload, check, claims) : MALFORMED;
    json_decref(payload);
    return fault;
}

_Static_assert(TBX_MAX_TOKEN == 768 && TBX_MAX_LABEL == 64 && TBX_MAX_NAME == 32, "the reasons name these");

tbx_token_status tbx_token_read(tbx_span token, const tbx_token_check *check, tbx_claims *claims,
                                const char **reason) {
    *claims = (tbx_claims){0};
    *reason = read_token(token, check, claims);
    if (*reason) return TBX_TOKEN_INVALID;
    if (check->now < claims->expires_at) return TBX_TOKEN_VALID;
    *reason = "the token has expired";
    return TBX_TOKEN_EXPIRED;
}

static void append_encoded(tbx_bytes *token, tbx_span bytes) {
    size_t room = sodium_base64_encoded_len(bytes.size, BASE64);
    TBX_RESERVE(token, token->count + room);
    sodium_bin2base64((char *)token->items + token->count, room, bytes.data, bytes.size, BASE64);
    token->count += room - 1; // the NUL stays, uncounted
}

static char *write_payload(const tbx_claims *claims) {
    uint8_t serial[SERIAL_SIZE];
    char id[sodium_base64_ENCODED_LEN(SERIAL_SIZE, BASE64)];
    randombytes_buf(serial, sizeof serial);
    sodium_bin2base64(id, sizeof id, serial, sizeof serial, BASE64);
    json_t *payload = json_pack("{s:I, s:s}", "exp", (json_int_t)claims->expires_at, "jti", id);
    for (const text_claim *claim = text_claims; claim < text_claims + TBX_COUNT(text_claims); claim++) {
        const char *field = (const char *)claims + claim->offset;
        if (field[0]) json_object_set_new(payload, claim->key, json_string(field));
    }
    if (claims->audience) json_object_set_new(payload, "aud", json_string(claims->audience));
    if (claims->spectate) json_object_set_new(payload, "spectate", json_true());
    char *text = json_dumps(payload, JSON_COMPACT);
    json_decref(payload);
    return text;
}

char *tbx_token_mint(const tbx_claims *claims, const char *secret) {
    if (sodium_init() < 0) abort();
    tbx_bytes token = {0};
    char *payload = write_payload(claims);
    append_encoded(&token, tbx_span_of("{\"alg\":\"HS256\",\"typ\":\"JWT\"}"));
    TBX_PUSH(&token, '.');
    append_encoded(&token, tbx_span_of(payload));
    free(payload);

    uint8_t signature[SIGNATURE_SIZE];
    sign(signature, (tbx_span){token.items, token.count}, secret);
    TBX_PUSH(&token, '.');
    append_encoded(&token, (tbx_span){signature, sizeof signature});
    return (char *)token.items;
}
