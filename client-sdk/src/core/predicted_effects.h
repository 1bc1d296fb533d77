// The spawns and events that a client has predicted, and that the server has yet to confirm.
//
// A tick is predicted many times over, and each time brings the same effects again, perhaps a few ticks off.
// Each is matched with the nearest earlier one of its kind, so that the game sees it once.
#ifndef TBX_CORE_PREDICTED_EFFECTS_H
#define TBX_CORE_PREDICTED_EFFECTS_H

#include "core/client_world.h"
#include "core/held_events.h"
#include "motion/actor.h"

enum { TBX_MAX_PREDICTED_SPAWNS = 128 };

typedef struct {
    uint64_t key;                   // a spawn's kind, or a hash of an event's type and name
    int64_t time;                   // a spawn's round clock, or an event's tick
    bool repeated;                  // since the last rollback
    tbx_remote_entity *placeholder; // drawn for a spawn
} tbx_predicted_effect;

typedef TBX_ARRAY(tbx_predicted_effect) tbx_effect_list;

typedef struct {
    int tick_rate;
    tbx_effect_list spawns, events;
    uint32_t spawns_made;
} tbx_predicted_effects;

void tbx_predicted_effects_clear(tbx_predicted_effects *effects);
void tbx_predicted_effects_free(tbx_predicted_effects *effects);

// Before a rollback, this has the server's new entities take over from their placeholders. After it, the
// other drops the spawns that were not predicted again.
void tbx_predicted_effects_begin_rollback(tbx_predicted_effects *effects, tbx_client_world *world);
void tbx_predicted_effects_end_rollback(tbx_predicted_effects *effects);

// Returns the entity to draw for it, or NULL past the limit.
tbx_remote_entity *tbx_predict_spawn(tbx_predicted_effects *effects, const tbx_client_world *world,
                                     const tbx_new_actor *spawned, int64_t clock);

// Gives the game the event, unless it has had it.
void tbx_predict_event(tbx_predicted_effects *effects, const tbx_wire_event *event, tbx_held_events *out);

// Returns whether the game has already had this event of the server's.
bool tbx_confirm_event(tbx_predicted_effects *effects, const tbx_wire_event *event);

#endif
