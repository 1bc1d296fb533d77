// A script for `tickbox simulate`: who plays, and what they do at which tick.
#ifndef TBX_SCRIPT_SCRIPT_H
#define TBX_SCRIPT_SCRIPT_H

#include "game/game.h"
#include "motion/body.h"
#include "wire/unpack.h"

typedef struct {
    char *name;
    tbx_bytes options; // packed
    bool is_bot;
    int64_t joins_at; // TBX_NONE to be there from the start
} tbx_script_player;

typedef struct {
    int64_t tick;
    size_t listed_at;
    enum { TBX_STEP_INPUT, TBX_STEP_MESSAGE, TBX_STEP_REQUEST, TBX_STEP_JOIN, TBX_STEP_LEAVE } action;
    size_t player;
    tbx_input input;
    tbx_state state;
    char *message;
    tbx_bytes data; // packed
} tbx_script_step;

typedef struct {
    const char *file; // the caller's
    int64_t ticks, seed;
    TBX_ARRAY(tbx_script_player) players;
    TBX_ARRAY(tbx_script_step) steps; // by tick
} tbx_script;

// `file` is for messages. Free the script also after a failure.
bool tbx_script_parse(tbx_span json, const char *file, const tbx_game *game, tbx_script *script,
                      tbx_error *error);
void tbx_script_free(tbx_script *script);

// Plays it, and appends the outcome to `json`. What the rules print goes to `print`.
bool tbx_script_play(const tbx_script *script, const tbx_game *game, bool summary,
                     void (*print)(void *context, const char *line), tbx_bytes *json, tbx_error *error);

#endif
