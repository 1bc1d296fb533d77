#include "wire/snapshot.h"

#define EVENT_NAME(name, text) text,
const char *const tbx_event_names[TBX_EVENT_TYPE_COUNT] = {TBX_EVENT_TYPES(EVENT_NAME)};

enum { ROUND_NUMBERS = sizeof(tbx_round_state) / sizeof(int64_t), EVENT_NUMBERS = 7, HEAD_ITEMS = 4 };
#define MAX_NUMBER (INT64_C(1) << 53)

typedef union {
    tbx_round_state round;
    int64_t numbers[ROUND_NUMBERS];
} round_numbers;

int64_t tbx_round_clock(const tbx_round_state *round, int64_t tick) {
    bool starts = round->state == TBX_COUNTDOWN;
    if (round->state != TBX_PLAYING && !starts) return round->clock;
    if (!starts && round->until) tick = tbx_min(tick, round->until - 1);
    return round->clock + tbx_max(tick + 1 - (starts ? round->until : round->since), 0);
}

void tbx_write_event(tbx_writer *writer, const tbx_wire_event *event) {
    int64_t numbers[] = {event->tick,  event->type, event->entity, event->other,
                         event->value, event->x,    event->y};
    if (event->name.size == 0) {
        tbx_write_ints(writer, numbers, EVENT_NUMBERS);
        return;
    }
    tbx_write_array(writer, EVENT_NUMBERS + 1 + (event->data.size > 0));
    for (int index = 0; index < EVENT_NUMBERS; index++) tbx_write_int(writer, numbers[index]);
    tbx_write_string(writer, (const char *)event->name.data, event->name.size);
    tbx_write_packed(writer, event->data.data, event->data.size);
}

static bool is_state(int64_t number) {
    return number >= 0 && number < TBX_STATE_COUNT;
}

void tbx_read_event(tbx_reader *reader, tbx_wire_event *event) {
    *event = (tbx_wire_event){0};
    int64_t *numbers[] = {&event->tick,  &event->type, &event->entity, &event->other,
                          &event->value, &event->x,    &event->y};
    size_t items = tbx_read_array(reader);
    for (size_t index = 0; index < items; index++) {
        if (index < EVENT_NUMBERS)
            *numbers[index] = tbx_read_int(reader, -MAX_NUMBER, MAX_NUMBER);
        else if (index == EVENT_NUMBERS)
            event->name = tbx_read_string(reader);
        else if (index == EVENT_NUMBERS + 1)
            event->data = tbx_read_packed(reader, 1);
        else
            tbx_read_packed(reader, 1);
    }
    // A game may use the type as an index, so it must not be negative.
    reader->failed |= event->type < 0;
    if (event->type == TBX_ON_STATE) reader->failed |= !is_state(event->value) || !is_state(event->other);
}

static void write_round(tbx_writer *writer, const tbx_round_state *round) {
    tbx_write_ints(writer, (round_numbers){*round}.numbers, ROUND_NUMBERS);
}

void tbx_write_snapshot(tbx_writer *writer, const tbx_snapshot *snapshot) {
    bool has_events = snapshot->event_count > 0;
    tbx_write_array(writer, HEAD_ITEMS + (snapshot->has_round ? 2 : has_events));
    tbx_write_int(writer, tbx_shorten(snapshot->sequence));
    tbx_write_int(writer, tbx_shorten(snapshot->tick));
    tbx_write_int(writer, snapshot->lead);
    tbx_write_array(writer, snapshot->entry_items);
    tbx_write_packed(writer, snapshot->entries.data, snapshot->entries.size);
    if (has_events || snapshot->has_round) tbx_write_array(writer, snapshot->event_count + has_events);
    if (has_events) {
        tbx_write_int(writer, tbx_shorten(snapshot->first_event));
        tbx_write_packed(writer, snapshot->events.data, snapshot->events.size);
    }
    if (snapshot->has_round) write_round(writer, &snapshot->round);
}

bool tbx_read_snapshot(tbx_span bytes, tbx_snapshot *snapshot) {
    *snapshot = (tbx_snapshot){0};
    tbx_reader reader = tbx_reader_of(bytes);
    size_t items = tbx_read_array(&reader);
    if (items < HEAD_ITEMS) return false;
    snapshot->sequence = tbx_read_int(&reader, 0, UINT16_MAX);
    snapshot->tick = tbx_read_int(&reader, 0, UINT16_MAX);
    snapshot->lead = tbx_read_int(&reader, INT16_MIN, INT16_MAX);
    snapshot->entry_items = tbx_read_array(&reader);
    snapshot->entries = tbx_read_packed(&reader, snapshot->entry_items);

    size_t event_items = items > HEAD_ITEMS ? tbx_read_array(&reader) : 0;
    if (event_items > 0) {
        snapshot->first_event = tbx_read_int(&reader, 0, UINT16_MAX);
        snapshot->event_count = event_items - 1;
        snapshot->events = tbx_read_packed(&reader, snapshot->event_count);
    }
    if (items > HEAD_ITEMS + 1) {
        round_numbers read;
        tbx_read_ints(&reader, read.numbers, ROUND_NUMBERS, MAX_NUMBER);
        snapshot->round = read.round;
        snapshot->has_round = true;
        tbx_read_packed(&reader, items - HEAD_ITEMS - 2);
    }
    return tbx_reader_done(&reader) && is_state(snapshot->round.state);
}
