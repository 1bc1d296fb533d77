// Questions about a scene's walls and solids, which rules and controllers both ask. Refresh its solids first.
#ifndef TBX_MOTION_QUERY_H
#define TBX_MOTION_QUERY_H

#include "motion/scene_step.h"

enum { TBX_SHAPE_WORK = 32 }; // the work of testing one shape

// Which actors a query looks for.
typedef struct {
    uint32_t ignored, asker; // ids, or 0
    uint8_t ignored_team;    // 0 for none
    bool every_kind;
    tbx_kind_set kinds;
} tbx_filter;

static inline bool tbx_filter_accepts(const tbx_filter *filter, const tbx_actor *actor) {
    return actor->life == TBX_LIFE_ALIVE && actor->fields->collidable && actor->id != filter->ignored &&
           actor->id != filter->asker && !(filter->ignored_team && actor->team == filter->ignored_team) &&
           (filter->every_kind || tbx_kind_set_has(&filter->kinds, actor->kind));
}

// Whether the shape overlaps a wall or a full solid, or reaches past the world's edge. `ignored` is an id, or
// 0.
bool tbx_scene_is_blocked(tbx_scene *scene, const tbx_shape *area, uint32_t ignored);

typedef struct {
    int64_t time;
    bool on_left;
} tbx_graze;

typedef struct {
    tbx_scene *scene;
    tbx_vec from;
    tbx_shape tip;
    tbx_box reach;
    int64_t time;
    tbx_ref entity;
    TBX_ARRAY(tbx_graze) grazes;
} tbx_ray;

typedef struct {
    bool hit;
    tbx_ref entity; // none for a wall
    tbx_vec at;
} tbx_ray_hit;

// Casts a ray at the walls and solids. One-way platforms stop only a ray that points down. Then offer it any
// other shapes, and end it to get the first thing that it meets.
tbx_ray tbx_ray_begin(tbx_scene *scene, tbx_vec from, tbx_vec to, const tbx_filter *filter);
bool tbx_ray_offer(tbx_ray *cast, const tbx_shape *shape, tbx_ref entity); // returns whether it meets it
tbx_ray_hit tbx_ray_end(const tbx_ray *cast);

#endif
