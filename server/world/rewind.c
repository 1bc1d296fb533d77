#include "world/rewind.h"

static uint32_t slot_of(const tbx_rewind *self, const tbx_entity *entity) {
    return tbx_world_ref(self->world, entity).slot;
}

static void find_near_bodies(tbx_rewind *self) {
    tbx_near_bodies nearest = {self->query->viewer, self->query->near_body_limit};
    size_t total = 0;
    TBX_EACH (uint32_t, slot, &self->active) {
        const tbx_entity *entity = &self->world->entities.items[*slot];
        if (entity == nearest.player || !tbx_is_predicted_nearby(entity)) continue;
        tbx_near_bodies_offer(&nearest, entity);
        total++;
    }
    for (size_t rank = 0; rank < nearest.count; rank++)
        if (tbx_is_near_body(&nearest, rank, total, TBX_NEAR_LIKELY))
            self->near[self->near_count++] = nearest.items[rank].entity;
}

static bool was_drawn_ahead(const tbx_rewind *self, const tbx_entity *entity) {
    if (entity == self->query->viewer || entity->spawner == self->query->viewer->id) return true;
    if (!tbx_is_body(entity->fields)) return !entity->player && tbx_is_predicted(entity->fields);
    for (size_t rank = 0; rank < self->near_count; rank++)
        if (self->near[rank] == entity) return true;
    return tbx_is_predicted(entity->fields);
}

static const tbx_vec *past_place(const tbx_rewind *self, const tbx_entity *entity) {
    return tbx_frame_place(self->query->frame, slot_of(self, entity), entity->id);
}

static tbx_rider rider_of(const tbx_rewind *self, const tbx_entity *entity, tbx_vec at) {
    return (tbx_rider){entity->fields, entity->id, entity->kind, slot_of(self, entity), at};
}

static void find_riders(tbx_rewind *self, tbx_scene *scene) {
    const tbx_vec *at;
    TBX_EACH (uint32_t, slot, &self->active) {
        const tbx_entity *entity = &self->world->entities.items[*slot];
        if (!tbx_is_alive(entity) || !tbx_can_support(entity->fields) || !was_drawn_ahead(self, entity) ||
            !(at = past_place(self, entity)))
            continue;
        tbx_rider support = rider_of(self, entity, *at);
        support.shift = tbx_sub(entity->body.at, *at);
        tbx_riders_add_support(&self->riders, scene, support);
    }
    if (self->riders.supports.count == 0) return;
    TBX_EACH (uint32_t, slot, &self->active) {
        const tbx_entity *entity = &self->world->entities.items[*slot];
        if (tbx_is_alive(entity) && tbx_can_ride(entity->fields) && !was_drawn_ahead(self, entity) &&
            (at = past_place(self, entity)))
            TBX_PUSH(&self->riders.riders, rider_of(self, entity, *at));
    }
    tbx_riders_resolve(&self->riders, scene);
}

void tbx_rewind_begin(tbx_rewind *self, tbx_world *world, const tbx_query *query) {
    self->world = world;
    self->query = query;
    self->active = (tbx_indices){0};
    if (!query->frame) return;
    tbx_lookup_active(world, &self->active);
    self->near_count = 0;
    self->riders = (tbx_riders){0};
    if (tbx_predicts_bodies(world, query->viewer, world->scene.version)) find_near_bodies(self);
    if (world->scene.version < 2) return;
    tbx_world_refresh_solids(world);
    find_riders(self, &world->scene);
}

void tbx_rewind_end(tbx_rewind *self) {
    free(self->active.items);
    if (self->query->frame) tbx_riders_free(&self->riders);
}

static int by_slot(const void *slot, const void *rider) {
    return TBX_ORDER(*(const uint32_t *)slot, ((const tbx_rider *)rider)->index);
}

bool tbx_rewind_place(const tbx_rewind *self, const tbx_entity *entity, tbx_vec *at) {
    const tbx_vec *place = was_drawn_ahead(self, entity) ? &entity->body.at : past_place(self, entity);
    if (!place) return false;
    uint32_t slot = slot_of(self, entity);
    size_t count = self->riders.riders.count;
    const tbx_rider *rider =
        count ? bsearch(&slot, self->riders.riders.items, count, sizeof *rider, by_slot) : NULL;
    *at = rider ? tbx_add(*place, rider->shift) : *place;
    return true;
}
