#include "world/slots.h"

#include <string.h>
#include <sys/mman.h>

// A tick passes over every slot up to the last in use. Players outlast a round, so one that joined a crowded
// world must not get a high slot: a world that grows past this size sets the next slots aside for them.
enum { SMALL_WORLD = 1024 };

enum { HUGE_PAGE_BYTES = 2 << 20 };

// Contacts touch entities in random order. With small pages, a large world would miss the TLB on nearly every
// one.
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

static bool is_large(const tbx_world *world) {
    return world->entities.count > SMALL_WORLD && world->scene.version >= 2;
}

static tbx_entity *pop(tbx_world *world, tbx_indices *slots) {
    return slots->count ? &world->entities.items[slots->items[--slots->count]] : NULL;
}

static void set_player_slots_aside(tbx_world *world) {
    TBX_RESIZE(&world->entities, SMALL_WORLD + world->most_players);
    for (size_t slot = world->entities.count; slot-- > SMALL_WORLD;)
        TBX_PUSH(&world->player_slots, (uint32_t)slot);
}

tbx_entity *tbx_take_slot(tbx_world *world, bool for_player) {
    if (world->entities.count == SMALL_WORLD && world->free_slots.count == 0 && world->scene.version >= 2)
        set_player_slots_aside(world);
    if (for_player && world->player_slots.count) return pop(world, &world->player_slots);
    if (world->free_slots.count) return pop(world, &world->free_slots);
    if (world->entities.count == TBX_MAX_ENTITIES) return pop(world, &world->player_slots);
    grow_into_huge_pages(world);
    TBX_RESIZE(&world->entities, world->entities.count + 1);
    return &world->entities.items[world->entities.count - 1];
}

void tbx_trim_slots(tbx_world *world) {
    if (!is_large(world)) return;
    size_t count = world->entities.count, players_end = SMALL_WORLD + world->most_players;
    while (count > 0 && !world->entities.items[count - 1].id) count--;
    if (count > SMALL_WORLD && count < players_end) count = players_end;
    world->lookup.has_grid &= count == world->entities.count;
    world->entities.count = count;
    world->free_slots.count = world->player_slots.count = 0;
    for (size_t slot = count; slot-- > 0;) {
        tbx_indices *list =
            slot >= SMALL_WORLD && slot < players_end ? &world->player_slots : &world->free_slots;
        if (!world->entities.items[slot].id) TBX_PUSH(list, (uint32_t)slot);
    }
}
