#include "world/compensation.h"

#include "world/rewind.h"

enum { MEETING_WORK = 500 };

static int by_owner(const void *first, const void *second) {
    const tbx_projectile *a = first, *b = second;
    return a->owner != b->owner ? TBX_ORDER(a->owner, b->owner) : TBX_ORDER(a->slot, b->slot);
}

static void list_projectiles(tbx_compensation *self, const tbx_world *world) {
    self->projectiles.count = 0;
    TBX_EACH (const tbx_entity, entity, &world->entities) {
        if (!tbx_is_alive(entity) || !entity->fields->compensated || entity->fields->solid || entity->player)
            continue;
        const tbx_entity *owner = tbx_world_find(world, entity->owner);
        TBX_PUSH(&self->projectiles, (tbx_projectile){owner && owner->player ? entity->owner.slot + 1 : 0,
                                                      tbx_world_ref(world, entity).slot});
    }
    TBX_SORT(&self->projectiles, by_owner);
}

static void index_players(tbx_compensation *self, tbx_world *world, const tbx_history *history) {
    int64_t frames = tbx_min((int64_t)history->frames.count, history->recorded);
    tbx_grid_clear(&self->players);
    TBX_EACH (const tbx_entity, entity, &world->entities) {
        if (!entity->player || !tbx_is_alive(entity) || entity->fields->solid) continue;
        uint32_t slot = tbx_world_ref(world, entity).slot;
        tbx_box reach = tbx_box_swept(tbx_entity_box(entity), tbx_negate(entity->moved));
        for (int64_t index = 0; index < frames; index++) {
            const tbx_vec *at = tbx_frame_place(&history->frames.items[index], slot, entity->id);
            if (at) reach = tbx_box_around(reach, tbx_box_at(*at, tbx_size_of(entity->fields)));
        }
        tbx_grid_add(&self->players, reach, slot);
        world->scene.work += (size_t)frames;
    }
    tbx_grid_finish(&self->players);
}

// One owner's view of the players.
typedef struct {
    tbx_query query;
    const tbx_frame *frame_before;
    tbx_rewind rewind;
    bool is_rewound; // that is done on first use, since most projectiles are near no player
} view;

// A client draws what it predicts about a tick behind its newest input, so a projectile is that much nearer
// in time to the players that are drawn beside it.
static void open_view(view *seen, const tbx_entity *owner, const tbx_history *history,
                      size_t near_body_limit) {
    int64_t ticks = owner ? tbx_min(owner->input->view_lag, (int64_t)history->frames.count) - 1 : 0;
    seen->query = (tbx_query){tbx_history_rewind(history, ticks), owner, near_body_limit};
    seen->frame_before = tbx_history_rewind(history, ticks + 1);
    seen->is_rewound = false;
}

static bool sight(view *seen, tbx_world *world, uint32_t slot, tbx_shape *shape) {
    const tbx_entity *player = &world->entities.items[slot];
    *shape = tbx_shape_of(&player->body, player->fields, player->moved);
    if (!seen->query.frame || player == seen->query.viewer) return true;
    if (!seen->is_rewound) {
        tbx_rewind_begin(&seen->rewind, world, &seen->query);
        world->scene.work += seen->rewind.active.count;
        seen->is_rewound = true;
    }
    tbx_vec at;
    if (!tbx_rewind_place(&seen->rewind, player, &at)) return false;
    if (tbx_same(at, player->body.at) && tbx_is_body(player->fields)) return true; // the owner predicts it
    shape->box = tbx_box_at(at, tbx_size_of(player->fields));

    // A jump from place to place is no motion, and is known by its length.
    const tbx_vec *from = tbx_frame_place(seen->frame_before, slot, player->id),
                  *to = tbx_frame_place(seen->query.frame, slot, player->id);
    tbx_vec motion = from && to ? tbx_sub(*to, *from) : tbx_xy(0, 0);
    shape->motion =
        tbx_longer_side(motion) <= 2 * tbx_longer_side(tbx_size_of(player->fields)) ? motion : tbx_xy(0, 0);
    return true;
}

// The owner's lag is known only to the nearest tick, so half a tick either way counts too. Returns -1 for a
// miss.
static int64_t time_of_hit(const tbx_shape *projectile, const tbx_shape *target, bool is_rewound) {
    tbx_vec half = is_rewound ? tbx_xy(target->motion.x / 2, target->motion.y / 2) : tbx_xy(0, 0);
    const tbx_vec shifts[] = {tbx_xy(0, 0), half, tbx_negate(half)};
    for (size_t index = 0; index < TBX_COUNT(shifts); index++) {
        tbx_shape shifted = {tbx_box_moved(target->box, shifts[index]), target->motion, target->round};
        if (tbx_shapes_meet(projectile, &shifted)) return tbx_meeting_time(projectile, &shifted);
    }
    return -1;
}

static void find_hits(tbx_compensation *self, tbx_world *world, view *seen, uint32_t slot) {
    const tbx_entity *projectile = &world->entities.items[slot];
    tbx_shape shape = tbx_shape_of(&projectile->body, projectile->fields, projectile->moved), target;
    world->scene.work += tbx_grid_query(&self->players, tbx_shape_reach(&shape), &self->found);
    TBX_EACH (uint32_t, player, &self->found) {
        world->scene.work += TBX_SHAPE_WORK;
        int64_t time = sight(seen, world, *player, &target)
                           ? time_of_hit(&shape, &target, seen->query.frame != NULL)
                           : -1;
        if (time < 0) continue;
        world->scene.work += MEETING_WORK;
        TBX_PUSH(&world->contacts.rewound, (tbx_rewound_pair){{slot, *player}, time});
    }
}

void tbx_compensate(tbx_compensation *self, tbx_world *world, const tbx_history *history,
                    size_t near_body_limit) {
    list_projectiles(self, world);
    if (self->projectiles.count > 0) index_players(self, world, history);
    const tbx_projectile *projectiles = self->projectiles.items;
    for (size_t next = 0; next < self->projectiles.count;) {
        uint32_t owner = projectiles[next].owner;
        view seen;
        open_view(&seen, owner ? &world->entities.items[owner - 1] : NULL, history, near_body_limit);
        for (; next < self->projectiles.count && projectiles[next].owner == owner; next++)
            if (!tbx_scene_is_overworked(&world->scene))
                find_hits(self, world, &seen, projectiles[next].slot);
        if (seen.is_rewound) tbx_rewind_end(&seen.rewind);
    }
}

void tbx_compensation_free(tbx_compensation *self) {
    free(self->projectiles.items);
    tbx_grid_free(&self->players);
    free(self->found.items);
}
