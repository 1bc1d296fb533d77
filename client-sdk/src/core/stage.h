// The game and the level as the server described them.
#ifndef TBX_CORE_STAGE_H
#define TBX_CORE_STAGE_H

#include "motion/scene.h"
#include "motion/traits.h"
#include "wire/control.h"

typedef struct {
    char name[TBX_MAX_NAME + 1];
    tbx_traits traits;
} tbx_stage_kind;

typedef struct {
    int64_t epoch, first_tick, interval;
    int tick_rate;
    uint32_t you;
    bool waits_for_ready;
    bool complete;
    char *game, *level;
    tbx_box bounds;
    tbx_vec view;
    tbx_texts buttons, teams;
    TBX_ARRAY(tbx_stage_kind) kinds;
    tbx_solids walls;
    tbx_paths paths;
    size_t waypoints;
} tbx_stage;

// These fail on a malformed message.
tbx_stage *tbx_stage_begin(const tbx_control *setup);
bool tbx_stage_add(tbx_stage *stage, const tbx_control *part);

void tbx_stage_free(tbx_stage *stage);

#endif
