// A cursor over the table that game.lua returned. It keeps the current value on top of Lua's stack, and
// tracks its key so that each error can say where it is.
#ifndef TBX_GAME_TABLE_CURSOR_H
#define TBX_GAME_TABLE_CURSOR_H

#include "binding/value.h"
#include "game/game.h"
#include "text/printable.h"
#include "text/suggestions.h"

typedef struct {
    lua_State *lua;
    tbx_game *game;
    tbx_error *error;
    char key[256]; // such as kinds.player.speed
} tbx_table_cursor;

typedef bool tbx_visit(tbx_table_cursor *cursor, void *context);
typedef bool tbx_visit_key(tbx_table_cursor *cursor, const char *key, void *context);

// Puts the file and the key before the error's text, and returns false.
bool tbx_cursor_locate_error(tbx_table_cursor *cursor);
#define TBX_CURSOR_FAIL(cursor, ...) \
    (tbx_error_set((cursor)->error, __VA_ARGS__), tbx_cursor_locate_error(cursor))
bool tbx_cursor_refuse(tbx_table_cursor *cursor, const char *expected);
bool tbx_cursor_unknown(tbx_table_cursor *cursor, const char *what, const tbx_suggestion *suggestion);

bool tbx_cursor_has(tbx_table_cursor *cursor, const char *key);

// These move the cursor to one key, every key or every list item, and call `visit`. They stop at the first
// failure.
bool tbx_read_key(tbx_table_cursor *cursor, const char *key, tbx_visit *visit, void *context); // if present
bool tbx_read_keys(tbx_table_cursor *cursor, tbx_visit_key *visit, void *context);             // in order
bool tbx_read_list(tbx_table_cursor *cursor, size_t most, tbx_visit *visit, void *context);

bool tbx_read_number(tbx_table_cursor *cursor, const tbx_field_def *row, int64_t *out);
bool tbx_read_coordinate(tbx_table_cursor *cursor, void *fixed);

// Returns printable text of 1 to `most` bytes, or NULL. The text is valid until the cursor moves.
const char *tbx_read_name(tbx_table_cursor *cursor, size_t most);

#endif
