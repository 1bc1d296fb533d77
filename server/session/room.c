// Opens, ticks and closes a room, and moves it to a reloaded game.
#include "session/room.h"

#include "game/hooks.h"
#include "rules/rules.h"

#include <stdio.h>
#include <string.h>

tbx_room *tbx_find_room(const tbx_server *server, const char *code) {
    TBX_EACH (tbx_room *, room, &server->rooms)
        if (memcmp((*room)->code, code, TBX_CODE_LENGTH) == 0) return *room;
    return NULL;
}

static void print_for_rules(void *room, const char *line) {
    if (!((tbx_room *)room)->keeping.is_catching_up) tbx_room_log(room, TBX_LOG_PRINT, "print: %s", line);
}

tbx_match_options tbx_room_match_options(tbx_room *room) {
    return (tbx_match_options){.print = print_for_rules, .context = room};
}

static void start_match(tbx_room *room, int64_t first_tick, int64_t round) {
    tbx_hub *hub = room->server->hub;
    room->version = tbx_hub_game_version(hub);
    tbx_match_origin origin = {tbx_room_match_options(room), round,
                               .only_effective = !(room->version->game.hooks >> TBX_HOOK_contact & 1)};
    origin.options.first_tick = first_tick;
    tbx_hub_random(hub, &origin.options.seed, sizeof origin.options.seed);
    tbx_recording_close(room->recording);
    room->recording = tbx_recording_open(hub->recorder, &room->journal);
    tbx_keeping_begin(room);
    room->match = tbx_journal_start(&room->journal, &room->version->game, &origin);
    room->events_recorded = 0;
    room->setup_level = room->match->level;
    room->script_ns_reported = 0;
}

tbx_room *tbx_room_new(tbx_server *server, const tbx_match_entry *entry) {
    tbx_room *room = tbx_alloc(1, sizeof *room);
    room->server = server;
    room->is_private = entry->is_private;
    memcpy(room->code, entry->code, sizeof room->code);
    TBX_PUSH(&server->rooms, room);
    tbx_metric_add(&server->metrics->matches, 1);
    room->keeping.head = (tbx_match_head){.is_private = entry->is_private,
                                          .opened_at_ms = entry->opened_at_ms,
                                          .tick_rate = server->hub->tick_rate,
                                          .simulation = TBX_SIMULATION_VERSION,
                                          .last_port = (int64_t)server->worker};
    memcpy(room->keeping.head.code, entry->code, sizeof entry->code);
    return room;
}

tbx_room *tbx_room_open(tbx_server *server, const tbx_match_entry *entry) {
    tbx_room *room = tbx_room_new(server, entry);
    tbx_room_log(room, TBX_LOG_MATCH, "opened");
    start_match(room, server->hub->options.first_tick, 0);
    tbx_pending_result_update(room);
    tbx_room_report(room);
    return room;
}

// Removes the traceback and the server's folder names, which belong only in the log.
static tbx_error public_reason(const tbx_room *room, const char *reason) {
    tbx_error shown;
    tbx_error_set(&shown, "%.*s", (int)strcspn(reason, "\n"), reason);
    const tbx_game *game = &room->version->game;
    const char *slash = strrchr(game->file, '/');
    size_t folder_bytes = slash ? (size_t)(slash + 1 - game->file) : 0;
    TBX_EACH (char *, file, &game->files)
        for (char *at;
             slash && strncmp(*file, game->file, folder_bytes) == 0 && (at = strstr(shown.text, *file));)
            memmove(at, at + folder_bytes, strlen(at + folder_bytes) + 1);
    return shown;
}

static void dismiss_seats(tbx_room *room, const char *code, const char *reason) {
    TBX_EACH (tbx_seat *, seat, &room->seats) {
        if ((*seat)->connection) tbx_disconnect(room->server, (*seat)->connection, code, reason);
        if ((*seat)->player)
            tbx_seat_save_last(*seat, &(*seat)->player->saved, (*seat)->player->saved_changes);
    }
}

void tbx_room_close(tbx_room *room, const char *code, const char *reason) {
    tbx_directory_remove(room->server->hub, room->code, false);
    tbx_room_log(room, room->match->failure ? TBX_LOG_ERROR : TBX_LOG_MATCH, "closed: %s", reason);
    tbx_error shown = public_reason(room, reason);
    tbx_keeping_end(room, TBX_CLOSE_AND_REMOVE);
    tbx_journal_pack_saved(&room->journal);
    dismiss_seats(room, code, shown.text);
    tbx_room_free(room);
}

