#include "motion/contacts.h"

#include "motion/step.h"

#include <string.h>

// Looking up many colliders, and then testing many pairs, keeps the grid in the cache. These bound the pairs.
enum { COLLIDERS_AT_ONCE = 32, PAIRS_AT_ONCE = 1 << 16 };

static inline tbx_shape shape_of(const tbx_actor *actor) {
    return tbx_shape_of(&actor->body, actor->fields, actor->moved);
}

static int64_t rank_of(const tbx_actor *actor) {
    return actor->fields->priority * (INT64_C(1) << 32) + actor->id;
}

static uint32_t id_of(int64_t rank) {
    return (uint32_t)rank;
}

static int by_rank(const void *first, const void *second) {
    const tbx_contact *a = first, *b = second;
    if (a->collider != b->collider) return TBX_ORDER(b->collider_rank, a->collider_rank);
    return TBX_ORDER(b->other_rank, a->other_rank);
}

// A weapon passes through its owner and its own side.
static inline bool spares(const tbx_actor *weapon, const tbx_actor *other) {
    uint32_t owner = weapon->owner.id;
    bool kin = owner && (owner == other->id || owner == other->owner.id);
    return (weapon->fields->damage || weapon->fields->on_hit) &&
           (kin || (weapon->team && weapon->team == other->team));
}

static inline bool acts(const tbx_fields *fields) {
    return fields->damage || fields->on_hit || fields->carries || fields->pickup != TBX_NO_PICKUP;
}

static bool ends_on_impact(const tbx_actor *actor) {
    return actor->fields->on_hit == TBX_DESPAWN;
}

static void add_kinds(tbx_kind_set *set, const tbx_kind_set *more) {
    for (size_t index = 0; index < sizeof set->bits; index++) set->bits[index] |= more->bits[index];
}

static void list_wanted(tbx_contacts *contacts, tbx_actors actors) {
    contacts->wanted = contacts->wanted_even_inert = (tbx_kind_set){0};
    contacts->colliders_changed = false;
    for (size_t slot = 0; slot < actors.count; slot++) {
        const tbx_actor *actor = tbx_actor_at(actors, slot);
        if (!actor->collider) continue;
        const tbx_fields *fields = actor->fields;
        add_kinds(&contacts->wanted, &fields->detects);
        if (!contacts->only_effective || fields->damage || fields->on_hit ||
            fields->contacts == TBX_CONTACTS_FIRST)
            add_kinds(&contacts->wanted_even_inert, &fields->detects);
    }
}

// Skips actors that no collider detects, so that a thousand players on one spawn point cost no more than when
// spread out.
static bool is_target(const tbx_contacts *contacts, const tbx_actor *actor) {
    const tbx_fields *fields = actor->fields;
    return fields->collidable &&
           tbx_kind_set_has(acts(fields) ? &contacts->wanted : &contacts->wanted_even_inert, actor->kind);
}

static void index_actors(tbx_contacts *contacts, tbx_actors actors) {
    if (contacts->colliders_changed) list_wanted(contacts, actors);
    contacts->colliders.count = 0;
    if (memcmp(&contacts->wanted, &(tbx_kind_set){0}, sizeof contacts->wanted) == 0) return;
    TBX_RESERVE(&contacts->colliders, actors.count);
    TBX_RESERVE(&contacts->targets, actors.count);
    size_t colliders = 0, targets = 0;
    bool changed = false;
    // Ids mostly increase with slots, so iterating downwards gives contacts mostly in order.
    for (size_t slot = actors.count; slot-- > 0;) {
        const tbx_actor *actor = tbx_actor_at(actors, slot);
        if (slot >= TBX_LOOK_AHEAD) tbx_prefetch_shape(tbx_actor_at(actors, slot - TBX_LOOK_AHEAD));
        if (actor->life != TBX_LIFE_ALIVE || actor->fields->solid) continue;
        tbx_shape shape = shape_of(actor);
        tbx_grid_item reach = tbx_grid_item_of(tbx_shape_reach(&shape), (uint32_t)slot);
        if (actor->collider) contacts->colliders.items[colliders++] = reach;
        if (!is_target(contacts, actor)) continue;
        changed = changed || targets >= contacts->targets.count ||
                  memcmp(&contacts->targets.items[targets], &reach, sizeof reach) != 0;
        contacts->targets.items[targets++] = reach;
    }
    contacts->colliders.count = colliders;
    if (!changed && targets == contacts->targets.count) return; // such as coins at rest
    contacts->targets.count = targets;
    tbx_grid_clear(&contacts->grid);
    tbx_grid_add_all(&contacts->grid, contacts->targets.items, targets);
    tbx_grid_finish(&contacts->grid);
}

