// Playing a scenario. It enters the match through a journal, as clients' inputs do on a server.
#include "journal/journal.h"
#include "scenario/outcome.h"
#include "scenario/scenario.h"
#include "wire/control.h"

enum { MAX_EVENT_BYTES = 1 << 30 };

typedef struct {
    const tbx_scenario *scenario;
    tbx_journal journal;
    tbx_player **players; // in the scenario's order; NULL while one is not in the match
    bool summary;
    tbx_bytes events, leavers;
    size_t event_count;
} playing;

static void refuse(playing *play, size_t place, const char *reason) {
    tbx_error error;
    tbx_error_set(&error, "%s: \"%s\" %s", play->scenario->file, play->scenario->players.items[place].name,
                  reason);
    tbx_match_fail(play->journal.match, error.text);
}

static void join(playing *play, size_t place) {
    const tbx_scenario_player *player = &play->scenario->players.items[place];
    tbx_match *match = play->journal.match;
    tbx_joiner joiner = {player->name,
                         {player->options.items, player->options.count},
                         player->is_bot,
                         .account = player->account,
                         .saved = {player->saved.items, player->saved.count}};
    if ((int64_t)match->players.count == match->game->settings.players.max)
        refuse(play, place, "joins past the game's limit, players.max");
    else if (!(play->players[place] = tbx_journal_join(&play->journal, &joiner)))
        refuse(play, place, "joins past the limit of 65536 entities");
}

static void take_step(playing *play, const tbx_scenario_step *step) {
    if (step->action == TBX_ACTION_REQUEST) {
        tbx_journal_request(&play->journal, step->state);
        return;
    }
    tbx_player *player = play->players[step->player];
    if (step->action == TBX_ACTION_JOIN) {
        join(play, step->player);
    } else if (!player) {
        refuse(play, step->player, "has a step, and is not in the match");
    } else if (step->action == TBX_ACTION_LEAVE) {
        tbx_journal_leave(&play->journal, player);
        play->players[step->player] = NULL;
        tbx_describe_leaver(&play->leavers, play->journal.match,
                            play->scenario->players.items[step->player].name);
    } else if (step->action == TBX_ACTION_MESSAGE) {
        tbx_journal_message(&play->journal, player, tbx_span_of(step->message),
                            (tbx_span){step->data.items, step->data.count});
    } else {
        tbx_journal_input(&play->journal, player, step->input);
    }
}

// A scenario starts in `playing` with its players present, so the events of getting there are left out of the
// outcome.
static void collect_events(playing *play, bool setting_up) {
    TBX_EACH (tbx_event, event, &play->journal.match->events.list) {
        if (setting_up && (event->type == TBX_ON_STATE || event->type == TBX_ON_JOIN)) continue;
        play->event_count++;
        if (!play->summary) tbx_describe_event(&play->events, play->journal.match, event);
    }
    tbx_journal_forget_events(&play->journal);
    if (play->events.count > MAX_EVENT_BYTES)
        tbx_match_fail(play->journal.match, "the events are past the limit of 1 GiB: use --summary");
}

bool tbx_scenario_play(const tbx_scenario *scenario, const tbx_game *game, const tbx_play_options *options,
                       tbx_bytes *json, tbx_error *error) {
    playing play = {scenario, .players = tbx_alloc(scenario->players.count, sizeof(tbx_player *)),
                    options->summary};
    tbx_match_origin origin = {{.seed = scenario->seed,
                                .print = options->print,
                                .context = options->context,
                                .simulation = options->simulation}};
    tbx_match *match = tbx_journal_start(&play.journal, game, &origin);
    for (size_t place = 0; place < scenario->players.count && !match->failure; place++)
        if (scenario->players.items[place].joins_at < 0) join(&play, place);
    tbx_journal_skip_to_playing(&play.journal);
    collect_events(&play, true);

    int64_t tick = 0;
    for (size_t next = 0; !match->failure && match->tick < scenario->ticks;) {
        tick = match->tick;
        while (next < scenario->steps.count && scenario->steps.items[next].tick == tick)
            take_step(&play, &scenario->steps.items[next++]);
        tbx_match_tick(match);
        tbx_journal_count_tick(&play.journal);
        if (options->after_tick) options->after_tick(options->context, match);
        collect_events(&play, false);
    }
    tbx_journal_pack_saved(&play.journal);
    bool sound =
        !match->failure || TBX_FAIL(error, "at tick %lld: %s", (long long)tick, match->failure->text);
    if (sound)
        tbx_describe_outcome(json, match, play.summary ? NULL : &play.events, play.event_count,
                             &play.leavers);
    tbx_match_free(match);
    free(play.events.items);
    free(play.leavers.items);
    free(play.players);
    return sound;
}
