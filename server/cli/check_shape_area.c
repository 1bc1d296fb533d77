// The area that slanted and round solids add to that of the boxes. Each solid is cut into trapezoids with
// upright sides, and a trapezoid counts for what is left of it once the boxes and earlier ones are cut out.
#include "cli/check.h"

#include <math.h>

enum { CIRCLE_PIECES = 16, MAX_WORK = 50 * 1000 * 1000, CUT_WORK = 20 };

#define NEGLIGIBLE_PX 1e-6

typedef struct {
    double x[2], top[2], bottom[2]; // at its left side and its right
} piece;

typedef TBX_ARRAY(piece) pieces;

typedef struct {
    pieces all; // the boxes first
    tbx_grid grid;
    tbx_indices found;
    pieces left, next; // of the piece being cut
    size_t work;
} cutter;

static piece piece_of_box(tbx_box box) {
    double top = tbx_to_px(box.min.y), bottom = tbx_to_px(box.max.y);
    return (piece){{tbx_to_px(box.min.x), tbx_to_px(box.max.x)}, {top, top}, {bottom, bottom}};
}

static tbx_box box_around(const piece *shape) {
    return (tbx_box){tbx_xy(tbx_from_px(shape->x[0]), tbx_from_px(fmin(shape->top[0], shape->top[1]))),
                     tbx_xy(tbx_from_px(shape->x[1]), tbx_from_px(fmax(shape->bottom[0], shape->bottom[1])))};
}

static double height_of(const piece *shape) {
    return (shape->bottom[0] - shape->top[0] + shape->bottom[1] - shape->top[1]) / 2;
}

static void keep(pieces *list, piece shape) {
    if (shape.x[1] - shape.x[0] > NEGLIGIBLE_PX && height_of(&shape) > NEGLIGIBLE_PX) TBX_PUSH(list, shape);
}

static piece slice(const piece *whole, double from, double to) {
    piece part = {{from, to}};
    for (int side = 0; side < 2; side++) {
        double share = (part.x[side] - whole->x[0]) / (whole->x[1] - whole->x[0]);
        part.top[side] = whole->top[0] + (whole->top[1] - whole->top[0]) * share;
        part.bottom[side] = whole->bottom[0] + (whole->bottom[1] - whole->bottom[0]) * share;
    }
    return part;
}

// Trims a piece to where it has a height. Its top and bottom may have crossed.
static piece trimmed(piece shape) {
    double left = shape.bottom[0] - shape.top[0], right = shape.bottom[1] - shape.top[1];
    if (left * right >= 0) return shape;
    double tip = shape.x[0] + (shape.x[1] - shape.x[0]) * left / (left - right);
    return left > 0 ? slice(&shape, shape.x[0], tip) : slice(&shape, tip, shape.x[1]);
}

// Keeps the part of `shape` that is above a line across it, or else the part below.
static void keep_beyond(pieces *list, piece shape, const double line[2], bool above) {
    double *edge = above ? shape.bottom : shape.top, sign = above ? 1 : -1;
    double left = (edge[0] - line[0]) * sign,
           right = (edge[1] - line[1]) * sign; // how far it passes the line
    piece whole = shape;
    edge[0] = line[0];
    edge[1] = line[1];
    if (left * right >= 0) {
        keep(list, left + right > 0 ? trimmed(shape) : whole);
        return;
    }
    double crossing = shape.x[0] + (shape.x[1] - shape.x[0]) * left / (left - right);
    keep(list, trimmed(slice(left > 0 ? &shape : &whole, shape.x[0], crossing)));
    keep(list, trimmed(slice(left > 0 ? &whole : &shape, crossing, shape.x[1])));
}

static bool is_above(const piece *a, const piece *b) {
    return a->bottom[0] <= b->top[0] + NEGLIGIBLE_PX && a->bottom[1] <= b->top[1] + NEGLIGIBLE_PX;
}