static inline bool can_detect(const tbx_actor *collider, const tbx_actor *other) {
    return tbx_kind_set_has(&collider->fields->detects, other->kind) && !spares(collider, other) &&
           !spares(other, collider);
}

static inline bool overlap(const tbx_actor *a, const tbx_actor *b) {
    tbx_shape first = shape_of(a), second = shape_of(b);
    return tbx_shapes_meet(&first, &second);
}

static inline void add_contact(tbx_contacts *contacts, tbx_actors actors, uint32_t slot,
                               uint32_t other_slot) {
    const tbx_actor *collider = tbx_actor_at(actors, slot), *other = tbx_actor_at(actors, other_slot);
    TBX_PUSH(&contacts->list, (tbx_contact){rank_of(collider), rank_of(other), slot, other_slot,
                                            .acts = acts(collider->fields) || acts(other->fields),
                                            .ends = ends_on_impact(collider) || ends_on_impact(other),
                                            .first_only = collider->fields->contacts == TBX_CONTACTS_FIRST});
    contacts->counted += !(collider->input && other->input);
}

static bool is_compensated(const tbx_actor *a, const tbx_actor *b) {
    return !a->input != !b->input && (a->input ? b : a)->fields->compensated;
}

static void test_pair(tbx_contacts *contacts, tbx_scene *scene, tbx_actors actors, uint32_t slot,
                      uint32_t other_slot) {
    const tbx_actor *collider = tbx_actor_at(actors, slot), *other = tbx_actor_at(actors, other_slot);
    if (!can_detect(collider, other) || (contacts->compensating && is_compensated(collider, other))) return;
    scene->work += 8;
    if (overlap(collider, other)) add_contact(contacts, actors, slot, other_slot);
}

// Adds the contacts of two actors that are known to have met.
static void add_met(tbx_contacts *contacts, tbx_actors actors, const uint32_t *slots, bool rewound) {
    for (int side = 0; side < 2; side++) {
        const tbx_actor *collider = tbx_actor_at(actors, slots[side]),
                        *other = tbx_actor_at(actors, slots[!side]);
        if (collider->life != TBX_LIFE_ALIVE || other->life != TBX_LIFE_ALIVE || !collider->collider ||
            !can_detect(collider, other) || !is_target(contacts, other))
            continue;
        add_contact(contacts, actors, slots[side], slots[!side]);
        contacts->list.items[contacts->list.count - 1].rewound = rewound;
    }
}

static int by_slots(const void *first, const void *second) {
    const uint32_t *a = ((const tbx_rewound_pair *)first)->slots,
                   *b = ((const tbx_rewound_pair *)second)->slots;
    return a[0] != b[0] ? TBX_ORDER(a[0], b[0]) : TBX_ORDER(a[1], b[1]);
}

// Bodies stop each other short of overlapping, so between them a touch is a contact.
static void add_touching_and_rewound(tbx_contacts *contacts, const tbx_scene *scene, tbx_actors actors) {
    size_t before = contacts->list.count;
    TBX_EACH (const tbx_touch, touch, &scene->touching) {
        const tbx_actor *a = tbx_actor_at(actors, touch->slots[0]),
                        *b = tbx_actor_at(actors, touch->slots[1]);
        if (!overlap(a, b) && !(contacts->compensating && is_compensated(a, b)))
            add_met(contacts, actors, touch->slots, false);
    }
    TBX_SORT(&contacts->rewound, by_slots);
    TBX_EACH (const tbx_rewound_pair, pair, &contacts->rewound) add_met(contacts, actors, pair->slots, true);
    if (contacts->list.count > before) TBX_SORT(&contacts->list, by_rank);
}

