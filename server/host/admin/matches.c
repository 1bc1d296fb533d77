// The admin API's operations on matches and their players.
#include "host/admin/call.h"

#include "host/admin/any_case.h"

#include <string.h>

enum { CREATED = 201, WATCH_TOKEN_LIFE_S = 300 };

// Uses only the directory, so that listing matches pauses no worker.
static json_t *summarise(const tbx_admin *admin, const tbx_match_entry *entry) {
    const tbx_match_status *status = &entry->status;
    // clang-format off
    return json_pack("{ss ss ss sb ss sI so sI si sI sI sI sI}",
        "code", entry->code,
        "level", status->level,
        "title", status->title,
        "private", entry->is_private,
        "state", tbx_state_names[status->state],
        "round", (json_int_t)status->round,
        "opened_at", tbx_json_date(entry->opened_at_ms),
        "worker", (json_int_t)entry->worker,
        "port", (int)admin->hub->public_ports[entry->worker],
        "people", (json_int_t)entry->taken[TBX_TO_PLAY],
        "max_players", (json_int_t)status->seats[TBX_TO_PLAY],
        "bots", (json_int_t)status->bots,
        "spectators", (json_int_t)entry->taken[TBX_TO_WATCH]);
    // clang-format on
}

static json_t *describe_player(const tbx_room_player *player) {
    // clang-format off
    return json_pack("{sI ss ss? ss? sI sb sb}",
        "id", (json_int_t)player->id,
        "name", player->name,
        "account", player->account,
        "team", player->team,
        "score", (json_int_t)player->score,
        "away", player->is_away,
        "bot", player->is_bot);
    // clang-format on
}

static json_t *describe_players(const tbx_room *room) {
    json_t *list = json_array();
    if (!room) return list;
    tbx_room_players players = tbx_room_list_players(room);
    TBX_EACH (tbx_room_player, player, &players) json_array_append_new(list, describe_player(player));
    free(players.items);
    return list;
}

json_t *tbx_api_show_match(tbx_call *call) {
    const tbx_room *room = call->room;
    tbx_room_info info = room ? tbx_room_describe(room) : (tbx_room_info){0};
    json_t *match = summarise(call->admin, &call->entry);
    json_object_update_new(match, json_pack("{sb sI so}", "held", info.is_held, "played_ms",
                                            (json_int_t)info.played_ms, "players", describe_players(room)));
    return match;
}

static int by_code(const void *a, const void *b) {
    return strcmp(((const tbx_match_entry *)a)->code, ((const tbx_match_entry *)b)->code);
}

// Matches are sorted by code, so that a page's last code still works as a cursor after that match has closed.
json_t *tbx_api_list_matches(tbx_call *call) {
    const char *after = tbx_text_argument(call, "after"), *last = NULL, *next = NULL;
    size_t limit = (size_t)tbx_whole_argument(call, "limit");
    tbx_match_entries entries = tbx_directory_list(call->admin->hub);
    TBX_SORT(&entries, by_code);
    json_t *matches = json_array();
    TBX_EACH (tbx_match_entry, entry, &entries) {
        if (after && strcasecmp(entry->code, after) <= 0) continue;
        if (json_array_size(matches) == limit) {
            next = last;
            break;
        }
        json_array_append_new(matches, summarise(call->admin, entry));
        last = entry->code;
    }
    json_t *page = json_pack("{so ss?}", "matches", matches, "next", next);
    free(entries.items);
    return page;
}

json_t *tbx_api_create_match(tbx_call *call) {
    tbx_hub *hub = call->admin->hub;
    tbx_placement placement =
        tbx_directory_open(hub, json_is_true(json_object_get(call->arguments, "private")));
    if (!placement.granted) {
        tbx_metric_add(&tbx_hub_main_metrics(hub)->refusals[placement.refusal], 1);
        return tbx_call_fail(call, MHD_HTTP_SERVICE_UNAVAILABLE,
                             placement.refusal == TBX_REFUSED_DRAINING ? "draining" : "full", "%s",
                             placement.reason);
    }
    json_object_set_new(call->arguments, "code", json_string(placement.match.code));
    tbx_server *server = tbx_call_lock_worker(call, placement.match.worker);
    if (!server) {
        tbx_directory_remove(hub, placement.match.code, true);
        return NULL;
    }
    json_t *match = NULL;
    if (tbx_call_find_match(call)) { // unless a player has come and gone already
        call->room = tbx_server_open_empty(server, &call->entry, tbx_whole_argument(call, "wait_s"));
        call->status = CREATED;
        if (tbx_call_find_match(call)) match = tbx_api_show_match(call);
    }
    tbx_worker_unlock(call->admin->workers[placement.match.worker]);
    return match;
}