static void cut_out(cutter *self, const piece *shape, const piece *hole) {
    double from = fmax(shape->x[0], hole->x[0]), to = fmin(shape->x[1], hole->x[1]);
    self->work++;
    if (to - from > NEGLIGIBLE_PX) {
        piece middle = slice(shape, from, to), cover = slice(hole, from, to);
        if (!is_above(&middle, &cover) && !is_above(&cover, &middle)) {
            keep(&self->next, slice(shape, shape->x[0], from));
            keep(&self->next, slice(shape, to, shape->x[1]));
            keep_beyond(&self->next, middle, cover.top, true);
            keep_beyond(&self->next, middle, cover.bottom, false);
            self->work += CUT_WORK;
            return;
        }
    }
    TBX_PUSH(&self->next, *shape);
}

static double uncovered_area(cutter *self, uint32_t index) {
    self->left.count = self->found.count = 0;
    TBX_PUSH(&self->left, self->all.items[index]);
    if (self->work <= MAX_WORK)
        self->work += tbx_grid_query(&self->grid, box_around(self->left.items), &self->found);
    TBX_EACH (uint32_t, other, &self->found) {
        if (self->work > MAX_WORK || self->left.count == 0) break;
        if (*other >= index) continue;
        self->next.count = 0;
        TBX_EACH (piece, shape, &self->left) cut_out(self, shape, &self->all.items[*other]);
        pieces spare = self->left;
        self->left = self->next;
        self->next = spare;
    }
    double area = 0;
    TBX_EACH (piece, shape, &self->left) area += height_of(shape) * (shape->x[1] - shape->x[0]);
    return area;
}

// The polygon is stretched to have the circle's area.
static void add_circle(pieces *all, tbx_box box) {
    double step = acos(-1) / CIRCLE_PIECES, radius = tbx_to_px(box.max.x - box.min.x) / 2;
    double x = tbx_to_px(box.min.x) + radius, y = tbx_to_px(box.min.y) + radius;
    for (int index = 0; index < CIRCLE_PIECES; index++) {
        piece part;
        for (int side = 0; side < 2; side++) {
            double angle = (index + side) * step, reach = radius * sin(angle) * step / sin(step);
            part.x[side] = x - radius * cos(angle);
            part.top[side] = y - reach;
            part.bottom[side] = y + reach;
        }
        keep(all, part);
    }
}

static void add_trapezoid(pieces *all, const tbx_trapezoid *from) {
    keep(all, (piece){{tbx_to_px(from->top[0].x), tbx_to_px(from->top[1].x)},
                      {tbx_to_px(from->top[0].y), tbx_to_px(from->top[1].y)},
                      {tbx_to_px(from->bottom[0].y), tbx_to_px(from->bottom[1].y)}});
}

tbx_area tbx_area_beyond_boxes(const tbx_boxes *boxes, const tbx_boxes *circles, const tbx_solids *walls) {
    if (circles->count + walls->trapezoids.count == 0) return (tbx_area){0, true};
    cutter self = {0};
    TBX_EACH (tbx_box, box, boxes) keep(&self.all, piece_of_box(*box));
    uint32_t first = (uint32_t)self.all.count;
    TBX_EACH (tbx_trapezoid, trapezoid, &walls->trapezoids) add_trapezoid(&self.all, trapezoid);
    TBX_EACH (tbx_box, box, circles) add_circle(&self.all, *box);
    for (uint32_t index = 0; index < self.all.count; index++)
        tbx_grid_add(&self.grid, box_around(&self.all.items[index]), index);
    tbx_grid_finish(&self.grid);

    double area = 0;
    for (uint32_t index = first; index < self.all.count; index++) area += uncovered_area(&self, index);
    free(self.all.items);
    free(self.found.items);
    free(self.left.items);
    free(self.next.items);
    tbx_grid_free(&self.grid);
    return (tbx_area){round(area * 100) / 100, self.work <= MAX_WORK};
}
