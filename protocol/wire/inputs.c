#include "wire/inputs.h"

#include "base/memory.h"
#include "wire/protocol.h"

enum { HEAD_ITEMS = 6 };
enum { LENGTH, MOVE_X, MOVE_Y, BUTTONS, AIM_X, AIM_Y, VIEW_LAG, RUN_ITEMS };

static bool same_input(const tbx_input *a, const tbx_input *b) {
    return a->move_x == b->move_x && a->move_y == b->move_y && a->aim_x == b->aim_x && a->aim_y == b->aim_y &&
           a->buttons == b->buttons && a->view_lag == b->view_lag;
}

static size_t run_length(const tbx_input_packet *packet, size_t first) {
    size_t end = first + 1;
    while (end < packet->count && same_input(&packet->inputs[first], &packet->inputs[end])) end++;
    return end - first;
}

void tbx_write_inputs(tbx_writer *writer, const tbx_input_packet *packet) {
    size_t runs = 0;
    for (size_t first = 0; first < packet->count; first += run_length(packet, first)) runs++;
    tbx_write_array(writer, HEAD_ITEMS);
    tbx_write_int(writer, packet->epoch);
    tbx_write_int(writer, tbx_shorten(packet->ack));
    tbx_write_int(writer, packet->ack_bits);
    tbx_write_int(writer, tbx_shorten(packet->next_event));
    tbx_write_int(writer, tbx_shorten(packet->first_tick));
    tbx_write_array(writer, runs);
    for (size_t first = 0, length; first < packet->count; first += length) {
        length = run_length(packet, first);
        const tbx_input *input = &packet->inputs[first];
        int64_t run[RUN_ITEMS] = {(int64_t)length, input->move_x, input->move_y,  input->buttons,
                                  input->aim_x,    input->aim_y,  input->view_lag};
        tbx_write_ints(writer, run, RUN_ITEMS);
    }
}

static int16_t axis_of(int64_t value) {
    return (int16_t)tbx_clamp(value, -INT16_MAX, INT16_MAX);
}

static bool read_run(tbx_reader *reader, tbx_input_packet *packet) {
    int64_t run[RUN_ITEMS];
    tbx_read_ints(reader, run, RUN_ITEMS, UINT32_MAX);
    if (run[LENGTH] < 1 || run[LENGTH] > (int64_t)(TBX_INPUT_WINDOW - packet->count)) return false;
    tbx_input input = {axis_of(run[MOVE_X]),   axis_of(run[MOVE_Y]),
                       axis_of(run[AIM_X]),    axis_of(run[AIM_Y]),
                       (uint32_t)run[BUTTONS], (uint16_t)tbx_clamp(run[VIEW_LAG], 0, UINT16_MAX)};
    while (run[LENGTH]-- > 0) packet->inputs[packet->count++] = input;
    return true;
}

bool tbx_read_inputs(tbx_span bytes, tbx_input_packet *packet) {
    tbx_reader reader = tbx_reader_of(bytes);
    size_t items = tbx_read_array(&reader);
    if (items < HEAD_ITEMS) return false;
    packet->epoch = tbx_read_int(&reader, 0, INT64_MAX);
    packet->ack = tbx_read_int(&reader, 0, UINT16_MAX);
    packet->ack_bits = (uint32_t)tbx_read_int(&reader, 0, UINT32_MAX);
    packet->next_event = tbx_read_int(&reader, 0, UINT16_MAX);
    packet->first_tick = tbx_read_int(&reader, 0, UINT16_MAX);
    packet->count = 0;
    for (size_t runs = tbx_read_array(&reader); runs > 0; runs--)
        if (!read_run(&reader, packet)) return false;
    tbx_read_packed(&reader, items - HEAD_ITEMS);
    return tbx_reader_done(&reader);
}
