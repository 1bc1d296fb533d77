#include "host/agones/agones.h"

#include "host/agones/allocations.h"
#include "host/agones/sidecar.h"
#include "host/system/schedule.h"

#include <signal.h>
#include <string.h>
#include <uv.h>

#define COUNTER "/v1beta1/counters/matches"
#define POLL_NS (TBX_SECOND_NS / 4)
#define HEALTH_NS TBX_SECOND_NS
#define REPEAT_NS (5 * TBX_SECOND_NS)
#define SHUTDOWN_TIMEOUT_NS (3 * TBX_SECOND_NS)

struct tbx_agones {
    tbx_agones_options options;
    tbx_sidecar *sidecar;
    tbx_allocations allocations;
    int64_t capacity;               // the Fleet's; 0 until it is known
    char last_allocated[64];        // the last-allocated annotation
    int64_t polls_since_allocation; // polls that have read the counter since then
    bool last_poll_failed;          // so the count may differ from `known_count`
    int64_t needed_at_ns;           // when it last had a match, or was allocated
    const char *request;            // the last change of state that we asked for
    int64_t requested_at_ns, pinged_at_ns;
    char state[32];            // as last logged
    tbx_error error, reported; // this poll's error, and the last one logged

    bool has_started;
    uv_thread_t thread;
    uv_mutex_t lock;
    uv_cond_t changed;
    atomic_bool ending;
};

static bool call_sidecar(tbx_agones *self, const char *method, const char *path, json_t *body) {
    return tbx_sidecar_call(self->sidecar, method, path, body, NULL, &self->error) == TBX_SIDECAR_OK;
}

static bool patch_counter(tbx_agones *self, const char *key, int64_t value) {
    return call_sidecar(self, "PATCH", COUNTER,
                        json_pack("{so}", key, json_sprintf("%lld", (long long)value)));
}

static bool takes_matches(const tbx_hub *hub) {
    bool has_capacity = false;
    for (size_t worker = 0; worker < hub->options.workers; worker++)
        has_capacity |= tbx_metric_read(&hub->metrics[worker].load_ppm) <= hub->options.limits.load * 10000;
    return has_capacity && !hub->draining;
}

// The count is changed only by differences, so that a concurrent allocation is not overwritten. To refuse
// further allocations, the capacity is lowered to the count.
static bool sync_counter(tbx_agones *self, int64_t count, int64_t capacity) {
    const tbx_hub *hub = self->options.hub;
    tbx_allocations *allocations = &self->allocations;
    if (!self->capacity) self->capacity = tbx_min(capacity, hub->options.limits.matches);
    int64_t total = hub->draining ? (int64_t)allocations->matches.count : tbx_allocations_total(allocations);
    int64_t wanted_count = tbx_min(total, self->capacity);
    int64_t wanted_capacity = takes_matches(hub) ? self->capacity : wanted_count;
    if (capacity != wanted_capacity) {
        allocations->known_count = tbx_min(count, wanted_capacity); // Agones cuts the count to fit
        return patch_counter(self, "capacity", wanted_capacity);
    }
    if (count == wanted_count) return true;
    bool accepted = patch_counter(self, "countDiff", wanted_count - count);
    allocations->known_count = accepted ? wanted_count : tbx_min(count, wanted_count);
    return accepted;
}

// Threads take the GameServer's ports in order, but for one named "http".
static bool take_ports(tbx_agones *self, const json_t *ports) {
    int64_t threads = (int64_t)self->options.hub->options.workers;
    if (self->options.has_public_ports || threads == 1) return true; // a lone thread never redirects
    int64_t taken = 0;
    for (size_t index = 0; index < json_array_size(ports) && taken < threads; index++) {
        const json_t *entry = json_array_get(ports, index);
        int64_t port = tbx_sidecar_number(entry, "port");
        if (port > 0 && port <= UINT16_MAX && strcmp(tbx_sidecar_text(entry, "name"), "http") != 0)
            self->options.hub->public_ports[taken++] = (int)port;
    }
    return taken == threads ||
           TBX_FAIL(&self->error, "not ready: the GameServer has a port for only %lld of %lld threads",
                    (long long)taken, (long long)threads);
}

