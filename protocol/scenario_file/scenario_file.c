// Reads and checks a scenario.
#include "scenario_file/scenario_file.h"

#include "files/files.h"
#include "motion/steer.h"
#include "scenario_file/json.h"
#include "text/printable.h"
#include "text/suggestions.h"
#include "wire/saved_value.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_TICKS = 100 * 1000 * 1000, MAX_FILE_BYTES = 64 << 20, BUTTON_BITS = 32 };

typedef struct {
    tbx_scenario_limits limits;
    tbx_scenario *scenario;
    tbx_error *error;
    json_t *player_places; // by name
    int64_t starters;      // players who are there from the first tick
} parsing;

static int find_among(const char *what, const char *wanted, const char *const *names, size_t count,
                      tbx_error *error) {
    tbx_suggestion suggestion = {wanted};
    int place = tbx_find_or_suggest(&suggestion, names, count);
    if (place >= 0) return place;
    tbx_error_set(error, "unknown %s \"%.80s\"%s", what, wanted, tbx_suggestion_hint(&suggestion).text);
    return -1;
}

static bool check_keys(json_t *object, const char *const *names, size_t count, tbx_error *error) {
    const char *key;
    json_t *value;
    if (!json_is_object(object)) return TBX_FAIL(error, "expected an object");
    json_object_foreach(object, key, value) if (find_among("key", key, names, count, error) < 0) return false;
    return true;
}

static bool read_whole(json_t *object, const char *key, int64_t highest, int64_t *out, tbx_error *error) {
    json_t *value = json_object_get(object, key);
    double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number > (double)highest || number != floor(number))
        return TBX_FAIL(error, "%s: expected a whole number from 0 to %lld", key, (long long)highest);
    *out = (int64_t)number;
    return true;
}

static bool read_name(json_t *value, const char *key, char **out, tbx_error *error) {
    size_t size = json_string_length(value);
    if (size == 0 || size > TBX_MAX_NAME || !tbx_is_printable(json_string_value(value), size))
        return TBX_FAIL(error, "%s: expected printable text of 1 to %d bytes", key, TBX_MAX_NAME);
    *out = tbx_clone_text(json_string_value(value));
    return true;
}

static bool read_data(json_t *object, const char *key, tbx_bytes *out, tbx_error *error) {
    uint8_t buffer[TBX_MAX_CLIENT_DATA];
    tbx_writer writer = TBX_WRITER(buffer);
    if (json_object_get(object, key)) tbx_json_pack(json_object_get(object, key), &writer);
    tbx_bytes_assign(out, buffer, writer.size);
    return !writer.overflowed ||
           TBX_FAIL(error, "%s: past the limit of %d bytes, packed", key, TBX_MAX_CLIENT_DATA);
}

static bool read_account(json_t *item, tbx_scenario_player *player, tbx_error *error) {
    json_t *account = json_object_get(item, "account"), *saved = json_object_get(item, "saved");
    size_t size = json_string_length(account);
    if (account && (size == 0 || size > TBX_MAX_LABEL || !tbx_is_printable(json_string_value(account), size)))
        return TBX_FAIL(error, "account: expected printable text of 1 to %d bytes", TBX_MAX_LABEL);
    if (account) player->account = tbx_clone_text(json_string_value(account));
    return !saved || tbx_saved_from_json(saved, &player->saved, error);
}

static bool read_player(parsing *parse, json_t *item) {
    static const char *const keys[] = {"name", "options", "bot", "joins", "account", "saved"};
    tbx_scenario *scenario = parse->scenario;
    tbx_error *error = parse->error;
    TBX_PUSH(&scenario->players,
             (tbx_scenario_player){.joins_at = -1, .is_bot = json_is_true(json_object_get(item, "bot"))});
    size_t place = scenario->players.count - 1;
    tbx_scenario_player *player = &scenario->players.items[place];
    if (json_is_object(item) && !check_keys(item, keys, TBX_COUNT(keys), error)) return false;
    if (json_object_get(item, "bot") && !json_is_boolean(json_object_get(item, "bot")))
        return TBX_FAIL(error, "bot: expected true or false");
    if (!read_name(json_is_object(item) ? json_object_get(item, "name") : item, "name", &player->name, error))
        return false;
    if (json_object_get(parse->player_places, player->name))
        return TBX_FAIL(error, "\"%s\" is listed twice", player->name);
    json_object_set_new(parse->player_places, player->name, json_integer((json_int_t)place));
    if (json_object_get(item, "joins")) {
        if (!read_whole(item, "joins", MAX_TICKS, &player->joins_at, error)) return false;
        TBX_PUSH(&scenario->steps,
                 (tbx_scenario_step){player->joins_at, scenario->steps.count, TBX_ACTION_JOIN, place});
    }
    if (player->joins_at < 0 && parse->limits.max_players && ++parse->starters > parse->limits.max_players)
        return TBX_FAIL(error, "past the game's limit, players.max, of %d", (int)parse->limits.max_players);
    return read_data(item, "options", &player->options, error) && read_account(item, player, error);
}

