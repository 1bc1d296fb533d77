// Fuzzes replay files: reads, summarises and verifies them, and plays them as the page does. Each step of an
// input is either a block, packed as a server would so that its contents are reached, or damage to the file
// between blocks.
#include "client_checks.h"
#include "core/playback.h"
#include "replay/recorder.h"
#include "replay/summary.h"
#include "replay/verifier.h"
#include "rig.h"

#include <string.h>

// Any other action is a block's type, and its subject the block's tick.
enum { RAW_BYTES, CHECKED_HEADER, OWN_SIGNATURE };
enum { CHECKED_BYTES = 13, MAX_JOURNAL_TICKS = 100, FRAMES_A_BLOCK = 8 };

static tbx_game game;
static z_stream packer;

static void pack_step(void *context, fuzz_step step) {
    tbx_bytes *file = context;
    if (step.action == OWN_SIGNATURE) file->count = 0;
    if (step.action > OWN_SIGNATURE) {
        uint32_t tick = step.subject < 250 ? step.subject : (uint32_t)(int8_t)step.subject;
        tbx_pack_block(&packer, &(tbx_block){step.action, tick, step.bytes}, file);
    } else if (step.action == CHECKED_HEADER && step.bytes.size >= CHECKED_BYTES) {
        uint8_t check[4];
        tbx_put_u32(check, (uint32_t)crc32(0, step.bytes.data, CHECKED_BYTES));
        tbx_bytes_append(file, step.bytes.data, CHECKED_BYTES);
        tbx_bytes_append(file, check, sizeof check);
        tbx_bytes_append(file, step.bytes.data + CHECKED_BYTES, step.bytes.size - CHECKED_BYTES);
    } else {
        tbx_bytes_append(file, step.bytes.data, step.bytes.size);
    }
}

static size_t read_bytes(void *context, void *bytes, size_t size) {
    tbx_span *rest = context;
    if (size > rest->size) size = rest->size;
    if (size > 0) memcpy(bytes, rest->data, size);
    *rest = (tbx_span){rest->data + size, rest->size - size};
    return size;
}

// jansson gives nothing for a text that is not UTF-8, which would leave a hole in the report.
static void check_summary(const tbx_summary *summary) {
    json_t *report = tbx_summary_json(summary);
    REQUIRE(json_object_get(report, "game") && json_object_get(report, "winner"));
    REQUIRE(json_array_size(json_object_get(report, "players")) == summary->players.count);
    REQUIRE(json_array_size(json_object_get(report, "teams")) == summary->teams.count);
    json_decref(report);
}

// The page stops at the first fault.
static bool show(tbx_playback *playback, const tbx_block *block, int64_t first_tick) {
    int64_t last_tick = first_tick + block->tick;
    if (block->type == TBX_BLOCK_SETUP) return tbx_playback_setup(playback, block->bytes);
    if (block->type == TBX_BLOCK_KEYFRAME && !tbx_playback_rewind(playback, last_tick)) return false;
    bool shows = block->type == TBX_BLOCK_KEYFRAME || block->type == TBX_BLOCK_VIEW;
    if (!shows || tbx_client_status(&playback->client) != TBX_CONNECTED) return true;
    tbx_playback_load(playback, block->bytes);
    for (int frame = 0; frame < FRAMES_A_BLOCK; frame++) {
        double time = (double)playback->client.world.tick + 0.5 + frame * frame;
        tbx_playback_result result = tbx_playback_show(playback, time);
        if (result == TBX_PLAYBACK_MALFORMED) return false;
        fuzz_read_client(&playback->client);
        if (result == TBX_PLAYBACK_WANTS_MORE) break;
    }
    return true;
}

