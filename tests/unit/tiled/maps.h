// Small maps written in place, and checks of where their walls are. In a map's text ' stands for ".
#ifndef TBX_TESTS_TILED_MAPS_H
#define TBX_TESTS_TILED_MAPS_H

#include "game/tiled/map.h"
#include "support/test.h"

// Two by two cells of 16 px.
#define TMX(body) \
    "<map orientation='orthogonal' width='2' height='2' tilewidth='16' tileheight='16'>" body "</map>"
#define TMJ(keys) "{'orientation':'orthogonal','width':2,'height':2,'tilewidth':16,'tileheight':16," keys "}"
#define TILESET(body) "<tileset firstgid='1' name='set' tilewidth='16' tileheight='16'>" body "</tileset>"
#define CSV(cells) "<data encoding='csv'>" cells "</data>"
#define LAYER(name, body) "<layer name='" name "'>" body "</layer>"
#define OBJECTS(name, body) "<objectgroup name='" name "'>" body "</objectgroup>"
#define SHAPES(body) "<objectgroup>" body "</objectgroup>"
#define PROPERTY(name, value) "<properties><property name='" name "' value='" value "'/></properties>"
#define TYPED(name, type, value) \
    "<properties><property name='" name "' type='" type "' value='" value "'/></properties>"
#define SQUARE(attributes, body) "<object width='8' height='8' " attributes ">" body "</object>"

// The game has the kinds wall, spawn, player, gem (its pickup), spike, spikes and enemy, and the aliases
// "blocked" for wall, "lava" for spike and "collider" for enemy. A map lasts until the next is loaded.
const tbx_map *load(const char *text);
const tbx_map *load_file(const char *path);
const char *refusal(const char *text);
const char *refusal_of_file(const char *path);

const char *write_file(const char *name, const char *text);

// Lasts until the next call.
const char *repeated(const char *before, const char *part, size_t count, const char *after);

// Each wall as "x,y wxh", with " top" if one-way, and "; " between; sorted by x, then width, then y.
const char *walls_of(const tbx_map *map);
// Each shape as "polygon" or "polyline" and its points as "x,y", likewise, in the map's order.
const char *shapes_of(const tbx_map *map);
// Each object as "kind x,y wxh", likewise, in the map's order.
const char *objects_of(const tbx_map *map);
// As "name=text", then # for a number or ? for a boolean, likewise.
const char *properties_of(const tbx_map_properties *properties);

#define assert_walls(text, expected) assert_string_equal(walls_of(load(text)), expected)
#define assert_shapes(text, expected) assert_string_equal(shapes_of(load(text)), expected)
#define assert_objects(text, expected) assert_string_equal(objects_of(load(text)), expected)

#endif
