// Converts between a scenario's JSON and the msgpack in which a game's own data is kept.
#ifndef TBX_SCENARIO_FILE_JSON_H
#define TBX_SCENARIO_FILE_JSON_H

#include "wire/pack.h"
#include "wire/unpack.h"

#include "base/memory.h"
#include "wire/saved_value.h"
#include <jansson.h>

void tbx_json_pack(json_t *value, tbx_writer *writer);

// Packs and checks a player's saved value.
bool tbx_saved_from_json(json_t *value, tbx_bytes *saved, tbx_error *error);

// A new reference. The bytes are the server's own, so their depth is bounded.
json_t *tbx_json_unpack(tbx_reader *reader);

#endif
