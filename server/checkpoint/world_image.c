#include "checkpoint/world_image.h"

#include "rules/rules.h"

#include "wire/control.h"
#include <math.h>
#include <string.h>

#define MAX_LENGTH (INT64_C(1) << 46) // far past any position
enum { MAX_WAYPOINTS = 4 * TBX_MAX_SEARCHED_CELLS };

void tbx_archive_vec(tbx_archive *archive, tbx_vec *vec) {
    TBX_ARCHIVE(archive, vec->x, -MAX_LENGTH, MAX_LENGTH);
    TBX_ARCHIVE(archive, vec->y, -MAX_LENGTH, MAX_LENGTH);
}

static void archive_time(tbx_archive *archive, int64_t *clock) {
    int64_t time = tbx_archive_int(archive, *clock == TBX_NEVER ? -1 : *clock, -1, TBX_ARCHIVE_LIMIT);
    *clock = time < 0 ? TBX_NEVER : time;
}

void tbx_archive_audience(tbx_archive *archive, tbx_audience **audience) {
    if (!tbx_archive_int(archive, *audience != NULL, 0, 1)) return;
    size_t count = tbx_archive_count(archive, *audience ? (*audience)->count : 0, UINT16_MAX);
    if (!*audience) *audience = tbx_alloc(1, sizeof(tbx_audience) + count * sizeof(uint32_t));
    (*audience)->count = (uint32_t)count;
    TBX_ARCHIVE(archive, (*audience)->teams, 0, UINT32_MAX);
    for (size_t index = 0; index < count; index++)
        TBX_ARCHIVE(archive, (*audience)->ids[index], 1, UINT32_MAX);
}

static void archive_field(tbx_archive *archive, const tbx_game *game, size_t field, int64_t *value) {
    const tbx_field_def *def = &tbx_field_table[field];
    int rate = tbx_tick_rate(game);
    TBX_ARCHIVE(
        archive, *value, tbx_min(tbx_unit_in(def->unit, def->lowest, rate), tbx_field_default(def, rate)),
        field == TBX_FIELD_path ? (int64_t)game->paths.count : tbx_unit_in(def->unit, def->highest, rate));
}

static void archive_kinds(tbx_archive *archive, tbx_kind_set *set, const tbx_kind_set *usual) {
    if (tbx_archive_int(archive, memcmp(set, usual, sizeof *set) != 0, 0, 1))
        tbx_archive_block(archive, set, sizeof *set);
}

// As their differences from the kind's, each with its number plus one. So a field that a later release adds
// has the kind's value.
void tbx_archive_fields(tbx_archive *archive, const tbx_game *game, uint16_t kind, tbx_fields *fields) {
    const tbx_fields *usual = &game->kinds.items[kind].fields;
    if (tbx_is_reading(archive)) *fields = *usual;
    for (size_t field = 0;;) {
        while (!tbx_is_reading(archive) && field < TBX_FIELD_COUNT &&
               fields->values[field] == usual->values[field])
            field++;
        field = (size_t)tbx_archive_int(archive, field < TBX_FIELD_COUNT ? (int64_t)field + 1 : 0, 0,
                                        TBX_FIELD_COUNT);
        if (!field) break;
        archive_field(archive, game, field - 1, &fields->values[field - 1]);
    }
    archive_kinds(archive, &fields->detects, &usual->detects);
    archive_kinds(archive, &fields->pushes, &usual->pushes);
    TBX_ARCHIVE(archive, fields->path_phase, INT64_MIN / 2, INT64_MAX / 2);
}

static void archive_entitys_fields(tbx_archive *archive, const tbx_game *game, tbx_entity *entity) {
    const tbx_kind *kind = &game->kinds.items[entity->kind];
    const tbx_object *origin = entity->origin;
    const tbx_player *player = entity->player;
    const tbx_fields *shared[] = {&kind->fields, &kind->as_player,
                                  origin && origin->kind == entity->kind ? origin->fields : NULL,
                                  player && player->kind == entity->kind ? &player->fields : NULL};
    size_t which = 0;
    while (which < TBX_COUNT(shared) && shared[which] != entity->fields) which++;
    if (TBX_ARCHIVE(archive, which, 0, TBX_COUNT(shared)) < TBX_COUNT(shared)) {
        entity->fields = tbx_archive_check(archive, shared[which] != NULL) ? shared[which] : &kind->fields;
        return;
    }
    if (tbx_is_reading(archive)) {
        entity->fields = tbx_alloc(1, sizeof *entity->fields);
        entity->owns_fields = true;
    }
    tbx_archive_fields(archive, game, entity->kind, (tbx_fields *)entity->fields);
}

