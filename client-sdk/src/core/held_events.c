#include "core/held_events.h"

#include "motion/fixed.h"
#include "wire/control.h"

#include <string.h>

void tbx_hold_event(tbx_held_events *events, const tbx_wire_event *event) {
    TBX_RESERVE(events, events->count + 1);
    tbx_held_event *held = &events->items[events->count++];
    size_t size = event->data.size <= sizeof held->data ? event->data.size : 0;
    held->info = (tbx_event_info){(tbx_event_kind)tbx_clamp(event->type, 0, INT8_MAX),
                                  event->tick,
                                  (uint32_t)event->entity,
                                  (uint32_t)event->other,
                                  event->type == TBX_ON_CUSTOM ? 0 : (double)event->value,
                                  (double)event->x,
                                  (double)event->y,
                                  NULL,
                                  {NULL, size}};
    tbx_span_copy(held->name, sizeof held->name, event->name);
    if (size) memcpy(held->data, event->data.data, size);
}
