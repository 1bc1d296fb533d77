// Makes a player's name safe to show beside other text.
#ifndef TBX_TEXT_NAMES_H
#define TBX_TEXT_NAMES_H

#include <stdbool.h>

// Removes the characters that change the direction of the text after them. Returns whether anything visible
// is left. `name` is UTF-8.
bool tbx_clean_name(char *name);

#endif
