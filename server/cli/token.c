// `tickbox token`: mints a join token.
#include "secure/token/token.h"

#include "cli/commands.h"
#include "text/printable.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

static const char *const COMMAND = "tickbox token";

static bool set_claim(char *claim, size_t capacity, const char *flag, const char *text) {
    if (!text) return true;
    size_t size = strlen(text);
    bool sound = size > 0 && size < capacity && tbx_is_printable(text, size);
    if (sound)
        memcpy(claim, text, size + 1);
    else
        tbx_usage_error(COMMAND, "--%s: expected printable UTF-8 of 1 to %zu bytes", flag, capacity - 1);
    return sound;
}

static int print_token(const tbx_claims *claims, const char *secret_file) {
    tbx_texts secrets;
    tbx_error error;
    if (!tbx_secrets_load(secret_file, &secrets, &error)) return tbx_print_error(&error);
    if (secrets.count == 0)
        return tbx_usage_error(COMMAND,
                               "it needs the server's secret: give --secret-file, or set TICKBOX_SECRET");
    char *token = tbx_token_mint(claims, secrets.items[0]);
    puts(token);
    free(token);
    tbx_texts_free(&secrets);
    return TBX_EXIT_DONE;
}

int tbx_token_command(int argc, char **argv) {
    const char *secret_file = NULL, *player = NULL, *name = NULL, *match = NULL, *team = NULL;
    int64_t lifetime = 300;
    tbx_claims claims = {0};
    const tbx_flag flags[] = {
        {"player", "ID", "Whom it admits; required", .text = &player},
        {"name", "NAME", "To show, in place of the one that the client gives", .text = &name},
        {"match", "CODE", "The only match that it admits to", .text = &match},
        {"team", "NAME", "The team to join", .text = &team},
        {"audience", "NAME", "For a server with this --audience", .text = &claims.audience,
         .variable = "TICKBOX_AUDIENCE"},
        {"spectate", NULL, "Admit only to watch", .on = &claims.spectate},
        {"expires-in", "SECONDS", "Time to join in", .whole = &lifetime, .lowest = 1, .highest = 31622400},
        {"secret-file", "FILE", "Sign with its first line, not TICKBOX_SECRET's", .text = &secret_file,
         .variable = "TICKBOX_SECRET_FILE"},
    };
    const tbx_command command = {
        COMMAND, "--player ID",
        "Prints a token that admits one player, once, to a server with the same secret.", .flags = flags,
        .flag_count = TBX_COUNT(flags)};
    int status;
    if (!tbx_parse_flags(&command, argc, argv, &status)) return status;
    if (!player) return tbx_usage_error(COMMAND, "expected --player ID");
    char audience[TBX_MAX_TOKEN_AUDIENCE + 1];
    if (!set_claim(audience, sizeof audience, "audience", claims.audience) ||
        !set_claim(claims.player, sizeof claims.player, "player", player) ||
        !set_claim(claims.name, sizeof claims.name, "name", name) ||
        !set_claim(claims.match, sizeof claims.match, "match", match) ||
        !set_claim(claims.team, sizeof claims.team, "team", team))
        return TBX_EXIT_USAGE;
    claims.expires_at = (int64_t)time(NULL) + lifetime;
    return print_token(&claims, secret_file);
}
