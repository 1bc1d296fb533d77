// A fingerprint of a match's state, for comparing runs. It reads values, never memory's layout.
#include "match/match.h"

static uint64_t hash_numbers(uint64_t hash, const int64_t *numbers, size_t count) {
    for (size_t index = 0; index < count; index++) hash = tbx_hash(hash, numbers[index]);
    return hash;
}

static uint64_t hash_bytes(uint64_t hash, const uint8_t *bytes, size_t size) {
    for (size_t index = 0; index < size; index++) hash = tbx_hash(hash, bytes[index]);
    return hash;
}

static uint64_t hash_entity(uint64_t hash, const tbx_entity *entity) {
    int64_t body[TBX_BODY_NUMBERS];
    tbx_pack_body(body, &entity->body, tbx_xy(0, 0));
    int64_t numbers[] = {entity->id,        entity->kind,       entity->life,          entity->team,
                         entity->owner.id,  entity->health,     entity->score,         entity->body.at.x,
                         entity->body.at.y, entity->expires_at, entity->body.grounded, entity->respawn_at,
                         entity->safe_until};
    hash = hash_numbers(hash_numbers(hash, numbers, TBX_COUNT(numbers)), body, TBX_BODY_NUMBERS);
    if (entity->owns_fields) {
        hash = hash_numbers(hash, entity->fields->values, TBX_FIELD_COUNT);
        hash = hash_bytes(hash, entity->fields->detects.bits, sizeof entity->fields->detects.bits);
    }
    return hash_bytes(hash, entity->values.items, entity->values.count);
}

uint64_t tbx_match_hash(const tbx_match *match) {
    const tbx_round_state *round = &match->round;
    int64_t numbers[] = {round->state,
                         round->number,
                         tbx_match_clock(match),
                         round->score,
                         round->outcome,
                         round->winner,
                         match->level - match->game->levels.items};
    uint64_t hash =
        hash_numbers(hash_numbers(0, numbers, TBX_COUNT(numbers)), round->team_scores, TBX_MAX_TEAMS);
    TBX_EACH (tbx_entity, entity, &match->world.entities)
        if (entity->id) hash = hash_entity(hash, entity);
    return hash_bytes(hash, match->values.items, match->values.count);
}
