// Guesses at which layers and properties are a map's walls, for the warning that it has none.
#ifndef TBX_GAME_TILED_HINTS_H
#define TBX_GAME_TILED_HINTS_H

#include "base/error.h"
#include "game/tiled/map.h"

#include <jansson.h>

void tbx_hints_note_properties(tbx_map *map, const json_t *properties);
void tbx_hints_note_layer(tbx_map *map, const char *name, bool is_full); // a full layer is likely a backdrop

// Writes the sentences that follow "it has no walls".
void tbx_hints_describe(const tbx_map *map, tbx_error *text);

#endif
