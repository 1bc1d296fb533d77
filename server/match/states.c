// The match's states. A change is requested, and happens at the start of the next tick.
#include "match/steps.h"

static bool is_in_round(tbx_state state) {
    return state == TBX_PLAYING || state == TBX_PAUSED;
}

void tbx_match_request(tbx_match *match, tbx_state state) {
    tbx_state current = match->entering;
    bool needs_round = state == TBX_PAUSED || state == TBX_GAME_OVER;
    bool round_is_over = match->has_request && match->request == TBX_GAME_OVER;
    // A resume cancels a pause that has yet to take effect, and the other way round.
    if (state == current && is_in_round(state) && is_in_round(match->request) &&
        tbx_match_version(match) >= 2)
        match->has_request = false;
    if (state == current || round_is_over || (needs_round && !is_in_round(current))) return;
    match->has_request = true;
    match->request = state;
    if (state == TBX_GAME_OVER) tbx_name_winner_by_score(match);
}

static bool can_end_round(const tbx_match *match) {
    return is_in_round(match->entering) && !(match->has_request && match->request == TBX_GAME_OVER);
}

void tbx_match_end_round(tbx_match *match, tbx_outcome outcome, int64_t winner) {
    if (!can_end_round(match)) return;
    tbx_match_request(match, TBX_GAME_OVER);
    match->round.outcome = outcome;
    match->round.winner = winner;
}

void tbx_match_end_round_for(tbx_match *match, const tbx_audience *winners) {
    if (!can_end_round(match)) return;
    uint32_t ids[TBX_MAX_PLAYERS], count = 0;
    TBX_EACH (tbx_player *, player, &match->players)
        if (tbx_audience_has(winners, (*player)->entity.id, tbx_player_entity(match, *player)->team))
            ids[count++] = (*player)->entity.id;
    if (count < 2) {
        tbx_match_end_round(match, count ? TBX_OUTCOME_PLAYER : TBX_OUTCOME_NONE, count ? ids[0] : 0);
        return;
    }
    free(match->winners);
    match->winners = tbx_audience_new(0, ids, count);
    tbx_match_end_round(match, TBX_OUTCOME_PLAYERS, count);
}

bool tbx_has_won(const tbx_match *match, const tbx_round_state *round, const tbx_entity *player) {
    return round->outcome == TBX_OUTCOME_PLAYERS ? tbx_audience_has(match->winners, player->id, 0)
                                                 : tbx_round_names_winner(round, player->id, player->team);
}

// The ticks that a state lasts, or TBX_NONE.
static int64_t duration_of(const tbx_match *match, tbx_state state) {
    const tbx_settings *settings = &match->game->settings;
    switch (state) {
    case TBX_COUNTDOWN: return settings->round.countdown;
    case TBX_GAME_OVER: return settings->round.restart;
    case TBX_PLAYING:
        return settings->round.time_limit == TBX_NONE ? TBX_NONE
                                                      : settings->round.time_limit - tbx_match_clock(match);
    default: return TBX_NONE;
    }
}

static void call_hook(tbx_match *match, bool entering, tbx_state from, tbx_state to) {
    if (match->rules && !match->failure) match->rules->change_state(match->rules, entering, from, to);
}

static void enter(tbx_match *match, tbx_state from, tbx_state to) {
    int64_t duration = duration_of(match, to);
    match->round.state = to;
    match->round.since = match->tick;
    match->round.clock = tbx_match_clock(match);
    match->round.until = duration == TBX_NONE ? 0 : match->tick + tbx_max(duration, 1);
    if (from != to) tbx_emit(match, TBX_ON_STATE, NULL, NULL, to)->from = from;
    call_hook(match, true, from, to);
}

void tbx_enter_first_state(tbx_match *match) {
    enter(match, TBX_LOBBY, TBX_LOBBY);
}

void tbx_take_requested_state(tbx_match *match) {
    if (!match->has_request) return;
    tbx_state from = tbx_match_state(match), to = match->request;
    match->has_request = false;
    // The exit hook sees the old state, but its requests are checked against the new one.
    match->entering = to;
    call_hook(match, false, from, to);
    if (from == TBX_GAME_OVER || (is_in_round(from) && to < TBX_PLAYING)) tbx_start_round(match);
    enter(match, from, to);
}

void tbx_match_skip_to_playing(tbx_match *match) {
    TBX_CALL_RULES(match, renew_budget);
    tbx_match_request(match, TBX_PLAYING);
    tbx_take_requested_state(match);
}

static bool everyone_is_ready(const tbx_match *match) {
    TBX_EACH (tbx_player *, player, &match->players)
        if (!(*player)->ready && !(*player)->is_bot) return false;
    return true;
}

void tbx_watch_state_timers(tbx_match *match) {
    if (match->has_request) return;
    const tbx_settings *settings = &match->game->settings;
    bool enough = (int64_t)match->players.count >= settings->players.min,
         due = match->tick + 1 >= match->round.until;
    switch (tbx_match_state(match)) {
    case TBX_LOBBY:
        if (enough && (!settings->players.ready || everyone_is_ready(match)))
            tbx_match_request(match, TBX_COUNTDOWN);
        break;
    case TBX_COUNTDOWN:
        if (!enough || due) tbx_match_request(match, enough ? TBX_PLAYING : TBX_LOBBY);
        break;
    case TBX_GAME_OVER:
        if (due) tbx_match_request(match, TBX_LOBBY);
        break;
    default: break;
    }
}
