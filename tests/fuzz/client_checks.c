// Reads all of a client's state through the SDK, and checks it.
#include "client_checks.h"

#include "fuzz.h"

#include <math.h>
#include <string.h>

// ASan checks that the text is readable and terminated.
static void read_text(const char *text) {
    REQUIRE(strlen(text) <= UINT16_MAX);
}

static void read_data(tbx_data data) {
    char text[8];
    tbx_data_number(data, "said", 0);
    if (tbx_data_text(data, "note", text, sizeof text)) read_text(text);
    const uint8_t *start = data.bytes;
    size_t size = data.size;
    for (tbx_item item; tbx_data_next(&data, &item);)
        REQUIRE(!item.bytes || item.size == 0 ||
                (size_t)((const uint8_t *)item.bytes - start) + item.size <= size);
}

static void read_entities(tbx_client *client, size_t teams) {
    const tbx_entity_info *entity;
    uint32_t last_id = 0;
    for (size_t index = 0; (entity = tbx_client_entity(client, index)); index++) {
        REQUIRE(entity->id >= last_id && tbx_client_find(client, entity->id)->id == entity->id);
        REQUIRE(
            isfinite(entity->x + entity->y + entity->vx + entity->vy + entity->facing_x + entity->facing_y));
        REQUIRE(entity->w >= 0 && entity->h >= 0 && (size_t)entity->team <= teams);
        read_text(entity->kind);
        read_text(entity->name);
        read_data(entity->shared);
        read_data(entity->state);
        REQUIRE(isfinite(entity->angle + entity->dash_cooldown));
        last_id = entity->id;
    }
}

static void read_match(const tbx_match_info *match, size_t teams) {
    REQUIRE(match->state <= TBX_STATE_GAME_OVER && (size_t)match->winner_team <= teams);
    REQUIRE(match->tick_rate > 0 && match->snapshot_rate > 0 && match->w >= 0 && match->h >= 0);
    REQUIRE(isfinite(match->time + match->time_left));
    read_text(match->code);
    read_text(match->game);
    read_text(match->level);
    read_data(match->shared);
}

static void read_points(tbx_points points) {
    for (size_t index = 0; index < 2 * points.count; index++) REQUIRE(isfinite(points.xy[index]));
}

static void read_level(tbx_client *client) {
    const tbx_wall_info *wall;
    for (size_t index = 0; (wall = tbx_client_wall(client, index)); index++)
        REQUIRE(wall->w >= 0 && wall->h >= 0);
    const tbx_shape_info *shape;
    for (size_t index = 0; (shape = tbx_client_shape(client, index)); index++) {
        REQUIRE(shape->w >= 0 && shape->h >= 0 && shape->triangles.count % 3 == 0);
        REQUIRE((shape->points.count >= 2) == (shape->type >= TBX_SHAPE_POLYGON));
        read_points(shape->points);
        read_points(shape->triangles);
    }
}

void fuzz_read_client(tbx_client *client) {
    size_t teams = 0;
    for (const tbx_team_info *team; (team = tbx_client_team(client, teams)); teams++) read_text(team->name);
    if (tbx_client_match(client)) read_match(tbx_client_match(client), teams);
    read_entities(client, teams);
    read_level(client);
    const tbx_event_info *event;
    for (size_t index = 0; (event = tbx_client_event(client, index)); index++) {
        REQUIRE(event->type != TBX_EVENT_STATE || (event->value >= 0 && event->value <= TBX_STATE_GAME_OVER &&
                                                   event->other <= TBX_STATE_GAME_OVER));
        read_text(event->name);
        read_data(event->data);
    }
    const tbx_listing *listing;
    for (size_t index = 0; (listing = tbx_client_listing(client, index)); index++) {
        REQUIRE(listing->state <= TBX_STATE_GAME_OVER);
        read_text(listing->code);
    }
    const tbx_stats *stats = tbx_client_stats(client);
    REQUIRE(isfinite(stats->round_trip_ms + stats->input_latency_ms + stats->delay_ms));
    read_text(tbx_client_misprediction(client));
    read_text(tbx_client_controller_error(client));
    read_text(tbx_client_reason(client));
    read_text(tbx_client_reason_code(client));
    read_text(tbx_client_notice(client));
    read_text(tbx_client_notice_code(client));
}
