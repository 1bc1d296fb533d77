// Plans are made again at a period that grows with the length of the way, on multiples of that period.
// Chasers of one target are therefore due together and share a search, and a far one costs little.
#include "match/navigation.h"

#include "motion/wide.h"

#include "base/random.h"
#include <string.h>

enum { SHORTEST_PERIOD = 4, PLANS_A_WAY = 8, LONGEST_PERIOD_S = 4 };
enum { CELLS_A_TICK = 50 * 1000, CELLS_A_PLAN = 8 }; // plans past the first wait for a later tick
#define JUMP (64 * TBX_PX)                           // of a goal, or of the entity, that needs a plan at once

static void make_due(const tbx_world *world, tbx_navigator *navigator) {
    if (!navigator->due_since) navigator->due_since = world->scene.clock + 1;
}

static void move_goal(const tbx_world *world, tbx_navigator *navigator, tbx_vec goal) {
    if (tbx_rough_distance(goal, navigator->goal) > JUMP) make_due(world, navigator);
    navigator->goal = goal;
}

void tbx_navigate(tbx_world *world, tbx_entity *entity, const tbx_entity *target, tbx_vec place,
                  bool is_bots) {
    if (!entity->navigator)
        entity->navigator =
            tbx_clone(&(tbx_navigator){.period = SHORTEST_PERIOD, .due_since = world->scene.clock + 1},
                      sizeof(tbx_navigator));
    tbx_navigator *navigator = entity->navigator;
    navigator->target = tbx_world_ref(world, target);
    navigator->is_bots = is_bots;
    move_goal(world, navigator, target ? tbx_box_centre(tbx_entity_box(target)) : place);
    world->any_navigator = entity->mover = true;
}

void tbx_navigation_cancel(tbx_entity *entity) {
    if (entity->navigator && !entity->navigator->is_bots)
        entity->body.velocity = entity->step_velocity = tbx_xy(0, 0);
    tbx_entity_stop_navigating(entity);
}

static tbx_vec corner_for(const tbx_entity *entity, tbx_vec centre) {
    return tbx_sub(centre, tbx_xy(entity->fields->w / 2, entity->fields->h / 2));
}

static tbx_goal goal_of(const tbx_world *world, const tbx_entity *entity) {
    const tbx_entity *target = tbx_world_find(world, entity->navigator->target);
    tbx_vec size = tbx_size_of(entity->fields);
    bool is_solid = target && target->fields->solid;
    return (tbx_goal){{size, !entity->fields->solid},
                      corner_for(entity, entity->navigator->goal),
                      is_solid ? tbx_add(size, tbx_size_of(target->fields)) : size,
                      is_solid};
}

// Bodies that press toward one gap can jam it for good. Some of those that are stuck back off for a moment.
static void unjam(const tbx_world *world, const tbx_entity *entity) {
    int64_t clock = world->scene.clock, moment = world->scene.tick_rate / 5;
    tbx_fixed left = tbx_rough_distance(tbx_box_centre(tbx_entity_box(entity)), entity->navigator->goal);
    if (clock % moment == 0 && tbx_is_body(entity->fields) &&
        left > 3 * tbx_longer_side(tbx_size_of(entity->fields)) &&
        tbx_hash(tbx_hash(0, entity->id), (uint64_t)clock) % 2 == 0)
        entity->navigator->backs_off_until = clock + moment;
}

static void check_plan(const tbx_navigation *self, const tbx_world *world, const tbx_entity *entity) {
    tbx_navigator *navigator = entity->navigator;
    tbx_fixed error = tbx_rough_distance(entity->body.at, navigator->expected_place),
              meant = tbx_rough_distance(navigator->last_place, navigator->expected_place);
    navigator->has_strayed |= error > 0;
    bool is_blocked = meant > 0 && error > meant / 2,
         is_stale = navigator->has_strayed || !navigator->is_whole ||
                    navigator->planned_solids != self->pathfinder.solids_hash ||
                    !tbx_same(navigator->goal, navigator->planned_goal);
    if (meant > 0 && tbx_rough_distance(entity->body.at, navigator->last_place) < meant / 8)
        unjam(world, entity);
    int64_t period = is_blocked ? tbx_max(navigator->period / 4, SHORTEST_PERIOD) : navigator->period;
    if ((is_stale && world->scene.clock % period == 0) || error > JUMP + meant) make_due(world, navigator);
}

