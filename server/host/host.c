#include "host/host.h"

#include "files/files.h"
#include "host/admin/access.h"
#include "host/agones/agones.h"
#include "host/game_watch.h"
#include "host/platform.h"
#include "host/routes.h"
#include "host/secret_watch.h"
#include "host/system/schedule.h"
#include "host/worker/load.h"
#include "replay/disk/writer.h"

#include "checkpoint/storage/keeper.h"
#include "host/banner.h"
#include "host/http/http.h"
#include "text/printable.h"
#include <malloc.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

enum { HOUSEKEEPING_MS = 100, STOP_POLL_MS = 10 };

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR2};

// The main thread's state. Each part is handed only what it needs of this.
typedef struct {
    const tbx_host_options *options;
    uv_loop_t loop;
    tbx_log *log;
    tbx_platform_outputs outputs;
    tbx_hub *hub;
    tbx_addresses *addresses;
    tbx_worker *workers[TBX_MAX_WORKERS];
    tbx_port *udps[TBX_MAX_WORKERS];        // until the workers take them
    tbx_revivals revivals[TBX_MAX_WORKERS]; // likewise
    tbx_inheritance handed_on;              // to its successor
    tbx_trial *trial;                       // or NULL
    char *replays;                          // their folder; NULL without --data
    tbx_admin admin;
    tbx_routes routes;
    tbx_websockets *websockets;
    tbx_http *http;
    tbx_watch *watch;
    tbx_agones *agones;
    tbx_secret_watch *secrets;

    enum { SERVING, DRAINING, STOPPING, RESTARTING } phase;
    uv_signal_t signals[TBX_COUNT(SIGNALS)];
    size_t signals_taken;
    uv_timer_t housekeeping;
    int64_t stop_by_ns, joins_when_idle;
} tbx_host;

static void exit_at_once(int number) {
    (void)number;
    _Exit(EXIT_SUCCESS);
}

// In place of SIG_IGN, which a successor would take for nohup's.
static void do_nothing(int number) {
    (void)number;
}

// Closes the handles that keep the loop running. The rest of the shutdown may block on a thread or the disk,
// so another signal now exits at once.
static void finish(tbx_host *self) {
    for (size_t index = 0; index < TBX_COUNT(self->signals); index++) {
        int number = self->signals[index].signum;
        uv_close((uv_handle_t *)&self->signals[index], NULL);
        if (number)
            signal(number, number == SIGUSR2 ? SIG_IGN : number == SIGHUP ? do_nothing : exit_at_once);
    }
    for (int64_t index = 0; index < self->options->threads; index++) tbx_worker_join(self->workers[index]);
    tbx_http_close(self->http);
    uv_close((uv_handle_t *)&self->housekeeping, NULL);
}

static void wait_for_disconnects(uv_timer_t *timer) {
    tbx_host *self = timer->data;
    bool busy = tbx_websockets_are_open(self->websockets);
    for (int64_t index = 0; index < self->options->threads; index++)
        busy |= !tbx_worker_has_finished(self->workers[index]);
    if (!busy || tbx_now_ns() >= self->stop_by_ns) finish(self);
}

static void stop(tbx_host *self, const char *why) {
    tbx_log_write(self->log, TBX_LOG_SERVER, "stopping %s", why);
    tbx_trial_cancel(self->trial);
    self->phase = STOPPING;
    self->admin.is_stopping = true;
    self->hub->draining = true;
    self->stop_by_ns = tbx_now_ns() + TBX_SECOND_NS;
    if (self->watch) tbx_watch_stop(self->watch);
    for (int64_t index = 0; index < self->options->threads; index++) tbx_worker_stop(self->workers[index]);
    uv_timer_start(&self->housekeeping, wait_for_disconnects, STOP_POLL_MS, STOP_POLL_MS);
}

// Refuses new matches and players, lets rounds finish within --drain-timeout, and then stops the host.
static void drain(void *context, const char *why) {
    tbx_host *self = context;
    if (self->phase != SERVING) return;
    int64_t timeout_s = self->options->drain_timeout_s;
    tbx_log_write(self->log, TBX_LOG_SERVER, "draining %s: rounds may finish for up to %lld seconds", why,
                  (long long)timeout_s);
    self->phase = DRAINING;
    self->hub->draining = true;
    // The host keeps its own deadline, because workers count theirs in ticks and an overloaded worker runs
    // too few.
    self->stop_by_ns = tbx_now_ns() + (timeout_s + 1) * TBX_SECOND_NS;
    for (int64_t index = 0; index < self->options->threads; index++)
        tbx_worker_drain(self->workers[index], timeout_s);
}

