// The scene step: one tick of motion for all actors. The server's match and a client's predictor both call
// it.
#ifndef TBX_MOTION_SCENE_STEP_H
#define TBX_MOTION_SCENE_STEP_H

#include "motion/contacts.h"
#include "motion/step.h"

// How the step tells its owner what happened. These may end an actor's life, but may not add an actor.
// `bump` and `contact` may be NULL.
typedef struct {
    // A solid or the edge (`other` is then NULL) stopped it on a side that was free in the last step.
    void (*bump)(void *context, tbx_actor *actor, tbx_side side, tbx_actor *other);
    void (*end)(void *context, tbx_actor *actor, tbx_step_result result); // it despawned or was crushed
    void (*contact)(void *context, const tbx_contact *contact);           // one that begins or has an effect
    void *context;
    void (*compensate)(void *context); // once all has moved, to fill the contacts' `rewound`; or NULL
} tbx_step_listener;

// Returns false past the scene's `max_work`, or TBX_MAX_CONTACTS. The step is then unfinished.
bool tbx_scene_step(tbx_scene *scene, tbx_actors actors, tbx_contacts *contacts,
                    const tbx_step_listener *listener);

// Enters the living solid actors in the scene, if any has changed. They are `moving` only during a step.
void tbx_scene_refresh_solids(tbx_scene *scene, tbx_actors actors, bool moving);
void tbx_scene_add_solid(tbx_scene *scene, const tbx_actor *actor, uint32_t slot, tbx_vec moved);

// Has the solids that are `moving` carry and push the movers, for solids that were moved between steps.
void tbx_scene_push_movers(tbx_scene *scene, tbx_actors actors, const tbx_step_listener *listener);

#endif
