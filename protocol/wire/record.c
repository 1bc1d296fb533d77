#include "wire/record.h"

#include "base/memory.h"

#include <string.h>

enum { COARSE_PLACES = 16, COARSE_SPEEDS = 64, COURSE_NUMBERS = 5, MAX_AGE = 1 << 24 };

// The limits on what a reader accepts: above any game's values, and below any overflow in the step.
#define MAX_STEP_VELOCITY (INT64_C(1) << 37)
#define COARSE_PLACE (TBX_PX / COARSE_PLACES)

typedef struct {
    enum { COURSE, NUMBERS, PACKED } form;
    size_t offset, count;
    int64_t limit, speed_limit;
} group_layout;

#define AT(member) offsetof(tbx_record, member), sizeof(((tbx_record *)0)->member) / sizeof(int64_t)
static const group_layout layouts[TBX_GROUP_COUNT] = {
    [TBX_GROUP_MOTION] = {COURSE, AT(motion), TBX_MAX_PLACE / COARSE_PLACE, 1 << 25},
    [TBX_GROUP_STATUS] = {NUMBERS, AT(status), UINT32_MAX},
    [TBX_GROUP_SCORE] = {NUMBERS, AT(score), INT64_MAX},
    [TBX_GROUP_EXACT] = {COURSE, AT(exact), TBX_MAX_PLACE, MAX_STEP_VELOCITY},
    [TBX_GROUP_BODY] = {NUMBERS, AT(body), 2 * MAX_STEP_VELOCITY},
    [TBX_GROUP_FACING] = {NUMBERS, AT(facing), TBX_FACING_UNIT},
    [TBX_GROUP_IDENTITY] = {PACKED, AT(identity)},
    [TBX_GROUP_FIELDS] = {PACKED, AT(fields)},
    [TBX_GROUP_VALUES] = {PACKED, AT(values)},
    [TBX_GROUP_INPUT] = {NUMBERS, AT(move), -(int64_t)INT16_MIN},
    [TBX_GROUP_POSE] = {NUMBERS, AT(pose), UINT32_MAX},
    [TBX_GROUP_STATE] = {PACKED, AT(state)},
};

static void write_course(tbx_writer *writer, const tbx_course *course, int64_t tick) {
    int64_t age = tick - course->tick;
    // The tick at which an entity stopped matters only while clients still draw it, so its age is capped to
    // fit a byte.
    if (tbx_is_zero(course->velocity)) age = tbx_min(age, INT8_MAX);
    int64_t numbers[] = {age, course->at.x, course->at.y, course->velocity.x, course->velocity.y};
    tbx_write_ints(writer, numbers, COURSE_NUMBERS);
}

static void read_course(tbx_reader *reader, const group_layout *layout, tbx_course *course, int64_t tick) {
    int64_t numbers[COURSE_NUMBERS], most = layout->speed_limit;
    tbx_read_ints(reader, numbers, COURSE_NUMBERS, layout->limit);
    *course = (tbx_course){tick - tbx_clamp(numbers[0], 0, MAX_AGE), tbx_xy(numbers[1], numbers[2]),
                           tbx_xy(tbx_clamp(numbers[3], -most, most), tbx_clamp(numbers[4], -most, most))};
}

void tbx_write_entry(tbx_writer *writer, uint32_t handle, uint32_t mask, const tbx_record *record,
                     int64_t tick) {
    tbx_write_int(writer, handle);
    tbx_write_int(writer, mask);
    for (int group = 0; mask >> group; group++) {
        if (!(mask & TBX_BIT(group))) continue;
        const group_layout *layout = &layouts[group];
        const void *value = (const char *)record + layout->offset;
        const tbx_span *packed = value;
        if (layout->form == COURSE)
            write_course(writer, value, tick);
        else if (layout->form == NUMBERS)
            tbx_write_ints(writer, value, layout->count);
        else if (packed->size)
            tbx_write_packed(writer, packed->data, packed->size);
        else
            tbx_write_array(writer, 0);
    }
}

size_t tbx_entry_items(uint32_t mask) {
    size_t items = 2;
    for (; mask; mask &= mask - 1) items++;
    return items;
}

void tbx_read_groups(tbx_reader *reader, uint32_t mask, tbx_record *record, int64_t tick) {
    for (int group = 0; group < 32 && mask >> group; group++) {
        if (!(mask & TBX_BIT(group))) continue;
        if (group >= TBX_GROUP_COUNT) {
            tbx_read_packed(reader, 1);
            continue;
        }
        const group_layout *layout = &layouts[group];
        void *value = (char *)record + layout->offset;
        if (layout->form == COURSE)
            read_course(reader, layout, value, tick);
        else if (layout->form == NUMBERS)
            tbx_read_ints(reader, value, layout->count, layout->limit);
        else
            *(tbx_span *)value = tbx_read_packed(reader, 1);
    }
}

