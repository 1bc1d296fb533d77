// A match's entities, and the scene that they move in.
#ifndef TBX_WORLD_WORLD_H
#define TBX_WORLD_WORLD_H

#include "game/game.h"
#include "motion/scene_step.h"
#include "world/audience.h"
#include "world/lookup.h"
#include "world/navigator.h"

enum { TBX_MAX_WORK = 50 * 1000 * 1000 }; // boxes looked at in a tick, by movement and detection together

#define TBX_NEVER INT64_MAX

typedef struct tbx_player tbx_player;

typedef struct {
    TBX_ACTOR;       // once it has moved, it stays a mover
    bool despawning; // a wall or the edge ends it, once its last motion has been swept
    bool owns_fields;
    bool being_placed; // by the rule that is running
    bool is_displaced; // see lookup.h
    uint32_t revision; // counts changes to its kind, name, fields and values
    tbx_player *player;

    int64_t score;
    int64_t expires_at, respawn_at, safe_until, bounced_at; // on the round's clock
    uint32_t spawner;                                       // the player whose controller spawned it, or 0
    int64_t spawned_at;                                     // the round's clock then
    int64_t placed_until; // until this clock, the history may have it elsewhere though it is no mover
    tbx_vec home, home_velocity;
    const tbx_object *origin; // NULL for players and what rules spawn
    char *name;               // or NULL
    tbx_bytes values;         // packed, for clients
    tbx_audience *visible_to; // NULL for everyone
    tbx_navigator *navigator; // while it chases, or goes to a place
} tbx_entity;

typedef struct {
    tbx_ref solid;
    tbx_vec moved;
} tbx_rule_move;

typedef TBX_ARRAY(tbx_rule_move) tbx_rule_moves;

struct tbx_world {
    TBX_ARRAY(tbx_entity) entities;       // by slot; adding one may move them all
    tbx_indices free_slots, player_slots; // the last of each is used first; see slots.c
    size_t most_players;
    uint32_t last_id, last_recorded_id; // the latter, as of the history's newest frame
    tbx_lookup lookup;
    tbx_scene scene;
    tbx_contacts contacts;
    tbx_rule_moves rule_moves, earlier_rule_moves; // since the last step, and in the tick before

    // These let a tick skip its passes over the entities. A false positive only costs a pass.
    bool any_removed, any_compensated, any_audience, any_navigator;
    int64_t first_respawn_at, first_expiry_at; // none is due sooner
};

void tbx_world_free(tbx_world *world);

// A new entity, not yet alive: see tbx_world_revive. NULL at the limit.
tbx_entity *tbx_world_add(tbx_world *world, uint16_t kind, const tbx_fields *fields);

void tbx_world_set_kind(tbx_world *world, tbx_entity *entity, uint16_t kind);    // but not its fields
void tbx_world_set_name(tbx_world *world, tbx_entity *entity, const char *name); // copies it; may be NULL
void tbx_entity_stop_navigating(tbx_entity *entity);

// Brings it to life at its home, with full health. It may be inside a solid: see tbx_world_settle.
void tbx_world_revive(tbx_world *world, tbx_entity *entity);

// As tbx_settle and tbx_refit, for a mover. Anything else stays where it is.
tbx_step_result tbx_world_settle(tbx_world *world, tbx_entity *entity);
bool tbx_world_refit(tbx_world *world, tbx_entity *entity, tbx_box before);

// Call it before and after changing an entity's place, so that the scene sees the change.
void tbx_world_disturb(tbx_world *world, tbx_entity *entity);

void tbx_entity_set_angle(tbx_entity *entity, double angle);

void tbx_world_set_audience(tbx_world *world, tbx_entity *entity, tbx_audience *audience); // which it takes

void tbx_world_set_life(tbx_world *world, tbx_entity *entity, tbx_life life);

// Shares `fields`, which must outlive the entity; or keeps a copy.
void tbx_world_share_fields(tbx_world *world, tbx_entity *entity, const tbx_fields *fields);
void tbx_world_copy_fields(tbx_world *world, tbx_entity *entity, const tbx_fields *fields);

// Clients assume that a solid which rules move by the same amount each tick keeps moving, so that they can
// predict its riders. A solid that was moved only once must not seem to fly on. Forget the moves at each
// step.
void tbx_world_note_rule_move(tbx_world *world, tbx_entity *solid, tbx_vec moved);
void tbx_world_forget_rule_moves(tbx_world *world);

// Frees the slots of removed entities.
void tbx_world_sweep(tbx_world *world);

// Call it before asking the scene about solids, outside a step.
static inline void tbx_world_refresh_solids(tbx_world *world) {
    tbx_scene_refresh_solids(&world->scene, TBX_ACTORS(&world->entities), false);
}

static inline tbx_entity *tbx_world_find(const tbx_world *world, tbx_ref ref) {
    bool present = ref.id && ref.slot < world->entities.count && world->entities.items[ref.slot].id == ref.id;
    return present ? &world->entities.items[ref.slot] : NULL;
}

static inline tbx_ref tbx_world_ref(const tbx_world *world, const tbx_entity *entity) {
    return entity ? (tbx_ref){(uint32_t)(entity - world->entities.items), entity->id} : (tbx_ref){0};
}

static inline void tbx_world_respawn_at(tbx_world *world, tbx_entity *entity, int64_t clock) {
    entity->respawn_at = clock;
    world->first_respawn_at = tbx_min(world->first_respawn_at, clock);
}

static inline void tbx_world_expire_at(tbx_world *world, tbx_entity *entity, int64_t clock) {
    entity->expires_at = clock;
    world->first_expiry_at = tbx_min(world->first_expiry_at, clock);
}

static inline bool tbx_is_alive(const tbx_entity *entity) {
    return entity->life == TBX_LIFE_ALIVE;
}

// Whether it is in the world: alive, or a player, who is shown even when dead.
static inline bool tbx_is_present(const tbx_entity *entity) {
    return tbx_is_alive(entity) || (entity->player && entity->life == TBX_LIFE_DEAD);
}

static inline uint32_t tbx_tiled_id(const tbx_entity *entity) {
    return entity->origin && entity->origin->source ? entity->origin->source->id : 0;
}

static inline tbx_box tbx_entity_box(const tbx_entity *entity) {
    return tbx_actor_box(&entity->actor);
}

static inline bool tbx_is_detectable(const tbx_entity *entity) {
    return tbx_is_alive(entity) && entity->fields->collidable && !entity->fields->solid;
}

#endif
