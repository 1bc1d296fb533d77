// `tickbox simulate` without the rest of the server, so that it builds quickly: play_script GAME SCRIPT.json
#include "game/files/files.h"
#include "scenario/scenario.h"

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    tbx_game game;
    tbx_scenario script = {0};
    tbx_bytes text = {0}, outcome = {0};
    tbx_error error;
    bool sound = tbx_game_load(argv[1], &game, &error) && tbx_file_read(argv[2], 1 << 20, &text, &error) &&
                 tbx_scenario_parse((tbx_span){text.items, text.count}, argv[2], &game, &script, &error) &&
                 tbx_scenario_play(&script, &game, false, NULL, &outcome, &error);
    if (sound)
        fwrite(outcome.items, 1, outcome.count, stdout);
    else
        fprintf(stderr, "%s\n", error.text);
    free(outcome.items);
    free(text.items);
    tbx_scenario_free(&script);
    tbx_game_free(&game);
    return !sound;
}
