// A game's `on` rules, running in a Lua state of the match's own.
#ifndef TBX_RULES_RULES_H
#define TBX_RULES_RULES_H

#include "archive/archive.h"
#include "match/match.h"

enum {
    TBX_TICK_INSTRUCTIONS = 1000 * 1000, // for a tick, a join, a leave or a message
    TBX_START_INSTRUCTIONS =
        10 * 1000 * 1000,                 // for running game.lua again, a new round, and its start of play
    TBX_PLAYER_CONTACT_INSTRUCTIONS = 64, // added to the tick's for each contact between two players
    TBX_RULES_MEMORY = 32 << 20,
};

typedef struct {
    uint64_t seed;
    int64_t first_tick;
    void (*print)(void *context, const char *line); // for the rules' `print`; may be NULL
    void *context;
    int simulation; // an older version to run, for an old replay; or 0
} tbx_match_options;

// Creates a match, with its rules if the game has any. Check its `failure`.
tbx_match *tbx_match_start(const tbx_game *game, const tbx_match_options *options);

// Creates a match for a checkpoint to be read into. It has no level, and its rules have not run.
tbx_match *tbx_match_prepare(const tbx_game *game, const tbx_match_options *options);

// The rules' part of a checkpoint, which follows the world's; and the size of their Lua state, or 0.
bool tbx_archive_rules(tbx_archive *archive, tbx_match *match, tbx_error *error);
size_t tbx_rules_bytes(const tbx_match *match);

// Starts a throwaway match, to find errors that only show when the rules run.
bool tbx_game_can_start(const tbx_game *game, tbx_error *error);

// Also takes idle players through each state, with a second of play, to catch the most common mistakes.
bool tbx_game_can_play(const tbx_game *game, tbx_error *error);

#endif
