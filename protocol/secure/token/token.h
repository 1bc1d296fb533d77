// Join tokens: HS256 JSON Web Tokens, so that any backend mints them with its usual library.
#ifndef TBX_TOKEN_TOKEN_H
#define TBX_TOKEN_TOKEN_H

#include "base/error.h"
#include "base/memory.h"
#include "wire/protocol.h"
#include "wire/unpack.h"

enum { TBX_MAX_TOKEN_AUDIENCE = 128 };

// Texts are printable UTF-8, and empty where the token has none.
typedef struct {
    char player[TBX_MAX_LABEL + 1]; // "sub": the player's id in the studio's backend
    char name[TBX_MAX_NAME + 1];    // to show, in place of the one that the client gives
    char match[TBX_MAX_NAME + 1];   // a code
    char team[TBX_MAX_NAME + 1];
    bool spectate;
    int64_t expires_at;      // "exp", in seconds since 1970
    uint64_t fingerprint;    // identifies the token, however it is encoded; set on reading
    bool is_in_milliseconds; // its "exp" was; likewise
    const char *audience;    // "aud", for minting; or NULL
} tbx_claims;

typedef enum { TBX_TOKEN_VALID, TBX_TOKEN_INVALID, TBX_TOKEN_EXPIRED } tbx_token_status;

// The first secret signs and any of them verifies, so a secret can be rotated without downtime. They are read
// one a line from `file` or, if that is NULL, from TICKBOX_SECRET. With neither, the list is empty.
bool tbx_secrets_load(const char *file, tbx_texts *secrets, tbx_error *error);

bool tbx_is_audience(const char *text);

typedef struct {
    const tbx_texts *secrets;
    int64_t now;          // in seconds since 1970
    const char *audience; // that "aud" must have; NULL to ignore that claim
} tbx_token_check;

// Unless the token is valid, `reason` is set to a constant sentence for the player.
tbx_token_status tbx_token_read(tbx_span token, const tbx_token_check *check, tbx_claims *claims,
                                const char **reason);

// Every token minted is unique. The caller frees it.
char *tbx_token_mint(const tbx_claims *claims, const char *secret);

#endif
