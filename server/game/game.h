// A game as its files describe it: read once, then shared, unchanged, by all of its matches.
#ifndef TBX_GAME_GAME_H
#define TBX_GAME_GAME_H

#include "controller/controllers.h"
#include "game/art.h"
#include "game/tiled/map.h"
#include "motion/fields.h"
#include "motion/scene.h"
#include "wire/protocol.h"

enum { TBX_SCORING_PLAYER, TBX_SCORING_TEAM, TBX_SCORING_SHARED };

// The limits that apply while game.lua loads.
enum { TBX_LOAD_INSTRUCTIONS = 200 * 1000 * 1000, TBX_LOAD_MEMORY = 256 << 20, TBX_MAX_LEVELS = 64 };

typedef struct {
    const char *name; // in the game's `kind_names`
    tbx_fields fields;
    tbx_fields as_player; // a player detects every kind unless told otherwise
    // Of the fields added since the first release, those that it sets. Tiled's properties set only these.
    bool declares[TBX_FIELD_COUNT], declares_pushes;
} tbx_kind;

// Something placed in a level: an entity that each round starts with, or a spawn point.
typedef struct {
    uint16_t kind;
    uint8_t team;       // from 1; 0 for none
    tbx_fields *fields; // NULL if they equal its kind's
    tbx_vec at, velocity;
    char *name;                   // or NULL
    const tbx_map_object *source; // NULL for an object listed in game.lua
    uint32_t listed_at;           // its index in game.lua's `objects`, from 1
    TBX_ARRAY(tbx_vec) points;    // of a wall in game.lua that is a polyline, or a polygon if `closed`
    bool closed;
} tbx_object;

typedef TBX_ARRAY(tbx_object) tbx_objects;

typedef struct {
    char *name; // its file, as game.lua gives it; "" for a bare `world`
    tbx_map map;
    tbx_box bounds;
    tbx_solids walls;
    tbx_fixed step_size; // of the stairs that older clients get for its slopes
    tbx_objects objects, spawns;
    tbx_indices spawns_of[TBX_MAX_TEAMS + 1]; // indices into `spawns`, by team
    bool spawns_guessed;
} tbx_level;

// Times are in ticks, lengths in the simulation's units.
typedef struct {
    int64_t tick_rate, snapshot_rate, bandwidth, rewind, art, chat;
    struct {
        int64_t w, h;
    } world;
    struct {
        int64_t w, h, line_of_sight;
    } view;
    struct {
        int64_t min, max, ready, pause, spectators, grace, roster;
    } players;
    struct {
        int64_t countdown, restart, time_limit, score_to_win, scoring;
    } round;
} tbx_settings;

typedef struct tbx_game {
    char *name;
    char *file; // the path of game.lua
    tbx_bytes source;
    bool has_rules, needs_no_walls;
    uint32_t hooks; // a bit for each tbx_hook in `on`
    tbx_settings settings;
    tbx_texts buttons, teams, kind_names;
    TBX_ARRAY(tbx_kind) kinds;
    TBX_ARRAY(tbx_level) levels;
    tbx_source_files controllers; // named by their paths
    tbx_source_files modules;     // likewise
    tbx_paths paths;
    size_t waypoints; // over all paths
    tbx_texts warnings;
    tbx_texts files; // every file that the load read or tried to read
    char *folder;    // an absolute path, or NULL
    char digest[33]; // a hash of its files' contents, in hex
    tbx_art art;
} tbx_game;

// Free the game even after a failure.
bool tbx_game_load(const char *folder, tbx_game *game, tbx_error *error);

// Wraps a lone map in a minimal game, with a small player and a coin.
bool tbx_game_of_map(const char *path, tbx_game *game, tbx_error *error);

void tbx_game_free(tbx_game *game);

// Loads its controllers for one match. `print` may be NULL.
tbx_controllers *tbx_game_load_controllers(const tbx_game *game,
                                           void (*print)(void *context, const char *line), void *context,
                                           tbx_error *error);

// These return an index from 0, or -1 if the name is unknown.
int tbx_find_kind(const tbx_game *game, const char *name);
int tbx_find_text(const tbx_texts *texts, const char *text);

static inline bool tbx_is_bare_map(const tbx_game *game) {
    return game->file[0] == 0;
}

static inline int tbx_tick_rate(const tbx_game *game) {
    return (int)game->settings.tick_rate;
}

static inline tbx_vocabulary tbx_game_vocabulary(const tbx_game *game) {
    return (tbx_vocabulary){tbx_tick_rate(game), &game->kind_names, &game->teams, &game->buttons};
}

// Ticks from one snapshot to the next.
static inline int64_t tbx_snapshot_interval(const tbx_game *game) {
    return game->settings.snapshot_rate ? game->settings.tick_rate / game->settings.snapshot_rate : 1;
}

static inline const tbx_fields *tbx_object_fields(const tbx_game *game, const tbx_object *object) {
    return object->fields ? object->fields : &game->kinds.items[object->kind].fields;
}

#endif
