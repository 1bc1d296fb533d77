// Checking one value that a user wrote, in Lua or in Tiled, against its row in a table of fields.
#ifndef TBX_GAME_VALUE_H
#define TBX_GAME_VALUE_H

#include "base/error.h"
#include "motion/fields.h"

#include <lua.h>

typedef struct {
    enum { TBX_VALUE_OTHER, TBX_VALUE_BOOLEAN, TBX_VALUE_NUMBER, TBX_VALUE_TEXT } type;
    double number;    // 0 or 1 for a boolean
    const char *text; // for TBX_VALUE_OTHER, the type's name
} tbx_value;

tbx_value tbx_value_at(lua_State *lua, int index);

// Fails with "expected ..., found ...".
bool tbx_value_refuse(tbx_value value, const char *expected, tbx_error *error);

// Returns printable text of 1 to `most` bytes, valid while it is on the stack. Otherwise returns NULL and
// sets the error.
const char *tbx_value_name(lua_State *lua, int index, size_t most, tbx_error *error);

// Converts to the simulation's units. A field that has no default takes `false` to mean none.
bool tbx_value_convert(tbx_value value, const tbx_field_def *row, int tick_rate, int64_t *out,
                       tbx_error *error);

// Pushes a converted value as the user would have written it.
void tbx_value_push(lua_State *lua, const tbx_field_def *row, int64_t value, int tick_rate);

// Sets a field, and keeps `w`, `h` and `radius` in agreement.
bool tbx_field_set(tbx_fields *fields, int field, tbx_value value, int tick_rate, tbx_error *error);

int tbx_find_field(const char *name); // or -1

extern const tbx_field_def tbx_coordinate_row; // for an x or a y

#endif
