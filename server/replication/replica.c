#include "replication/replica.h"

#include "motion/steer.h"
#include "wire/control.h"
#include "wire/setup.h"
#include "wire/state.h"
#include "world/near_bodies.h"

#include <assert.h>
#include <string.h>

#define DRIFT_ALLOWED (TBX_PX / 8) // between a coarse course and the true position
enum { LONGEST_COURSE_TICKS = 1 << 20, VIEW_CELL_SIDE = 64 };
enum { MAX_PACKED_BYTES = 950 }; // of an entry's packed groups, so that the whole of it fits a packet

typedef struct {
    tbx_replica_entity *replicated;
    int64_t tick;
    bool changed;
} update;

static void stamp(update *to, tbx_group group) {
    to->replicated->changed_at[group] = to->tick;
    to->changed = true;
}

static inline void set_numbers(update *to, tbx_group group, void *held, const void *now, size_t size) {
    if (memcmp(held, now, size) == 0) return;
    memcpy(held, now, size);
    stamp(to, group);
}

static void set_packed(update *to, tbx_group group, tbx_bytes *store, tbx_span *held, tbx_span now) {
    if (now.size == store->count && (now.size == 0 || memcmp(now.data, store->items, now.size) == 0)) return;
    tbx_bytes_assign(store, now.data, now.size);
    *held = (tbx_span){store->items, store->count};
    stamp(to, group);
}

static void describe(update *to, const tbx_game *game, const tbx_entity *entity) {
    tbx_replica_entity *replicated = to->replicated;
    uint8_t buffer[TBX_MAX_PACKET];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_role role = !entity->player          ? TBX_ROLE_THING
                    : entity->player->is_bot ? TBX_ROLE_BOT
                                             : TBX_ROLE_PLAYER;
    tbx_write_identity(&writer, &(tbx_identity){entity->id, entity->kind, tbx_tiled_id(entity), role,
                                                tbx_span_of(entity->name), entity->spawned_at});
    set_packed(to, TBX_GROUP_IDENTITY, &replicated->identity, &replicated->record.identity,
               tbx_written(&writer));

    tbx_writer_rewind(&writer, 0);
    tbx_write_fields(&writer, entity->fields, &game->kinds.items[entity->kind].fields);
    tbx_span fields = {buffer, writer.size > 1 ? writer.size : 0}; // an empty list is no group at all
    set_packed(to, TBX_GROUP_FIELDS, &replicated->fields, &replicated->record.fields, fields);
    set_packed(to, TBX_GROUP_VALUES, &replicated->values, &replicated->record.values,
               (tbx_span){entity->values.items, entity->values.count});

    if (replicated->predicted != tbx_is_predicted(entity->fields)) {
        stamp(to, TBX_GROUP_MOTION);
        stamp(to, TBX_GROUP_EXACT);
        stamp(to, TBX_GROUP_BODY);
        if (!tbx_is_zero(replicated->record.move)) stamp(to, TBX_GROUP_INPUT);
        if (entity->state) stamp(to, TBX_GROUP_POSE);
        if (entity->state) stamp(to, TBX_GROUP_STATE);
    }
    replicated->predicted = tbx_is_predicted(entity->fields);
    replicated->is_player = entity->player != NULL;
    replicated->is_body = tbx_is_body(entity->fields);
    replicated->spawner = entity->spawner;
    replicated->revision = entity->revision;
}

static bool is_too_old(const tbx_course *course, int64_t tick) {
    return !tbx_is_zero(course->velocity) && tick - course->tick > LONGEST_COURSE_TICKS;
}

static void track_coarsely(update *to, tbx_vec at, tbx_vec step_velocity, int rate, bool teleported) {
    tbx_course *held = &to->replicated->record.motion;
    if (!teleported && tbx_is_zero(step_velocity) && tbx_is_zero(held->velocity) &&
        tbx_same(at, to->replicated->box.min))
        return;
    tbx_course now = tbx_coarse_course(to->tick, at, step_velocity, rate);
    tbx_vec error = tbx_sub(tbx_coarse_place(held, to->tick, rate), at);
    bool holds = tbx_same(now.velocity, held->velocity) &&
                 tbx_max(tbx_abs(error.x), tbx_abs(error.y)) <= DRIFT_ALLOWED;
    if (holds && !teleported && !is_too_old(held, to->tick)) return;
    *held = now;
    stamp(to, TBX_GROUP_MOTION);
}

