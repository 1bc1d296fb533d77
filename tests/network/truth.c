// Records the server's world at each tick, and compares a client's world with it.
#include "truth.h"

#include "replication/snapshot_sender.h"

#include <stdio.h>
#include <string.h>

enum { TICKS_KEPT = 1024 };

typedef struct {
    uint32_t id;
    bool seen;
    tbx_box box;
    uint64_t rest;
} fact;

typedef struct {
    int64_t tick;
    uint64_t round;
    TBX_ARRAY(fact) facts;
} moment;

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t index = 0; index < size; index++) hash = tbx_hash(hash, ((const uint8_t *)bytes)[index]);
    return hash;
}

static uint64_t hash_rest(const tbx_fields *fields, const tbx_bytes *values, const char *name,
                          const int64_t *numbers, size_t count) {
    uint64_t hash = hash_bytes(hash_bytes(0, values->items, values->count), name, strlen(name));
    for (size_t index = 0; index < count; index++) hash = tbx_hash(hash, numbers[index]);
    for (int field = 0; field < TBX_FIELD_COUNT; field++)
        if (tbx_field_table[field].sent) hash = tbx_hash(hash, fields->values[field]);
    return hash;
}

static uint64_t hash_round(const tbx_round_state *round, const tbx_bytes *values) {
    return hash_bytes(hash_bytes(0, round, sizeof *round), values->items, values->count);
}

static void record(net *self) {
    if (self->server->rooms.count == 0) return;
    const tbx_match *match = net_room(self)->match;
    moment *now = (moment *)self->context + (match->tick - 1) % TICKS_KEPT;
    now->tick = match->tick - 1;
    tbx_round_state shown = tbx_waits_apply(net_room(self), match->round);
    now->round = hash_round(&shown, &match->values);
    now->facts.count = 0;
    TBX_EACH (tbx_entity, entity, &match->world.entities) {
        fact known = {0};
        if (tbx_is_present(entity)) {
            int64_t numbers[] = {entity->kind, entity->health,   entity->score,
                                 entity->team, entity->owner.id, tbx_is_alive(entity)};
            known =
                (fact){entity->id, entity->fields->visible || entity->fields->solid, tbx_entity_box(entity),
                       hash_rest(entity->fields, &entity->values, entity->name ? entity->name : "", numbers,
                                 TBX_COUNT(numbers))};
        }
        TBX_PUSH(&now->facts, known);
    }
}

void truth_start(net *self) {
    self->context = tbx_alloc(TICKS_KEPT, sizeof(moment));
    self->after_tick = record;
}

void truth_stop(net *self) {
    for (int tick = 0; tick < TICKS_KEPT; tick++) free(((moment *)self->context)[tick].facts.items);
    free(self->context);
    self->after_tick = NULL;
}

static const char *entity_difference(const tbx_client_world *world, const tbx_remote_entity *remote,
                                     const fact *known) {
    const tbx_record_status *status = &remote->record.status;
    int64_t numbers[] = {remote->kind, status->health, remote->record.score,
                         status->team, status->owner,  !(status->flags & TBX_FLAG_DEAD)};
    tbx_vec error = tbx_sub(tbx_remote_entity_place(world, remote, world->tick), known->box.min);
    if (remote->id != known->id) return "is another entity";
    if (tbx_max(tbx_abs(error.x), tbx_abs(error.y)) > (remote->exact ? 0 : TBX_PX / 8)) return "is elsewhere";
    if (remote->id == world->setup->you && !remote->exact) return "is its own, and is not exact";
    return hash_rest(remote->fields, &remote->values, remote->name, numbers, TBX_COUNT(numbers)) !=
                   known->rest
               ? "has other fields"
               : NULL;
}

const char *truth_difference(const peer *self) {
    const tbx_client_world *world = &self->client->world;
    const moment *then = (moment *)self->net->context + world->tick % TICKS_KEPT;
    if (!world->started || then->tick != world->tick) return "the client has no recent snapshot";
    if (hash_round(&world->round, &world->values) != then->round) return "the round differs";
    const tbx_game *game = net_room(self->net)->match->game;
    tbx_box view =
        tbx_box_grown(world->setup->bounds, tbx_xy(TBX_MAX_WORLD_PX * TBX_PX, TBX_MAX_WORLD_PX * TBX_PX));
    TBX_EACH (fact, known, &then->facts)
        if (game->settings.view.w && known->id == world->setup->you)
            view = tbx_view_area(tbx_view_size(game, NULL), tbx_box_centre(known->box));
    tbx_box fringe = tbx_box_grown(view, tbx_xy(3 * TBX_PX, 3 * TBX_PX)); // the broad phase is that coarse

    static char text[100];
    for (size_t slot = 0; slot < then->facts.count || slot + 1 < world->entities.count; slot++) {
        const fact *known = slot < then->facts.count ? &then->facts.items[slot] : &(fact){0};
        const tbx_remote_entity *remote =
            slot + 1 < world->entities.count ? world->entities.items[slot + 1] : NULL;
        bool own = known->id && known->id == world->setup->you;
        const char *fault = NULL;
        if (!remote)
            fault = own || (known->seen && tbx_overlap(&view, &known->box)) ? "is missing" : NULL;
        else if (!own && !(known->seen && tbx_overlap(&fringe, &known->box)))
            fault = "should not be known";
        else
            fault = entity_difference(world, remote, known);
        if (!fault) continue;
        snprintf(text, sizeof text, "at tick %lld, slot %zu %s", (long long)world->tick, slot, fault);
        return text;
    }
    return NULL;
}
