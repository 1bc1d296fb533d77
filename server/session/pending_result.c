#include "session/room.h"

#include "text/printable.h"

#include <sodium.h>
#include <stdio.h>
#include <time.h>

#define COPY_TEXT(buffer, text) tbx_span_copy(buffer, sizeof(buffer), tbx_span_of(text))

static void name_round(tbx_room *room) {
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

static tbx_standing standing_of(const tbx_room *room, const tbx_player *player) {
    const tbx_round_state *round = &room->match->round;
    const tbx_entity *entity = tbx_player_entity(room->match, player);
    tbx_standing standing = {.score = entity->score, .is_bot = player->is_bot};
    standing.won = round->outcome == TBX_OUTCOME_EVERYONE ||
                   (round->outcome == TBX_OUTCOME_PLAYER && round->winner == entity->id) ||
                   (round->outcome == TBX_OUTCOME_TEAM && round->winner == entity->team);
    COPY_TEXT(standing.name, entity->name);
    if (entity->team) COPY_TEXT(standing.team, room->match->game->teams.items[entity->team - 1]);
    TBX_EACH (tbx_seat *, seat, &room->seats)
        if ((*seat)->player == player) COPY_TEXT(standing.player, (*seat)->account);
    return standing;
}

static tbx_result *result_of(const tbx_room *room) {
    const tbx_match *match = room->match;
    const tbx_texts *teams = &match->game->teams;
    tbx_result *result = tbx_alloc(1, sizeof *result);
    *result = (tbx_result){.holders = 2,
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
    tbx_make_printable(result->level); // a file's name
    COPY_TEXT(result->match, room->code);
    TBX_EACH (tbx_player *, player, &match->players) {
        tbx_standing standing = standing_of(room, *player);
        if (standing.won && result->outcome == TBX_OUTCOME_PLAYER) COPY_TEXT(result->winner, standing.name);
        TBX_PUSH(&result->players, standing);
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
    const tbx_platform *platform = &room->server->hub->options.platform;
    tbx_pending_result *pending = &room->pending;
    tbx_result_release(pending->result);
    pending->result = result_of(room);
    pending->final = room->match->round;
    if (!pending->held_until) pending->held_until = room->match->tick + tbx_tick_rate(room->match->game);
    platform->store(platform->context, pending->result);
}

static void hide_outcome(tbx_round_state *round) {
    round->outcome = TBX_OUTCOME_PENDING;
    round->winner = 0;
}

static void choose_what_to_show(tbx_pending_result *pending, const tbx_match *match) {
    bool stored = pending->result && pending->result->stored;
    bool sends_snapshots = match->tick % tbx_snapshot_interval(match->game) == 0;
    if (pending->held_until) {
        // The end is shown for a snapshot at least, even if the match has gone on.
        if (!sends_snapshots || (!stored && match->tick < pending->held_until)) return;
        pending->held_until = 0;
        pending->shown = pending->final;
    } else {
        pending->shown = match->round;
    }
    // A round's winner is known a tick before it is over.
    if (pending->shown.state != TBX_GAME_OVER)
        pending->shown.outcome = pending->shown.winner = 0;
    else if (pending->result && !stored)
        hide_outcome(&pending->shown);
}

void tbx_pending_result_update(tbx_room *room) {
    const tbx_match *match = room->match;
    const tbx_hub *hub = room->server->hub;
    tbx_pending_result *pending = &room->pending;
    if (pending->named_round != match->round.number) name_round(room);
    if (!pending->started_at_ms && tbx_match_state(match) >= TBX_PLAYING)
        pending->started_at_ms = tbx_hub_date_ms(hub);
    if (!hub->options.platform.store) {
        pending->shown = match->round;
        return;
    }
    bool just_ended = tbx_match_state(match) == TBX_GAME_OVER && match->round.since == match->tick - 1;
    if (just_ended && !match->failure) send_to_store(room);
    choose_what_to_show(pending, match);
}
