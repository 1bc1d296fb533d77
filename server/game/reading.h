// A cursor over the table that game.lua returned. It keeps the value in hand on top of Lua's stack, and
// knows its key, so that each failure can say where it is.
#ifndef TBX_GAME_READING_H
#define TBX_GAME_READING_H

#include "game/game.h"
#include "game/value.h"
#include "game/words.h"
#include "text/printable.h"

typedef struct {
    lua_State *lua;
    tbx_game *game;
    tbx_error *error;
    char key[256]; // such as kinds.player.speed
} tbx_reading;

typedef bool tbx_visit(tbx_reading *reading, void *context);
typedef bool tbx_visit_key(tbx_reading *reading, const char *key, void *context);

// Puts the file and the key before the error's text, and returns false.
bool tbx_reading_blame(tbx_reading *reading);
#define TBX_READING_FAIL(reading, ...) \
    (tbx_error_set((reading)->error, __VA_ARGS__), tbx_reading_blame(reading))
bool tbx_reading_refuse(tbx_reading *reading, const char *expected);
bool tbx_reading_unknown(tbx_reading *reading, const char *what, const tbx_guess *guess);

bool tbx_reading_has(tbx_reading *reading, const char *key);

// Each takes in hand, in turn, what it names, and stops at the first failure.
bool tbx_read_key(tbx_reading *reading, const char *key, tbx_visit *visit, void *context); // if present
bool tbx_read_keys(tbx_reading *reading, tbx_visit_key *visit, void *context);             // in order
bool tbx_read_list(tbx_reading *reading, size_t most, tbx_visit *visit, void *context);

bool tbx_read_number(tbx_reading *reading, const tbx_field_def *row, int64_t *out);
bool tbx_read_coordinate(tbx_reading *reading, void *fixed);

// Printable text of 1 to `most` bytes, which lasts while it is in hand; or NULL.
const char *tbx_read_name(tbx_reading *reading, size_t most);

#endif
