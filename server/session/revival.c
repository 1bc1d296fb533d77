// Goes on with a match from an earlier run: restores its checkpoint, and then catches up with its log. The
// room records its replay and hands results to the store as it catches up, just as it did the first time.
#include "checkpoint/match_image.h"
#include "journal/journal_player.h"
#include "session/room.h"

#include <string.h>

enum { LEAST_GRACE_S = 15 };

typedef struct {
    tbx_room *room;
    tbx_journal_player player;
    tbx_indices player_ids; // by seat
    bool has_skipped;       // some of the log, which another simulation version wrote
} reviver;

// A journal's records add and free players, so the seats' pointers are found again after any.
static bool link_players(reviver *self) {
    tbx_room *room = self->room;
    bool are_all_there = (room->match = room->journal.match) != NULL;
    for (size_t index = 0; room->match && index < room->seats.count; index++) {
        tbx_seat *seat = room->seats.items[index];
        seat->player =
            seat->is_spectator ? NULL : tbx_match_find_player(room->match, self->player_ids.items[index]);
        are_all_there &= seat->is_spectator || (seat->player && !seat->player->is_bot);
    }
    return are_all_there;
}

static const char *finish_tick(void *context, const tbx_match *match) {
    reviver *self = context;
    (void)match;
    if (!link_players(self)) return "a seat has no player";
    tbx_room_finish_tick(self->room);
    tbx_room_send_snapshots(self->room);
    // A client that was keeping up has long had these.
    TBX_EACH (tbx_seat *, seat, &self->room->seats)
        tbx_event_queue_trim(&(*seat)->snapshots.events,
                             (size_t)self->room->server->limits->queued_bytes / 4);
    return NULL;
}

static size_t find_seat(const tbx_room *room, int64_t number) {
    size_t index = 0;
    while (index < room->seats.count && room->seats.items[index]->number != number) index++;
    return index;
}

// Writes build on the value that the seat first loaded, since any of its later ones may not have been stored.
static void renew_lease(const reviver *self, tbx_seat *seat, const tbx_seat_links *links) {
    const tbx_platform *platform = &self->room->server->hub->options.platform;
    if (!links->has_lease || !platform->load) return;
    tbx_lease *lease = tbx_lease_new(links->key.game, seat->account);
    lease->seat = self->has_skipped ? tbx_new_seat_revision(self->room->server->hub) : links->seat;
    lease->revision = links->loaded;
    lease->status = TBX_LOADED;
    seat->saving = (tbx_saving){lease, lease->revision};
    platform->load(platform->context, lease);
}

static void take_seat(reviver *self, tbx_archive *archive, int64_t number) {
    tbx_room *room = self->room;
    size_t index = find_seat(room, number);
    tbx_seat read = {room, .number = number};
    tbx_seat_links links = {0};
    tbx_archive_seat(archive, &read, &links);
    if (index < room->seats.count) { // a new client has taken it over
        memcpy(room->seats.items[index]->resume_key, read.resume_key, sizeof read.resume_key);
        return;
    }
    TBX_EACH (uint32_t, id, &self->player_ids) tbx_archive_check(archive, !*id || *id != links.player);
    if (!tbx_archive_check(archive, index < TBX_CLIENTS_PER_WORKER)) return;
    tbx_seat *seat = tbx_clone(&read, sizeof read);
    TBX_PUSH(&self->player_ids, links.player);
    tbx_directory_retake_seat(room->server->hub, room->code, seat->is_spectator ? TBX_TO_WATCH : TBX_TO_PLAY);
    tbx_seat_add(seat);
    tbx_input_buffer_reset(&seat->inputs, room->server->hub->tick_rate);
    seat->player = seat->is_spectator ? NULL : tbx_match_find_player(room->match, links.player);
    if (seat->player && links.has_lease) seat->player->saved_changes = links.saved_changes;
    room->seats_taken = tbx_max(room->seats_taken, number);
    renew_lease(self, seat, &links);
}

static void take_seats_entry(reviver *self, tbx_log_entry_type type, tbx_archive *archive) {
    tbx_room *room = self->room;
    int64_t number = tbx_archive_int(archive, 0, 0, TBX_ARCHIVE_LIMIT);
    size_t index = find_seat(room, number);
    if (type == TBX_ENTRY_SEAT) take_seat(self, archive, number);
    if (type == TBX_ENTRY_SEAT || !tbx_archive_check(archive, index < room->seats.count)) return;
    tbx_seat *seat = room->seats.items[index];
    if (type == TBX_ENTRY_EVENTS) {
        tbx_event_queue_free(&seat->snapshots.events);
        seat->snapshots.events = (tbx_event_queue){0};
        tbx_archive_seats_events(archive, seat);
    } else {
        TBX_ERASE(&self->player_ids, index, 1);
        tbx_seat_remove(seat);
    }
}

