#include "motion/solids.h"

void tbx_solids_clear(tbx_solids *solids) {
    solids->count = solids->polygons.count = solids->points.count = solids->trapezoids.count = 0;
    solids->polygon_work = 0;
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
    free(solids->polygons.items);
    free(solids->points.items);
    free(solids->trapezoids.items);
    tbx_grid_free(&solids->grid);
    *solids = (tbx_solids){0};
}
