#include "core/input_clock.h"

#include "core/interpolation.h"

// The clock leads by the measured need plus half a tick, plus SPARE seconds for scheduling delays.
static const double SPARE = 0.008, RISE_RATE = 12;

static tbx_logged_input *logged(const tbx_input_clock *input_clock, int64_t tick) {
    return &input_clock->log.items[tick % (int64_t)input_clock->log.count];
}

static bool is_logged(const tbx_input_clock *input_clock, int64_t tick) {
    return input_clock->running && tick >= input_clock->first && tick <= input_clock->newest &&
           input_clock->newest - tick < (int64_t)input_clock->log.count;
}

const tbx_input *tbx_input_clock_input(const tbx_input_clock *input_clock, int64_t tick) {
    static const tbx_input none;
    return is_logged(input_clock, tick) ? &logged(input_clock, tick)->input : &none;
}

void tbx_input_clock_reset(tbx_input_clock *input_clock, int tick_rate) {
    *input_clock =
        (tbx_input_clock){.held = input_clock->held, .tick_rate = tick_rate, .log = input_clock->log};
    // Inputs are sent a tick apart, so samples are no finer than a tick. Following smaller changes would make
    // the clock oscillate.
    input_clock->jitter.slack = 1.0 / tick_rate - 2 * SPARE;
    TBX_RESIZE(&input_clock->log, 2 * (size_t)tick_rate);
}

void tbx_input_clock_free(tbx_input_clock *input_clock) {
    free(input_clock->log.items);
}

// Samples the lead that inputs need. At the last snapshot's tick, the server had only the inputs sent up to
// some moment, so the input for that tick had to be sent by that moment.
static void sample(tbx_input_clock *input_clock, double now) {
    if (!is_logged(input_clock, input_clock->arrived)) return;
    double needed = ((double)input_clock->server_tick + 0.5) / input_clock->tick_rate -
                    logged(input_clock, input_clock->arrived)->sent_at;
    tbx_jitter_sample(&input_clock->jitter, now, needed + SPARE);
}

static void confirm(tbx_input_clock *input_clock, double now, tbx_stats *stats) {
    int64_t tick = tbx_min(input_clock->server_tick, input_clock->arrived);
    if (tick <= input_clock->confirmed || !is_logged(input_clock, tick)) return;
    stats->inputs_confirmed += tick - tbx_max(input_clock->confirmed, input_clock->first - 1);
    stats->input_latency_ms = 1000 * (now - logged(input_clock, tick)->sent_at);
    input_clock->confirmed = tick;
}

void tbx_input_clock_on_snapshot(tbx_input_clock *input_clock, double now, int64_t tick, int64_t lead,
                                 tbx_stats *stats) {
    if (!input_clock->running) {
        input_clock->running = true;
        input_clock->guess = (double)(tick + 1) / input_clock->tick_rate - now;
        input_clock->first = tick + 1;
        input_clock->newest = input_clock->due = input_clock->arrived = input_clock->confirmed = tick;
    }
    int64_t arrived = tick + lead;
    bool fresh = lead != TBX_NO_LEAD && arrived > input_clock->arrived && is_logged(input_clock, arrived);
    // Take only the worst sample of each gap between arrivals, so that a long silence is a single outlier.
    if (fresh && tbx_input_clock_in_sync(input_clock)) sample(input_clock, now);
    input_clock->server_tick = tick;
    if (fresh) {
        input_clock->arrived = arrived;
        double round_trip = 1000 * (now - logged(input_clock, arrived)->sent_at);
        stats->round_trip_ms +=
            (round_trip - stats->round_trip_ms) / (tbx_input_clock_in_sync(input_clock) ? 16 : 1);
        if (!tbx_input_clock_in_sync(input_clock)) sample(input_clock, now);
    }
    if (input_clock->on_time_from && tick >= input_clock->on_time_from) stats->inputs_late += lead < 0;
    confirm(input_clock, now, stats);
}

