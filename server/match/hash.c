// Numbers are weighted and summed, and each sum is mixed once: mixing each number in turn would take as long
// as a crowd's tick. A zero adds nothing to a sum, so a body member or a field that a game does not use
// leaves the hash as it was.
#include "match/hash.h"

// Where each list's weights start. The gaps leave the lists room to grow.
enum { ENTITY_WEIGHTS = 0, BODY_WEIGHTS = 1000, FIELD_WEIGHTS = 2000, STATE_WEIGHTS = 3000 };

// Odd, so that no change to one number can leave the sum as it was.
static inline uint64_t weight(size_t place) {
    return tbx_hash(0, place) | 1;
}

// Unrolled, the weights are constants, and no product waits for another.
static inline uint64_t weighted_sum(const int64_t *numbers, size_t count, size_t first_weight) {
    uint64_t sum = 0;
#pragma GCC unroll 64
    for (size_t place = 0; place < count; place++)
        sum += (uint64_t)numbers[place] * weight(first_weight + place);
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

static uint64_t fields_sum(const tbx_fields *fields) {
    return weighted_sum(fields->values, TBX_FIELD_COUNT, FIELD_WEIGHTS) +
           add_bytes(0, fields->detects.bits, sizeof fields->detects.bits) +
           add_bytes(1, fields->pushes.bits, sizeof fields->pushes.bits) +
           (uint64_t)fields->path_phase * weight(FIELD_WEIGHTS - 1);
}

// Fields count by how they differ from the kind's, so an unused one adds nothing, whatever its default.
static uint64_t own_fields_sum(const tbx_fields *fields, const tbx_fields *kind) {
    return fields == kind ? 0 : fields_sum(fields) - fields_sum(kind);
}

static uint64_t state_sum(const tbx_entity *entity) {
    if (!entity->state) return 0;
    int64_t bits[TBX_STATE_NUMBERS];
    size_t count = 1 + tbx_state_count(entity->fields->state);
    memcpy(bits, entity->state, count * sizeof *bits);
    uint64_t sum = 0;
    // A double's low bits are often all zero, so the high ones are folded in.
    for (size_t place = 0; place < count; place++)
        sum += ((uint64_t)bits[place] ^ (uint64_t)bits[place] >> 32) * weight(STATE_WEIGHTS + place);
    return sum;
}

static uint64_t add_entity(uint64_t hash, const tbx_game *game, const tbx_entity *entity) {
    // clang-format off
    const int64_t numbers[] = {
        entity->id, entity->kind, entity->life, entity->team, entity->owner.id, entity->health, entity->score,
        entity->expires_at, entity->respawn_at, entity->safe_until, entity->home.x, entity->home.y,
        entity->body.at.x, entity->body.at.y, entity->body.grounded};
    // clang-format on
    hash = tbx_hash(hash, weighted_sum(numbers, TBX_COUNT(numbers), ENTITY_WEIGHTS) +
                              weighted_sum(entity->body.numbers, TBX_BODY_NUMBERS, BODY_WEIGHTS) +
                              state_sum(entity) +
                              own_fields_sum(entity->fields, &game->kinds.items[entity->kind].fields));
    return add_bytes(hash, entity->values.items, entity->values.count);
}

static uint64_t hash_round(const tbx_match *match) {
    const tbx_round_state *round = &match->round;
    // clang-format off
    const int64_t numbers[] = {
        round->state, round->number, tbx_match_clock(match), round->score, round->outcome, round->winner,
        match->level - match->game->levels.items};
    // clang-format on
    uint64_t hash = tbx_hash(match->random.state, weighted_sum(numbers, TBX_COUNT(numbers), 0));
    for (size_t index = 0; round->outcome == TBX_OUTCOME_PLAYERS && index < match->winners->count; index++)
        hash = tbx_hash(hash, match->winners->ids[index]);
    return tbx_hash(hash, weighted_sum(round->team_scores, TBX_MAX_TEAMS, 0));
}

static uint64_t add_visibility(uint64_t hash, const tbx_match *match) {
    TBX_EACH (tbx_entity, entity, &match->world.entities) {
        const tbx_audience *audience = entity->visible_to;
        const tbx_player *player = entity->player;
        if (audience) hash = tbx_hash(hash, (uint64_t)entity->id << 32 | audience->teams);
        for (size_t index = 0; audience && index < audience->count; index++)
            hash = tbx_hash(hash, audience->ids[index]);
        if (!player || !(player->view.x || player->private_values.count)) continue;
        hash = tbx_hash(hash, entity->id + weighted_sum(player->view.on, 2, 0));
        hash = add_bytes(hash, player->private_values.items, player->private_values.count);
    }
    return hash;
}

uint64_t tbx_match_hash(const tbx_match *match) {
    uint64_t hash = hash_round(match);
    TBX_EACH (tbx_entity, entity, &match->world.entities)
        if (entity->id) hash = add_entity(hash, match->game, entity);
    if (match->has_secrets || match->any_own_view) hash = add_visibility(hash, match);
    return add_bytes(hash, match->values.items, match->values.count);
}

// Frozen: it lists what format 1 hashed, in its order, and must not follow later changes.
static uint64_t add_entity_v1(uint64_t hash, const tbx_entity *entity) {
    const tbx_body *body = &entity->body;
    // clang-format off
    const int64_t numbers[] = {
        entity->id, entity->kind, entity->life, entity->team, entity->owner.id, entity->health, entity->score,
        entity->expires_at, entity->respawn_at, entity->safe_until, body->at.x, body->at.y,
        body->velocity.x, body->velocity.y, body->carrier_velocity.x, body->carrier_velocity.y,
        body->push.x, body->push.y, body->heading.x, body->heading.y, body->push_ticks, body->coyote_ticks,
        body->jump_buffer_ticks, body->dash_ticks, body->dash_wait_ticks, body->air_jumps_used, body->held,
        body->grounded, body->jumping};
    // clang-format on
    hash = tbx_hash(hash, weighted_sum(numbers, TBX_COUNT(numbers), 0));
    if (entity->owns_fields) {
        hash = tbx_hash(hash, weighted_sum(entity->fields->values, TBX_FIRST_RELEASE_FIELDS, 0));
        hash = add_bytes(hash, entity->fields->detects.bits, sizeof entity->fields->detects.bits);
    }
    return add_bytes(hash, entity->values.items, entity->values.count);
}

uint32_t tbx_match_hash_v1(const tbx_match *match) {
    uint64_t hash = hash_round(match);
    TBX_EACH (tbx_entity, entity, &match->world.entities)
        if (entity->id) hash = add_entity_v1(hash, entity);
    return (uint32_t)add_bytes(hash, match->values.items, match->values.count);
}
