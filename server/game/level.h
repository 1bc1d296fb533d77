// Building a level from a map, or a bare world, and the game file's objects.
#ifndef TBX_GAME_LEVEL_H
#define TBX_GAME_LEVEL_H

#include "game/game.h"

// Validates an object's fields, and keeps a copy of them if they differ from its kind's.
bool tbx_object_set_fields(const tbx_game *game, tbx_object *object, const tbx_fields *fields,
                           tbx_error *error);
void tbx_objects_free(tbx_objects *objects);

// Converts a map object to a game object. A property with an invalid value becomes a warning.
bool tbx_object_from_map(tbx_game *game, const char *file, const tbx_map_object *source, tbx_object *object,
                         tbx_error *error);

// Builds a level whose name, and map if any, are already set. `file` is used in messages.
bool tbx_level_build(tbx_game *game, tbx_level *level, const char *file, const tbx_objects *listed,
                     tbx_error *error);
void tbx_level_free(tbx_level *level);

// A wall that game.lua lists has no tiles, so clients draw its shape.
void tbx_art_add_listed_wall(tbx_level *level, const tbx_object *wall, const tbx_fields *fields);

// Gives `fields` the game's newest path, and counts its points against the limit.
bool tbx_follow_last_path(tbx_game *game, tbx_fields *fields, tbx_error *error);

// A warning that the game already has is left out.
TBX_PRINTF(2) void tbx_game_warn(tbx_game *game, const char *format, ...);

#endif
