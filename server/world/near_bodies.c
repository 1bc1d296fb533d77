#include "world/near_bodies.h"

#include "motion/bodies.h"

#define SHARED_BODY_REACH (256 * TBX_PX)
#define PUSHER_REACH (48 * TBX_PX)
enum { FEWEST_NEAR_BODIES = 6, ENTRY_BYTES = 40 };

size_t tbx_near_body_limit(const tbx_game *game) {
    int64_t bytes = game->settings.bandwidth * tbx_snapshot_interval(game) / game->settings.tick_rate;
    return (size_t)tbx_clamp(bytes / 2 / ENTRY_BYTES, FEWEST_NEAR_BODIES, TBX_MAX_NEAR_BODIES);
}

static bool is_nearer(tbx_near_body a, tbx_near_body b) {
    return a.gap != b.gap ? a.gap < b.gap : a.entity < b.entity;
}

static tbx_fixed gap_between(const tbx_entity *first, const tbx_entity *second) {
    tbx_box a = tbx_entity_box(first), b = tbx_entity_box(second);
    tbx_vec before = tbx_sub(a.min, b.max), after = tbx_sub(b.min, a.max);
    return tbx_max(tbx_max(before.x, after.x), tbx_max(before.y, after.y));
}

void tbx_near_bodies_offer(tbx_near_bodies *nearest, const tbx_entity *entity) {
    if (entity == nearest->player) return;
    tbx_near_body body = {gap_between(nearest->player, entity), entity};
    if (nearest->count < nearest->limit)
        nearest->count++;
    else if (!is_nearer(body, nearest->items[nearest->count - 1]))
        return;
    size_t rank = nearest->count - 1;
    for (; rank > 0 && is_nearer(body, nearest->items[rank - 1]); rank--)
        nearest->items[rank] = nearest->items[rank - 1];
    nearest->items[rank] = body;
}

// Predicting another player costs bytes, and shows a correction whenever its input changes. One that passes
// through this player is worth predicting only while it may push something nearby.
static bool can_affect_player(const tbx_near_bodies *nearest, const tbx_entity *entity, int64_t sixths) {
    if (!entity->player || !tbx_is_body(nearest->player->fields)) return true; // its controller may push it
    if (tbx_push_each_other(&entity->actor, &nearest->player->actor)) return true;
    for (size_t rank = 0; rank < nearest->count && nearest->items[rank].gap <= SHARED_BODY_REACH * sixths / 6;
         rank++) {
        const tbx_entity *shared = nearest->items[rank].entity;
        if (shared != entity && tbx_push_each_other(&shared->actor, &entity->actor) &&
            gap_between(shared, entity) <= PUSHER_REACH * sixths / 6)
            return true;
    }
    return false;
}

bool tbx_is_near_body(const tbx_near_bodies *nearest, size_t rank, size_t total, tbx_nearness nearness) {
    int64_t sixths = 4 + (int64_t)nearness;
    const tbx_near_body *body = &nearest->items[rank];
    bool is_in_reach =
        (int64_t)rank < (int64_t)nearest->limit * sixths / 6 && body->gap <= TBX_NEAR_BODY_REACH * sixths / 6;
    return (total <= nearest->limit || is_in_reach) && can_affect_player(nearest, body->entity, sixths);
}
