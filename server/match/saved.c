// When players' saved values are packed. The moments follow from the match alone, so a replay has the same.
#include "match/steps.h"

void tbx_pack_leaver(tbx_match *match, tbx_player *player) {
    if (player->uses_saved && !match->failure) {
        match->rules->renew_budget(match->rules);
        match->rules->pack_saved(match->rules, player);
    }
    free(match->leaver.saved.items);
    match->leaver.saved = player->saved;
    match->leaver.saved_changes = player->saved_changes;
    player->saved = (tbx_bytes){0};
}

// A value that cannot be saved ends the match, and the other players' are still packed.
void tbx_match_pack_saved(tbx_match *match) {
    if (match->uses_saved && !match->failure) match->rules->pack_all_saved(match->rules);
}

void tbx_pack_saved_due(tbx_match *match) {
    if (!match->uses_saved || match->failure) return;
    if (tbx_match_state(match) == TBX_GAME_OVER && match->round.since == match->tick) {
        tbx_match_pack_saved(match);
        return;
    }
    // Each player has a tick of its own in every second, which spreads the work.
    uint64_t rate = (uint64_t)tbx_tick_rate(match->game), now = (uint64_t)match->tick % rate;
    match->rules->renew_budget(match->rules);
    TBX_EACH (tbx_player *, player, &match->players)
        if ((*player)->uses_saved && tbx_hash(0, (*player)->entity.id) % rate == now)
            match->rules->pack_saved(match->rules, *player);
    if (match->failure) match->rules->pack_all_saved(match->rules);
}