// A button that is pressed again before any tick has seen its release is first released for one tick.
static void make_input(tbx_input_clock *input_clock, double now, double drawn_time) {
    tbx_input input = input_clock->held;
    uint32_t waiting =
        input_clock->presses & tbx_input_clock_input(input_clock, input_clock->newest)->buttons;
    input.buttons = (input.buttons | input_clock->presses) & ~waiting;
    input_clock->presses = waiting;
    input_clock->newest++;
    input.view_lag = (uint16_t)tbx_clamp(tbx_round((double)input_clock->newest - drawn_time), 0, UINT16_MAX);
    *logged(input_clock, input_clock->newest) = (tbx_logged_input){input, now};
}

// Fills in the ticks missed during a stall. They repeat the last input, as the server did, and consume no
// press.
static void skip_ticks_that_ran(tbx_input_clock *input_clock, double now) {
    tbx_input last = *tbx_input_clock_input(input_clock, input_clock->newest);
    input_clock->newest =
        tbx_max(input_clock->newest, input_clock->server_tick - (int64_t)input_clock->log.count);
    while (input_clock->newest < input_clock->server_tick)
        *logged(input_clock, ++input_clock->newest) = (tbx_logged_input){last, now};
    input_clock->due = tbx_max(input_clock->due, input_clock->server_tick);
}

static bool has_changed_sharply(const tbx_input_clock *input_clock) {
    const tbx_input *last = tbx_input_clock_input(input_clock, input_clock->newest),
                    *held = &input_clock->held;
    return input_clock->presses || tbx_sign(last->move_x) != tbx_sign(held->move_x) ||
           tbx_sign(last->move_y) != tbx_sign(held->move_y);
}

bool tbx_input_clock_advance(tbx_input_clock *input_clock, double now, double elapsed, double drawn_time) {
    if (!input_clock->running) return false;
    tbx_jitter_ease(&input_clock->jitter, elapsed, RISE_RATE);
    double time =
        (now + (tbx_input_clock_in_sync(input_clock) ? input_clock->jitter.value : input_clock->guess)) *
        input_clock->tick_rate;
    double furthest = (double)(input_clock->server_tick + (int64_t)input_clock->log.count - 2);
    input_clock->time = time < furthest ? time : furthest;

    skip_ticks_that_ran(input_clock, now);
    // The clock can fall behind the server, as when the server catches up after a stall. The client must
    // still send input, to learn how far behind it is.
    int64_t due = tbx_max(tbx_floor(input_clock->time), input_clock->server_tick + 1),
            newest = input_clock->newest;
    bool advanced = due > input_clock->due;
    if (advanced && newest > input_clock->due)
        logged(input_clock, newest)->sent_at = now; // time an early input from when it was due
    while (input_clock->newest < due) make_input(input_clock, now, drawn_time);
    input_clock->due = tbx_max(input_clock->due, due);
    if (!input_clock->on_time_from && tbx_input_clock_in_sync(input_clock)) input_clock->on_time_from = due;

    // Between ticks, a press or a turn makes the next tick's input early, so that it shows in this frame.
    if (input_clock->newest == newest && newest == input_clock->due && has_changed_sharply(input_clock))
        make_input(input_clock, now, drawn_time);
    return advanced || input_clock->newest > newest;
}

bool tbx_input_clock_fill(tbx_input_clock *input_clock, tbx_input_packet *packet) {
    int64_t unsent = tbx_max(input_clock->sent, input_clock->server_tick) + 1;
    packet->first_tick =
        tbx_max(input_clock->arrived + 1, tbx_min(input_clock->newest + 1 - TBX_INPUT_WINDOW, unsent));
    input_clock->sent = tbx_min(input_clock->newest, packet->first_tick + TBX_INPUT_WINDOW - 1);
    packet->count = 0;
    for (int64_t tick = packet->first_tick; tick <= input_clock->sent; tick++)
        packet->inputs[packet->count++] = *tbx_input_clock_input(input_clock, tick);
    return input_clock->sent < input_clock->newest;
}
