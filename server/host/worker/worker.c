// A worker has no event loop, because waking for each datagram would cost more than the game does. It sleeps
// until its next tick is due, and then reads its sockets.
#include "host/worker/worker.h"

#include "host/system/schedule.h"
#include "host/worker/load.h"

#include "session/admin_ops.h"
#include <uv.h>

enum {
    // Between ticks, the socket is read only as often as needed to keep its buffer from filling.
    DATAGRAMS_PER_READ = 512,
    MAX_READS_PER_TICK = 8,
    DATAGRAM_FOOTPRINT = 2304, // what a full datagram takes of a buffer, which so gets half full
    STOP_POLL_NS = 5 * 1000 * 1000,
    NOT_DRAINING = -1,
};

struct tbx_worker {
    tbx_worker_options options;
    tbx_metrics *metrics;
    tbx_server *server; // NULL once the worker is stopping
    tbx_schedule schedule;
    tbx_load load;
    size_t frames, datagrams, datagrams_per_read, reads_per_tick;
    int64_t receiving_ns; // spent on reading sockets since the last tick
    int64_t skips_reported, reported_at_ns;
    _Atomic int64_t drain_timeout_s;
    atomic_bool stopping, suspending, finished;

    uv_thread_t thread;
    uv_mutex_t lock; // guards the members below
    uv_cond_t changed;
    bool working, is_locked, ending;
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
    tbx_server_activity activity = tbx_server_take_activity(self->server);
    // Only the share of datagrams that were valid inputs counts as load. Otherwise a flood could make the
    // server refuse new matches.
    int64_t receiving_ns = self->receiving_ns * activity.messages /
                           tbx_max((int64_t)(self->datagrams + self->frames), activity.messages + 1);
    tbx_load_add(&self->load,
                 &(tbx_load_sample){self->schedule.rate, ticks, ticking_ns + receiving_ns, activity},
                 self->metrics);
    self->reads_per_tick =
        (size_t)tbx_min(1 + (int64_t)(self->datagrams / self->datagrams_per_read), MAX_READS_PER_TICK);
    self->datagrams = self->frames = 0;
    self->receiving_ns = 0;
}

static void flush(tbx_worker *self) {
    TBX_EACH (tbx_port *, udp, &self->options.udps) tbx_port_flush(*udp);
    tbx_websockets_flush(self->options.websockets, self->options.index);
}

// A tick starts when the worker wakes for it, and lasts until its snapshots have been sent.
static void run_ticks(tbx_worker *self, int64_t due, int64_t woke_ns, int64_t received_ns) {
    int64_t period_ns = TBX_SECOND_NS / self->schedule.rate, began_ns = woke_ns;
    int64_t deadline_ns = tbx_schedule_deadline(&self->schedule) - due * period_ns;
    for (int64_t tick = 0; tick < due; tick++, deadline_ns += period_ns) {
        tbx_server_tick(self->server);
        if (tick + 1 == due) flush(self);
        int64_t ended_ns = tbx_now_ns();
        tbx_histogram_add(&self->metrics->lateness, tbx_max(began_ns - deadline_ns, 0));
        tbx_histogram_add(&self->metrics->tick, ended_ns - began_ns);
        tbx_metric_add(&self->metrics->overruns, ended_ns - began_ns > period_ns);
        began_ns = ended_ns;
    }
    tbx_metric_set(&self->metrics->ticked_at_ns, began_ns);
    measure_load(self, began_ns - received_ns, due);
    report_stall(self, began_ns);
}

// Returns when to wake again.
static int64_t serve(tbx_worker *self) {
    int64_t woke_ns = tbx_now_ns(), due = tbx_schedule_take(&self->schedule, woke_ns);
    if (self->drain_timeout_s != NOT_DRAINING) tbx_server_drain(self->server, self->drain_timeout_s);
    TBX_EACH (tbx_port *, udp, &self->options.udps) self->datagrams += tbx_port_receive(*udp, self->server);
    if (due > 0)
        self->frames += tbx_websockets_receive(self->options.websockets, self->options.index, self->server);
    int64_t received_ns = tbx_now_ns();
    self->receiving_ns += received_ns - woke_ns;
    if (due > 0) run_ticks(self, due, woke_ns, received_ns);

    // The last read between ticks must finish well before the next tick is due.
    int64_t deadline_ns = tbx_schedule_deadline(&self->schedule);
    int64_t gap_ns = TBX_SECOND_NS / self->schedule.rate / (int64_t)self->reads_per_tick;
    int64_t gaps_left = (deadline_ns - tbx_now_ns() - gap_ns / 4) / gap_ns;
    return deadline_ns - tbx_clamp(gaps_left, 0, (int64_t)self->reads_per_tick - 1) * gap_ns;
}

