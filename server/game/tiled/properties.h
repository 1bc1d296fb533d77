// Custom properties, in their old and new spellings.
#ifndef TBX_GAME_TILED_PROPERTIES_H
#define TBX_GAME_TILED_PROPERTIES_H

#include "game/tiled/node.h"

// Returns the node's list of {name, type, value}, each with a name. NULL means an empty list.
json_t *tbx_properties_read(const tbx_node *node);

const char *tbx_property_name(const json_t *property);
bool tbx_property_is_typed(const json_t *property, const char *type);

// Adds a list of properties to `by_name`, replacing those with the same name.
void tbx_properties_overlay(const tbx_node *at, json_t *by_name, const json_t *list);
void tbx_properties_export(json_t *by_name, tbx_map_properties *out);
void tbx_properties_free(tbx_map_properties *properties);

#endif
