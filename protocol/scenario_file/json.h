// Converts between a scenario's JSON and the msgpack in which a game's own data is kept.
#ifndef TBX_SCENARIO_FILE_JSON_H
#define TBX_SCENARIO_FILE_JSON_H

#include "wire/pack.h"
#include "wire/unpack.h"

#include <jansson.h>

void tbx_json_pack(json_t *value, tbx_writer *writer);

// A new reference. The bytes are the server's own, so their depth is bounded.
json_t *tbx_json_unpack(tbx_reader *reader);

#endif
