#include "host/host.h"

#include "host/http.h"
#include "host/schedule.h"
#include "host/udp.h"
#include "host/watch.h"

#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

enum {
    // Waking for each datagram costs more than the game does, so the socket is drained before each tick, and
    // between ticks only as often as its buffer needs.
    DATAGRAMS_A_DRAIN = 256,
    MAX_DRAINS_A_TICK = 8,
    FAREWELL_POLL_MS = 10,
    FAREWELL_POLLS = 100,
};

typedef struct {
    uv_loop_t loop;
    uv_timer_t timer;
    uv_signal_t signals[2];
    tbx_log *log;
    tbx_udp *udp;
    tbx_http *http;
    tbx_watch *watch;
    tbx_server *server; // NULL once it is stopping
    tbx_schedule schedule;
    size_t datagrams, drains_a_tick;
    int64_t skips_reported, reported_at_ns;
    int farewell_polls;
} host;

static void fill_random(void *context, void *bytes, size_t size) {
    (void)context;
    randombytes_buf(bytes, size);
}

static void write_log(void *self, const char *text) {
    tbx_log_write(((host *)self)->log, "%s", text);
}

static void report_overload(host *self, int64_t now) {
    if (self->schedule.skipped == self->skips_reported || now - self->reported_at_ns < 5 * TBX_SECOND_NS)
        return;
    tbx_log_write(self->log, "warning: the server fell behind, and gave up %lld ticks",
                  (long long)(self->schedule.skipped - self->skips_reported));
    self->skips_reported = self->schedule.skipped;
    self->reported_at_ns = now;
}

static void wake(uv_timer_t *timer) {
    host *self = timer->data;
    self->datagrams += tbx_udp_drain(self->udp, self->server);
    int64_t now = (int64_t)uv_hrtime(), due = tbx_schedule_take(&self->schedule, now);
    for (int64_t tick = 0; tick < due; tick++) tbx_server_tick(self->server);
    if (due > 0) {
        tbx_udp_flush(self->udp);
        tbx_http_flush(self->http);
        self->drains_a_tick =
            (size_t)tbx_min(1 + (int64_t)(self->datagrams / DATAGRAMS_A_DRAIN) / 2, MAX_DRAINS_A_TICK);
        self->datagrams = 0;
        report_overload(self, now);
    }

    uv_update_time(&self->loop);
    int64_t wait = tbx_schedule_deadline(&self->schedule) - (int64_t)uv_hrtime();
    if (self->drains_a_tick > 1)
        wait = tbx_min(wait, TBX_SECOND_NS / self->schedule.rate / (int64_t)self->drains_a_tick);
    // Never 0 ms: a timer re-armed so from its own callback starves the signals.
    uv_timer_start(timer, wake, (uint64_t)tbx_max((wait + 999999) / 1000000, 1), 0);
}

static void wait_for_farewells(uv_timer_t *timer) {
    host *self = timer->data;
    tbx_udp_drain(self->udp, NULL);
    bool busy = tbx_udp_is_busy(self->udp) || tbx_http_is_busy(self->http);
    if (busy && ++self->farewell_polls < FAREWELL_POLLS) return;
    tbx_http_close(self->http);
    uv_close((uv_handle_t *)timer, NULL);
    for (size_t index = 0; index < TBX_COUNT(self->signals); index++)
        uv_close((uv_handle_t *)&self->signals[index], NULL);
}

static void stop(uv_signal_t *signal, int number) {
    host *self = signal->data;
    if (!self->server) {
        self->farewell_polls = FAREWELL_POLLS;
        return;
    }
    tbx_log_write(self->log, "stopping on %s", number == SIGINT ? "Ctrl-C" : "SIGTERM");
    if (self->watch) tbx_watch_stop(self->watch);
    tbx_server_free(self->server);
    self->server = NULL;
    tbx_http_serve(self->http, NULL);
    uv_timer_start(&self->timer, wait_for_farewells, 0, FAREWELL_POLL_MS);
}

static void announce(const host *self, const tbx_game *game, const tbx_host_options *options) {
    int port = tbx_udp_port(self->udp);
    printf("Hosting %s on %s:%d (UDP), at %d ticks a second. Ctrl-C stops it.\n", game->name, options->host,
           port, tbx_tick_rate(game));
    // A browser will not open 0.0.0.0.
    printf("Play in a browser: http://%s:%d/\n",
           strcmp(options->host, "0.0.0.0") ? options->host : "127.0.0.1", tbx_http_port(self->http));
    printf("To fill it with players: tickbox-load %s:%d --players 8\n", options->host, port);
    fflush(stdout);
}

static bool open_ports(host *self, const tbx_host_options *options, tbx_error *error) {
    size_t max_clients = (size_t)options->max_clients;
    if (!(self->udp = tbx_udp_open(options->host, (int)options->port, max_clients, error))) return false;
    if (uv_loop_init(&self->loop) != 0) abort();
    tbx_http_options http = {options->host, (int)options->http_port, options->http_port_may_move,
                             options->share, max_clients};
    if ((self->http = tbx_http_open(&self->loop, &http, error))) return true;
    uv_loop_close(&self->loop);
    tbx_udp_close(self->udp);
    return false;
}

bool tbx_host_run(tbx_game *game, const tbx_host_options *options, tbx_error *error) {
    host self = {0};
    if (sodium_init() < 0) return TBX_FAIL(error, "the system has no source of randomness");
    if (!open_ports(&self, options, error)) return false;
    signal(SIGPIPE, SIG_IGN);
    for (size_t index = 0; index < TBX_COUNT(self.signals); index++) {
        uv_signal_init(&self.loop, &self.signals[index]);
        self.signals[index].data = &self;
        uv_signal_start(&self.signals[index], stop, index ? SIGTERM : SIGINT);
    }
    self.log = tbx_log_open();
    if (options->watch) self.watch = tbx_watch_start(&self.loop, game, self.log);
    announce(&self, game, options);

    self.schedule = (tbx_schedule){(int64_t)uv_hrtime(), game->settings.tick_rate};
    self.server =
        tbx_server_new(game, &(tbx_server_options){options->bots, options->max_matches, 0, fill_random,
                                                   write_log, &self, options->max_clients});
    tbx_http_serve(self.http, self.server);
    if (self.watch) tbx_watch_serve(self.watch, self.server);
    uv_timer_init(&self.loop, &self.timer);
    self.timer.data = &self;
    uv_timer_start(&self.timer, wake, 0, 0);
    uv_run(&self.loop, UV_RUN_DEFAULT);

    tbx_http_free(self.http);
    uv_loop_close(&self.loop);
    tbx_udp_close(self.udp);
    tbx_log_close(self.log);
    return true;
}
