// Queuing a match's events for the clients that may see them.
#include "session/room.h"

// Joins and leaves are public even for an invisible player, so they carry no position.
static bool has_position(const tbx_event *event) {
    return event->entity.id && event->type != TBX_ON_JOIN && event->type != TBX_ON_LEAVE;
}

static bool is_public(const tbx_event *event) {
    return event->type < TBX_ON_CONTACT && !event->audience && (!has_position(event) || event->entity_seen);
}

static bool may_see(const tbx_seat *seat, const tbx_event *event) {
    const tbx_game *game = seat->room->match->game;
    uint32_t id = seat->player ? seat->player->entity.id : 0;
    if (event->audience) return event->audience == id;
    if (!event->entity.id || event->entity.id == id) return true;
    if (!is_public(event)) return false;
    // Joins are filtered by view too: sending a thousand joins to a thousand players would swamp them as the
    // match fills.
    if (!game->settings.view.w || (id && event->other.id == id)) return true;
    tbx_box view = tbx_view_at(game, tbx_seat_centre(seat));
    return tbx_overlap(&view, &(tbx_box){event->at, event->at});
}

static void write_event(tbx_writer *writer, const tbx_events *events, const tbx_event *event) {
    tbx_vec at = has_position(event) ? event->at : tbx_xy(0, 0);
    int64_t other = event->type == TBX_ON_STATE ? event->from : event->other_seen ? event->other.id : 0;
    tbx_write_event(writer, &(tbx_wire_event){event->tick, event->type, event->entity.id, other, event->value,
                                              tbx_divide(at.x, TBX_PX), tbx_divide(at.y, TBX_PX),
                                              tbx_event_name(events, event), tbx_event_data(events, event)});
}

static void record_events(tbx_room *room) {
    const tbx_events *events = &room->match->events;
    for (; room->events_recorded < events->list.count; room->events_recorded++) {
        const tbx_event *event = &events->list.items[room->events_recorded];
        if (!is_public(event)) continue;
        uint8_t buffer[TBX_MAX_PACKET];
        tbx_writer writer = TBX_WRITER(buffer);
        write_event(&writer, events, event);
        tbx_recording_event(room->recording, tbx_written(&writer));
    }
}

void tbx_room_fan_out_events(tbx_room *room) {
    tbx_events *events = &room->match->events;
    if (room->recording) record_events(room);
    events->read_by_rules = events->list.count; // so that delaying events cannot change the match
    if (tbx_pending_result_is_held(&room->pending)) return;
    TBX_EACH (tbx_event, event, &events->list) {
        if (event->type >= TBX_ON_CONTACT) continue;
        uint8_t buffer[TBX_MAX_PACKET];
        tbx_writer writer = TBX_WRITER(buffer);
        write_event(&writer, events, event);
        TBX_EACH (tbx_seat *, seat, &room->seats)
            if (may_see(*seat, event))
                tbx_event_queue_add(&(*seat)->snapshots.events, tbx_written(&writer),
                                    (size_t)room->server->limits->queued_bytes);
    }
    tbx_events_clear(events);
    room->events_recorded = 0;
}
