// Runs the game's controllers for the predictor, and carries out what they ask for.
#include "core/predictor.h"

#include "motion/placement.h"
#include "wire/control.h"

#include <stdio.h>

static void stop_controllers(tbx_predictor *predictor, const char *reason) {
    if (!reason[0]) reason = "a controller failed";
    snprintf(predictor->controller_error, sizeof predictor->controller_error, "%.*s",
             (int)tbx_min((int64_t)strcspn(reason, "\n"), sizeof predictor->controller_error - 1), reason);
    tbx_controllers_free(predictor->controllers);
    predictor->controllers = NULL;
}

bool tbx_predictor_load_controllers(tbx_predictor *predictor, const tbx_level_setup *setup) {
    if (predictor->controllers || predictor->controller_error[0] || !setup->has_controllers) return false;
    tbx_lua_status status = tbx_request_lua();
    if (status == TBX_LUA_MISSING)
        stop_controllers(predictor, "this client has no Lua to run controllers with");
    if (status != TBX_LUA_READY) return false;

    tbx_controller_game game = {{setup->tick_rate, &setup->kind_names, &setup->teams, &setup->buttons},
                                .files = &setup->controllers,
                                .modules = &setup->modules};
    for (size_t kind = 0; kind < setup->kinds.count; kind++) {
        game.kinds[kind] = &setup->kinds.items[kind].fields;
        if (game.kinds[kind]->controller <= setup->controllers.count) continue;
        stop_controllers(predictor, "the server did not send a controller");
        return false;
    }
    tbx_error error;
    predictor->controllers = tbx_controllers_new(&game, &error);
    if (!predictor->controllers) stop_controllers(predictor, error.text);
    return predictor->controllers != NULL;
}

static void resize(tbx_predictor *predictor, tbx_predicted_body *predicted, tbx_fixed height) {
    if (!predicted->own_fields)
        predicted->own_fields = tbx_clone(predicted->fields, sizeof *predicted->fields);
    tbx_box room = tbx_actor_box(&predicted->actor);
    room.min.y = tbx_min(room.min.y, room.max.y - height);
    if (predicted->fields->solid || predicted->fields->mass) tbx_scene_disturb(&predictor->scene, room);
    predicted->body.at.y += predicted->fields->h - height;
    predicted->own_fields->h = height;
    predicted->fields = predicted->own_fields;
    predictor->scene.solids_stale |= predicted->fields->solid != TBX_SOLID_NO;
}

const tbx_controller_effects *tbx_predictor_run_controllers(tbx_predictor *predictor) {
    if (!predictor->controllers) return NULL;
    tbx_error error;
    const tbx_controller_effects *effects = tbx_controllers_run(predictor->controllers, &predictor->scene,
                                                                TBX_ACTORS(&predictor->bodies), &error);
    if (!effects) {
        stop_controllers(predictor, error.text);
        // The next reconciliation loads them again, for the own player alone.
        if (!predictor->runs_only_own) predictor->controller_error[0] = '\0';
        predictor->runs_only_own = true;
        return NULL;
    }
    TBX_EACH (const tbx_controller_resize, each, &effects->resizes)
        resize(predictor, &predictor->bodies.items[each->slot], each->height);
    TBX_EACH (const tbx_controller_event, event, &effects->events)
        if (&predictor->bodies.items[event->slot] == predictor->own)
            tbx_predictor_emit(predictor, (tbx_wire_event){.type = TBX_ON_CUSTOM,
                                                           .name = tbx_span_of(event->name),
                                                           .data = {event->data, event->size}});
    return effects;
}

static void spawn(tbx_predictor *predictor, const tbx_client_world *world, const tbx_new_actor *spawned) {
    if (!tbx_is_sent(&spawned->fields) || predictor->bodies.count == predictor->bodies.capacity) return;
    tbx_remote_entity *entity =
        tbx_predict_spawn(&predictor->effects, world, spawned, predictor->scene.clock);
    if (!entity) return;
    const tbx_fields *fields = entity->fields;
    tbx_vec velocity = tbx_xy(fields->vx, fields->vy);
    tbx_actor actor = {entity->id,
                       entity->kind,
                       predictor->own->team,
                       .life = TBX_LIFE_ALIVE,
                       .runs_controller = fields->controller,
                       .fields = fields,
                       .owner.id = predictor->own->id,
                       .body = {spawned->at, .velocity = velocity},
                       .step_velocity = velocity,
                       .health = fields->health,
                       .state = tbx_clone(spawned->state, sizeof spawned->state)};
    tbx_scene *scene = &predictor->scene;
    tbx_scene_refresh_solids(scene, TBX_ACTORS(&predictor->bodies), false);
    bool is_placed = fields->path || (!fields->solid && (tbx_is_driven(fields) || !tbx_is_zero(velocity)));
    if (is_placed && tbx_settle(&actor.body, fields, scene) != TBX_STEP_ALIVE) actor.life = TBX_LIFE_DEAD;
    scene->solids_stale |= fields->solid != TBX_SOLID_NO;
    scene->any_body |= tbx_is_body(fields);
    TBX_PUSH(&predictor->bodies, (tbx_predicted_body){.actor = actor, entity});
}

void tbx_predictor_spawn(tbx_predictor *predictor, const tbx_client_world *world,
                         const tbx_controller_effects *effects) {
    // The server's timer may have been restarted since, so only the very tick counts.
    TBX_EACH (tbx_predicted_body, predicted, &predictor->bodies)
        if (predicted->entity && predicted->entity->spawned_at && predicted->fields->lifetime != TBX_NONE &&
            predicted->entity->spawned_at + predicted->fields->lifetime == predictor->scene.clock)
            predicted->life = TBX_LIFE_DEAD;
    TBX_EACH (const tbx_controller_spawn, request, &effects->spawns)
        if (&predictor->bodies.items[request->slot] == predictor->own &&
            !tbx_scene_is_overworked(&predictor->scene))
            spawn(predictor, world, &request->actor);
}
