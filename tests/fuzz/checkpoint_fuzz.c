// Fuzzes a match's image, past its file's checksums. The first byte picks the game. A match that is accepted
// must be able to play on, be shown, and lose its players.
#include "checkpoint/match_image.h"
#include "fuzz.h"
#include "replication/replica.h"

static const char *const FOLDERS[] = {TBX_FUZZ_GAME, TBX_FUZZ_CONTROLLED_GAME,
                                      TBX_FUZZ_GAME "/../../samples/checkpoint-1/game"};
static tbx_game games[TBX_COUNT(FOLDERS)];

static void play(tbx_match *match, int ticks) {
    tbx_replica replica = {0};
    for (; ticks > 0 && !match->failure; ticks--) {
        tbx_match_tick(match);
        if (!match->failure) tbx_replica_update(&replica, match, &match->round);
        tbx_events_clear(&match->events);
    }
    tbx_replica_free(&replica);
}

void fuzz_set_up(void) {
    for (size_t index = 0; index < TBX_COUNT(games); index++) {
        games[index] = fuzz_load_game(FOLDERS[index]);
        tbx_match *match = tbx_match_start(&games[index], &(tbx_match_options){1});
        tbx_match_join(match, &(tbx_joiner){"Ann"})->input = (tbx_input){INT16_MAX, .buttons = 1};
        tbx_match_join(match, &(tbx_joiner){"Bot", .is_bot = true});
        for (int stage = 0; stage < 3; stage++) {
            tbx_bytes seed = {0};
            play(match, stage ? 62 : 2); // the sample holds a coroutine in ticks 10 to 30 of each second
            TBX_PUSH(&seed, (uint8_t)index);
            REQUIRE(tbx_match_write_image(match, &seed, &(tbx_error){0}));
            fuzz_save_seed(&seed);
            free(seed.items);
        }
        tbx_match_free(match);
    }
}

void fuzz_one(tbx_span input) {
    if (input.size == 0) return;
    tbx_match *match = tbx_match_from_image(&games[input.data[0] % TBX_COUNT(games)], &(tbx_match_options){0},
                                            (tbx_span){input.data + 1, input.size - 1}, &(tbx_error){0});
    if (!match) return;
    play(match, 4);
    while (match->players.count) tbx_match_leave(match, match->players.items[0]);
    play(match, 1);
    tbx_match_free(match);
}
