#include "session/input_buffer.h"

#include "base/prefetch.h"
#include "wire/snapshot.h"

enum { MAX_PENDING_PRESSES = 3 };

// The last input is repeated for a quarter of a second, which covers a burst of loss. After that the player
// stops moving.
static int64_t repeat_ticks(const tbx_input_buffer *buffer) {
    return (int64_t)buffer->ring.count / 4;
}

static tbx_timed_input *slot_of(const tbx_input_buffer *buffer, int64_t tick) {
    return &buffer->ring.items[tick % (int64_t)buffer->ring.count];
}

void tbx_input_buffer_reset(tbx_input_buffer *buffer, int tick_rate) {
    *buffer = (tbx_input_buffer){.ring = buffer->ring, .least_lead = INT64_MAX};
    TBX_RESIZE(&buffer->ring, (size_t)tick_rate);
    TBX_EACH (tbx_timed_input, held, &buffer->ring) held->tick = -1;
}

void tbx_input_buffer_free(tbx_input_buffer *buffer) {
    free(buffer->ring.items);
}

static void add_pending_presses(tbx_input_buffer *buffer, uint32_t presses) {
    buffer->pending_presses |= presses;
    for (int button = 0; presses; button++, presses >>= 1)
        if (presses & 1 && buffer->pending_count[button] < MAX_PENDING_PRESSES)
            buffer->pending_count[button]++;
}

// Applies one pending press of each button. If the button is already down, it is first released for a tick,
// so that the match sees a new press.
static uint32_t apply_presses(tbx_input_buffer *buffer, uint32_t buttons) {
    uint32_t applied = buffer->pending_presses & ~buffer->given_buttons;
    buttons = (buttons & ~buffer->pending_presses) | applied;
    for (int button = 0; applied; button++, applied >>= 1)
        if (applied & 1 && --buffer->pending_count[button] == 0) buffer->pending_presses &= ~(1U << button);
    return buffer->given_buttons = buttons;
}

// An input that missed its tick is still the best guess for the next tick, and its presses still count.
static void use_late_input(tbx_input_buffer *buffer, const tbx_timed_input *late, int64_t next_tick) {
    buffer->last = late->input;
    buffer->repeat_until = next_tick + repeat_ticks(buffer);
    if (next_tick - late->tick <= (int64_t)buffer->ring.count) add_pending_presses(buffer, late->presses);
}

void tbx_input_buffer_prefetch_put(const tbx_input_buffer *buffer) {
    if (buffer->started) tbx_prefetch(slot_of(buffer, buffer->newest.tick + 1), sizeof(tbx_timed_input));
}

void tbx_input_buffer_prefetch_take(const tbx_input_buffer *buffer, int64_t tick) {
    if (buffer->started) tbx_prefetch(slot_of(buffer, tick), sizeof(tbx_timed_input));
}

void tbx_input_buffer_put(tbx_input_buffer *buffer, const tbx_input_packet *packet, int64_t next_tick) {
    int64_t first = tbx_lengthen(packet->first_tick, next_tick);
    for (size_t index = 0; index < packet->count; index++) {
        tbx_timed_input given = {first + (int64_t)index, packet->inputs[index]};
        bool is_newest = !buffer->started || given.tick > buffer->newest.tick;
        if (is_newest) given.presses = given.input.buttons & ~buffer->newest.input.buttons;
        if (given.tick < next_tick) {
            if (is_newest) use_late_input(buffer, &given, next_tick);
        } else if (given.tick < next_tick + (int64_t)buffer->ring.count &&
                   slot_of(buffer, given.tick)->tick != given.tick) {
            *slot_of(buffer, given.tick) = given;
        }
        if (is_newest) buffer->newest = given;
        buffer->started = true;
    }
}

tbx_input tbx_input_buffer_take(tbx_input_buffer *buffer, int64_t tick) {
    const tbx_timed_input *held = slot_of(buffer, tick);
    if (held->tick == tick) {
        buffer->last = held->input;
        buffer->repeat_until = tick + 1 + repeat_ticks(buffer);
        buffer->was_on_time = true;
        add_pending_presses(buffer, held->presses);
    } else {
        buffer->late += buffer->was_on_time;
        if (tick >= buffer->repeat_until)
            buffer->last = (tbx_input){.aim_x = buffer->last.aim_x, .aim_y = buffer->last.aim_y};
    }
    buffer->due += buffer->was_on_time;
    if (buffer->started) buffer->least_lead = tbx_min(buffer->least_lead, buffer->newest.tick - tick);
    tbx_input input = buffer->last;
    input.buttons = apply_presses(buffer, input.buttons);
    return input;
}

int64_t tbx_input_buffer_take_lead(tbx_input_buffer *buffer, int64_t tick, bool at_worst) {
    int64_t lead = tbx_min(buffer->newest.tick - tick, at_worst ? buffer->least_lead : INT64_MAX);
    buffer->least_lead = INT64_MAX;
    return buffer->started ? tbx_clamp(lead, TBX_NO_LEAD, INT16_MAX) : TBX_NO_LEAD;
}