static const char *refuse_restart(tbx_host *self, const char *why) {
    tbx_log_write(self->log, TBX_LOG_ERROR, "the restart is refused, and the server plays on: %s", why);
    tbx_error_set(&self->admin.restart_refusal, "%s", why);
    tbx_make_printable(self->admin.restart_refusal.text);
    return why;
}

static const char *obstacle_to_restart(const tbx_host *self) {
    if (!self->options->data) return "matches are kept only with --data";
    if (self->agones) return "under Agones, a server is replaced and not restarted";
    if (self->phase != SERVING) return TBX_SHUTTING_DOWN;
    if (self->hub->keeper->is_behind || tbx_metric_read(&tbx_hub_main_metrics(self->hub)->unprotected))
        return "some matches cannot be written to the disk just now";
    return NULL;
}

// Clients are told once, with no wait for their answers. One that misses it resumes after its time-out.
static void end_trial(void *context, const char *refusal) {
    tbx_host *self = context;
    self->trial = NULL;
    self->admin.is_restarting = false;
    if (refusal || (refusal = obstacle_to_restart(self))) {
        refuse_restart(self, refusal);
        return;
    }
    tbx_log_write(self->log, TBX_LOG_SERVER, "restarting");
    self->phase = RESTARTING;
    self->admin.is_stopping = true;
    tbx_store_expect_restart(self->outputs.store);
    if (self->watch) tbx_watch_stop(self->watch);
    for (int64_t index = 0; index < self->options->threads; index++) tbx_worker_suspend(self->workers[index]);
    finish(self);
}

// Returns NULL, or why not.
static const char *restart(void *context) {
    tbx_host *self = context;
    const char *obstacle = obstacle_to_restart(self);
    if (obstacle) return refuse_restart(self, obstacle);
    if (!self->trial)
        self->trial = tbx_trial_start(&self->loop, self->options->command, &self->handed_on, end_trial, self);
    self->admin.is_restarting = true;
    self->admin.restart_refusal.text[0] = 0;
    return NULL;
}

static void take_signal(uv_signal_t *signal, int number) {
    tbx_host *self = signal->data;
    if (number == SIGUSR2) {
        restart(self);
        return;
    }
    bool is_first = self->signals_taken++ == 0; // the admin API may have begun the drain already
    if (number == SIGTERM && is_first)
        drain(self, "on SIGTERM");
    else if (self->phase != STOPPING)
        stop(self, number == SIGINT ? "on Ctrl-C" : number == SIGHUP ? "on SIGHUP" : "on SIGTERM");
    else if (number != SIGHUP) // a closing terminal may send two
        self->stop_by_ns = 0;
}

