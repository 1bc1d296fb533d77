// Which slot an entity gets. This is for world.c alone.
#ifndef TBX_WORLD_SLOTS_H
#define TBX_WORLD_SLOTS_H

#include "world/world.h"

// Returns NULL at the limit of entities.
tbx_entity *tbx_take_slot(tbx_world *world, bool for_player);

// Call it after slots have been freed. A large world gives up the free slots at its end.
void tbx_trim_slots(tbx_world *world);

#endif
