// What can happen to an entity. The built-in reactions and a game's rules both act through these.
#ifndef TBX_MATCH_ACTIONS_H
#define TBX_MATCH_ACTIONS_H

#include "match/match.h"

// The event lasts until the next is emitted. Either entity may be NULL.
tbx_event *tbx_emit(tbx_match *match, tbx_event_type type, const tbx_entity *entity, const tbx_entity *other,
                    int64_t value);

// Keeps with the event what decides who may see its entities, since they may be gone when it is sent.
void tbx_note_subjects(tbx_match *match, tbx_event *event, const tbx_entity *entity, const tbx_entity *other);

// Brings it to life at its home, or the nearest free place.
void tbx_spawn(tbx_match *match, tbx_entity *entity);

// Adds an entity and spawns it. Returns NULL at the limit of entities.
tbx_entity *tbx_spawn_new(tbx_match *match, const tbx_new_actor *spawned, tbx_ref owner, uint8_t team);

// Takes it out of play quietly, until it respawns. For a player this is a death.
void tbx_despawn(tbx_match *match, tbx_entity *entity);

void tbx_kill(tbx_match *match, tbx_entity *victim, const tbx_entity *cause);

// Does nothing to an entity that is dead or was hit recently. Returns whether it did damage.
bool tbx_hurt(tbx_match *match, tbx_entity *victim, const tbx_entity *cause, int64_t damage);

// Both put the entity at a position, or the nearest free one. Clients interpolate to it, unless it teleports.
void tbx_place(tbx_match *match, tbx_entity *entity, tbx_vec to);
void tbx_teleport(tbx_match *match, tbx_entity *entity, tbx_vec to);

typedef struct {
    uint32_t slot;
    tbx_vec moved;
} tbx_solid_move;

// Has solids that a rule has moved carry and push the movers, as if by their velocity. The moves are by slot.
void tbx_push_with_solids(tbx_match *match, const tbx_solid_move *moves, size_t count);

void tbx_push(tbx_match *match, tbx_entity *entity, tbx_vec impulse);

// A player also takes one of its new team's spawn points, for when it next appears.
void tbx_set_team(tbx_match *match, tbx_entity *entity, uint8_t team);

// Points go to the entity and, as `round.scoring` says, to its team or to everyone.
void tbx_award(tbx_match *match, tbx_entity *entity, int64_t points);

#define TBX_MAX_SCORE INT64_C(1000000000000000) // exact in a double, for clients that have nothing else

#endif
