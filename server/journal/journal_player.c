#include "journal/journal_player.h"

#include "text/printable.h"
#include "wire/control.h"

#define MAX_NUMBER (INT64_C(1) << 52)
// These limits stop a small file from demanding years of work, or all memory.
enum { MAX_TICKS_AT_ONCE = 1024, MAX_EVENTS_BETWEEN_TICKS = 1 << 20 };

static void diverge(tbx_journal_player *self, int64_t tick, const char *reason) {
    if (self->diverged) return;
    self->diverged = true;
    self->diverged_at = tick;
    tbx_error_set(&self->reason, "%s", reason);
}

static tbx_journal *journal_of(tbx_journal_player *self) {
    return self->into ? self->into : &self->journal;
}

static tbx_player *read_player(tbx_journal_player *self, tbx_reader *record) {
    const tbx_match *match = journal_of(self)->match;
    tbx_player *player = tbx_match_find_player(match, (uint32_t)tbx_read_int(record, 1, UINT32_MAX));
    if (!player && !record->failed) diverge(self, match->tick, "a recorded player is not in the match");
    return player;
}

// Names and data get the checks that a server gives them, since the rules rely on those.
static tbx_span read_name(tbx_reader *record) {
    tbx_span name = tbx_read_binary(record);
    record->failed |= name.size > TBX_MAX_NAME || !tbx_is_printable((const char *)name.data, name.size);
    return name;
}

static tbx_span read_data(tbx_reader *record) {
    tbx_span data = tbx_read_binary(record);
    tbx_reader value = tbx_reader_of(data);
    tbx_read_packed(&value, data.size > 0);
    record->failed |= data.size > TBX_MAX_CLIENT_DATA || !tbx_reader_done(&value);
    return data;
}

static void play_start(tbx_journal_player *self, tbx_reader *record) {
    tbx_match_origin origin = {self->options};
    origin.options.seed = (uint64_t)tbx_read_int(record, INT64_MIN, INT64_MAX);
    origin.options.first_tick = tbx_read_int(record, 0, MAX_NUMBER);
    origin.round = tbx_read_int(record, 0, MAX_NUMBER);
    origin.only_effective = tbx_read_int(record, 0, 1);
    if (!record->failed) tbx_journal_start(journal_of(self), self->game, &origin);
}

static void play_tick(tbx_journal_player *self) {
    tbx_match *match = journal_of(self)->match;
    int64_t tick = match->tick;
    tbx_match_tick(match);
    if (!self->into) tbx_events_clear(&match->events);
    const char *reason = match->failure     ? match->failure->text
                         : self->check_tick ? self->check_tick(self->context, match)
                                            : NULL;
    if (reason) diverge(self, tick, reason);
}

static void play_ticks(tbx_journal_player *self, tbx_reader *record) {
    int64_t count = tbx_read_int(record, 1, MAX_TICKS_AT_ONCE - self->ticks_played);
    self->ticks_played += count;
    while (count-- > 0 && !record->failed && !self->diverged) play_tick(self);
}

static void play_input(tbx_journal_player *self, tbx_reader *record) {
    tbx_player *player = read_player(self, record);
    if (!player) return;
    tbx_input input = player->input;
    int64_t mask = tbx_read_int(record, 0, INT64_MAX);
    int16_t *axes[] = {&input.move_x, &input.move_y, &input.aim_x, &input.aim_y};
    for (size_t axis = 0; axis < TBX_COUNT(axes); axis++, mask >>= 1)
        if (mask & 1) *axes[axis] = (int16_t)tbx_read_int(record, -INT16_MAX, INT16_MAX);
    if (mask & 1) input.buttons = (uint32_t)tbx_read_int(record, 0, UINT32_MAX);
    if (mask & 2) input.view_lag = (uint16_t)tbx_read_int(record, 0, UINT16_MAX);
    tbx_journal_input(journal_of(self), player, input);
}

static void play_account(tbx_journal_player *self, tbx_reader *record) {
    tbx_span account = tbx_read_binary(record), saved = tbx_read_binary(record);
    tbx_error error;
    record->failed |= account.size > TBX_MAX_LABEL ||
                      !tbx_is_printable((const char *)account.data, account.size) ||
                      !tbx_check_saved(saved, &error);
    if (record->failed) return;
    tbx_span_copy(self->account, sizeof self->account, account);
    tbx_bytes_assign(&self->saved, saved.data, saved.size);
}

