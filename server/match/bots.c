// The built-in bot: it heads for the nearest pickup that it can see, avoids hazards, and wanders when it gets
// stuck. A game's `bot` rule can override it.
#include "match/steps.h"

#include "motion/wide.h"

#include "game/hooks.h"
#include <string.h>

enum { THOUGHTS_A_SECOND = 4, PATIENCE_THOUGHTS = 16, CANDIDATES = 4, FIRST_REACH_PX = 512 };

// Heading straight for a pickup costs nothing, and in most levels it is enough. A bot that keeps getting
// stuck on the way to one plans its ways from then on.
enum { SETBACKS_BEFORE_PLANNING = 2 };

static tbx_vec centre_of(const tbx_entity *entity) {
    return tbx_box_centre(tbx_entity_box(entity));
}

static bool is_in_sight(tbx_match *match, const tbx_entity *self, const tbx_entity *target) {
    tbx_vec way = tbx_sub(centre_of(target), centre_of(self));
    tbx_box slim = tbx_box_grown(tbx_entity_box(self), tbx_xy(-self->fields->w / 8, -self->fields->h / 8));
    tbx_shape walk = {{tbx_add(slim.min, way), tbx_add(slim.max, way)}, way};
    if (tbx_abs(way.x) + tbx_abs(way.y) > 1024 * TBX_PX) return false;
    tbx_scene_gather(&match->world.scene, tbx_shape_reach(&walk));
    TBX_EACH (const tbx_solid *, each, &match->world.scene.nearby) {
        const tbx_solid *solid = *each;
        tbx_convex other = tbx_convex_of(&match->world.scene, solid, false);
        tbx_hit hit;
        if (solid->one_way) continue;
        if (solid->slanted ? tbx_sweep(&(tbx_convex){slim}, way, &other, &hit)
                           : tbx_shapes_meet(&walk, &(tbx_shape){.box = solid->box}))
            return false;
    }
    return true;
}

typedef struct {
    const tbx_entity *entity;
    tbx_fixed distance;
} candidate;

static void shortlist(candidate *nearest, candidate next) {
    for (candidate *place = nearest; place < nearest + CANDIDATES && next.entity; place++) {
        if (place->entity && place->distance <= next.distance) continue;
        candidate displaced = *place;
        *place = next;
        next = displaced;
    }
}

static bool can_hurt(const tbx_entity *entity, const tbx_entity *self) {
    bool friendly = entity->owner.id == self->id || (entity->team && entity->team == self->team);
    return entity->fields->damage && !entity->fields->harmless && !friendly;
}

static bool is_pickup_for(const tbx_entity *entity, const tbx_entity *self) {
    return entity->fields->pickup > 0 && !can_hurt(entity, self) &&
           entity->id != self->player->bot.shunned.id;
}

static void draw_map(tbx_match *match) {
    tbx_bot_map *map = &match->bot_map;
    map->good_until = match->tick + 1;
    tbx_grid_clear(&map->pickups);
    tbx_grid_clear(&map->hazards);
    TBX_EACH (tbx_entity, entity, &match->world.entities) {
        if (!tbx_is_detectable(entity)) continue;
        uint32_t slot = tbx_world_ref(&match->world, entity).slot;
        if (entity->fields->pickup > 0) tbx_grid_add(&map->pickups, tbx_entity_box(entity), slot);
        if (entity->fields->damage) tbx_grid_add(&map->hazards, tbx_entity_box(entity), slot);
    }
    tbx_grid_finish(&map->pickups);
    tbx_grid_finish(&map->hazards);
}

void tbx_bot_map_free(tbx_bot_map *map) {
    tbx_grid_free(&map->pickups);
    tbx_grid_free(&map->hazards);
    free(map->found.items);
}

typedef bool filter(const tbx_entity *entity, const tbx_entity *self);

// Widens the search until it has found the nearest wanted entity, and some others about as near.
static void find_nearest(tbx_match *match, const tbx_grid *grid, const tbx_entity *self, filter *wanted,
                         candidate *nearest) {
    tbx_indices *found = &match->bot_map.found;
    for (tbx_fixed reach = FIRST_REACH_PX * TBX_PX; reach <= TBX_MAX_WORLD_PX * TBX_PX; reach *= 2) {
        tbx_grid_query(grid, tbx_box_grown(tbx_entity_box(self), tbx_xy(reach, reach)), found);
        memset(nearest, 0, CANDIDATES * sizeof *nearest);
        TBX_EACH (uint32_t, slot, found) {
            const tbx_entity *entity = &match->world.entities.items[*slot];
            if (entity == self || !tbx_is_detectable(entity) || !wanted(entity, self)) continue;
            tbx_vec way = tbx_sub(centre_of(entity), centre_of(self));
            shortlist(nearest, (candidate){entity, tbx_abs(way.x) + tbx_abs(way.y)});
        }
        if (nearest->entity && nearest->distance <= reach) return;
    }
}

// A bot gives up on a target that it gets no closer to, until no other target is left.
static void pursue(tbx_bot *bot, tbx_ref target, tbx_fixed distance) {
    if (target.id != bot->target.id && bot->setbacks < SETBACKS_BEFORE_PLANNING) bot->setbacks = 0;
    if (target.id != bot->target.id || distance < bot->closest) {
        bot->patience = PATIENCE_THOUGHTS;
        bot->closest = distance;
    } else if (--bot->patience <= 0) {
        bot->shunned = target;
        bot->setbacks += target.id ? SETBACKS_BEFORE_PLANNING : 0;
    }
    bot->target = target;
}

