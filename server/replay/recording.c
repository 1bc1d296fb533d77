#include "replay/recording.h"

#include "match/hash.h"
#include "replay/head.h"

#include <string.h>

enum { KEYFRAME_EVERY_S = 10 };
enum { SETUP_SPEEDUP = 16 }; // how many times faster a level is recorded than sent to a client

static void put(const tbx_recording *recording, tbx_block_type type, int64_t tick, tbx_span bytes) {
    tbx_block block = {type, (uint32_t)(tick - recording->first_tick), bytes};
    if (bytes.size > 0) recording->recorder->put(recording->recorder, recording->stream, &block);
}

static tbx_span take_bytes(tbx_bytes *bytes) {
    tbx_span all = {bytes->items, bytes->count};
    bytes->count = 0;
    return all;
}

// Hashes are written before their ticks, so that a verifier need not store the hashes that it computes.
static void flush_journal(void *context) {
    tbx_recording *recording = context;
    if (recording->is_open && !recording->is_marked_secret && recording->journal->match->has_secrets) {
        recording->is_marked_secret = true;
        put(recording, TBX_BLOCK_SECRETS, recording->first_tick,
            tbx_span_of("its match has secrets, so only a download with the admin token has the inputs"));
    }
    put(recording, TBX_BLOCK_HASHES, recording->hashed_tick, take_bytes(&recording->hashes));
    put(recording, recording->journal->holds_account ? TBX_BLOCK_ACCOUNT : TBX_BLOCK_JOURNAL,
        recording->first_tick, tbx_journal_take(recording->journal));
}

// The journal goes first, so that wherever a file is cut, all that it shows can be verified.
static void flush(tbx_recording *recording) {
    flush_journal(recording);
    put(recording, recording->showing, recording->shown_tick, take_bytes(&recording->shown));
}

static void start_showing(tbx_recording *recording, tbx_block_type type, int64_t tick) {
    if (recording->showing != type) flush(recording);
    recording->showing = type;
    recording->shown_tick = tick;
}

static void add_message(void *context, tbx_span message) {
    tbx_recording *recording = context;
    tbx_bytes_append(&recording->shown, message.data, message.size);
    recording->keyframe_excess += (recording->showing == TBX_BLOCK_KEYFRAME ? 1 : -1) * (int64_t)message.size;
    if (recording->shown.count >= TBX_FULL_BLOCK) flush(recording);
}

static void record_setup(tbx_link *link, tbx_channel channel, tbx_span message) {
    (void)channel;
    tbx_recording *recording = (tbx_recording *)link;
    recording->setup_bytes += message.size;
    add_message(recording, message);
}

static size_t setup_backlog(tbx_link *link) {
    return ((tbx_recording *)link)->setup_bytes / SETUP_SPEEDUP;
}

tbx_recording *tbx_recording_open(tbx_recorder *recorder, tbx_journal *journal) {
    if (!recorder) return NULL;
    tbx_recording *recording = tbx_alloc(1, sizeof *recording);
    *recording =
        (tbx_recording){{record_setup, setup_backlog}, recorder, recorder->open_stream(recorder), journal};
    journal->on_full = flush_journal;
    journal->context = recording;
    return recording;
}

#define COPY_TEXT(buffer, text) tbx_span_copy(buffer, sizeof(buffer), tbx_span_of(text))

static void put_head(const tbx_recording *recording, const char *round_id, const char *match_code) {
    const tbx_match *match = recording->journal->match;
    tbx_replay_head head = {.server = TBX_VERSION,
                            .round = recording->round,
                            .first_tick = recording->first_tick,
                            .tick_rate = tbx_tick_rate(match->game),
                            .protocol = TBX_PROTOCOL_VERSION,
                            .simulation = TBX_SIMULATION_VERSION};
    COPY_TEXT(head.id, round_id);
    COPY_TEXT(head.match, match_code);
    COPY_TEXT(head.game, match->game->name);
    COPY_TEXT(head.level, match->level->name);
    COPY_TEXT(head.folder, match->game->folder);
    COPY_TEXT(head.digest, match->game->digest);
    char *text = tbx_head_write(&head);
    put(recording, TBX_BLOCK_HEAD, recording->first_tick, tbx_span_of(text));
    free(text);
}

static void begin_file(tbx_recording *recording, const char *round_id, const char *match_code) {
    const tbx_match *match = recording->journal->match;
    recording->is_open = true;
    recording->has_view = recording->is_marked_secret = false;
    recording->state = TBX_LOBBY;
    recording->round = match->round.number;
    recording->first_tick = match->tick - 1;
    recording->snapshots.events.count = 0;
    put_head(recording, round_id, match_code);
    start_showing(recording, TBX_BLOCK_SETUP, recording->first_tick);
    tbx_setup_sender_begin(&recording->setup_sender, match, 1, 0, TBX_SIMULATION_VERSION, &recording->link);
}

