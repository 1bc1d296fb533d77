// Prediction: runs the server's own step ahead of the server, on the local player, the bodies near it, and
// everything that can move them.
#ifndef TBX_CORE_PREDICTOR_H
#define TBX_CORE_PREDICTOR_H

#include "core/client_world.h"
#include "core/input_clock.h"
#include "motion/scene_step.h"

typedef struct {
    TBX_ACTOR;                 // it is dead if the server says so, or if it is predicted to end
    tbx_remote_entity *entity; // NULL for an anchor
    tbx_input last_input;      // for another player, who is assumed to keep holding it
} tbx_predicted_body;

typedef struct {
    bool running;
    int64_t tick; // the last tick stepped
    tbx_scene scene;
    tbx_contacts contacts;
    TBX_ARRAY(tbx_predicted_body) bodies; // in the server's order, on which the bodies' step depends
    tbx_predicted_body *own;              // the local player, in `bodies`
    bool has_other_bodies;
    TBX_ARRAY(tbx_fields) anchor_fields;
    TBX_ARRAY(tbx_body) history; // of the local player; a ring indexed by tick
    int64_t history_from;
} tbx_predictor;

void tbx_predictor_reset(tbx_predictor *predictor, const tbx_level_setup *setup);
void tbx_predictor_free(tbx_predictor *predictor);

// Compares the prediction with the client world, and resimulates if they differ. Call it after any change to
// the world, before other use. Returns whether that moved the local player.
bool tbx_predictor_reconcile(tbx_predictor *predictor, tbx_client_world *world,
                             const tbx_input_clock *input_clock);

// Steps up to the newest input.
void tbx_predictor_advance(tbx_predictor *predictor, const tbx_client_world *world,
                           const tbx_input_clock *input_clock);

#endif