static int64_t period_for(const tbx_world *world, const tbx_entity *entity, tbx_fixed length) {
    int64_t ticks = tbx_min(length / PLANS_A_WAY / tbx_max(entity->fields->speed, 1),
                            (int64_t)LONGEST_PERIOD_S * world->scene.tick_rate),
            period = SHORTEST_PERIOD;
    while (2 * period <= ticks) period *= 2;
    return period;
}

// `way` is in order, and is turned round here.
static void adopt_plan(const tbx_navigation *self, tbx_entity *entity, int64_t period, bool is_whole) {
    tbx_navigator *navigator = entity->navigator;
    tbx_waypoints *way = &navigator->way;
    for (size_t index = 0; index < way->count / 2; index++) {
        tbx_vec early = way->items[index];
        way->items[index] = way->items[way->count - 1 - index];
        way->items[way->count - 1 - index] = early;
    }
    navigator->has_way = way->count > 0;
    navigator->is_whole = is_whole;
    navigator->ends_at_goal = way->count > 0 && tbx_same(way->items[0], corner_for(entity, navigator->goal));
    navigator->leg_start = entity->body.at;
    navigator->planned_goal = navigator->goal;
    navigator->planned_solids = self->pathfinder.solids_hash;
    navigator->has_strayed = false;
    navigator->period = period;
    navigator->due_since = 0;
}

static bool is_inside(const tbx_scene *scene, const tbx_goal *goal) {
    tbx_box box = tbx_box_at(goal->at, goal->agent.size);
    return tbx_box_contains(&scene->bounds, &box);
}

static bool plan_straight(tbx_navigation *self, tbx_world *world, tbx_entity *entity, const tbx_goal *goal) {
    self->pathfinder.searched += CELLS_A_PLAN;
    bool passes = entity->fields->on_wall == TBX_PASS;
    if (!passes && !(is_inside(&world->scene, goal) &&
                     tbx_way_is_clear(&world->scene, goal->agent, entity->body.at, goal->at)))
        return false;
    tbx_waypoints *way = &entity->navigator->way;
    way->count = 0;
    TBX_PUSH(way, passes ? tbx_nearest_in((tbx_box){world->scene.bounds.min,
                                                    tbx_sub(world->scene.bounds.max, goal->agent.size)},
                                          goal->at)
                         : goal->at);
    adopt_plan(self, entity, period_for(world, entity, tbx_rough_distance(entity->body.at, goal->at)), true);
    return true;
}

// A chaser will soon plan again, so it needs only the start of its way. One with no way tries twice a second.
static void plan_from_search(tbx_navigation *self, tbx_world *world, tbx_entity *entity, const tbx_goal *goal,
                             const tbx_start *start) {
    tbx_navigator *navigator = entity->navigator;
    tbx_fixed speed = tbx_max(entity->fields->speed, 1);
    int64_t period = period_for(
        world, entity, start->cell ? start->length : speed * PLANS_A_WAY * world->scene.tick_rate * 2 / 3);
    tbx_fixed needed = navigator->target.id ? 2 * period * speed + JUMP : INT64_MAX;
    navigator->way.count = 0;
    adopt_plan(self, entity, period,
               !start->cell || tbx_pathfinder_trace(&self->pathfinder, &world->scene, goal->agent, start,
                                                    needed, &navigator->way));
}