static void track_exactly(update *to, const tbx_body *body, tbx_vec step_velocity, bool teleported) {
    tbx_record *record = &to->replicated->record;
    bool holds = tbx_same(step_velocity, record->exact.velocity) &&
                 tbx_same(body->at, tbx_exact_place(&record->exact, to->tick));
    if (!holds || teleported || is_too_old(&record->exact, to->tick)) {
        record->exact = (tbx_course){to->tick, body->at, step_velocity};
        stamp(to, TBX_GROUP_EXACT);
    }
    int64_t numbers[TBX_BODY_NUMBERS];
    tbx_pack_body(numbers, body, step_velocity);
    set_numbers(to, TBX_GROUP_BODY, record->body, numbers, sizeof numbers);
}

static tbx_record_status status_of(const tbx_match *match, const tbx_entity *entity) {
    const tbx_player *player = entity->player;
    int64_t flags =
        (tbx_is_alive(entity) ? 0 : TBX_FLAG_DEAD) | (entity->body.grounded ? TBX_FLAG_GROUNDED : 0) |
        (tbx_is_alive(entity) && tbx_match_clock(match) < entity->safe_until ? TBX_FLAG_SAFE : 0) |
        (player && player->ready ? TBX_FLAG_READY : 0) | (player && player->away ? TBX_FLAG_AWAY : 0) |
        (entity->body.dash_ticks > 0 ? TBX_FLAG_DASHING : 0);
    return (tbx_record_status){flags, entity->health, entity->teleports, entity->team, entity->owner.id};
}

static void track_facing(update *to, const tbx_entity *entity) {
    tbx_vec facing = {{0, 0}};
    if (entity->fields->facing) {
        facing = tbx_facing(&entity->body, entity->fields, tbx_actor_input(&entity->actor));
        facing = tbx_xy(tbx_divide(facing.x, TBX_ONE / TBX_FACING_UNIT),
                        tbx_divide(facing.y, TBX_ONE / TBX_FACING_UNIT));
    }
    set_numbers(to, TBX_GROUP_FACING, &to->replicated->record.facing, &facing, sizeof facing);
}

static void track_input(update *to, const tbx_entity *entity) {
    const tbx_input *input = tbx_actor_input(&entity->actor);
    tbx_vec move = to->replicated->is_body ? tbx_xy(input->move_x, input->move_y) : tbx_xy(0, 0);
    set_numbers(to, TBX_GROUP_INPUT, &to->replicated->record.move, &move, sizeof move);
}

static void track_state(update *to, const tbx_entity *entity) {
    tbx_replica_entity *replicated = to->replicated;
    const tbx_state_layout *layout = entity->fields->state;
    size_t count = entity->state ? 1 + tbx_state_count(layout) : 0;
    tbx_pose pose = {tbx_round(tbx_actor_angle(&entity->actor) * TBX_ANGLE_UNIT)};
    for (size_t place = 1; place < count; place++)
        pose.booleans |= (int64_t)(tbx_state_is_boolean(layout, place - 1) && entity->state[place] != 0)
                         << (place - 1);
    set_numbers(to, TBX_GROUP_POSE, &replicated->record.pose, &pose, sizeof pose);

    // Only an entity at every limit at once lacks room for exact numbers.
    uint8_t buffer[MAX_PACKED_BYTES];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_state(&writer, entity->state, count, false);
    if (writer.size + replicated->identity.count + replicated->fields.count + replicated->values.count >
        MAX_PACKED_BYTES) {
        tbx_writer_rewind(&writer, 0);
        tbx_write_state(&writer, entity->state, count, true);
    }
    set_packed(to, TBX_GROUP_STATE, &replicated->state, &replicated->record.state, tbx_written(&writer));
}

