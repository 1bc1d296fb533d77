// A navigation mesh: the places where a box of one size fits, as rectangles that tile them exactly.
//
// A place is the box's top-left corner, so each solid is grown by the box's size. A gap that the box only
// just fits is then a cell one unit wide. The level is cut into chunks, and a chunk into cells when a search
// first reaches it. A mesh holds nothing that the scene does not.
#ifndef TBX_NAVIGATION_MESH_H
#define TBX_NAVIGATION_MESH_H

#include "motion/scene.h"

typedef struct {
    tbx_vec size;
    bool meets_solids; // and not only the level's walls
} tbx_agent;

typedef struct tbx_cell tbx_cell;
struct tbx_cell {
    tbx_box box; // includes its edges
    uint32_t chunk, first_link;
    int32_t link_count; // -1 until they are needed

    // The rest is the search's, and holds only while `search` is its number.
    bool is_closed, is_wanted;
    uint64_t search;
    tbx_fixed cost, rank;
    tbx_vec exit; // where the way to the goal leaves this cell
    tbx_cell *next;
};

typedef TBX_ARRAY(tbx_cell *) tbx_cells;
typedef struct tbx_mesh tbx_mesh;

// The scene must outlive the mesh, and stay on its level. Building counts against its limit on work.
tbx_mesh *tbx_mesh_new(tbx_scene *scene, tbx_agent agent);
void tbx_mesh_free(tbx_mesh *mesh);

tbx_agent tbx_mesh_agent(const tbx_mesh *mesh);
size_t tbx_mesh_bytes(const tbx_mesh *mesh);

// Call it when a solid has come to this box, or gone from it. Earlier cells must not be used afterwards.
void tbx_mesh_invalidate(tbx_mesh *mesh, tbx_box solid);

// Adds the cells that have a place in `area`.
void tbx_mesh_find(tbx_mesh *mesh, tbx_box area, tbx_cells *found);

// The cells that share a side with it. The list lasts until the next call.
tbx_cell *const *tbx_mesh_links(tbx_mesh *mesh, tbx_cell *cell, size_t *count);

// The places in `to` that adjoin `from`.
static inline tbx_box tbx_portal(const tbx_cell *from, const tbx_cell *to) {
    tbx_axis axis = from->box.max.x < to->box.min.x || to->box.max.x < from->box.min.x ? TBX_X : TBX_Y;
    tbx_vec step = tbx_on_axis(axis, 1);
    return tbx_box_within(to->box, tbx_box_grown(from->box, step));
}

static inline tbx_vec tbx_nearest_in(tbx_box box, tbx_vec point) {
    return tbx_xy(tbx_clamp(point.x, box.min.x, box.max.x), tbx_clamp(point.y, box.min.y, box.max.y));
}

#endif