static void archive_body(tbx_archive *archive, tbx_body *body) {
    size_t count = TBX_BODY_NUMBERS;
    while (count > 0 && body->numbers[count - 1] == 0) count--;
    count = tbx_archive_count(archive, count, TBX_BODY_NUMBERS);
    for (size_t index = 0; index < count; index++)
        TBX_ARCHIVE(archive, body->numbers[index], -MAX_LENGTH, MAX_LENGTH);
    tbx_archive_vec(archive, &body->at);
    TBX_ARCHIVE_FLAG(archive, body->grounded);
    TBX_ARCHIVE_FLAG(archive, body->steered);
    TBX_ARCHIVE_FLAG(archive, body->jumped);
}

static void archive_state(tbx_archive *archive, tbx_entity *entity) {
    const tbx_fields *fields = entity->fields;
    if (!tbx_archive_int(archive, entity->state != NULL, fields->state || fields->controller, 1)) return;
    size_t count = 1 + tbx_state_count(fields->state);
    if (!entity->state) entity->state = tbx_alloc(count, sizeof *entity->state);
    for (size_t index = 0; index < count; index++) {
        entity->state[index] = tbx_archive_real(archive, entity->state[index]);
        tbx_archive_check(archive, isfinite(entity->state[index]));
    }
}

static void archive_navigator(tbx_archive *archive, tbx_entity *entity) {
    if (!tbx_archive_int(archive, entity->navigator != NULL, 0, 1)) return;
    if (!entity->navigator) entity->navigator = tbx_alloc(1, sizeof *entity->navigator);
    tbx_navigator *self = entity->navigator;
    tbx_vec *places[] = {&self->goal, &self->leg_start, &self->planned_goal, &self->last_place,
                         &self->expected_place};
    bool *flags[] = {&self->is_bots, &self->has_way, &self->is_whole, &self->ends_at_goal,
                     &self->has_strayed};
    for (size_t index = 0; index < TBX_COUNT(places); index++) tbx_archive_vec(archive, places[index]);
    for (size_t index = 0; index < TBX_COUNT(flags); index++) TBX_ARCHIVE_FLAG(archive, *flags[index]);
    tbx_archive_ref(archive, &self->target);
    TBX_ARCHIVE_NUMBER(archive, self->backs_off_until);
    TBX_ARCHIVE_NUMBER(archive, self->due_since);
    TBX_ARCHIVE(archive, self->period, 1, INT32_MAX);
    TBX_ARCHIVE_BITS(archive, self->planned_solids);
    TBX_ARCHIVE_COUNT(archive, &self->way, MAX_WAYPOINTS);
    TBX_EACH (tbx_vec, corner, &self->way) tbx_archive_vec(archive, corner);
}

static void archive_name(tbx_archive *archive, tbx_entity *entity) {
    if (!tbx_archive_int(archive, entity->name != NULL, entity->player != NULL, 1)) return;
    tbx_span name =
        tbx_archive_span(archive, tbx_span_of(entity->name), entity->player ? TBX_MAX_NAME : UINT16_MAX);
    if (entity->name) return;
    entity->name = tbx_alloc(name.size + 1, 1);
    tbx_span_copy(entity->name, name.size + 1, name);
}

