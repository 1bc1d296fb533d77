#include "wire/state.h"

#include "wire/control.h"

#include <float.h>

static void write_number(tbx_writer *writer, double value) {
    if (tbx_is_whole(value))
        tbx_write_int(writer, (int64_t)value);
    else
        tbx_write_real(writer, value);
}

static double number_of(tbx_reader *reader, tbx_msgpack_item item) {
    if (item.type == TBX_MSGPACK_BOOL || item.type == TBX_MSGPACK_INT) return (double)item.whole;
    bool is_finite = item.type == TBX_MSGPACK_REAL && item.real >= -DBL_MAX && item.real <= DBL_MAX;
    reader->failed |= !is_finite;
    return is_finite ? item.real : 0;
}

void tbx_write_state_map(tbx_writer *writer, const tbx_state_layout *layout, const double *values,
                         bool numbers) {
    size_t count = 0;
    for (size_t place = 0; place < layout->count; place++)
        count += numbers || tbx_state_is_boolean(layout, place);
    tbx_write_map(writer, count);
    for (size_t place = 0; place < layout->count; place++) {
        bool is_boolean = tbx_state_is_boolean(layout, place);
        if (is_boolean || numbers) tbx_write_text(writer, layout->names[place]);
        if (is_boolean)
            tbx_write_bool(writer, values[place] != 0);
        else if (numbers)
            write_number(writer, values[place]);
    }
}

bool tbx_read_state_layout(tbx_span packed, tbx_state_layout *layout) {
    tbx_reader reader = tbx_reader_of(packed);
    size_t count = tbx_read_map(&reader);
    if (count > TBX_MAX_STATE) return false;
    *layout = (tbx_state_layout){count};
    for (size_t place = 0; place < count; place++) {
        tbx_span_copy(layout->names[place], sizeof layout->names[place], tbx_read_string(&reader));
        tbx_msgpack_item item = tbx_read_item(&reader);
        layout->initial[place] = number_of(&reader, item);
        layout->booleans |= (uint32_t)(item.type == TBX_MSGPACK_BOOL) << place;
    }
    return tbx_reader_done(&reader);
}

void tbx_write_state(tbx_writer *writer, const double *state, size_t count, bool rounded) {
    while (count > 0 && state[count - 1] == 0) count--;
    if (count > 0) tbx_write_array(writer, count);
    for (const double *value = state; value < state + count; value++) {
        if (rounded)
            tbx_write_short_real(writer, *value > FLT_MAX    ? FLT_MAX
                                         : *value < -FLT_MAX ? -FLT_MAX
                                                             : (float)*value);
        else
            write_number(writer, *value);
    }
}

bool tbx_read_state(tbx_span packed, double *state) {
    tbx_reader reader = tbx_reader_of(packed);
    size_t count = packed.size ? tbx_read_array(&reader) : 0;
    for (size_t place = 0; place < TBX_STATE_NUMBERS; place++)
        state[place] = place < count ? number_of(&reader, tbx_read_item(&reader)) : 0;
    return !reader.failed && state[0] >= -TBX_MAX_ANGLE && state[0] <= TBX_MAX_ANGLE;
}
