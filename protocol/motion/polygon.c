// A sweep from left to right. Between two neighbouring points' x, the edges that span that slab are in order
// from top to bottom, and each pair of them encloses a trapezoid. A pair that goes on into the next slab
// stays one.
#include "motion/polygon.h"

#include "motion/wide.h"

typedef struct edge edge;
struct edge {
    tbx_vec ends[2];       // from left to right
    tbx_fixed left, right; // its y at the sides of the current slab
    const edge *bottom;    // of the trapezoid that is open under it, or NULL
    tbx_fixed open_from;   // that trapezoid's left side
};

typedef struct {
    tbx_solids *walls;
    tbx_polygon polygon;
    TBX_ARRAY(edge) edges; // by their left ends
    TBX_ARRAY(edge *) active;
} cutter;

tbx_fixed tbx_edge_y(const tbx_vec *ends, tbx_fixed x) {
    return ends[0].y + tbx_multiply_divide(ends[1].y - ends[0].y, x - ends[0].x, ends[1].x - ends[0].x);
}

static void add_box(const cutter *self, tbx_box box, bool slanted) {
    tbx_solids_add(self->walls,
                   (tbx_solid){box, .slot = slanted ? (uint32_t)self->walls->trapezoids.count : 0,
                               .one_way = self->polygon.one_way, .hidden = self->polygon.hidden,
                               .in_polygon = true, .slanted = slanted});
}

static void add_trapezoid(const cutter *self, const edge *top, const edge *bottom, tbx_fixed from,
                          tbx_fixed to) {
    tbx_trapezoid piece = {
        {tbx_xy(from, tbx_edge_y(top->ends, from)), tbx_xy(to, tbx_edge_y(top->ends, to))},
        {tbx_xy(from, tbx_edge_y(bottom->ends, from)), tbx_xy(to, tbx_edge_y(bottom->ends, to))}};
    tbx_vec over = tbx_sub(top->ends[1], top->ends[0]), under = tbx_sub(bottom->ends[1], bottom->ends[0]);
    tbx_box box = {tbx_xy(from, tbx_min(piece.top[0].y, piece.top[1].y)),
                   tbx_xy(to, tbx_max(piece.bottom[0].y, piece.bottom[1].y))};
    box.max.y = tbx_max(box.max.y, box.min.y); // edges that touch may swap by a unit of rounding
    add_box(self, box, over.y || under.y);
    if (!over.y && !under.y) return;
    piece.up = tbx_direction(tbx_xy(over.y, -over.x));
    piece.down = tbx_direction(tbx_xy(-under.y, under.x));
    TBX_PUSH(&self->walls->trapezoids, piece);
}

static int side_of(const edge *line, tbx_vec point) {
    tbx_vec way = tbx_sub(line->ends[1], line->ends[0]);
    tbx_wide cross = tbx_dot(tbx_sub(point, line->ends[0]), tbx_xy(way.y, -way.x));
    return tbx_wide_negative(cross) ? -1 : cross.high || cross.low;
}

static bool straddles(const edge *line, const edge *other) {
    return side_of(line, other->ends[0]) * side_of(line, other->ends[1]) < 0;
}

static bool is_overworked(const cutter *self) {
    return self->walls->polygon_work > TBX_MAX_POLYGON_WORK;
}

static bool crosses_itself(const cutter *self) {
    const edge *end = self->edges.items + self->edges.count;
    TBX_EACH (const edge, first, &self->edges) {
        for (const edge *other = first + 1; other < end && other->ends[0].x < first->ends[1].x; other++) {
            self->walls->polygon_work += 4;
            if (straddles(first, other) && straddles(other, first)) return true;
        }
    }
    return false;
}

static bool is_above(const edge *a, const edge *b) {
    return a->left + a->right < b->left + b->right;
}

// The order changes little from slab to slab, so this is an insertion sort.
static void sort_active(cutter *self, tbx_fixed from, tbx_fixed to) {
    edge **active = self->active.items;
    for (size_t index = 0; index < self->active.count; index++) {
        edge *next = active[index];
        next->left = tbx_edge_y(next->ends, from);
        next->right = tbx_edge_y(next->ends, to);
        size_t place = index;
        for (; place > 0 && is_above(next, active[place - 1]); place--) active[place] = active[place - 1];
        active[place] = next;
        self->walls->polygon_work += 4 + index - place;
    }
}

