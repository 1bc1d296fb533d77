// Keeps the meshes, and searches them with A*.
#include "navigation/pathfinder.h"

#include "base/random.h"

#include <string.h>

enum { MAX_MESHES = 32, MAX_MESH_BYTES = 64 << 20 };

static void drop_oldest_mesh(tbx_pathfinder *self) {
    tbx_mesh_free(self->meshes.items[0]);
    TBX_ERASE(&self->meshes, 0, 1);
}

void tbx_pathfinder_free(tbx_pathfinder *self) {
    while (self->meshes.count) drop_oldest_mesh(self);
    free(self->meshes.items);
    free(self->solids.items);
    free(self->open.items);
    free(self->found.items);
    free(self->portals.items);
}

static void invalidate(tbx_pathfinder *self, const tbx_solid *solid) {
    TBX_EACH (tbx_mesh *, mesh, &self->meshes) tbx_mesh_invalidate(*mesh, solid->box);
}

// Both lists are in the order of slots.
static void compare_solids(tbx_pathfinder *self, const tbx_solids *now) {
    for (size_t old = 0, next = 0; old < self->solids.count || next < now->count;) {
        const tbx_solid *was = old < self->solids.count ? &self->solids.items[old] : NULL,
                        *is = next < now->count ? &now->items[next] : NULL;
        if (was && is && was->slot != is->slot) *(was->slot < is->slot ? &is : &was) = NULL;
        old += was != NULL;
        next += is != NULL;
        if (was && is && memcmp(&was->box, &is->box, sizeof is->box) == 0) continue;
        if (was) invalidate(self, was);
        if (is) invalidate(self, is);
    }
}

void tbx_pathfinder_update(tbx_pathfinder *self, tbx_scene *scene) {
    while (self->walls != scene->walls && self->meshes.count) drop_oldest_mesh(self);
    self->walls = scene->walls;
    compare_solids(self, &scene->solids);
    self->solids.count = self->solids_hash = 0;
    TBX_EACH (const tbx_solid, solid, &scene->solids) {
        TBX_PUSH(&self->solids, *solid);
        for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++)
            self->solids_hash = tbx_hash(tbx_hash(self->solids_hash, (uint64_t)solid->box.min.on[axis]),
                                         (uint64_t)solid->box.max.on[axis]);
    }
}

static tbx_mesh *mesh_for(tbx_pathfinder *self, tbx_scene *scene, tbx_agent agent) {
    tbx_mesh *mesh = NULL;
    size_t bytes = 0;
    for (size_t index = self->meshes.count; index-- > 0;) {
        tbx_agent other = tbx_mesh_agent(self->meshes.items[index]);
        bytes += tbx_mesh_bytes(self->meshes.items[index]);
        if (!tbx_same(other.size, agent.size) || other.meets_solids != agent.meets_solids) continue;
        mesh = self->meshes.items[index];
        TBX_ERASE(&self->meshes, index, 1);
    }
    TBX_PUSH(&self->meshes, mesh ? mesh : tbx_mesh_new(scene, agent));
    while (self->meshes.count > MAX_MESHES || (bytes > MAX_MESH_BYTES && self->meshes.count > 1)) {
        bytes -= tbx_mesh_bytes(self->meshes.items[0]);
        drop_oldest_mesh(self);
    }
    return self->meshes.items[self->meshes.count - 1];
}

