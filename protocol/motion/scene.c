#include "motion/scene.h"

void tbx_solids_clear(tbx_solids *solids) {
    solids->count = 0;
    solids->moving = false;
    if (solids->occupancy.strips) tbx_occupancy_free(&solids->occupancy);
    tbx_grid_clear(&solids->grid);
}

void tbx_solids_add(tbx_solids *solids, tbx_solid solid) {
    tbx_box reach = tbx_box_swept(solid.box, tbx_xy(-solid.moved.x, -solid.moved.y));
    tbx_grid_add(&solids->grid, reach, (uint32_t)solids->count);
    TBX_PUSH(solids, solid);
    solids->moving |= !tbx_is_zero(solid.moved);
}

void tbx_solids_finish(tbx_solids *solids) {
    tbx_grid_finish(&solids->grid);
}

void tbx_solids_build_occupancy(tbx_solids *solids, tbx_box bounds) {
    tbx_occupancy_start(&solids->occupancy, bounds);
    TBX_EACH (tbx_solid, solid, solids) tbx_occupancy_mark(&solids->occupancy, solid->box);
}

void tbx_solids_free(tbx_solids *solids) {
    tbx_occupancy_free(&solids->occupancy);
    free(solids->items);
    tbx_grid_free(&solids->grid);
    *solids = (tbx_solids){0};
}

void tbx_scene_set(tbx_scene *scene, tbx_box bounds, const tbx_solids *walls, const tbx_paths *paths,
                   int tick_rate) {
    scene->bounds = bounds;
    scene->walls = walls;
    scene->paths = paths;
    scene->max_speed = tbx_divide(TBX_MAX_SPEED_PX * TBX_PX, tick_rate);
    scene->clock = 0;
    tbx_solids_clear(&scene->solids);
}

void tbx_scene_free(tbx_scene *scene) {
    tbx_solids_free(&scene->solids);
    free(scene->nearby.items);
    free(scene->found.items);
    free(scene->obstacles.items);
}

static void gather_from(tbx_scene *scene, const tbx_solids *solids, tbx_box area) {
    if (solids->count == 0) return;
    scene->work += tbx_grid_query(&solids->grid, area, &scene->found);
    TBX_EACH (uint32_t, index, &scene->found) TBX_PUSH(&scene->nearby, &solids->items[*index]);
}

void tbx_scene_gather(tbx_scene *scene, tbx_box area) {
    scene->nearby.count = 0;
    gather_from(scene, scene->walls, area);
    gather_from(scene, &scene->solids, area);
}

bool tbx_scene_blocks(const tbx_scene *scene, const tbx_box *box) {
    TBX_EACH (const tbx_solid *, solid, &scene->nearby)
        if (!(*solid)->one_way && tbx_overlap(box, &(*solid)->box)) return true;
    return false;
}
