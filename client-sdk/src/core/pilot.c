#include "core/pilot.h"

#include "core/trail.h"

// Beyond what was seen to be needed: half a tick, and this for the scheduler.
static const double SPARE = 0.008, RISING_HASTE = 12;

static tbx_logged_input *logged(const tbx_pilot *pilot, int64_t tick) {
    return &pilot->log.items[tick % (int64_t)pilot->log.count];
}

static bool is_logged(const tbx_pilot *pilot, int64_t tick) {
    return pilot->running && tick >= pilot->first && tick <= pilot->newest &&
           pilot->newest - tick < (int64_t)pilot->log.count;
}

const tbx_input *tbx_pilot_input(const tbx_pilot *pilot, int64_t tick) {
    static const tbx_input none;
    return is_logged(pilot, tick) ? &logged(pilot, tick)->input : &none;
}

void tbx_pilot_reset(tbx_pilot *pilot, int tick_rate) {
    *pilot = (tbx_pilot){.held = pilot->held, .tick_rate = tick_rate, .log = pilot->log};
    // Inputs leave a tick apart, so samples are no finer than that. Chasing less would make the clock hunt.
    pilot->margin.slack = 1.0 / tick_rate - 2 * SPARE;
    TBX_RESIZE(&pilot->log, 2 * (size_t)tick_rate);
}

void tbx_pilot_free(tbx_pilot *pilot) {
    free(pilot->log.items);
}

// By the last snapshot's tick, the server had the inputs sent up to some moment, and no later ones. So the
// input for that tick had to be made by then.
static void sample(tbx_pilot *pilot, double now) {
    if (!is_logged(pilot, pilot->arrived)) return;
    double needed =
        ((double)pilot->server_tick + 0.5) / pilot->tick_rate - logged(pilot, pilot->arrived)->sent_at;
    tbx_margin_sample(&pilot->margin, now, needed + SPARE);
}

static void confirm(tbx_pilot *pilot, double now, tbx_stats *stats) {
    int64_t tick = tbx_min(pilot->server_tick, pilot->arrived);
    if (tick <= pilot->confirmed || !is_logged(pilot, tick)) return;
    stats->inputs_confirmed += tick - tbx_max(pilot->confirmed, pilot->first - 1);
    stats->input_latency_ms = 1000 * (now - logged(pilot, tick)->sent_at);
    pilot->confirmed = tick;
}

void tbx_pilot_hear(tbx_pilot *pilot, double now, int64_t tick, int64_t lead, tbx_stats *stats) {
    if (!pilot->running) {
        pilot->running = true;
        pilot->guess = (double)(tick + 1) / pilot->tick_rate - now;
        pilot->first = tick + 1;
        pilot->newest = pilot->due = pilot->arrived = pilot->confirmed = tick;
    }
    int64_t arrived = tick + lead;
    bool fresh = lead != TBX_NO_LEAD && arrived > pilot->arrived && is_logged(pilot, arrived);
    // One sample for each wait between arrivals, at its worst: a long silence is then a single outlier.
    if (fresh && tbx_pilot_in_sync(pilot)) sample(pilot, now);
    pilot->server_tick = tick;
    if (fresh) {
        pilot->arrived = arrived;
        double round_trip = 1000 * (now - logged(pilot, arrived)->sent_at);
        stats->round_trip_ms += (round_trip - stats->round_trip_ms) / (tbx_pilot_in_sync(pilot) ? 16 : 1);
        if (!tbx_pilot_in_sync(pilot)) sample(pilot, now);
    }
    if (pilot->on_time_from && tick >= pilot->on_time_from) stats->inputs_late += lead < 0;
    confirm(pilot, now, stats);
}

// A button pressed again before a tick has seen it released is up for one tick first.
static void make_input(tbx_pilot *pilot, double now, double drawn_time) {
    tbx_input input = pilot->held;
    uint32_t waiting = pilot->presses & tbx_pilot_input(pilot, pilot->newest)->buttons;
    input.buttons = (input.buttons | pilot->presses) & ~waiting;
    pilot->presses = waiting;
    pilot->newest++;
    input.view_lag = (uint16_t)tbx_clamp(tbx_round((double)pilot->newest - drawn_time), 0, UINT16_MAX);
    *logged(pilot, pilot->newest) = (tbx_logged_input){input, now};
}

// After a stall. They repeat the last input, as the server did, and so use up no press.
static void skip_ticks_that_ran(tbx_pilot *pilot, double now) {
    tbx_input last = *tbx_pilot_input(pilot, pilot->newest);
    pilot->newest = tbx_max(pilot->newest, pilot->server_tick - (int64_t)pilot->log.count);
    while (pilot->newest < pilot->server_tick)
        *logged(pilot, ++pilot->newest) = (tbx_logged_input){last, now};
    pilot->due = tbx_max(pilot->due, pilot->server_tick);
}

static bool has_changed_sharply(const tbx_pilot *pilot) {
    const tbx_input *last = tbx_pilot_input(pilot, pilot->newest), *held = &pilot->held;
    return pilot->presses || tbx_sign(last->move_x) != tbx_sign(held->move_x) ||
           tbx_sign(last->move_y) != tbx_sign(held->move_y);
}

bool tbx_pilot_advance(tbx_pilot *pilot, double now, double elapsed, double drawn_time) {
    if (!pilot->running) return false;
    tbx_margin_ease(&pilot->margin, elapsed, RISING_HASTE);
    double time = (now + (tbx_pilot_in_sync(pilot) ? pilot->margin.value : pilot->guess)) * pilot->tick_rate;
    double furthest = (double)(pilot->server_tick + (int64_t)pilot->log.count - 2);
    pilot->time = time < furthest ? time : furthest;

    skip_ticks_that_ran(pilot, now);
    // Behind the server itself, as when that has caught up after a stall, it must still send to learn how
    // far.
    int64_t due = tbx_max(tbx_floor(pilot->time), pilot->server_tick + 1), newest = pilot->newest;
    bool advanced = due > pilot->due;
    if (advanced && newest > pilot->due) logged(pilot, newest)->sent_at = now; // as if it had not been early
    while (pilot->newest < due) make_input(pilot, now, drawn_time);
    pilot->due = tbx_max(pilot->due, due);
    if (!pilot->on_time_from && tbx_pilot_in_sync(pilot)) pilot->on_time_from = due;

    // Between ticks, a press or a turn takes the next tick at once, so that it shows in this frame.
    if (pilot->newest == newest && newest == pilot->due && has_changed_sharply(pilot))
        make_input(pilot, now, drawn_time);
    return advanced || pilot->newest > newest;
}

bool tbx_pilot_fill(tbx_pilot *pilot, tbx_input_packet *packet) {
    int64_t unsent = tbx_max(pilot->sent, pilot->server_tick) + 1;
    packet->first_tick = tbx_max(pilot->arrived + 1, tbx_min(pilot->newest + 1 - TBX_INPUT_WINDOW, unsent));
    pilot->sent = tbx_min(pilot->newest, packet->first_tick + TBX_INPUT_WINDOW - 1);
    packet->count = 0;
    for (int64_t tick = packet->first_tick; tick <= pilot->sent; tick++)
        packet->inputs[packet->count++] = *tbx_pilot_input(pilot, tick);
    return pilot->sent < pilot->newest;
}
