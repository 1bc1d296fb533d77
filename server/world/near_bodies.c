#include "world/near_bodies.h"

enum { FEWEST_NEAR_BODIES = 6, ENTRY_BYTES = 40 };

size_t tbx_near_body_limit(const tbx_game *game) {
    int64_t bytes = game->settings.bandwidth * tbx_snapshot_interval(game) / game->settings.tick_rate;
    return (size_t)tbx_clamp(bytes / 2 / ENTRY_BYTES, FEWEST_NEAR_BODIES, TBX_MAX_NEAR_BODIES);
}

static bool is_nearer(tbx_near_body a, tbx_near_body b) {
    return a.gap != b.gap ? a.gap < b.gap : a.slot < b.slot;
}

void tbx_near_bodies_offer(tbx_near_bodies *nearest, uint32_t slot, tbx_box box) {
    tbx_vec before = tbx_sub(nearest->player.min, box.max), after = tbx_sub(box.min, nearest->player.max);
    tbx_near_body body = {tbx_max(tbx_max(before.x, after.x), tbx_max(before.y, after.y)), slot};
    if (nearest->count < nearest->limit)
        nearest->count++;
    else if (!is_nearer(body, nearest->items[nearest->count - 1]))
        return;
    size_t rank = nearest->count - 1;
    for (; rank > 0 && is_nearer(body, nearest->items[rank - 1]); rank--)
        nearest->items[rank] = nearest->items[rank - 1];
    nearest->items[rank] = body;
}

bool tbx_is_near_body(const tbx_near_bodies *nearest, size_t rank, size_t total, tbx_nearness nearness) {
    int64_t sixths = 4 + (int64_t)nearness;
    return total <= nearest->limit || ((int64_t)rank < (int64_t)nearest->limit * sixths / 6 &&
                                       nearest->items[rank].gap <= TBX_NEAR_BODY_REACH * sixths / 6);
}
