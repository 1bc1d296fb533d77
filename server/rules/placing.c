// Keeps an entity that a rule places, resizes or moves on the correct side of the walls.
#include "motion/placement.h"
#include "rules/binding.h"

void tbx_note_placing(lua_State *lua, tbx_entity *entity) {
    tbx_binding *binding = tbx_binding_of(lua);
    tbx_world *world = &binding->match->world;
    uint32_t slot = tbx_world_ref(world, entity).slot;
    tbx_world_disturb(world, entity);
    bool is_noted =
        tbx_match_version(binding->match) >= 2
            ? entity->being_placed
            : binding->placed.count && binding->placed.items[binding->placed.count - 1].slot == slot;
    entity->being_placed = true;
    if (!is_noted)
        TBX_PUSH(&binding->placed,
                 (tbx_placed){slot, entity->teleports, tbx_entity_box(entity), entity->fields->radius});
}

static void undo(tbx_world *world, tbx_entity *entity, const tbx_placed *before) {
    tbx_fields fields = *entity->fields;
    fields.w = before->box.max.x - before->box.min.x;
    fields.h = before->box.max.y - before->box.min.y;
    fields.radius = before->radius;
    entity->body.at = before->box.min;
    if (!tbx_same_fields(&fields, entity->fields)) tbx_world_copy_fields(world, entity, &fields);
}

// An entity that was teleported, or placed clear of its old position, has no side of a wall to stay on.
static void finish(tbx_match *match, const tbx_placed *before) {
    tbx_entity *entity = &match->world.entities.items[before->slot]; // no slot is freed while a rule runs
    tbx_box box = tbx_entity_box(entity);
    bool has_side = tbx_match_version(match) >= 2 && tbx_is_alive(entity) &&
                    entity->teleports == before->teleports && tbx_overlap(&box, &before->box) &&
                    entity->fields->on_wall != TBX_DESPAWN;
    entity->being_placed = false;
    if (!has_side)
        tbx_place(match, entity, entity->body.at);
    else if (!tbx_world_refit(&match->world, entity, before->box))
        undo(&match->world, entity, before);
    tbx_world_disturb(&match->world, entity);
}

static void finish_all(lua_State *lua) {
    tbx_binding *binding = tbx_binding_of(lua);
    TBX_EACH (tbx_placed, before, &binding->placed) {
        size_t work = binding->match->world.scene.work;
        finish(binding->match, before);
        tbx_charge_world(lua, work);
    }
    binding->placed.count = 0;
}

void tbx_move_entity(lua_State *lua, tbx_entity *entity, tbx_vec motion) {
    tbx_binding *binding = tbx_binding_of(lua);
    tbx_match *match = binding->match;
    bool is_current = tbx_match_version(match) >= 2;
    if (is_current && entity->being_placed) finish_all(lua);
    size_t work = match->world.scene.work;
    uint32_t slot = tbx_world_ref(&match->world, entity).slot;
    tbx_vec start = entity->body.at;
    if (!is_current || !entity->fields->solid) tbx_world_refresh_solids(&match->world);
    tbx_vec end = tbx_reach(&entity->body, entity->fields, &match->world.scene, motion);
    bool wrapped = tbx_longer_side(tbx_sub(end, start)) > tbx_longer_side(motion) + TBX_PX &&
                   entity->fields->on_edge == TBX_WRAP;
    if (is_current && !wrapped && !entity->fields->solid) {
        // The entity moved by a way that walls allow, so it may still be leaving an `after_exit` solid.
        tbx_world_disturb(&match->world, entity);
        entity->body.at = end;
        finish(match, &(tbx_placed){slot, entity->teleports, tbx_entity_box(entity), entity->fields->radius});
    } else {
        tbx_place(match, entity, end);
    }
    if (is_current && !wrapped && entity->fields->solid)
        TBX_PUSH(&binding->solid_moves, (tbx_solid_move){slot, tbx_sub(end, start)});
    tbx_charge_world(lua, work);
}

static int by_slot(const void *a, const void *b) {
    return TBX_ORDER(((const tbx_solid_move *)a)->slot, ((const tbx_solid_move *)b)->slot);
}

void tbx_finish_placing(lua_State *lua) {
    tbx_binding *binding = tbx_binding_of(lua);
    size_t work = binding->match->world.scene.work, count = binding->solid_moves.count;
    if (count > 0) {
        TBX_SORT(&binding->solid_moves, by_slot);
        binding->solid_moves.count = 0;
        tbx_push_with_solids(binding->match, binding->solid_moves.items, count);
        tbx_charge_world(lua, work);
    }
    finish_all(lua);
}
