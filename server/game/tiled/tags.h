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
    bool active;           // has a property that applies only to entities
    const json_t *path;    // the `path` property, or NULL
} tbx_tags;

typedef struct {
    const char *wall, *spawn; // the vocabulary's strings
    TBX_ARRAY(tbx_tags) meanings;
    json_t *meaning_by_word, *role_by_property;
} tbx_dictionary;

void tbx_dictionary_init(tbx_dictionary *dictionary, const tbx_map_vocabulary *vocabulary);
void tbx_dictionary_free(tbx_dictionary *dictionary);

// Whether the whole name is a word for a wall: true for "Walls", false for "north wall" and "wall2".
bool tbx_dictionary_is_wall(const tbx_dictionary *dictionary, const char *name);

// `class_name` and `name` may be NULL. An unknown class is reported as ignored.
tbx_tags tbx_tags_of_words(const tbx_dictionary *dictionary, const char *class_name, const char *name,
                           tbx_report *report);
tbx_tags tbx_tags_of_properties(const tbx_dictionary *dictionary, const json_t *properties);

// Returns `inner`, with its unset tags taken from `outer`.
tbx_tags tbx_tags_merge(tbx_tags outer, tbx_tags inner);

// Whether the tags name a kind other than wall.
bool tbx_tags_have_kind(const tbx_dictionary *dictionary, const tbx_tags *tags);

#endif
