#include "journal/journal.h"

#include "game/hooks.h"
#include "match/chat.h"
#include "wire/control.h"

enum { MAX_NUMBER_BYTES = 9, MAX_HEAD_BYTES = 5, FULL_BYTES = 256 << 10 };

// Appends a record: numbers first, then byte strings.
static void append(tbx_journal *journal, const int64_t *numbers, size_t count, const tbx_span *runs,
                   size_t run_count) {
    tbx_bytes *records = &journal->records;
    size_t most = 1 + count * MAX_NUMBER_BYTES;
    for (size_t index = 0; index < run_count; index++) most += MAX_HEAD_BYTES + runs[index].size;
    TBX_RESERVE(records, records->count + most);
    tbx_writer writer = {records->items + records->count, most};
    tbx_write_array(&writer, count + run_count);
    for (size_t index = 0; index < count; index++) tbx_write_int(&writer, numbers[index]);
    for (size_t index = 0; index < run_count; index++)
        tbx_write_binary(&writer, runs[index].data, runs[index].size);
    records->count += writer.size;
    if (journal->copy) tbx_bytes_append(journal->copy, writer.data, writer.size);
}

void tbx_journal_write_ticks(tbx_journal *journal) {
    if (journal->unwritten_ticks == 0) return;
    append(journal, (int64_t[]){TBX_JOURNAL_TICKS, journal->unwritten_ticks}, 2, NULL, 0);
    journal->unwritten_ticks = 0;
}

static void write_record(tbx_journal *journal, const int64_t *numbers, size_t count, const tbx_span *runs,
                         size_t run_count) {
    if (!journal->on_full) return;
    if (journal->records.count >= FULL_BYTES) journal->on_full(journal->context);
    tbx_journal_write_ticks(journal);
    append(journal, numbers, count, runs, run_count);
}

#define NUMBERS(...) (int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)
#define WRITE(journal, ...) write_record(journal, NUMBERS(__VA_ARGS__), NULL, 0)

tbx_match *tbx_journal_start(tbx_journal *journal, const tbx_game *game, const tbx_match_origin *origin) {
    WRITE(journal, TBX_JOURNAL_START, (int64_t)origin->options.seed, origin->options.first_tick,
          origin->round, origin->only_effective);
    tbx_match *match = journal->match = tbx_match_start(game, &origin->options);
    match->world.contacts.only_effective = origin->only_effective;
    if (origin->round) match->round.number = origin->round;
    return match;
}

tbx_span tbx_journal_take(tbx_journal *journal) {
    tbx_journal_write_ticks(journal);
    tbx_span records = {journal->records.items, journal->records.count};
    journal->records.count = 0;
    return records;
}

static void write_input(tbx_journal *journal, const tbx_player *player, const tbx_input *input) {
#define BEFORE(name) player->input.name,
#define NOW(name) input->name,
    const int64_t before[] = {TBX_INPUT_NUMBERS(BEFORE)}, now[] = {TBX_INPUT_NUMBERS(NOW)};
    enum { MASK = 2, FIRST_CHANGE };
    int64_t numbers[FIRST_CHANGE + TBX_COUNT(now)] = {TBX_JOURNAL_INPUT, player->entity.id};
    size_t count = FIRST_CHANGE;
    for (size_t index = 0; index < TBX_COUNT(now); index++) {
        if (now[index] == before[index]) continue;
        numbers[MASK] |= 1 << index;
        numbers[count++] = now[index];
    }
    if (count > FIRST_CHANGE) write_record(journal, numbers, count, NULL, 0);
}

void tbx_journal_input(tbx_journal *journal, tbx_player *player, tbx_input input) {
    if (journal->on_full) write_input(journal, player, &input);
    player->input = input;
}

static void write_account(tbx_journal *journal, tbx_span account, tbx_span saved) {
    journal->on_full(journal->context);
    append(journal, NUMBERS(TBX_JOURNAL_ACCOUNT), (tbx_span[]){account, saved}, 2);
    journal->holds_account = true;
    journal->on_full(journal->context);
    journal->holds_account = false;
}

tbx_player *tbx_journal_join(tbx_journal *journal, const tbx_joiner *joiner) {
    tbx_span account = tbx_span_of(joiner->account ? joiner->account : "");
    if (journal->on_full && (account.size || joiner->saved.size))
        write_account(journal, account, joiner->saved);
    write_record(journal, NUMBERS(TBX_JOURNAL_JOIN, joiner->is_bot, joiner->team),
                 (tbx_span[]){tbx_span_of(joiner->name), joiner->options}, 2);
    return tbx_match_join(journal->match, joiner);
}

void tbx_journal_leave(tbx_journal *journal, tbx_player *player) {
    WRITE(journal, TBX_JOURNAL_LEAVE, player->entity.id);
    tbx_match_leave(journal->match, player);
}

void tbx_journal_away(tbx_journal *journal, tbx_player *player, bool away) {
    if (player->away != away) WRITE(journal, TBX_JOURNAL_AWAY, player->entity.id, away);
    player->away = away;
}

void tbx_journal_ready(tbx_journal *journal, tbx_player *player, bool ready) {
    if (player->ready != ready) WRITE(journal, TBX_JOURNAL_READY, player->entity.id, ready);
    player->ready = ready;
}

void tbx_journal_message(tbx_journal *journal, tbx_player *player, tbx_span name, tbx_span data) {
    // A message that no rule reads is not recorded, so that a client cannot fill the disk with such messages.
    const tbx_game *game = journal->match->game;
    if (!(game->hooks >> TBX_HOOK_message & 1) && !tbx_is_chat(game, name)) return;
    write_record(journal, NUMBERS(TBX_JOURNAL_MESSAGE, player->entity.id), (tbx_span[]){name, data}, 2);
    tbx_match_message(journal->match, player, name, data);
}

void tbx_journal_request(tbx_journal *journal, tbx_state state) {
    WRITE(journal, TBX_JOURNAL_REQUEST, state);
    tbx_match_request(journal->match, state);
}

void tbx_journal_end_round(tbx_journal *journal, tbx_outcome outcome, int64_t winner) {
    WRITE(journal, TBX_JOURNAL_END_ROUND, outcome, winner);
    tbx_match_end_round(journal->match, outcome, winner);
}

void tbx_journal_forget_events(tbx_journal *journal) {
    WRITE(journal, TBX_JOURNAL_FORGET_EVENTS);
    tbx_events_clear(&journal->match->events);
}

void tbx_journal_skip_to_playing(tbx_journal *journal) {
    WRITE(journal, TBX_JOURNAL_SKIP_TO_PLAYING);
    tbx_match_skip_to_playing(journal->match);
}

void tbx_journal_pack_saved(tbx_journal *journal) {
    if (journal->match->uses_saved) WRITE(journal, TBX_JOURNAL_PACK_SAVED);
    tbx_match_pack_saved(journal->match);
}
