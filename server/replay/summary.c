#include "replay/summary.h"

#include "text/printable.h"
#include "wire/control.h"

#include "wire/match_entry.h"
#include <string.h>

enum { MAX_LISTED_PLAYERS = 8192 }; // a round with more players lists only the first ones

static void copy_text(char *text, size_t capacity, tbx_span given) {
    tbx_span_copy(text, capacity, given);
    tbx_make_printable(text);
}

static int by_id(const void *a, const void *b) {
    return TBX_ORDER(((const tbx_summary_player *)a)->id, ((const tbx_summary_player *)b)->id);
}

static tbx_summary_player *find_player(const tbx_summary *summary, int64_t id) {
    if (summary->players.count == 0) return NULL;
    return bsearch(&(tbx_summary_player){id}, summary->players.items, summary->players.count,
                   sizeof(tbx_summary_player), by_id);
}

static void meet_player(tbx_summary *summary, const tbx_identity *identity) {
    if (find_player(summary, identity->id) || summary->players.count == MAX_LISTED_PLAYERS) return;
    tbx_summary_player player = {identity->id, .is_bot = identity->role == TBX_ROLE_BOT};
    copy_text(player.name, sizeof player.name, identity->name);
    size_t place = summary->players.count;
    TBX_PUSH(&summary->players, player);
    tbx_summary_player *players = summary->players.items;
    for (; place > 0 && players[place - 1].id > player.id; place--) players[place] = players[place - 1];
    players[place] = player;
}

// The roster also has the players that the replay does not show.
static void take_roster_row(tbx_summary *summary, const tbx_roster_row *row) {
    if (!row->id) return;
    meet_player(summary,
                &(tbx_identity){row->id, .role = row->flags & TBX_ROSTER_BOT ? TBX_ROLE_BOT : TBX_ROLE_PLAYER,
                                tbx_span_of(row->name)});
    tbx_summary_player *player = find_player(summary, row->id);
    if (!player) return;
    player->team = row->team;
    player->score = row->score;
    player->is_among_winners = row->flags & TBX_ROSTER_WON;
}

static bool take_entry(tbx_summary *summary, tbx_reader *entries) {
    size_t handle = (size_t)tbx_read_int(entries, 0, TBX_MAX_ENTITIES);
    uint32_t mask = (uint32_t)tbx_read_int(entries, 0, UINT32_MAX);
    if (handle == TBX_MATCH_HANDLE) {
        tbx_match_record match = tbx_read_match_groups(entries, mask);
        take_roster_row(summary, &match.row);
        return !entries->failed;
    }
    tbx_record record = {0};
    tbx_read_groups(entries, mask, &record, 0);
    if (handle >= summary->player_of.count) TBX_RESIZE(&summary->player_of, handle + 1);
    bool whole = mask & TBX_BIT(TBX_GROUP_IDENTITY);
    if (whole) {
        tbx_identity identity;
        if (!tbx_read_identity(record.identity, &identity)) return false;
        summary->player_of.items[handle] = identity.role == TBX_ROLE_THING ? 0 : (uint32_t)identity.id;
        if (identity.role != TBX_ROLE_THING) meet_player(summary, &identity);
    }
    tbx_summary_player *player = find_player(summary, summary->player_of.items[handle]);
    if (player && (whole || mask & TBX_BIT(TBX_GROUP_SCORE))) player->score = record.score;
    if (player && (whole || mask & TBX_BIT(TBX_GROUP_STATUS))) player->team = record.status.team;
    return !entries->failed;
}

static bool take_event(tbx_summary *summary, tbx_reader *events) {
    tbx_wire_event event;
    tbx_read_event(events, &event);
    if (event.type >= 0 && event.type < TBX_ON_CONTACT) summary->events[event.type]++;
    tbx_summary_player *leaver = event.type == TBX_ON_LEAVE ? find_player(summary, event.entity) : NULL;
    if (leaver) leaver->left = true;
    return !events->failed;
}

static bool take_snapshot(tbx_summary *summary, tbx_span message) {
    tbx_snapshot snapshot;
    if (!tbx_read_snapshot(message, &snapshot)) return false;
    if (snapshot.has_round) summary->round = snapshot.round;
    for (tbx_reader entries = tbx_reader_of(snapshot.entries); entries.rest.size > 0;)
        if (!take_entry(summary, &entries)) return false;
    for (tbx_reader events = tbx_reader_of(snapshot.events); events.rest.size > 0;)
        if (!take_event(summary, &events)) return false;
    return true;
}

static bool take_control(tbx_summary *summary, tbx_span message) {
    tbx_control control;
    if (!tbx_read_control(message, &control)) return false;
    if (control.type != TBX_MSG_SETUP) return true;
    tbx_reader teams = tbx_reader_of(control.teams);
    for (size_t count = tbx_read_array(&teams); count > 0 && summary->teams.count < TBX_MAX_TEAMS; count--) {
        char name[TBX_MAX_NAME + 1];
        copy_text(name, sizeof name, tbx_read_string(&teams));
        TBX_PUSH(&summary->teams, tbx_clone_text(name));
    }
    return !teams.failed;
}

