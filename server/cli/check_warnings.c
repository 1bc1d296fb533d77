// Finds what is valid in a game, but is unlikely to do what its author meant.
#include "cli/check.h"

#include "game/level.h"
#include "rules/rules.h"

enum { TRIAL_TICKS = 3 };

// Returns NULL if there is none.
static const char *mistake_in(const tbx_fields *fields) {
    if (fields->mass && fields->path)
        return "mass does nothing on what follows a path, since nothing stops it";
    if (fields->mass && fields->solid)
        return "mass does nothing on a solid, which passes through walls: remove solid to make it a body";
    if (fields->solid && (fields->control || fields->gravity) && !fields->path && fields->on_wall != TBX_PASS)
        return "a solid with control or gravity passes through walls: to block and push others, give it a "
               "mass in place of solid";
    return NULL;
}

static const char *file_of(const tbx_game *game, const tbx_level *level) {
    return level->map.files.count ? level->map.files.items[0] : game->file;
}

static void warn_of_object(tbx_game *game, const tbx_level *level, const tbx_object *object) {
    const char *mistake = mistake_in(tbx_object_fields(game, object));
    if (!mistake || mistake == mistake_in(&game->kinds.items[object->kind].fields)) return;
    if (object->source)
        tbx_game_warn(game, "%s: object %u: %s", file_of(game, level), object->source->id, mistake);
    else
        tbx_game_warn(game, "%s: objects[%u]: %s", game->file, object->listed_at, mistake);
}

static bool may_have_bodies(const tbx_game *game, const tbx_level *level) {
    TBX_EACH (tbx_kind, kind, &game->kinds)
        if (tbx_is_body(&kind->fields)) return true;
    TBX_EACH (tbx_object, object, &level->objects)
        if (tbx_is_body(tbx_object_fields(game, object))) return true;
    return false;
}

// Plays the start of a round with its rules, since they may be what makes the pile.
static bool starts_overcrowded(const tbx_game *game, const tbx_level *level) {
    tbx_match *match = tbx_match_start(game, &(tbx_match_options){0});
    for (int64_t count = 0; count < game->settings.players.min && !match->failure; count++)
        tbx_match_join(match, &(tbx_joiner){.name = "Player"});
    if (match->level != level) {
        tbx_match_skip_to_playing(match);
        match->next_level = level;
        tbx_match_request(match, TBX_LOBBY);
        tbx_match_tick(match);
    }
    tbx_match_request(match, TBX_PLAYING);
    for (int tick = 0; tick < TRIAL_TICKS; tick++) {
        tbx_events_clear(&match->events);
        tbx_match_tick(match);
    }
    bool overcrowded = match->level == level && tbx_scene_is_overworked(&match->world.scene);
    tbx_match_free(match);
    return overcrowded;
}

void tbx_check_add_warnings(tbx_game *game) {
    TBX_EACH (tbx_kind, kind, &game->kinds) {
        const char *mistake = mistake_in(&kind->fields);
        if (mistake) tbx_game_warn(game, "%s: kinds.%s: %s", game->file, kind->name, mistake);
    }
    TBX_EACH (tbx_level, level, &game->levels) {
        TBX_EACH (tbx_object, object, &level->objects) warn_of_object(game, level, object);
        if (may_have_bodies(game, level) && starts_overcrowded(game, level))
            tbx_game_warn(game,
                          "%s: its bodies start so crowded that a match would fail, past the limit of 50 "
                          "million collision checks a tick: spread them out, or use fewer",
                          file_of(game, level));
    }
}
