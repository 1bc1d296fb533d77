#include "session/room.h"

#include "text/printable.h"

#include <sodium.h>
#include <stdio.h>
#include <time.h>

#define COPY_TEXT(buffer, text) tbx_span_copy(buffer, sizeof(buffer), tbx_span_of(text))

static void assign_round_id(tbx_room *room) {
    const tbx_hub *hub = room->server->hub;
    uint8_t secret[8];
    char date[16], hex[2 * sizeof secret + 1];
    struct tm utc;
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", gmtime_r(&(time_t){tbx_hub_date_ms(hub) / 1000}, &utc));
    tbx_hub_random(hub, secret, sizeof secret);
    snprintf(room->round_id, sizeof room->round_id, "%s-%s-%lld-%s", date, room->code,
             (long long)room->match->round.number, sodium_bin2hex(hex, sizeof hex, secret, sizeof secret));
    room->pending.named_round = room->match->round.number;
    room->pending.started_at_ms = 0;
}

static tbx_player_result result_of_player(const tbx_room *room, const tbx_player *player) {
    const tbx_entity *entity = tbx_player_entity(room->match, player);
    tbx_player_result row = {.score = entity->score,
                             .is_bot = player->is_bot,
                             .won = tbx_has_won(room->match, &room->match->round, entity)};
    COPY_TEXT(row.name, entity->name);
    if (entity->team) COPY_TEXT(row.team, room->match->game->teams.items[entity->team - 1]);
    COPY_TEXT(row.player, player->account);
    return row;
}

static tbx_result *result_of(const tbx_room *room) {
    const tbx_match *match = room->match;
    const tbx_texts *teams = &match->game->teams;
    tbx_result *result = tbx_alloc(1, sizeof *result);
    *result = (tbx_result){.references = 2,
                           .is_private = room->is_private,
                           .round = match->round.number,
                           .started_at_ms = room->pending.started_at_ms,
                           .ended_at_ms = tbx_hub_date_ms(room->server->hub),
                           .played_ms = tbx_match_clock(match) * 1000 / tbx_tick_rate(match->game),
                           .outcome = (tbx_outcome)match->round.outcome,
                           .team_count = teams->count};
    COPY_TEXT(result->id, room->round_id);
    COPY_TEXT(result->game, match->game->name);
    COPY_TEXT(result->level, match->level->name);
    tbx_make_printable(result->level); // it comes from a file's name
    COPY_TEXT(result->match, room->code);
    TBX_EACH (tbx_player *, player, &match->players) {
        tbx_player_result row = result_of_player(room, *player);
        if (row.won && result->outcome == TBX_OUTCOME_PLAYER) COPY_TEXT(result->winner, row.name);
        TBX_PUSH(&result->players, row);
    }
    for (size_t team = 0; team < teams->count; team++) {
        COPY_TEXT(result->teams[team].name, teams->items[team]);
        result->teams[team].score = match->round.team_scores[team];
        if (result->outcome == TBX_OUTCOME_TEAM && match->round.winner == (int64_t)team + 1)
            COPY_TEXT(result->winner, teams->items[team]);
    }
    return result;
}

static void send_to_store(tbx_room *room) {
    tbx_pending_result *pending = &room->pending;
    tbx_result_release(pending->result);
    pending->result = result_of(room);
    pending->final = room->match->round;
    if (!pending->held_until) pending->held_until = room->match->tick + tbx_tick_rate(room->match->game);
    tbx_room_save_with_result(room, pending->result);
}

static void hide_outcome(tbx_round_state *round) {
    round->outcome = TBX_OUTCOME_PENDING;
    round->winner = 0;
}

static void choose_what_to_show(tbx_pending_result *pending, const tbx_match *match) {
    bool stored = pending->result && pending->result->stored;
    bool sends_snapshots = match->tick % tbx_snapshot_interval(match->game) == 0;
    if (pending->held_until) {
        // The round's end is shown for at least one snapshot, even if the match has moved on.
        if (!sends_snapshots || (!stored && match->tick < pending->held_until)) return;
        pending->held_until = 0;
        pending->shown = pending->final;
    } else {
        pending->shown = match->round;
    }
    // The match knows the winner a tick before the round is over, so it is hidden until then.
    if (pending->shown.state != TBX_GAME_OVER)
        pending->shown.outcome = pending->shown.winner = 0;
    else if (pending->result && !stored)
        hide_outcome(&pending->shown);
}

void tbx_pending_result_update(tbx_room *room) {
    const tbx_match *match = room->match;
    const tbx_hub *hub = room->server->hub;
    tbx_pending_result *pending = &room->pending;
    bool is_new = pending->named_round != match->round.number;
    if (is_new) assign_round_id(room);
    bool starts = !pending->started_at_ms && tbx_match_state(match) >= TBX_PLAYING;
    if (starts) pending->started_at_ms = tbx_hub_date_ms(hub);
    if (is_new || starts) tbx_keep_room(room); // ahead of this tick, so that a revival makes the same result
    if (!hub->options.platform.store) {
        pending->shown = match->round;
        return;
    }
    bool just_ended = tbx_match_state(match) == TBX_GAME_OVER && match->round.since == match->tick - 1;
    if (just_ended && !match->failure) send_to_store(room);
    choose_what_to_show(pending, match);
}
