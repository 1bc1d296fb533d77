// `tickbox serve`.
#include "cli/commands.h"
#include "host/host.h"
#include "host/http/http.h"
#include "host/http/request_origin.h"

#include "host/system/descriptors.h"
#include <signal.h>
#include <string.h>

enum { NOT_GIVEN = -1 };

#define LIMIT_FLAG(member, flag, value_name, preset, low, high, help) \
    {flag, value_name, help, .whole = &options->limits.member, .lowest = (low), .highest = (high)},

static char **read_flags(tbx_host_options *options, bool *is_dry_run, int argc, char **argv, int *status) {
    const char *log_format = "text";
    const tbx_flag flags[] = {
        {"host", "ADDRESS", "Listen here; 0.0.0.0 is every network", .text = &options->host},
        {"port", "N", "UDP port; 0 takes any free one", .whole = &options->port, .highest = 65535},
        {"http-host", "ADDRESS", "Listen here for browsers, on IPv4 or IPv6 (default --host)",
         .text = &options->http_host},
        {"http-port", "N",
         "TCP port for browsers; 0 takes any free one (default 7780, or any if that is in use)",
         .whole = &options->http_port, .highest = 65535},
        {"threads", "N", "Threads that run matches; each takes the next UDP port", .whole = &options->threads,
         .lowest = 1, .highest = TBX_MAX_WORKERS},
        {"public-ports", "N,N", "The threads' UDP ports as clients see them, where they are mapped",
         .text = &options->public_ports},
        {"bots", "N", "Bots in each match, while no person needs the seat", .whole = &options->bots,
         .highest = TBX_MAX_PLAYERS},
        {"watch", NULL, "Reload the game for the next round when one of its files is saved",
         .on = &options->watch},
        {"secret-file", "FILE", "Admit only tokens signed with a secret in it; or set TICKBOX_SECRET",
         .text = &options->secret_file},
        {"audience", "NAME", "Admit only tokens whose \"aud\" has this name", .text = &options->audience},
        {"key-file", "FILE", "A lasting key from `tickbox keygen`, for clients to pin",
         .text = &options->key_file},
        {"require-encryption", NULL, "Refuse clients that do not encrypt, as a secret does",
         .on = &options->requires_encryption},
        {"admin-token-file", "FILE", "Turn on the admin API, for the token in it; or set TICKBOX_ADMIN_TOKEN",
         .text = &options->admin_token_file},
        {"public-metrics", NULL, "Let anyone read /metrics, as on a private network",
         .on = &options->public_metrics},
        {"spare", "RANGES", "Addresses or CIDR ranges that no limit by address applies to, or none",
         .text = &options->addresses.exempt},
        {"trusted-proxy", "RANGES", "Addresses or CIDR ranges of proxies whose X-Forwarded-For is believed",
         .text = &options->addresses.trusted_proxies},
        {"origins", "URLS", "Other sites whose pages may connect, or none (default any)",
         .text = &options->origins},
        {"data", "DIR", "Keep matches, results, saved players and replays in this folder",
         .text = &options->data},
        {"backend", "URL", "Keep saved players there instead, and post results to it",
         .text = &options->backend},
        {"max-replay-mb", "N", "MiB of replays to keep, dropping the oldest; 0 records none",
         .whole = &options->max_replay_mb, .highest = 1 << 30},
        {"drain-timeout", "S", "How long rounds may go on after SIGTERM", .whole = &options->drain_timeout_s,
         .highest = 86400},
        {"allocation-timeout", "S",
         "Under Agones, how long an allocation or an empty server waits for a match",
         .whole = &options->allocation_timeout_s, .lowest = 1, .highest = 86400},
        {"dry-run", NULL, "Check the flags, the secrets and the game, and exit", .on = is_dry_run},
        {"log-format", "FORMAT", "text, or json for a line of JSON an entry", .text = &log_format},
        {"max-log-rate", "N", "Entries a second, of each topic", .whole = &options->log.entries_per_second,
         .lowest = 1, .highest = 1000000},
        TBX_LIMITS(LIMIT_FLAG)};
    const tbx_command command = {"tickbox serve",
                                 "GAME",
                                 "Hosts matches. Joining players fill them, and new ones open as needed.\n"
                                 "GAME is a folder, or the name of a bundled game.",
                                 1,
                                 flags,
                                 TBX_COUNT(flags),
                                 "tickbox"};
    char **operands = tbx_parse_flags(&command, argc, argv, status);
    options->log.as_json = strcmp(log_format, "json") == 0;
    if (!operands || options->log.as_json || strcmp(log_format, "text") == 0) return operands;
    *status = tbx_usage_error(command.name, "--log-format: expected text or json, found \"%s\"", log_format);
    return NULL;
}

static bool check_lists(const tbx_host_options *options, tbx_error *error) {
    tbx_addresses *addresses = tbx_addresses_new(NULL, &options->addresses, error);
    bool ok = addresses && tbx_check_origins(options->origins, error);
    tbx_addresses_free(addresses);
    return ok;
}

static int serve(tbx_host_options *options, int argc, char **argv) {
    int status;
    bool is_dry_run = false;
    char **operands = read_flags(options, &is_dry_run, argc, argv, &status);
    if (!operands) return status;
    tbx_error error;
    if (!check_lists(options, &error)) return tbx_usage_error("tickbox serve", "%s", error.text);
    if (options->audience && !tbx_is_audience(options->audience))
        return tbx_usage_error("tickbox serve", "--audience: expected printable UTF-8 of 1 to %d bytes",
                               TBX_MAX_TOKEN_AUDIENCE);
    if (!options->http_host) options->http_host = options->host;
    options->http_port_may_move = options->http_port == NOT_GIVEN;
    if (options->http_port_may_move) options->http_port = TBX_DEFAULT_HTTP_PORT;
    char *share = tbx_share_folder();
    options->share = share;
    options->version = TBX_VERSION;

    tbx_game game;
    bool ok = tbx_open_game(operands[0], &game, &error);
    tbx_print_warnings(&game);
    ok = ok && tbx_open_key(options->key_file, is_dry_run ? NULL : options->data, &options->key, &error) &&
         (is_dry_run ? tbx_host_check(&game, options, &error) : tbx_host_run(&game, options, &error));
    tbx_game_free(&game);
    free(share);
    return ok ? TBX_EXIT_DONE : tbx_print_error(&error);
}

int tbx_serve_command(int argc, char **argv) {
    tbx_host_options options = {.host = "127.0.0.1",
                                .port = TBX_DEFAULT_PORT,
                                .http_port = NOT_GIVEN,
                                .threads = 1,
                                .drain_timeout_s = 120,
                                .allocation_timeout_s = 60,
                                .max_replay_mb = 1024,
                                .addresses.exempt = "127.0.0.1,::1",
                                .limits = TBX_DEFAULT_LIMITS,
                                .log.entries_per_second = 200};
    tbx_fill_standard_descriptors();
    signal(SIGUSR2, SIG_IGN); // until there is something to restart
    options.inherited = tbx_take_inheritance();
    char **command = tbx_clone(argv - 1, (size_t)(argc + 2) * sizeof *argv); // before the flags are read
    options.command = command;
    int status = serve(&options, argc, argv);
    free(command);
    return status;
}