// The sidecar replies before the state changes, and repeating the request at once could undo an allocation.
static bool request_state(tbx_agones *self, const char *path) {
    bool is_repeat = self->request && strcmp(self->request, path) == 0;
    if (is_repeat && tbx_now_ns() - self->requested_at_ns < REPEAT_NS) return true;
    self->request = path;
    self->requested_at_ns = tbx_now_ns();
    return call_sidecar(self, "POST", path, json_object());
}

static bool is_one_of(const char *state, const char *first, const char *second) {
    return strcmp(state, first) == 0 || strcmp(state, second) == 0;
}

static bool sync_state(tbx_agones *self, const char *state) {
    const tbx_hub *hub = self->options.hub;
    bool is_needed = tbx_allocations_total(&self->allocations) > 0;
    bool may_offer = !hub->draining && tbx_hub_is_ticking(hub);
    if (strcmp(state, self->state) != 0)
        tbx_log_write(self->options.log, TBX_LOG_SERVER, "Agones: the server is %s", state);
    snprintf(self->state, sizeof self->state, "%s", state);

    if (is_one_of(state, "Starting", "Scheduled")) return !may_offer || request_state(self, "/ready");
    if (is_one_of(state, "Ready", "Reserved") && is_needed) return request_state(self, "/allocate");
    // The sidecar's local mode calls itself Ready from the start.
    if (strcmp(state, "Ready") == 0 && !self->request) return !may_offer || request_state(self, "/ready");
    bool is_idle = tbx_now_ns() - self->needed_at_ns > self->options.allocation_timeout_s * TBX_SECOND_NS;
    if (strcmp(state, "Allocated") == 0 && may_offer && !is_needed && is_idle)
        return request_state(self, "/ready");
    return true;
}

static void note_allocation(tbx_agones *self, const json_t *game_server) {
    const json_t *annotations = json_object_get(json_object_get(game_server, "object_meta"), "annotations");
    const char *stamp = tbx_sidecar_text(annotations, "agones.dev/last-allocated");
    if (strncmp(stamp, self->last_allocated, sizeof self->last_allocated - 1) == 0) return;
    snprintf(self->last_allocated, sizeof self->last_allocated, "%s", stamp);
    self->polls_since_allocation = 0;
    self->needed_at_ns = tbx_now_ns();
}

// Takes ownership of `matches`. `counter` is NULL if the Fleet has no counter.
static bool sync_all(tbx_agones *self, tbx_match_entries matches, const json_t *counter,
                     const json_t *game_server) {
    int64_t now_ns = tbx_now_ns(), timeout_s = self->options.allocation_timeout_s;
    int64_t capacity = tbx_max(tbx_sidecar_number(counter, "capacity"), 0);
    int64_t count = tbx_clamp(tbx_sidecar_number(counter, "count"), 0, capacity);
    self->polls_since_allocation += counter != NULL;
    note_allocation(self, game_server);
    // If there was no recent allocation, a higher count means that one of our updates, or its reply, was
    // lost.
    if (counter && self->last_poll_failed && self->polls_since_allocation > 1)
        self->allocations.known_count = count;
    if (counter) tbx_allocations_observe(&self->allocations, count, now_ns + timeout_s * TBX_SECOND_NS);
    size_t expired = tbx_allocations_reconcile(&self->allocations, matches, now_ns);
    if (expired)
        tbx_log_write(self->options.log, TBX_LOG_WARNING,
                      "Agones: giving back %zu of its allocations: no match opened within %lld seconds",
                      expired, (long long)timeout_s);
    if (matches.count) self->needed_at_ns = now_ns;

    const json_t *status = json_object_get(game_server, "status");
    bool ok = take_ports(self, json_object_get(status, "ports")) &&
              sync_state(self, tbx_sidecar_text(status, "state"));
    return counter && sync_counter(self, count, capacity) && ok;
}

