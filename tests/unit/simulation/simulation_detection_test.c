// Compares contact detection with a test of every pair.
#include "trial.h"
#include "world/world.h"

enum { ENTITIES = 80, KINDS = 4, TICKS = 10, MOVING_TICKS = 4 };

static tbx_fields roll_fields(int size_bits) {
    tbx_fields fields = tbx_default_fields(60);
    fields.w = 2 + 2 * roll_size(size_bits);
    fields.radius = roll(0, 2) ? 0 : fields.w / 2;
    fields.h = fields.radius ? fields.w : 1 + roll_size(size_bits);
    fields.priority = roll(-1, 1) * 1000000000;
    fields.collidable = roll(0, 9) > 0;
    fields.solid = roll(0, 9) == 0;
    fields.contacts = roll(0, 3) ? TBX_CONTACTS_ALL : TBX_CONTACTS_FIRST;
    fields.detects.bits[0] = (uint8_t)roll(0, (1 << KINDS) - 1);
    return fields;
}

// Some slots are used again, so that ids do not rise with them.
static void populate(tbx_world *world, int size_bits) {
    while (world->entities.count < ENTITIES) {
        tbx_fields fields = roll_fields(size_bits);
        tbx_entity *entity = tbx_world_add(world, (uint16_t)roll(0, KINDS - 1), &fields);
        tbx_world_copy_fields(world, entity, &fields);
        if (roll(0, 9)) tbx_world_revive(world, entity);
        if (roll(0, 3) || world->entities.count == ENTITIES) continue;
        tbx_world_set_life(world, &world->entities.items[roll(0, (int64_t)world->entities.count - 1)],
                           TBX_LIFE_REMOVED);
        tbx_world_sweep(world);
    }
}

static int by_turn(const void *first, const void *second) {
    const tbx_entity *a = *(const tbx_entity *const *)first, *b = *(const tbx_entity *const *)second;
    int order = TBX_ORDER(b->fields->priority, a->fields->priority);
    return order ? order : TBX_ORDER(b->id, a->id);
}

static bool detects(const tbx_entity *collider, const tbx_entity *other) {
    tbx_shape a = tbx_shape_of(&collider->body, collider->fields, collider->moved);
    tbx_shape b = tbx_shape_of(&other->body, other->fields, other->moved);
    return collider != other && tbx_is_alive(collider) && tbx_is_alive(other) && !collider->fields->solid &&
           !other->fields->solid && other->fields->collidable &&
           tbx_kind_set_has(&collider->fields->detects, other->kind) && tbx_shapes_meet(&a, &b);
}

typedef struct {
    bool met[ENTITIES][ENTITIES]; // by slots
} meetings;

static meetings check_contacts(const tbx_contacts *contacts, const tbx_world *world, const meetings *before) {
    const tbx_entity *turns[ENTITIES];
    for (int slot = 0; slot < ENTITIES; slot++) turns[slot] = &world->entities.items[slot];
    qsort(turns, ENTITIES, sizeof *turns, by_turn);

    meetings now = {0};
    size_t next = 0;
    for (int collider = 0; collider < ENTITIES; collider++) {
        for (int other = 0; other < ENTITIES; other++) {
            if (!detects(turns[collider], turns[other])) continue;
            uint32_t a = tbx_world_ref(world, turns[collider]).slot,
                     b = tbx_world_ref(world, turns[other]).slot;
            HOLDS(next < contacts->list.count);
            const tbx_contact *contact = &contacts->list.items[next++];
            HOLDS(contact->collider == a && contact->other == b);
            HOLDS(contact->mirrored == now.met[a][b]);
            HOLDS(contact->begins == (!now.met[a][b] && !before->met[a][b]));
            now.met[a][b] = now.met[b][a] = true;
            if (turns[collider]->fields->contacts == TBX_CONTACTS_FIRST) break;
        }
    }
    HOLDS(next == contacts->list.count);
    return now;
}

TEST(detection_lists_what_testing_every_pair_would_in_the_same_order) {
    size_t found = 0;
    FOR_EACH_SEED(200) {
        tbx_world world = {.scene.max_work = TBX_MAX_WORK};
        meetings last = {0};
        int bits = (int)roll(4, 38);
        populate(&world, bits);
        TBX_EACH (tbx_entity, entity, &world.entities)
            entity->body.at = roll_vec(-(INT64_C(1) << bits), INT64_C(1) << bits);
        for (int tick = 0; tick < TICKS; tick++) {
            TBX_EACH (tbx_entity, entity, &world.entities) {
                // After that most entities rest, so that the grid is sometimes reused from the last tick.
                int64_t reach =
                    tick < MOVING_TICKS || roll(0, 2 * (int64_t)ENTITIES) == 0 ? roll_size(bits + 1) : 0;
                if (tick > MOVING_TICKS && entity->id && roll(0, 2 * (int64_t)ENTITIES) == 0)
                    tbx_world_set_life(&world, entity, TBX_LIFE_DEAD);
                entity->moved = roll_vec(-reach, reach);
                entity->body.at = tbx_add(entity->body.at, entity->moved);
            }
            HOLDS(tbx_contacts_detect(&world.contacts, &world.scene, TBX_ACTORS(&world.entities)));
            last = check_contacts(&world.contacts, &world, &last);
            found += world.contacts.list.count;
        }
        tbx_world_free(&world);
    }
    assert_true(found > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(detection_lists_what_testing_every_pair_would_in_the_same_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
