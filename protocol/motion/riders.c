#include "motion/riders.h"

#define FOOTING (2 * TBX_PX)         // places in the past are not exact
#define LONGEST_SHIFT (512 * TBX_PX) // more is a teleport, which leaves riders behind

void tbx_riders_clear(tbx_riders *self) {
    self->supports.count = self->riders.count = 0;
}

void tbx_riders_free(tbx_riders *self) {
    free(self->supports.items);
    free(self->riders.items);
    free(self->found.items);
    tbx_grid_free(&self->grid);
}

void tbx_riders_add_support(tbx_riders *self, const tbx_scene *scene, tbx_rider support) {
    // A rider wraps when it crosses the edge itself, not when its support does.
    for (tbx_axis axis = TBX_X; axis <= TBX_Y && support.fields->on_edge == TBX_WRAP; axis++) {
        tbx_fixed lap = scene->bounds.max.on[axis] - scene->bounds.min.on[axis];
        support.shift.on[axis] -= tbx_divide(support.shift.on[axis], lap) * lap;
    }
    support.base = support.id;
    if (tbx_can_support(support.fields) && !tbx_is_zero(support.shift) &&
        tbx_longer_side(support.shift) <= LONGEST_SHIFT)
        TBX_PUSH(&self->supports, support);
}

static tbx_box box_of(const tbx_rider *rider) {
    return tbx_box_at(rider->at, tbx_size_of(rider->fields));
}

static bool is_carried_by(const tbx_rider *rider, const tbx_rider *support) {
    tbx_box box = box_of(rider), other = box_of(support);
    return support->fields->carries && support->fields->collidable && rider->fields->collidable &&
           tbx_kind_set_has(&rider->fields->detects, support->kind) && tbx_overlap(&box, &other);
}

static bool has_firm_ground(tbx_scene *scene, tbx_box box) {
    tbx_scene_gather(scene, tbx_box_grown(box, tbx_xy(0, FOOTING)));
    TBX_EACH (const tbx_solid *, solid, &scene->nearby)
        if (!(*solid)->id && tbx_abs((*solid)->box.min.y - box.max.y) <= TBX_PX / 8 &&
            tbx_overlap_on(&box, &(*solid)->box, TBX_X))
            return true;
    return false;
}

static bool stands_on(tbx_scene *scene, const tbx_rider *rider, const tbx_rider *support) {
    const tbx_fields *above = rider->fields, *below = support->fields;
    bool meets = below->solid ? above->on_wall != TBX_PASS
                              : tbx_is_body(above) && tbx_is_body(below) &&
                                    tbx_kind_set_has(&above->pushes, support->kind) &&
                                    tbx_kind_set_has(&below->pushes, rider->kind);
    tbx_box box = box_of(rider), other = box_of(support);
    tbx_fixed depth = box.max.y - other.min.y;
    return meets && !above->solid && above->gravity > 0 && tbx_overlap_on(&box, &other, TBX_X) &&
           depth >= -FOOTING && depth <= FOOTING + below->radius / 2 && !has_firm_ground(scene, box);
}

static void shift_riders_of(tbx_riders *self, tbx_scene *scene, tbx_rider support) {
    scene->work +=
        tbx_grid_query(&self->grid, tbx_box_grown(box_of(&support), tbx_xy(0, FOOTING)), &self->found);
    int64_t rank = support.fields->priority * (INT64_C(1) << 32) + support.id;
    TBX_EACH (uint32_t, index, &self->found) {
        tbx_rider *rider = &self->riders.items[*index];
        bool had_base = rider->base != 0;
        if (had_base && rider->base_rank >= rank) continue;
        if (!is_carried_by(rider, &support) && !stands_on(scene, rider, &support)) continue;
        rider->shift = support.shift;
        rider->base = support.base;
        rider->base_rank = rank;
        if (!had_base && tbx_is_body(rider->fields)) TBX_PUSH(&self->supports, *rider);
    }
}

void tbx_riders_resolve(tbx_riders *self, tbx_scene *scene) {
    if (self->riders.count == 0) return;
    tbx_grid_clear(&self->grid);
    for (uint32_t index = 0; index < self->riders.count; index++)
        tbx_grid_add(&self->grid, box_of(&self->riders.items[index]), index);
    tbx_grid_finish(&self->grid);
    scene->work += 8 * self->riders.count;
    for (size_t next = 0; next < self->supports.count && !tbx_scene_is_overworked(scene); next++)
        shift_riders_of(self, scene, self->supports.items[next]);
}
