#include "core/network_simulator.h"

#include "base/memory.h"
#include "base/random.h"
#include "core/prefetch.h"

enum { MAX_HELD = 16384 };

typedef struct {
    double due;
    tbx_arrival arrival; // owns its bytes
} held;

typedef struct {
    TBX_ARRAY(held) queue; // by time
    double last_due[TBX_CHANNEL_COUNT];
    bool in_burst;
} direction;

typedef struct {
    tbx_transport transport; // first, so that a tbx_transport pointer casts to this
    tbx_transport *inner;
    tbx_network_conditions faults;
    tbx_random random;
    direction up, down;
    void *external; // the bytes of the last arrival
    bool draining;
} simulator;

static double uniform(simulator *self) {
    return (double)(tbx_random_next(&self->random) >> 11) / (double)(UINT64_C(1) << 53);
}

// A two-state loss model, good and bad, whose probabilities give the requested loss rate and burst length.
static bool is_lost(simulator *self, direction *way) {
    double loss = self->faults.loss, leave = self->faults.burst > 1 ? 1 / self->faults.burst : 1;
    if (loss >= 1 || leave > 1 - loss) return uniform(self) < loss;
    way->in_burst = uniform(self) < (way->in_burst ? 1 - leave : leave * loss / (1 - loss));
    return way->in_burst;
}

static void enqueue(direction *way, tbx_arrival arrival, double due) {
    if (arrival.channel == TBX_CHANNEL_STREAM && way->queue.count >= MAX_HELD) return;
    arrival.bytes.data = tbx_clone(arrival.bytes.data, arrival.bytes.size);
    size_t place = way->queue.count;
    TBX_RESIZE(&way->queue, place + 1);
    for (; place > 0 && way->queue.items[place - 1].due > due; place--)
        way->queue.items[place] = way->queue.items[place - 1];
    way->queue.items[place] = (held){due, arrival};
}

static void hold(simulator *self, direction *way, tbx_arrival arrival) {
    const tbx_network_conditions *faults = &self->faults;
    double delay = faults->latency / 2 + (uniform(self) - 0.5) * faults->jitter,
           due = self->inner->now(self->inner);
    due += delay > 0 ? delay : 0;
    bool reliable = arrival.channel == TBX_CHANNEL_CONTROL;
    if (!reliable && (is_lost(self, way) || faults->partitioned)) return;
    // A handshake takes a round trip before the client sees the connection.
    if (arrival.type == TBX_ARRIVAL_LINKED) due += faults->latency / 2;
    for (int resends = 0; reliable && resends < 100 && uniform(self) < faults->loss; resends++)
        due += faults->latency + 2 * faults->jitter + 0.05;

    // A queue that delays one message delays those behind it. Only a reordered one is overtaken.
    double *last_due = &way->last_due[arrival.channel];
    if (due < *last_due) due = *last_due;
    if (!reliable && uniform(self) < faults->reordering)
        due += 0.1 * uniform(self);
    else
        *last_due = due;
    enqueue(way, arrival, due);
    if (!reliable && uniform(self) < faults->duplication) enqueue(way, arrival, due + 0.1 * uniform(self));
}

static bool release(simulator *self, direction *way, tbx_arrival *arrival) {
    free(self->external);
    self->external = NULL;
    if (self->faults.partitioned || way->queue.count == 0 ||
        way->queue.items[0].due > self->inner->now(self->inner))
        return false;
    *arrival = way->queue.items[0].arrival;
    self->external = (void *)arrival->bytes.data;
    TBX_ERASE(&way->queue, 0, 1);
    return true;
}

static double now(tbx_transport *transport) {
    tbx_transport *inner = ((simulator *)transport)->inner;
    return inner->now(inner);
}

static void open_link(tbx_transport *transport) {
    tbx_transport *inner = ((simulator *)transport)->inner;
    inner->port = transport->port;
    inner->open(inner);
}

static void empty(direction *way) {
    TBX_EACH (held, item, &way->queue) free((void *)item->arrival.bytes.data);
    free(way->queue.items);
    *way = (direction){0};
}

static void close_link(tbx_transport *transport, bool tell_server) {
    simulator *self = (simulator *)transport;
    empty(&self->up);
    empty(&self->down);
    self->draining = false;
    self->inner->farewell = transport->farewell;
    self->inner->close(self->inner, tell_server && !self->faults.partitioned);
}

static void send_message(tbx_transport *transport, tbx_channel channel, tbx_span message) {
    simulator *self = (simulator *)transport;
    hold(self, &self->up, (tbx_arrival){TBX_ARRIVAL_MESSAGE, channel, message});
}

static bool receive(tbx_transport *transport, tbx_arrival *arrival) {
    simulator *self = (simulator *)transport;
    if (!self->draining)
        while (self->inner->receive(self->inner, arrival)) hold(self, &self->down, *arrival);
    return self->draining = release(self, &self->down, arrival);
}

static void flush(tbx_transport *transport) {
    simulator *self = (simulator *)transport;
    for (tbx_arrival due; release(self, &self->up, &due);)
        self->inner->send(self->inner, due.channel, due.bytes);
    self->inner->flush(self->inner);
}

static void prefetch(const tbx_transport *transport, int level) {
    tbx_transport_prefetch(((const simulator *)transport)->inner, level);
}

static void free_transport(tbx_transport *transport) {
    simulator *self = (simulator *)transport;
    empty(&self->up);
    empty(&self->down);
    self->inner->free(self->inner);
    free(self->external);
    free(self);
}

tbx_transport *tbx_network_simulator_wrap(tbx_transport *inner, tbx_network_conditions conditions,
                                          uint64_t seed) {
    simulator fresh = {{now, open_link, close_link, send_message, receive, flush, free_transport, prefetch},
                       inner,
                       conditions,
                       {seed}};
    return tbx_clone(&fresh, sizeof fresh);
}

tbx_network_conditions *tbx_network_conditions_of(tbx_transport *transport) {
    return &((simulator *)transport)->faults;
}
