// The area that a level's solids cover. For boxes, it is a sweep along x, with a segment tree of what is
// covered along y.
#include "cli/check.h"

typedef struct {
    tbx_fixed x, top, bottom;
    int change; // 1 where a box begins, -1 where it ends
} edge;

typedef struct {
    int boxes;         // how many boxes cover this whole span but not its parent
    tbx_fixed covered; // the covered length
} tree_node;

typedef struct {
    TBX_ARRAY(edge) edges;
    TBX_ARRAY(tbx_fixed) heights; // every top and bottom
    tree_node *nodes;             // a tree rooted at 1; the children of n are 2n and 2n + 1
} sweep;

static void add_box(sweep *over, tbx_box box) {
    if (box.min.x == box.max.x || box.min.y == box.max.y) return;
    TBX_PUSH(&over->edges, (edge){box.min.x, box.min.y, box.max.y, 1});
    TBX_PUSH(&over->edges, (edge){box.max.x, box.min.y, box.max.y, -1});
    TBX_PUSH(&over->heights, box.min.y);
    TBX_PUSH(&over->heights, box.max.y);
}

static int by_x(const void *a, const void *b) {
    return TBX_ORDER(((const edge *)a)->x, ((const edge *)b)->x);
}

static int by_value(const void *a, const void *b) {
    return TBX_ORDER(*(const tbx_fixed *)a, *(const tbx_fixed *)b);
}

// The span of `node` runs from the height at `first` to that at `last`.
static void cross(sweep *over, const edge *side, size_t node, size_t first, size_t last) {
    tbx_fixed top = over->heights.items[first], bottom = over->heights.items[last];
    if (top == bottom || side->bottom <= top || bottom <= side->top) return;
    tree_node *here = &over->nodes[node];
    if (side->top <= top && bottom <= side->bottom) {
        here->boxes += side->change;
    } else {
        cross(over, side, 2 * node, first, (first + last) / 2);
        cross(over, side, 2 * node + 1, (first + last) / 2, last);
    }
    tbx_fixed halves =
        last - first > 1 ? over->nodes[2 * node].covered + over->nodes[2 * node + 1].covered : 0;
    here->covered = here->boxes ? bottom - top : halves;
}

static double area_of_boxes(const tbx_boxes *boxes) {
    sweep over = {0};
    TBX_EACH (tbx_box, box, boxes) add_box(&over, *box);
    TBX_SORT(&over.edges, by_x);
    TBX_SORT(&over.heights, by_value);
    over.nodes = tbx_alloc(4 * over.heights.count + 2, sizeof *over.nodes);

    double area = 0;
    tbx_fixed x = 0;
    TBX_EACH (edge, side, &over.edges) {
        area += tbx_to_px(over.nodes[1].covered) * tbx_to_px(side->x - x);
        x = side->x;
        cross(&over, side, 1, 0, over.heights.count - 1);
    }
    free(over.nodes);
    free(over.heights.items);
    free(over.edges.items);
    return area;
}

tbx_area tbx_solid_area(const tbx_game *game, const tbx_level *level) {
    tbx_boxes boxes = {0}, circles = {0};
    TBX_EACH (tbx_solid, wall, &level->walls) {
        tbx_boxes *list = wall->round ? &circles : &boxes;
        if (!wall->slanted) TBX_PUSH(list, wall->box);
    }
    TBX_EACH (tbx_object, object, &level->objects) {
        const tbx_fields *fields = tbx_object_fields(game, object);
        tbx_boxes *list = fields->radius ? &circles : &boxes;
        if (fields->solid) TBX_PUSH(list, tbx_object_box(game, object));
    }
    tbx_area area = tbx_area_beyond_boxes(&boxes, &circles, &level->walls);
    area.square_px += area_of_boxes(&boxes);
    free(boxes.items);
    free(circles.items);
    return area;
}
