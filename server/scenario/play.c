// Playing a script through a match.
#include "rules/rules.h"
#include "scenario/outcome.h"
#include "scenario/scenario.h"
#include "wire/control.h"

enum { MAX_EVENT_BYTES = 1 << 30 };

typedef struct {
    const tbx_scenario *scenario;
    tbx_match *match;
    tbx_player **players; // as the script lists them; NULL while one is not in the match
    bool summary;
    tbx_bytes events;
    size_t event_count;
} playing;

static void refuse(playing *play, size_t place, const char *reason) {
    tbx_error error;
    tbx_error_set(&error, "%s: \"%s\" %s", play->scenario->file, play->scenario->players.items[place].name,
                  reason);
    tbx_match_fail(play->match, error.text);
}

static void join(playing *play, size_t place) {
    const tbx_scenario_player *player = &play->scenario->players.items[place];
    tbx_match *match = play->match;
    tbx_joiner joiner = {player->name, {player->options.items, player->options.count}, player->is_bot};
    if ((int64_t)match->players.count == match->game->settings.players.max)
        refuse(play, place, "joins past the game's limit, players.max");
    else if (!(play->players[place] = tbx_match_join(match, &joiner)))
        refuse(play, place, "joins past the limit of 65536 entities");
}

static void take_step(playing *play, const tbx_scenario_step *step) {
    if (step->action == TBX_ACTION_REQUEST) {
        tbx_match_request(play->match, step->state);
        return;
    }
    tbx_player *player = play->players[step->player];
    if (step->action == TBX_ACTION_JOIN) {
        join(play, step->player);
    } else if (!player) {
        refuse(play, step->player, "has a step, and is not in the match");
    } else if (step->action == TBX_ACTION_LEAVE) {
        tbx_match_leave(play->match, player);
        play->players[step->player] = NULL;
    } else if (step->action == TBX_ACTION_MESSAGE) {
        tbx_match_message(play->match, player, tbx_span_of(step->message),
                          (tbx_span){step->data.items, step->data.count});
    } else {
        player->input = step->input;
    }
}

// The script starts in `playing` with its players there, so getting there is no part of the outcome.
static void collect_events(playing *play, bool setting_up) {
    TBX_EACH (tbx_event, event, &play->match->events.list) {
        if (setting_up && (event->type == TBX_ON_STATE || event->type == TBX_ON_JOIN)) continue;
        play->event_count++;
        if (!play->summary) tbx_describe_event(&play->events, play->match, event);
    }
    tbx_events_clear(&play->match->events);
    if (play->events.count > MAX_EVENT_BYTES)
        tbx_match_fail(play->match, "the events are past the limit of 1 GiB: use --summary");
}

bool tbx_scenario_play(const tbx_scenario *scenario, const tbx_game *game, bool summary,
                       void (*print)(void *context, const char *line), tbx_bytes *json, tbx_error *error) {
    tbx_match *match = tbx_match_start(game, &(tbx_match_options){.seed = scenario->seed, .print = print});
    playing play = {scenario, match, tbx_alloc(scenario->players.count, sizeof(tbx_player *)), summary};
    for (size_t place = 0; place < scenario->players.count && !match->failure; place++)
        if (scenario->players.items[place].joins_at == TBX_NONE) join(&play, place);
    tbx_match_skip_to_playing(match);
    collect_events(&play, true);

    int64_t tick = 0;
    for (size_t next = 0; !match->failure && match->tick < scenario->ticks;) {
        tick = match->tick;
        while (next < scenario->steps.count && scenario->steps.items[next].tick == tick)
            take_step(&play, &scenario->steps.items[next++]);
        tbx_match_tick(match);
        collect_events(&play, false);
    }
    bool sound =
        !match->failure || TBX_FAIL(error, "at tick %lld: %s", (long long)tick, match->failure->text);
    if (sound) tbx_describe_outcome(json, match, summary ? NULL : &play.events, play.event_count);
    tbx_match_free(match);
    free(play.events.items);
    free(play.players);
    return sound;
}
