#include "session/waits.h"

#include "session/room.h"

enum { PAUSE_ALLOWANCE_S = 30, LEAST_PAUSE_S = 5 };
enum { DEBT_PER_TICK = 10 }; // ten seconds without a pause earn one second of pause
enum { AFTER_FIRST_READY_S = 30, AFTER_MOST_READY_S = 5 };

static bool has_strangers(const tbx_room *room) {
    return !room->is_private && room->people > 1;
}

static int64_t debt_of(const tbx_room *room, int64_t seconds) {
    return seconds * room->server->hub->tick_rate * DEBT_PER_TICK;
}

static bool may_pause(const tbx_room *room) {
    return !has_strangers(room) || room->waits.pause_debt <= debt_of(room, PAUSE_ALLOWANCE_S - LEAST_PAUSE_S);
}

void tbx_waits_ask_pause(tbx_room *room, uint32_t player, bool pause) {
    const tbx_match *match = room->match;
    tbx_state next = match->has_request ? match->request : tbx_match_state(match);
    if (player != match->round.leader || room->is_held || next != (pause ? TBX_PLAYING : TBX_PAUSED)) return;
    if (pause && !may_pause(room)) return;
    room->waits.paused_by_player |= pause;
    tbx_journal_request(&room->journal, pause ? TBX_PAUSED : TBX_PLAYING);
}

// A pause by the rules or by the host has no bound, and uses none of the players' allowance.
static int64_t end_of_pause(tbx_room *room) {
    tbx_waits *waits = &room->waits;
    waits->paused_by_player &= tbx_match_state(room->match) == TBX_PAUSED;
    if (!waits->paused_by_player || room->is_held || !has_strangers(room)) {
        waits->pause_debt = tbx_max(waits->pause_debt - 1, waits->least_debt);
        waits->least_debt = 0;
        return 0;
    }
    if (!waits->least_debt) waits->least_debt = waits->pause_debt + debt_of(room, LEAST_PAUSE_S);
    waits->pause_debt += DEBT_PER_TICK;
    return room->match->tick +
           tbx_max(debt_of(room, PAUSE_ALLOWANCE_S) - waits->pause_debt, 0) / DEBT_PER_TICK;
}

// The end only ever comes nearer while anyone is ready, so no player can put it off.
static int64_t end_of_lobby(const tbx_room *room) {
    const tbx_match *match = room->match;
    const tbx_settings *settings = &match->game->settings;
    if (!settings->players.ready || !has_strangers(room) || match->round.players < settings->players.min)
        return 0;
    size_t ready = 0;
    TBX_EACH (tbx_player *, player, &match->players) ready += (*player)->ready;
    if (ready == 0) return 0;
    int64_t wait_s = 4 * ready >= 3 * room->people ? AFTER_MOST_READY_S : AFTER_FIRST_READY_S,
            end = match->tick + wait_s * settings->tick_rate;
    bool was_waiting = room->waits.ends_at && match->round.since < match->tick - 1;
    return was_waiting ? tbx_min(room->waits.ends_at, end) : end;
}

void tbx_waits_tick(tbx_room *room) {
    const tbx_match *match = room->match;
    bool in_lobby = tbx_match_state(match) == TBX_LOBBY;
    int64_t end = end_of_pause(room);
    room->waits.ends_at = end = in_lobby ? end_of_lobby(room) : end;
    if (end && match->tick >= end && !match->has_request)
        tbx_journal_request(&room->journal, in_lobby ? TBX_COUNTDOWN : TBX_PLAYING);
}

tbx_round_state tbx_waits_apply(const tbx_room *room, tbx_round_state round) {
    if (room->waits.ends_at && round.state == room->match->round.state) round.until = room->waits.ends_at;
    if (room->is_held || (round.state == TBX_PLAYING && !may_pause(room))) round.leader = 0;
    return round;
}