static void play_join(tbx_journal_player *self, tbx_reader *record) {
    char name[TBX_MAX_NAME + 1];
    tbx_joiner joiner = {name, .is_bot = tbx_read_int(record, 0, 1), .account = self->account,
                         .saved = {self->saved.items, self->saved.count}};
    joiner.team = (int)tbx_read_int(record, 0, INT32_MAX);
    tbx_span_copy(name, sizeof name, read_name(record));
    joiner.options = read_data(record);
    record->failed |= journal_of(self)->match->players.count == TBX_MAX_PLAYERS;
    if (!record->failed) tbx_journal_join(journal_of(self), &joiner);
    self->account[0] = '\0';
    self->saved.count = 0;
}

static void play_leave(tbx_journal_player *self, tbx_reader *record) {
    tbx_player *player = read_player(self, record);
    if (player) tbx_journal_leave(journal_of(self), player);
}

static void play_away(tbx_journal_player *self, tbx_reader *record) {
    tbx_player *player = read_player(self, record);
    if (player) tbx_journal_away(journal_of(self), player, tbx_read_int(record, 0, 1));
}

static void play_ready(tbx_journal_player *self, tbx_reader *record) {
    tbx_player *player = read_player(self, record);
    if (player) tbx_journal_ready(journal_of(self), player, tbx_read_int(record, 0, 1));
}

static void play_message(tbx_journal_player *self, tbx_reader *record) {
    tbx_player *player = read_player(self, record);
    tbx_span name = read_name(record), data = read_data(record);
    if (player && !record->failed) tbx_journal_message(journal_of(self), player, name, data);
}

static void play_request(tbx_journal_player *self, tbx_reader *record) {
    tbx_journal_request(journal_of(self), (tbx_state)tbx_read_int(record, 0, TBX_STATE_COUNT - 1));
}

static void play_end_round(tbx_journal_player *self, tbx_reader *record) {
    tbx_outcome outcome = (tbx_outcome)tbx_read_int(record, 0, TBX_OUTCOME_EVERYONE);
    int64_t teams = (int64_t)self->game->teams.count, by_team = outcome == TBX_OUTCOME_TEAM,
            winner = tbx_read_int(record, by_team, by_team ? teams : UINT32_MAX);
    if (!record->failed) tbx_journal_end_round(journal_of(self), outcome, winner);
}

static void play_forget_events(tbx_journal_player *self, tbx_reader *record) {
    (void)record;
    tbx_journal_forget_events(journal_of(self));
}

static void play_skip_to_playing(tbx_journal_player *self, tbx_reader *record) {
    (void)record;
    tbx_journal_skip_to_playing(journal_of(self));
}

static void play_pack_saved(tbx_journal_player *self, tbx_reader *record) {
    (void)record;
    tbx_journal_pack_saved(journal_of(self));
}

static void (*const plays[TBX_JOURNAL_RECORD_COUNT])(tbx_journal_player *, tbx_reader *) = {
    [TBX_JOURNAL_START] = play_start,
    [TBX_JOURNAL_TICKS] = play_ticks,
    [TBX_JOURNAL_INPUT] = play_input,
    [TBX_JOURNAL_JOIN] = play_join,
    [TBX_JOURNAL_LEAVE] = play_leave,
    [TBX_JOURNAL_AWAY] = play_away,
    [TBX_JOURNAL_READY] = play_ready,
    [TBX_JOURNAL_MESSAGE] = play_message,
    [TBX_JOURNAL_REQUEST] = play_request,
    [TBX_JOURNAL_END_ROUND] = play_end_round,
    [TBX_JOURNAL_FORGET_EVENTS] = play_forget_events,
    [TBX_JOURNAL_SKIP_TO_PLAYING] = play_skip_to_playing,
    [TBX_JOURNAL_ACCOUNT] = play_account,
    [TBX_JOURNAL_PACK_SAVED] = play_pack_saved,
};

static bool play_record(tbx_journal_player *self, tbx_span packed) {
    const tbx_match *match = journal_of(self)->match;
    tbx_reader record = tbx_reader_of(packed);
    tbx_read_array(&record);
    int64_t type = tbx_read_int(&record, 0, TBX_JOURNAL_RECORD_COUNT - 1);
    if (record.failed || (type == TBX_JOURNAL_START) != !match) return false;
    if (match && match->events.list.count > MAX_EVENTS_BETWEEN_TICKS) return false;
    plays[type](self, &record);
    return !record.failed;
}

bool tbx_journal_play(tbx_journal_player *self, tbx_span records) {
    self->ticks_played = 0;
    for (tbx_reader reader = tbx_reader_of(records); reader.rest.size > 0 && !self->diverged;) {
        tbx_span record = tbx_read_packed(&reader, 1);
        if (reader.failed || !play_record(self, record)) return false;
    }
    return true;
}

void tbx_journal_player_free(tbx_journal_player *self) {
    tbx_match_free(self->journal.match);
    free(self->saved.items);
}
