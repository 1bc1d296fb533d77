#include "world/lookup.h"

#include "base/random.h"
#include "motion/riders.h"
#include "world/world.h"

enum { FEW_ENTITIES = 64 };     // are quicker to scan than to index
enum { DETOURS_A_REBUILD = 2 }; // for each entity

uint64_t tbx_name_key(const char *name) {
    uint64_t hash = 0;
    for (size_t at = 0; at < TBX_MAX_LABEL && name[at]; at++) hash = tbx_hash(hash, (uint8_t)name[at]);
    return hash;
}

void tbx_lookup_update_keys(tbx_world *world, uint32_t slot) {
    tbx_slot_index *keys = world->lookup.keys;
    const tbx_entity *entity = &world->entities.items[slot];
    if (!world->lookup.has_keys) return;
    for (int by = 0; by < TBX_KEY_COUNT; by++) tbx_slot_index_remove(&keys[by], slot);
    if (!entity->id) return;
    tbx_slot_index_put(&keys[TBX_KEY_KIND], slot, entity->kind);
    tbx_slot_index_put(&keys[TBX_KEY_ID], slot, entity->id);
    if (entity->name) tbx_slot_index_put(&keys[TBX_KEY_NAME], slot, tbx_name_key(entity->name));
}

void tbx_lookup_by_key(tbx_world *world, tbx_lookup_key by, uint64_t key, tbx_indices *found) {
    if (!world->lookup.has_keys) {
        world->lookup.has_keys = true;
        for (uint32_t slot = 0; slot < world->entities.count; slot++) tbx_lookup_update_keys(world, slot);
    }
    tbx_slot_index_find(&world->lookup.keys[by], key, found);
}

static bool is_active(const tbx_world *world, const tbx_entity *entity) {
    return entity->mover || entity->collider || tbx_can_support(entity->fields) ||
           world->scene.clock < entity->placed_until;
}

// No script is charged for this. It happens once a tick, or after queries that were charged for as much.
static void build_grid(tbx_world *world) {
    tbx_lookup *self = &world->lookup;
    size_t count = 0;
    bool changed = false;
    self->has_grid = true;
    self->displaced.count = self->active.count = self->detours = 0;
    TBX_RESERVE(&self->items, world->entities.count);
    for (uint32_t slot = 0; slot < world->entities.count; slot++) {
        tbx_entity *entity = &world->entities.items[slot];
        if (entity->is_displaced) entity->is_displaced = false;
        if (!tbx_is_alive(entity)) continue;
        if (is_active(world, entity)) TBX_PUSH(&self->active, slot);
        tbx_grid_item item = tbx_grid_item_of(tbx_entity_box(entity), slot);
        changed = changed || count >= self->items.count ||
                  memcmp(&self->items.items[count], &item, sizeof item) != 0;
        self->items.items[count++] = item;
    }
    if (!changed && count == self->items.count) return;
    self->items.count = count;
    tbx_grid_clear(&self->grid);
    tbx_grid_add_all(&self->grid, self->items.items, count);
    tbx_grid_finish(&self->grid);
}

// Returns false, having listed every slot, if the world is too small to index.
static bool prepare(tbx_world *world, tbx_indices *found) {
    tbx_lookup *self = &world->lookup;
    found->count = 0;
    if (world->entities.count <= FEW_ENTITIES) {
        for (uint32_t slot = 0; slot < world->entities.count; slot++) TBX_PUSH(found, slot);
        return false;
    }
    self->detours += self->displaced.count;
    if (!self->has_grid || self->detours > DETOURS_A_REBUILD * world->entities.count) build_grid(world);
    return true;
}

static void replace_displaced(const tbx_world *world, tbx_indices *found) {
    size_t kept = 0;
    TBX_EACH (uint32_t, slot, found)
        if (!world->entities.items[*slot].is_displaced) found->items[kept++] = *slot;
    found->count = kept;
    TBX_EACH (uint32_t, slot, &world->lookup.displaced) TBX_PUSH(found, *slot);
}

const tbx_indices *tbx_lookup_in_area(tbx_world *world, tbx_box area) {
    tbx_lookup *self = &world->lookup;
    if (!prepare(world, &self->found)) return &self->found;
    size_t work = tbx_grid_query(&self->grid, area, &self->found);
    world->scene.work += work - self->found.count; // the caller counts what is found
    replace_displaced(world, &self->found);
    return &self->found;
}

void tbx_lookup_active(tbx_world *world, tbx_indices *found) {
    if (!prepare(world, found)) return;
    TBX_EACH (uint32_t, slot, &world->lookup.active) TBX_PUSH(found, *slot);
    if (world->lookup.displaced.count == 0) return;
    replace_displaced(world, found);
    TBX_SORT(found, tbx_compare_indices);
}

void tbx_lookup_free(tbx_lookup *lookup) {
    for (int by = 0; by < TBX_KEY_COUNT; by++) tbx_slot_index_free(&lookup->keys[by]);
    tbx_grid_free(&lookup->grid);
    free(lookup->items.items);
    free(lookup->displaced.items);
    free(lookup->active.items);
    free(lookup->found.items);
}