// Every release of the SDK resumes after "timed_out".
void tbx_room_suspend(tbx_room *room) {
    tbx_journal_pack_saved(&room->journal);
    tbx_keeping_end(room, room->match->failure ? TBX_CLOSE_AND_REMOVE : TBX_CLOSE_AND_KEEP);
    tbx_control notice = {TBX_MSG_NOTICE, .code = tbx_span_of("restarting"),
                          .reason = tbx_span_of(TBX_RESTARTING)};
    TBX_EACH (tbx_seat *, seat, &room->seats)
        if ((*seat)->connection) tbx_send_control((*seat)->connection->link, &notice);
    dismiss_seats(room, "timed_out", TBX_RESTARTING);
    tbx_room_free(room);
}

void tbx_room_free(tbx_room *room) {
    tbx_server *server = room->server;
    tbx_directory_remove(server->hub, room->code, false);
    tbx_metric_add(&server->metrics->matches, -1);
    tbx_metric_add(&server->metrics->bots, -room->reported_status.bots);
    TBX_EACH (tbx_seat *, seat, &room->seats) tbx_seat_free(*seat);
    size_t index = 0;
    while (server->rooms.items[index] != room) index++;
    TBX_ERASE(&server->rooms, index, 1);
    free(room->seats.items);
    tbx_recording_close(room->recording);
    free(room->journal.records.items);
    tbx_result_release(room->pending.result);
    tbx_replica_free(&room->replica);
    tbx_match_free(room->match);
    tbx_game_version_release(room->version);
    free(room);
}

void tbx_room_balance_bots(tbx_room *room, size_t people_to_come) {
    tbx_match *match = room->match;
    int64_t free_seats = match->game->settings.players.max - (int64_t)(room->people + people_to_come);
    int64_t wanted = tbx_clamp(free_seats, 0, room->server->hub->options.bots),
            bots = (int64_t)(match->players.count - room->people);
    for (size_t index = match->players.count; bots > wanted && index-- > 0;) {
        if (!match->players.items[index]->is_bot) continue;
        tbx_journal_leave(&room->journal, match->players.items[index]);
        bots--;
    }
    while (people_to_come == 0 && room->people > 0 && bots < wanted) {
        char name[TBX_MAX_NAME];
        snprintf(name, sizeof name, "Bot %d", (int)++bots);
        if (!tbx_journal_join(&room->journal, &(tbx_joiner){.name = name, .is_bot = true})) break;
    }
}

// A reloaded game may differ in anything, so the players move to a new match of it, keeping their order and
// teams.
static void change_game_version(tbx_room *room) {
    tbx_match *old_match = room->match;
    tbx_game_version *old_version = room->version;
    tbx_journal_pack_saved(&room->journal);
    if (old_match->failure) return;
    tbx_keeping_flush(room);
    start_match(room, old_match->tick, old_match->round.number);
    TBX_EACH (tbx_seat *, each, &room->seats) {
        tbx_seat *seat = *each;
        const tbx_player *old = seat->player;
        seat->followed = (tbx_ref){0};
        if (!old) continue;
        tbx_joiner joiner = {seat->name,   {old->options.items, old->options.count},
                             false,        tbx_player_entity(old_match, old)->team,
                             old->account, {old->saved.items, old->saved.count}};
        seat->player = tbx_journal_join(&room->journal, &joiner);
        if (seat->player) {
            seat->player->saved_changes = old->saved_changes;
            tbx_journal_away(&room->journal, seat->player, !seat->connection);
        } else {
            tbx_seat_save_last(seat, &old->saved, old->saved_changes);
            tbx_match_fail(room->match, "the level and the players are past the limit of 65536 entities");
        }
    }
    tbx_journal_forget_events(&room->journal); // nobody has really joined
    TBX_EACH (tbx_seat *, seat, &room->seats) {
        tbx_keep_seat(*seat);
        tbx_keep_events(*seat);
    }
    if (!room->match->failure) tbx_room_balance_bots(room, 0);
    tbx_pending_result_update(room);
    room->setup_level = NULL;
    tbx_replica_free(&room->replica);
    tbx_match_free(old_match);
    tbx_game_version_release(old_version);
    tbx_room_log(room, TBX_LOG_MATCH, "now runs the saved game");
}

