// `tickbox replay`.
#include "cli/replay.h"
#include "cli/commands.h"
#include "replay/summary.h"
#include "replay/verifier.h"
#include "text/printable.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    bool verifying;
    const char *given_game;
    tbx_replay_reader reader;
    tbx_summary summary;
    tbx_game game;
    tbx_verifier verifier;
} replay_reading;

static size_t read_bytes(void *file, void *bytes, size_t size) {
    return fread(bytes, 1, size, file);
}

static bool is_recorded_game(const replay_reading *replay) {
    return strcmp(replay->game.digest, replay->summary.head.digest) == 0;
}

static bool load_game(replay_reading *replay, const char *given, tbx_error *error) {
    tbx_game_free(&replay->game);
    char *folder = tbx_find_game(given, error);
    bool loaded = folder && tbx_game_load(folder, &replay->game, error);
    free(folder);
    return loaded;
}

// The game may be where it was recorded, or have its name here. Failing the same game, the first will do.
static bool find_game(replay_reading *replay, tbx_error *error) {
    if (replay->given_game) return load_game(replay, replay->given_game, error);
    const tbx_replay_head *head = &replay->summary.head;
    const char *places[] = {head->folder, head->game}, *other = NULL;
    for (size_t index = 0; index < TBX_COUNT(places); index++) {
        if (!load_game(replay, places[index], error)) continue;
        if (is_recorded_game(replay)) return true;
        if (!other) other = places[index];
    }
    if (other) return load_game(replay, other, error);
    return TBX_FAIL(
        error, "the game \"%s\" does not load from %s, where it was recorded: give its folder with --game",
        head->game, head->folder);
}

static bool take_block(replay_reading *replay, const tbx_block *block, tbx_error *error) {
    if (!tbx_summary_take(&replay->summary, block, error)) return false;
    if (!replay->verifying) return true;
    if (tbx_is_journal_block(block->type) && !replay->verifier.player.game) {
        if (!find_game(replay, error)) return false;
        replay->verifier.player.game = &replay->game;
    }
    return tbx_verifier_take(&replay->verifier, block, error);
}

static bool read_blocks(replay_reading *replay, tbx_error *error) {
    tbx_block block;
    tbx_read_result result = tbx_replay_read(&replay->reader, &block, error);
    if (result == TBX_READ_NO_MORE) return TBX_FAIL(error, "cut off before the end of its head");
    if (result == TBX_READ_FAILED || !tbx_head_read(&block, &replay->summary.head, error)) return false;
    tbx_verifier_init(&replay->verifier, replay->reader.version, &replay->summary.head);
    while ((result = tbx_replay_read(&replay->reader, &block, error)) == TBX_READ_BLOCK)
        if (!take_block(replay, &block, error)) return false;
    return result == TBX_READ_NO_MORE;
}

static bool read_file(replay_reading *replay, const char *path, tbx_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) return TBX_FAIL(error, "%s: %s", path, strerror(errno));
    replay->reader = (tbx_replay_reader){read_bytes, file};
    bool sound = read_blocks(replay, error);
    if (ferror(file)) sound = TBX_FAIL(error, "%s", strerror(errno));
    fclose(file);
    return sound || TBX_FAIL(error, "%s: %s", path, error->text);
}

// Whether every tick that the file shows came out as it was recorded; else why not.
static bool judge(const replay_reading *replay, tbx_error *why) {
    const tbx_summary *summary = &replay->summary;
    const tbx_verifier *verifier = &replay->verifier;
    int64_t into = verifier->player.diverged_at - summary->head.first_tick;
    if (summary->no_journal[0]) return TBX_FAIL(why, "it cannot be verified: %s", summary->no_journal);
    if (verifier->player.diverged && into > 0)
        return TBX_FAIL(why, "tick %lld is the first that differs, %.2f s into the replay: %s",
                        (long long)verifier->player.diverged_at,
                        (double)into / (double)summary->head.tick_rate, verifier->player.reason.text);
    if (verifier->player.diverged)
        return TBX_FAIL(why, "tick %lld differs, by the replay's start, and so may have an earlier one: %s",
                        (long long)verifier->player.diverged_at, verifier->player.reason.text);
    if (verifier->checked == 0) return TBX_FAIL(why, "it is cut off before its first tick");
    return verifier->checked >= summary->ticks ||
           TBX_FAIL(why, "its journal stops after %lld of the %lld ticks that it shows",
                    (long long)verifier->checked, (long long)summary->ticks);
}

