#include "world/world.h"

#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

static void release(tbx_entity *entity) {
    if (entity->owns_fields) free((tbx_fields *)entity->fields);
    free(entity->name);
    free(entity->values.items);
    *entity = (tbx_entity){0};
}

void tbx_world_free(tbx_world *world) {
    TBX_EACH (tbx_entity, entity, &world->entities) release(entity);
    free(world->entities.items);
    free(world->free_slots.items);
    tbx_scene_free(&world->scene);
    tbx_contacts_free(&world->contacts);
}

// Contacts reach entities in no order. In small pages, a large world would miss the TLB at nearly each one.
static void grow_into_huge_pages(tbx_world *world) {
    size_t used = world->entities.count * sizeof(tbx_entity);
    if (world->entities.count < world->entities.capacity || used < HUGE_PAGE_BYTES) return;
    size_t bytes = (2 * used / HUGE_PAGE_BYTES + 1) * HUGE_PAGE_BYTES;
    tbx_entity *entities = aligned_alloc(HUGE_PAGE_BYTES, bytes);
    if (!entities) abort(); // as in base/memory.h
#ifdef MADV_HUGEPAGE
    madvise(entities, bytes, MADV_HUGEPAGE);
#endif
    memcpy(entities, world->entities.items, used);
    free(world->entities.items);
    world->entities.items = entities;
    world->entities.capacity = bytes / sizeof *entities;
}

tbx_entity *tbx_world_add(tbx_world *world, uint16_t kind, const tbx_fields *fields) {
    bool reuses = world->free_slots.count > 0;
    if (world->last_id == UINT32_MAX || (!reuses && world->entities.count == TBX_MAX_ENTITIES)) return NULL;
    size_t slot = reuses ? world->free_slots.items[--world->free_slots.count] : world->entities.count;
    if (!reuses) {
        grow_into_huge_pages(world);
        TBX_RESIZE(&world->entities, slot + 1);
    }
    tbx_entity *entity = &world->entities.items[slot];
    *entity =
        (tbx_entity){.id = ++world->last_id, .kind = kind, .life = TBX_LIFE_DEAD, .respawn_at = TBX_NEVER};
    tbx_world_share_fields(world, entity, fields);
    return entity;
}

void tbx_world_set_life(tbx_world *world, tbx_entity *entity, tbx_life life) {
    entity->life = life;
    entity->despawning = false;
    entity->moved = entity->step_velocity = tbx_xy(0, 0);
    entity->respawn_at = TBX_NEVER;
    world->any_removed |= life == TBX_LIFE_REMOVED;
    world->scene.solids_stale |= entity->fields->solid != TBX_SOLID_NO;
}

void tbx_world_revive(tbx_world *world, tbx_entity *entity) {
    const tbx_fields *fields = entity->fields;
    tbx_world_set_life(world, entity, TBX_LIFE_ALIVE);
    entity->body =
        (tbx_body){.at = entity->home, .velocity = entity->home_velocity, .held = entity->body.held};
    entity->step_velocity = entity->home_velocity;
    entity->mover = tbx_is_driven(fields) || !tbx_is_zero(entity->home_velocity) || entity->player;
    entity->health = fields->health;
    entity->stopped = 0;
    entity->safe_until = entity->bounced_at = 0;
    tbx_world_expire_at(world, entity,
                        fields->lifetime == TBX_NONE ? TBX_NEVER : world->scene.clock + fields->lifetime);
    entity->teleports++;
    entity->fresh = world->contacts.any_fresh = true;
    if (fields->path) tbx_settle(&entity->body, fields, &world->scene);
}

bool tbx_world_settle(tbx_world *world, tbx_entity *entity) {
    if (!entity->mover || entity->fields->solid || entity->fields->path) return true;
    tbx_world_refresh_solids(world);
    return tbx_settle(&entity->body, entity->fields, &world->scene);
}

static void adopt(tbx_world *world, tbx_entity *entity, const tbx_fields *fields, bool owned) {
    world->scene.solids_stale |= fields->solid || (entity->fields && entity->fields->solid);
    if (entity->owns_fields) free((tbx_fields *)entity->fields);
    entity->fields = fields;
    entity->owns_fields = owned;
    bool collider = memcmp(&fields->detects, &(tbx_kind_set){0}, sizeof fields->detects) != 0;
    world->contacts.colliders_changed |= collider || entity->collider;
    world->scene.any_solid |= fields->solid != TBX_SOLID_NO;
    entity->collider = collider;
    entity->mover |= tbx_is_driven(fields);
    entity->revision++;
}

void tbx_world_share_fields(tbx_world *world, tbx_entity *entity, const tbx_fields *fields) {
    adopt(world, entity, fields, false);
}

void tbx_world_copy_fields(tbx_world *world, tbx_entity *entity, const tbx_fields *fields) {
    adopt(world, entity, tbx_clone(fields, sizeof *fields), true);
}

void tbx_world_sweep(tbx_world *world) {
    if (!world->any_removed) return;
    world->any_removed = false;
    // From the top, so that the lowest slots, which have the shortest handles, are reused first.
    for (size_t slot = world->entities.count; slot-- > 0;) {
        if (world->entities.items[slot].life != TBX_LIFE_REMOVED) continue;
        world->contacts.colliders_changed |= world->entities.items[slot].collider;
        release(&world->entities.items[slot]);
        TBX_PUSH(&world->free_slots, (uint32_t)slot);
    }
}
