#include "session/keeping.h"

#include "checkpoint/match_image.h"
#include "session/room.h"

#include <string.h>

enum { FRAMES_A_SECOND = 8, CHECKPOINT_EVERY_S = 20, RETRY_S = 5 };
enum { MAX_CATCHING_UP_NS = 30 * 1000 * 1000 }; // of simulation, which a revival repeats
enum { TIME_PER_CHECKPOINT = 200 }; // so that checkpoints take a two-hundredth of the time, at most
enum { LARGE_LUA_BYTES = 256 << 10, LARGE_WORLD = 1024 }; // past these, an image takes over a millisecond

static tbx_keeper *keeper_of(const tbx_room *room) {
    return room->server->hub->keeper;
}

static tbx_span span_of(const tbx_bytes *bytes) {
    return (tbx_span){bytes->items, bytes->count};
}

static bool is_writing(const tbx_room *room) {
    return room->keeping.file && !room->keeping.is_catching_up;
}

static void add_journal(tbx_room *room) {
    tbx_keeping *self = &room->keeping;
    tbx_journal_write_ticks(&room->journal);
    if (self->records.count) tbx_add_log_entry(&self->frame, TBX_ENTRY_JOURNAL, span_of(&self->records));
    self->records.count = 0;
}

// The entry is what the caller then archives. A seat's begins with its number.
static tbx_archive begin_entry(tbx_room *room, const tbx_seat *seat) {
    room->keeping.scratch.count = 0;
    tbx_archive archive = {&room->keeping.scratch};
    if (seat) tbx_archive_int(&archive, seat->number, 0, TBX_ARCHIVE_LIMIT);
    return archive;
}

static void end_entry(tbx_room *room, tbx_log_entry_type type, tbx_bytes *frame) {
    if (frame == &room->keeping.frame) add_journal(room);
    tbx_add_log_entry(frame, type, span_of(&room->keeping.scratch));
}

static void add_seat(tbx_seat *seat, tbx_bytes *frame) {
    const tbx_lease *lease = seat->saving.lease;
    const tbx_player *player = seat->player;
    tbx_seat_links links = {player ? player->entity.id : 0};
    if (lease && player)
        links = (tbx_seat_links){links.player,         true, lease->key, lease->seat, lease->revision,
                                 player->saved_changes};
    tbx_archive archive = begin_entry(seat->room, seat);
    tbx_archive_seat(&archive, seat, &links);
    end_entry(seat->room, TBX_ENTRY_SEAT, frame);
}

void tbx_keep_room(tbx_room *room) {
    tbx_keeping *self = &room->keeping;
    if (!is_writing(room)) return;
    tbx_archive archive = begin_entry(room, NULL);
    tbx_archive_room(&archive, room);
    if (self->scratch.count == self->room_entry.count &&
        memcmp(self->scratch.items, self->room_entry.items, self->scratch.count) == 0)
        return;
    tbx_bytes_assign(&self->room_entry, self->scratch.items, self->scratch.count);
    end_entry(room, TBX_ENTRY_ROOM, &self->frame);
}

void tbx_keep_seat(tbx_seat *seat) {
    if (!is_writing(seat->room)) return;
    add_seat(seat, &seat->room->keeping.frame);
    seat->room->keeping.is_urgent = true;
}

void tbx_keep_leaver(tbx_seat *seat) {
    tbx_room *room = seat->room;
    if (!is_writing(room)) return;
    begin_entry(room, seat);
    end_entry(room, TBX_ENTRY_LEAVER, &room->keeping.frame);
    room->keeping.is_urgent = true;
    // A revival would write its saved value again, and the account may soon have a newer one.
    if (seat->saving.changes) room->keeping.due_at = 0;
}

static void add_events(tbx_seat *seat, tbx_bytes *frame) {
    tbx_archive archive = begin_entry(seat->room, seat);
    tbx_archive_seats_events(&archive, seat);
    end_entry(seat->room, TBX_ENTRY_EVENTS, frame);
}

void tbx_keep_events(tbx_seat *seat) {
    if (is_writing(seat->room)) add_events(seat, &seat->room->keeping.frame);
}

