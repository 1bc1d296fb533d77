// Custom properties, in their old and new spellings.
#ifndef TBX_GAME_TILED_PROPERTIES_H
#define TBX_GAME_TILED_PROPERTIES_H

#include "game/tiled/node.h"

// The node's list of {name, type, value}, each with a name. NULL is an empty one.
json_t *tbx_properties_read(const tbx_node *node);

const char *tbx_property_name(const json_t *property);
bool tbx_property_is_typed(const json_t *property, const char *type);

// Puts a list into `by_name`, over what is there.
void tbx_properties_overlay(const tbx_node *at, json_t *by_name, const json_t *list);
void tbx_properties_export(json_t *by_name, tbx_map_properties *out);
void tbx_properties_free(tbx_map_properties *properties);

#endif
