// Reads and writes an input's steps, and mutates them for libFuzzer.
#include "steps.h"

#include "motion/fixed.h"

#include <string.h>

enum { HEAD = 4, ROOM_TO_GROW = 512 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

bool fuzz_next_step(tbx_span *rest, fuzz_step *step) {
    if (rest->size < HEAD) return false;
    const uint8_t *head = rest->data;
    size_t left = rest->size - HEAD, size = head[2] | (size_t)head[3] << 8;
    if (size > left) size = left;
    *step = (fuzz_step){head[0], head[1], {head + HEAD, size}};
    *rest = (tbx_span){head + HEAD + size, left - size};
    return true;
}

void fuzz_each_step(tbx_span session, void (*take)(void *context, fuzz_step step), void *context) {
    for (fuzz_step step; fuzz_next_step(&session, &step);) {
        void *copy = tbx_clone(step.bytes.data, step.bytes.size);
        step.bytes.data = copy;
        take(context, step);
        free(copy);
    }
}

void fuzz_add_step(tbx_bytes *session, fuzz_step step) {
    uint8_t head[HEAD] = {step.action, step.subject, (uint8_t)step.bytes.size,
                          (uint8_t)(step.bytes.size >> 8)};
    tbx_bytes_append(session, head, sizeof head);
    tbx_bytes_append(session, step.bytes.data, step.bytes.size);
}

static size_t pick(tbx_random *random, size_t count) {
    return (size_t)(tbx_random_next(random) % count);
}

// Limits are mostly powers of two, or of ten, in pixels or in the simulation's units.
static int64_t number_near_a_limit(tbx_random *random) {
    uint64_t number = UINT64_C(1) << pick(random, 64);
    if (pick(random, 4) == 0) {
        number = 1;
        for (size_t zeros = pick(random, 16); zeros > 0; zeros--) number *= 10;
    }
    if (pick(random, 4) == 0) number *= TBX_PX;
    number += pick(random, 3) - 1;
    return (int64_t)(pick(random, 3) == 0 ? 0 - number : number);
}

// Empty if the message is not msgpack.
static tbx_span pick_value(tbx_random *random, tbx_span message) {
    tbx_span chosen = {message.data, 0};
    tbx_reader reader = tbx_reader_of(message);
    for (size_t seen = 1; reader.rest.size > 0 && !reader.failed; seen++) {
        tbx_reader whole = reader;
        if (pick(random, seen) == 0) chosen = tbx_read_packed(&whole, 1);
        tbx_read_item(&reader);
    }
    return reader.failed || !chosen.data ? (tbx_span){message.data, 0} : chosen;
}

// Keeps the message well formed, which a change of bytes seldom does where a value's length changes.
static void write_in_place_of(tbx_random *random, tbx_span old, tbx_span donor, tbx_writer *out) {
    tbx_reader reader = tbx_reader_of(old);
    tbx_msgpack_item item = tbx_read_item(&reader);
    tbx_span other = pick_value(random, donor);
    if (pick(random, 5) == 0) {
        tbx_write_packed(out, other.data, other.size);
    } else if (item.bytes.data && item.bytes.size < ROOM_TO_GROW) {
        uint8_t text[ROOM_TO_GROW];
        memcpy(text, item.bytes.data, item.bytes.size);
        size_t size = LLVMFuzzerMutate(text, item.bytes.size, sizeof text);
        if (item.type == TBX_MSGPACK_STRING)
            tbx_write_string(out, (char *)text, size);
        else
            tbx_write_binary(out, text, size);
    } else if (item.type == TBX_MSGPACK_ARRAY) {
        tbx_write_array(out, (size_t)item.whole + 1);
        tbx_write_packed(out, reader.rest.data, reader.rest.size);
        if (pick(random, 2))
            tbx_write_packed(out, other.data, other.size);
        else
            tbx_write_int(out, number_near_a_limit(random));
    } else if (item.type == TBX_MSGPACK_MAP) {
        tbx_span key = pick_value(random, donor);
        tbx_write_map(out, (size_t)item.whole + 1);
        tbx_write_packed(out, reader.rest.data, reader.rest.size);
        tbx_write_packed(out, key.data, key.size);
        tbx_write_packed(out, other.data, other.size);
    } else {
        uint64_t near = (uint64_t)item.whole + pick(random, 17) - 8;
        tbx_write_int(out, pick(random, 3) ? number_near_a_limit(random) : (int64_t)near);
    }
}

static void add_mutated(tbx_random *random, fuzz_step step, fuzz_step donor, tbx_bytes *session) {
    size_t capacity = step.bytes.size + ROOM_TO_GROW;
    tbx_writer out = {tbx_alloc(capacity, 1), capacity};
    tbx_span value = pick_value(random, step.bytes);
    if (value.size > 0 && pick(random, 4) > 0) {
        size_t before = (size_t)(value.data - step.bytes.data);
        tbx_write_packed(&out, step.bytes.data, before);
        write_in_place_of(random, value, donor.bytes, &out);
        tbx_write_packed(&out, value.data + value.size, step.bytes.size - before - value.size);
    } else if (step.bytes.size > 0 || pick(random, 4) == 0) {
        memcpy(out.data, step.bytes.data, step.bytes.size);
        out.size = LLVMFuzzerMutate(out.data, step.bytes.size, capacity);
    } else {
        step.subject = (uint8_t)pick(random, 256);
    }
    fuzz_add_step(session, (fuzz_step){step.action, step.subject, tbx_written(&out)});
    free(out.data);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    tbx_random random = {seed};
    TBX_ARRAY(fuzz_step) steps = {0};
    tbx_span rest = {data, size};
    for (fuzz_step step; fuzz_next_step(&rest, &step);) TBX_PUSH(&steps, step);
    if (steps.count == 0) return LLVMFuzzerMutate(data, size, most);

    tbx_bytes session = {0};
    size_t place = pick(&random, steps.count);
    fuzz_step chosen = steps.items[place], donor = steps.items[pick(&random, steps.count)];
    for (size_t index = 0; index < place; index++) fuzz_add_step(&session, steps.items[index]);
    switch (pick(&random, 12)) {
    case 0: break;
    case 1: place = steps.count; break;
    case 2: donor.action = (uint8_t)pick(&random, 256);  // fall through
    case 3: donor.subject = (uint8_t)pick(&random, 256); // fall through
    case 4:
        fuzz_add_step(&session, donor);
        fuzz_add_step(&session, chosen);
        break;
    default: add_mutated(&random, chosen, donor, &session);
    }
    for (size_t index = place + 1; index < steps.count; index++) fuzz_add_step(&session, steps.items[index]);
    size = session.count < most ? session.count : most;
    if (size > 0) memcpy(data, session.items, size);
    free(session.items);
    free(steps.items);
    return size;
}
