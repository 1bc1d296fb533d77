// Prediction: the own player, the bodies near it, and all that can move them, stepped ahead of the server
// with the server's own step.
#ifndef TBX_CORE_PREDICTOR_H
#define TBX_CORE_PREDICTOR_H

#include "core/client_world.h"
#include "core/input_clock.h"
#include "motion/scene_step.h"

typedef struct {
    TBX_ACTOR;                 // it is dead if the server says so, or if it is predicted to end
    tbx_remote_entity *entity; // NULL for an anchor
    tbx_input last_input;      // another player's, which it is taken to keep
} tbx_predicted_body;

typedef struct {
    bool running;
    int64_t tick; // stepped up to this one
    tbx_scene scene;
    tbx_contacts contacts;
    TBX_ARRAY(tbx_predicted_body) bodies; // in the server's order, on which the bodies' step depends
    tbx_predicted_body *own;              // among them
    bool has_other_bodies;
    TBX_ARRAY(tbx_fields) anchor_fields;
    TBX_ARRAY(tbx_body) history; // of the own player, a ring by tick
    int64_t history_from;
} tbx_predictor;

void tbx_predictor_reset(tbx_predictor *predictor, const tbx_level_setup *setup);
void tbx_predictor_free(tbx_predictor *predictor);

// Checks the prediction against the mirror, and steps again from there if they differ. Call it after any
// change to the mirror, before other use. Returns whether that moved the own player.
bool tbx_predictor_reconcile(tbx_predictor *predictor, tbx_client_world *world,
                             const tbx_input_clock *input_clock);

// Steps up to the newest input.
void tbx_predictor_advance(tbx_predictor *predictor, const tbx_client_world *world,
                           const tbx_input_clock *input_clock);

#endif