static int compare_goals(const tbx_goal *a, const tbx_goal *b) {
    const tbx_vec *first[] = {&a->at, &a->agent.size, &a->leeway},
                  *second[] = {&b->at, &b->agent.size, &b->leeway};
    for (size_t index = 0; index < 2 * TBX_COUNT(first); index++)
        if (first[index / 2]->on[index % 2] != second[index / 2]->on[index % 2])
            return TBX_ORDER(first[index / 2]->on[index % 2], second[index / 2]->on[index % 2]);
    return TBX_ORDER(2 * a->any_side + a->agent.meets_solids, 2 * b->any_side + b->agent.meets_solids);
}

static int by_wait_and_goal(const void *first, const void *second) {
    const tbx_plan_request *a = first, *b = second;
    if (a->due_since != b->due_since) return TBX_ORDER(a->due_since, b->due_since);
    int order = compare_goals(&a->goal, &b->goal);
    return order ? order : TBX_ORDER(a->slot, b->slot);
}

// The requests have one goal.
static void plan_together(tbx_navigation *self, tbx_world *world, tbx_plan_request *requests, size_t count) {
    const tbx_goal goal = requests->goal;
    self->starts.count = 0;
    for (size_t index = 0; index < count; index++) {
        tbx_entity *entity = &world->entities.items[requests[index].slot];
        if (plan_straight(self, world, entity, &goal)) continue;
        requests[self->starts.count].slot = requests[index].slot;
        TBX_PUSH(&self->starts, (tbx_start){entity->body.at});
    }
    if (self->starts.count == 0) return;
    tbx_pathfinder_search(&self->pathfinder, &world->scene, &goal, self->starts.items, self->starts.count);
    size_t limit = self->pathfinder.searched + CELLS_A_TICK;
    for (size_t index = 0; index < self->starts.count && self->pathfinder.searched < limit; index++)
        plan_from_search(self, world, &world->entities.items[requests[index].slot], &goal,
                         &self->starts.items[index]);
}

static void plan_all(tbx_navigation *self, tbx_world *world) {
    tbx_plan_request *requests = self->requests.items;
    size_t limit = self->pathfinder.searched + CELLS_A_TICK;
    TBX_SORT(&self->requests, by_wait_and_goal);
    for (size_t first = 0, end; first < self->requests.count && self->pathfinder.searched < limit;
         first = end) {
        for (end = first + 1;
             end < self->requests.count && !compare_goals(&requests[first].goal, &requests[end].goal);)
            end++;
        plan_together(self, world, requests + first, end - first);
    }
}

// Bodies that crowd a corner cannot all touch it. One that has crossed the line of the next leg is past it.
static bool has_passed(const tbx_navigator *navigator, tbx_vec at) {
    const tbx_vec *corner = &navigator->way.items[navigator->way.count - 1];
    // A bot's input is too coarse to put it on a point.
    bool is_there = tbx_rough_distance(at, *corner) <= (navigator->is_bots ? TBX_PX : 0);
    if (is_there || navigator->way.count == 1) return is_there;
    tbx_vec leg = tbx_sub(corner[-1], *corner), across = tbx_xy(-leg.y, leg.x);
    if (tbx_wide_negative(tbx_dot(tbx_sub(navigator->leg_start, *corner), across)))
        across = tbx_negate(across);
    return navigator->has_strayed && tbx_wide_negative(tbx_dot(tbx_sub(at, *corner), across));
}

tbx_vec tbx_navigator_advance(tbx_entity *entity) {
    tbx_navigator *navigator = entity->navigator;
    tbx_waypoints *way = &navigator->way;
    tbx_vec at = entity->body.at, motion = tbx_xy(0, 0);
    if (navigator->ends_at_goal && way->count <= 1) {
        way->count = 0;
        TBX_PUSH(way, corner_for(entity, navigator->goal));
    }
    while (way->count > 0 && has_passed(navigator, at)) navigator->leg_start = way->items[--way->count];
    if (way->count > 0) motion = tbx_sub(way->items[way->count - 1], at);
    tbx_fixed distance = tbx_length(motion);
    if (distance > entity->fields->speed) motion = tbx_scale(motion, entity->fields->speed, distance);
    navigator->last_place = at;
    navigator->expected_place = tbx_add(at, motion);
    return motion;
}

