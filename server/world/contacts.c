#include "world/contacts.h"

static tbx_shape shape_of(const tbx_entity *entity) {
    return tbx_shape_of(&entity->body, entity->traits, entity->moved);
}

static int64_t rank_of(const tbx_entity *entity) {
    return entity->traits->priority * (INT64_C(1) << 32) + entity->id;
}

static int by_rank(const void *first, const void *second) {
    const tbx_contact *a = first, *b = second;
    if (a->collider != b->collider) return TBX_ORDER(b->collider_rank, a->collider_rank);
    return TBX_ORDER(b->other_rank, a->other_rank);
}

// A weapon passes through its owner and its own side.
static bool spares(const tbx_entity *weapon, const tbx_entity *other) {
    uint32_t owner = weapon->owner.id;
    bool kin = owner && (owner == other->id || owner == other->owner.id);
    return (weapon->traits->damage || weapon->traits->on_hit) &&
           (kin || (weapon->team && weapon->team == other->team));
}

static void add_kinds(tbx_kind_set *set, const tbx_kind_set *more) {
    for (size_t index = 0; index < sizeof set->bits; index++) set->bits[index] |= more->bits[index];
}

// Leaves out what nothing looks for. A thousand players on one spawn point then cost no more than apart.
static void index_targets(tbx_contacts *contacts, const tbx_world *world) {
    tbx_kind_set wanted = {0}, wanted_even_inert = {0};
    TBX_EACH (tbx_entity, entity, &world->entities) {
        if (!entity->collider) continue;
        const tbx_traits *traits = entity->traits;
        add_kinds(&wanted, &traits->detects);
        if (!contacts->only_effective || traits->damage || traits->on_hit ||
            traits->contacts == TBX_CONTACTS_FIRST)
            add_kinds(&wanted_even_inert, &traits->detects);
    }
    tbx_grid_clear(&contacts->grid);
    TBX_EACH (tbx_entity, entity, &world->entities) {
        if (!tbx_is_detectable(entity)) continue;
        const tbx_traits *traits = entity->traits;
        bool acts = traits->damage || traits->on_hit || traits->carries || traits->pickup != TBX_NO_PICKUP;
        if (!tbx_kind_set_has(acts ? &wanted : &wanted_even_inert, entity->kind)) continue;
        tbx_shape shape = shape_of(entity);
        tbx_grid_add(&contacts->grid, tbx_shape_reach(&shape), tbx_world_ref(world, entity).slot);
    }
    tbx_grid_finish(&contacts->grid);
}

static void find_for(tbx_contacts *contacts, tbx_world *world, uint32_t slot) {
    const tbx_entity *collider = &world->entities.items[slot];
    tbx_shape shape = shape_of(collider);
    size_t first = contacts->list.count;
    world->scene.work += tbx_grid_query(&contacts->grid, tbx_shape_reach(&shape), &contacts->found);
    TBX_EACH (uint32_t, found, &contacts->found) {
        const tbx_entity *other = &world->entities.items[*found];
        if (other == collider || !tbx_kind_set_has(&collider->traits->detects, other->kind)) continue;
        if (spares(collider, other) || spares(other, collider)) continue;
        tbx_shape other_shape = shape_of(other);
        world->scene.work += 8;
        if (!tbx_shapes_meet(&shape, &other_shape)) continue;
        TBX_PUSH(&contacts->list, (tbx_contact){rank_of(collider), rank_of(other), slot, *found});
        contacts->counted += !(collider->player && other->player);
    }
    size_t count = contacts->list.count - first;
    if (count > 1) qsort(contacts->list.items + first, count, sizeof(tbx_contact), by_rank);
}

static bool find_all(tbx_contacts *contacts, tbx_world *world) {
    contacts->list.count = contacts->counted = 0;
    // Ids mostly rise with slots, so from the top the list mostly comes out in order.
    for (size_t slot = world->entities.count; slot-- > 0;) {
        const tbx_entity *entity = &world->entities.items[slot];
        if (!entity->collider || !tbx_is_alive(entity) || entity->traits->solid) continue;
        find_for(contacts, world, (uint32_t)slot);
        if (contacts->counted > TBX_MAX_CONTACTS || world->scene.work > TBX_MAX_WORK) return false;
    }
    for (size_t index = 1; index < contacts->list.count; index++) {
        if (by_rank(&contacts->list.items[index - 1], &contacts->list.items[index]) < 0) continue;
        TBX_SORT(&contacts->list, by_rank);
        break;
    }
    return true;
}

