// Tags: what a layer, tile or object is, according to its name, class and properties.
#ifndef TBX_GAME_TILED_TAGS_H
#define TBX_GAME_TILED_TAGS_H

#include "game/tiled/report.h"

typedef enum { TBX_UNSET, TBX_NO, TBX_YES } tbx_tristate;

// In zeroed tags, everything is unset.
typedef struct {
    const char *kind;
    tbx_tristate solid, one_way;
    tbx_tristate platform; // one-way, but only among walls
    bool has_unknown_class;
    bool active;        // has a property that applies only to entities
    const json_t *path; // the `path` property, or NULL
} tbx_tags;

// Tiles that an alias names by their numbers.
typedef struct {
    const char *tileset; // not terminated; with a size of 0, the numbers are gids
    size_t tileset_size;
    uint32_t first, last;
    tbx_tags tags;
} tbx_tile_range;

typedef struct {
    const char *wall, *spawn; // the vocabulary's strings
    TBX_ARRAY(tbx_tags) meanings;
    json_t *meaning_by_word, *role_by_property;
    json_t *meaning_by_property; // of aliases: a folded name, or "name=value"
    json_t *meaning_by_part;     // of a layer's name
    TBX_ARRAY(tbx_tile_range) ranges;
} tbx_dictionary;

void tbx_dictionary_init(tbx_dictionary *dictionary, const tbx_map_vocabulary *vocabulary);
void tbx_dictionary_free(tbx_dictionary *dictionary);

// Whether the whole name is a word for a wall: true for "Walls", false for "north wall" and "wall2".
bool tbx_dictionary_is_wall(const tbx_dictionary *dictionary, const char *name);

// The kind that a word stands for, or NULL.
const char *tbx_dictionary_kind(const tbx_dictionary *dictionary, const char *word);

// `class_name` and `name` may be NULL. An unknown class is reported as ignored.
tbx_tags tbx_tags_of_words(const tbx_dictionary *dictionary, const char *class_name, const char *name,
                           tbx_report *report);
tbx_tags tbx_tags_of_properties(const tbx_dictionary *dictionary, const json_t *properties);

// For a layer whose whole name means nothing: "house-collisions" is walls, and "wall shadows" is not.
tbx_tags tbx_tags_of_parts(const tbx_dictionary *dictionary, const char *name);

// `tileset` may be NULL.
tbx_tags tbx_tags_of_number(const tbx_dictionary *dictionary, const char *tileset, uint32_t id, uint32_t gid);

// As tbx_tags_merge, for one thing's words and its properties. The kind that its words give comes first.
tbx_tags tbx_tags_with_properties(tbx_tags words, tbx_tags properties);

// Returns `inner`, with its unset tags taken from `outer`.
tbx_tags tbx_tags_merge(tbx_tags outer, tbx_tags inner);

// Whether the tags name a kind other than wall.
bool tbx_tags_have_kind(const tbx_dictionary *dictionary, const tbx_tags *tags);

#endif
