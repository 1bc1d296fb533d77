#include "replay/verifier.h"

#include "replay/hash.h"
#include "text/printable.h"
#include "wire/control.h"

#define MAX_NUMBER (INT64_C(1) << 52)
enum { MAX_EVENTS_BETWEEN_TICKS = 1 << 20 };

static void differ(tbx_verifier *verifier, int64_t tick, const char *how) {
    if (verifier->differs) return;
    verifier->differs = true;
    verifier->differs_at = tick;
    tbx_error_set(&verifier->how, "%s", how);
}

static int by_id(const void *id, const void *player) {
    return TBX_ORDER(*(const int64_t *)id, (int64_t)(*(tbx_player *const *)player)->entity.id);
}

// Players are in the order of joining, in which ids rise.
static tbx_player *read_player(tbx_verifier *verifier, tbx_reader *record) {
    const tbx_match *match = verifier->journal.match;
    int64_t id = tbx_read_int(record, 1, UINT32_MAX);
    tbx_player **found = match->players.count ? bsearch(&id, match->players.items, match->players.count,
                                                        sizeof(tbx_player *), by_id)
                                              : NULL;
    if (!found && !record->failed) differ(verifier, match->tick, "a recorded player is not in the match");
    return found ? *found : NULL;
}

// The rules trust these two as far as a server checks them.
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

static void play_start(tbx_verifier *verifier, tbx_reader *record) {
    tbx_match_origin origin = {.options.seed = (uint64_t)tbx_read_int(record, INT64_MIN, INT64_MAX)};
    origin.options.first_tick = tbx_read_int(record, 0, MAX_NUMBER);
    origin.round = tbx_read_int(record, 0, MAX_NUMBER);
    origin.only_effective = tbx_read_int(record, 0, 1);
    if (!record->failed) tbx_journal_start(&verifier->journal, verifier->game, &origin);
}

static void play_tick(tbx_verifier *verifier) {
    tbx_match *match = verifier->journal.match;
    int64_t tick = match->tick, place = tick - verifier->hashes_from;
    tbx_match_tick(match);
    tbx_events_clear(&match->events);
    if (match->failure) {
        differ(verifier, tick, match->failure->text);
    } else if (place >= 0 && place < (int64_t)verifier->hashes.count / 4) {
        if (tbx_get_u32(verifier->hashes.items + 4 * place) == tbx_replay_hash(match))
            verifier->checked++;
        else
            differ(verifier, tick, "the state's hash is not the recorded one");
    }
}

static void play_ticks(tbx_verifier *verifier, tbx_reader *record) {
    int64_t count = tbx_read_int(record, 1, TBX_MAX_BLOCK_TICKS - verifier->block_ticks);
    verifier->block_ticks += count;
    while (count-- > 0 && !record->failed && !verifier->differs) play_tick(verifier);
}

static void play_input(tbx_verifier *verifier, tbx_reader *record) {
    tbx_player *player = read_player(verifier, record);
    if (!player) return;
    tbx_input *input = &player->input;
    int64_t mask = tbx_read_int(record, 0, INT64_MAX);
    int16_t *axes[] = {&input->move_x, &input->move_y, &input->aim_x, &input->aim_y};
    for (size_t axis = 0; axis < TBX_COUNT(axes); axis++, mask >>= 1)
        if (mask & 1) *axes[axis] = (int16_t)tbx_read_int(record, -INT16_MAX, INT16_MAX);
    if (mask & 1) input->buttons = (uint32_t)tbx_read_int(record, 0, UINT32_MAX);
    if (mask & 2) input->view_lag = (uint16_t)tbx_read_int(record, 0, UINT16_MAX);
}

static void play_join(tbx_verifier *verifier, tbx_reader *record) {
    char name[TBX_MAX_NAME + 1];
    tbx_joiner joiner = {name, .is_bot = tbx_read_int(record, 0, 1)};
    joiner.team = (int)tbx_read_int(record, 0, INT32_MAX);
    tbx_span_copy(name, sizeof name, read_name(record));
    joiner.options = read_data(record);
    record->failed |= verifier->journal.match->players.count == TBX_MAX_PLAYERS;
    if (!record->failed) tbx_journal_join(&verifier->journal, &joiner);
}

