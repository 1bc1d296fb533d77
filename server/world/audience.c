#include "world/audience.h"

#include <string.h>

tbx_audience *tbx_audience_new(uint32_t teams, uint32_t *ids, size_t count) {
    tbx_audience *audience = tbx_alloc(1, sizeof *audience + count * sizeof *ids);
    audience->teams = teams;
    qsort(ids, count, sizeof *ids, tbx_compare_indices);
    for (size_t index = 0; index < count; index++)
        if (index == 0 || ids[index] != ids[index - 1]) audience->ids[audience->count++] = ids[index];
    return audience;
}

tbx_audience *tbx_audience_copy(const tbx_audience *audience, uint32_t added_id) {
    if (!audience) return NULL;
    tbx_audience *copy = tbx_alloc(1, tbx_audience_size(audience) + sizeof added_id);
    memcpy(copy, audience, tbx_audience_size(audience));
    if (!added_id || tbx_audience_has(copy, added_id, 0)) return copy;
    size_t place = copy->count++;
    for (; place > 0 && copy->ids[place - 1] > added_id; place--) copy->ids[place] = copy->ids[place - 1];
    copy->ids[place] = added_id;
    return copy;
}

bool tbx_audience_has(const tbx_audience *audience, uint32_t id, uint8_t team) {
    return !audience || audience->teams >> team & 1 ||
           bsearch(&id, audience->ids, audience->count, sizeof id, tbx_compare_indices);
}