static void expire_seats(tbx_room *room) {
    for (size_t index = room->seats.count; index-- > 0;) {
        tbx_seat *seat = room->seats.items[index];
        if (seat->snapshots.events.overflowed || seat->backoff.gave_up) {
            if (seat->connection)
                tbx_refuse(room->server, seat->connection, TBX_REFUSED_QUEUED,
                           "the connection cannot keep up with the match's %s",
                           seat->backoff.gave_up ? "snapshots" : "events");
            tbx_seat_leave(seat, "fell too far behind");
        } else if (!seat->connection && seat->messages.count == 0 &&
                   (seat->is_leaving || room->server->ticks >= seat->away_until)) {
            tbx_seat_leave(seat, seat->is_leaving ? "left" : "timed out");
        }
    }
}

static void send_setups(tbx_room *room) {
    bool level_changed = room->setup_level != room->match->level;
    room->setup_level = room->match->level;
    TBX_EACH (tbx_seat *, seat, &room->seats) {
        if (!(*seat)->connection) continue;
        if (level_changed)
            tbx_seat_send_setup(*seat);
        else
            tbx_setup_sender_continue(&(*seat)->setup_sender, room->match, (*seat)->connection->link);
    }
}

// Removes an empty room from the directory, unless a redirected player has a ticket for it.
static bool remove_if_empty(const tbx_room *room) {
    return room->people == 0 && room->match->tick >= room->waits_until &&
           tbx_directory_remove(room->server->hub, room->code, true);
}

static void take_inputs(tbx_room *room) {
    TBX_EACH (tbx_seat *, seat, &room->seats) {
        tbx_prefetch((*seat)->player, offsetof(tbx_player, options));
        tbx_input_buffer_prefetch_take(&(*seat)->inputs, room->match->tick);
    }
    TBX_EACH (tbx_seat *, seat, &room->seats)
        if ((*seat)->player)
            tbx_journal_input(&room->journal, (*seat)->player,
                              tbx_input_buffer_take(&(*seat)->inputs, room->match->tick));
}

static void simulate(tbx_room *room) {
    tbx_server *server = room->server;
    int64_t began_ns = tbx_hub_steady_ns(server->hub);
    tbx_match_tick(room->match);
    int64_t spent_ns = tbx_hub_steady_ns(server->hub) - began_ns;
    room->keeping.simulated_ns += spent_ns;
    if (tbx_match_state(room->match) != TBX_PLAYING) return;
    server->activity.played++;
    server->activity.playing_ns += spent_ns;
}

void tbx_room_finish_tick(tbx_room *room) {
    room->is_held &= tbx_match_state(room->match) == TBX_PAUSED;
    tbx_pending_result_update(room);
    tbx_recording_tick(room->recording, room->round_id, room->code);
    if (!room->recording && room->journal.on_full) tbx_journal_count_tick(&room->journal);
    tbx_room_fan_out_events(room);
}

void tbx_room_tick(tbx_room *room) {
    expire_seats(room);
    tbx_room_save(room);
    take_inputs(room);
    int64_t round = room->match->round.number;
    simulate(room);
    tbx_room_finish_tick(room);
    tbx_waits_tick(room); // after the tick is recorded, since it may add to the journal
    tbx_room_report(room);
    // Rules may go from round to round without passing through the lobby.
    bool round_changed = room->match->round.number != round;
    bool between_rounds = tbx_match_state(room->match) == TBX_LOBBY || round_changed;
    if (room->version != room->server->hub->version && between_rounds && !room->match->failure)
        change_game_version(room);

    if (room->match->failure) {
        tbx_room_close(room, "match_failed", room->match->failure->text);
    } else if (remove_if_empty(room)) {
        tbx_room_close(room, "match_closed", "every player has left");
    } else if (tbx_room_has_drained(room)) {
        tbx_room_close(room, "shutdown", TBX_SHUTTING_DOWN);
    } else {
        send_setups(room);
        tbx_room_send_snapshots(room);
        tbx_keeping_tick(room);
    }
}
