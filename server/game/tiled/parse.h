// Turns a file of either format into the tree of Tiled's JSON.
#ifndef TBX_GAME_TILED_PARSE_H
#define TBX_GAME_TILED_PARSE_H

#include "game/tiled/node.h"

// Roughly what jansson allocates for each. These are budgeted because a few bytes of a file can create any of
// them.
enum { TBX_TREE_OBJECT_BYTES = 256, TBX_TREE_KEY_BYTES = 112, TBX_TREE_ITEM_BYTES = 40 };

// The caller owns the tree. NULL after a failure. `text` ends in an uncounted NUL.
json_t *tbx_tree_parse(const tbx_node *file, const tbx_bytes *text);
json_t *tbx_tree_parse_xml(const tbx_node *file, const tbx_bytes *text);

// Reports a parse error at a line of the file.
void tbx_tree_fail(const tbx_node *file, long long line, const char *expected, const char *reason);

#endif
