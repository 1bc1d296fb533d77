#include "navigation/mesh.h"

#include "motion/wide.h"

#define SMALLEST_CHUNK (128 * TBX_PX)
#define LARGE_CHUNK (1024 * TBX_PX)
enum { WALLS_A_CHUNK = 48, CHUNKS_A_SIDE = 64, STEPS_A_CHUNK = 256 };
enum { FEW_OBSTACLES = 24, OBSTACLE_WORK = 3, NODE_WORK = 16 };

// A node of a chunk's k-d tree. A child is a node's place, NO_CELL, or the complement of a cell's place.
typedef struct {
    tbx_fixed at; // the first coordinate of the second child
    tbx_axis axis;
    int32_t children[2];
} node;

enum { NO_CELL = INT32_MIN };

typedef struct {
    int32_t root;
    TBX_ARRAY(node) nodes;
    TBX_ARRAY(tbx_cell) cells;
    tbx_cells links;
} chunk;

struct tbx_mesh {
    tbx_scene *scene;
    tbx_agent agent;
    tbx_box places; // within the world's edges
    tbx_fixed side;
    tbx_vec counts; // of columns and rows
    TBX_ARRAY(chunk *) chunks;
    size_t cell_count;
    TBX_ARRAY(tbx_box) obstacles; // a stack of lists, while a chunk is built
};

static bool touch(const tbx_box *a, const tbx_box *b) {
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y && b->min.y <= a->max.y;
}

tbx_mesh *tbx_mesh_new(tbx_scene *scene, tbx_agent agent) {
    tbx_mesh *mesh = tbx_clone(
        &(tbx_mesh){scene, agent, {scene->bounds.min, tbx_sub(scene->bounds.max, agent.size)}}, sizeof *mesh);
    tbx_vec world = tbx_sub(scene->bounds.max, scene->bounds.min),
            span = tbx_sub(mesh->places.max, mesh->places.min);
    mesh->side = tbx_max(LARGE_CHUNK, tbx_longer_side(world) / CHUNKS_A_SIDE);
    while (mesh->side > SMALLEST_CHUNK &&
           (world.x / mesh->side + 1) * (world.y / mesh->side + 1) * 2 * WALLS_A_CHUNK <
               (int64_t)scene->walls->count)
        mesh->side /= 2;
    if (span.x >= 0 && span.y >= 0) mesh->counts = tbx_xy(span.x / mesh->side + 1, span.y / mesh->side + 1);
    TBX_RESIZE(&mesh->chunks, (size_t)(mesh->counts.x * mesh->counts.y));
    scene->work += mesh->chunks.count;
    return mesh;
}

static void drop_chunk(tbx_mesh *mesh, chunk **place) {
    chunk *old = *place;
    if (!old) return;
    mesh->cell_count -= old->cells.count;
    free(old->nodes.items);
    free(old->cells.items);
    free(old->links.items);
    free(old);
    *place = NULL;
}

void tbx_mesh_free(tbx_mesh *mesh) {
    TBX_EACH (chunk *, each, &mesh->chunks) drop_chunk(mesh, each);
    free(mesh->chunks.items);
    free(mesh->obstacles.items);
    free(mesh);
}

tbx_agent tbx_mesh_agent(const tbx_mesh *mesh) {
    return mesh->agent;
}

size_t tbx_mesh_bytes(const tbx_mesh *mesh) {
    return mesh->chunks.count * sizeof(chunk *) + mesh->cell_count * 2 * (sizeof(tbx_cell) + sizeof(node));
}

// The places at which the agent would overlap the box.
static tbx_box obstacle_of(const tbx_mesh *mesh, tbx_box box) {
    return tbx_box_grown((tbx_box){tbx_sub(box.min, mesh->agent.size), box.max}, tbx_xy(-1, -1));
}

static void add_obstacle(tbx_mesh *mesh, tbx_box box, tbx_box region) {
    tbx_box obstacle = obstacle_of(mesh, box);
    if (touch(&obstacle, &region)) TBX_PUSH(&mesh->obstacles, obstacle);
}

static tbx_fixed height_at(const tbx_vec *edge, tbx_fixed x) {
    return edge[0].y + tbx_multiply_divide(edge[1].y - edge[0].y, x - edge[0].x, edge[1].x - edge[0].x);
}