static void end_file(tbx_recording *recording) {
    flush(recording);
    put(recording, TBX_BLOCK_END, recording->hashed_tick,
        tbx_span_of(recording->state == TBX_GAME_OVER ? TBX_ENDING_FINISHED : TBX_ENDING_ABANDONED));
    recording->is_open = false;
}

void tbx_recording_close(tbx_recording *recording) {
    if (!recording) return;
    if (recording->is_open) end_file(recording);
    recording->recorder->close_stream(recording->recorder, recording->stream);
    free(recording->journal->records.items);
    *recording->journal = (tbx_journal){0};
    tbx_replay_snapshots_free(&recording->snapshots);
    free(recording->hashes.items);
    free(recording->shown.items);
    free(recording);
}

tbx_replay_mark *tbx_recording_mark(tbx_recording *recording) {
    if (!recording) return NULL;
    tbx_replay_mark *mark = tbx_replay_mark_new();
    flush(recording);
    recording->recorder->mark(recording->recorder, recording->stream, mark);
    return mark;
}

void tbx_recording_resume(tbx_recording *recording, tbx_replay_mark *mark) {
    if (!recording) return;
    tbx_replay_mark *empty = tbx_replay_mark_new();
    recording->recorder->resume(recording->recorder, recording->stream, mark ? mark : empty);
    tbx_replay_mark_release(empty);
}

void tbx_recording_tick(tbx_recording *recording, const char *round_id, const char *match_code) {
    if (!recording || recording->journal->match->failure) return;
    const tbx_match *match = recording->journal->match;
    if (match->tick % tbx_tick_rate(match->game) == 0) flush(recording);
    recording->setup_bytes = 0;
    if (recording->is_open && recording->round != match->round.number) end_file(recording);
    if (!recording->is_open && tbx_match_state(match) != TBX_LOBBY)
        begin_file(recording, round_id, match_code);
    tbx_journal_count_tick(recording->journal);
    if (!recording->is_open) return;

    uint8_t hash[4];
    tbx_put_u32(hash, (uint32_t)tbx_match_hash(match));
    tbx_bytes_append(&recording->hashes, hash, sizeof hash);
    recording->hashed_tick = match->tick - 1;
    tbx_setup_sender_continue(&recording->setup_sender, match, &recording->link);
}

void tbx_recording_event(tbx_recording *recording, tbx_span event) {
    if (recording && recording->is_open)
        tbx_bytes_append(&recording->snapshots.events, event.data, event.size);
}

bool tbx_recording_needs_snapshot(const tbx_recording *recording) {
    return recording && recording->is_open && recording->state != TBX_GAME_OVER &&
           tbx_match_state(recording->journal->match) == TBX_GAME_OVER;
}

static void write_keyframe(tbx_recording *recording, const tbx_replica *replica) {
    start_showing(recording, TBX_BLOCK_KEYFRAME, replica->tick);
    recording->keyframe_at = replica->tick;
    recording->keyframe_excess = 0;
    tbx_replay_snapshots_keyframe(&recording->snapshots, replica, &recording->journal->match->round,
                                  (tbx_snapshot_output){add_message, recording});
}

// Keyframes are rarer in a large world where little happens, so that they at most double the file's size.
static bool is_keyframe_due(const tbx_recording *recording, int64_t tick) {
    int64_t rate = tbx_tick_rate(recording->journal->match->game);
    return tick - recording->keyframe_at >= KEYFRAME_EVERY_S * rate && recording->keyframe_excess <= 0;
}

void tbx_recording_show(tbx_recording *recording, const tbx_replica *replica) {
    if (!recording || !recording->is_open || !recording->setup_sender.done) return;
    const tbx_match *match = recording->journal->match;
    bool is_news = !recording->has_view || recording->state != tbx_match_state(match);
    if (!recording->has_view) write_keyframe(recording, replica);
    recording->has_view = true;
    recording->state = tbx_match_state(match);

    start_showing(recording, TBX_BLOCK_VIEW, replica->tick);
    tbx_replay_snapshots_delta(&recording->snapshots, replica, &match->round,
                               (tbx_snapshot_output){add_message, recording});
    if (is_keyframe_due(recording, replica->tick)) write_keyframe(recording, replica);
    if (is_news) flush(recording); // so that a crash just after a round's end keeps that end
}
