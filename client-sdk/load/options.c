// Parses and checks `tickbox-load`'s command line.
#include "load/options.h"

#include "flags/flags.h"

#include <math.h>
#include <string.h>

enum { MOST_PLAYERS = 50000, MOST_SECONDS = 604800 };
static const char NAME[] = "tickbox-load";
static const char ABOUT[] =
    "Fills a Tickbox server with players that send input every tick and turn about twice a second.\n"
    "With a ws:// or wss:// URL for HOST:PORT, they all come by WebSocket.\n"
    "Exits with 1 if a threshold breaks: by default, if any player is not connected at the end.";

// The default thresholds of a capacity search.
static const double SEARCH_DELIVERED = 0.99, SEARCH_P99_MS = 150;

static char **parse(int argc, char **argv, tbx_load_options *options, int *status) {
    tbx_plan *plan = &options->plan;
    tbx_client_options *client = &plan->client;
    const tbx_flag own[] = {
        {"players", "N", "How many", .whole = &plan->players, .lowest = 1, .highest = MOST_PLAYERS},
        {"spectators", "N", "How many watch, besides", .whole = &plan->spectators, .highest = MOST_PLAYERS},
        {"seconds", "S", "How long to run", .real = &plan->seconds, .lowest = 0.1, .highest = MOST_SECONDS},
        {"ramp", "S", "Spread the joins over this long", .real = &plan->ramp_seconds,
         .highest = MOST_SECONDS},
        {"churn", "PERCENT", "Each minute, this share leave and new players join",
         .real = &plan->churn_percent, .highest = 60000},
        {"reconnects", "PERCENT", "Each minute, this share lose their connection and resume",
         .real = &plan->reconnect_percent, .highest = 60000},
        {"threads", "N", "To run the players on", .whole = &plan->threads, .lowest = 1, .highest = 256},
        {"match", "CODE", "Join this match, and not any with a free seat", .text = &client->match},
        {"plaintext", NULL, "Do not encrypt", .on = &client->plaintext},
        {"server-key", "KEY", "Speak only to the server with this public key", .text = &client->server_key},
        {"secret-file", "FILE", "Mint a token for each join, with this secret; or set TICKBOX_SECRET",
         .text = &options->secret_file},
        {"audience", "NAME", "The tokens' audience, for a server with --audience",
         .text = &options->plan.audience},
        {"websocket", "URL", "Have some come by WebSocket, such as ws://127.0.0.1:7780",
         .text = &options->websocket_url},
        {"websocket-share", "PERCENT", "How many of them", .real = &plan->websocket_percent, .highest = 100},
        {"latency", "MS", "Add this to each round trip", .real = &client->latency_ms, .highest = 10000},
        {"jitter", "MS", "Vary the round trip by up to this, either way", .real = &client->jitter_ms,
         .highest = 10000},
        {"loss", "PERCENT", "Lose this share in each direction, in short bursts",
         .real = &client->loss_percent, .highest = 100},
        {"seed", "N", "For the players' turns and churn", .whole = &plan->seed, .highest = 1e15},
        {"script", "FILE", "Play the inputs in this script for `tickbox simulate`, and not random ones",
         .text = &options->script_file},
        {"metrics", "URL", "Read the server's tick time and memory, as from http://127.0.0.1:7780/metrics",
         .text = &plan->metrics_url},
        {"admin-token-file", "FILE", "The token for that; or set TICKBOX_ADMIN_TOKEN",
         .text = &options->admin_token_file},
        {"json", NULL, "Print the result as JSON", .on = &options->json},
        {"html", "FILE", "Also write a report with plots", .text = &options->html_file},
        {"find-capacity", NULL, "Raise the load from --players, --seconds a step, until a threshold breaks",
         .on = &plan->find_capacity},
        {"max-players", "N", "Where that search stops", .whole = &plan->max_players, .lowest = 1,
         .highest = MOST_PLAYERS},
    };
    tbx_flag flags[TBX_COUNT(own) + TBX_THRESHOLD_COUNT];
    memcpy(flags, own, sizeof own);
    for (tbx_threshold_id id = 0; id < TBX_THRESHOLD_COUNT; id++) {
        const tbx_threshold *row = &tbx_thresholds[id];
        plan->thresholds[id] = id == TBX_THRESHOLD_REFUSED || id == TBX_THRESHOLD_DISCONNECTS ? 0 : -1;
        flags[TBX_COUNT(own) + id] = (tbx_flag){row->flag, row->value_name, row->help,
                                                .real = &plan->thresholds[id], .highest = row->highest};
    }
    return tbx_parse_flags(&(tbx_command){NAME, "HOST:PORT", ABOUT, 1, flags, TBX_COUNT(flags)}, argc, argv,
                           status);
}

