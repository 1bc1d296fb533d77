// Queuing a match's events for the clients that may see them.
#include "session/room.h"

enum { EVENTS_AT_ONCE = 16 }; // for each visit to a seat

// Joins and leaves are public even for an invisible player, so they carry no position.
static bool has_position(const tbx_event *event) {
    return event->entity.id && event->type != TBX_ON_JOIN && event->type != TBX_ON_LEAVE;
}

// Its entity and then its other, or NULL if nothing can conceal either.
static const tbx_subject *subjects_of(const tbx_events *events, const tbx_event *event) {
    return event->subjects ? &events->subjects.items[event->subjects - 1] : NULL;
}

static bool is_public(const tbx_event *event) {
    return event->type < TBX_ON_CONTACT && !event->audience && (!has_position(event) || event->entity_seen);
}

typedef enum { TELL_NOTHING, TELL_WITHOUT_OTHER, TELL_ALL } telling;

// `known` is the seat's viewpoint, or is zeroed until that is first needed.
static telling what_to_tell(const tbx_seat *seat, const tbx_event *event, tbx_viewpoint *known) {
    const tbx_match *match = seat->room->match;
    uint32_t id = seat->player ? seat->player->entity.id : 0;
    if (event->audience) return event->audience == id ? TELL_ALL : TELL_NOTHING;
    if (!event->entity.id) return TELL_ALL;
    bool is_own = event->entity.id == id;
    if (!is_own && !is_public(event)) return TELL_NOTHING;

    const tbx_subject *subjects = subjects_of(&match->events, event);
    if (!subjects && !tbx_view_size(match->game, seat->player).x) return TELL_ALL;
    if (known->area.min.x == known->area.max.x) *known = tbx_seat_viewpoint(seat);
    // Joins are filtered by view too: sending a thousand joins to a thousand players would swamp them as the
    // match fills.
    if (!is_own && !(id && event->other.id == id) &&
        !tbx_overlap(&known->area, &(tbx_box){event->at, event->at}))
        return TELL_NOTHING;
    if (!subjects) return TELL_ALL;
    tbx_viewpoint viewpoint = *known;
    if (!has_position(event)) viewpoint.occluders = NULL;
    if (tbx_is_concealed(&viewpoint, &subjects[0])) return TELL_NOTHING;
    return event->other.id && tbx_is_concealed(&viewpoint, &subjects[1]) ? TELL_WITHOUT_OTHER : TELL_ALL;
}

// A replay shows all that has no `visible_to`, wherever it is.
static telling what_to_record(const tbx_events *events, const tbx_event *event) {
    const tbx_subject *subjects = subjects_of(events, event);
    if (!is_public(event) || (subjects && subjects[0].audience)) return TELL_NOTHING;
    return subjects && subjects[1].audience ? TELL_WITHOUT_OTHER : TELL_ALL;
}

static tbx_span write_event(tbx_writer *writer, const tbx_events *events, const tbx_event *event,
                            telling told) {
    tbx_vec at = has_position(event) ? event->at : tbx_xy(0, 0);
    int64_t other = event->type == TBX_ON_STATE             ? event->from
                    : event->other_seen && told == TELL_ALL ? event->other.id
                                                            : 0;
    tbx_write_event(writer, &(tbx_wire_event){event->tick, event->type, event->entity.id, other, event->value,
                                              tbx_divide(at.x, TBX_PX), tbx_divide(at.y, TBX_PX),
                                              tbx_event_name(events, event), tbx_event_data(events, event)});
    return tbx_written(writer);
}

static void record_events(tbx_room *room) {
    const tbx_events *events = &room->match->events;
    for (; room->events_recorded < events->list.count; room->events_recorded++) {
        const tbx_event *event = &events->list.items[room->events_recorded];
        uint8_t buffer[TBX_MAX_PACKET];
        telling told = what_to_record(events, event);
        if (told) tbx_recording_event(room->recording, write_event(&TBX_WRITER(buffer), events, event, told));
    }
}

// Each event is packed once, for all who are told the same of it.
static void queue_events(tbx_room *room, const tbx_event *const *events, size_t count) {
    uint8_t buffers[EVENTS_AT_ONCE][TELL_ALL][TBX_MAX_PACKET];
    tbx_span packed[EVENTS_AT_ONCE][TELL_ALL] = {0};
    TBX_EACH (tbx_seat *, seat, &room->seats) {
        tbx_viewpoint viewpoint = {0};
        for (size_t index = 0; index < count; index++) {
            telling told = what_to_tell(*seat, events[index], &viewpoint);
            if (!told) continue;
            tbx_span *event = &packed[index][told - 1];
            if (!event->size)
                *event = write_event(&TBX_WRITER(buffers[index][told - 1]), &room->match->events,
                                     events[index], told);
            tbx_event_queue_add(&(*seat)->snapshots.events, *event,
                                (size_t)room->server->limits->queued_bytes);
        }
    }
}

void tbx_room_fan_out_events(tbx_room *room) {
    tbx_events *events = &room->match->events;
    if (room->recording) record_events(room);
    events->read_by_rules = events->list.count; // so that delaying events cannot change the match
    // A result that is in the log cannot be lost, and clients may have had its events already.
    if (tbx_pending_result_is_held(&room->pending) && !room->keeping.is_catching_up) return;
    if (events->subjects.count > 0 && room->match->game->settings.view.line_of_sight)
        tbx_occluders_update(&room->replica.occluders, &room->match->world);
    const tbx_event *batch[EVENTS_AT_ONCE];
    for (size_t next = 0, count; next < events->list.count;) {
        for (count = 0; count < EVENTS_AT_ONCE && next < events->list.count; next++)
            if (events->list.items[next].type < TBX_ON_CONTACT) batch[count++] = &events->list.items[next];
        if (count) queue_events(room, batch, count);
    }
    tbx_events_clear(events);
    room->events_recorded = 0;
}
