// The unreliable stream: snapshots in, and inputs and acknowledgements out.
#include "core/client.h"

#include "core/interpolation.h"

#include <string.h>

static const double KEEP_ALIVE = 0.05; // seconds between packets, when there is no input to send
static const double LONGEST_DELAY = 1; // behind the newest snapshot
static const double DELAY_RISE_RATE = 4;
enum {
    MAX_EARLY_RUNS = 512,
    // The rest of a backlog is reconciled once. Resimulating for each snapshot would make a slow frame cause
    // a slower one.
    RECONCILED_AT_ONCE = 4,
};

static void change_level(tbx_client *client) {
    tbx_level_setup *old = client->setup;
    client->setup = client->next_setup;
    client->next_setup = NULL;
    tbx_client_world_reset(&client->world, client->setup);
    tbx_predictor_reset(&client->predictor, client->setup, &client->events);
    tbx_input_clock_reset(&client->input_clock, client->setup->tick_rate);
    tbx_level_setup_free(old);
    client->delay.count = 0;
    client->ack = client->ack_bits = 0;
    client->streaming = true;
    client->stats.resumes += client->status == TBX_RESUMING;
    client->status = TBX_CONNECTED;
}

static void acknowledge(tbx_client *client, int64_t short_sequence) {
    int64_t ahead = tbx_lengthen(short_sequence, client->ack) - client->ack;
    if (ahead > 0) {
        client->ack += ahead;
        client->ack_bits = ahead < 32 ? client->ack_bits << ahead : 0;
    }
    if (ahead > -32) client->ack_bits |= 1U << tbx_max(-ahead, 0);
}

static bool was_predicted(tbx_client *client, const tbx_wire_event *event) {
    return event->type == TBX_ON_CUSTOM && event->value == TBX_FROM_CONTROLLER && client->setup &&
           event->entity == client->setup->you && tbx_confirm_event(&client->predictor.effects, event);
}

// Events are taken only in order. The server resends each until it is acknowledged.
static bool take_run(tbx_client *client, int64_t first, size_t count, tbx_span packed) {
    tbx_reader reader = tbx_reader_of(packed);
    for (int64_t number = first; number < first + (int64_t)count; number++) {
        tbx_wire_event event;
        tbx_read_event(&reader, &event);
        if (reader.failed) return false;
        if (number != client->next_event) continue;
        if (!was_predicted(client, &event)) tbx_hold_event(&client->events, &event);
        client->next_event++;
    }
    return true;
}

// Keeps events that arrive out of order, so that one lost packet does not waste a round trip of later ones.
static void keep_early_run(tbx_client *client, int64_t first, const tbx_snapshot *snapshot) {
    size_t place = client->early_events.count;
    if (place == MAX_EARLY_RUNS) return;
    tbx_event_run run = {first, snapshot->event_count};
    tbx_bytes_assign(&run.packed, snapshot->events.data, snapshot->events.size);
    TBX_PUSH(&client->early_events, run);
    tbx_event_run *runs = client->early_events.items;
    for (; place > 0 && runs[place - 1].first < first; place--) runs[place] = runs[place - 1];
    runs[place] = run;
}

static bool take_events(tbx_client *client, const tbx_snapshot *snapshot) {
    int64_t first = tbx_lengthen(snapshot->first_event, client->next_event);
    if (snapshot->event_count > 0 && first > client->next_event) keep_early_run(client, first, snapshot);
    bool sound = take_run(client, first, snapshot->event_count, snapshot->events);
    for (; sound && client->early_events.count > 0; client->early_events.count--) {
        tbx_event_run *run = &client->early_events.items[client->early_events.count - 1];
        if (run->first > client->next_event) break;
        sound = take_run(client, run->first, run->count, (tbx_span){run->packed.items, run->packed.count});
        free(run->packed.items);
    }
    return sound;
}

static void reconcile(tbx_client *client) {
    // Until the clocks were in sync the server used late inputs, so errors from that time are not
    // mispredictions.
    bool counts =
        client->input_clock.on_time_from && client->world.previous_tick >= client->input_clock.on_time_from;
    tbx_reconciliation result =
        tbx_predictor_reconcile(&client->predictor, &client->world, &client->input_clock);
    client->stats.corrections += result.moved && counts;
    client->stats.mispredictions += result.mispredicted && counts;
    if (result.mispredicted && counts)
        memcpy(client->misprediction, client->predictor.difference, sizeof client->misprediction);
}

