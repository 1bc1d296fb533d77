// The subcommands of `tickbox`, and what they share. Each returns the exit status.
#ifndef TBX_CLI_COMMANDS_H
#define TBX_CLI_COMMANDS_H

#include "flags/flags.h"
#include "game/game.h"
#include "secure/keys.h"

int tbx_serve_command(int argc, char **argv);
int tbx_simulate_command(int argc, char **argv);
int tbx_check_command(int argc, char **argv);
int tbx_replay_command(int argc, char **argv);
int tbx_new_command(int argc, char **argv);
int tbx_token_command(int argc, char **argv);
int tbx_keygen_command(int argc, char **argv);

// The folder of what ships with the program: games/, and tickbox.lua for editors. The caller frees it.
char *tbx_share_folder(void);

// The folder of a game given by its folder, its game.lua or a bundled game's name; or NULL. The caller frees
// it.
char *tbx_find_game(const char *given, tbx_error *error);

// Loads a game, and proves that a match of it can start. Free the game also after a failure.
bool tbx_open_game(const char *given, tbx_game *game, tbx_error *error);

// The server's key: from a file of `tickbox keygen`'s or, for a NULL path, a fresh one.
bool tbx_open_key(const char *path, tbx_key_pair *key, tbx_error *error);

void tbx_print_warnings(const tbx_game *game);

// Prints the error, and returns TBX_EXIT_FAILED.
int tbx_print_error(const tbx_error *error);

#endif
