// Takes and leaves seats, and attaches them to connections.
#include "session/room.h"

#include <string.h>

enum { LONE_HOST_GRACE_S = 300 };

static tbx_metric *metric_of(const tbx_seat *seat) {
    tbx_metrics *metrics = seat->room->server->metrics;
    return seat->is_spectator ? &metrics->spectators : &metrics->players;
}

void tbx_seat_add(tbx_seat *seat) {
    tbx_room *room = seat->room;
    ++*(seat->is_spectator ? &room->spectators : &room->people);
    if (!seat->is_spectator) tbx_directory_add_account(room->server->hub, room->code, seat->account);
    TBX_PUSH(&room->seats, seat);
    tbx_metric_add(metric_of(seat), 1);
}

tbx_seat *tbx_seat_take(tbx_room *room, const tbx_join_request *request, tbx_lease *lease) {
    bool spectator = request->purpose == TBX_TO_WATCH;
    tbx_player *player = NULL;
    if (!spectator) {
        tbx_joiner joiner = {request->name,
                             {request->options, request->options_size},
                             .team = tbx_find_text(&room->match->game->teams, request->team) + 1,
                             request->player};
        if (lease) joiner.saved = (tbx_span){lease->value.items, lease->value.count};
        tbx_room_balance_bots(room, 1);
        player = tbx_journal_join(&room->journal, &joiner);
        if (!player) {
            tbx_room_balance_bots(room, 0);
            return NULL;
        }
    }
    tbx_seat *seat = tbx_alloc(1, sizeof *seat);
    seat->room = room;
    seat->player = player;
    seat->source = request->source;
    seat->is_spectator = spectator;
    if (lease) seat->saving = (tbx_saving){lease, lease->revision};
    memcpy(seat->name, request->name, sizeof seat->name);
    memcpy(seat->account, request->player, sizeof seat->account);
    tbx_hub_random(room->server->hub, seat->resume_key, sizeof seat->resume_key);
    seat->number = ++room->seats_taken;
    tbx_seat_add(seat);
    tbx_keep_seat(seat);
    if (player) tbx_room_balance_bots(room, 0);
    tbx_metric_add(&room->server->metrics->joins, 1);
    tbx_room_log(room, TBX_LOG_MATCH, "\"%s\" joined%s", seat->name, spectator ? " to watch" : "");
    tbx_room_report(room);
    return seat;
}

void tbx_seat_send_setup(tbx_seat *seat) {
    seat->streaming = false;
    seat->backoff = (tbx_backoff){0};
    tbx_snapshot_sender_reset(&seat->snapshots);
    tbx_input_buffer_reset(&seat->inputs, tbx_tick_rate(seat->room->match->game));
    tbx_setup_sender_begin(&seat->setup_sender, seat->room->match, ++seat->epoch,
                           seat->player ? seat->player->entity.id : 0, seat->simulation,
                           seat->connection->link);
}

void tbx_seat_forget_events(tbx_seat *seat) {
    tbx_event_queue_free(&seat->snapshots.events);
    seat->snapshots.events = (tbx_event_queue){0};
    seat->is_revived = false;
    tbx_keep_events(seat);
}

// The lone host of a private match may have switched apps to send the invite, and keeps nobody waiting.
int64_t tbx_seat_grace(const tbx_seat *seat) {
    const tbx_room *room = seat->room;
    const tbx_settings *settings = &room->match->game->settings;
    bool is_lone_host = room->is_private && room->people == 1 && !seat->is_spectator;
    return tbx_max(settings->players.grace, is_lone_host ? LONE_HOST_GRACE_S * settings->tick_rate : 0);
}

void tbx_seat_attach(tbx_seat *seat, tbx_connection *connection, int simulation) {
    const tbx_room *room = seat->room;
    const tbx_settings *settings = &room->match->game->settings;
    seat->connection = connection;
    seat->simulation = simulation;
    seat->is_leaving = false;
    connection->seat = seat;
    if (seat->player) tbx_journal_away(&seat->room->journal, seat->player, false);
    tbx_send_control(connection->link,
                     &(tbx_control){TBX_MSG_WELCOME, .version = TBX_PROTOCOL_VERSION,
                                    .match = tbx_span_of(room->code),
                                    .resume = {seat->resume_key, sizeof seat->resume_key},
                                    .grace_ms = tbx_seat_grace(seat) * 1000 / settings->tick_rate});
    tbx_seat_send_setup(seat);
    tbx_seat_warn_of_drain(seat);
}

void tbx_seat_detach(tbx_seat *seat) {
    seat->connection->seat = NULL;
    seat->connection = NULL;
    seat->away_until = seat->room->server->ticks + tbx_seat_grace(seat);
    if (seat->player) tbx_journal_away(&seat->room->journal, seat->player, true);
}

void tbx_seat_remove(tbx_seat *seat) {
    tbx_room *room = seat->room;
    size_t index = 0;
    while (room->seats.items[index] != seat) index++;
    TBX_ERASE(&room->seats, index, 1);
    tbx_directory_release_seat(room->server->hub, room->code,
                               seat->is_spectator ? TBX_TO_WATCH : TBX_TO_PLAY);
    --*(seat->is_spectator ? &room->spectators : &room->people);
    tbx_seat_save_last(seat, &room->match->leaver.saved, room->match->leaver.saved_changes);
    tbx_seat_free(seat);
}

void tbx_seat_leave(tbx_seat *seat, const char *why) {
    tbx_room *room = seat->room;
    bool has_player = seat->player != NULL;
    tbx_room_log(room, TBX_LOG_MATCH, "\"%s\" %s", seat->name, why);
    if (has_player) tbx_journal_leave(&room->journal, seat->player);
    tbx_keep_leaver(seat);
    tbx_seat_remove(seat);
    if (has_player) tbx_room_balance_bots(room, 0);
}

void tbx_seat_quit(tbx_seat *seat) {
    seat->is_leaving = true;
    if (seat->messages.count == 0) tbx_seat_leave(seat, "left");
}

void tbx_seat_free(tbx_seat *seat) {
    if (!seat->is_spectator)
        tbx_directory_remove_account(seat->room->server->hub, seat->room->code, seat->account);
    seat->room->messages.waiting -= seat->messages.count;
    free(seat->messages.bytes.items);
    tbx_lease_release(seat->saving.lease);
    tbx_seat_report(seat);
    tbx_metric_add(metric_of(seat), -1);
    tbx_source_release(seat->room->server->hub->sources, seat->source, TBX_RESOURCE_SEAT);
    tbx_input_buffer_free(&seat->inputs);
    tbx_snapshot_sender_free(&seat->snapshots);
    free(seat);
}

tbx_viewpoint tbx_seat_viewpoint(const tbx_seat *seat) {
    return tbx_viewpoint_of(seat->room->match, seat->player, seat->followed, &seat->room->replica.occluders);
}
