// What contacts do without any rule: pickups, damage and impacts.
#include "match/steps.h"

static void strike(tbx_match *match, const tbx_entity *weapon, tbx_entity *target) {
    if (weapon->fields->damage && !weapon->fields->harmless)
        tbx_hurt(match, target, weapon, weapon->fields->damage);
}

static void end_on_impact(tbx_match *match, tbx_entity *entity) {
    if (entity->fields->on_hit == TBX_DESPAWN) tbx_despawn(match, entity);
}

static void feel_impact(tbx_match *match, tbx_entity *entity, bool begins) {
    end_on_impact(match, entity);
    // Bounce only once a tick, or a ball that hits two bricks at once would carry straight on.
    if (entity->fields->on_hit != TBX_BOUNCE || !begins || entity->bounced_at == tbx_match_clock(match))
        return;
    entity->bounced_at = tbx_match_clock(match);
    entity->body.velocity = tbx_sub(tbx_xy(0, 0), entity->body.velocity);
    entity->step_velocity = entity->body.velocity;
}

static void take(tbx_match *match, tbx_entity *collider, tbx_entity *pickup) {
    tbx_award(match, collider, pickup->fields->pickup);
    tbx_emit(match, TBX_ON_PICKUP, collider, pickup, pickup->fields->pickup);
    tbx_despawn(match, pickup);
}

void tbx_react_to_contact(void *context, const tbx_contact *contact) {
    tbx_match *match = context;
    tbx_entity *collider = &match->world.entities.items[contact->collider];
    tbx_entity *other = &match->world.entities.items[contact->other];
    if (!tbx_is_alive(collider) || !tbx_is_alive(other)) {
        // Detection dropped what lay behind this impact, so a bullet that flew on would pass through it.
        end_on_impact(match, tbx_is_alive(collider) ? collider : other);
        return;
    }
    if (contact->begins) tbx_emit(match, TBX_ON_CONTACT, collider, other, 0);
    if (other->fields->pickup != TBX_NO_PICKUP) take(match, collider, other);
    if (contact->mirrored) return;
    strike(match, other, collider);
    strike(match, collider, other);
    feel_impact(match, other, contact->begins);
    feel_impact(match, collider, contact->begins);
}

void tbx_despawn_expired(tbx_match *match) {
    tbx_world *world = &match->world;
    if (world->first_expiry_at > tbx_match_clock(match)) return;
    world->first_expiry_at = TBX_NEVER;
    TBX_EACH (tbx_entity, entity, &world->entities) {
        if (!tbx_is_alive(entity)) continue;
        if (entity->despawning || entity->expires_at <= tbx_match_clock(match))
            tbx_despawn(match, entity);
        else
            tbx_world_expire_at(world, entity, entity->expires_at);
    }
}
