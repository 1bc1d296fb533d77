#include "load/script.h"

#include "core/client.h"
#include "text/suggestions.h"

bool tbx_load_script_read(const char *path, tbx_load_script *script, tbx_error *error) {
    tbx_scenario *scenario = &script->scenario;
    if (!tbx_scenario_read(path, (tbx_scenario_limits){0}, scenario, error)) return false;
    if (scenario->ticks == 0)
        return TBX_FAIL(error, "%s: ticks: expected at least 1, since the script repeats", path);
    size_t *role_of = tbx_alloc(scenario->players.count, sizeof *role_of);
    TBX_EACH (const tbx_scenario_player, player, &scenario->players) {
        role_of[player - scenario->players.items] = script->roles.count;
        if (!player->is_bot)
            TBX_PUSH(&script->roles, (tbx_script_role){{player->options.items, player->options.count}});
    }
    TBX_EACH (const tbx_scenario_step, step, &scenario->steps) {
        bool is_played = step->action == TBX_ACTION_INPUT || step->action == TBX_ACTION_MESSAGE;
        if (is_played && !scenario->players.items[step->player].is_bot)
            TBX_PUSH(&script->roles.items[role_of[step->player]].steps, step);
    }
    free(role_of);
    return script->roles.count > 0 || TBX_FAIL(error, "%s: players: expected one that is not a bot", path);
}

void tbx_load_script_free(tbx_load_script *script) {
    TBX_EACH (tbx_script_role, role, &script->roles) free(role->steps.items);
    free(script->roles.items);
    tbx_scenario_free(&script->scenario);
}

tbx_script_cursor tbx_script_cursor_for(const tbx_load_script *script, size_t player) {
    return (tbx_script_cursor){&script->scenario, &script->roles.items[player % script->roles.count]};
}

static void refuse_button(const tbx_scenario *scenario, tbx_client *client, const char *name) {
    tbx_suggestion suggestion = {name};
    const char *known;
    for (size_t index = 0; (known = tbx_client_button_name(client, index)); index++)
        tbx_suggestion_consider(&suggestion, known);
    tbx_connection_close(client, "bad_request", "%s: unknown button \"%s\"%s", scenario->file, name,
                         tbx_suggestion_hint(&suggestion).text);
}

static void hold(const tbx_scenario *scenario, tbx_client *client, const tbx_input *input) {
    const double one = (double)TBX_ONE;
    tbx_client_move(client, input->move_x / one, input->move_y / one);
    tbx_client_aim(client, input->aim_x / one, input->aim_y / one);
    for (size_t bit = 0; bit < scenario->buttons.count; bit++) {
        if (tbx_client_button(client, scenario->buttons.items[bit], input->buttons >> bit & 1)) continue;
        refuse_button(scenario, client, scenario->buttons.items[bit]);
        return;
    }
}

static const tbx_input no_input;

// Only a tick's last input is held, so that a button which stays down as the script repeats is not pressed
// again.
static void play_tick(tbx_script_cursor *cursor, tbx_client *client) {
    int64_t tick = cursor->ticks_played++ % cursor->scenario->ticks;
    const tbx_input *input = tick == 0 ? &no_input : NULL;
    if (tick == 0) cursor->next_step = 0;
    for (; cursor->next_step < cursor->role->steps.count; cursor->next_step++) {
        const tbx_scenario_step *step = cursor->role->steps.items[cursor->next_step];
        if (step->tick != tick) break;
        if (step->action == TBX_ACTION_INPUT)
            input = &step->input;
        else
            tbx_client_send(client, step->message, (tbx_data){step->data.items, step->data.count});
    }
    if (input) hold(cursor->scenario, client, input);
}

void tbx_script_cursor_play(tbx_script_cursor *cursor, tbx_client *client) {
    if (tbx_client_status(client) != TBX_CONNECTED) return;
    const tbx_match_info *match = tbx_client_match(client);
    int64_t tick = client->input_clock.newest + 1;
    bool in_round = match->state == TBX_STATE_PLAYING || match->state == TBX_STATE_PAUSED;
    if (!in_round || match->round != cursor->round || tick < cursor->first_tick) cursor->started = false;
    if (!cursor->started) {
        // Until the clocks are in sync, the server would get the inputs late.
        if (!in_round || !tbx_input_clock_in_sync(&client->input_clock)) {
            hold(cursor->scenario, client, &no_input);
            return;
        }
        *cursor = (tbx_script_cursor){cursor->scenario, cursor->role, true, match->round, tick};
    }
    while (cursor->first_tick + cursor->ticks_played <= tick) play_tick(cursor, client);
}
