#include "host/line.h"

#include "base/memory.h"

// The spared have the first list to themselves.
static tbx_places *kin_of(tbx_line *line, tbx_source source) {
    return &line->kin[source == TBX_SPARED ? 0 : 1 + source % (TBX_COUNT(line->kin) - 1)];
}

tbx_place *tbx_line_displaced(tbx_line *line, tbx_source source, bool *by_source) {
    const tbx_places *kin = kin_of(line, source);
    *by_source = source != TBX_SPARED && kin->count >= line->most_of_a_source;
    if (*by_source) return TAILQ_FIRST(&kin->places);
    return line->all.count >= line->most ? tbx_line_oldest(line) : NULL;
}

void tbx_line_enter(tbx_line *line, tbx_place *place, tbx_source source) {
    tbx_places *kin = kin_of(line, source);
    *place = (tbx_place){.source = source, .is_taken = true};
    if (line->all.count++ == 0) TAILQ_INIT(&line->all.places);
    if (kin->count++ == 0) TAILQ_INIT(&kin->places);
    TAILQ_INSERT_TAIL(&line->all.places, place, among_all);
    TAILQ_INSERT_TAIL(&kin->places, place, among_kin);
}

void tbx_line_leave(tbx_line *line, tbx_place *place) {
    if (!place->is_taken) return;
    tbx_places *kin = kin_of(line, place->source);
    TAILQ_REMOVE(&line->all.places, place, among_all);
    TAILQ_REMOVE(&kin->places, place, among_kin);
    line->all.count--;
    kin->count--;
    place->is_taken = false;
}