static void test_found(tbx_contacts *contacts, tbx_scene *scene, tbx_actors actors) {
    const uint32_t *askers = contacts->askers.items, *found = contacts->found.items;
    for (size_t index = 0; index < contacts->found.count && contacts->counted <= TBX_MAX_CONTACTS; index++) {
        if (index + TBX_LOOK_AHEAD < contacts->found.count) {
            tbx_prefetch_shape(tbx_actor_at(actors, askers[index + TBX_LOOK_AHEAD]));
            tbx_prefetch_shape(tbx_actor_at(actors, found[index + TBX_LOOK_AHEAD]));
        }
        test_pair(contacts, scene, actors, askers[index], found[index]);
    }
    contacts->found.count = 0;
}

// Each collider's contacts are together already, and are mostly one or two.
static void sort_by_rank(tbx_contacts *contacts) {
    tbx_contact *list = contacts->list.items;
    bool colliders_in_order = true;
    for (size_t first = 0, end; first < contacts->list.count; first = end) {
        for (end = first + 1; end < contacts->list.count && list[end].collider == list[first].collider;)
            end++;
        if (end - first == 2 && list[first].other_rank < list[first + 1].other_rank) {
            tbx_contact second = list[first];
            list[first] = list[first + 1];
            list[first + 1] = second;
        }
        if (end - first > 2) qsort(list + first, end - first, sizeof *list, by_rank);
        colliders_in_order &= first == 0 || list[first - 1].collider_rank > list[first].collider_rank;
    }
    if (!colliders_in_order) TBX_SORT(&contacts->list, by_rank);
}

static bool find_all(tbx_contacts *contacts, tbx_scene *scene, tbx_actors actors) {
    contacts->list.count = contacts->counted = contacts->found.count = 0;
    for (size_t first = 0; first < contacts->colliders.count; first += COLLIDERS_AT_ONCE) {
        size_t count = (size_t)tbx_min(COLLIDERS_AT_ONCE, (int64_t)(contacts->colliders.count - first));
        scene->work += tbx_grid_query_all(&contacts->grid, contacts->colliders.items + first, count,
                                          &contacts->found, &contacts->askers);
        if (contacts->found.count > PAIRS_AT_ONCE || first + count == contacts->colliders.count)
            test_found(contacts, scene, actors);
        if (contacts->counted > TBX_MAX_CONTACTS || tbx_scene_is_overworked(scene)) return false;
    }
    sort_by_rank(contacts);
    add_touching_and_rewound(contacts, scene, actors);
    return true;
}

static int by_time(const void *first, const void *second) {
    const tbx_impact *a = first, *b = second;
    return a->time != b->time ? TBX_ORDER(a->time, b->time) : TBX_ORDER(a->contact, b->contact);
}

static int64_t time_of(const tbx_contacts *contacts, tbx_actors actors, const tbx_contact *contact) {
    const tbx_actor *a = tbx_actor_at(actors, contact->collider), *b = tbx_actor_at(actors, contact->other);
    if (!contact->rewound) {
        tbx_shape first = shape_of(a), second = shape_of(b);
        return tbx_meeting_time(&first, &second);
    }
    tbx_rewound_pair key = {{contact->collider, contact->other}};
    if (a->input) key = (tbx_rewound_pair){{contact->other, contact->collider}};
    const tbx_rewound_pair *pair =
        bsearch(&key, contacts->rewound.items, contacts->rewound.count, sizeof key, by_slots);
    return pair->time;
}

