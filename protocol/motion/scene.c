#include "motion/scene.h"

enum { MAX_DISTURBED = 256 }; // areas; any more are joined with the last

void tbx_scene_set(tbx_scene *scene, tbx_box bounds, const tbx_solids *walls, const tbx_paths *paths,
                   int tick_rate) {
    scene->bounds = bounds;
    scene->walls = walls;
    scene->paths = paths;
    scene->max_speed = tbx_divide(TBX_MAX_SPEED_PX * TBX_PX, tick_rate);
    scene->tick_rate = tick_rate;
    scene->clock = 0;
    tbx_solids_clear(&scene->solids);
}

void tbx_scene_free(tbx_scene *scene) {
    tbx_solids_free(&scene->solids);
    free(scene->nearby.items);
    free(scene->found.items);
    free(scene->obstacles.items);
    free(scene->column.items);
    free(scene->disturbed.items);
    free(scene->touching.items);
    tbx_bodies_free(scene->bodies);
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

void tbx_scene_disturb(tbx_scene *scene, tbx_box area) {
    if (!scene->any_body) return;
    if (scene->disturbed.count == MAX_DISTURBED)
        area = tbx_box_around(area, scene->disturbed.items[--scene->disturbed.count]);
    TBX_PUSH(&scene->disturbed, area);
}
