// Matches Lua patterns, and charges for every step. The stock matcher cannot be interrupted.
#ifndef TBX_GAME_SANDBOX_PATTERN_H
#define TBX_GAME_SANDBOX_PATTERN_H

#include "state.h"

enum { TBX_CAPTURE_LIMIT = 32 };

typedef struct {
    enum { TBX_CAPTURE_OPEN, TBX_CAPTURE_TEXT, TBX_CAPTURE_POSITION } kind;
    const char *start;
    size_t size;
} tbx_capture;

// Both strings must be Lua's, which end in a zero byte.
typedef struct {
    lua_State *lua;
    const char *subject, *subject_end;
    const char *pattern, *pattern_end; // without a leading `^`
    int depth;
    int capture_count;
    tbx_capture captures[TBX_CAPTURE_LIMIT];
} tbx_matcher;

// Returns the end of a match that starts at `at`, or NULL. Raises if the pattern is malformed.
const char *tbx_pattern_match(tbx_matcher *matcher, const char *at);

#endif
