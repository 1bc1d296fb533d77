#include "core/playback.h"

#include "core/interpolation.h"

enum { MAX_EVENTS = 4096 }; // more at once than can be shown

static bool take_control(tbx_client *client, tbx_span bytes) {
    tbx_control message;
    if (bytes.size > TBX_MAX_CONTROL || !tbx_read_control(bytes, &message)) return false;
    switch (message.type) {
    case TBX_MSG_SETUP:
        if (client->setup || !(client->setup = tbx_level_setup_begin(&message))) return false;
        client->setup->you = 0;
        client->setup->view = tbx_xy(0, 0);
        return true;
    case TBX_MSG_KIND:
    case TBX_MSG_PATH:
    case TBX_MSG_WALLS:
    case TBX_MSG_SHAPES:
    case TBX_MSG_START: return client->setup && tbx_level_setup_add(client->setup, &message);
    default: return true;
    }
}

bool tbx_playback_setup(tbx_playback *playback, tbx_span messages) {
    for (tbx_reader reader = tbx_reader_of(messages); reader.rest.size > 0;) {
        tbx_span message = tbx_read_packed(&reader, 1);
        if (reader.failed || !take_control(&playback->client, message)) return false;
    }
    return true;
}

bool tbx_playback_rewind(tbx_playback *playback, int64_t tick) {
    tbx_client *client = &playback->client;
    if (!client->setup || !client->setup->complete) return false;
    client->status = TBX_CONNECTED;
    tbx_client_world_reset(&client->world, client->setup);
    client->world.tick = tick;
    playback->snapshots.count = playback->shown = 0;
    return true;
}

void tbx_playback_load(tbx_playback *playback, tbx_span snapshots) {
    tbx_bytes_assign(&playback->snapshots, snapshots.data, snapshots.size);
    playback->shown = 0;
}

static bool apply(tbx_client *client, const tbx_snapshot *snapshot, int64_t tick) {
    if (client->events.count >= MAX_EVENTS) client->events.count = 0;
    tbx_client_world_draw_from(&client->world, tbx_min(client->world.tick, tbx_floor(client->drawn_time)));
    tbx_reader events = tbx_reader_of(snapshot->events);
    for (size_t index = 0; index < snapshot->event_count && !events.failed; index++) {
        tbx_wire_event event;
        tbx_read_event(&events, &event);
        tbx_hold_event(&client->events, &event);
    }
    return !events.failed && tbx_client_world_apply(&client->world, snapshot, tick);
}

// Applies snapshots up to the first at or past the drawn time, so that every entity has a position to move
// toward.
static tbx_playback_result catch_up(tbx_playback *playback) {
    tbx_client *client = &playback->client;
    const tbx_client_world *world = &client->world;
    while (playback->shown < playback->snapshots.count) {
        tbx_reader reader = tbx_reader_of((tbx_span){playback->snapshots.items + playback->shown,
                                                     playback->snapshots.count - playback->shown});
        tbx_span message = tbx_read_packed(&reader, 1);
        tbx_snapshot snapshot;
        if (reader.failed || message.size > TBX_MAX_CONTROL || !tbx_read_snapshot(message, &snapshot))
            return TBX_PLAYBACK_MALFORMED;
        int64_t tick = tbx_lengthen(snapshot.tick, world->tick);
        if (tick > world->tick && (double)world->tick >= client->drawn_time) return TBX_PLAYBACK_SHOWN;
        if (tick < world->tick || !apply(client, &snapshot, tick)) return TBX_PLAYBACK_MALFORMED;
        playback->shown += message.size;
    }
    return TBX_PLAYBACK_WANTS_MORE;
}

tbx_playback_result tbx_playback_show(tbx_playback *playback, double time) {
    tbx_client *client = &playback->client;
    client->events.count = 0;
    client->view.entities_fresh = client->view.players_fresh = false;
    client->drawn_time = time;
    tbx_playback_result result = catch_up(playback);
    tbx_client_world_draw_from(&client->world, tbx_min(client->world.tick, tbx_floor(time)));
    TBX_EACH (tbx_held_event, event, &client->events) {
        event->info.name = event->name;
        event->info.data.bytes = event->data;
    }
    return result;
}

void tbx_playback_free(tbx_playback *playback) {
    tbx_client *client = &playback->client;
    tbx_client_world_reset(&client->world, NULL);
    tbx_level_setup_free(client->setup);
    free(client->events.items);
    free(client->view.entities.items);
    free(client->view.players.items);
    free(playback->snapshots.items);
}