static int64_t disconnect_clients(tbx_worker *self) {
    if (self->server && self->suspending) tbx_server_suspend(self->server);
    if (self->server) tbx_server_free(self->server);
    self->server = NULL;
    TBX_EACH (tbx_port *, udp, &self->options.udps) tbx_port_receive(*udp, NULL);
    tbx_websockets_receive(self->options.websockets, self->options.index, NULL);
    flush(self);
    bool is_busy = false;
    TBX_EACH (tbx_port *, udp, &self->options.udps) is_busy |= tbx_port_is_busy(*udp);
    self->finished = !is_busy;
    return tbx_now_ns() + STOP_POLL_NS;
}

// Returns false once the thread is to end.
static bool sleep_until(tbx_worker *self, int64_t wake_ns) {
    uv_mutex_lock(&self->lock);
    self->working = false;
    if (self->is_locked) uv_cond_broadcast(&self->changed);
    for (int64_t left_ns; (left_ns = wake_ns - tbx_now_ns()) > 0 && !self->ending;)
        uv_cond_timedwait(&self->changed, &self->lock, (uint64_t)left_ns);
    while (self->is_locked) uv_cond_wait(&self->changed, &self->lock);
    self->working = true;
    bool keeps_running = !self->ending;
    uv_mutex_unlock(&self->lock);
    return keeps_running;
}

static void run_thread(void *context) {
    tbx_worker *self = context;
    const tbx_hub *hub = self->options.hub;
    TBX_EACH (tbx_revival, revival, &self->options.revivals) tbx_server_revive(self->server, revival);
    // Workers' ticks are staggered, so that their snapshots do not all leave at once.
    int64_t offset_ns =
        TBX_SECOND_NS / hub->tick_rate * (int64_t)self->options.index / (int64_t)hub->options.workers;
    self->schedule = (tbx_schedule){tbx_now_ns() + offset_ns, hub->tick_rate};
    for (int64_t wake_ns = 0; sleep_until(self, wake_ns);)
        wake_ns = self->stopping ? disconnect_clients(self) : serve(self);
    disconnect_clients(self);
}

tbx_worker *tbx_worker_start(const tbx_worker_options *options) {
    tbx_hub *hub = options->hub;
    tbx_worker *self = tbx_alloc(1, sizeof *self);
    self->options = *options;
    self->metrics = &hub->metrics[options->index];
    self->server = tbx_server_new(hub, options->index);
    self->working = true;
    tbx_metric_set(&self->metrics->ticked_at_ns, tbx_now_ns());
    self->datagrams_per_read = (size_t)tbx_clamp(
        tbx_port_buffer_bytes(options->udps.items[0]) / DATAGRAM_FOOTPRINT, 1, DATAGRAMS_PER_READ);
    self->load = tbx_load_new(self->metrics);
    self->reads_per_tick = 1;
    self->drain_timeout_s = NOT_DRAINING;
    // Lua and the loaders are tested with a main thread's 8 MiB of stack, so a worker gets the same on every
    // system.
    uv_thread_options_t large_stack = {UV_THREAD_HAS_STACK_SIZE, 8 << 20};
    if (uv_mutex_init(&self->lock) || uv_cond_init(&self->changed) ||
        uv_thread_create_ex(&self->thread, &large_stack, run_thread, self))
        abort();
    return self;
}

tbx_server *tbx_worker_lock(tbx_worker *worker) {
    uv_mutex_lock(&worker->lock);
    worker->is_locked = true;
    while (worker->working && uv_cond_timedwait(&worker->changed, &worker->lock, TBX_SECOND_NS) == 0)
        continue;
    tbx_server *server = worker->working ? NULL : worker->server;
    uv_mutex_unlock(&worker->lock);
    if (!server) tbx_worker_unlock(worker);
    return server;
}

void tbx_worker_unlock(tbx_worker *worker) {
    uv_mutex_lock(&worker->lock);
    worker->is_locked = false;
    uv_cond_broadcast(&worker->changed);
    uv_mutex_unlock(&worker->lock);
}

void tbx_worker_drain(tbx_worker *worker, int64_t timeout_s) {
    worker->drain_timeout_s = timeout_s;
}

void tbx_worker_stop(tbx_worker *worker) {
    worker->stopping = true;
}

void tbx_worker_suspend(tbx_worker *worker) {
    worker->suspending = true;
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
}

void tbx_worker_free(tbx_worker *worker) {
    TBX_EACH (tbx_port *, udp, &worker->options.udps) tbx_port_close(*udp);
    free(worker->options.udps.items);
    free(worker->options.revivals.items);
    uv_cond_destroy(&worker->changed);
    uv_mutex_destroy(&worker->lock);
    free(worker);
}
