// Fuzzes `simulate`'s scenarios. One that parses is played in the first game that it suits, and must produce
// JSON.
#include "fuzz.h"
#include "scenario/scenario.h"

#include <jansson.h>
#include <string.h>

enum { MAX_TICKS = 40 };

static const char *const folders[] = {TBX_FUZZ_GAME, TBX_BUNDLED_GAMES "/shooter"};
static tbx_game games[TBX_COUNT(folders)];

static void check_line(void *context __attribute__((unused)), const char *line) {
    REQUIRE(strlen(line) < 1 << 16);
}

static void check_outcome(const tbx_bytes *text) {
    json_error_t error;
    json_t *outcome = json_loadb((const char *)text->items, text->count, JSON_ALLOW_NUL, &error);
    if (outcome) {
        REQUIRE(json_integer_value(json_object_get(outcome, "event_count")) ==
                (json_int_t)json_array_size(json_object_get(outcome, "events")));
    } else if (json_error_code(&error) != json_error_null_byte_in_key) { // JSON, but not to jansson
        fuzz_fail(error.text, __FILE__, __LINE__);
    }
    json_decref(outcome);
}

static bool try_script(tbx_span text, const tbx_game *game) {
    tbx_scenario script = {0};
    tbx_bytes outcome = {0};
    tbx_error error = {""};
    bool parsed = tbx_scenario_parse(text, "fuzzed.json", tbx_scenario_limits_of(game), &script, &error);
    if (script.ticks > MAX_TICKS) script.ticks = MAX_TICKS;
    if (parsed &&
        tbx_scenario_play(&script, game, &(tbx_play_options){.print = check_line}, &outcome, &error))
        check_outcome(&outcome);
    else if (!strstr(error.text, "fuzzed.json")) // these games' rules accept any input
        fuzz_fail(error.text, __FILE__, __LINE__);
    free(outcome.items);
    tbx_scenario_free(&script);
    return parsed;
}

void fuzz_set_up(void) {
    for (size_t index = 0; index < TBX_COUNT(games); index++) games[index] = fuzz_load_game(folders[index]);
}

void fuzz_one(tbx_span input) {
    // The load tester reads it before it knows the game.
    tbx_scenario script;
    tbx_scenario_parse(input, "fuzzed.json", (tbx_scenario_limits){0}, &script, &(tbx_error){""});
    tbx_scenario_free(&script);
    for (size_t index = 0; index < TBX_COUNT(games); index++)
        if (try_script(input, &games[index])) return;
}