static bool read_stick(json_t *step, const char *key, int16_t *x, int16_t *y, tbx_error *error) {
    json_t *stick = json_object_get(step, key);
    if (!stick) return true;
    if (json_array_size(stick) != 2 || !json_is_number(json_array_get(stick, 0)) ||
        !json_is_number(json_array_get(stick, 1)))
        return TBX_FAIL(error, "%s: expected two numbers, such as [1, 0]", key);
    tbx_pack_stick(json_number_value(json_array_get(stick, 0)), json_number_value(json_array_get(stick, 1)),
                   x, y);
    return true;
}

// Where the game's buttons are not known, each new name takes the next bit.
static int find_button(parsing *parse, json_t *button) {
    tbx_texts *names = &parse->scenario->buttons;
    int place = find_among("button", json_string_value(button), (const char *const *)names->items,
                           names->count, parse->error);
    if (place >= 0 || parse->limits.buttons || names->count == BUTTON_BITS) return place;
    char *name;
    if (!read_name(button, "buttons", &name, parse->error)) return -1;
    TBX_PUSH(names, name);
    return (int)names->count - 1;
}

static bool read_input(parsing *parse, json_t *step, tbx_input *input) {
    json_t *buttons = json_object_get(step, "buttons"), *button;
    size_t index;
    if (buttons && !json_is_array(buttons))
        return TBX_FAIL(parse->error, "buttons: expected a list of names");
    json_array_foreach(buttons, index, button) {
        if (!json_is_string(button)) return TBX_FAIL(parse->error, "buttons: expected a list of names");
        int place = find_button(parse, button);
        if (place < 0) return false;
        input->buttons |= 1U << place;
    }
    int64_t lag = 0;
    if (json_object_get(step, "lag") && !read_whole(step, "lag", UINT16_MAX, &lag, parse->error))
        return false;
    input->view_lag = (uint16_t)lag;
    return read_stick(step, "move", &input->move_x, &input->move_y, parse->error) &&
           read_stick(step, "aim", &input->aim_x, &input->aim_y, parse->error);
}

static bool read_request(json_t *item, tbx_scenario_step *step, tbx_error *error) {
    const char *name = json_string_value(json_object_get(item, "request"));
    if (!name) return TBX_FAIL(error, "request: expected the name of a state");
    int state = find_among("state", name, tbx_state_names, TBX_STATE_COUNT, error);
    step->state = state < 0 ? TBX_LOBBY : (tbx_state)state;
    return state >= 0;
}

static bool read_step(parsing *parse, json_t *item) {
    static const char *const keys[] = {"tick", "player",  "move", "aim",   "buttons",
                                       "lag",  "message", "data", "leave", "request"};
    tbx_scenario *scenario = parse->scenario;
    tbx_error *error = parse->error;
    TBX_PUSH(&scenario->steps, (tbx_scenario_step){.listed_at = scenario->steps.count});
    tbx_scenario_step *step = &scenario->steps.items[scenario->steps.count - 1];
    if (!check_keys(item, keys, TBX_COUNT(keys), error) ||
        !read_whole(item, "tick", MAX_TICKS, &step->tick, error))
        return false;

    size_t others = json_object_size(item) - 1;
    if (json_object_get(item, "request")) {
        step->action = TBX_ACTION_REQUEST;
        return others == 1 ? read_request(item, step, error)
                           : TBX_FAIL(error, "expected a request in a step of its own");
    }
    const char *name = json_string_value(json_object_get(item, "player"));
    if (!name) return TBX_FAIL(error, "expected a player or a request");
    if (!json_object_get(parse->player_places, name))
        return TBX_FAIL(error, "player: \"%.80s\" is not among the players", name);
    step->player = (size_t)json_integer_value(json_object_get(parse->player_places, name));
    others -= json_object_get(item, "data") != NULL;
    if (json_object_get(item, "leave")) {
        step->action = TBX_ACTION_LEAVE;
        return (others == 2 && json_is_true(json_object_get(item, "leave"))) ||
               TBX_FAIL(error, "expected \"leave\": true in a step of its own");
    }
    if (!json_object_get(item, "message") && !json_object_get(item, "data"))
        return read_input(parse, item, &step->input);
    step->action = TBX_ACTION_MESSAGE;
    if (!read_name(json_object_get(item, "message"), "message", &step->message, error)) return false;
    return others == 2 ? read_data(item, "data", &step->data, error)
                       : TBX_FAIL(error, "expected a message in a step of its own");
}

