// Admission: checks a join message, its sender's address and its token.
#include "session/room.h"

#include "text/printable.h"

#include "text/names.h"
#include <string.h>

#define REFUSE(...) (tbx_refuse(server, connection, __VA_ARGS__), false)

// Actions that cost a worker time and need no token are limited for each address, as multiples of the limit
// on joins.
static const struct {
    int64_t per_join;
    const char *name;
} RATES[TBX_RATE_COUNT] = {
    [TBX_RATE_JOIN] = {1, "joins"},
    [TBX_RATE_HANDSHAKE] = {2, "handshakes"}, // a redirected join makes two
    [TBX_RATE_LIST] = {4, "lists"},           // a menu polls the list
};

bool tbx_admit_action(tbx_server *server, tbx_connection *connection, tbx_rate_action action) {
    int64_t maximum = server->limits->address_joins * RATES[action].per_join,
            now_ms = tbx_hub_steady_ms(server->hub);
    if (!tbx_source_allows(server->hub->sources, connection->source, action, maximum, now_ms))
        return REFUSE(TBX_REFUSED_ADDRESS_JOINS, "past the limit of %lld %s a minute from one address",
                      (long long)maximum, RATES[action].name);
    tbx_source_charge(server->hub->sources, connection->source, action, maximum, now_ms);
    return true;
}

// An invalid code is replaced with one that no match has.
static void ask_for_match(tbx_join_request *request, tbx_span code) {
    if (!tbx_read_code(code, request->code)) memset(request->code, '?', TBX_CODE_LENGTH);
}

static bool has_team(tbx_hub *hub, const char *team) {
    tbx_game_version *version = tbx_hub_game_version(hub);
    bool has = tbx_find_text(&version->game.teams, team) >= 0;
    tbx_game_version_release(version);
    return has;
}

// Returns false if nothing of the name can be seen.
static bool take_name(const tbx_server *server, tbx_join_request *request, tbx_span given) {
    tbx_span_copy(request->name, (size_t)server->limits->name_size + 1, given);
    if (tbx_clean_name(request->name)) return true;
    tbx_span_copy(request->name, sizeof request->name, tbx_span_of("Player"));
    return false;
}

// The token's claims override what the client asks for.
static bool apply_token(tbx_server *server, tbx_connection *connection, tbx_span token,
                        tbx_join_request *request) {
    tbx_claims claims;
    const char *reason;
    if (!token.size) return REFUSE(TBX_REFUSED_TOKEN_MISSING, "this server admits only those with a token");
    tbx_token_status status = tbx_hub_read_token(server->hub, token, &claims, &reason);
    if (status != TBX_TOKEN_VALID)
        return REFUSE(status == TBX_TOKEN_EXPIRED ? TBX_REFUSED_TOKEN_EXPIRED : TBX_REFUSED_TOKEN_INVALID,
                      "%s", reason);
    // Watching needs its own claim, because a spectator sees what a player may not.
    if (request->purpose == TBX_TO_WATCH && !claims.spectate)
        return REFUSE(TBX_REFUSED_TOKEN_INVALID, "the token is for playing, not for watching");
    if (claims.team[0] && !has_team(server->hub, claims.team))
        return REFUSE(TBX_REFUSED_TOKEN_INVALID, "the token names the team \"%s\", which the game lacks",
                      claims.team);
    if (!take_name(server, request, tbx_span_of(claims.name)))
        take_name(server, request, tbx_span_of(claims.player));
    memcpy(request->player, claims.player, sizeof request->player);
    memcpy(request->team, claims.team, sizeof request->team);
    if (claims.match[0]) ask_for_match(request, tbx_span_of(claims.match));
    request->purpose = claims.spectate ? TBX_TO_WATCH : TBX_TO_PLAY;
    request->token = (tbx_used_token){claims.fingerprint, claims.expires_at};
    return true;
}

bool tbx_admit(tbx_server *server, tbx_connection *connection, const tbx_control *join,
               tbx_join_request *request) {
    *request = (tbx_join_request){.purpose = join->spectate ? TBX_TO_WATCH : TBX_TO_PLAY,
                                  .creates = join->create,
                                  .simulation = (int)tbx_clamp(join->simulation, 1, TBX_SIMULATION_VERSION),
                                  .resumes = join->resume.size > 0,
                                  .is_fresh = join->fresh,
                                  .source = connection->source};
    if (server->hub->options.requires_encryption && !connection->is_private)
        return REFUSE(TBX_REFUSED_PLAINTEXT, "this server requires encryption: use the SDK, or wss://");
    if (join->ticket.size) return true; // the worker that issued the ticket checked the join
    if (!tbx_admit_action(server, connection, TBX_RATE_JOIN)) return false;
    if (join->match.size || request->resumes) ask_for_match(request, join->match);
    if (request->resumes) {
        if (join->resume.size == TBX_RESUME_KEY_SIZE)
            memcpy(request->resume_key, join->resume.data, TBX_RESUME_KEY_SIZE);
        return true;
    }
    if ((int64_t)join->name.size > server->limits->name_size ||
        !tbx_is_printable((const char *)join->name.data, join->name.size))
        return REFUSE(TBX_REFUSED_NAME, "a name is printable UTF-8 of at most %lld bytes",
                      (long long)server->limits->name_size);
    if (join->options.size > TBX_MAX_CLIENT_DATA)
        return REFUSE(TBX_REFUSED_MESSAGE_SIZE, "join options are past the limit of %d bytes",
                      TBX_MAX_CLIENT_DATA);
    take_name(server, request, join->name);
    request->options_size = join->options.size;
    if (join->options.size) memcpy(request->options, join->options.data, join->options.size);
    return !tbx_hub_needs_tokens(server->hub) || apply_token(server, connection, join->token, request);
}
