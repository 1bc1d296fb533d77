#include "core/client_world.h"

#include "core/interpolation.h"
#include "wire/setup.h"
#include "wire/state.h"

enum { MAX_GONE = 4096 };

void tbx_remote_entity_free(tbx_remote_entity *entity) {
    if (!entity) return;
    free(entity->own_fields);
    free(entity->values.items);
    free(entity->keyframes.items);
    free(entity->angles.items);
    free(entity->state);
    free(entity);
}

void tbx_client_world_reset(tbx_client_world *world, const tbx_level_setup *setup) {
    TBX_EACH (tbx_remote_entity *, entity, &world->entities) tbx_remote_entity_free(*entity);
    TBX_EACH (tbx_remote_entity *, entity, &world->gone) tbx_remote_entity_free(*entity);
    free(world->entities.items);
    free(world->gone.items);
    free(world->values.items);
    free(world->private_values.items);
    free(world->roster.items);
    *world =
        (tbx_client_world){.setup = setup, .view = setup ? setup->view : tbx_xy(0, 0), .scene_changed = true};
}

tbx_vec tbx_remote_entity_place(const tbx_client_world *world, const tbx_remote_entity *entity,
                                int64_t tick) {
    const tbx_fields *fields = entity->fields;
    if (fields->path && !(entity->record.status.flags & TBX_FLAG_DEAD))
        return tbx_path_place(&world->setup->paths, fields, tbx_round_clock(&world->round, tick));
    return entity->exact ? tbx_exact_place(&entity->record.exact, tick)
                         : tbx_coarse_place(&entity->record.motion, tick, world->setup->tick_rate);
}

tbx_vec tbx_remote_entity_velocity(const tbx_client_world *world, const tbx_remote_entity *entity) {
    if (entity->fields->path)
        return tbx_sub(tbx_remote_entity_place(world, entity, world->tick + 1),
                       tbx_remote_entity_place(world, entity, world->tick));
    return entity->exact ? entity->record.exact.velocity
                         : tbx_coarse_velocity(&entity->record.motion, world->setup->tick_rate);
}

static double angle_of(const tbx_client_world *world, const tbx_remote_entity *entity) {
    if (!tbx_has_whole_state(world, entity)) return (double)entity->record.pose.angle / TBX_ANGLE_UNIT;
    return entity->state ? entity->state[0] : 0;
}

void tbx_remote_entity_state(const tbx_client_world *world, const tbx_remote_entity *entity, double *state) {
    bool is_whole = tbx_has_whole_state(world, entity);
    state[0] = angle_of(world, entity);
    for (size_t place = 0; place < TBX_MAX_STATE; place++)
        state[1 + place] = !is_whole       ? (double)((uint64_t)entity->record.pose.booleans >> place & 1)
                           : entity->state ? entity->state[1 + place]
                                           : 0;
}

// An entity at rest is removed at once, so that a coin is not still drawn after a player takes it.
static void remove_entity(tbx_client_world *world, uint32_t handle) {
    tbx_remote_entity *entity = world->entities.items[handle];
    if (!entity) return;
    world->entities.items[handle] = NULL;
    world->scene_changed |= entity->exact || entity == world->own;
    if (entity == world->own) world->own = NULL;
    // The entity may have gone at any tick since the last snapshot. Assume the earliest, or a bullet could be
    // drawn past the wall that it hit.
    entity->gone_at = world->previous_tick + 1;
    if (entity->exact || tbx_is_zero(entity->record.motion.velocity) || world->gone.count == MAX_GONE)
        tbx_remote_entity_free(entity);
    else
        TBX_PUSH(&world->gone, entity);
}

// An entity that comes back into view must not be drawn twice. Ids increase, so a new entity needs no search.
static void forget_gone(tbx_client_world *world, uint32_t id) {
    if (id > world->newest_id) {
        world->newest_id = id;
        return;
    }
    for (size_t index = 0; index < world->gone.count; index++) {
        if (world->gone.items[index]->id != id) continue;
        tbx_remote_entity_free(world->gone.items[index]);
        TBX_ERASE(&world->gone, index, 1);
        return;
    }
}

// A full entry may repeat the entity that the handle already has.
static tbx_remote_entity *identify(tbx_client_world *world, uint32_t handle, tbx_span packed) {
    tbx_identity identity;
    if (!tbx_read_identity(packed, &identity) || (size_t)identity.kind >= world->setup->kinds.count)
        return NULL;
    tbx_remote_entity *entity = world->entities.items[handle];
    if (!entity || entity->id != identity.id) {
        remove_entity(world, handle);
        forget_gone(world, (uint32_t)identity.id);
        entity = world->entities.items[handle] = tbx_alloc(1, sizeof *entity);
        entity->id = (uint32_t)identity.id;
        entity->appeared_at = world->tick;
        entity->gone_at = INT64_MAX;
        entity->spawned_at = identity.spawned_at;
        entity->is_new_spawn = identity.spawned_at != 0;
        entity->fields = &world->setup->kinds.items[identity.kind].fields;
    }
    entity->kind = (uint16_t)identity.kind;
    entity->tiled_id = (uint32_t)identity.tiled_id;
    entity->role = (tbx_role)identity.role;
    tbx_span_copy(entity->name, sizeof entity->name, identity.name);
    if (entity->id == world->setup->you) world->own = entity;
    return entity;
}