// Returns free heap memory to the system. Trimming locks the workers' heaps, so it is done only when no match
// is running.
static void return_memory(tbx_host *self, int64_t joins) {
    self->joins_when_idle = joins;
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static void run_housekeeping(uv_timer_t *timer) {
    tbx_host *self = timer->data;
    tbx_directory_expire(self->hub);
    if (self->hub->keeper) tbx_keeper_watch(self->hub->keeper);
    if (self->secrets) tbx_secret_watch_poll(self->secrets, self->hub, self->log);
    tbx_metrics total;
    tbx_metrics_sum(&total, self->hub->metrics, self->hub->options.workers);
    if (total.matches == 0 && total.joins != self->joins_when_idle) return_memory(self, total.joins);
    if (self->phase == DRAINING && (total.matches == 0 || tbx_now_ns() >= self->stop_by_ns))
        stop(self, "now that it has drained");
}

static bool read_public_ports(tbx_host *self, tbx_error *error) {
    const char *list = self->options->public_ports;
    for (int64_t index = 0; list && index < self->options->threads; index++) {
        char *end;
        long port = strtol(list, &end, 10);
        if (port < 1 || port > UINT16_MAX || *end != (index + 1 < self->options->threads ? ',' : 0))
            return TBX_FAIL(error,
                            "--public-ports: expected a port for each of %lld threads, with commas between",
                            (long long)self->options->threads);
        self->hub->public_ports[index] = (int)port;
        list = end + 1;
    }
    return true;
}

static bool open_port(tbx_host *self, size_t index, tbx_error *error) {
    const tbx_host_options *options = self->options;
    int port = options->port ? (int)options->port + (int)index : options->inherited.ports[index];
    size_t worker = index % (size_t)options->threads;
    self->udps[index] =
        tbx_port_open(&(tbx_udp_options){options->host, port, self->hub, worker, self->addresses}, error);
    if (self->udps[index])
        self->hub->public_ports[index] = self->handed_on.ports[index] = tbx_port_number(self->udps[index]);
    return self->udps[index] != NULL;
}

static bool open_udp(tbx_host *self, tbx_error *error) {
    const tbx_host_options *options = self->options;
    tbx_port **udps = self->udps;
    if (options->port + options->threads - 1 > UINT16_MAX)
        return TBX_FAIL(error, "--port: each thread takes the next one, and they end at 65535");
    for (size_t index = 0; index < (size_t)options->threads; index++)
        if (!open_port(self, index, error)) return false;
    if (tbx_port_buffer_bytes(udps[0]) < TBX_SOCKET_BUFFER_BYTES)
        tbx_log_write(
            self->log, TBX_LOG_WARNING,
            "the kernel caps socket buffers at %d bytes, so a burst may lose packets: before a launch, run "
            "`sysctl -w net.core.rmem_max=%d net.core.wmem_max=%d`",
            tbx_port_buffer_bytes(udps[0]), TBX_SOCKET_BUFFER_BYTES, TBX_SOCKET_BUFFER_BYTES);
    return read_public_ports(self, error);
}

static bool open_hub(tbx_host *self, tbx_game *game, tbx_error *error) {
    const tbx_host_options *options = self->options;
    self->outputs.log = self->log;
    tbx_platform platform = tbx_real_platform(&self->outputs, options->data || options->backend);
    tbx_texts secrets = {0};
    if (!tbx_secrets_load(options->secret_file, &secrets, error)) return false;
    self->hub = tbx_hub_new(
        game, &(tbx_hub_options){.workers = (size_t)options->threads,
                                 .bots = options->bots,
                                 .requires_encryption = options->requires_encryption || secrets.count > 0,
                                 .key = options->key,
                                 .audience = options->audience,
                                 .limits = options->limits,
                                 .platform = platform});
    tbx_hub_set_secrets(self->hub, &secrets);
    if (options->audience && !tbx_hub_needs_tokens(self->hub))
        return TBX_FAIL(
            error, "--audience: there are no tokens to check: give --secret-file, or set TICKBOX_SECRET");
    if (platform.store &&
        !(self->outputs.store = tbx_store_open(self->hub, options->data, options->backend, error)))
        return false;
    if (!tbx_admin_tokens_load(options->admin_token_file, &self->admin.tokens, error)) return false;
    if (options->secret_file) self->secrets = tbx_secret_watch_new(options->secret_file);
    return (self->addresses = tbx_addresses_new(self->hub->sources, &options->addresses, error)) != NULL;
}

static bool open_replays(tbx_host *self, tbx_error *error) {
    const tbx_host_options *options = self->options;
    if (options->data) self->replays = tbx_path_join(options->data, "replays");
    if (!options->data || options->max_replay_mb == 0) return true;
    tbx_replay_options replays = {self->replays, options->max_replay_mb << 20};
    return (self->hub->recorder = tbx_replay_writer_open(self->hub, &replays, error)) != NULL;
}

// A client comes back to the port that it last dialled, even if the server now has fewer threads.
static void open_keeper(tbx_host *self) {
    const tbx_host_options *options = self->options;
    char name[300];
    snprintf(name, sizeof name, "%s-%d", options->host, (int)options->port);
    tbx_revivals all = {0};
    self->hub->keeper = tbx_keeper_open(self->hub, options->data, name, &all);
    int64_t last_port = 0;
    TBX_EACH (tbx_revival, revival, &all) {
        tbx_match_entry entry = tbx_revival_entry(revival, self->hub);
        tbx_directory_adopt(self->hub, &entry);
        last_port = tbx_max(last_port, revival->contents.head.last_port);
        TBX_PUSH(&self->revivals[entry.worker], *revival);
    }
    free(all.items);
    tbx_error error;
    for (int64_t index = options->threads; index <= last_port; index++)
        if (!open_port(self, (size_t)index, &error))
            tbx_log_write(self->log, TBX_LOG_WARNING, "some clients cannot come back: %s", error.text);
}

static bool open_http(tbx_host *self, tbx_error *error) {
    const tbx_host_options *options = self->options;
    self->admin = (tbx_admin){.loop = &self->loop,
                              .hub = self->hub,
                              .log = self->log,
                              .workers = self->workers,
                              .store = self->outputs.store,
                              .replays = self->replays,
                              .version = options->version,
                              .started_at_ms = tbx_hub_date_ms(self->hub),
                              .public_metrics = options->public_metrics,
                              .tokens = self->admin.tokens,
                              .drain = drain,
                              .restart = restart,
                              .host = self};
    tbx_descriptor_budget descriptors = tbx_budget_descriptors(&self->hub->options.limits, self->log);
    self->websockets = tbx_websockets_new(self->hub, descriptors.websockets);
    self->routes = (tbx_routes){
        &self->admin, {self->hub, self->log, self->websockets, options->origins}, options->share};
    tbx_http_options http = {.loop = &self->loop,
                             .hub = self->hub,
                             .log = self->log,
                             .addresses = self->addresses,
                             .host = options->http_host,
                             .port = options->inherited.http_port ? options->inherited.http_port
                                                                  : (int)options->http_port,
                             .port_may_move = options->http_port_may_move,
                             .descriptors = descriptors,
                             .respond = tbx_route,
                             .context = &self->routes};
    return (self->http = tbx_http_open(&http, error)) != NULL;
}

static void start_worker(tbx_host *self, size_t index) {
    tbx_worker_options options = {self->hub, index, self->log, self->websockets};
    for (size_t port = index; port < TBX_MAX_WORKERS; port += self->hub->options.workers) {
        if (self->udps[port]) TBX_PUSH(&options.udps, self->udps[port]);
        self->udps[port] = NULL;
    }
    options.revivals = self->revivals[index];
    self->workers[index] = tbx_worker_start(&options);
}

static void run(tbx_host *self) {
    self->handed_on.tick_rate = self->hub->tick_rate;
    self->handed_on.http_port = tbx_http_port(self->http);
    if (self->options->data) open_keeper(self);
    for (size_t index = 0; index < TBX_COUNT(self->signals); index++) {
        uv_signal_init(&self->loop, &self->signals[index]);
        self->signals[index].data = self;
        struct sigaction before;
        sigaction(SIGNALS[index], NULL, &before);
        bool is_under_nohup = SIGNALS[index] == SIGHUP && before.sa_handler == SIG_IGN;
        if (!is_under_nohup) uv_signal_start(&self->signals[index], take_signal, SIGNALS[index]);
    }
    uv_timer_init(&self->loop, &self->housekeeping);
    self->housekeeping.data = self;
    uv_timer_start(&self->housekeeping, run_housekeeping, HOUSEKEEPING_MS, HOUSEKEEPING_MS);
    tbx_load_calibrate(self->hub);
    for (size_t index = 0; index < self->hub->options.workers; index++) start_worker(self, index);
    tbx_game_version *version = tbx_hub_game_version(self->hub);
    if (self->options->watch)
        self->watch = tbx_watch_start(&self->loop, &version->game, self->hub, self->log);
    tbx_game_version_release(version);
    tbx_print_banner(self->options, self->hub, self->handed_on.ports, self->handed_on.http_port);
    tbx_agones_start(self->agones,
                     &(tbx_agones_options){self->hub, self->log, self->options->allocation_timeout_s,
                                           self->options->public_ports != NULL});
    uv_run(&self->loop, UV_RUN_DEFAULT);
    tbx_http_free(self->http);
    for (size_t index = 0; index < self->hub->options.workers; index++) tbx_worker_free(self->workers[index]);
}

bool tbx_host_run(tbx_game *game, const tbx_host_options *options, tbx_error *error) {
    tbx_host self = {options};
    if (sodium_init() < 0) return TBX_FAIL(error, "the system has no source of randomness");
    if (uv_loop_init(&self.loop) != 0) abort();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // a file at its limit is a full disk, to be reported and retried
    self.log = tbx_log_open(&options->log);
    bool opened = tbx_agones_open(&self.agones, error) && open_hub(&self, game, error) &&
                  open_udp(&self, error) && open_replays(&self, error) && open_http(&self, error);
    if (opened) run(&self);

    for (size_t index = 0; index < TBX_COUNT(self.udps); index++) tbx_port_close(self.udps[index]);
    uv_loop_close(&self.loop);
    tbx_websockets_free(self.websockets);
    tbx_addresses_free(self.addresses);
    tbx_texts_free(&self.admin.tokens);
    tbx_secret_watch_free(self.secrets);
    if (self.hub) tbx_keeper_close(self.hub->keeper); // first, since it hands work to the next two
    tbx_store_close(self.outputs.store);
    if (self.hub) tbx_replay_writer_close(self.hub->recorder);
    free(self.replays);
    tbx_agones_close(self.agones);
    if (self.hub) tbx_hub_free(self.hub);
    tbx_log_close(self.log);
    return self.phase == RESTARTING ? tbx_become(options->command, &self.handed_on, error) : opened;
}

bool tbx_host_check(const tbx_game *game, const tbx_host_options *options, tbx_error *error) {
    tbx_texts secrets = {0}, tokens = {0};
    int running_rate = options->inherited.tick_rate;
    bool ok = tbx_secrets_load(options->secret_file, &secrets, error) &&
              tbx_admin_tokens_load(options->admin_token_file, &tokens, error);
    tbx_texts_free(&secrets);
    tbx_texts_free(&tokens);
    return ok &&
           (!running_rate || running_rate == tbx_tick_rate(game) ||
            TBX_FAIL(error, "%s: tick_rate: matches cannot go on at another, so drain the server instead",
                     game->file));
}
