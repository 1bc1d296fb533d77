// Finds what is valid in a game, but is unlikely to do what its author meant.
#include "cli/check.h"

#include "game/level.h"
#include "rules/rules.h"

#include <ctype.h>
#include <string.h>

enum { TRIAL_TICKS = 3 };

static const char NEEDS_MASS[] =
    "bounciness and pushes do nothing without a mass: give it one to make it a body";

// Returns where `text` next ends in the source, searching from `from`, or 0 if it does not occur.
static size_t find_in_source(const tbx_bytes *source, size_t from, const char *text) {
    size_t length = strlen(text);
    for (size_t at = from; at + length <= source->count; at++)
        if (memcmp(source->items + at, text, length) == 0) return at + length;
    return 0;
}

// These two guess from the source, and lean towards yes, so that a sound game gets no warning.
static bool may_set_kind(const tbx_bytes *source) {
    const uint8_t *text = source->items;
    for (size_t at = 0; (at = find_in_source(source, at, ".kind"));) {
        while (at < source->count && isspace(text[at])) at++;
        if (at + 1 < source->count && (text[at] == ',' || (text[at] == '=' && text[at + 1] != '=')))
            return true;
    }
    return find_in_source(source, 0, "\"kind\"") || find_in_source(source, 0, "'kind'");
}

static bool may_set_mass(const tbx_bytes *source) {
    return find_in_source(source, find_in_source(source, 0, "function"), "mass");
}

static bool in_rules(const tbx_game *game, bool (*guess)(const tbx_bytes *source)) {
    bool found = guess(&game->source);
    TBX_EACH (const tbx_source_file, module, &game->modules) found |= guess(&module->source);
    return game->has_rules && found;
}

// Returns NULL if there is none.
static const char *mistake_in(const tbx_fields *fields) {
    if (fields->mass && fields->path)
        return "mass does nothing on what follows a path, since nothing stops it";
    if (fields->mass && fields->solid)
        return "mass does nothing on a solid, which passes through walls: remove solid to make it a body";
    if (fields->solid && (fields->control || fields->gravity) && !fields->path && fields->on_wall != TBX_PASS)
        return "a solid with control or gravity passes through walls: to block and push others, give it a "
               "mass in place of solid";
    if (!fields->mass && (fields->bounciness || !tbx_kind_set_is_full(&fields->pushes))) return NEEDS_MASS;
    return NULL;
}

static bool is_placed_with_mass(const tbx_game *game, const tbx_kind *kind) {
    TBX_EACH (tbx_level, level, &game->levels)
        TBX_EACH (tbx_object, object, &level->objects)
            if (&game->kinds.items[object->kind] == kind && tbx_object_fields(game, object)->mass)
                return true;
    return false;
}

static void warn_of_kind(tbx_game *game, const tbx_kind *kind) {
    const char *mistake = mistake_in(&kind->fields);
    if (mistake == NEEDS_MASS && (in_rules(game, may_set_mass) || is_placed_with_mass(game, kind)))
        mistake = NULL;
    if (!mistake && kind->fields.control && kind != &game->kinds.items[TBX_KIND_PLAYER] &&
        !in_rules(game, may_set_kind))
        mistake = "control gets no input, since no rule gives a player this kind: set a player's kind, or "
                  "remove control";
    if (mistake) tbx_game_warn(game, "%s: kinds.%s: %s", game->file, kind->name, mistake);
}

static const char *file_of(const tbx_game *game, const tbx_level *level) {
    return level->map.files.count ? level->map.files.items[0] : game->file;
}

static void warn_of_object(tbx_game *game, const tbx_level *level, const tbx_object *object) {
    const tbx_fields *fields = tbx_object_fields(game, object),
                     *of_kind = &game->kinds.items[object->kind].fields;
    const char *mistake = mistake_in(fields);
    if (mistake == mistake_in(of_kind) || (mistake == NEEDS_MASS && in_rules(game, may_set_mass)))
        mistake = NULL;
    if (!mistake && fields->control && !of_kind->control)
        mistake = "control gets no input, since a placed object is never a player: remove control";
    if (!mistake) return;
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
    TBX_EACH (tbx_kind, kind, &game->kinds) warn_of_kind(game, kind);
    TBX_EACH (tbx_level, level, &game->levels) {
        TBX_EACH (tbx_object, object, &level->objects) warn_of_object(game, level, object);
        if (may_have_bodies(game, level) && starts_overcrowded(game, level))
            tbx_game_warn(game,
                          "%s: its bodies start so crowded that a match would fail, past the limit of 50 "
                          "million collision checks a tick: spread them out, or use fewer",
                          file_of(game, level));
    }
}