static void track(update *to, const tbx_match *match, const tbx_entity *entity) {
    tbx_replica_entity *replicated = to->replicated;
    tbx_record *record = &replicated->record;
    tbx_record_status status = status_of(match, entity);
    bool described = replicated->id != entity->id || replicated->revision != entity->revision,
         was_predicted = replicated->predicted, was_body = replicated->is_body;
    if (described) describe(to, match->game, entity);
    bool restart = replicated->id != entity->id || status.teleports != record->status.teleports ||
                   was_predicted != replicated->predicted;

    tbx_vec step_velocity = tbx_match_state(match) == TBX_PLAYING ? entity->step_velocity : tbx_xy(0, 0);
    if (!replicated->predicted)
        track_coarsely(to, entity->body.at, step_velocity, tbx_tick_rate(match->game), restart);
    // Clients work out a place on a path from the round's clock. Those of simulation version 1 cannot once it
    // has a phase, and follow its course.
    bool on_path = entity->fields->path && !entity->fields->path_phase && !restart && !entity->player;
    if ((replicated->predicted || replicated->is_body || entity->player || entity->spawner) && !on_path)
        track_exactly(to, &entity->body, step_velocity, restart);
    set_numbers(to, TBX_GROUP_STATUS, &record->status, &status, sizeof status);
    set_numbers(to, TBX_GROUP_SCORE, &record->score, &entity->score, sizeof entity->score);
    track_facing(to, entity);
    if (replicated->is_body || was_body) track_input(to, entity);
    if (entity->state || record->state.size) track_state(to, entity);
    replicated->id = entity->id;
    replicated->box = tbx_entity_box(entity);
}

static void track_personal(update *to, const tbx_game *game, const tbx_player *player) {
    tbx_bytes *held = &to->replicated->personal;
    if (!player->private_values.count && !player->view.x && !held->count) return;
    uint8_t buffer[TBX_MAX_PACKET];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_write_personal_entry(&writer, (tbx_span){player->private_values.items, player->private_values.count},
                             tbx_view_size(game, player));
    if (writer.size == held->count && memcmp(buffer, held->items, writer.size) == 0) return;
    tbx_bytes_assign(held, buffer, writer.size);
    to->replicated->personal_changed_at = to->tick;
}

static void update_match(tbx_replica *replica, const tbx_match *match, const tbx_round_state *round,
                         bool first) {
    update to = {&replica->entities.items[TBX_MATCH_HANDLE], replica->tick};
    if (first) replica->changed_at.items[TBX_MATCH_HANDLE] = TBX_NO_TICK;
    set_packed(&to, TBX_GROUP_VALUES, &to.replicated->values, &to.replicated->record.values,
               (tbx_span){match->values.items, match->values.count});
    if (to.changed) replica->changed_at.items[TBX_MATCH_HANDLE] = replica->tick;
    if (to.changed) TBX_PUSH(&replica->changed, TBX_MATCH_HANDLE);
    if (first || memcmp(&replica->round, round, sizeof *round) != 0)
        replica->round_changed_at = replica->tick;
    replica->round = *round;
}

static void list_bodies(tbx_replica *replica, const tbx_world *world) {
    replica->bodies.count = 0;
    tbx_grid_clear(&replica->body_grid);
    for (uint32_t handle = 1; handle < replica->in_use; handle++) {
        if (!tbx_is_predicted_nearby(&world->entities.items[handle - 1])) continue;
        TBX_PUSH(&replica->bodies, handle);
        tbx_grid_add(&replica->body_grid, replica->entities.items[handle].box, handle);
    }
    tbx_grid_finish(&replica->body_grid);
}

void tbx_replica_update(tbx_replica *replica, const tbx_match *match, const tbx_round_state *round) {
    bool first = replica->entities.count == 0;
    replica->is_filtered =
        match->game->settings.view.w > 0 || match->any_own_view || tbx_match_conceals(match);
    replica->previous_tick = first ? TBX_NO_TICK : replica->tick;
    replica->tick = match->tick - 1;
    replica->changed.count = replica->packed.count = 0;
    size_t in_use = match->world.entities.count + 1;
    replica->extent = in_use > replica->in_use ? in_use : replica->in_use;
    replica->in_use = in_use;
    if (replica->entities.count < in_use) TBX_RESIZE(&replica->entities, in_use);
    TBX_RESIZE(&replica->changed_at, replica->entities.count);
    TBX_RESIZE(&replica->entries, replica->entities.count);
    update_match(replica, match, round, first);

    replica->grid.least_side = VIEW_CELL_SIDE;
    if (replica->is_filtered) tbx_grid_clear(&replica->grid);
    for (uint32_t handle = 1; handle < replica->extent; handle++) {
        static const tbx_entity nothing;
        const tbx_entity *entity = handle < in_use ? &match->world.entities.items[handle - 1] : &nothing;
        update to = {&replica->entities.items[handle], replica->tick};
        bool seen = tbx_is_present(entity) && tbx_is_seen(entity);
        bool came_or_went = seen != to.replicated->seen;
        to.replicated->seen = seen;
        to.replicated->is_public = seen && !entity->visible_to;
        if (entity->player) track_personal(&to, match->game, entity->player);
        if (seen || entity->player) track(&to, match, entity);
        if (to.changed) replica->changed_at.items[handle] = replica->tick;
        if (to.changed || came_or_went) TBX_PUSH(&replica->changed, handle);
        if (seen && replica->is_filtered) tbx_grid_add(&replica->grid, to.replicated->box, handle);
    }
    if (replica->is_filtered) tbx_grid_finish(&replica->grid);
    if (match->world.scene.any_body) list_bodies(replica, &match->world);
    if (match->game->settings.view.line_of_sight) tbx_occluders_update(&replica->occluders, &match->world);
    tbx_roster_update(&replica->roster, match, round);
}