// `entity->player` is set already.
static void archive_entity(tbx_archive *archive, const tbx_match *match, tbx_entity *entity) {
    const tbx_game *game = match->game;
    const tbx_objects *objects = &match->level->objects;
    if (!TBX_ARCHIVE(archive, entity->id, 0, match->world.last_id)) return;
    TBX_ARCHIVE(archive, entity->kind, 0, (int64_t)game->kinds.count - 1);
    TBX_ARCHIVE(archive, entity->team, 0, (int64_t)game->teams.count);
    TBX_ARCHIVE(archive, entity->life, TBX_LIFE_ALIVE, entity->player ? TBX_LIFE_DEAD : TBX_LIFE_REMOVED);
    int64_t origin = tbx_archive_int(archive, entity->origin ? entity->origin - objects->items + 1 : 0, 0,
                                     (int64_t)objects->count);
    entity->origin = origin ? &objects->items[origin - 1] : NULL;
    archive_entitys_fields(archive, game, entity);
    entity->runs_controller = entity->fields->controller;

    bool *flags[] = {&entity->mover, &entity->collider, &entity->fresh, &entity->despawning};
    tbx_vec *vecs[] = {&entity->moved, &entity->step_velocity, &entity->home, &entity->home_velocity};
    int64_t *numbers[] = {&entity->health,     &entity->score,      &entity->safe_until,
                          &entity->bounced_at, &entity->spawned_at, &entity->placed_until};
    for (size_t index = 0; index < TBX_COUNT(flags); index++) TBX_ARCHIVE_FLAG(archive, *flags[index]);
    for (size_t index = 0; index < TBX_COUNT(vecs); index++) tbx_archive_vec(archive, vecs[index]);
    for (size_t index = 0; index < TBX_COUNT(numbers); index++) TBX_ARCHIVE_NUMBER(archive, *numbers[index]);
    TBX_ARCHIVE(archive, entity->stopped, 0, 15);
    TBX_ARCHIVE(archive, entity->teleports, 0, UINT32_MAX);
    TBX_ARCHIVE(archive, entity->spawner, 0, UINT32_MAX);
    archive_time(archive, &entity->expires_at);
    archive_time(archive, &entity->respawn_at);
    tbx_archive_ref(archive, &entity->owner);
    archive_body(archive, &entity->body);
    archive_state(archive, entity);
    archive_name(archive, entity);
    tbx_archive_packed(archive, &entity->values, TBX_MAX_ENTITY_DATA);
    tbx_archive_audience(archive, &entity->visible_to);
    archive_navigator(archive, entity);
}

static void archive_entities(tbx_archive *archive, tbx_match *match) {
    tbx_world *world = &match->world;
    TBX_ARCHIVE_COUNT(archive, &world->entities, TBX_MAX_ENTITIES);
    TBX_EACH (tbx_player *, player, &match->players) {
        uint32_t slot = (*player)->entity.slot;
        if (!tbx_is_reading(archive)) break;
        if (!tbx_archive_check(archive, slot < world->entities.count && !world->entities.items[slot].player))
            return;
        world->entities.items[slot].player = *player;
        world->entities.items[slot].input = &(*player)->input;
    }
    TBX_EACH (tbx_entity, entity, &world->entities) {
        archive_entity(archive, match, entity);
        tbx_archive_check(archive, !entity->player || entity->player->entity.id == entity->id);
    }
}

// Each free slot is in one of the lists, once.
static void archive_free_slots(tbx_archive *archive, tbx_world *world) {
    bool *is_listed = tbx_alloc(world->entities.count + 1, sizeof *is_listed);
    tbx_indices *lists[] = {&world->free_slots, &world->player_slots};
    for (size_t index = 0; index < TBX_COUNT(lists); index++) {
        TBX_ARCHIVE_COUNT(archive, lists[index], world->entities.count);
        TBX_EACH (uint32_t, slot, lists[index]) {
            TBX_ARCHIVE(archive, *slot, 0, (int64_t)world->entities.count - 1);
            tbx_archive_check(archive, !is_listed[*slot] && !world->entities.items[*slot].id);
            is_listed[*slot] = true;
        }
    }
    free(is_listed);
}

static void archive_rule_moves(tbx_archive *archive, tbx_rule_moves *moves) {
    TBX_ARCHIVE_COUNT(archive, moves, TBX_MAX_ENTITIES);
    TBX_EACH (tbx_rule_move, move, moves) {
        tbx_archive_ref(archive, &move->solid);
        tbx_archive_vec(archive, &move->moved);
    }
}

