// Those who hold something of the server's and have yet to earn it, oldest first. When the line is full, as a
// whole or for one source, its oldest gives way: so those who stall cannot keep a newcomer out.
#ifndef TBX_HOST_LINE_H
#define TBX_HOST_LINE_H

#include "hub/sources.h"

#include <sys/queue.h>

typedef struct tbx_place tbx_place;
struct tbx_place {
    TAILQ_ENTRY(tbx_place) among_all, among_kin;
    tbx_source source;
    bool is_taken;
};

typedef struct {
    TAILQ_HEAD(, tbx_place) places;
    int64_t count;
} tbx_places;

// Zeroed, it is empty. It must not move while it is not.
typedef struct {
    int64_t most, most_of_a_source;
    tbx_places all, kin[4096]; // the rare sources that share a list share their limit
} tbx_line;

// Who must leave before one from `source` enters, or NULL; and whether that is for the source's own limit.
tbx_place *tbx_line_displaced(tbx_line *line, tbx_source source, bool *by_source);

void tbx_line_enter(tbx_line *line, tbx_place *place, tbx_source source);
void tbx_line_leave(tbx_line *line, tbx_place *place); // if it is in the line

static inline tbx_place *tbx_line_oldest(const tbx_line *line) {
    return TAILQ_FIRST(&line->all.places);
}

#endif