bool tbx_summary_take(tbx_summary *summary, const tbx_block *block, tbx_error *error) {
    if (block->type == TBX_BLOCK_END) copy_text(summary->ending, sizeof summary->ending, block->bytes);
    summary->has_journal |= block->type == TBX_BLOCK_JOURNAL;
    if (block->type == TBX_BLOCK_JOURNAL && summary->has_secrets) summary->no_journal[0] = 0;
    bool lacks_journal = block->type == TBX_BLOCK_SECRETS && !summary->has_journal && !summary->no_journal[0];
    summary->has_secrets |= block->type == TBX_BLOCK_SECRETS;
    if (block->type == TBX_BLOCK_NO_JOURNAL || lacks_journal)
        copy_text(summary->no_journal, sizeof summary->no_journal, block->bytes);
    bool shows = block->type == TBX_BLOCK_KEYFRAME || block->type == TBX_BLOCK_VIEW;
    if (!shows && block->type != TBX_BLOCK_SETUP) return true;
    if (shows) summary->ticks = tbx_max(summary->ticks, (int64_t)block->tick + 1);
    for (tbx_reader messages = tbx_reader_of(block->bytes); messages.rest.size > 0;) {
        tbx_span message = tbx_read_packed(&messages, 1);
        if (messages.failed || !(shows ? take_snapshot : take_control)(summary, message))
            return TBX_FAIL(error, "damaged: it holds a malformed message");
    }
    return true;
}

static const char *team_name(const tbx_summary *summary, int64_t team) {
    return team > 0 && team <= (int64_t)summary->teams.count ? summary->teams.items[team - 1] : NULL;
}

static json_t *winners_json(const tbx_summary *summary) {
    json_t *list = json_array();
    TBX_EACH (tbx_summary_player, player, &summary->players)
        if (player->is_among_winners)
            json_array_append_new(
                list, json_pack("{sI ss}", "player", (json_int_t)player->id, "name", player->name));
    return json_pack("{so}", "players", list);
}

static json_t *winner_json(const tbx_summary *summary) {
    const tbx_round_state *round = &summary->round;
    const tbx_summary_player *player = find_player(summary, round->winner);
    switch (round->state == TBX_GAME_OVER ? round->outcome : TBX_OUTCOME_NONE) {
    case TBX_OUTCOME_PLAYER:
        return json_pack("{sI ss}", "player", (json_int_t)round->winner, "name", player ? player->name : "");
    case TBX_OUTCOME_TEAM: return json_pack("{ss?}", "team", team_name(summary, round->winner));
    case TBX_OUTCOME_EVERYONE: return json_pack("{sb}", "everyone", true);
    case TBX_OUTCOME_PLAYERS: return winners_json(summary);
    default: return json_null();
    }
}

json_t *tbx_summary_json(const tbx_summary *summary) {
    const tbx_replay_head *head = &summary->head;
    json_t *players = json_array(), *teams = json_array(), *events = json_object();
    TBX_EACH (tbx_summary_player, player, &summary->players)
        json_array_append_new(players, json_pack("{sI ss sb ss? sI sb}", "id", (json_int_t)player->id, "name",
                                                 player->name, "bot", player->is_bot, "team",
                                                 team_name(summary, player->team), "score",
                                                 (json_int_t)player->score, "left", player->left));
    for (size_t team = 0; team < summary->teams.count; team++)
        json_array_append_new(teams, json_pack("{ss sI}", "name", summary->teams.items[team], "score",
                                               (json_int_t)summary->round.team_scores[team]));
    for (int type = 0; type < TBX_ON_CONTACT; type++)
        json_object_set_new(events, tbx_event_names[type], json_integer(summary->events[type]));

    json_t *report = json_object();
#define TEXT(name, most) json_object_set_new(report, #name, json_string(head->name));
#define NUMBER(name) json_object_set_new(report, #name, json_integer(head->name));
    TBX_HEAD_TEXTS(TEXT)
    TBX_HEAD_NUMBERS(NUMBER)
    json_object_update_new(report,
                           json_pack("{sI sf ss ss so sI so so so sb}", "ticks", (json_int_t)summary->ticks,
                                     "seconds", (double)summary->ticks / (double)head->tick_rate, "ending",
                                     summary->ending[0] ? summary->ending : "cut", "state",
                                     tbx_state_names[summary->round.state], "winner", winner_json(summary),
                                     "score", (json_int_t)summary->round.score, "teams", teams, "players",
                                     players, "events", events, "verifiable", !summary->no_journal[0]));
    return report;
}

void tbx_summary_free(tbx_summary *summary) {
    free(summary->players.items);
    free(summary->player_of.items);
    tbx_texts_free(&summary->teams);
}
