#include "replication/roster.h"

#include "wire/control.h"

#include <string.h>

// Every client looks through the rows after each change, so a large roster changes less often.
enum { PLAYERS_A_TICK = 32 };

static bool has_several_winners(const tbx_round_state *round) {
    return round->state == TBX_GAME_OVER && round->outcome == TBX_OUTCOME_PLAYERS;
}

static tbx_roster_place *find_place(tbx_roster *roster, tbx_ref player) {
    if (roster->place_of.count <= player.slot) TBX_RESIZE(&roster->place_of, (size_t)player.slot + 1);
    uint32_t *place = &roster->place_of.items[player.slot];
    if (*place < roster->places.count && roster->places.items[*place].row.id == player.id)
        return &roster->places.items[*place];
    for (*place = 0; *place < roster->places.count && roster->places.items[*place].row.id;) ++*place;
    if (*place == TBX_MAX_ROSTER_ROWS) return NULL;
    if (*place == roster->places.count) TBX_PUSH(&roster->places, (tbx_roster_place){{*place}});
    return &roster->places.items[*place];
}

static void set_row(tbx_roster *roster, tbx_roster_place *place, tbx_roster_row row, int64_t tick) {
    const tbx_roster_row *old = &place->row;
    place->listed_at = tick;
    if (old->id == row.id && old->team == row.team && old->score == row.score && old->flags == row.flags &&
        strcmp(old->name, row.name) == 0)
        return;
    row.place = old->place;
    place->row = row;
    place->changed_at = roster->changed_at = tick;
}

static tbx_roster_row row_of(const tbx_entity *entity, bool has_won) {
    const tbx_player *player = entity->player;
    tbx_roster_row row = {0, entity->id, entity->team, entity->score,
                          (player->is_bot ? TBX_ROSTER_BOT : 0) | (player->ready ? TBX_ROSTER_READY : 0) |
                              (player->away ? TBX_ROSTER_AWAY : 0) | (has_won ? TBX_ROSTER_WON : 0)};
    tbx_span_copy(row.name, sizeof row.name, tbx_span_of(entity->name));
    return row;
}

void tbx_roster_update(tbx_roster *roster, const tbx_match *match, const tbx_round_state *shown) {
    int64_t tick = match->tick - 1;
    bool lists_all = match->game->settings.players.roster, had_winners = roster->has_winners;
    roster->has_winners = has_several_winners(&match->round) || has_several_winners(shown);
    roster->is_withheld = roster->has_winners && !has_several_winners(shown);
    if (roster->has_winners == had_winners && (!lists_all || tick < roster->next_update_at)) return;
    roster->next_update_at = tick + (int64_t)match->players.count / PLAYERS_A_TICK;

    TBX_EACH (tbx_player *, player, &match->players) {
        bool has_won = roster->has_winners && tbx_audience_has(match->winners, (*player)->entity.id, 0);
        tbx_roster_place *place = lists_all || has_won ? find_place(roster, (*player)->entity) : NULL;
        if (place) set_row(roster, place, row_of(tbx_player_entity(match, *player), has_won), tick);
    }
    // A winner who leaves is still a winner.
    TBX_EACH (tbx_roster_place, place, &roster->places)
        if (place->listed_at != tick && !(roster->has_winners && place->row.flags & TBX_ROSTER_WON))
            set_row(roster, place, (tbx_roster_row){0}, tick);
}

void tbx_roster_free(tbx_roster *roster) {
    free(roster->places.items);
    free(roster->place_of.items);
}