// A slope becomes steps that enclose it.
static void add_steps(tbx_mesh *mesh, const tbx_trapezoid *piece, tbx_box region) {
    tbx_vec size = mesh->agent.size;
    tbx_fixed width = tbx_max(tbx_max(tbx_min(size.x, size.y) / 8, TBX_PX), mesh->side / STEPS_A_CHUNK),
              start = piece->top[0].x, end = piece->top[1].x;
    if (region.min.x > start) start += (region.min.x - start) / width * width;
    for (tbx_fixed left = start; left < end && left < region.max.x + size.x; left += width) {
        tbx_fixed right = tbx_min(left + width, end);
        add_obstacle(
            mesh,
            (tbx_box){
                tbx_xy(left, tbx_min(height_at(piece->top, left), height_at(piece->top, right))),
                tbx_xy(right, tbx_max(height_at(piece->bottom, left), height_at(piece->bottom, right)))},
            region);
        mesh->scene->work += NODE_WORK;
    }
}

static void gather_obstacles(tbx_mesh *mesh, tbx_box region) {
    tbx_scene *scene = mesh->scene;
    mesh->obstacles.count = 0;
    tbx_scene_gather(scene, (tbx_box){region.min, tbx_add(region.max, mesh->agent.size)});
    TBX_EACH (const tbx_solid *, each, &scene->nearby) {
        const tbx_solid *solid = *each;
        if ((solid->id && !mesh->agent.meets_solids) || tbx_scene_is_overworked(scene)) continue;
        if (solid->slanted)
            add_steps(mesh, tbx_trapezoid_of(scene->walls, solid), region);
        else
            add_obstacle(mesh, solid->box, region);
    }
}

typedef struct {
    tbx_axis axis;
    tbx_fixed at, cuts, off_centre;
} split;

// Among many obstacles, the edge nearest the middle keeps the tree shallow. Among few, the edge that reaches
// furthest across the region cuts the least free space. The order of the obstacles makes no difference.
static void consider(split *best, const tbx_box *region, const tbx_box *obstacle, tbx_axis axis, tbx_fixed at,
                     bool many) {
    if (at <= region->min.on[axis] || at > region->max.on[axis]) return;
    tbx_box part = tbx_box_within(*obstacle, *region);
    tbx_fixed across = region->max.on[!axis] - region->min.on[!axis];
    split next = {axis, at, many ? across : across - (part.max.on[!axis] - part.min.on[!axis]),
                  tbx_abs(2 * at - region->min.on[axis] - region->max.on[axis])};
    if (next.cuts != best->cuts               ? next.cuts < best->cuts
        : next.off_centre != best->off_centre ? next.off_centre < best->off_centre
        : next.axis != best->axis             ? next.axis < best->axis
                                              : next.at < best->at)
        *best = next;
}

// The obstacles from `first` on are those that touch the region.
static int32_t build(tbx_mesh *mesh, chunk *self, uint32_t index, tbx_box region, size_t first) {
    size_t end = mesh->obstacles.count;
    mesh->scene->work += NODE_WORK + OBSTACLE_WORK * (end - first);
    if (tbx_scene_is_overworked(mesh->scene)) return NO_CELL;
    if (first == end) {
        TBX_PUSH(&self->cells, (tbx_cell){region, index, .link_count = -1});
        return ~(int32_t)(self->cells.count - 1);
    }
    split best = {.cuts = INT64_MAX};
    for (size_t each = first; each < end; each++) {
        const tbx_box *obstacle = &mesh->obstacles.items[each];
        if (tbx_box_contains(obstacle, &region)) return NO_CELL;
        for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++) {
            consider(&best, &region, obstacle, axis, obstacle->min.on[axis], end - first > FEW_OBSTACLES);
            consider(&best, &region, obstacle, axis, obstacle->max.on[axis] + 1, end - first > FEW_OBSTACLES);
        }
    }
    node made = {best.at, best.axis};
    for (int side = 0; side < 2; side++) {
        tbx_box half = region;
        *(side ? &half.min.on[best.axis] : &half.max.on[best.axis]) = best.at - !side;
        for (size_t each = first; each < end; each++) {
            tbx_box obstacle = mesh->obstacles.items[each];
            if (touch(&obstacle, &half)) TBX_PUSH(&mesh->obstacles, obstacle);
        }
        made.children[side] = build(mesh, self, index, half, end);
        mesh->obstacles.count = end;
    }
    if (made.children[0] == NO_CELL && made.children[1] == NO_CELL) return NO_CELL;
    TBX_PUSH(&self->nodes, made);
    return (int32_t)(self->nodes.count - 1);
}