// Drops the contacts that lie beyond the impact that ends an entity, since it never reaches them.
static bool drop_unreached(tbx_contacts *contacts, tbx_scene *scene, tbx_actors actors) {
    contacts->impacts.count = 0;
    TBX_EACH (tbx_contact, contact, &contacts->list) {
        if (!contact->ends) continue;
        tbx_impact impact = {time_of(contacts, actors, contact), (uint32_t)(contact - contacts->list.items)};
        TBX_PUSH(&contacts->impacts, impact);
        if (impact.time > 0 && (scene->work += 500) > scene->max_work) return false;
    }
    if (contacts->impacts.count < 2) return true;

    TBX_SORT(&contacts->impacts, by_time);
    contacts->ended_by.count = 0;
    TBX_RESIZE(&contacts->ended_by, actors.count);
    TBX_EACH (tbx_impact, impact, &contacts->impacts) {
        tbx_contact *contact = &contacts->list.items[impact->contact];
        const tbx_actor *a = tbx_actor_at(actors, contact->collider),
                        *b = tbx_actor_at(actors, contact->other);
        uint32_t *a_ended_by = &contacts->ended_by.items[contact->collider],
                 *b_ended_by = &contacts->ended_by.items[contact->other];
        contact->dropped = (*a_ended_by && *a_ended_by != b->id) || (*b_ended_by && *b_ended_by != a->id);
        if (!contact->dropped && ends_on_impact(a)) *a_ended_by = b->id;
        if (!contact->dropped && ends_on_impact(b)) *b_ended_by = a->id;
    }
    return true;
}

static void keep_and_mark(tbx_contacts *contacts, tbx_actors actors) {
    tbx_pairs older = contacts->before;
    contacts->before = contacts->now;
    contacts->now = older;
    tbx_pairs_clear(&contacts->now, contacts->list.count);

    tbx_contact *list = contacts->list.items;
    size_t kept = 0;
    TBX_EACH (tbx_contact, contact, &contacts->list) {
        const tbx_actor *collider = tbx_actor_at(actors, contact->collider);
        if (list + contacts->list.count - contact > TBX_LOOK_AHEAD) {
            uint32_t a = id_of(contact[TBX_LOOK_AHEAD].collider_rank),
                     b = id_of(contact[TBX_LOOK_AHEAD].other_rank);
            TBX_PREFETCH(tbx_pairs_home(&contacts->now, a, b));
            if (contacts->before.count) TBX_PREFETCH(tbx_pairs_home(&contacts->before, a, b));
        }
        bool has_one = kept > 0 && list[kept - 1].collider == contact->collider;
        if (contact->dropped || (has_one && contact->first_only)) continue;
        uint32_t a = id_of(contact->collider_rank), b = id_of(contact->other_rank);
        bool fresh = contacts->any_fresh && (collider->fresh || tbx_actor_at(actors, contact->other)->fresh);
        tbx_contact *marked = &list[kept++];
        *marked = *contact;
        marked->mirrored = !tbx_pairs_add(&contacts->now, a, b);
        marked->begins = !marked->mirrored && (fresh || !tbx_pairs_has(&contacts->before, a, b));
    }
    contacts->list.count = kept;
}

bool tbx_contacts_detect(tbx_contacts *contacts, tbx_scene *scene, tbx_actors actors) {
    index_actors(contacts, actors);
    if (!find_all(contacts, scene, actors) || !drop_unreached(contacts, scene, actors)) return false;
    keep_and_mark(contacts, actors);
    for (size_t slot = 0; contacts->any_fresh && slot < actors.count; slot++)
        tbx_actor_at(actors, slot)->fresh = false;
    contacts->any_fresh = false;
    return true;
}

void tbx_contacts_forget(tbx_contacts *contacts) {
    tbx_pairs_clear(&contacts->now, 0);
}

void tbx_contacts_free(tbx_contacts *contacts) {
    free(contacts->list.items);
    free(contacts->colliders.items);
    free(contacts->targets.items);
    free(contacts->askers.items);
    tbx_grid_free(&contacts->grid);
    free(contacts->found.items);
    free(contacts->ended_by.items);
    free(contacts->impacts.items);
    free(contacts->rewound.items);
    free(contacts->now.items);
    free(contacts->before.items);
}
