// Fuzzes controllers. Any text is the players' controller for a few ticks, in a scene that also carries out
// its spawns, events and crouches. It is played twice, and must do the same both times: a controller that
// could read an address or a clock would not.
#include "fuzz.h"
#include "scenario/scenario.h"

#include <string.h>

static const char SCRIPT[] =
    "{\"players\": [\"a\", \"b\"], \"ticks\": 4, \"steps\": ["
    "{\"tick\": 0, \"player\": \"a\", \"move\": [1, 0], \"aim\": [1, -1], \"buttons\": [\"fire\", "
    "\"crouch\"]},"
    "{\"tick\": 1, \"player\": \"b\", \"move\": [-1, 0], \"buttons\": [\"jump\", \"dash\"]},"
    "{\"tick\": 2, \"player\": \"a\"}]}";

static tbx_game game;
static tbx_scenario scenario;

static tbx_bytes *players_controller(void) {
    return &game.controllers.items[game.kinds.items[TBX_KIND_PLAYER].fields.controller - 1].source;
}

static void keep_line(void *record, const char *line) {
    tbx_bytes_append(record, line, strlen(line));
}

// Records what it prints, and then the outcome.
static bool play(tbx_bytes *record) {
    tbx_error error = {""};
    bool played = tbx_scenario_play(
        &scenario, &game, &(tbx_play_options){.print = keep_line, .context = record}, record, &error);
    // Every failure names the controller, unless the scene as a whole went past a limit.
    if (!played && !strstr(error.text, ".lua:") && !strstr(error.text, "limit"))
        fuzz_fail(error.text, __FILE__, __LINE__);
    return played;
}

void fuzz_set_up(void) {
    game = fuzz_load_game(TBX_FUZZ_CONTROLLED_GAME);
    REQUIRE(tbx_scenario_parse(tbx_span_of(SCRIPT), "script", tbx_scenario_limits_of(&game), &scenario,
                               &(tbx_error){""}));
    tbx_bytes record = {0};
    REQUIRE(play(&record));
    free(record.items);
    fuzz_save_seed(players_controller());
}

void fuzz_one(tbx_span input) {
    tbx_bytes *source = players_controller(), first = {0}, second = {0};
    // An exact allocation, so that ASan sees a read past the end.
    *source = (tbx_bytes){tbx_clone(input.data, input.size), input.size};
    if (play(&first) && play(&second)) REQUIRE(fuzz_same(fuzz_span(&first), fuzz_span(&second)));
    free(source->items);
    source->items = NULL;
    free(first.items);
    free(second.items);
}