// A binary heap. A cell whose rank improves is pushed again, and its old item is passed over.
static void push_open(tbx_pathfinder *self, tbx_cell *cell) {
    size_t place = self->open.count;
    TBX_PUSH(&self->open, (tbx_open_cell){0});
    tbx_open_cell *heap = self->open.items;
    for (; place > 0 && heap[(place - 1) / 2].rank > cell->rank; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = (tbx_open_cell){cell->rank, cell};
}

static tbx_cell *pop_open(tbx_pathfinder *self) {
    tbx_open_cell *heap = self->open.items, last = heap[--self->open.count];
    tbx_cell *best = heap[0].cell;
    size_t place = 0;
    for (size_t child; (child = 2 * place + 1) < self->open.count; place = child) {
        child += child + 1 < self->open.count && heap[child + 1].rank < heap[child].rank;
        if (heap[child].rank >= last.rank) break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    return best;
}

static tbx_cell *visit(const tbx_pathfinder *self, tbx_cell *cell) {
    if (cell->search == self->searches) return cell;
    cell->search = self->searches;
    cell->is_closed = cell->is_wanted = false;
    cell->rank = INT64_MAX;
    return cell;
}

static void offer(tbx_pathfinder *self, tbx_cell *cell, tbx_cell *next, tbx_vec exit, tbx_fixed cost,
                  const tbx_box *starts) {
    tbx_fixed rank = cost + tbx_rough_distance(exit, tbx_nearest_in(*starts, exit));
    if (rank >= cell->rank) return;
    cell->rank = rank;
    cell->cost = cost;
    cell->exit = exit;
    cell->next = next;
    push_open(self, cell);
}

// Leaves in `found` the cell that holds the place, or else those within the leeway. Returns the nearest.
static tbx_cell *locate(tbx_pathfinder *self, tbx_mesh *mesh, tbx_vec at, tbx_vec leeway) {
    tbx_cell *nearest = NULL;
    tbx_fixed least = INT64_MAX;
    self->found.count = 0;
    tbx_mesh_find(mesh, (tbx_box){at, at}, &self->found);
    if (self->found.count == 0) tbx_mesh_find(mesh, tbx_box_grown((tbx_box){at, at}, leeway), &self->found);
    self->searched += self->found.count;
    TBX_EACH (tbx_cell *, cell, &self->found) {
        tbx_fixed distance = tbx_rough_distance(at, tbx_nearest_in((*cell)->box, at));
        if (distance >= least) continue;
        least = distance;
        nearest = *cell;
    }
    return nearest;
}

static void open_goal(tbx_pathfinder *self, tbx_mesh *mesh, const tbx_goal *goal, const tbx_box *starts) {
    const tbx_cell *nearest = locate(self, mesh, goal->at, goal->leeway);
    self->open.count = 0;
    TBX_EACH (tbx_cell *, cell, &self->found) {
        tbx_vec end = tbx_nearest_in((*cell)->box, goal->at);
        // The weight makes a place beside the goal better than one that is merely on the way.
        if (goal->any_side || *cell == nearest)
            offer(self, visit(self, *cell), NULL, end, 4 * tbx_rough_distance(end, goal->at), starts);
    }
}

static void expand(tbx_pathfinder *self, tbx_mesh *mesh, tbx_cell *cell, const tbx_box *starts) {
    size_t count;
    tbx_cell *const *links = tbx_mesh_links(mesh, cell, &count);
    self->searched += 1 + count / 8;
    for (size_t index = 0; index < count; index++) {
        tbx_cell *other = visit(self, links[index]);
        if (other->is_closed) continue;
        tbx_vec exit = tbx_nearest_in(tbx_portal(cell, other), cell->exit);
        offer(self, other, cell, exit, cell->cost + tbx_rough_distance(exit, cell->exit), starts);
    }
}

void tbx_pathfinder_search(tbx_pathfinder *self, tbx_scene *scene, const tbx_goal *goal, tbx_start *starts,
                           size_t count) {
    tbx_mesh *mesh = mesh_for(self, scene, goal->agent);
    tbx_box around = {starts->at, starts->at};
    size_t wanted = 0;
    self->searches++;
    for (tbx_start *start = starts; start < starts + count; start++) {
        around = tbx_box_around(around, (tbx_box){start->at, start->at});
        if (!(start->cell = locate(self, mesh, start->at, goal->agent.size))) continue;
        wanted += !visit(self, start->cell)->is_wanted;
        start->cell->is_wanted = true;
    }
    open_goal(self, mesh, goal, &around);
    for (size_t limit = self->searched + TBX_MAX_SEARCHED_CELLS;
         wanted > 0 && self->open.count > 0 && self->searched < limit;) {
        tbx_cell *cell = pop_open(self);
        if (cell->is_closed) continue;
        cell->is_closed = true;
        wanted -= cell->is_wanted;
        expand(self, mesh, cell, &around);
    }
    for (tbx_start *start = starts; start < starts + count; start++) {
        if (start->cell && !start->cell->is_closed) start->cell = NULL;
        if (start->cell) start->length = start->cell->cost + tbx_rough_distance(start->at, start->cell->exit);
    }
}
