// What names, classes and properties say that a thing is.
#ifndef TBX_GAME_TILED_MARKS_H
#define TBX_GAME_TILED_MARKS_H

#include "game/tiled/report.h"

typedef enum { TBX_UNSAID, TBX_NO, TBX_YES } tbx_answer;

// Zeroed marks say nothing.
typedef struct {
    const char *kind;
    tbx_answer solid, one_way;
    tbx_answer platform; // one-way, but only among walls
    bool active;         // has a property that only an entity can obey
    const json_t *path;  // that property
} tbx_marks;

typedef struct {
    const char *wall, *spawn; // the vocabulary's strings
    TBX_ARRAY(tbx_marks) meanings;
    json_t *meaning_by_word, *role_by_property;
} tbx_words;

void tbx_words_init(tbx_words *words, const tbx_map_vocabulary *vocabulary);
void tbx_words_free(tbx_words *words);

// "Walls" is; "north wall" and "wall2" are not.
bool tbx_words_is_wall(const tbx_words *words, const char *name);

// Either may be NULL. A class that means nothing is reported as ignored.
tbx_marks tbx_marks_of_words(const tbx_words *words, const char *class_name, const char *name,
                             tbx_report *report);
tbx_marks tbx_marks_of_properties(const tbx_words *words, const json_t *properties);

// What `inner` says, and what `outer` says of the rest.
tbx_marks tbx_marks_over(tbx_marks outer, tbx_marks inner);

// Of a kind other than wall.
bool tbx_marks_pick_kind(const tbx_words *words, const tbx_marks *marks);

#endif