void tbx_keep_fan_out(tbx_room *room) {
    if (!is_writing(room)) return;
    begin_entry(room, NULL);
    end_entry(room, TBX_ENTRY_FAN_OUT, &room->keeping.frame);
}

// If the store has no room for a result, its saved values are written by themselves.
static void store_result(const tbx_platform *platform, tbx_result *result) {
    result->references++;
    if (!platform->store(platform->context, result)) {
        TBX_EACH (tbx_saved_write, write, &result->saves) platform->save(platform->context, write);
        result->saves.count = 0;
    }
    tbx_result_release(result);
}

static void give_to_store(void *context) {
    tbx_handover *handover = context;
    const tbx_platform *platform = handover->platform;
    if (handover->result) store_result(platform, handover->result);
    if (handover->write.revision.text[0]) platform->save(platform->context, &handover->write);
    tbx_lease_release(handover->lease);
    free(handover);
}

void tbx_hand_over(tbx_room *room, tbx_handover handover) {
    handover.platform = &room->server->hub->options.platform;
    if (room->keeping.file) {
        TBX_PUSH(&room->keeping.handovers, handover);
        room->keeping.is_urgent = true;
    } else if (keeper_of(room)) {
        keeper_of(room)->then(keeper_of(room), give_to_store, tbx_clone(&handover, sizeof handover));
    } else {
        give_to_store(tbx_clone(&handover, sizeof handover));
    }
}

static void send_handovers(tbx_room *room) {
    TBX_EACH (tbx_handover, handover, &room->keeping.handovers)
        keeper_of(room)->then(keeper_of(room), give_to_store, tbx_clone(handover, sizeof *handover));
    room->keeping.handovers.count = 0;
}

static void send_frame(tbx_room *room) {
    tbx_keeping *self = &room->keeping;
    tbx_keep_room(room);
    add_journal(room);
    if (self->frame.count) keeper_of(room)->put_frame(keeper_of(room), self->file, span_of(&self->frame));
    send_handovers(room);
    self->frame.count = 0;
    self->is_urgent = false;
    self->framed_at = room->match->tick;
}

static tbx_checkpoint *new_checkpoint(tbx_room *room) {
    tbx_checkpoint *checkpoint =
        tbx_clone(&(tbx_checkpoint){room->keeping.head, .version = room->version}, sizeof *checkpoint);
    room->version->users++;
    tbx_archive archive = begin_entry(room, NULL);
    tbx_archive_room(&archive, room);
    end_entry(room, TBX_ENTRY_ROOM, &checkpoint->session);
    return checkpoint;
}

static void add_session(tbx_room *room, tbx_checkpoint *checkpoint) {
    TBX_EACH (tbx_seat *, seat, &room->seats) {
        add_seat(*seat, &checkpoint->session);
        add_events(*seat, &checkpoint->session);
    }
    checkpoint->mark = tbx_recording_mark(room->recording);
    if (!room->recording || !room->recording->is_open) return;
    tbx_archive archive = begin_entry(room, NULL);
    tbx_archive_recording(&archive, room);
    end_entry(room, TBX_ENTRY_RECORDING, &checkpoint->session);
}

// What is only in memory for a moment would be lost by a checkpoint, and is made again from the log.
static bool can_checkpoint(const tbx_room *room) {
    const tbx_recording *recording = room->recording;
    const tbx_result *result = room->pending.result;
    return !room->match->failure && room->match->events.list.count == 0 && (!result || result->stored) &&
           (!recording || !recording->is_open || recording->has_view);
}