uint32_t tbx_replica_changes(const tbx_replica *replica, uint32_t handle, int64_t base, tbx_sent_as sent_as) {
    if (handle == TBX_MATCH_HANDLE) return TBX_BIT(TBX_GROUP_VALUES);
    const tbx_replica_entity *replicated = &replica->entities.items[handle];
    uint32_t mask = 0;
    if (replicated->changed_at[TBX_GROUP_IDENTITY] > base)
        mask = tbx_groups_in_use(&replicated->record);
    else
        for (int group = 0; group < TBX_GROUP_COUNT; group++)
            mask |= (uint32_t)(replicated->changed_at[group] > base) << group;
    const uint32_t pose = TBX_BIT(TBX_GROUP_POSE), state = TBX_BIT(TBX_GROUP_STATE);
    if (sent_as == TBX_SENT_AS_OWN)
        return mask &
               ~(TBX_BIT(TBX_GROUP_MOTION) | TBX_BIT(TBX_GROUP_FACING) | TBX_BIT(TBX_GROUP_INPUT) | pose);
    // The numbers of a player's state are for its own client alone.
    if (replicated->predicted || sent_as == TBX_SENT_EXACTLY)
        return mask & ~(TBX_BIT(TBX_GROUP_MOTION) | (replicated->is_player ? state : pose));
    return mask & ~(TBX_BIT(TBX_GROUP_EXACT) | TBX_BIT(TBX_GROUP_BODY) | TBX_BIT(TBX_GROUP_INPUT) | state);
}

static tbx_writer make_room(tbx_bytes *packed) {
    TBX_RESERVE(packed, packed->count + TBX_MAX_PACKET);
    return (tbx_writer){packed->items + packed->count, TBX_MAX_PACKET};
}

tbx_span tbx_replica_entry(tbx_replica *replica, uint32_t handle, uint32_t mask) {
    tbx_bytes *packed = &replica->packed;
    if (handle >= TBX_ROSTER_HANDLE) {
        tbx_writer writer = make_room(packed);
        tbx_write_roster_entry(&writer, &replica->roster.places.items[handle - TBX_ROSTER_HANDLE].row);
        return tbx_written(&writer);
    }
    tbx_packed_entry *entry = &replica->entries.items[handle];
    if (entry->tick != replica->tick || entry->mask != mask || entry->size == 0) {
        tbx_writer writer = make_room(packed);
        tbx_write_entry(&writer, handle, mask, &replica->entities.items[handle].record, replica->tick);
        assert(!writer.overflowed);
        *entry = (tbx_packed_entry){replica->tick, mask, (uint32_t)packed->count, (uint32_t)writer.size};
        packed->count += writer.size;
    }
    return (tbx_span){packed->items + entry->start, entry->size};
}

void tbx_replica_free(tbx_replica *replica) {
    TBX_EACH (tbx_replica_entity, replicated, &replica->entities) {
        free(replicated->identity.items);
        free(replicated->fields.items);
        free(replicated->values.items);
        free(replicated->state.items);
        free(replicated->personal.items);
    }
    free(replica->entities.items);
    free(replica->changed_at.items);
    free(replica->changed.items);
    free(replica->entries.items);
    free(replica->packed.items);
    free(replica->bodies.items);
    tbx_grid_free(&replica->grid);
    tbx_grid_free(&replica->body_grid);
    tbx_occluders_free(&replica->occluders);
    tbx_roster_free(&replica->roster);
    *replica = (tbx_replica){0};
}
