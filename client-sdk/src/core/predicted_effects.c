#include "core/predicted_effects.h"

#include "base/random.h"

enum { MAX_PREDICTED_EVENTS = 512 };

// Placeholders' ids start here. A match's own would take years to reach it.
#define FIRST_PLACEHOLDER_ID (UINT32_C(3) << 30)

// How far a correction may move an effect, and still leave it the same one.
static int64_t tolerance_of(const tbx_predicted_effects *effects) {
    return tbx_max(effects->tick_rate / 10, 2);
}

static tbx_predicted_effect *find_nearest(tbx_effect_list *list, uint64_t key, int64_t time, int64_t within,
                                          bool even_repeated) {
    tbx_predicted_effect *nearest = NULL;
    TBX_EACH (tbx_predicted_effect, effect, list) {
        if (effect->key != key || (effect->repeated && !even_repeated) ||
            tbx_abs(effect->time - time) > within)
            continue;
        nearest = effect;
        within = tbx_abs(effect->time - time) - 1;
    }
    return nearest;
}

static void forget(tbx_effect_list *list, tbx_predicted_effect *effect) {
    tbx_remote_entity_free(effect->placeholder);
    TBX_ERASE(list, (size_t)(effect - list->items), 1);
}

void tbx_predicted_effects_clear(tbx_predicted_effects *effects) {
    TBX_EACH (tbx_predicted_effect, spawn, &effects->spawns) tbx_remote_entity_free(spawn->placeholder);
    effects->spawns.count = effects->events.count = 0;
}

void tbx_predicted_effects_free(tbx_predicted_effects *effects) {
    tbx_predicted_effects_clear(effects);
    free(effects->spawns.items);
    free(effects->events.items);
}

static void take_over(tbx_predicted_effects *effects, tbx_remote_entity *entity) {
    tbx_predicted_effect *spawn =
        find_nearest(&effects->spawns, entity->kind, entity->spawned_at, tolerance_of(effects), true);
    if (!spawn) return;
    entity->predicted_id = spawn->placeholder->id;
    entity->smoothing = spawn->placeholder->smoothing;
    entity->smoothing.teleports = entity->record.status.teleports;
    forget(&effects->spawns, spawn);
}

static int by_id(const void *a, const void *b) {
    return TBX_ORDER((*(tbx_remote_entity *const *)a)->id, (*(tbx_remote_entity *const *)b)->id);
}

// Ids rise in the order of spawning, which tells apart the spawns of one tick.
static void take_over_all(tbx_predicted_effects *effects, tbx_client_world *world) {
    TBX_ARRAY(tbx_remote_entity *) arrived = {0};
    TBX_EACH (tbx_remote_entity *, entity, &world->entities) {
        if (!*entity || !(*entity)->is_new_spawn) continue;
        (*entity)->is_new_spawn = false;
        if ((*entity)->record.status.owner == world->setup->you) TBX_PUSH(&arrived, *entity);
    }
    if (arrived.count > 1) qsort(arrived.items, arrived.count, sizeof(tbx_remote_entity *), by_id);
    TBX_EACH (tbx_remote_entity *, entity, &arrived) take_over(effects, *entity);
    free(arrived.items);
}

static void forget_old_events(tbx_predicted_effects *effects, int64_t tick) {
    size_t old = 0;
    while (old < effects->events.count &&
           effects->events.items[old].time < tick - 3 * (int64_t)effects->tick_rate)
        old++;
    TBX_ERASE(&effects->events, 0, old);
}

void tbx_predicted_effects_begin_rollback(tbx_predicted_effects *effects, tbx_client_world *world) {
    if (world->setup->has_controllers) take_over_all(effects, world);
    TBX_EACH (tbx_predicted_effect, spawn, &effects->spawns) spawn->repeated = false;
    TBX_EACH (tbx_predicted_effect, event, &effects->events) event->repeated = false;
}

void tbx_predicted_effects_end_rollback(tbx_predicted_effects *effects) {
    for (size_t index = effects->spawns.count; index-- > 0;)
        if (!effects->spawns.items[index].repeated) forget(&effects->spawns, &effects->spawns.items[index]);
}

tbx_remote_entity *tbx_predict_spawn(tbx_predicted_effects *effects, const tbx_client_world *world,
                                     const tbx_new_actor *spawned, int64_t clock) {
    tbx_predicted_effect *spawn =
        find_nearest(&effects->spawns, spawned->kind, clock, tolerance_of(effects), false);
    if (!spawn) {
        if (effects->spawns.count == TBX_MAX_PREDICTED_SPAWNS) return NULL;
        tbx_remote_entity *fresh = tbx_alloc(1, sizeof *fresh);
        fresh->id = fresh->predicted_id = FIRST_PLACEHOLDER_ID | effects->spawns_made++;
        fresh->fields = fresh->own_fields = tbx_alloc(1, sizeof *fresh->own_fields);
        TBX_PUSH(&effects->spawns, (tbx_predicted_effect){spawned->kind, .placeholder = fresh});
        spawn = &effects->spawns.items[effects->spawns.count - 1];
    }
    spawn->repeated = true;
    tbx_remote_entity *entity = spawn->placeholder;
    entity->spawned_at = spawn->time = clock;
    entity->kind = spawned->kind;
    entity->exact = true;
    *entity->own_fields = spawned->fields;
    entity->record.exact = (tbx_course){world->tick, spawned->at};
    entity->record.status = (tbx_record_status){
        .health = spawned->fields.health, .team = world->own->record.status.team, .owner = world->own->id};
    return entity;
}

static uint64_t key_of(const tbx_wire_event *event) {
    uint64_t key = tbx_hash(0, (uint64_t)event->type);
    for (size_t index = 0; index < event->name.size; index++) key = tbx_hash(key, event->name.data[index]);
    return key;
}

void tbx_predict_event(tbx_predicted_effects *effects, const tbx_wire_event *event, tbx_held_events *out) {
    forget_old_events(effects, event->tick);
    tbx_predicted_effect now = {key_of(event), event->tick, true};
    tbx_predicted_effect *before =
        find_nearest(&effects->events, now.key, now.time, tolerance_of(effects), false);
    if (before) {
        *before = now;
    } else if (effects->events.count < MAX_PREDICTED_EVENTS) { // past that, the server's will do
        TBX_PUSH(&effects->events, now);
        tbx_hold_event(out, event);
    }
}

// A late input can delay the server's event by much more than a correction moves a predicted one.
bool tbx_confirm_event(tbx_predicted_effects *effects, const tbx_wire_event *event) {
    tbx_predicted_effect *predicted = find_nearest(
        &effects->events, key_of(event), tbx_clamp(event->tick, 0, INT64_MAX / 2), effects->tick_rate, true);
    if (predicted) forget(&effects->events, predicted);
    return predicted != NULL;
}