json_t *tbx_api_watch_match(tbx_call *call) {
    if (!tbx_call_find_match(call)) return NULL;
    tbx_hub *hub = call->admin->hub;
    const char *code = call->entry.code;
    tbx_claims claims = {
        .player = "admin", .spectate = true, .expires_at = tbx_hub_date_ms(hub) / 1000 + WATCH_TOKEN_LIFE_S};
    memcpy(claims.match, code, sizeof call->entry.code);
    char *token = tbx_hub_mint_token(hub, &claims);
    json_t *link = json_sprintf("/?match=%s&spectate%s%s", code, token ? "#token=" : "", token ? token : "");
    json_t *answer = json_pack("{so ss? so?}", "link", link, "token", token, "expires_at",
                               token ? tbx_json_date(claims.expires_at * 1000) : NULL);
    free(token);
    return answer;
}

// A state changes at the start of a tick. The answer waits for that, so the caller's next request sees it.
static json_t *set_paused(tbx_call *call, bool paused) {
    tbx_room_info info = tbx_room_describe(call->room);
    if (call->asked_at != TBX_NONE) return info.tick > call->asked_at ? tbx_api_show_match(call) : NULL;
    if (!tbx_room_pause(call->room, paused))
        return tbx_call_fail(call, MHD_HTTP_CONFLICT, "not_in_round", "no round is running: the state is %s",
                             tbx_state_names[info.state]);
    call->asked_at = info.tick;
    return NULL;
}

json_t *tbx_api_pause_match(tbx_call *call) {
    return set_paused(call, true);
}

json_t *tbx_api_resume_match(tbx_call *call) {
    return set_paused(call, false);
}

json_t *tbx_api_end_match(tbx_call *call) {
    const char *reason = tbx_text_argument(call, "reason");
    json_t *match = tbx_api_show_match(call);
    tbx_room_end(call->room, reason ? reason : "the host ended the match");
    return match;
}

static bool has_id(const tbx_room_player *player, const char *id) {
    char own[24];
    snprintf(own, sizeof own, "%lld", (long long)player->id);
    return strcmp(own, id) == 0;
}

json_t *tbx_api_kick_player(tbx_call *call) {
    const char *id = tbx_text_argument(call, "id"), *reason = tbx_text_argument(call, "reason");
    tbx_room_players players = tbx_room_list_players(call->room);
    const tbx_room_player *player = NULL;
    TBX_EACH (tbx_room_player, each, &players)
        if (has_id(each, id)) player = each;
    json_t *answer = NULL;
    if (!player) {
        tbx_call_fail(call, MHD_HTTP_NOT_FOUND, "no_such_player", "the match has no player %.40s", id);
    } else if (player->is_bot) {
        tbx_call_fail(call, MHD_HTTP_CONFLICT, "is_bot", "player %s is a bot, and would be back", id);
    } else {
        answer = describe_player(player);
        tbx_room_kick(call->room, player->id, reason ? reason : "the host removed you from the match");
    }
    free(players.items);
    return answer;
}

static void add_players_named(json_t *found, const tbx_room *room, const char *code, const char *wanted,
                              size_t limit) {
    tbx_room_players players = tbx_room_list_players(room);
    TBX_EACH (const tbx_room_player, player, &players) {
        if (player->is_bot || json_array_size(found) == limit) continue;
        if (!tbx_contains_in_any_case(player->name, wanted) &&
            !(player->account && tbx_contains_in_any_case(player->account, wanted)))
            continue;
        json_t *described = describe_player(player);
        json_object_set_new(described, "match", json_string(code));
        json_array_append_new(found, described);
    }
    free(players.items);
}

json_t *tbx_api_find_players(tbx_call *call) {
    const char *name = tbx_text_argument(call, "name");
    tbx_match_entries entries = tbx_directory_list(call->admin->hub);
    json_t *found = json_array();
    for (size_t worker = 0; worker < call->admin->hub->options.workers; worker++) {
        tbx_server *server = tbx_call_lock_worker(call, worker);
        if (!server) break;
        TBX_EACH (const tbx_match_entry, entry, &entries) {
            const tbx_room *room = entry->worker == worker ? tbx_find_room(server, entry->code) : NULL;
            if (room)
                add_players_named(found, room, entry->code, name ? name : "",
                                  (size_t)tbx_whole_argument(call, "limit"));
        }
        tbx_worker_unlock(call->admin->workers[worker]);
    }
    free(entries.items);
    if (!call->error_code) return json_pack("{so}", "players", found);
    json_decref(found);
    return NULL;
}