static bool has_arrived(const tbx_entity *entity) {
    const tbx_navigator *navigator = entity->navigator;
    return !navigator->target.id && navigator->has_way && navigator->way.count == 0 && navigator->is_whole &&
           (navigator->ends_at_goal || tbx_same(navigator->goal, navigator->planned_goal));
}

static void steer(tbx_entity *entity, tbx_vec motion) {
    tbx_body *body = &entity->body;
    body->velocity = motion;
    body->steered = !entity->runs_controller;
    entity->mover = true;
    if (tbx_is_zero(motion)) return;
    body->rest_ticks = 0;
    if (entity->fields->facing) body->heading = tbx_scale(motion, TBX_ONE, tbx_length(motion));
}

// Returns whether the entity is to move. A chaser waits while its target is dead.
static bool follow_target(tbx_world *world, tbx_entity *entity) {
    tbx_navigator *navigator = entity->navigator;
    const tbx_entity *target = tbx_world_find(world, navigator->target);
    if ((navigator->target.id && !target) || entity->fields->gravity || entity->fields->path) {
        tbx_navigation_cancel(entity);
        return false;
    }
    if (target) move_goal(world, navigator, tbx_box_centre(tbx_entity_box(target)));
    return tbx_is_alive(entity) && (!target || tbx_is_alive(target));
}

void tbx_navigation_tick(tbx_navigation *self, tbx_world *world) {
    if (!world->any_navigator) return;
    tbx_world_refresh_solids(world);
    tbx_pathfinder_update(&self->pathfinder, &world->scene);
    self->requests.count = self->moving.count = 0;
    world->any_navigator = false;
    TBX_EACH (tbx_entity, entity, &world->entities) {
        if (!entity->navigator) continue;
        world->any_navigator = true;
        uint32_t slot = tbx_world_ref(world, entity).slot;
        if (follow_target(world, entity)) {
            check_plan(self, world, entity);
            if (entity->navigator->due_since)
                TBX_PUSH(&self->requests,
                         (tbx_plan_request){goal_of(world, entity), entity->navigator->due_since, slot});
            if (!entity->navigator->is_bots) TBX_PUSH(&self->moving, slot);
        } else if (entity->navigator && !entity->navigator->is_bots && tbx_is_alive(entity)) {
            steer(entity, tbx_xy(0, 0));
        }
    }
    plan_all(self, world);
    TBX_EACH (uint32_t, slot, &self->moving) {
        tbx_entity *entity = &world->entities.items[*slot];
        tbx_vec motion = tbx_navigator_advance(entity);
        steer(entity,
              world->scene.clock < entity->navigator->backs_off_until ? tbx_scale(motion, -1, 2) : motion);
        if (has_arrived(entity)) tbx_navigation_cancel(entity);
    }
}

bool tbx_find_route(tbx_navigation *self, tbx_world *world, tbx_box from, tbx_vec to) {
    tbx_waypoints *way = &self->route;
    tbx_goal goal = {{tbx_sub(from.max, from.min), true}, to};
    tbx_start start = {from.min};
    tbx_world_refresh_solids(world);
    tbx_pathfinder_update(&self->pathfinder, &world->scene);
    self->pathfinder.searched += CELLS_A_PLAN + world->scene.solids.count / 8;
    tbx_pathfinder_search(&self->pathfinder, &world->scene, &goal, &start, 1);
    way->count = 0;
    if (start.cell && tbx_way_is_clear(&world->scene, goal.agent, from.min, to))
        TBX_PUSH(way, to);
    else if (start.cell)
        tbx_pathfinder_trace(&self->pathfinder, &world->scene, goal.agent, &start, INT64_MAX, way);
    return start.cell != NULL;
}

void tbx_navigation_free(tbx_navigation *self) {
    tbx_pathfinder_free(&self->pathfinder);
    free(self->requests.items);
    free(self->starts.items);
    free(self->moving.items);
    free(self->route.items);
}
