// Indexes for the rules' queries, so that a query costs what it finds, and not what the world holds. Each is
// built on first use. They hold nothing that the entities do not.
#ifndef TBX_WORLD_LOOKUP_H
#define TBX_WORLD_LOOKUP_H

#include "motion/grid.h"
#include "world/slot_index.h"

typedef struct tbx_world tbx_world;

typedef enum { TBX_KEY_KIND, TBX_KEY_NAME, TBX_KEY_ID, TBX_KEY_COUNT } tbx_lookup_key;

typedef struct {
    bool has_keys;
    tbx_slot_index keys[TBX_KEY_COUNT];

    bool has_grid; // whatever moves entities without tbx_world_disturb must clear this
    tbx_grid grid;
    tbx_grid_items items;
    tbx_indices displaced; // since the grid was built; each has `is_displaced` set
    size_t detours;        // how many of those the queries have had to look at
    tbx_indices active;    // in the grid, and perhaps elsewhere in the history; rising
    tbx_indices found;
} tbx_lookup;

// Call it after a slot's entity has come or gone, or changed its kind or name.
void tbx_lookup_update_keys(tbx_world *world, uint32_t slot);

uint64_t tbx_name_key(const char *name);

// Each of these gives slots that include all those wanted, once each.
void tbx_lookup_by_key(tbx_world *world, tbx_lookup_key by, uint64_t key,
                       tbx_indices *found);                            // adds to `found`
const tbx_indices *tbx_lookup_in_area(tbx_world *world, tbx_box area); // lasts until the next call
// What a client may have drawn elsewhere than it is, or standing on something else. In the order of slots.
void tbx_lookup_active(tbx_world *world, tbx_indices *found);

void tbx_lookup_free(tbx_lookup *lookup);

#endif
