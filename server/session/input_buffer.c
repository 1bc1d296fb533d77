#include "session/input_buffer.h"

#include "base/prefetch.h"
#include "wire/snapshot.h"

enum { MAX_OWED_PRESSES = 3 };

// A quarter of a second covers a burst of loss. Past it the player stops, and does not run on into harm.
static int64_t repeat_ticks(const tbx_input_buffer *buffer) {
    return (int64_t)buffer->ring.count / 4;
}

static tbx_timed_input *place_of(const tbx_input_buffer *buffer, int64_t tick) {
    return &buffer->ring.items[tick % (int64_t)buffer->ring.count];
}

void tbx_input_buffer_reset(tbx_input_buffer *buffer, int tick_rate) {
    *buffer = (tbx_input_buffer){.ring = buffer->ring};
    TBX_RESIZE(&buffer->ring, (size_t)tick_rate);
    TBX_EACH (tbx_timed_input, held, &buffer->ring) held->tick = -1;
}

void tbx_input_buffer_free(tbx_input_buffer *buffer) {
    free(buffer->ring.items);
}

static void owe(tbx_input_buffer *buffer, uint32_t presses) {
    buffer->owed |= presses;
    for (int button = 0; presses; button++, presses >>= 1)
        if (presses & 1 && buffer->owed_count[button] < MAX_OWED_PRESSES) buffer->owed_count[button]++;
}

// On time, each press pays for itself. A late one is given now, after a tick's release if the button is down.
static uint32_t pay_presses(tbx_input_buffer *buffer, uint32_t buttons) {
    uint32_t paid = buffer->owed & ~buffer->given_buttons;
    buttons = (buttons & ~buffer->owed) | paid;
    for (int button = 0; paid; button++, paid >>= 1)
        if (paid & 1 && --buffer->owed_count[button] == 0) buffer->owed &= ~(1U << button);
    return buffer->given_buttons = buttons;
}

// Too late for its own tick, it is still the best guess for the next, and a press in it still counts.
static void salvage(tbx_input_buffer *buffer, const tbx_timed_input *late, int64_t next_tick) {
    buffer->last = late->input;
    buffer->repeat_until = next_tick + repeat_ticks(buffer);
    if (next_tick - late->tick <= (int64_t)buffer->ring.count) owe(buffer, late->presses);
}

void tbx_input_buffer_prefetch(const tbx_input_buffer *buffer) {
    for (int64_t tick = tbx_max(buffer->newest.tick - 1, 0); tick <= buffer->newest.tick + 1; tick += 2)
        tbx_prefetch(place_of(buffer, tick), sizeof(tbx_timed_input));
}

void tbx_input_buffer_put(tbx_input_buffer *buffer, const tbx_input_packet *packet, int64_t next_tick) {
    int64_t first = tbx_lengthen(packet->first_tick, next_tick);
    for (size_t index = 0; index < packet->count; index++) {
        tbx_timed_input given = {first + (int64_t)index, packet->inputs[index]};
        bool is_newest = !buffer->started || given.tick > buffer->newest.tick;
        if (is_newest) given.presses = given.input.buttons & ~buffer->newest.input.buttons;
        if (given.tick < next_tick) {
            if (is_newest) salvage(buffer, &given, next_tick);
        } else if (given.tick < next_tick + (int64_t)buffer->ring.count &&
                   place_of(buffer, given.tick)->tick != given.tick) {
            *place_of(buffer, given.tick) = given;
        }
        if (is_newest) buffer->newest = given;
        buffer->started = true;
    }
}

tbx_input tbx_input_buffer_take(tbx_input_buffer *buffer, int64_t tick) {
    const tbx_timed_input *held = place_of(buffer, tick);
    if (held->tick == tick) {
        buffer->last = held->input;
        buffer->repeat_until = tick + 1 + repeat_ticks(buffer);
        buffer->was_on_time = true;
        owe(buffer, held->presses);
    } else {
        buffer->late += buffer->was_on_time;
        if (tick >= buffer->repeat_until)
            buffer->last = (tbx_input){.aim_x = buffer->last.aim_x, .aim_y = buffer->last.aim_y};
    }
    buffer->due += buffer->was_on_time;
    tbx_input input = buffer->last;
    input.buttons = pay_presses(buffer, input.buttons);
    return input;
}

int64_t tbx_input_buffer_lead(const tbx_input_buffer *buffer, int64_t tick) {
    return buffer->started ? tbx_clamp(buffer->newest.tick - tick, TBX_NO_LEAD, INT16_MAX) : TBX_NO_LEAD;
}