static void look_around(tbx_match *match, const tbx_entity *self, tbx_bot *bot) {
    if (match->tick >= match->bot_map.good_until) draw_map(match);
    candidate pickups[CANDIDATES] = {0}, hazards[CANDIDATES] = {0};
    find_nearest(match, &match->bot_map.pickups, self, is_pickup_for, pickups);
    find_nearest(match, &match->bot_map.hazards, self, can_hurt, hazards);
    candidate chosen = pickups[0];
    for (int index = CANDIDATES - 1; index >= 0; index--)
        if (pickups[index].entity && is_in_sight(match, self, pickups[index].entity)) chosen = pickups[index];
    pursue(bot, tbx_world_ref(&match->world, chosen.entity), chosen.distance);
    bot->hazard = tbx_world_ref(&match->world, hazards[0].entity);
}

// Returns whether the bot has a way to follow. A rule's own order comes first.
static bool plan_way(tbx_match *match, tbx_entity *self, tbx_bot *bot) {
    const tbx_entity *target = tbx_world_find(&match->world, bot->target);
    if (self->navigator && !self->navigator->is_bots) return false;
    // A `bot` rule is written against the straight steering, and can call `chase` itself.
    bool may_plan = self->fields->control == TBX_CONTROL_TOP_DOWN && !self->fields->gravity &&
                    !(match->game->hooks >> TBX_HOOK_bot & 1) && tbx_match_version(match) >= 2;
    if (!target || !may_plan || bot->setbacks < SETBACKS_BEFORE_PLANNING) {
        tbx_entity_stop_navigating(self);
        return false;
    }
    tbx_navigate(&match->world, self, target, tbx_xy(0, 0), true);
    if (self->navigator->way.count > 1)
        bot->patience = PATIENCE_THOUGHTS; // a detour brings it no closer at first
    return self->navigator->has_way;
}

static void think(tbx_match *match, tbx_entity *self, tbx_bot *bot) {
    int64_t pause = tbx_tick_rate(match->game) / THOUGHTS_A_SECOND;
    bot->think_at = match->tick + tbx_random_between(&bot->random, pause / 2, pause * 3 / 2);
    look_around(match, self, bot);
    if (plan_way(match, self, bot) && !tbx_is_zero(self->moved)) return;
    bool stuck = tbx_abs(self->moved.x) + tbx_abs(self->moved.y) < self->fields->speed / 2;
    if (match->tick < bot->wander_until || (bot->target.id && !(stuck && self->stopped))) return;
    bot->setbacks += bot->target.id != 0;
    bot->wander_until = match->tick + tbx_random_between(&bot->random, 2 * pause, 4 * pause);
    bot->wander.x = tbx_random_between(&bot->random, -TBX_PX, TBX_PX);
    bot->wander.y = tbx_random_between(&bot->random, -TBX_PX, TBX_PX);
}

static tbx_vec unit(tbx_vec way) {
    return tbx_is_zero(way) ? way : tbx_scale(way, TBX_ONE, tbx_length(way));
}

static bool is_close(const tbx_entity *self, const tbx_entity *hazard) {
    tbx_box room = tbx_box_grown(tbx_entity_box(self), tbx_size_of(self->fields)),
            box = tbx_entity_box(hazard);
    return tbx_is_alive(hazard) && tbx_overlap(&room, &box);
}

void tbx_steer_bot(tbx_match *match, tbx_player *player) {
    tbx_entity *self = tbx_player_entity(match, player);
    tbx_bot *bot = &player->bot;
    if (match->tick >= bot->think_at) think(match, self, bot);

    const tbx_entity *target = tbx_world_find(&match->world, bot->target),
                     *hazard = tbx_world_find(&match->world, bot->hazard);
    bool chasing = target && match->tick >= bot->wander_until, threatened = hazard && is_close(self, hazard);
    tbx_vec way = chasing ? tbx_sub(centre_of(target), centre_of(self)) : bot->wander, move = unit(way);
    uint32_t buttons = 0;
    if (chasing && self->navigator && self->navigator->is_bots && self->navigator->has_way &&
        self->fields->speed)
        move = tbx_scale(tbx_navigator_advance(self), TBX_ONE, self->fields->speed);
    if (self->fields->control == TBX_CONTROL_PLATFORMER) {
        bool climbs = way.y < -self->fields->h || threatened ||
                      self->stopped & (1 << TBX_SIDE_LEFT | 1 << TBX_SIDE_RIGHT);
        // Letting go at the top of a jump lets the next press be an air jump.
        bool leaps = self->body.velocity.y < 0 || (climbs && !player->was_holding);
        move.x = chasing && tbx_abs(way.x) < self->fields->w / 4 ? 0 : tbx_sign(way.x) * TBX_ONE;
        move.y = chasing && way.y > self->fields->h && tbx_abs(way.x) < way.y ? TBX_ONE : 0; // drops through
        buttons = leaps ? TBX_BUTTON_JUMP : 0;
    } else if (threatened) {
        // Steer away and to one side, to go round it.
        tbx_vec away = unit(tbx_sub(centre_of(self), centre_of(hazard)));
        move = unit(tbx_add(move, tbx_add(away, tbx_xy(-away.y / 2, away.x / 2))));
    }
    player->input = (tbx_input){.move_x = (int16_t)move.x, .move_y = (int16_t)move.y, .buttons = buttons};
    if (match->rules && !match->failure) match->rules->steer_bot(match->rules, player);
}
