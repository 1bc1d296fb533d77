#include "core/interpolation.h"

enum { MAX_KEYFRAMES = 256 };
#define LARGEST_FADED_ERROR (96 * TBX_PX)
#define SLOWEST_FADE (60 * TBX_PX) // in a second

tbx_vec tbx_blend(tbx_vec from, tbx_vec to, double share) {
    return tbx_xy(from.x + tbx_round((double)(to.x - from.x) * share),
                  from.y + tbx_round((double)(to.y - from.y) * share));
}

static void forget_drawn(const tbx_client_world *world, tbx_remote_entity *entity) {
    size_t passed = entity->keyframes.count >= MAX_KEYFRAMES ? 2 : 0;
    while (passed + 1 < entity->keyframes.count &&
           entity->keyframes.items[passed + 1].tick <= world->drawn_tick)
        passed++;
    TBX_ERASE(&entity->keyframes, 0, passed);
}

static void add_keyframes(const tbx_client_world *world, tbx_remote_entity *entity, const tbx_record *next,
                          bool exact) {
    int rate = world->setup->tick_rate;
    const tbx_course *course = exact ? &next->exact : &next->motion;
    tbx_keyframe start = {course->tick, exact ? course->at : tbx_coarse_place(course, course->tick, rate),
                          next->status.teleports != entity->record.status.teleports};
    // A respawned entity is shown alive at once, so it must not stay where it died until the drawn time
    // catches up.
    if (entity->record.status.flags & ~next->status.flags & TBX_FLAG_DEAD) entity->keyframes.count = 0;
    if (entity->keyframes.count > 0) {
        const tbx_keyframe *last = &entity->keyframes.items[entity->keyframes.count - 1];
        int64_t last_tick = last->tick;
        if (start.tick <= last_tick) { // the same course again, perhaps at the other precision
            entity->exact = exact;
            return;
        }
        // The old course held at least until the last snapshot. If it leads to the new course, it held until
        // that began. Otherwise a turn between them was lost, and a straight line is the best guess.
        tbx_fixed stride =
            tbx_max(tbx_longer_side(tbx_remote_entity_velocity(world, entity)),
                    tbx_longer_side(exact ? course->velocity : tbx_coarse_velocity(course, rate)));
        bool leads_there =
            tbx_longer_side(tbx_sub(start.at, tbx_remote_entity_place(world, entity, start.tick - 1))) <=
            stride + TBX_PX / 4;
        int64_t end =
            leads_there || start.teleported ? start.tick - 1 : tbx_min(world->previous_tick, start.tick - 1);
        forget_drawn(world, entity);
        if (end > last_tick)
            TBX_PUSH(&entity->keyframes,
                     (tbx_keyframe){end, tbx_remote_entity_place(world, entity, end), false});
    }
    TBX_PUSH(&entity->keyframes, start);
    entity->exact = exact;
}

// A course that was lost can arrive after its start has been drawn. The entity then stays where it was drawn,
// and the difference fades.
void tbx_interpolation_add_course(const tbx_client_world *world, tbx_remote_entity *entity,
                                  const tbx_record *next, bool exact) {
    bool is_late =
        entity->keyframes.count > 0 && !entity->exact && !exact && next->motion.tick <= world->drawn_tick + 1;
    bool teleported = next->status.teleports != entity->record.status.teleports;
    double time = (double)world->drawn_tick + 1;
    tbx_vec drawn = is_late ? tbx_interpolate(world, entity, time) : tbx_xy(0, 0);
    add_keyframes(world, entity, next, exact);
    entity->record = *next;
    tbx_vec *error = &entity->late_error;
    if (is_late) *error = tbx_add(*error, tbx_sub(drawn, tbx_interpolate(world, entity, time)));
    if (teleported || exact || tbx_longer_side(*error) > LARGEST_FADED_ERROR) *error = tbx_xy(0, 0);
}

tbx_vec tbx_fade_late_error(tbx_remote_entity *entity, tbx_vec step_velocity, double ticks, int tick_rate) {
    tbx_fixed size = tbx_longer_side(entity->late_error);
    if (size == 0) return entity->late_error;
    double step = ticks * (double)tbx_max(tbx_longer_side(step_velocity) / 3, SLOWEST_FADE / tick_rate);
    entity->late_error =
        tbx_blend(entity->late_error, tbx_xy(0, 0), step < (double)size ? step / (double)size : 1);
    return entity->late_error;
}

tbx_vec tbx_interpolate(const tbx_client_world *world, const tbx_remote_entity *entity, double time) {
    double latest = (double)world->tick + world->setup->tick_rate / 10.0;
    if (time > latest) time = latest;
    const tbx_keyframe *frames = entity->keyframes.items;
    size_t after = entity->keyframes.count;
    while (after > 0 && (double)frames[after - 1].tick > time) after--;

    if (after == entity->keyframes.count || entity->fields->path) {
        int64_t tick = tbx_floor(time);
        return tbx_blend(tbx_remote_entity_place(world, entity, tick),
                         tbx_remote_entity_place(world, entity, tick + 1), time - (double)tick);
    }
    if (after == 0) return frames[0].at;
    const tbx_keyframe *from = &frames[after - 1], *to = &frames[after];
    return to->teleported
               ? from->at
               : tbx_blend(from->at, to->at, (time - (double)from->tick) / (double)(to->tick - from->tick));
}

void tbx_interpolation_keep_feet(tbx_remote_entity *entity, tbx_fixed growth) {
    for (size_t index = 0; growth && index + 1 < entity->keyframes.count; index++)
        entity->keyframes.items[index].at.y -= growth;
}

double tbx_blend_angle(double from, double to, double share) {
    double turn = to - from - TBX_TURN * (double)tbx_round((to - from) / TBX_TURN);
    return to - turn * (1 - share);
}

void tbx_interpolation_add_angle(const tbx_client_world *world, tbx_remote_entity *entity, double angle,
                                 bool teleported) {
    size_t count = entity->angles.count;
    tbx_angle_keyframe last = count ? entity->angles.items[count - 1] : (tbx_angle_keyframe){INT64_MIN};
    if (angle == last.angle) return;
    size_t passed = count >= MAX_KEYFRAMES ? 2 : 0;
    while (passed + 1 < count && entity->angles.items[passed + 1].tick <= world->drawn_tick) passed++;
    TBX_ERASE(&entity->angles, 0, passed);
    // It held its last angle until the snapshot before, and does not turn into the angle that it appears
    // with.
    if (last.tick < world->previous_tick && !(teleported && count == 0))
        TBX_PUSH(&entity->angles, (tbx_angle_keyframe){world->previous_tick, last.angle});
    TBX_PUSH(&entity->angles, (tbx_angle_keyframe){world->tick, angle});
}

double tbx_interpolate_angle(const tbx_remote_entity *entity, double time) {
    const tbx_angle_keyframe *frames = entity->angles.items;
    size_t count = entity->angles.count, after = count;
    if (count == 0) return 0;
    while (after > 0 && (double)frames[after - 1].tick > time) after--;
    if (after == 0 || after == count) return frames[after ? count - 1 : 0].angle;
    const tbx_angle_keyframe *from = &frames[after - 1], *to = &frames[after];
    return tbx_blend_angle(from->angle, to->angle,
                           (time - (double)from->tick) / (double)(to->tick - from->tick));
}
