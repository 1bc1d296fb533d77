#include "load/actor.h"

#include "core/client.h"
#include "secure/token/token.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { SPECTATOR_TRIES = 8, TOKEN_LIFE_S = 300 };
static const double SPECTATOR_RETRY_SECONDS = 0.25;

tbx_actor tbx_actor_of(const tbx_plan *plan, int number, bool is_spectator) {
    double share = plan->websocket_percent / 100;
    return (tbx_actor){.is_spectator = is_spectator,
                       .over_websocket = ceil((number + 1) * share) > ceil(number * share),
                       .number = number,
                       .random = {tbx_hash(plan->seed, is_spectator ? ~number : number)}};
}

static void vacate(tbx_actor *actor, double join_at) {
    tbx_client_free(actor->client);
    actor->client = NULL;
    actor->state = TBX_ACTOR_OFF;
    actor->join_at = join_at;
}

static bool has_failed(const tbx_actor *actor) {
    return actor->client && tbx_client_status(actor->client) == TBX_CLOSED;
}

static bool closed_with(const tbx_actor *actor, const char *code) {
    return strcmp(tbx_client_reason_code(actor->client), code) == 0;
}

void tbx_actor_call(tbx_actor *actor, double join_at) {
    actor->wanted = true;
    if (actor->client && !has_failed(actor)) return;
    vacate(actor, join_at);
    actor->is_replacement = false;
    actor->tries = 0;
}

static void leave(tbx_actor *actor) {
    tbx_client_leave(actor->client);
    actor->state = TBX_ACTOR_LEAVING;
}

void tbx_actor_dismiss(tbx_actor *actor) {
    actor->wanted = false;
    if (actor->client) leave(actor);
}

// Each join is by a player whom the server has not seen.
static char *mint_token(const tbx_actor *actor, const tbx_plan *plan, const char *name) {
    tbx_claims claims = {.spectate = actor->is_spectator, .expires_at = time(NULL) + TOKEN_LIFE_S};
    snprintf(claims.player, sizeof claims.player, "%s-%08x-%d", name, plan->run_id, actor->clients_so_far);
    snprintf(claims.match, sizeof claims.match, "%s", plan->client.match ? plan->client.match : "");
    return tbx_token_mint(&claims, plan->secrets.items[0]);
}

static void join(tbx_actor *actor, const tbx_troupe *troupe) {
    const tbx_plan *plan = troupe->plan;
    char name[TBX_MAX_NAME];
    snprintf(name, sizeof name, "%s-%d", actor->is_spectator ? "watch" : "load", actor->number + 1);
    tbx_client_options options = plan->client;
    char *token = plan->secrets.count ? mint_token(actor, plan, name) : NULL;
    options.token = token;
    options.name = name;
    options.spectate = actor->is_spectator;
    if (actor->over_websocket) options.address = plan->websocket.url;
    actor->client = actor->over_websocket ? tbx_client_over(tbx_dialler_transport(troupe->dialler), &options)
                                          : tbx_client_connect(&options);
    free(token);
    actor->state = TBX_ACTOR_JOINING;
    actor->clients_so_far++;
}

// With no memory, so that the rate over all players is even from the first second.
static double next_time(tbx_actor *actor, double percent_a_minute, double now) {
    if (percent_a_minute == 0 || actor->is_spectator) return INFINITY;
    double chance = (double)tbx_random_between(&actor->random, 1, INT32_MAX) / INT32_MAX;
    return now - log(chance) * 60 * 100 / percent_a_minute;
}

static tbx_traffic *traffic_of(const tbx_actor *actor, tbx_troupe *troupe) {
    return actor->is_spectator ? &troupe->tally.spectators : &troupe->tally.players;
}

// A client is measured from its first snapshot, and not while the tester itself has cut it off.
static void start_playing(tbx_actor *actor, tbx_troupe *troupe, double now) {
    const tbx_match_info *match = tbx_client_match(actor->client);
    actor->state = TBX_ACTOR_PLAYING;
    actor->tick_rate = match->tick_rate;
    actor->snapshot_rate = match->snapshot_rate;
    actor->counted = *tbx_client_stats(actor->client);
    actor->counted_at = now;
    actor->leave_at = next_time(actor, troupe->plan->churn_percent, now);
    actor->drop_at = next_time(actor, troupe->plan->reconnect_percent, now);
    actor->tries = 0;
    if (match->tick_rate > troupe->fastest_tick_rate) troupe->fastest_tick_rate = match->tick_rate;
}

