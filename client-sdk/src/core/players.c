// The list of players: the roster's rows, and the players among the entities.
#include "core/client.h"

static int by_id(const void *a, const void *b) {
    return TBX_ORDER(((const tbx_player_info *)a)->id, ((const tbx_player_info *)b)->id);
}

static void add_player(tbx_client *client, const tbx_roster_row *row, const char *name) {
    const tbx_round_state *round = &client->world.round;
    bool won = round->outcome == TBX_OUTCOME_PLAYERS ? row->flags & TBX_ROSTER_WON
                                                     : tbx_round_names_winner(round, row->id, row->team);
    TBX_PUSH(&client->view.players,
             (tbx_player_info){(uint32_t)row->id,
                               (int32_t)tbx_clamp(row->team, 0, (int64_t)client->setup->teams.count), name,
                               (double)row->score, row->flags & TBX_ROSTER_BOT, row->id == client->setup->you,
                               row->flags & TBX_ROSTER_READY, row->flags & TBX_ROSTER_AWAY,
                               won && round->state == TBX_GAME_OVER});
}

static tbx_roster_row row_of(const tbx_remote_entity *entity) {
    const tbx_record_status *status = &entity->record.status;
    return (tbx_roster_row){0, entity->id, status->team, entity->record.score,
                            (entity->role == TBX_ROLE_BOT ? TBX_ROSTER_BOT : 0) |
                                (status->flags & TBX_FLAG_READY ? TBX_ROSTER_READY : 0) |
                                (status->flags & TBX_FLAG_AWAY ? TBX_ROSTER_AWAY : 0)};
}

static void list_players(tbx_client *client) {
    tbx_view *view = &client->view;
    view->players_fresh = true;
    view->players.count = 0;
    TBX_EACH (const tbx_roster_row, row, &client->world.roster)
        if (row->id) add_player(client, row, row->name);
    TBX_SORT(&view->players, by_id);
    size_t listed = view->players.count;
    TBX_EACH (tbx_remote_entity *, each, &client->world.entities) {
        const tbx_remote_entity *entity = *each;
        if (!entity || entity->role == TBX_ROLE_THING) continue;
        tbx_roster_row row = row_of(entity);
        if (!listed || !bsearch(&(tbx_player_info){entity->id}, view->players.items, listed,
                                sizeof(tbx_player_info), by_id))
            add_player(client, &row, entity->name);
    }
    TBX_SORT(&view->players, by_id);
}

const tbx_player_info *tbx_client_player(tbx_client *client, size_t index) {
    if (!client->view.players_fresh) list_players(client);
    return index < client->view.players.count ? &client->view.players.items[index] : NULL;
}
