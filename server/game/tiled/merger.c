// Merges adjacent boxes in two passes. The first runs as boxes arrive, so that 16 million cells need no grid.
// The second sorts them, to merge across chunks, layers and objects.
#include "game/tiled/merger.h"

typedef bool joiner(tbx_edges *box, const tbx_edges *next);

static bool join_across(tbx_edges *box, const tbx_edges *next) {
    if (box->one_way != next->one_way || box->top != next->top || box->bottom != next->bottom ||
        next->left < box->left || next->left > box->right)
        return false;
    if (next->right > box->right) box->right = next->right;
    return true;
}

// One-way boxes are not merged vertically, because each has a top to stand on.
static bool join_down(tbx_edges *box, const tbx_edges *next) {
    if (box->one_way || next->one_way || box->left != next->left || box->right != next->right ||
        next->top < box->top || next->top > box->bottom)
        return false;
    if (next->bottom > box->bottom) box->bottom = next->bottom;
    return true;
}

static void end_run(tbx_merger *merger) {
    if (!merger->latest) merger->latest = tbx_alloc(TBX_MAX_WORLD_PX, sizeof *merger->latest);
    const tbx_edges *run = &merger->boxes.items[merger->boxes.count - 1];
    uint32_t *above = &merger->latest[(uint32_t)(run->left + TBX_MAX_MAP_PX) % TBX_MAX_WORLD_PX];
    if (*above && join_down(&merger->boxes.items[*above - 1], run)) {
        merger->boxes.count--;
    } else {
        *above = (uint32_t)merger->boxes.count;
    }
}

static void refuse_count(const tbx_node *at) {
    tbx_report_fail(at, "the level is past the limit of 1,048,576 walls, with neighbours merged");
}

void tbx_merger_add(tbx_merger *merger, const tbx_node *at, tbx_edges box) {
    tbx_edges_list *boxes = &merger->boxes;
    if (!tbx_edges_in_range(box)) {
        tbx_report_fail(at, "a wall is past the limit of %d px from the origin", TBX_MAX_MAP_PX);
    } else if (boxes->count > (size_t)2 * TBX_MAX_WALLS) {
        refuse_count(at);
    } else if (boxes->count == 0 || !join_across(&boxes->items[boxes->count - 1], &box)) {
        if (boxes->count) end_run(merger);
        TBX_PUSH(boxes, box);
    }
}

static int in_rows(const void *first, const void *second) {
    const tbx_edges *a = first, *b = second;
    if (a->one_way != b->one_way) return TBX_ORDER(a->one_way, b->one_way);
    if (a->top != b->top) return TBX_ORDER(a->top, b->top);
    if (a->bottom != b->bottom) return TBX_ORDER(a->bottom, b->bottom);
    return a->left != b->left ? TBX_ORDER(a->left, b->left) : TBX_ORDER(a->right, b->right);
}

static int in_columns(const void *first, const void *second) {
    const tbx_edges *a = first, *b = second;
    if (a->left != b->left) return TBX_ORDER(a->left, b->left);
    return a->right != b->right ? TBX_ORDER(a->right, b->right) : in_rows(a, b);
}

static void join_sorted(tbx_edges_list *boxes, joiner *join) {
    size_t kept = 0;
    TBX_EACH (const tbx_edges, box, boxes)
        if (kept == 0 || !join(&boxes->items[kept - 1], box)) boxes->items[kept++] = *box;
    boxes->count = kept;
}

void tbx_merger_finish(tbx_merger *merger, const tbx_node *at) {
    tbx_edges_list *boxes = &merger->boxes;
    if (boxes->count) end_run(merger);
    TBX_SORT(boxes, in_rows);
    join_sorted(boxes, join_across);
    TBX_SORT(boxes, in_columns);
    join_sorted(boxes, join_down);
    if (boxes->count > TBX_MAX_WALLS) {
        refuse_count(at);
        return;
    }
    TBX_EACH (const tbx_edges, box, boxes)
        TBX_PUSH(&at->report->map->walls, (tbx_map_wall){tbx_edges_rect(*box), box->one_way});
}

void tbx_merger_free(tbx_merger *merger) {
    free(merger->boxes.items);
    free(merger->latest);
}
