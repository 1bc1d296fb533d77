#include "tables.h"

#define AT(structure, member, type) \
    { #member, type, offsetof(structure, member) }
#define ENUM_AT(structure, member, names) \
    { #member, C_ENUM, offsetof(structure, member), names }

// clang-format off
// BEGIN GENERATED tables, by client-sdk/tools/generate_bindings.py
static const char *const STATUS[] = {"connecting", "connected", "resuming", "closed", NULL};
static const char *const MATCH_PHASE[] = {"lobby", "countdown", "playing", "paused", "game_over", NULL};
static const char *const SCORING[] = {"player", "team", "shared", NULL};
static const char *const SHAPE_KIND[] = {"box", "circle", "polygon", "polyline", NULL};
static const char *const EVENT_KIND[] = {"state", "pickup", "hit", "death", "join", "leave", "custom", "jump", "land", NULL};

const field OPTIONS[] = {
    AT(tbx_client_options, address, C_TEXT),
    AT(tbx_client_options, name, C_TEXT),
    AT(tbx_client_options, match, C_TEXT),
    AT(tbx_client_options, create, C_BOOL),
    AT(tbx_client_options, spectate, C_BOOL),
    AT(tbx_client_options, list, C_BOOL),
    AT(tbx_client_options, options, C_DATA),
    AT(tbx_client_options, timeout, C_DOUBLE),
    AT(tbx_client_options, latency_ms, C_DOUBLE),
    AT(tbx_client_options, jitter_ms, C_DOUBLE),
    AT(tbx_client_options, loss_percent, C_DOUBLE),
    AT(tbx_client_options, token, C_TEXT),
    AT(tbx_client_options, server_key, C_TEXT),
    AT(tbx_client_options, plaintext, C_BOOL),
    AT(tbx_client_options, resume, C_TEXT),
    {0},
};

static field MATCH[] = {
    AT(tbx_match_info, code, C_TEXT),
    AT(tbx_match_info, game, C_TEXT),
    AT(tbx_match_info, level, C_TEXT),
    AT(tbx_match_info, x, C_DOUBLE),
    AT(tbx_match_info, y, C_DOUBLE),
    AT(tbx_match_info, w, C_DOUBLE),
    AT(tbx_match_info, h, C_DOUBLE),
    AT(tbx_match_info, view_w, C_DOUBLE),
    AT(tbx_match_info, view_h, C_DOUBLE),
    AT(tbx_match_info, tick_rate, C_INT32),
    AT(tbx_match_info, snapshot_rate, C_INT32),
    AT(tbx_match_info, tick, C_INT64),
    ENUM_AT(tbx_match_info, state, MATCH_PHASE),
    AT(tbx_match_info, round, C_INT32),
    AT(tbx_match_info, players, C_INT32),
    AT(tbx_match_info, time, C_DOUBLE),
    AT(tbx_match_info, time_left, C_DOUBLE),
    AT(tbx_match_info, you, C_UINT32),
    AT(tbx_match_info, leader, C_UINT32),
    AT(tbx_match_info, waits_for_ready, C_BOOL),
    AT(tbx_match_info, score, C_DOUBLE),
    AT(tbx_match_info, winner, C_UINT32),
    AT(tbx_match_info, winner_team, C_INT32),
    AT(tbx_match_info, all_won, C_BOOL),
    AT(tbx_match_info, shared, C_MAP),
    AT(tbx_match_info, result_pending, C_BOOL),
    AT(tbx_match_info, private_values, C_MAP),
    AT(tbx_match_info, art, C_TEXT),
    AT(tbx_match_info, score_to_win, C_DOUBLE),
    AT(tbx_match_info, time_limit, C_DOUBLE),
    ENUM_AT(tbx_match_info, scoring, SCORING),
    AT(tbx_match_info, has_chat, C_BOOL),
    {0},
};

static field ENTITY[] = {
    AT(tbx_entity_info, id, C_UINT32),
    AT(tbx_entity_info, tiled_id, C_UINT32),
    AT(tbx_entity_info, owner, C_UINT32),
    AT(tbx_entity_info, team, C_INT32),
    AT(tbx_entity_info, kind, C_TEXT),
    AT(tbx_entity_info, name, C_TEXT),
    AT(tbx_entity_info, x, C_DOUBLE),
    AT(tbx_entity_info, y, C_DOUBLE),
    AT(tbx_entity_info, w, C_DOUBLE),
    AT(tbx_entity_info, h, C_DOUBLE),
    AT(tbx_entity_info, vx, C_DOUBLE),
    AT(tbx_entity_info, vy, C_DOUBLE),
    AT(tbx_entity_info, facing_x, C_DOUBLE),
    AT(tbx_entity_info, facing_y, C_DOUBLE),
    AT(tbx_entity_info, server_x, C_DOUBLE),
    AT(tbx_entity_info, server_y, C_DOUBLE),
    AT(tbx_entity_info, score, C_DOUBLE),
    AT(tbx_entity_info, health, C_INT32),
    AT(tbx_entity_info, max_health, C_INT32),
    AT(tbx_entity_info, color, C_INT32),
    AT(tbx_entity_info, priority, C_INT32),
    AT(tbx_entity_info, round, C_BOOL),
    AT(tbx_entity_info, visible, C_BOOL),
    AT(tbx_entity_info, solid, C_BOOL),
    AT(tbx_entity_info, one_way, C_BOOL),
    AT(tbx_entity_info, is_pickup, C_BOOL),
    AT(tbx_entity_info, is_harmful, C_BOOL),
    AT(tbx_entity_info, is_player, C_BOOL),
    AT(tbx_entity_info, is_bot, C_BOOL),
    AT(tbx_entity_info, is_you, C_BOOL),
    AT(tbx_entity_info, alive, C_BOOL),
    AT(tbx_entity_info, grounded, C_BOOL),
    AT(tbx_entity_info, invulnerable, C_BOOL),
    AT(tbx_entity_info, ready, C_BOOL),
    AT(tbx_entity_info, away, C_BOOL),
    AT(tbx_entity_info, can_jump, C_BOOL),
    AT(tbx_entity_info, can_dash, C_BOOL),
    AT(tbx_entity_info, shared, C_MAP),
    AT(tbx_entity_info, angle, C_DOUBLE),
    AT(tbx_entity_info, state, C_MAP),
    AT(tbx_entity_info, dash_cooldown, C_DOUBLE),
    AT(tbx_entity_info, predicted_id, C_UINT32),
    AT(tbx_entity_info, dashing, C_BOOL),
    AT(tbx_entity_info, aims, C_BOOL),
    {0},
};

static field WALL[] = {
    AT(tbx_wall_info, x, C_DOUBLE),
    AT(tbx_wall_info, y, C_DOUBLE),
    AT(tbx_wall_info, w, C_DOUBLE),
    AT(tbx_wall_info, h, C_DOUBLE),
    AT(tbx_wall_info, one_way, C_BOOL),
    AT(tbx_wall_info, visible, C_BOOL),
    {0},
};

static field SHAPE[] = {
    ENUM_AT(tbx_shape_info, type, SHAPE_KIND),
    AT(tbx_shape_info, x, C_DOUBLE),
    AT(tbx_shape_info, y, C_DOUBLE),
    AT(tbx_shape_info, w, C_DOUBLE),
    AT(tbx_shape_info, h, C_DOUBLE),
    AT(tbx_shape_info, one_way, C_BOOL),
    AT(tbx_shape_info, visible, C_BOOL),
    AT(tbx_shape_info, points, C_POINTS),
    AT(tbx_shape_info, triangles, C_POINTS),
    {0},
};

static field TEAM[] = {
    AT(tbx_team_info, name, C_TEXT),
    AT(tbx_team_info, score, C_DOUBLE),
    {0},
};

static field PLAYER[] = {
    AT(tbx_player_info, id, C_UINT32),
    AT(tbx_player_info, team, C_INT32),
    AT(tbx_player_info, name, C_TEXT),
    AT(tbx_player_info, score, C_DOUBLE),
    AT(tbx_player_info, is_bot, C_BOOL),
    AT(tbx_player_info, is_you, C_BOOL),
    AT(tbx_player_info, ready, C_BOOL),
    AT(tbx_player_info, away, C_BOOL),
    AT(tbx_player_info, won, C_BOOL),
    {0},
};

static field EVENT[] = {
    ENUM_AT(tbx_event_info, type, EVENT_KIND),
    AT(tbx_event_info, tick, C_INT64),
    AT(tbx_event_info, entity, C_UINT32),
    AT(tbx_event_info, other, C_UINT32),
    AT(tbx_event_info, value, C_DOUBLE),
    AT(tbx_event_info, x, C_DOUBLE),
    AT(tbx_event_info, y, C_DOUBLE),
    AT(tbx_event_info, name, C_TEXT),
    AT(tbx_event_info, data, C_DATA),
    {0},
};

static field LISTING[] = {
    AT(tbx_listing, code, C_TEXT),
    ENUM_AT(tbx_listing, state, MATCH_PHASE),
    AT(tbx_listing, players, C_INT32),
    AT(tbx_listing, max_players, C_INT32),
    AT(tbx_listing, bots, C_INT32),
    AT(tbx_listing, spectators, C_INT32),
    AT(tbx_listing, level, C_TEXT),
    AT(tbx_listing, title, C_TEXT),
    {0},
};

static field STATS[] = {
    AT(tbx_stats, round_trip_ms, C_DOUBLE),
    AT(tbx_stats, input_latency_ms, C_DOUBLE),
    AT(tbx_stats, delay_ms, C_DOUBLE),
    AT(tbx_stats, snapshots, C_INT64),
    AT(tbx_stats, snapshots_missed, C_INT64),
    AT(tbx_stats, corrections, C_INT64),
    AT(tbx_stats, inputs_confirmed, C_INT64),
    AT(tbx_stats, inputs_late, C_INT64),
    AT(tbx_stats, bytes_received, C_INT64),
    AT(tbx_stats, bytes_sent, C_INT64),
    AT(tbx_stats, resumes, C_INT64),
    AT(tbx_stats, packets_rejected, C_INT64),
    AT(tbx_stats, mispredictions, C_INT64),
    {0},
};

static variant call_impair(tbx_client *client, const argument *given) {
    tbx_client_impair(client, given[0].number, given[1].number, given[2].number);
    return (variant){0};
}

static variant call_leave(tbx_client *client, const argument *given) {
    (void)given;
    tbx_client_leave(client);
    return (variant){0};
}

static variant call_suspend(tbx_client *client, const argument *given) {
    (void)given;
    tbx_client_suspend(client);
    return (variant){0};
}

static variant call_resume_key(tbx_client *client, const argument *given) {
    (void)given;
    return variant_of_text(tbx_client_resume_key(client));
}

static variant call_status(tbx_client *client, const argument *given) {
    (void)given;
    return variant_of_enum((int)tbx_client_status(client), STATUS);
}

static variant call_reason(tbx_client *client, const argument *given) {
    (void)given;
    return variant_of_text(tbx_client_reason(client));
}

static variant call_reason_code(tbx_client *client, const argument *given) {
    (void)given;
    return variant_of_text(tbx_client_reason_code(client));
}

static variant call_notice(tbx_client *client, const argument *given) {
    (void)given;
    return variant_of_text(tbx_client_notice(client));
}

static variant call_notice_code(tbx_client *client, const argument *given) {
    (void)given;
    return variant_of_text(tbx_client_notice_code(client));
}

static variant call_move(tbx_client *client, const argument *given) {
    tbx_client_move(client, given[0].number, given[1].number);
    return (variant){0};
}

static variant call_aim(tbx_client *client, const argument *given) {
    tbx_client_aim(client, given[0].number, given[1].number);
    return (variant){0};
}

static variant call_button(tbx_client *client, const argument *given) {
    return variant_of_flag(tbx_client_button(client, given[0].text, given[1].flag));
}

static variant call_update(tbx_client *client, const argument *given) {
    (void)given;
    return variant_of_enum((int)tbx_client_update(client), STATUS);
}

static variant call_match(tbx_client *client, const argument *given) {
    (void)given;
    return variant_of_struct(tbx_client_match(client), MATCH);
}

static variant call_entity(tbx_client *client, const argument *given) {
    return variant_of_struct(tbx_client_entity(client, given[0].size), ENTITY);
}

static variant call_find(tbx_client *client, const argument *given) {
    return variant_of_struct(tbx_client_find(client, given[0].uint32), ENTITY);
}

static variant call_wall(tbx_client *client, const argument *given) {
    return variant_of_struct(tbx_client_wall(client, given[0].size), WALL);
}

static variant call_shape(tbx_client *client, const argument *given) {
    return variant_of_struct(tbx_client_shape(client, given[0].size), SHAPE);
}

static variant call_team(tbx_client *client, const argument *given) {
    return variant_of_struct(tbx_client_team(client, given[0].size), TEAM);
}

static variant call_button_name(tbx_client *client, const argument *given) {
    return variant_of_text(tbx_client_button_name(client, given[0].size));
}

static variant call_listing(tbx_client *client, const argument *given) {
    return variant_of_struct(tbx_client_listing(client, given[0].size), LISTING);
}

static variant call_stats(tbx_client *client, const argument *given) {
    (void)given;
    return variant_of_struct(tbx_client_stats(client), STATS);
}

static variant call_misprediction(tbx_client *client, const argument *given) {
    (void)given;
    return variant_of_text(tbx_client_misprediction(client));
}

static variant call_controller_error(tbx_client *client, const argument *given) {
    (void)given;
    return variant_of_text(tbx_client_controller_error(client));
}

static variant call_level_version(tbx_client *client, const argument *given) {
    (void)given;
    return variant_of_whole(tbx_client_level_version(client));
}

static variant call_player(tbx_client *client, const argument *given) {
    return variant_of_struct(tbx_client_player(client, given[0].size), PLAYER);
}

static variant call_event(tbx_client *client, const argument *given) {
    return variant_of_struct(tbx_client_event(client, given[0].size), EVENT);
}

static variant call_pause(tbx_client *client, const argument *given) {
    return variant_of_flag(tbx_client_pause(client, given[0].flag));
}

static variant call_ready(tbx_client *client, const argument *given) {
    return variant_of_flag(tbx_client_ready(client, given[0].flag));
}

static variant call_follow(tbx_client *client, const argument *given) {
    return variant_of_flag(tbx_client_follow(client, given[0].uint32));
}

static variant call_send(tbx_client *client, const argument *given) {
    return variant_of_flag(tbx_client_send(client, given[0].text, given[1].data));
}

const method METHODS[] = {
    {"impair", call_impair, C_VOID, {{"latency_ms", C_DOUBLE}, {"jitter_ms", C_DOUBLE}, {"loss_percent", C_DOUBLE}}},
    {"leave", call_leave, C_VOID, {{0}}},
    {"suspend", call_suspend, C_VOID, {{0}}},
    {"resume_key", call_resume_key, C_TEXT, {{0}}},
    {"status", call_status, C_ENUM, {{0}}},
    {"reason", call_reason, C_TEXT, {{0}}},
    {"reason_code", call_reason_code, C_TEXT, {{0}}},
    {"notice", call_notice, C_TEXT, {{0}}},
    {"notice_code", call_notice_code, C_TEXT, {{0}}},
    {"move", call_move, C_VOID, {{"x", C_DOUBLE}, {"y", C_DOUBLE}}},
    {"aim", call_aim, C_VOID, {{"x", C_DOUBLE}, {"y", C_DOUBLE}}},
    {"button", call_button, C_BOOL, {{"name", C_TEXT}, {"down", C_BOOL}}},
    {"update", call_update, C_ENUM, {{0}}},
    {"match", call_match, C_STRUCT, {{0}}},
    {"entity", call_entity, C_STRUCT, {{"index", C_SIZE}}},
    {"find", call_find, C_STRUCT, {{"id", C_UINT32}}},
    {"wall", call_wall, C_STRUCT, {{"index", C_SIZE}}},
    {"shape", call_shape, C_STRUCT, {{"index", C_SIZE}}},
    {"team", call_team, C_STRUCT, {{"index", C_SIZE}}},
    {"button_name", call_button_name, C_TEXT, {{"index", C_SIZE}}},
    {"listing", call_listing, C_STRUCT, {{"index", C_SIZE}}},
    {"stats", call_stats, C_STRUCT, {{0}}},
    {"misprediction", call_misprediction, C_TEXT, {{0}}},
    {"controller_error", call_controller_error, C_TEXT, {{0}}},
    {"level_version", call_level_version, C_UINT32, {{0}}},
    {"player", call_player, C_STRUCT, {{"index", C_SIZE}}},
    {"event", call_event, C_STRUCT, {{"index", C_SIZE}}},
    {"pause", call_pause, C_BOOL, {{"paused", C_BOOL}}},
    {"ready", call_ready, C_BOOL, {{"ready", C_BOOL}}},
    {"follow", call_follow, C_BOOL, {{"player", C_UINT32}}},
    {"send", call_send, C_BOOL, {{"name", C_TEXT}, {"data", C_DATA}}},
    {0},
};
// END GENERATED
// clang-format on
