// Checked reading of a file's tree. Both formats become the tree of Tiled's JSON, in which XML's numbers
// are still text. A wrong value fails the report and reads as the fallback.
#ifndef TBX_GAME_TILED_NODE_H
#define TBX_GAME_TILED_NODE_H

#include "game/tiled/report.h"

// Error messages name a child by its own `noun`, and a part by its parent's.
tbx_node tbx_node_child(const tbx_node *parent, json_t *json, const char *noun);
tbx_node tbx_node_part(const tbx_node *parent, json_t *json);

// NULL for a key that is absent or null.
json_t *tbx_node_get(const tbx_node *node, const char *key);
bool tbx_node_require(const tbx_node *node, const char *key);

const char *tbx_node_text(const tbx_node *node, const char *key, const char *fallback); // "" is absent
const char *tbx_node_class(const tbx_node *node, const char *fallback);
double tbx_node_number(const tbx_node *node, const char *key, double fallback); // within TBX_MAX_MAP_PX
int64_t tbx_node_integer(const tbx_node *node, const char *key, int64_t fallback, int64_t low, int64_t high);
bool tbx_node_flag(const tbx_node *node, const char *key);
json_t *tbx_node_list(const tbx_node *node, const char *key); // a list of objects; NULL means empty

// Reads a finite number, which may be written as text.
bool tbx_value_number(const json_t *value, double *number);

#endif