static json_t *verification_json(const replay_reading *replay, bool verified, const tbx_error *why) {
    const tbx_verifier *verifier = &replay->verifier;
    return json_pack(
        "{sb sI so so ss?}", "verified", verified, "ticks", (json_int_t)verifier->checked, "first_difference",
        verifier->player.diverged ? json_integer(verifier->player.diverged_at) : json_null(), "same_game",
        verifier->player.game ? json_boolean(is_recorded_game(replay)) : json_null(), "reason",
        verified ? NULL : why->text);
}

static void warn_of_differences(const replay_reading *replay, bool verified) {
    const tbx_replay_head *head = &replay->summary.head;
    if (replay->verifier.player.game && !is_recorded_game(replay))
        fprintf(stderr, "warning: %s is not the recorded game: its files have the digest %s, and not %s\n",
                replay->game.file, replay->game.digest, head->digest);
    if (!verified && replay->verifier.player.diverged && strcmp(head->server, TBX_VERSION) != 0)
        fprintf(stderr, "warning: Tickbox %s recorded it, and this is %s\n", head->server, TBX_VERSION);
    if (!verified && replay->verifier.player.diverged && head->simulation > TBX_SIMULATION_VERSION)
        fprintf(stderr,
                "warning: it was recorded with simulation version %lld, and this Tickbox has up to %d\n",
                (long long)head->simulation, TBX_SIMULATION_VERSION);
}

static bool report(const replay_reading *replay, const char *path, bool as_json, tbx_error *error) {
    json_t *summary = tbx_summary_json(&replay->summary);
    json_object_set_new(summary, "format", json_integer(replay->reader.version));
    bool sound = !replay->verifying || judge(replay, error);
    if (!sound) tbx_make_printable(error->text);
    if (replay->verifying)
        json_object_set_new(summary, "verification", verification_json(replay, sound, error));
    warn_of_differences(replay, sound);
    if (as_json) {
        json_dumpf(summary, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        putchar('\n');
    } else {
        tbx_replay_print(summary);
    }
    json_decref(summary);
    fflush(stdout); // before the verdict, which goes to stderr
    return sound || TBX_FAIL(error, "%s: %s", path, error->text);
}

int tbx_replay_command(int argc, char **argv) {
    bool as_json = false;
    replay_reading replay = {0};
    const tbx_flag flags[] = {
        {"json", NULL, "Print the summary as JSON", .on = &as_json},
        {"verify", NULL, "Simulate the recorded inputs again, and compare each tick's hash",
         .on = &replay.verifying},
        {"game", "GAME", "Verify with this folder or bundled game, not the one that the file names",
         .text = &replay.given_game},
    };
    const tbx_command command = {
        "tickbox replay",
        "FILE",
        "Summarises a round that `serve --data` recorded. To watch it, drop the file on\n"
        "any server's page.",
        1,
        flags,
        TBX_COUNT(flags)};
    int status;
    char **operands = tbx_parse_flags(&command, argc, argv, &status);
    if (!operands) return status;

    tbx_error error;
    bool sound = read_file(&replay, operands[0], &error) && report(&replay, operands[0], as_json, &error);
    tbx_verifier_free(&replay.verifier);
    tbx_game_free(&replay.game);
    tbx_summary_free(&replay.summary);
    tbx_replay_reader_free(&replay.reader);
    return sound ? TBX_EXIT_DONE : tbx_print_error(&error);
}
