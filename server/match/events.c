#include "match/events.h"

const char *const tbx_side_names[4] = {"left", "right", "top", "bottom"};

void tbx_events_attach(tbx_events *events, tbx_span name, tbx_span data) {
    tbx_event *event = &events->list.items[events->list.count - 1];
    event->text_at = (uint32_t)events->text.count;
    event->name_size = (uint16_t)name.size;
    event->data_size = (uint16_t)data.size;
    tbx_bytes_append(&events->text, name.data, name.size);
    tbx_bytes_append(&events->text, data.data, data.size);
}

tbx_span tbx_event_name(const tbx_events *events, const tbx_event *event) {
    return (tbx_span){event->name_size ? events->text.items + event->text_at : NULL, event->name_size};
}

tbx_span tbx_event_data(const tbx_events *events, const tbx_event *event) {
    return (tbx_span){event->data_size ? events->text.items + event->text_at + event->name_size : NULL,
                      event->data_size};
}

void tbx_events_clear(tbx_events *events) {
    TBX_EACH (tbx_subject, subject, &events->subjects) free(subject->audience);
    events->list.count = events->subjects.count = events->text.count = events->read_by_rules = 0;
}

void tbx_events_free(tbx_events *events) {
    tbx_events_clear(events);
    free(events->subjects.items);
    free(events->list.items);
    free(events->text.items);
}