// The order of reads matters: the allocation of any match seen is then in the counter, and the annotation of
// any allocation seen is in the GameServer.
static bool reconcile(tbx_agones *self) {
    tbx_match_entries matches = tbx_directory_list(self->options.hub);
    json_t *counter = NULL, *game_server = NULL;
    if (tbx_sidecar_call(self->sidecar, "GET", COUNTER, NULL, &counter, &self->error) != TBX_SIDECAR_NO_REPLY)
        tbx_sidecar_call(self->sidecar, "GET", "/gameserver", NULL, &game_server, &self->error);
    bool ok = game_server && sync_all(self, matches, counter, game_server);
    if (!game_server) free(matches.items);
    json_decref(counter);
    json_decref(game_server);
    return ok;
}

static bool ping(tbx_agones *self) {
    if (tbx_now_ns() - self->pinged_at_ns < HEALTH_NS || !tbx_hub_is_ticking(self->options.hub)) return true;
    if (!call_sidecar(self, "POST", "/health", json_object())) return false;
    self->pinged_at_ns = tbx_now_ns();
    return true;
}

// An error is logged when it begins, and when it ends.
static void report(tbx_agones *self) {
    if (strcmp(self->error.text, self->reported.text) == 0) return;
    self->reported = self->error;
    if (self->error.text[0])
        tbx_log_write(self->options.log, TBX_LOG_WARNING, "Agones: %s; trying again", self->error.text);
    else
        tbx_log_write(self->options.log, TBX_LOG_SERVER, "Agones: in step with the sidecar");
}

static void work(void *context) {
    tbx_agones *self = context;
    while (!self->ending) {
        self->error.text[0] = 0;
        bool pinged = ping(self);
        self->last_poll_failed = !reconcile(self) || !pinged;
        report(self);
        uv_mutex_lock(&self->lock);
        if (!self->ending) uv_cond_timedwait(&self->changed, &self->lock, POLL_NS);
        uv_mutex_unlock(&self->lock);
    }
}

bool tbx_agones_open(tbx_agones **agones, tbx_error *error) {
    const char *text = getenv("AGONES_SDK_HTTP_PORT");
    if (!text || !*text) return true;
    char *end;
    long port = strtol(text, &end, 10);
    if (*end || port < 1 || port > UINT16_MAX)
        return TBX_FAIL(error, "AGONES_SDK_HTTP_PORT: expected a port, found \"%s\"", text);
    tbx_agones *self = *agones = tbx_alloc(1, sizeof *self);
    self->sidecar = tbx_sidecar_new((int)port);
    self->needed_at_ns = tbx_now_ns();
    if (uv_mutex_init(&self->lock) || uv_cond_init(&self->changed)) abort();
    return true;
}

void tbx_agones_start(tbx_agones *agones, const tbx_agones_options *options) {
    if (!agones) return;
    agones->options = *options;
    agones->has_started = true;
    if (uv_thread_create(&agones->thread, work, agones)) abort();
}

static atomic_bool was_signalled;

static void note_signal(int number) {
    (void)number;
    was_signalled = true;
}

// Kubernetes answers with SIGTERM, which must not turn a clean exit into a failed one.
static void shut_down(tbx_agones *self) {
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = note_signal}, NULL);
    uv_mutex_lock(&self->lock);
    self->ending = true;
    uv_cond_signal(&self->changed);
    uv_mutex_unlock(&self->lock);
    int64_t deadline_ns = tbx_now_ns() + SHUTDOWN_TIMEOUT_NS;
    uv_thread_join(&self->thread);
    while (!call_sidecar(self, "POST", "/shutdown", json_object())) {
        if (was_signalled || tbx_now_ns() >= deadline_ns) {
            tbx_log_write(self->options.log, TBX_LOG_WARNING, "Agones: %s; giving up", self->error.text);
            return;
        }
        uv_sleep(POLL_NS / 1000000);
    }
}

void tbx_agones_close(tbx_agones *agones) {
    if (!agones) return;
    if (agones->has_started) shut_down(agones);
    tbx_sidecar_free(agones->sidecar);
    tbx_allocations_free(&agones->allocations);
    uv_cond_destroy(&agones->changed);
    uv_mutex_destroy(&agones->lock);
    free(agones);
}