static bool read_each(parsing *parse, json_t *root, const char *key,
                      bool (*read)(parsing *parse, json_t *item)) {
    json_t *list = json_object_get(root, key), *item;
    size_t index;
    if (list && !json_is_array(list)) return TBX_FAIL(parse->error, "%s: expected a list", key);
    json_array_foreach(list, index, item) {
        if (!read(parse, item)) return TBX_FAIL(parse->error, "%s[%zu]: %s", key, index, parse->error->text);
    }
    return true;
}

static int by_tick(const void *first, const void *second) {
    const tbx_scenario_step *a = first, *b = second;
    return a->tick != b->tick ? TBX_ORDER(a->tick, b->tick) : TBX_ORDER(a->listed_at, b->listed_at);
}

static bool read_scenario(parsing *parse, json_t *root) {
    static const char *const keys[] = {"players", "ticks", "steps", "seed"};
    tbx_scenario *scenario = parse->scenario;
    if (!check_keys(root, keys, TBX_COUNT(keys), parse->error) ||
        !read_whole(root, "ticks", MAX_TICKS, &scenario->ticks, parse->error))
        return false;
    if (json_object_get(root, "seed") &&
        !read_whole(root, "seed", INT64_C(1) << 53, &scenario->seed, parse->error))
        return false;
    if (!read_each(parse, root, "players", read_player) || !read_each(parse, root, "steps", read_step))
        return false;
    TBX_SORT(&scenario->steps, by_tick);
    return true;
}

bool tbx_scenario_parse(tbx_span json, const char *file, tbx_scenario_limits limits, tbx_scenario *scenario,
                        tbx_error *error) {
    *scenario = (tbx_scenario){.file = file};
    json_error_t syntax;
    json_t *root = json_loadb((const char *)json.data, json.size, JSON_REJECT_DUPLICATES, &syntax);
    if (!root) {
        tbx_make_printable(syntax.text);
        return TBX_FAIL(error, "%s:%d: expected JSON: %s", file, syntax.line, syntax.text);
    }
    if (limits.buttons)
        TBX_EACH (char *const, name, limits.buttons) TBX_PUSH(&scenario->buttons, tbx_clone_text(*name));
    parsing parse = {limits, scenario, error, json_object()};
    bool sound = read_scenario(&parse, root);
    if (!sound) {
        tbx_make_printable(error->text);
        tbx_error_set(error, "%s: %s", file, error->text);
    }
    json_decref(parse.player_places);
    json_decref(root);
    return sound;
}

bool tbx_scenario_read(const char *path, tbx_scenario_limits limits, tbx_scenario *scenario,
                       tbx_error *error) {
    *scenario = (tbx_scenario){0};
    tbx_bytes text = {0};
    bool sound = tbx_stream_read(path, MAX_FILE_BYTES, &text, error) &&
                 tbx_scenario_parse((tbx_span){text.items, text.count}, path, limits, scenario, error);
    free(text.items);
    return sound;
}

void tbx_scenario_free(tbx_scenario *scenario) {
    tbx_texts_free(&scenario->buttons);
    TBX_EACH (tbx_scenario_player, player, &scenario->players) {
        free(player->name);
        free(player->options.items);
        free(player->account);
        free(player->saved.items);
    }
    TBX_EACH (tbx_scenario_step, step, &scenario->steps) {
        free(step->message);
        free(step->data.items);
    }
    free(scenario->players.items);
    free(scenario->steps.items);
}
