#include "hub/hub.h"

#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tbx_platform_log(const tbx_platform *platform, tbx_log_topic topic, const char *format, ...) {
    char text[sizeof(tbx_error) + 128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    platform->log(platform->context, topic, NULL, text);
}

static tbx_game_version *version_of(tbx_game *game) {
    tbx_game_version *version = tbx_clone(&(tbx_game_version){*game, 1}, sizeof *version);
    *game = (tbx_game){0};
    return version;
}

tbx_hub *tbx_hub_new(tbx_game *game, const tbx_hub_options *options) {
    tbx_hub *hub = tbx_alloc(1, sizeof *hub);
    hub->options = *options;
    if (!options->limits.clients)
        hub->options.limits.clients = (int64_t)options->workers * TBX_DEFAULT_CLIENTS_PER_WORKER;
    hub->tick_rate = tbx_tick_rate(game);
    uint8_t key[TBX_SOURCES_KEY_SIZE];
    tbx_hub_random(hub, key, sizeof key);
    hub->sources = tbx_sources_new(key);
    hub->metrics = tbx_alloc(options->workers + 1, sizeof *hub->metrics);
    hub->version = version_of(game);
    pthread_mutex_init(&hub->lock, NULL);
    return hub;
}

void tbx_hub_free(tbx_hub *hub) {
    tbx_directory_free(&hub->directory);
    tbx_texts_free(&hub->secrets);
    pthread_mutex_destroy(&hub->lock);
    tbx_game_version_release(hub->version);
    tbx_sources_free(hub->sources);
    free(hub->metrics);
    free(hub);
}

bool tbx_hub_reload(tbx_hub *hub, tbx_game *game, tbx_error *error) {
    if (tbx_tick_rate(game) != hub->tick_rate)
        return TBX_FAIL(error, "%s: tick_rate: a change needs a restart, since all matches tick together",
                        game->file);
    pthread_mutex_lock(&hub->lock);
    tbx_game_version *old = atomic_exchange(&hub->version, version_of(game));
    pthread_mutex_unlock(&hub->lock);
    tbx_game_version_release(old);
    return true;
}

tbx_game_version *tbx_hub_game_version(tbx_hub *hub) {
    pthread_mutex_lock(&hub->lock);
    tbx_game_version *version = hub->version;
    version->users++;
    pthread_mutex_unlock(&hub->lock);
    return version;
}

void tbx_game_version_release(tbx_game_version *version) {
    if (atomic_fetch_sub(&version->users, 1) > 1) return;
    tbx_game_free(&version->game);
    free(version);
}

void tbx_hub_set_secrets(tbx_hub *hub, tbx_texts *secrets) {
    pthread_mutex_lock(&hub->lock);
    tbx_texts_free(&hub->secrets);
    hub->secrets = *secrets;
    pthread_mutex_unlock(&hub->lock);
    *secrets = (tbx_texts){0};
}

bool tbx_hub_needs_tokens(tbx_hub *hub) {
    pthread_mutex_lock(&hub->lock);
    bool needs = hub->secrets.count > 0;
    pthread_mutex_unlock(&hub->lock);
    return needs;
}

tbx_token_status tbx_hub_read_token(tbx_hub *hub, tbx_span token, tbx_claims *claims, const char **reason) {
    int64_t now = tbx_hub_date_ms(hub) / 1000;
    pthread_mutex_lock(&hub->lock);
    tbx_token_status status =
        tbx_token_read(token, &(tbx_token_check){&hub->secrets, now, hub->options.audience}, claims, reason);
    pthread_mutex_unlock(&hub->lock);
    if (claims->is_in_milliseconds && !atomic_exchange(&hub->warned_of_milliseconds, true))
        tbx_platform_log(
            &hub->options.platform, TBX_LOG_WARNING,
            "a token's \"exp\" is in milliseconds, and is read as that. The standard has seconds");
    return status;
}

char *tbx_hub_mint_token(tbx_hub *hub, const tbx_claims *claims) {
    tbx_claims addressed = *claims;
    addressed.audience = hub->options.audience;
    pthread_mutex_lock(&hub->lock);
    char *token = hub->secrets.count ? tbx_token_mint(&addressed, hub->secrets.items[0]) : NULL;
    pthread_mutex_unlock(&hub->lock);
    return token;
}

void tbx_hub_sign(tbx_hub *hub, const char *head, const char *body, char signature[TBX_SIGNATURE_SIZE]) {
    crypto_auth_hmacsha256_state state;
    uint8_t mac[crypto_auth_hmacsha256_BYTES];
    pthread_mutex_lock(&hub->lock);
    crypto_auth_hmacsha256_init(&state, (const uint8_t *)hub->secrets.items[0],
                                strlen(hub->secrets.items[0]));
    pthread_mutex_unlock(&hub->lock);
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)head, strlen(head));
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)body, strlen(body));
    crypto_auth_hmacsha256_final(&state, mac);
    sodium_bin2hex(signature, TBX_SIGNATURE_SIZE, mac, sizeof mac);
}
