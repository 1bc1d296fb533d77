// It needs no event loop: waking for each datagram would cost more than the game does. It sleeps until its
// next tick is due, and drains its socket and its mailbox then.
#include "host/worker.h"

#include "host/load.h"
#include "host/schedule.h"
#include "session/room.h"

enum {
    // Between ticks the socket is drained only as often as its buffer needs.
    DATAGRAMS_A_DRAIN = 512,
    MAX_DRAINS_A_TICK = 8,
    FAREWELL_POLL_NS = 5 * 1000 * 1000,
    NOT_DRAINING = -1,
};

struct tbx_worker {
    tbx_worker_options options;
    tbx_metrics *metrics;
    tbx_tunnels tunnels; // and the server
    tbx_schedule schedule;
    tbx_load load;
    size_t datagrams, datagrams_a_drain, drains_a_tick;
    int64_t draining_ns; // spent on the socket and the mailbox since the last tick
    int64_t skips_reported, reported_at_ns;
    _Atomic int64_t drain_timeout_s;
    atomic_bool stopping, finished;

    uv_thread_t thread;
    uv_mutex_t lock; // for what follows
    uv_cond_t changed;
    bool working, visited, ending;
};

static void report_stall(tbx_worker *self, int64_t now_ns) {
    int64_t skipped = self->schedule.skipped - self->skips_reported;
    tbx_metric_set(&self->metrics->skipped, self->schedule.skipped);
    if (skipped == 0 || now_ns - self->reported_at_ns < 5 * TBX_SECOND_NS) return;
    tbx_log_write(self->options.log, TBX_LOG_WARNING, "the server fell behind, and gave up %lld ticks",
                  (long long)skipped);
    self->skips_reported = self->schedule.skipped;
    self->reported_at_ns = now_ns;
}

static void measure_load(tbx_worker *self, int64_t ticking_ns, int64_t ticks) {
    tbx_server_activity work = tbx_server_take_activity(self->tunnels.server);
    // Only its clients' share of the datagrams counts, or junk alone could shut new matches out.
    int64_t draining_ns =
        self->draining_ns * work.messages / tbx_max((int64_t)self->datagrams, work.messages + 1);
    tbx_load_add(&self->load, &(tbx_load_sample){self->schedule.rate, ticks, ticking_ns + draining_ns, work},
                 self->metrics);
    self->drains_a_tick =
        (size_t)tbx_min(1 + (int64_t)(self->datagrams / self->datagrams_a_drain), MAX_DRAINS_A_TICK);
    self->datagrams = 0;
    self->draining_ns = 0;
}

static void flush(tbx_worker *self) {
    tbx_udp_flush(self->options.udp);
    tbx_tunnels_flush(&self->tunnels);
}

// A tick starts when the worker wakes for it, and lasts until its snapshots have been sent.
static void run_ticks(tbx_worker *self, int64_t due, int64_t woke_ns, int64_t drained_ns) {
    int64_t period_ns = TBX_SECOND_NS / self->schedule.rate, began_ns = woke_ns;
    int64_t deadline_ns = tbx_schedule_deadline(&self->schedule) - due * period_ns;
    for (int64_t tick = 0; tick < due; tick++, deadline_ns += period_ns) {
        tbx_server_tick(self->tunnels.server);
        if (tick + 1 == due) flush(self);
        int64_t ended_ns = tbx_now_ns();
        tbx_histogram_add(&self->metrics->lateness, tbx_max(began_ns - deadline_ns, 0));
        tbx_histogram_add(&self->metrics->tick, ended_ns - began_ns);
        tbx_metric_add(&self->metrics->overruns, ended_ns - began_ns > period_ns);
        began_ns = ended_ns;
    }
    tbx_metric_set(&self->metrics->ticked_at_ns, began_ns);
    measure_load(self, began_ns - drained_ns, due);
    report_stall(self, began_ns);
}

// Returns when to wake again.
static int64_t serve(tbx_worker *self) {
    int64_t woke_ns = tbx_now_ns(), due = tbx_schedule_take(&self->schedule, woke_ns);
    if (self->drain_timeout_s != NOT_DRAINING) tbx_server_drain(self->tunnels.server, self->drain_timeout_s);
    self->datagrams += tbx_udp_drain(self->options.udp, self->tunnels.server);
    tbx_tunnels_drain(&self->tunnels);
    int64_t drained_ns = tbx_now_ns();
    self->draining_ns += drained_ns - woke_ns;
    if (due > 0) run_ticks(self, due, woke_ns, drained_ns);

    // The last of the early drains must be over well before the tick is due.
    int64_t deadline_ns = tbx_schedule_deadline(&self->schedule);
    int64_t gap_ns = TBX_SECOND_NS / self->schedule.rate / (int64_t)self->drains_a_tick;
    int64_t gaps_left = (deadline_ns - tbx_now_ns() - gap_ns / 4) / gap_ns;
    return deadline_ns - tbx_clamp(gaps_left, 0, (int64_t)self->drains_a_tick - 1) * gap_ns;
}

