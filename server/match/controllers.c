// Runs a match's controllers, and carries out what they ask for.
#include "match/steps.h"

#include "wire/control.h"

static void resize(tbx_world *world, tbx_entity *entity, tbx_fixed height) {
    tbx_fields fields = *entity->fields;
    tbx_world_disturb(world, entity);
    entity->body.at.y += fields.h - height;
    fields.h = height;
    tbx_world_copy_fields(world, entity, &fields);
}

const tbx_controller_effects *tbx_run_controllers(tbx_match *match) {
    if (!match->controllers || match->failure) return NULL;
    tbx_world *world = &match->world;
    tbx_error error;
    tbx_controllers_renew_budget(match->controllers);
    const tbx_controller_effects *effects =
        tbx_controllers_run(match->controllers, &world->scene, TBX_ACTORS(&world->entities), &error);
    if (!effects) {
        tbx_match_fail(match, error.text);
        return NULL;
    }
    match->controllers_ns = effects->total_ns;
    TBX_EACH (const tbx_controller_resize, each, &effects->resizes)
        resize(world, &world->entities.items[each->slot], each->height);
    TBX_EACH (const tbx_controller_event, event, &effects->events) {
        tbx_emit(match, TBX_ON_CUSTOM, &world->entities.items[event->slot], NULL, TBX_FROM_CONTROLLER);
        tbx_events_attach(&match->events, tbx_span_of(event->name), (tbx_span){event->data, event->size});
    }
    return effects;
}

// An owner that was removed in this tick keeps its slot until the tick ends.
void tbx_spawn_for_controllers(tbx_match *match, const tbx_controller_effects *effects) {
    TBX_EACH (const tbx_controller_spawn, spawn, &effects->spawns) {
        if (!tbx_within_work_limit(match)) return;
        const tbx_entity *owner = &match->world.entities.items[spawn->slot];
        uint32_t spawner = owner->player ? owner->id : 0;
        const tbx_audience *audience = owner->visible_to;
        tbx_entity *entity =
            tbx_spawn_new(match, &spawn->actor, tbx_world_ref(&match->world, owner), owner->team);
        if (!entity) {
            tbx_match_fail(match, "a controller's spawn is past the limit of 65536 entities");
            return;
        }
        tbx_world_set_audience(&match->world, entity, tbx_audience_copy(audience, spawner));
        entity->spawner = spawner;
        entity->spawned_at = tbx_match_clock(match);
    }
}
