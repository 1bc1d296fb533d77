// Runs one bot: it joins, plays, measures its connection, and leaves or drops.
#include "load/bot.h"

#include "core/client.h"
#include "secure/token/token.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { SPECTATOR_TRIES = 8, TOKEN_LIFE_S = 300 };
static const double SPECTATOR_RETRY_SECONDS = 0.25;

tbx_load_bot tbx_load_bot_of(const tbx_plan *plan, int number, bool is_spectator) {
    double share = plan->websocket_percent / 100;
    return (tbx_load_bot){.is_spectator = is_spectator,
                          .over_websocket = ceil((number + 1) * share) > ceil(number * share),
                          .number = number,
                          .random = {tbx_hash(plan->seed, is_spectator ? ~number : number)}};
}

static void reset_slot(tbx_load_bot *bot, double join_at) {
    tbx_client_free(bot->client);
    bot->client = NULL;
    bot->state = TBX_BOT_OFF;
    bot->join_at = join_at;
}

static bool has_failed(const tbx_load_bot *bot) {
    return bot->client && tbx_client_status(bot->client) == TBX_CLOSED;
}

static bool closed_with(const tbx_load_bot *bot, const char *code) {
    return strcmp(tbx_client_reason_code(bot->client), code) == 0;
}

void tbx_load_bot_start(tbx_load_bot *bot, double join_at) {
    bot->wanted = true;
    if (bot->client && !has_failed(bot)) return;
    reset_slot(bot, join_at);
    bot->is_replacement = false;
    bot->tries = 0;
}

static void leave(tbx_load_bot *bot) {
    tbx_client_leave(bot->client);
    bot->state = TBX_BOT_LEAVING;
}

void tbx_load_bot_stop(tbx_load_bot *bot) {
    bot->wanted = false;
    if (bot->client) leave(bot);
}

// Each join uses a new player id.
static char *mint_token(const tbx_load_bot *bot, const tbx_plan *plan, const char *name) {
    tbx_claims claims = {.spectate = bot->is_spectator, .expires_at = time(NULL) + TOKEN_LIFE_S};
    snprintf(claims.player, sizeof claims.player, "%s-%08x-%d", name, plan->run_id, bot->clients_so_far);
    snprintf(claims.match, sizeof claims.match, "%s", plan->client.match ? plan->client.match : "");
    claims.audience = plan->audience;
    return tbx_token_mint(&claims, plan->secrets.items[0]);
}

static void join(tbx_load_bot *bot, const tbx_bot_group *group) {
    const tbx_plan *plan = group->plan;
    char name[TBX_MAX_NAME];
    snprintf(name, sizeof name, "%s-%d", bot->is_spectator ? "watch" : "load", bot->number + 1);
    tbx_client_options options = plan->client;
    char *token = plan->secrets.count ? mint_token(bot, plan, name) : NULL;
    options.token = token;
    options.name = name;
    options.spectate = bot->is_spectator;
    if (!bot->is_spectator && plan->script.roles.count) {
        bot->script = tbx_script_cursor_for(&plan->script, (size_t)bot->number);
        options.options = bot->script.role->options;
    }
    if (bot->over_websocket) options.address = plan->websocket.url;
    bot->client = bot->over_websocket
                      ? tbx_client_over(tbx_websocket_context_transport(group->websockets), &options)
                      : tbx_client_connect(&options);
    free(token);
    bot->state = TBX_BOT_JOINING;
    bot->clients_so_far++;
}

// The delay is exponential, so that the rate over all players is steady from the first second.
static double next_time(tbx_load_bot *bot, double percent_a_minute, double now) {
    if (percent_a_minute == 0 || bot->is_spectator) return INFINITY;
    double chance = (double)tbx_random_between(&bot->random, 1, INT32_MAX) / INT32_MAX;
    return now - log(chance) * 60 * 100 / percent_a_minute;
}

static tbx_traffic *traffic_of(const tbx_load_bot *bot, tbx_bot_group *group) {
    return bot->is_spectator ? &group->counters.spectators : &group->counters.players;
}

// A client is measured from its first snapshot, except while the tester has disconnected it on purpose.
static void start_playing(tbx_load_bot *bot, tbx_bot_group *group, double now) {
    const tbx_match_info *match = tbx_client_match(bot->client);
    bot->state = TBX_BOT_PLAYING;
    bot->tick_rate = match->tick_rate;
    bot->snapshot_rate = match->snapshot_rate;
    bot->counted = *tbx_client_stats(bot->client);
    bot->counted_at = now;
    bot->leave_at = next_time(bot, group->plan->churn_percent, now);
    bot->drop_at = next_time(bot, group->plan->reconnect_percent, now);
    bot->tries = 0;
    if (match->tick_rate > group->fastest_tick_rate) group->fastest_tick_rate = match->tick_rate;
}

