// Lag compensation for projectiles: finds the players that each `compensated` entity meets, as its owner saw
// them.
#ifndef TBX_WORLD_COMPENSATION_H
#define TBX_WORLD_COMPENSATION_H

#include "world/query.h"

typedef struct {
    uint32_t owner, slot; // the owner's slot plus one, if it is a player; or 0
} tbx_projectile;

// Working space.
typedef struct {
    TBX_ARRAY(tbx_projectile) projectiles;
    tbx_grid players; // by everywhere that the history has each
    tbx_indices found;
} tbx_compensation;

// Call it when all has moved. It fills the `rewound` of the world's contacts.
void tbx_compensate(tbx_compensation *self, tbx_world *world, const tbx_history *history,
                    size_t near_body_limit);
void tbx_compensation_free(tbx_compensation *self);

#endif