static void take_checkpoint(tbx_room *room, bool may_derive) {
    tbx_keeping *self = &room->keeping;
    tbx_hub *hub = room->server->hub;
    tbx_match *match = room->match;
    int64_t began_ns = tbx_hub_steady_ns(hub), rate = hub->tick_rate;
    tbx_checkpoint *checkpoint = new_checkpoint(room);
    checkpoint->follows = !self->file->is_broken;
    checkpoint->is_derived =
        may_derive && checkpoint->follows &&
        (tbx_rules_bytes(match) > LARGE_LUA_BYTES || match->world.entities.count > LARGE_WORLD);
    tbx_error unused; // the log just grows longer, which the keeper reports once it matters
    if (checkpoint->is_derived || tbx_match_write_image(match, &checkpoint->image, &unused)) {
        add_session(room, checkpoint);
        keeper_of(room)->put_checkpoint(keeper_of(room), self->file, checkpoint);
    } else {
        tbx_checkpoint_free(checkpoint);
    }
    uint16_t chance; // spreads the checkpoints of matches that opened together
    tbx_hub_random(hub, &chance, sizeof chance);
    self->due_at = match->tick + CHECKPOINT_EVERY_S * rate / 2 + chance % (CHECKPOINT_EVERY_S * rate / 2);
    self->checkpoint_at = match->tick;
    self->simulated_ns = 0;
    self->checkpoint_ns = tbx_hub_steady_ns(hub) - began_ns;
    room->server->checkpointed_at = room->server->ticks;
}

static bool is_checkpoint_due(const tbx_room *room) {
    const tbx_keeping *self = &room->keeping;
    int64_t rate = room->server->hub->tick_rate, waited = room->match->tick - self->checkpoint_at;
    if (waited < rate || waited * (1000000000 / rate) < TIME_PER_CHECKPOINT * self->checkpoint_ns)
        return false;
    bool is_due = self->file->is_broken
                      ? waited >= RETRY_S * rate
                      : room->match->tick >= self->due_at || self->simulated_ns > MAX_CATCHING_UP_NS;
    return is_due && room->server->checkpointed_at != room->server->ticks && !keeper_of(room)->is_behind &&
           can_checkpoint(room);
}

void tbx_keeping_tick(tbx_room *room) {
    const tbx_keeping *self = &room->keeping;
    if (!self->file) return;
    bool is_idle =
        tbx_match_state(room->match) != TBX_PLAYING && self->records.count + self->frame.count == 0;
    int64_t rate = room->server->hub->tick_rate;
    bool checkpoints = is_checkpoint_due(room);
    if (!checkpoints && !self->is_urgent &&
        room->match->tick - self->framed_at < (is_idle ? rate : rate / FRAMES_A_SECOND))
        return;
    int64_t began_ns = tbx_hub_steady_ns(room->server->hub);
    send_frame(room);
    if (checkpoints) take_checkpoint(room, true);
    tbx_metric_add(&room->server->metrics->checkpoint_ns, tbx_hub_steady_ns(room->server->hub) - began_ns);
}

static void discard_records(void *journal) {
    tbx_journal_take(journal);
}

void tbx_keeping_attach(tbx_room *room) {
    if (!room->recording) {
        room->journal.on_full = discard_records;
        room->journal.context = &room->journal;
    }
    room->journal.copy = room->keeping.is_catching_up ? NULL : &room->keeping.records;
}

void tbx_keeping_begin(tbx_room *room) {
    tbx_keeping *self = &room->keeping;
    tbx_keeper *keeper = keeper_of(room);
    if (!keeper) return;
    if (!self->file) self->file = keeper->open(keeper, room->code);
    memcpy(self->head.digest, room->version->game.digest, sizeof self->head.digest);
    keeper->put_checkpoint(keeper, self->file, new_checkpoint(room));
    self->due_at = 0;
    self->room_entry.count = 0;
    tbx_keeping_attach(room);
}

void tbx_keeping_flush(tbx_room *room) {
    if (is_writing(room)) send_frame(room);
}

void tbx_keeping_end(tbx_room *room, tbx_match_file_end end) {
    tbx_keeping *self = &room->keeping;
    if (!self->file) return;
    if (end == TBX_CLOSE_AND_KEEP) {
        send_frame(room);
        if (can_checkpoint(room)) take_checkpoint(room, false);
    }
    keeper_of(room)->close(keeper_of(room), self->file, end);
    send_handovers(room);
    room->journal.copy = NULL;
    free(self->records.items);
    free(self->frame.items);
    free(self->room_entry.items);
    free(self->scratch.items);
    free(self->handovers.items);
    *self = (tbx_keeping){0};
}