static void archive_contacts(tbx_archive *archive, tbx_contacts *contacts) {
    TBX_ARCHIVE_FLAG(archive, contacts->only_effective);
    TBX_ARCHIVE_FLAG(archive, contacts->any_fresh);
    size_t count = 0;
    TBX_EACH (uint64_t, pair, &contacts->now) count += *pair != 0;
    count = tbx_archive_count(archive, count, (size_t)4 * TBX_MAX_CONTACTS);
    if (tbx_is_reading(archive)) tbx_pairs_clear(&contacts->now, count);
    for (size_t place = 0; count > 0; count--) {
        while (!tbx_is_reading(archive) && !contacts->now.items[place]) place++;
        uint64_t pair = contacts->now.items[place++];
        TBX_ARCHIVE_BITS(archive, pair);
        if (tbx_is_reading(archive)) tbx_pairs_add(&contacts->now, (uint32_t)(pair >> 32), (uint32_t)pair);
    }
    contacts->colliders_changed |= tbx_is_reading(archive);
}

static void archive_scene(tbx_archive *archive, tbx_world *world) {
    tbx_scene *scene = &world->scene;
    TBX_ARCHIVE(archive, scene->clock, 0, INT32_MAX);
    TBX_ARCHIVE_FLAG(archive, scene->any_solid);
    TBX_ARCHIVE_FLAG(archive, scene->any_body);
    TBX_ARCHIVE_COUNT(archive, &scene->disturbed, 256);
    TBX_EACH (tbx_box, area, &scene->disturbed) {
        tbx_archive_vec(archive, &area->min);
        tbx_archive_vec(archive, &area->max);
    }
    bool is_stale = tbx_archive_int(archive, scene->solids_stale, 0, 1);
    if (!tbx_is_reading(archive) || tbx_archive_failed(archive)) return;
    scene->solids_stale = true;
    tbx_world_refresh_solids(world);
    scene->solids_stale = is_stale;
}

// Most entities were where they are now, and those take one byte.
static void archive_history(tbx_archive *archive, tbx_history *history, const tbx_match *match) {
    const tbx_world *world = &match->world;
    TBX_ARCHIVE(archive, history->recorded, 0, TBX_ARCHIVE_LIMIT);
    TBX_ARCHIVE_COUNT(archive, &history->frames, (size_t)match->game->settings.rewind);
    TBX_EACH (tbx_frame, frame, &history->frames) {
        TBX_ARCHIVE_COUNT(archive, frame, TBX_MAX_ENTITIES);
        for (size_t slot = 0; slot < frame->count; slot++) {
            tbx_past_position *past = &frame->items[slot], now = {0};
            if (slot < world->entities.count)
                now =
                    (tbx_past_position){world->entities.items[slot].id, world->entities.items[slot].body.at};
            if (tbx_archive_int(archive, past->id == now.id && tbx_same(past->at, now.at), 0, 1))
                *past = now;
            else if (TBX_ARCHIVE(archive, past->id, 0, UINT32_MAX))
                tbx_archive_vec(archive, &past->at);
        }
    }
}

void tbx_archive_world(tbx_archive *archive, tbx_match *match) {
    tbx_world *world = &match->world;
    TBX_ARCHIVE(archive, world->last_id, 0, UINT32_MAX);
    TBX_ARCHIVE(archive, world->last_recorded_id, 0, world->last_id);
    bool *flags[] = {&world->any_removed, &world->any_compensated, &world->any_audience,
                     &world->any_navigator};
    for (size_t index = 0; index < TBX_COUNT(flags); index++) TBX_ARCHIVE_FLAG(archive, *flags[index]);
    archive_time(archive, &world->first_respawn_at);
    archive_time(archive, &world->first_expiry_at);
    archive_entities(archive, match);
    archive_free_slots(archive, world);
    archive_rule_moves(archive, &world->rule_moves);
    archive_rule_moves(archive, &world->earlier_rule_moves);
    archive_contacts(archive, &world->contacts);
    archive_scene(archive, world);
    archive_history(archive, &match->history, match);
}
