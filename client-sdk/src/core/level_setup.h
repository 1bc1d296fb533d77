// The game and the level as the server described them.
#ifndef TBX_CORE_LEVEL_SETUP_H
#define TBX_CORE_LEVEL_SETUP_H

#include "controller/controllers.h"
#include "core/level_view.h"
#include "motion/fields.h"
#include "motion/scene.h"
#include "wire/control.h"

typedef struct {
    const char *name; // in the setup's `kind_names`
    tbx_fields fields;
} tbx_setup_kind;

typedef struct {
    int64_t epoch, first_tick, interval;
    int tick_rate;
    uint32_t you;
    bool waits_for_ready;
    bool complete;
    int simulation; // the newest version that both ends have
    char *game, *level, *art;
    int64_t score_to_win, time_limit, scoring;
    bool has_chat;
    tbx_box bounds;
    tbx_vec view;
    tbx_texts buttons, teams, kind_names;
    bool has_controllers;
    tbx_source_files controllers, modules; // a spectator gets none
    TBX_ARRAY(tbx_setup_kind) kinds;
    tbx_solids walls;
    tbx_level_view readable;
    tbx_paths paths;
    size_t waypoints;
} tbx_level_setup;

// These fail on a malformed message.
tbx_level_setup *tbx_level_setup_begin(const tbx_control *message);
bool tbx_level_setup_add(tbx_level_setup *setup, const tbx_control *part);

void tbx_level_setup_free(tbx_level_setup *setup);

#endif
