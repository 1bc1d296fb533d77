// The names and the tick rate by which a script's arguments are read. It borrows the lists.
#ifndef TBX_BINDING_VOCABULARY_H
#define TBX_BINDING_VOCABULARY_H

#include "base/memory.h"

// Every game has these kinds, before its own.
enum { TBX_KIND_WALL, TBX_KIND_SPAWN, TBX_KIND_PLAYER };

typedef struct {
    int tick_rate;
    const tbx_texts *kinds, *teams, *buttons;
} tbx_vocabulary;

#endif
