// Which bodies a player's client predicts. Replication sends those exactly, and lag compensation leaves them
// in the present.
#ifndef TBX_WORLD_NEAR_BODIES_H
#define TBX_WORLD_NEAR_BODIES_H

#include "world/world.h"

enum { TBX_MAX_NEAR_BODIES = 24 };
#define TBX_NEAR_BODY_REACH (512 * TBX_PX)

// Whether this player's client, which has this simulation version, predicts the bodies near it.
static inline bool tbx_predicts_bodies(const tbx_world *world, const tbx_entity *player, int simulation) {
    return world->scene.any_body && simulation >= 2 &&
           (tbx_is_body(player->fields) || player->fields->controller);
}

// Whether it is a body that only the clients near it predict.
static inline bool tbx_is_predicted_nearby(const tbx_entity *entity) {
    return tbx_is_alive(entity) && tbx_is_body(entity->fields) && !tbx_is_predicted(entity->fields) &&
           tbx_is_sent(entity->fields);
}

// How many a client may predict, so that they take no more than about half of its bandwidth.
size_t tbx_near_body_limit(const tbx_game *game);

typedef struct {
    tbx_fixed gap;
    const tbx_entity *entity;
} tbx_near_body;

// The nearest of the bodies offered so far, nearest first.
typedef struct {
    const tbx_entity *player;
    size_t limit, count;
    tbx_near_body items[TBX_MAX_NEAR_BODIES];
} tbx_near_bodies;

void tbx_near_bodies_offer(tbx_near_bodies *nearest, const tbx_entity *entity);

// Hysteresis: a body must be nearer to start being predicted than to stay predicted. Lag compensation does
// not know which case applied, and uses a distance between the two.
typedef enum { TBX_NEAR_TO_START, TBX_NEAR_LIKELY, TBX_NEAR_TO_GO_ON } tbx_nearness;

// Whether the item at `rank` is near. `total` counts the match's bodies other than the player. If there are
// few, all are near.
bool tbx_is_near_body(const tbx_near_bodies *nearest, size_t rank, size_t total, tbx_nearness nearness);

#endif
