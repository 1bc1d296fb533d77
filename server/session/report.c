// Reports a match and its seats to the directory and the metrics.
#include "session/room.h"

#include "text/printable.h"

#include <string.h>

enum { TICKS_PER_LABELLING = 8 };

static void move_count(tbx_metric *metric, int64_t *count) {
    tbx_metric_add(metric, *count);
    *count = 0;
}

void tbx_seat_report(tbx_seat *seat) {
    tbx_metrics *metrics = seat->room->server->metrics;
    move_count(&metrics->snapshots_sent, &seat->snapshots.acks.sent);
    move_count(&metrics->snapshots_lost, &seat->snapshots.acks.lost);
    move_count(&metrics->inputs, &seat->inputs.due);
    tbx_metric_add(&metrics->late_inputs, tbx_max(seat->inputs.late - seat->late_reported, 0));
    seat->late_reported = seat->inputs.late;
}

// Measures from sending a snapshot to the tick that sees its acknowledgement, so it includes the waits at
// both ends.
static void sample_round_trip(const tbx_seat *seat) {
    const tbx_room *room = seat->room;
    int64_t acknowledged = seat->snapshots.acks.newest_acknowledged;
    if (!seat->connection || acknowledged == TBX_NO_TICK) return;
    tbx_histogram_add(&room->server->metrics->round_trip,
                      (room->match->tick - 1 - acknowledged) * 1000000000 / room->server->hub->tick_rate);
}

// A lobby counts only after a while, since most are about to start.
static bool is_idle(const tbx_match *match) {
    bool has_lasted = match->tick - match->round.since > 2 * (int64_t)tbx_tick_rate(match->game);
    return tbx_match_state(match) == TBX_PAUSED || (tbx_match_state(match) == TBX_LOBBY && has_lasted);
}

static void label(tbx_match_status *status, const tbx_match *match) {
    tbx_reader title =
        tbx_reader_of(tbx_find_value((tbx_span){match->values.items, match->values.count}, "title"));
    tbx_span_copy(status->title, sizeof status->title, tbx_read_string(&title));
    tbx_span_copy(status->level, sizeof status->level, tbx_span_of(match->level->name));
    tbx_make_printable(status->title);
    tbx_make_printable(status->level);
}

void tbx_room_report(tbx_room *room) {
    tbx_server *server = room->server;
    const tbx_match *match = room->match;
    const tbx_settings *settings = &match->game->settings;
    tbx_match_status status = {match->round.state,
                               match->round.number,
                               (int64_t)(match->players.count - room->people),
                               {settings->players.max, settings->players.spectators},
                               room->is_held,
                               is_idle(match)};
    if (match->tick % TICKS_PER_LABELLING == 0 || status.round != room->reported_status.round) {
        label(&status, match);
    } else {
        memcpy(status.level, room->reported_status.level, sizeof status.level);
        memcpy(status.title, room->reported_status.title, sizeof status.title);
    }
    if (memcmp(&status, &room->reported_status, sizeof status) != 0) {
        tbx_directory_update(server->hub, room->code, &status);
        tbx_metric_add(&server->metrics->bots, status.bots - room->reported_status.bots);
        room->reported_status = status;
    }
    int64_t script_ns = match->rules_ns + match->controllers_ns;
    tbx_metric_add(&server->metrics->script_ns, script_ns - room->script_ns_reported);
    room->script_ns_reported = script_ns;
    if (match->tick % settings->tick_rate != 0) return;
    TBX_EACH (tbx_seat *, seat, &room->seats) {
        tbx_seat_report(*seat);
        sample_round_trip(*seat);
    }
}