static void play_leave(tbx_verifier *verifier, tbx_reader *record) {
    tbx_player *player = read_player(verifier, record);
    if (player) tbx_journal_leave(&verifier->journal, player);
}

static void play_away(tbx_verifier *verifier, tbx_reader *record) {
    tbx_player *player = read_player(verifier, record);
    if (player) tbx_journal_away(&verifier->journal, player, tbx_read_int(record, 0, 1));
}

static void play_ready(tbx_verifier *verifier, tbx_reader *record) {
    tbx_player *player = read_player(verifier, record);
    if (player) tbx_journal_ready(&verifier->journal, player, tbx_read_int(record, 0, 1));
}

static void play_message(tbx_verifier *verifier, tbx_reader *record) {
    tbx_player *player = read_player(verifier, record);
    tbx_span name = read_name(record), data = read_data(record);
    if (player && !record->failed) tbx_journal_message(&verifier->journal, player, name, data);
}

static void play_request(tbx_verifier *verifier, tbx_reader *record) {
    tbx_journal_request(&verifier->journal, (tbx_state)tbx_read_int(record, 0, TBX_STATE_COUNT - 1));
}

static void play_end_round(tbx_verifier *verifier, tbx_reader *record) {
    tbx_outcome outcome = (tbx_outcome)tbx_read_int(record, 0, TBX_OUTCOME_EVERYONE);
    int64_t teams = (int64_t)verifier->game->teams.count, by_team = outcome == TBX_OUTCOME_TEAM,
            winner = tbx_read_int(record, by_team, by_team ? teams : UINT32_MAX);
    if (!record->failed) tbx_journal_end_round(&verifier->journal, outcome, winner);
}

static void play_forget_events(tbx_verifier *verifier, tbx_reader *record) {
    (void)record;
    tbx_journal_forget_events(&verifier->journal);
}

static void (*const plays[TBX_JOURNAL_RECORD_COUNT])(tbx_verifier *, tbx_reader *) = {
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
};

static bool play_record(tbx_verifier *verifier, tbx_span packed) {
    const tbx_match *match = verifier->journal.match;
    tbx_reader record = tbx_reader_of(packed);
    tbx_read_array(&record);
    int64_t type = tbx_read_int(&record, 0, TBX_JOURNAL_RECORD_COUNT - 1);
    if (record.failed || (type == TBX_JOURNAL_START) != !match) return false;
    if (match && match->events.list.count > MAX_EVENTS_BETWEEN_TICKS) return false;
    plays[type](verifier, &record);
    return !record.failed;
}

static bool play_block(tbx_verifier *verifier, tbx_span records) {
    verifier->block_ticks = 0;
    for (tbx_reader reader = tbx_reader_of(records); reader.rest.size > 0 && !verifier->differs;) {
        tbx_span record = tbx_read_packed(&reader, 1);
        if (reader.failed || !play_record(verifier, record)) return false;
    }
    return true;
}

// Each block of hashes carries on from the last, whose ticks have all been played. Else a file could have any
// tick passed over.
static bool take_hashes(tbx_verifier *verifier, const tbx_block *block) {
    int64_t from = (int64_t)block->tick + 1 - (int64_t)block->bytes.size / 4;
    verifier->hashes_from = verifier->first_tick + from;
    tbx_bytes_assign(&verifier->hashes, block->bytes.data, block->bytes.size);
    return from == verifier->checked;
}

bool tbx_verifier_take(tbx_verifier *verifier, const tbx_block *block, tbx_error *error) {
    if (verifier->differs) return true;
    if (block->type == TBX_BLOCK_HASHES && !take_hashes(verifier, block))
        return TBX_FAIL(error, "damaged: its hashes and its journal are out of step");
    if (block->type == TBX_BLOCK_JOURNAL && !play_block(verifier, block->bytes))
        return TBX_FAIL(error, "damaged: its journal has a record that cannot be read");
    return true;
}

void tbx_verifier_free(tbx_verifier *verifier) {
    tbx_match_free(verifier->journal.match);
    free(verifier->hashes.items);
}
