#include "scenario/outcome.h"

#include "match/hash.h"
#include "scenario_file/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static int append(const char *text, size_t size, void *bytes) {
    tbx_bytes_append(bytes, text, size);
    return 0;
}

static void append_text(tbx_bytes *bytes, const char *text) {
    append(text, strlen(text), bytes);
}

// Fifteen digits tell apart any two places in the largest world.
static void append_json(tbx_bytes *bytes, json_t *value, size_t flags) {
    json_dump_callback(value, append, bytes, JSON_REAL_PRECISION(15) | flags);
    json_decref(value);
}

// Adds `saved` to the object that ends the text. It has every digit, so that another script can bring it
// back.
static void append_saved(tbx_bytes *json, const tbx_bytes *saved) {
    json_t *value =
        saved->count ? tbx_json_unpack(&(tbx_reader){{saved->items, saved->count}}) : json_object();
    json->count--;
    append_text(json, ", \"saved\": ");
    json_dump_callback(value, append, json, 0);
    append_text(json, "}");
    json_decref(value);
}

static void append_item(tbx_bytes *items, json_t *value) {
    append_text(items, items->count ? ",\n  " : "\n  ");
    append_json(items, value, 0);
}

static json_t *number(double value) {
    return tbx_is_whole(value) ? json_integer((json_int_t)value) : json_real(value);
}

static void set_packed(json_t *object, const char *key, tbx_span packed) {
    tbx_reader reader = tbx_reader_of(packed);
    if (packed.size) json_object_set_new(object, key, tbx_json_unpack(&reader));
}

static void set_id(json_t *object, const char *key, uint32_t id) {
    if (id) json_object_set_new(object, key, json_integer(id));
}

void tbx_describe_event(tbx_bytes *items, const tbx_match *match, const tbx_event *event) {
    json_t *item = json_pack("{sIss}", "tick", (json_int_t)event->tick, "type", tbx_event_names[event->type]);
    tbx_span name = tbx_event_name(&match->events, event);
    set_id(item, "entity", event->entity.id);
    set_id(item, "other", event->other.id);
    set_id(item, "audience", event->audience);
    if (name.size) json_object_set_new(item, "name", json_stringn((const char *)name.data, name.size));
    set_packed(item, "data", tbx_event_data(&match->events, event));
    switch (event->type) {
    case TBX_ON_STATE:
        json_object_set_new(item, "from", json_string(tbx_state_names[event->from]));
        json_object_set_new(item, "to", json_string(tbx_state_names[event->value]));
        break;
    case TBX_ON_PICKUP: json_object_set_new(item, "points", json_integer(event->value)); break;
    case TBX_ON_HIT: json_object_set_new(item, "damage", json_integer(event->value)); break;
    case TBX_ON_BUMP: json_object_set_new(item, "side", json_string(tbx_side_names[event->value])); break;
    case TBX_ON_PRESS:
        json_object_set_new(item, "button", json_string(match->game->buttons.items[event->value]));
        break;
    default: break;
    }
    append_item(items, item);
}

void tbx_describe_leaver(tbx_bytes *items, const tbx_match *match, const char *name) {
    if (match->leaver.saved.count == 0) return;
    append_item(items, json_pack("{ss}", "name", name));
    append_saved(items, &match->leaver.saved);
}

static json_t *describe_state(const tbx_state_layout *layout, const double *state) {
    json_t *values = json_object();
    for (size_t place = 0; place < layout->count; place++) {
        double value = state[1 + place];
        json_object_set_new(values, layout->names[place],
                            tbx_state_is_boolean(layout, place) ? json_boolean(value != 0) : number(value));
    }
    return values;
}

