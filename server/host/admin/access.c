#include "host/admin/access.h"

#include "host/admin/admin.h"
#include "host/admin/json_reply.h"

#include <ctype.h>
#include <sodium.h>
#include <string.h>

enum { MIN_TOKEN = 32 };

bool tbx_admin_tokens_load(const char *file, tbx_texts *tokens, tbx_error *error) {
    if (file) return tbx_secrets_load(file, tokens, error);
    const char *variable = getenv("TICKBOX_ADMIN_TOKEN");
    if (!variable) return true;
    variable += strspn(variable, " \t");
    size_t size = strlen(variable);
    while (size > 0 && isspace((unsigned char)variable[size - 1])) size--;
    if (size < MIN_TOKEN)
        return TBX_FAIL(error,
                        "TICKBOX_ADMIN_TOKEN: it is too short: it needs at least %d bytes, such as those of "
                        "`openssl rand -hex 32`",
                        MIN_TOKEN);
    TBX_PUSH(tokens, memcpy(tbx_alloc(size + 1, 1), variable, size));
    return true;
}

// Compares hashes, so that the time taken reveals nothing about a token, not even its length.
static bool is_among(const char *offered, const tbx_texts *tokens) {
    uint8_t theirs[crypto_generichash_BYTES], ours[crypto_generichash_BYTES];
    crypto_generichash(theirs, sizeof theirs, (const uint8_t *)offered, strlen(offered), NULL, 0);
    bool found = false;
    TBX_EACH (char *, token, tokens) {
        crypto_generichash(ours, sizeof ours, (const uint8_t *)*token, strlen(*token), NULL, 0);
        found |= sodium_memcmp(theirs, ours, sizeof ours) == 0;
    }
    return found;
}

static bool challenge(tbx_http_request *request, const char *code, const char *message) {
    tbx_reply_header(request, "www-authenticate", "Bearer");
    tbx_reply_error(request, MHD_HTTP_UNAUTHORIZED, code, "%s", message);
    return false;
}

static const char SCHEME[] = "Bearer ";

bool tbx_offers_token(const tbx_http_request *request) {
    return strncasecmp(request->authorization, SCHEME, strlen(SCHEME)) == 0;
}

bool tbx_require_admin(tbx_http_request *request) {
    tbx_admin *admin = request->context;
    if (!tbx_offers_token(request))
        return challenge(request, "token_required", "expected the header Authorization: Bearer ADMIN_TOKEN");

    // Past the limit even the right token is refused, or guessing could go on at full speed.
    tbx_hub *hub = admin->hub;
    tbx_metric *refusals = tbx_hub_main_metrics(hub)->refusals;
    int64_t maximum = hub->options.limits.address_guesses, now_ms = tbx_hub_steady_ms(hub);
    if (!tbx_source_allows(hub->sources, request->origin.source, TBX_RATE_ADMIN_GUESS, maximum, now_ms)) {
        tbx_metric_add(&refusals[TBX_REFUSED_ADMIN_GUESSES], 1);
        tbx_reply_header(request, "retry-after", "60");
        tbx_reply_error(request, MHD_HTTP_TOO_MANY_REQUESTS, "rate_limited",
                        "past the limit of %lld wrong admin tokens a minute from one address",
                        (long long)maximum);
        return false;
    }
    const char *offered = request->authorization + strlen(SCHEME);
    if (is_among(offered + strspn(offered, " "), &admin->tokens)) return true;
    tbx_source_charge(hub->sources, request->origin.source, TBX_RATE_ADMIN_GUESS, maximum, now_ms);
    tbx_metric_add(&refusals[TBX_REFUSED_ADMIN_TOKEN], 1);
    tbx_log_write(admin->log, TBX_LOG_REFUSAL, "refused a request: its admin token is wrong");
    return challenge(request, "token_invalid", "that is not this server's admin token");
}