uint32_t tbx_groups_in_use(const tbx_record *record) {
    uint32_t mask = 0;
    for (int group = 0; group < TBX_GROUP_COUNT; group++) {
        const group_layout *layout = &layouts[group];
        const void *value = (const char *)record + layout->offset;
        bool used = layout->form == COURSE || (layout->form == PACKED && ((const tbx_span *)value)->size);
        for (size_t index = 0; layout->form == NUMBERS && index < layout->count; index++)
            used |= ((const int64_t *)value)[index] != 0;
        mask |= (uint32_t)used << group;
    }
    return mask;
}

enum { IDENTITY_ITEMS = 5 };

void tbx_write_identity(tbx_writer *writer, const tbx_identity *identity) {
    tbx_write_array(writer, IDENTITY_ITEMS + (identity->spawned_at != 0));
    tbx_write_int(writer, identity->id);
    tbx_write_int(writer, identity->kind);
    tbx_write_int(writer, identity->tiled_id);
    tbx_write_int(writer, identity->role);
    tbx_write_string(writer, (const char *)identity->name.data, identity->name.size);
    if (identity->spawned_at) tbx_write_int(writer, identity->spawned_at);
}

bool tbx_read_identity(tbx_span packed, tbx_identity *identity) {
    tbx_reader reader = tbx_reader_of(packed);
    size_t items = tbx_read_array(&reader);
    identity->id = tbx_read_int(&reader, 1, UINT32_MAX);
    identity->kind = tbx_read_int(&reader, 0, UINT16_MAX);
    identity->tiled_id = tbx_read_int(&reader, 0, UINT32_MAX);
    identity->role = tbx_read_int(&reader, 0, UINT8_MAX);
    identity->name = tbx_read_string(&reader);
    identity->spawned_at = items > IDENTITY_ITEMS ? tbx_read_int(&reader, 0, INT64_MAX / 2) : 0;
    return !reader.failed;
}

tbx_course tbx_coarse_course(int64_t tick, tbx_vec at, tbx_vec step_velocity, int tick_rate) {
    int64_t times = (int64_t)tick_rate * COARSE_SPEEDS;
    return (tbx_course){
        tick, tbx_xy(tbx_divide(at.x, COARSE_PLACE), tbx_divide(at.y, COARSE_PLACE)),
        tbx_xy(tbx_divide(step_velocity.x * times, TBX_PX), tbx_divide(step_velocity.y * times, TBX_PX))};
}

tbx_vec tbx_coarse_velocity(const tbx_course *course, int tick_rate) {
    if (tbx_is_zero(course->velocity)) return course->velocity;
    const int64_t unit = TBX_PX / COARSE_SPEEDS;
    return tbx_xy(tbx_divide(course->velocity.x * unit, tick_rate),
                  tbx_divide(course->velocity.y * unit, tick_rate));
}

tbx_vec tbx_coarse_place(const tbx_course *course, int64_t tick, int tick_rate) {
    tbx_vec at = tbx_xy(course->at.x * COARSE_PLACE, course->at.y * COARSE_PLACE);
    return tbx_exact_place(&(tbx_course){course->tick, at, tbx_coarse_velocity(course, tick_rate)}, tick);
}

tbx_vec tbx_exact_place(const tbx_course *course, int64_t tick) {
    int64_t age = tbx_clamp(tick - course->tick, 0, MAX_AGE);
    return tbx_within_reach(tbx_add(course->at, tbx_xy(course->velocity.x * age, course->velocity.y * age)));
}

void tbx_pack_body(int64_t *numbers, const tbx_body *body, tbx_vec step_velocity) {
    tbx_body packed = *body;
    packed.velocity = tbx_sub(body->velocity, step_velocity); // usually zero, which costs no bytes
    memcpy(numbers, packed.numbers, sizeof packed.numbers);
}

tbx_body tbx_unpack_body(const tbx_record *record, int64_t tick) {
    tbx_body body = {.at = tbx_exact_place(&record->exact, tick),
                     .grounded = record->status.flags & TBX_FLAG_GROUNDED};
    memcpy(body.numbers, record->body, sizeof body.numbers);
    body.velocity = tbx_add(body.velocity, record->exact.velocity);
    return body;
}
