// `tickbox simulate` without the rest of the server, so that it builds quickly: play_script GAME SCRIPT.json
// SIMULATION_VERSION.
// After the outcome it prints one more line: a hash of the state at every tick.
#include "files/files.h"
#include "match/hash.h"
#include "scenario/scenario.h"

#include <inttypes.h>
#include <stdio.h>

static void add_tick(void *context, const tbx_match *match) {
    uint64_t *hash = context;
    *hash = tbx_hash(*hash, tbx_match_hash(match));
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    tbx_game game;
    tbx_scenario script = {0};
    tbx_bytes text = {0}, outcome = {0};
    tbx_error error;
    uint64_t hash = 0;
    const tbx_play_options options = {
        .after_tick = add_tick, .context = &hash, .simulation = (int)strtol(argv[3], NULL, 10)};
    bool sound = tbx_game_load(argv[1], &game, &error) && tbx_file_read(argv[2], 1 << 20, &text, &error) &&
                 tbx_scenario_parse((tbx_span){text.items, text.count}, argv[2],
                                    tbx_scenario_limits_of(&game), &script, &error) &&
                 tbx_scenario_play(&script, &game, &options, &outcome, &error);
    if (sound)
        printf("%.*s%016" PRIx64 "\n", (int)outcome.count, outcome.items, hash);
    else
        fprintf(stderr, "%s\n", error.text);
    free(outcome.items);
    free(text.items);
    tbx_scenario_free(&script);
    tbx_game_free(&game);
    return !sound;
}