static bool set_fields(const tbx_level_setup *setup, tbx_remote_entity *entity, tbx_span packed) {
    free(entity->own_fields);
    entity->own_fields = NULL;
    entity->fields = &setup->kinds.items[entity->kind].fields;
    if (packed.size <= 1) return true;
    tbx_fields fields = *entity->fields;
    if (!tbx_read_fields(packed, &fields, setup->tick_rate, setup->paths.count)) return false;
    entity->fields = entity->own_fields = tbx_clone(&fields, sizeof fields);
    return true;
}

static void set_values(tbx_bytes *values, tbx_span packed) {
    tbx_bytes_assign(values, packed.data, packed.size > 1 ? packed.size : 0);
}

static bool set_state(tbx_remote_entity *entity, tbx_span packed) {
    if (!entity->state && packed.size == 0) return true;
    if (!entity->state) entity->state = tbx_alloc(TBX_STATE_NUMBERS, sizeof *entity->state);
    if (tbx_read_state(packed, entity->state)) return true;
    entity->state[0] = 0;
    return false;
}

static void apply_match_entry(tbx_client_world *world, tbx_reader *reader, uint32_t mask) {
    tbx_match_record record = tbx_read_match_groups(reader, mask);
    if (reader->failed) return;
    if (mask & TBX_BIT(TBX_GROUP_VALUES)) set_values(&world->values, record.values);
    if (mask & TBX_BIT(TBX_MATCH_GROUP_PRIVATE)) set_values(&world->private_values, record.private_values);
    if (mask & TBX_BIT(TBX_MATCH_GROUP_VIEW)) world->view = record.view;
    if (!(mask & TBX_ROSTER_MASK)) return;
    if ((size_t)record.row.place >= world->roster.count)
        TBX_RESIZE(&world->roster, (size_t)record.row.place + 1);
    world->roster.items[record.row.place] = record.row;
}

static bool apply_entry(tbx_client_world *world, tbx_reader *reader, uint32_t handle, uint32_t mask) {
    bool whole = mask & TBX_BIT(TBX_GROUP_IDENTITY);
    tbx_remote_entity *entity = world->entities.items[handle];
    tbx_record record = entity && !whole ? entity->record : (tbx_record){0};
    tbx_read_groups(reader, mask, &record, world->tick);
    if (reader->failed) return false;
    if (whole) entity = identify(world, handle, record.identity);
    if (!entity) return false;

    bool was_exact = entity->exact, has_fields = whole || mask & TBX_BIT(TBX_GROUP_FIELDS);
    bool teleported =
        entity->keyframes.count == 0 || record.status.teleports != entity->record.status.teleports;
    tbx_fixed height = entity->fields->h;
    if (mask & (TBX_BIT(TBX_GROUP_MOTION) | TBX_BIT(TBX_GROUP_EXACT)))
        tbx_interpolation_add_course(world, entity, &record, mask & TBX_BIT(TBX_GROUP_EXACT));
    if (was_exact != entity->exact) entity->smoothing.placed = false;
    entity->record = record;
    if (whole || mask & TBX_BIT(TBX_GROUP_VALUES)) set_values(&entity->values, record.values);
    world->scene_changed |=
        (was_exact || entity->exact) && (entity != world->own || has_fields || was_exact != entity->exact);
    if ((whole || mask & TBX_BIT(TBX_GROUP_STATE)) && !set_state(entity, record.state)) return false;
    tbx_interpolation_add_angle(world, entity, angle_of(world, entity), teleported);
    if (has_fields && !set_fields(world->setup, entity, record.fields)) return false;
    if (entity->fields->controller) tbx_interpolation_keep_feet(entity, entity->fields->h - height);
    return true;
}

bool tbx_client_world_apply(tbx_client_world *world, const tbx_snapshot *snapshot, int64_t tick) {
    if (!world->started || tick > world->tick) world->previous_tick = world->started ? world->tick : tick - 1;
    if (!world->started) world->first_tick = tick;
    world->started = true;
    world->tick = tick;
    if (snapshot->has_round) {
        // Of the round, prediction reads only the state and the clock.
        world->scene_changed |=
            memcmp(&world->round, &snapshot->round, offsetof(tbx_round_state, leader)) != 0;
        world->round = snapshot->round;
    }
    tbx_reader reader = tbx_reader_of(snapshot->entries);
    while (reader.rest.size > 0) {
        uint32_t handle = (uint32_t)tbx_read_int(&reader, 0, TBX_MAX_ENTITIES),
                 mask = (uint32_t)tbx_read_int(&reader, 0, UINT32_MAX);
        if (handle >= world->entities.count) TBX_RESIZE(&world->entities, (size_t)handle + 1);
        if (handle == TBX_MATCH_HANDLE)
            apply_match_entry(world, &reader, mask);
        else if (mask == 0)
            remove_entity(world, handle);
        else if (!apply_entry(world, &reader, handle, mask))
            return false;
    }
    while (world->entities.count > 0 && !world->entities.items[world->entities.count - 1])
        world->entities.count--;
    return !reader.failed;
}

void tbx_client_world_draw_from(tbx_client_world *world, int64_t tick) {
    world->drawn_tick = tick;
    size_t passed = 0;
    while (passed < world->gone.count && world->gone.items[passed]->gone_at <= tick)
        tbx_remote_entity_free(world->gone.items[passed++]);
    TBX_ERASE(&world->gone, 0, passed);
}