static int by_time(const void *first, const void *second) {
    const tbx_impact *a = first, *b = second;
    return a->time != b->time ? TBX_ORDER(a->time, b->time) : TBX_ORDER(a->contact, b->contact);
}

static bool ends_on_impact(const tbx_entity *entity) {
    return entity->traits->on_hit == TBX_DESPAWN;
}

// What ends on impact never reaches the things that lay further along its way.
static bool drop_unreached(tbx_contacts *contacts, tbx_world *world) {
    const tbx_entity *entities = world->entities.items;
    contacts->impacts.count = 0;
    TBX_EACH (tbx_contact, contact, &contacts->list) {
        const tbx_entity *a = &entities[contact->collider], *b = &entities[contact->other];
        if (!ends_on_impact(a) && !ends_on_impact(b)) continue;
        tbx_shape first = shape_of(a), second = shape_of(b);
        tbx_impact impact = {tbx_meeting_time(&first, &second), (uint32_t)(contact - contacts->list.items)};
        TBX_PUSH(&contacts->impacts, impact);
        if (impact.time > 0 && (world->scene.work += 500) > TBX_MAX_WORK) return false;
    }
    if (contacts->impacts.count < 2) return true;

    TBX_SORT(&contacts->impacts, by_time);
    contacts->ended_by.count = 0;
    TBX_RESIZE(&contacts->ended_by, world->entities.count);
    TBX_EACH (tbx_impact, impact, &contacts->impacts) {
        tbx_contact *contact = &contacts->list.items[impact->contact];
        const tbx_entity *a = &entities[contact->collider], *b = &entities[contact->other];
        uint32_t *a_ended_by = &contacts->ended_by.items[contact->collider],
                 *b_ended_by = &contacts->ended_by.items[contact->other];
        contact->dropped = (*a_ended_by && *a_ended_by != b->id) || (*b_ended_by && *b_ended_by != a->id);
        if (!contact->dropped && ends_on_impact(a)) *a_ended_by = b->id;
        if (!contact->dropped && ends_on_impact(b)) *b_ended_by = a->id;
    }
    return true;
}

static void keep_and_mark(tbx_contacts *contacts, const tbx_world *world) {
    tbx_pairs older = contacts->before;
    contacts->before = contacts->now;
    contacts->now = older;
    tbx_pairs_clear(&contacts->now, contacts->list.count);

    tbx_contact *list = contacts->list.items;
    size_t kept = 0;
    TBX_EACH (tbx_contact, contact, &contacts->list) {
        const tbx_entity *collider = &world->entities.items[contact->collider];
        bool has_one = kept > 0 && list[kept - 1].collider == contact->collider;
        if (contact->dropped || (has_one && collider->traits->contacts == TBX_CONTACTS_FIRST)) continue;
        const tbx_entity *other = &world->entities.items[contact->other];
        contact->mirrored = !tbx_pairs_add(&contacts->now, collider->id, other->id);
        contact->begins = !contact->mirrored && (collider->fresh || other->fresh ||
                                                 !tbx_pairs_has(&contacts->before, collider->id, other->id));
        list[kept++] = *contact;
    }
    contacts->list.count = kept;
}

bool tbx_contacts_detect(tbx_contacts *contacts, tbx_world *world) {
    index_targets(contacts, world);
    if (!find_all(contacts, world) || !drop_unreached(contacts, world)) return false;
    keep_and_mark(contacts, world);
    if (world->any_fresh)
        TBX_EACH (tbx_entity, entity, &world->entities) entity->fresh = false;
    world->any_fresh = false;
    return true;
}

void tbx_contacts_forget(tbx_contacts *contacts) {
    tbx_pairs_clear(&contacts->now, 0);
}

void tbx_contacts_free(tbx_contacts *contacts) {
    free(contacts->list.items);
    tbx_grid_free(&contacts->grid);
    free(contacts->found.items);
    free(contacts->ended_by.items);
    free(contacts->impacts.items);
    free(contacts->now.items);
    free(contacts->before.items);
}