static int64_t say_farewell(tbx_worker *self) {
    if (self->tunnels.server) tbx_server_free(self->tunnels.server);
    self->tunnels.server = NULL;
    tbx_udp_drain(self->options.udp, NULL);
    tbx_tunnels_drain(&self->tunnels);
    flush(self);
    self->finished = !tbx_udp_is_busy(self->options.udp);
    return tbx_now_ns() + FAREWELL_POLL_NS;
}

// Returns false once the thread is to end.
static bool rest_until(tbx_worker *self, int64_t wake_ns) {
    uv_mutex_lock(&self->lock);
    self->working = false;
    if (self->visited) uv_cond_broadcast(&self->changed);
    for (int64_t left_ns; (left_ns = wake_ns - tbx_now_ns()) > 0 && !self->ending;)
        uv_cond_timedwait(&self->changed, &self->lock, (uint64_t)left_ns);
    while (self->visited) uv_cond_wait(&self->changed, &self->lock);
    self->working = true;
    bool goes_on = !self->ending;
    uv_mutex_unlock(&self->lock);
    return goes_on;
}

static void work(void *context) {
    tbx_worker *self = context;
    for (int64_t wake_ns = 0; rest_until(self, wake_ns);)
        wake_ns = self->stopping ? say_farewell(self) : serve(self);
    say_farewell(self);
}

tbx_worker *tbx_worker_start(const tbx_worker_options *options) {
    tbx_hub *hub = options->hub;
    tbx_worker *self = tbx_alloc(1, sizeof *self);
    self->options = *options;
    self->metrics = &hub->metrics[options->index];
    tbx_mailbox_init(&self->tunnels.inbox);
    self->tunnels.replies = options->replies;
    self->tunnels.bell = options->bell;
    self->tunnels.server = tbx_server_new(hub, options->index);
    // Workers take turns through the tick, so that their snapshots do not all leave at once.
    int64_t turn_ns =
        TBX_SECOND_NS / hub->tick_rate * (int64_t)options->index / (int64_t)hub->options.workers;
    self->schedule = (tbx_schedule){tbx_now_ns() + turn_ns, hub->tick_rate};
    tbx_metric_set(&self->metrics->ticked_at_ns, tbx_now_ns());
    self->datagrams_a_drain =
        (size_t)tbx_clamp((int64_t)tbx_udp_capacity(options->udp) / 2, 1, DATAGRAMS_A_DRAIN);
    self->load = tbx_load_new(self->metrics);
    self->drains_a_tick = 1;
    self->drain_timeout_s = NOT_DRAINING;
    // As much stack as a main thread has, on any system: Lua and the loaders are tested with that.
    uv_thread_options_t roomy = {UV_THREAD_HAS_STACK_SIZE, 8 << 20};
    if (uv_mutex_init(&self->lock) || uv_cond_init(&self->changed) ||
        uv_thread_create_ex(&self->thread, &roomy, work, self))
        abort();
    return self;
}

tbx_tunnels *tbx_worker_tunnels(tbx_worker *worker) {
    return &worker->tunnels;
}

tbx_server *tbx_worker_enter(tbx_worker *worker) {
    uv_mutex_lock(&worker->lock);
    worker->visited = true;
    while (worker->working && uv_cond_timedwait(&worker->changed, &worker->lock, TBX_SECOND_NS) == 0)
        continue;
    tbx_server *server = worker->working ? NULL : worker->tunnels.server;
    uv_mutex_unlock(&worker->lock);
    if (!server) tbx_worker_leave(worker);
    return server;
}

void tbx_worker_leave(tbx_worker *worker) {
    uv_mutex_lock(&worker->lock);
    worker->visited = false;
    uv_cond_broadcast(&worker->changed);
    uv_mutex_unlock(&worker->lock);
}

void tbx_worker_drain(tbx_worker *worker, int64_t timeout_s) {
    worker->drain_timeout_s = timeout_s;
}

void tbx_worker_stop(tbx_worker *worker) {
    worker->stopping = true;
}

bool tbx_worker_has_finished(const tbx_worker *worker) {
    return worker->finished;
}

void tbx_worker_join(tbx_worker *worker) {
    uv_mutex_lock(&worker->lock);
    worker->ending = true;
    uv_cond_broadcast(&worker->changed);
    uv_mutex_unlock(&worker->lock);
    uv_thread_join(&worker->thread);
    worker->tunnels.bell = NULL;
}

void tbx_worker_free(tbx_worker *worker) {
    tbx_udp_close(worker->options.udp);
    tbx_mailbox_free(&worker->tunnels.inbox);
    uv_cond_destroy(&worker->changed);
    uv_mutex_destroy(&worker->lock);
    free(worker);
}