static bool is_http_url(const char *text) {
    return strncmp(text, "http://", strlen("http://")) == 0 ||
           strncmp(text, "https://", strlen("https://")) == 0;
}

static bool check(const tbx_load_options *options, tbx_error *error) {
    const tbx_plan *plan = &options->plan;
    if (options->websocket_url && !tbx_is_websocket_url(options->websocket_url))
        return TBX_FAIL(error, "--websocket: expected a ws:// or wss:// URL");
    if (options->websocket_url && tbx_is_websocket_url(plan->client.address))
        return TBX_FAIL(error, "--websocket: the others need a HOST:PORT, not a second URL");
    if (plan->client.plaintext && (plan->client.server_key || options->secret_file))
        return TBX_FAIL(error, "--plaintext goes with neither --server-key nor --secret-file");
    if (plan->metrics_url && !is_http_url(plan->metrics_url))
        return TBX_FAIL(error, "--metrics: expected an http:// or https:// URL");
    if (!plan->find_capacity && plan->ramp_seconds >= plan->seconds)
        return TBX_FAIL(error, "--ramp must be shorter than --seconds, which includes it");
    if (plan->find_capacity && plan->players > plan->max_players)
        return TBX_FAIL(error, "--players, where the search starts, is past --max-players");
    for (tbx_threshold_id id = 0; id < TBX_THRESHOLD_COUNT; id++)
        if (tbx_thresholds[id].needs_metrics && plan->thresholds[id] >= 0 && !plan->metrics_url)
            return TBX_FAIL(error, "--%s needs --metrics", tbx_thresholds[id].flag);
    return true;
}

// The defaults allow for the simulated latency and loss, which are not the server's fault.
static void add_search_thresholds(tbx_plan *plan) {
    const tbx_client_options *network = &plan->client;
    double *delivered = &plan->thresholds[TBX_THRESHOLD_DELIVERED],
           *p99 = &plan->thresholds[TBX_THRESHOLD_P99];
    if (*delivered < 0) *delivered = fmax(SEARCH_DELIVERED - 1.5 * network->loss_percent / 100, 0);
    if (*p99 < 0) *p99 = SEARCH_P99_MS + network->latency_ms + 2 * network->jitter_ms;
}

bool tbx_read_load_options(int argc, char **argv, tbx_load_options *options, int *status) {
    *options = (tbx_load_options){{.players = 16,
                                   .threads = 1,
                                   .seed = 1,
                                   .seconds = 10,
                                   .websocket_percent = 50,
                                   .max_players = 8192}};
    tbx_plan *plan = &options->plan;
    char **operands = parse(argc, argv, options, status);
    if (!operands) return false;
    plan->client.address = operands[0];
    tbx_error error;
    if (!check(options, &error)) {
        *status = tbx_usage_error(NAME, "%s", error.text);
        return false;
    }
    if (!options->websocket_url) plan->websocket_percent = 0;
    if (tbx_is_websocket_url(operands[0])) {
        options->websocket_url = operands[0];
        plan->websocket_percent = 100;
    }
    if (plan->find_capacity) add_search_thresholds(plan);
    return true;
}