static json_t *describe_entity(const tbx_game *game, const tbx_entity *entity) {
    const tbx_body *body = &entity->body;
    int rate = tbx_tick_rate(game);
    json_t *item = json_pack("{sI ss ss? so so so so so so sI}", "id", (json_int_t)entity->id, "kind",
                             game->kinds.items[entity->kind].name, "name", entity->name, "x",
                             number(tbx_to_px(body->at.x)), "y", number(tbx_to_px(body->at.y)), "vx",
                             number(tbx_unit_out(TBX_UNIT_SPEED, body->velocity.x, rate)), "vy",
                             number(tbx_unit_out(TBX_UNIT_SPEED, body->velocity.y, rate)), "w",
                             number(tbx_to_px(entity->fields->w)), "h", number(tbx_to_px(entity->fields->h)),
                             "health", (json_int_t)entity->health);
    if (entity->player)
        json_object_update_new(item, json_pack("{sI sb sb}", "score", (json_int_t)entity->score, "alive",
                                               tbx_is_alive(entity), "grounded", body->grounded));
    json_object_set_new(item, "angle", number(tbx_actor_angle(&entity->actor)));
    if (entity->fields->state)
        json_object_set_new(item, "state", describe_state(entity->fields->state, entity->state));
    if (entity->team) json_object_set_new(item, "team", json_string(game->teams.items[entity->team - 1]));
    set_id(item, "owner", entity->owner.id);
    set_id(item, "tiled_id", tbx_tiled_id(entity));
    set_packed(item, "shared", (tbx_span){entity->values.items, entity->values.count});
    if (entity->player)
        set_packed(item, "private",
                   (tbx_span){entity->player->private_values.items, entity->player->private_values.count});
    return item;
}

static int by_id(const void *a, const void *b) {
    return TBX_ORDER((*(const tbx_entity *const *)a)->id, (*(const tbx_entity *const *)b)->id);
}

static void append_entities(tbx_bytes *json, const tbx_match *match) {
    TBX_ARRAY(const tbx_entity *) present = {0};
    tbx_bytes items = {0};
    TBX_EACH (tbx_entity, entity, &match->world.entities)
        if (tbx_is_present(entity)) TBX_PUSH(&present, entity);
    TBX_SORT(&present, by_id);
    TBX_EACH (const tbx_entity *, entity, &present) {
        const tbx_player *player = (*entity)->player;
        append_item(&items, describe_entity(match->game, *entity));
        if (player && (player->uses_saved || player->saved.count || player->account[0]))
            append_saved(&items, &player->saved);
    }
    tbx_bytes_append(json, items.items, items.count);
    free(items.items);
    free(present.items);
}

static json_t *list_winners(const tbx_match *match) {
    json_t *names = json_array();
    TBX_EACH (tbx_player *, player, &match->players) {
        const tbx_entity *entity = tbx_player_entity(match, *player);
        if (tbx_has_won(match, &match->round, entity))
            json_array_append_new(names, json_string(entity->name));
    }
    return names;
}

static json_t *describe_winner(const tbx_match *match, const json_t *winners) {
    const tbx_round_state *round = &match->round;
    if (round->outcome == TBX_OUTCOME_TEAM) return json_string(match->game->teams.items[round->winner - 1]);
    if (round->outcome == TBX_OUTCOME_EVERYONE) return json_true();
    return round->outcome == TBX_OUTCOME_PLAYER ? json_incref(json_array_get(winners, 0)) : NULL;
}

static json_t *describe_round(const tbx_match *match) {
    const tbx_texts *teams = &match->game->teams;
    json_t *scores = json_object(), *winners = list_winners(match);
    for (size_t team = 0; team < teams->count; team++)
        json_object_set_new(scores, teams->items[team], json_integer(match->round.team_scores[team]));
    json_t *round = json_pack("{sI ss so? so sI so}", "round", (json_int_t)match->round.number, "level",
                              match->level->name, "winner", describe_winner(match, winners), "winners",
                              winners, "score", (json_int_t)match->round.score, "teams", scores);
    set_packed(round, "shared", (tbx_span){match->values.items, match->values.count});
    return round;
}

void tbx_describe_outcome(tbx_bytes *json, const tbx_match *match, const tbx_bytes *events,
                          size_t event_count, const tbx_bytes *leavers) {
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, tbx_match_hash(match));
    json_t *head = json_pack("{ss ss sI}", "state", tbx_state_names[match->round.state], "hash", hash,
                             "event_count", (json_int_t)event_count);
    if (events) json_object_update_new(head, describe_round(match));
    append_text(json, "{");
    append_json(json, head, JSON_EMBED);
    if (events) {
        append_text(json, ",\n \"entities\": [");
        append_entities(json, match);
        if (leavers->count) append_text(json, "],\n \"left\": [");
        tbx_bytes_append(json, leavers->items, leavers->count);
        append_text(json, "],\n \"events\": [");
        tbx_bytes_append(json, events->items, events->count);
        append_text(json, "]");
    }
    append_text(json, "}\n");
}