static chunk *chunk_at(tbx_mesh *mesh, int64_t column, int64_t row) {
    size_t index = (size_t)(row * mesh->counts.x + column);
    if (mesh->chunks.items[index]) return mesh->chunks.items[index];
    chunk *self = mesh->chunks.items[index] = tbx_alloc(1, sizeof *self);
    tbx_vec corner = tbx_add(mesh->places.min, tbx_xy(column * mesh->side, row * mesh->side));
    tbx_box region = tbx_box_within(tbx_box_at(corner, tbx_xy(mesh->side - 1, mesh->side - 1)), mesh->places);
    gather_obstacles(mesh, region);
    self->root = build(mesh, self, (uint32_t)index, region, 0);
    mesh->cell_count += self->cells.count;
    return self;
}

// The columns and rows that hold a part of the area. It is empty if `max` is before `min`.
static tbx_box chunks_of(const tbx_mesh *mesh, tbx_box area) {
    if (mesh->chunks.count == 0 || !touch(&area, &mesh->places)) return (tbx_box){.max = {{-1, -1}}};
    area = tbx_box_moved(tbx_box_within(area, mesh->places), tbx_negate(mesh->places.min));
    return (tbx_box){tbx_xy(area.min.x / mesh->side, area.min.y / mesh->side),
                     tbx_xy(area.max.x / mesh->side, area.max.y / mesh->side)};
}

static void unlink_cells(chunk *self) {
    if (!self || self->links.count == 0) return;
    self->links.count = 0;
    TBX_EACH (tbx_cell, cell, &self->cells) cell->link_count = -1;
}

void tbx_mesh_invalidate(tbx_mesh *mesh, tbx_box solid) {
    if (!mesh->agent.meets_solids) return;
    tbx_box changed = chunks_of(mesh, obstacle_of(mesh, solid)),
            linked = tbx_box_grown(changed, tbx_xy(1, 1));
    for (int64_t row = tbx_max(linked.min.y, 0); row <= linked.max.y && row < mesh->counts.y; row++) {
        for (int64_t column = tbx_max(linked.min.x, 0); column <= linked.max.x && column < mesh->counts.x;
             column++) {
            chunk **place = &mesh->chunks.items[row * mesh->counts.x + column];
            if (touch(&changed, &(tbx_box){{{column, row}}, {{column, row}}})) drop_chunk(mesh, place);
            unlink_cells(*place);
            mesh->scene->work++;
        }
    }
}

static void descend(chunk *self, int32_t at, const tbx_box *area, tbx_cells *found) {
    if (at < 0) {
        if (at != NO_CELL) TBX_PUSH(found, &self->cells.items[~at]);
        return;
    }
    const node *fork = &self->nodes.items[at];
    if (area->min.on[fork->axis] < fork->at) descend(self, fork->children[0], area, found);
    if (area->max.on[fork->axis] >= fork->at) descend(self, fork->children[1], area, found);
}

void tbx_mesh_find(tbx_mesh *mesh, tbx_box area, tbx_cells *found) {
    tbx_box range = chunks_of(mesh, area);
    for (int64_t row = range.min.y; row <= range.max.y; row++) {
        for (int64_t column = range.min.x; column <= range.max.x; column++) {
            chunk *self = chunk_at(mesh, column, row);
            descend(self, self->root, &area, found);
        }
    }
}

tbx_cell *const *tbx_mesh_links(tbx_mesh *mesh, tbx_cell *cell, size_t *count) {
    tbx_cells *links = &mesh->chunks.items[cell->chunk]->links;
    if (cell->link_count < 0) {
        TBX_PUSH(links, cell); // so that a chunk with any linked cell has a list that is not empty
        cell->first_link = (uint32_t)links->count;
        for (int side = 0; side < 4; side++) {
            tbx_box strip = cell->box;
            strip.min.on[side / 2] = strip.max.on[side / 2] =
                side % 2 ? strip.max.on[side / 2] + 1 : strip.min.on[side / 2] - 1;
            tbx_mesh_find(mesh, strip, links);
        }
        cell->link_count = (int32_t)(links->count - cell->first_link);
    }
    *count = (size_t)cell->link_count;
    return links->items + cell->first_link;
}
