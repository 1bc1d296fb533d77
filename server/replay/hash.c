#include "replay/hash.h"

// Odd, so that no change to one number can leave the sum as it was.
static inline uint64_t weight(size_t place) {
    return tbx_hash(0, place) | 1;
}

// Unrolled, the weights are constants, and no product waits for another.
static inline uint64_t weighed(const int64_t *numbers, size_t count) {
    uint64_t sum = 0;
#pragma GCC unroll 64
    for (size_t place = 0; place < count; place++) sum += (uint64_t)numbers[place] * weight(place);
    return sum;
}

static uint64_t add_bytes(uint64_t hash, const uint8_t *bytes, size_t size) {
    uint64_t word = 0;
    for (size_t index = 0; index < size; index++) {
        word = word << 8 | bytes[index];
        if (index % 8 == 7 || index + 1 == size) hash = tbx_hash(hash, word);
    }
    return hash;
}

static uint64_t add_entity(uint64_t hash, const tbx_entity *entity) {
    const tbx_body *body = &entity->body;
    // clang-format off
    const int64_t numbers[] = {
        entity->id, entity->kind, entity->life, entity->team, entity->owner.id, entity->health, entity->score,
        entity->expires_at, entity->respawn_at, entity->safe_until,
        body->at.x, body->at.y, body->velocity.x, body->velocity.y, body->carrier_velocity.x, body->carrier_velocity.y,
        body->push.x, body->push.y, body->heading.x, body->heading.y, body->push_ticks, body->coyote_ticks,
        body->jump_buffer_ticks, body->dash_ticks, body->dash_wait_ticks, body->air_jumps_used, body->held,
        body->grounded, body->jumping};
    // clang-format on
    hash = tbx_hash(hash, weighed(numbers, TBX_COUNT(numbers)));
    if (entity->owns_fields) {
        hash = tbx_hash(hash, weighed(entity->fields->values, TBX_FIELD_COUNT));
        hash = add_bytes(hash, entity->fields->detects.bits, sizeof entity->fields->detects.bits);
    }
    return add_bytes(hash, entity->values.items, entity->values.count);
}

uint32_t tbx_replay_hash(const tbx_match *match) {
    const tbx_round_state *round = &match->round;
    const int64_t numbers[] = {round->state,
                               round->number,
                               tbx_match_clock(match),
                               round->score,
                               round->outcome,
                               round->winner,
                               match->level - match->game->levels.items};
    uint64_t hash = tbx_hash(match->random.state, weighed(numbers, TBX_COUNT(numbers)));
    hash = tbx_hash(hash, weighed(round->team_scores, TBX_MAX_TEAMS));
    TBX_EACH (tbx_entity, entity, &match->world.entities)
        if (entity->id) hash = add_entity(hash, entity);
    return (uint32_t)add_bytes(hash, match->values.items, match->values.count);
}
