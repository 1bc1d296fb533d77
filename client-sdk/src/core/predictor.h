// Prediction: runs the server's own step ahead of the server, on the local player, the bodies near it, and
// everything that can move them.
#ifndef TBX_CORE_PREDICTOR_H
#define TBX_CORE_PREDICTOR_H

#include "core/client_world.h"
#include "core/input_clock.h"
#include "core/misprediction.h"
#include "core/predicted_effects.h"
#include "motion/scene_step.h"

typedef struct {
    TBX_ACTOR;                 // it is dead if the server says so, or if it is predicted to end
    tbx_remote_entity *entity; // NULL for an anchor
    tbx_input last_input;      // for another player, who is assumed to keep holding it
    tbx_fields *own_fields;    // once its controller has changed its height; it owns these, and its `state`
} tbx_predicted_body;

enum { TBX_DIFFERENCE_BYTES = 128 };

typedef struct {
    bool running;
    int64_t tick; // the last tick stepped
    tbx_scene scene;
    tbx_contacts contacts;
    TBX_ARRAY(tbx_predicted_body) bodies; // in the server's order, on which the bodies' step depends
    tbx_predicted_body *own;              // the local player, in `bodies`
    bool depends_on_others;               // it steps bodies or controllers other than the own player's
    TBX_ARRAY(tbx_fields) anchor_fields;
    TBX_ARRAY(tbx_body) history;                         // of the local player; a ring indexed by tick
    TBX_ARRAY(tbx_controlled_values) controlled_history; // likewise, in a game with controllers
    int64_t history_from;
    char difference[TBX_DIFFERENCE_BYTES]; // that the last reconciliation found

    tbx_controllers *controllers; // NULL until they have loaded, and after they have failed
    bool runs_only_own;           // since they failed once, perhaps because there were too many
    char controller_error[256];
    tbx_predicted_effects effects;
    tbx_held_events *events; // where predicted ones go
} tbx_predictor;

void tbx_predictor_reset(tbx_predictor *predictor, const tbx_level_setup *setup, tbx_held_events *events);
void tbx_predictor_free(tbx_predictor *predictor);

typedef struct {
    bool mispredicted; // the own player was not as predicted for the snapshot's tick
    bool moved;        // its newest predicted position has changed
} tbx_reconciliation;

// Checks the prediction against the client's world, and rolls back if they differ. Call it after any change
// to that world, before any other use of the predictor.
tbx_reconciliation tbx_predictor_reconcile(tbx_predictor *predictor, tbx_client_world *world,
                                           const tbx_input_clock *input_clock);

// Steps up to the newest input.
void tbx_predictor_advance(tbx_predictor *predictor, const tbx_client_world *world,
                           const tbx_input_clock *input_clock);

// Gives the game an event of the own player's, in the tick being predicted.
void tbx_predictor_emit(tbx_predictor *predictor, tbx_wire_event event);

// predicted_controllers.c
bool tbx_predictor_load_controllers(tbx_predictor *predictor,
                                    const tbx_level_setup *setup);                     // true as they load
const tbx_controller_effects *tbx_predictor_run_controllers(tbx_predictor *predictor); // or NULL
void tbx_predictor_spawn(tbx_predictor *predictor, const tbx_client_world *world,
                         const tbx_controller_effects *effects); // after the scene step

#endif
