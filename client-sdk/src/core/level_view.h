// The level's walls as the game reads them. Each list is made on first use.
#ifndef TBX_CORE_LEVEL_VIEW_H
#define TBX_CORE_LEVEL_VIEW_H

#include "base/memory.h"
#include "tickbox.h"

typedef struct {
    TBX_ARRAY(tbx_wall_info) walls;
    TBX_ARRAY(tbx_shape_info) shapes;
    TBX_ARRAY(double) coordinates; // of the shapes' points
} tbx_level_view;

void tbx_level_view_free(tbx_level_view *view);

#endif