// Picks one of eight directions and holds each button with probability 1/2.
static void choose_random_input(tbx_load_bot *bot) {
    static const int8_t ways[8][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    const int8_t *way = ways[tbx_random_between(&bot->random, 0, 7)];
    tbx_client_move(bot->client, way[0], way[1]);
    tbx_client_aim(bot->client, way[0], way[1]);
    const char *button;
    for (size_t index = 0; (button = tbx_client_button_name(bot->client, index)); index++)
        tbx_client_button(bot->client, button, tbx_random_next(&bot->random) & 1);
}

static void play(tbx_load_bot *bot, double now) {
    if (bot->script.role) tbx_script_cursor_play(&bot->script, bot->client);
    if (now < bot->turn_at) return;
    if (!bot->script.role) choose_random_input(bot);
    const tbx_match_info *match = tbx_client_match(bot->client);
    if (match->state == TBX_STATE_LOBBY && match->waits_for_ready) tbx_client_ready(bot->client, true);
    bot->turn_at = now + (double)tbx_random_between(&bot->random, 250, 750) / 1000;
}

static void measure(tbx_load_bot *bot, tbx_bot_group *group, double now) {
    const tbx_stats *stats = tbx_client_stats(bot->client), *before = &bot->counted;
    tbx_traffic *traffic = traffic_of(bot, group);
    // Use the tester's clock, so that a server that runs slowly or has dropped the player shows as missing
    // snapshots.
    traffic->client_seconds += now - bot->counted_at;
    traffic->snapshots_due += (now - bot->counted_at) * bot->snapshot_rate;
    traffic->snapshots += stats->snapshots - before->snapshots;
    traffic->bytes_down += stats->bytes_received - before->bytes_received;
    traffic->bytes_up += stats->bytes_sent - before->bytes_sent;
    traffic->corrections += stats->corrections - before->corrections;
    traffic->inputs_late += stats->inputs_late - before->inputs_late;
    traffic->resumes += stats->resumes - before->resumes;
    traffic->unasked_resumes += stats->resumes - before->resumes;
    // Inputs that one snapshot confirms together were made a tick apart.
    for (int64_t age = 0; !bot->is_spectator && age < stats->inputs_confirmed - before->inputs_confirmed;
         age++)
        tbx_counters_note_latency(&group->counters,
                                  stats->input_latency_ms + 1000.0 * (double)age / bot->tick_rate);
    bot->counted = *stats;
    bot->counted_at = now;
}

// Leaves or drops at random. A drop is silent, like a network failure, so the SDK must detect it and resume.
static void churn(tbx_load_bot *bot, tbx_bot_group *group, double now) {
    if (now < bot->leave_at && now < bot->drop_at) return;
    if (!group->churning) {
        start_playing(bot, group, now);
    } else if (now >= bot->leave_at) {
        group->counters.players.leaves++;
        bot->is_replacement = true;
        leave(bot);
    } else {
        bot->client->transport->close(bot->client->transport, false);
        bot->state = TBX_BOT_DROPPED;
    }
}

// A spectator may arrive before the first match opens, or outlast the match that it watches.
static bool should_watch_another(const tbx_load_bot *bot) {
    return bot->is_spectator && bot->tries < SPECTATOR_TRIES &&
           (closed_with(bot, "no_such_match") || closed_with(bot, "match_closed"));
}

void tbx_load_bot_update(tbx_load_bot *bot, tbx_bot_group *group, double now) {
    if (!bot->client && (!bot->wanted || now < bot->join_at)) return;
    if (!bot->client) join(bot, group);
    if (bot->state == TBX_BOT_PLAYING && !bot->is_spectator) play(bot, now);
    tbx_status status = tbx_client_update(bot->client);

    if (status == TBX_CLOSED && bot->state == TBX_BOT_LEAVING) {
        reset_slot(bot, now);
    } else if (status == TBX_CLOSED && should_watch_another(bot)) {
        bot->is_replacement = true;
        reset_slot(bot, now + SPECTATOR_RETRY_SECONDS * bot->tries++);
    } else if (bot->state == TBX_BOT_PLAYING) {
        measure(bot, group, now);
        if (status == TBX_CONNECTED) churn(bot, group, now);
    } else if (bot->state == TBX_BOT_JOINING && tbx_client_stats(bot->client)->snapshots > 0) {
        traffic_of(bot, group)->joins++;
        start_playing(bot, group, now);
    } else if (bot->state == TBX_BOT_DROPPED) {
        int64_t resumes = tbx_client_stats(bot->client)->resumes - bot->counted.resumes;
        group->counters.players.resumes += resumes;
        if (resumes > 0 || status == TBX_CLOSED) start_playing(bot, group, now);
    }
}

void tbx_load_bot_count(const tbx_load_bot *bot, tbx_population *population) {
    population->departing += !bot->wanted && bot->client;
    if (!bot->wanted) return;
    tbx_headcount *count = bot->is_spectator ? &population->spectators : &population->players;
    bool has_played = bot->state == TBX_BOT_PLAYING || bot->state == TBX_BOT_DROPPED;
    count->asked++;
    population->over_websocket += bot->over_websocket;
    if (bot->state == TBX_BOT_PLAYING && tbx_client_status(bot->client) == TBX_CONNECTED) {
        count->connected++;
    } else if (has_failed(bot)) {
        ++*(has_played ? &count->disconnects : &count->refused);
        population->closed++;
        population->turned_away +=
            !has_played && !closed_with(bot, "timed_out") && !closed_with(bot, "unreachable");
        tbx_population_note_reason(population, tbx_client_reason(bot->client));
    } else if (has_played) {
        count->disconnects++;
        population->returning += bot->state == TBX_BOT_DROPPED;
        tbx_population_note_reason(population, "the connection dropped, and had not resumed by the end");
    } else {
        ++*(bot->is_replacement ? &population->returning : &population->arriving);
    }
}