static void set_bottom(const cutter *self, edge *top, const edge *bottom, tbx_fixed x) {
    if (top->bottom == bottom) return;
    if (top->bottom) add_trapezoid(self, top, top->bottom, top->open_from, x);
    top->bottom = bottom;
    top->open_from = x;
}

// Drops the edges that have ended. Returns the x at which the first remaining edge ends.
static tbx_fixed drop_finished(cutter *self, tbx_fixed x) {
    tbx_fixed next = INT64_MAX;
    size_t kept = 0;
    TBX_EACH (edge *, each, &self->active) {
        if ((*each)->ends[1].x == x) {
            set_bottom(self, *each, NULL, x);
        } else {
            next = tbx_min(next, (*each)->ends[1].x);
            self->active.items[kept++] = *each;
        }
    }
    self->active.count = kept;
    return next;
}

static void cut_polygon(cutter *self) {
    edge *coming = self->edges.items, *end = coming + self->edges.count;
    for (tbx_fixed x = coming->ends[0].x, next; x != INT64_MAX; x = next) {
        for (; coming < end && coming->ends[0].x == x; coming++) TBX_PUSH(&self->active, coming);
        next = drop_finished(self, x);
        if (coming < end) next = tbx_min(next, coming->ends[0].x);
        sort_active(self, x, next);
        for (size_t index = 0; index < self->active.count; index++)
            set_bottom(self, self->active.items[index], index % 2 ? NULL : self->active.items[index + 1], x);
    }
}

static void cut_polyline(const cutter *self) {
    TBX_EACH (const edge, line, &self->edges) {
        const tbx_vec *ends = line->ends;
        if (ends[0].x == ends[1].x)
            add_box(self, (tbx_box){ends[0], ends[1]}, false);
        else
            add_trapezoid(self, line, line, ends[0].x, ends[1].x);
    }
}

static int by_left_end(const void *first, const void *second) {
    const edge *a = first, *b = second;
    for (int end = 0; end < 2; end++)
        for (tbx_axis axis = TBX_X; axis <= TBX_Y; axis++)
            if (a->ends[end].on[axis] != b->ends[end].on[axis])
                return TBX_ORDER(a->ends[end].on[axis], b->ends[end].on[axis]);
    return 0;
}

// Returns whether all edges are vertical, so that they enclose nothing.
static bool list_edges(cutter *self, const tbx_vec *points) {
    size_t count = self->polygon.count;
    bool upright = true;
    for (size_t index = 0; index + !self->polygon.closed < count; index++) {
        tbx_vec from = points[index], to = points[(index + 1) % count];
        bool forward = from.x != to.x ? from.x < to.x : from.y < to.y;
        if (!tbx_same(from, to)) TBX_PUSH(&self->edges, (edge){{forward ? from : to, forward ? to : from}});
        upright &= from.x == to.x;
    }
    TBX_SORT(&self->edges, by_left_end);
    return upright;
}

static tbx_polygon_result cut(cutter *self, const tbx_vec *points) {
    bool is_line = list_edges(self, points) || !self->polygon.closed;
    if (self->edges.count == 0) return TBX_POLYGON_TOO_FEW_POINTS;
    if (!is_line && crosses_itself(self)) return TBX_POLYGON_CROSSES_ITSELF;
    if (is_line)
        cut_polyline(self);
    else
        cut_polygon(self);
    return TBX_POLYGON_ADDED;
}

tbx_polygon_result tbx_solids_add_polygon(tbx_solids *walls, const tbx_vec *points, tbx_polygon polygon) {
    cutter self = {walls, polygon};
    if (polygon.count > TBX_MAX_POLYGON_POINTS) return TBX_POLYGON_TOO_MANY_POINTS;
    if (walls->points.count + polygon.count > TBX_MAX_LEVEL_POINTS || is_overworked(&self))
        return TBX_POLYGON_LEVEL_IS_FULL;
    size_t walls_before = walls->count;
    tbx_polygon_result result = cut(&self, points);
    free(self.edges.items);
    free(self.active.items);
    if (result != TBX_POLYGON_ADDED) return result;
    polygon.first = (uint32_t)walls->points.count;
    polygon.pieces = (uint32_t)(walls->count - walls_before);
    TBX_PUSH(&walls->polygons, polygon);
    for (size_t index = 0; index < polygon.count; index++) TBX_PUSH(&walls->points, points[index]);
    return result;
}