// About twice a second: one of eight directions, and each button held half of the time.
static void turn(tbx_actor *actor, double now) {
    static const int8_t ways[8][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    const int8_t *way = ways[tbx_random_between(&actor->random, 0, 7)];
    tbx_client_move(actor->client, way[0], way[1]);
    tbx_client_aim(actor->client, way[0], way[1]);
    const char *button;
    for (size_t index = 0; (button = tbx_client_button_name(actor->client, index)); index++)
        tbx_client_button(actor->client, button, tbx_random_next(&actor->random) & 1);
    const tbx_match_info *match = tbx_client_match(actor->client);
    if (match->state == TBX_STATE_LOBBY && match->waits_for_ready) tbx_client_ready(actor->client, true);
    actor->turn_at = now + (double)tbx_random_between(&actor->random, 250, 750) / 1000;
}

static void measure(tbx_actor *actor, tbx_troupe *troupe, double now) {
    const tbx_stats *stats = tbx_client_stats(actor->client), *before = &actor->counted;
    tbx_traffic *traffic = traffic_of(actor, troupe);
    // By this clock, so that a server that runs slow, or has dropped the player, is seen to.
    traffic->client_seconds += now - actor->counted_at;
    traffic->snapshots_due += (now - actor->counted_at) * actor->snapshot_rate;
    traffic->snapshots += stats->snapshots - before->snapshots;
    traffic->bytes_down += stats->bytes_received - before->bytes_received;
    traffic->bytes_up += stats->bytes_sent - before->bytes_sent;
    traffic->corrections += stats->corrections - before->corrections;
    traffic->inputs_late += stats->inputs_late - before->inputs_late;
    traffic->resumes += stats->resumes - before->resumes;
    // Inputs that one snapshot confirms together were made a tick apart.
    for (int64_t age = 0; !actor->is_spectator && age < stats->inputs_confirmed - before->inputs_confirmed;
         age++)
        tbx_tally_note_latency(&troupe->tally,
                               stats->input_latency_ms + 1000.0 * (double)age / actor->tick_rate);
    actor->counted = *stats;
    actor->counted_at = now;
}

// A drop is silent, as when a network goes: the SDK has to notice it, and resume.
static void churn(tbx_actor *actor, tbx_troupe *troupe, double now) {
    if (now < actor->leave_at && now < actor->drop_at) return;
    if (!troupe->churning) {
        start_playing(actor, troupe, now);
    } else if (now >= actor->leave_at) {
        troupe->tally.players.leaves++;
        actor->is_replacement = true;
        leave(actor);
    } else {
        actor->client->transport->close(actor->client->transport, false);
        actor->state = TBX_ACTOR_DROPPED;
    }
}

// Spectators can come before the first match has opened, and outstay the one that they watch.
static bool should_watch_another(const tbx_actor *actor) {
    return actor->is_spectator && actor->tries < SPECTATOR_TRIES &&
           (closed_with(actor, "no_such_match") || closed_with(actor, "match_closed"));
}

void tbx_actor_update(tbx_actor *actor, tbx_troupe *troupe, double now) {
    if (!actor->client && (!actor->wanted || now < actor->join_at)) return;
    if (!actor->client) join(actor, troupe);
    if (actor->state == TBX_ACTOR_PLAYING && !actor->is_spectator && now >= actor->turn_at) turn(actor, now);
    tbx_status status = tbx_client_update(actor->client);

    if (status == TBX_CLOSED && actor->state == TBX_ACTOR_LEAVING) {
        vacate(actor, now);
    } else if (status == TBX_CLOSED && should_watch_another(actor)) {
        actor->is_replacement = true;
        vacate(actor, now + SPECTATOR_RETRY_SECONDS * actor->tries++);
    } else if (actor->state == TBX_ACTOR_PLAYING) {
        measure(actor, troupe, now);
        if (status == TBX_CONNECTED) churn(actor, troupe, now);
    } else if (actor->state == TBX_ACTOR_JOINING && tbx_client_stats(actor->client)->snapshots > 0) {
        traffic_of(actor, troupe)->joins++;
        start_playing(actor, troupe, now);
    } else if (actor->state == TBX_ACTOR_DROPPED) {
        int64_t resumes = tbx_client_stats(actor->client)->resumes - actor->counted.resumes;
        troupe->tally.players.resumes += resumes;
        if (resumes > 0 || status == TBX_CLOSED) start_playing(actor, troupe, now);
    }
}

void tbx_actor_count(const tbx_actor *actor, tbx_census *census) {
    census->departing += !actor->wanted && actor->client;
    if (!actor->wanted) return;
    tbx_headcount *count = actor->is_spectator ? &census->spectators : &census->players;
    bool has_played = actor->state == TBX_ACTOR_PLAYING || actor->state == TBX_ACTOR_DROPPED;
    count->asked++;
    census->over_websocket += actor->over_websocket;
    if (actor->state == TBX_ACTOR_PLAYING && tbx_client_status(actor->client) == TBX_CONNECTED) {
        count->connected++;
    } else if (has_failed(actor)) {
        ++*(has_played ? &count->disconnects : &count->refused);
        census->closed++;
        census->turned_away +=
            !has_played && !closed_with(actor, "timed_out") && !closed_with(actor, "unreachable");
        tbx_census_note_reason(census, tbx_client_reason(actor->client));
    } else if (has_played) {
        count->disconnects++;
        census->returning += actor->state == TBX_ACTOR_DROPPED;
        tbx_census_note_reason(census, "the connection dropped, and had not resumed by the end");
    } else {
        ++*(actor->is_replacement ? &census->returning : &census->arriving);
    }
}
