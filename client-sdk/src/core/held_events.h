// The events that one update gives the game.
#ifndef TBX_CORE_HELD_EVENTS_H
#define TBX_CORE_HELD_EVENTS_H

#include "base/memory.h"
#include "tickbox.h"
#include "wire/snapshot.h"

typedef struct {
    tbx_event_info info; // its pointers are set once the list has stopped growing
    char name[TBX_MAX_LABEL + 1];
    uint8_t data[TBX_MAX_DATA];
} tbx_held_event;

typedef TBX_ARRAY(tbx_held_event) tbx_held_events;

void tbx_hold_event(tbx_held_events *events, const tbx_wire_event *event);

#endif