bool tbx_stream_receive(tbx_client *client, tbx_span packet) {
    tbx_snapshot snapshot;
    if (!tbx_read_snapshot(packet, &snapshot)) return false;
    const tbx_level_setup *next = client->next_setup;
    if (next && next->complete && tbx_lengthen(snapshot.tick, next->first_tick) >= next->first_tick)
        change_level(client);
    if (!client->streaming) return true;

    tbx_client_world *world = &client->world;
    int64_t newest = world->started ? world->tick : client->setup->first_tick,
            tick = tbx_lengthen(snapshot.tick, newest);
    // An out-of-order packet is never acknowledged, because its entries would undo newer ones.
    if (tick < newest) return take_events(client, &snapshot);
    bool is_new = !world->started || tick > newest;
    if (is_new && world->started)
        client->stats.snapshots_missed += tbx_max((tick - newest) / client->setup->interval - 1, 0);
    bool sound = tbx_client_world_apply(world, &snapshot, tick) && take_events(client, &snapshot);
    acknowledge(client, snapshot.sequence);
    if (is_new) {
        client->stats.snapshots++;
        tbx_input_clock_on_snapshot(&client->input_clock, client->now, tick, snapshot.lead, &client->stats);
    }
    if ((is_new || world->scene_changed) && ++client->changes_this_update <= RECONCILED_AT_ONCE)
        reconcile(client);
    return sound;
}

// Other entities are drawn far enough in the past that there is nearly always a later position to move
// toward. The worst case is the frame just before a snapshot arrives.
static void advance_drawn_time(tbx_client *client, double elapsed) {
    tbx_client_world *world = &client->world;
    double rate = client->setup->tick_rate;
    bool first = client->delay.count == 0;
    if (first) client->last_frame_tick = world->previous_tick;
    if (world->tick > client->last_frame_tick)
        tbx_jitter_sample(&client->delay, client->now,
                          client->now - elapsed - ((double)client->last_frame_tick - 1) / rate);
    client->last_frame_tick = world->tick;
    tbx_jitter_ease(&client->delay, elapsed, DELAY_RISE_RATE);
    double time = (client->now - client->delay.value) * rate,
           oldest = (double)world->tick - LONGEST_DELAY * rate;
    if (time < oldest) time = oldest;
    if (first || time > client->drawn_time) client->drawn_time = time;
    client->stats.delay_ms = 1000 * ((double)world->tick - client->drawn_time) / rate;
    tbx_client_world_draw_from(world, tbx_floor(client->drawn_time));
}

// Returns whether there are more inputs to send.
static bool send_packet(tbx_client *client) {
    const tbx_level_setup *next = client->next_setup;
    tbx_input_packet packet;
    packet.epoch = client->streaming ? client->setup->epoch : next && next->complete ? next->epoch : 0;
    packet.ack = client->ack;
    packet.ack_bits = client->streaming ? client->ack_bits : 0;
    packet.next_event = client->next_event;
    packet.first_tick = 0;
    packet.count = 0;
    bool has_more = client->streaming && tbx_input_clock_fill(&client->input_clock, &packet);

    uint8_t buffer[TBX_MAX_PACKET];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_inputs(&writer, &packet);
    client->transport->send(client->transport, TBX_CHANNEL_STREAM, tbx_written(&writer));
    client->stats.bytes_sent += (int64_t)writer.size;
    client->sent_at = client->now;
    client->ack_pending = false;
    return has_more;
}

void tbx_stream_advance(tbx_client *client, double elapsed) {
    if (client->changes_this_update > RECONCILED_AT_ONCE) reconcile(client);
    client->changes_this_update = 0;
    bool has_input = false;
    if (client->streaming) {
        // The input was made while the last frame was on the screen.
        double seen = client->delay.count ? client->drawn_time : (double)client->world.tick;
        advance_drawn_time(client, elapsed);
        has_input = tbx_input_clock_advance(&client->input_clock, client->now, elapsed, seen);
        tbx_predictor_advance(&client->predictor, &client->world, &client->input_clock);
        if (client->predictor.controllers) tbx_controllers_renew_budget(client->predictor.controllers);
    }
    bool seated = client->linked && client->resume_key.count > 0;
    bool due = seated && (has_input || client->ack_pending ||
                          client->now - client->sent_at >= (client->streaming ? 2.5 : 1) * KEEP_ALIVE);
    while (due) due = send_packet(client);
}
