#include "session/input_buffer.h"

#include "wire/snapshot.h"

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

// Too late for its own tick, it is still the best guess for the next, and a press in it still counts.
static void salvage(tbx_input_buffer *buffer, const tbx_timed_input *late, int64_t next_tick) {
    buffer->last = late->input;
    buffer->repeat_until = next_tick + repeat_ticks(buffer);
    if (next_tick - late->tick <= repeat_ticks(buffer))
        buffer->missed_presses |= late->input.buttons & ~buffer->newest.input.buttons;
}

void tbx_input_buffer_put(tbx_input_buffer *buffer, const tbx_input_packet *packet, int64_t next_tick) {
    int64_t first = tbx_lengthen(packet->first_tick, next_tick);
    for (size_t index = 0; index < packet->count; index++) {
        tbx_timed_input given = {first + (int64_t)index, packet->inputs[index]};
        bool is_newest = !buffer->started || given.tick > buffer->newest.tick;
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
    } else {
        buffer->late += buffer->was_on_time;
        if (tick >= buffer->repeat_until)
            buffer->last = (tbx_input){.aim_x = buffer->last.aim_x, .aim_y = buffer->last.aim_y};
    }
    tbx_input input = buffer->last;
    input.buttons |= buffer->missed_presses;
    buffer->missed_presses = 0;
    return input;
}

int64_t tbx_input_buffer_lead(const tbx_input_buffer *buffer, int64_t tick) {
    return buffer->started ? tbx_clamp(buffer->newest.tick - tick, TBX_NO_LEAD, INT16_MAX) : TBX_NO_LEAD;
}
