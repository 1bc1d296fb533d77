// The subcommands of `tickbox`, and what they share. Each returns the exit status. `argv[-1]` is the
// program's name.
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

// The folder of the files that ship with the program: games/, and tickbox.lua for editors. The caller frees
// it.
char *tbx_share_folder(void);

// Finds a game's folder, given the folder, its game.lua or a bundled game's name. Returns NULL if there is
// none. The caller frees the result.
char *tbx_find_game(const char *given, tbx_error *error);

// Loads a game, and checks that a match of it can start. Free the game even after a failure.
bool tbx_open_game(const char *given, tbx_game *game, tbx_error *error);

// Reads the server's key from a file made by `tickbox keygen`. If `path` is NULL, it generates one, which is
// kept in the folder `data` unless that is NULL too.
bool tbx_open_key(const char *path, const char *data, tbx_key_pair *key, tbx_error *error);

void tbx_print_warnings(const tbx_game *game);

// Prints the error, and returns TBX_EXIT_FAILED.
int tbx_print_error(const tbx_error *error);

#endif
