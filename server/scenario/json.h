// Between a script's JSON and the msgpack that a game's own data is kept as.
#ifndef TBX_SCENARIO_JSON_H
#define TBX_SCENARIO_JSON_H

#include "wire/pack.h"
#include "wire/unpack.h"

#include <jansson.h>

void tbx_json_pack(json_t *value, tbx_writer *writer);

// A new reference. The bytes are the server's own, so their depth is bounded.
json_t *tbx_json_unpack(tbx_reader *reader);

#endif