// Returns whether the replay can be shown and verifies.
static bool take_blocks(tbx_replay_reader *reader, tbx_summary *summary) {
    tbx_verifier verifier;
    tbx_verifier_init(&verifier, reader->version, &summary->head);
    verifier.player.game = &game;
    tbx_block block;
    tbx_error error;
    tbx_playback playback = {0};
    bool sound = true, shown = true;
    for (int64_t played = 0; sound && tbx_replay_read(reader, &block, &error) == TBX_READ_BLOCK;) {
        // So that ASan sees a read past its end.
        block.bytes.data = tbx_clone(block.bytes.data, block.bytes.size);
        sound = tbx_summary_take(summary, &block, &error) &&
                (played > MAX_JOURNAL_TICKS || tbx_verifier_take(&verifier, &block, &error));
        shown = shown && show(&playback, &block, summary->head.first_tick);
        if (block.type == TBX_BLOCK_JOURNAL) played += verifier.player.ticks_played;
        free((void *)block.bytes.data);
    }
    if (sound) check_summary(summary);
    bool verified =
        sound && !verifier.player.diverged && verifier.checked > 0 && verifier.checked >= summary->ticks;
    tbx_verifier_free(&verifier);
    tbx_playback_free(&playback);
    return shown && verified;
}

static bool verifies(tbx_span steps) {
    tbx_bytes file = {0};
    tbx_pack_signature(&file);
    fuzz_each_step(steps, pack_step, &file);
    tbx_span rest = fuzz_span(&file);
    tbx_replay_reader reader = {read_bytes, &rest};
    tbx_summary summary = {0};
    tbx_block block;
    tbx_error error;
    bool verified = tbx_replay_read(&reader, &block, &error) == TBX_READ_BLOCK &&
                    tbx_head_read(&block, &summary.head, &error) && take_blocks(&reader, &summary);
    tbx_summary_free(&summary);
    tbx_replay_reader_free(&reader);
    free(file.items);
    return verified;
}

// ---- Seeds: the first round of each match in the rig's honest sessions

struct tbx_replay_stream {
    tbx_bytes head, rest; // steps
    bool has_ended;
};

static tbx_replay_stream *open_stream(tbx_recorder *recorder __attribute__((unused))) {
    return tbx_alloc(1, sizeof(tbx_replay_stream));
}

static void put(tbx_recorder *recorder __attribute__((unused)), tbx_replay_stream *stream,
                const tbx_block *block) {
    if (stream->has_ended) return;
    fuzz_add_step(block->type == TBX_BLOCK_HEAD ? &stream->head : &stream->rest,
                  (fuzz_step){(uint8_t)block->type, (uint8_t)block->tick, block->bytes});
    stream->has_ended = block->type == TBX_BLOCK_END;
}

// Without hashes to mismatch, a mutated journal plays to its end.
static void save_journal_alone(tbx_span steps) {
    tbx_bytes seed = {0};
    for (fuzz_step step; fuzz_next_step(&steps, &step);)
        if (step.action == TBX_BLOCK_HEAD || step.action == TBX_BLOCK_JOURNAL) fuzz_add_step(&seed, step);
    fuzz_save_seed(&seed);
}

static void close_stream(tbx_recorder *recorder __attribute__((unused)), tbx_replay_stream *stream) {
    if (stream->head.count > 0) {
        tbx_bytes_append(&stream->head, stream->rest.items, stream->rest.count);
        REQUIRE(verifies(fuzz_span(&stream->head)));
        save_journal_alone(fuzz_span(&stream->head));
        fuzz_save_seed(&stream->head);
    }
    free(stream->rest.items);
    free(stream);
}

void fuzz_set_up(void) {
    game = fuzz_load_game(TBX_FUZZ_GAME);
    tbx_packer_open(&packer);
    rig_play_sessions(&game, &(tbx_recorder){open_stream, put, close_stream}, NULL);

    tbx_bytes seed = {0};
    fuzz_add_step(&seed, (fuzz_step){OWN_SIGNATURE, 0, {(const uint8_t *)"TBXRPLAY\1\0\0", 12}});
    fuzz_add_step(&seed, (fuzz_step){CHECKED_HEADER, 0, {(const uint8_t[24]){'H', [5] = 1, [9] = 8}, 24}});
    fuzz_save_seed(&seed);
}

void fuzz_one(tbx_span input) {
    verifies(input);
}