static bool take_entry(reviver *self, const tbx_log_item *item) {
    tbx_room *room = self->room;
    tbx_archive archive = {.in = {item->contents}};
    if (item->type == TBX_ENTRY_JOURNAL) {
        bool is_played = tbx_journal_play(&self->player, item->contents) && !self->player.diverged;
        link_players(self);
        return is_played;
    }
    if (item->type == TBX_ENTRY_ROOM)
        tbx_archive_room(&archive, room);
    else if (!room->match)
        return false;
    else if (item->type == TBX_ENTRY_FAN_OUT)
        tbx_room_fan_out_events(room);
    else if (item->type != TBX_ENTRY_RECORDING)
        take_seats_entry(self, item->type, &archive);
    else if (room->recording)
        tbx_archive_recording(&archive, room);
    return !tbx_archive_failed(&archive);
}

static bool restore_checkpoint(reviver *self, const tbx_match_contents *contents, tbx_error *error) {
    tbx_room *room = self->room;
    bool is_same_version = contents->head.simulation == TBX_SIMULATION_VERSION;
    self->has_skipped = !is_same_version && contents->log.count > contents->first_frame_items;
    if (contents->image.size == 0)
        return is_same_version || TBX_FAIL(error, "it has only another version's journal");
    room->match = room->journal.match =
        tbx_match_from_image(self->player.game, &self->player.options, contents->image, error);
    if (!room->match) return false;
    tbx_recording_resume(room->recording, is_same_version ? contents->mark : NULL);
    room->pending.shown = room->match->round;
    tbx_replica_update(&room->replica, room->match, &room->match->round);
    return true;
}

static bool catch_up(reviver *self, const tbx_match_contents *contents, tbx_error *error) {
    size_t count = self->has_skipped ? contents->first_frame_items : contents->log.count;
    for (size_t index = 0; index < count; index++)
        if (!take_entry(self, &contents->log.items[index]))
            return TBX_FAIL(error, "its log does not fit its match%s%.200s",
                            self->player.diverged ? ": " : "", self->player.reason.text);
    size_t people = 0;
    if (link_players(self))
        TBX_EACH (tbx_player *, player, &self->room->match->players) people += !(*player)->is_bot;
    return (link_players(self) && people == self->room->people) ||
           TBX_FAIL(error, "its seats do not fit its players");
}

// The time that the server was down does not count against a seat.
static void await_clients(tbx_room *room) {
    TBX_EACH (tbx_seat *, each, &room->seats) {
        tbx_seat *seat = *each;
        seat->away_until =
            room->server->ticks +
            tbx_max(tbx_seat_grace(seat), (int64_t)LEAST_GRACE_S * room->server->hub->tick_rate);
        seat->is_revived = true;
        seat->restored_events = seat->snapshots.events.ends.count - seat->snapshots.events.done;
        if (seat->player) tbx_journal_away(&room->journal, seat->player, true);
    }
}

static void go_on(tbx_room *room, const tbx_match_contents *contents) {
    tbx_keeping *keeping = &room->keeping;
    // Only a checkpoint can follow a log that another version wrote.
    if (contents->head.simulation != TBX_SIMULATION_VERSION) keeping->file->is_broken = true;
    tbx_journal_write_ticks(&room->journal);
    tbx_room_fan_out_events(room);
    keeping->is_catching_up = false;
    keeping->framed_at = room->match->tick;
    tbx_keeping_attach(room);
    tbx_keep_fan_out(room);
    room->setup_level = room->match->level;
    room->script_ns_reported = room->match->rules_ns + room->match->controllers_ns;
    await_clients(room);
    tbx_room_report(room);
    tbx_room_log(room, TBX_LOG_MATCH, "goes on from tick %lld; seats: %zu", (long long)room->match->tick,
                 room->seats.count);
    tbx_metric_add(&room->server->metrics->revived, 1);
}

void tbx_server_revive(tbx_server *server, tbx_revival *revival) {
    const tbx_match_contents *contents = &revival->contents;
    tbx_match_entry entry = tbx_revival_entry(revival, server->hub);
    tbx_room *room = tbx_room_new(server, &entry);
    tbx_running_match = room->code;
    room->version = revival->version;
    revival->version = NULL;
    room->keeping.file = revival->file;
    room->keeping.is_catching_up = true;
    room->keeping.head.last_port = tbx_max(contents->head.last_port, (int64_t)server->worker);
    memcpy(room->keeping.head.digest, contents->head.digest, sizeof contents->head.digest);
    room->recording = tbx_recording_open(server->hub->recorder, &room->journal);
    tbx_keeping_attach(room);

    reviver self = {room,
                    {&room->version->game, tbx_room_match_options(room), finish_tick, &self, &room->journal}};
    tbx_error error;
    if (restore_checkpoint(&self, contents, &error) && catch_up(&self, contents, &error)) {
        go_on(room, contents);
    } else {
        tbx_room_log(room, TBX_LOG_ERROR, "its checkpoint is set aside: %s", error.text);
        tbx_metric_add(&server->metrics->set_aside, 1);
        room->match = room->journal.match;
        tbx_keeping_end(room, TBX_CLOSE_AND_SET_ASIDE);
        tbx_room_free(room);
    }
    tbx_running_match = NULL;
    tbx_journal_player_free(&self.player);
    free(self.player_ids.items);
    tbx_revival_free(revival);
}
