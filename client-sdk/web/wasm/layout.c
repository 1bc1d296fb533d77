// Where each field of the SDK's structs lies, and its type, as the compiler has them. A test holds this list
// to tickbox.h and to index.d.ts.
#include "bridge.h"

#include "base/memory.h"

// A field of a type that is not here fails to compile. An enum counts as one of the integers.
// clang-format off
#define TYPE_OF(value) _Generic((value), bool: "bool", int32_t: "int32", uint32_t: "uint32", size_t: "uint32", \
                                int64_t: "int64", double: "double", const char *: "text", tbx_data: "data")
#define FIELD(record, name) {#record, #name, TYPE_OF((record){0}.name), offsetof(record, name)}
// clang-format on

#define MATCH(name) FIELD(tbx_match_info, name)
#define ENTITY(name) FIELD(tbx_entity_info, name)
#define WALL(name) FIELD(tbx_wall_info, name)
#define TEAM(name) FIELD(tbx_team_info, name)
#define EVENT(name) FIELD(tbx_event_info, name)
#define LISTING(name) FIELD(tbx_listing, name)
#define STAT(name) FIELD(tbx_stats, name)
#define ITEM(name) FIELD(tbx_item, name)

static const struct {
    const char *record, *name, *type;
    size_t offset;
} FIELDS[] = {
    // clang-format off
    MATCH(code), MATCH(game), MATCH(level), MATCH(x), MATCH(y), MATCH(w), MATCH(h), MATCH(view_w),
    MATCH(view_h), MATCH(tick_rate), MATCH(snapshot_rate), MATCH(tick), MATCH(state), MATCH(round),
    MATCH(players), MATCH(time), MATCH(time_left), MATCH(you), MATCH(leader), MATCH(waits_for_ready),
    MATCH(score), MATCH(winner), MATCH(winner_team), MATCH(all_won), MATCH(shared),
    MATCH(result_pending),

    ENTITY(id), ENTITY(tiled_id), ENTITY(owner), ENTITY(team), ENTITY(kind), ENTITY(name), ENTITY(x),
    ENTITY(y), ENTITY(w), ENTITY(h), ENTITY(vx), ENTITY(vy), ENTITY(facing_x), ENTITY(facing_y),
    ENTITY(server_x), ENTITY(server_y), ENTITY(score), ENTITY(health), ENTITY(max_health), ENTITY(color),
    ENTITY(priority), ENTITY(round), ENTITY(visible), ENTITY(solid), ENTITY(one_way), ENTITY(is_pickup),
    ENTITY(is_harmful), ENTITY(is_player), ENTITY(is_bot), ENTITY(is_you), ENTITY(alive), ENTITY(grounded),
    ENTITY(invulnerable), ENTITY(ready), ENTITY(away), ENTITY(can_jump), ENTITY(can_dash), ENTITY(shared),

    WALL(x), WALL(y), WALL(w), WALL(h), WALL(one_way), WALL(visible),

    TEAM(name), TEAM(score),

    EVENT(type), EVENT(tick), EVENT(entity), EVENT(other), EVENT(value), EVENT(x), EVENT(y), EVENT(name),
    EVENT(data),

    LISTING(code), LISTING(state), LISTING(players), LISTING(max_players), LISTING(bots), LISTING(spectators),

    STAT(round_trip_ms), STAT(input_latency_ms), STAT(delay_ms), STAT(snapshots), STAT(snapshots_missed),
    STAT(corrections), STAT(inputs_confirmed), STAT(inputs_late), STAT(bytes_received), STAT(bytes_sent),
    STAT(resumes), STAT(packets_rejected),

    ITEM(type), ITEM(number), ITEM(size),
    {"tbx_item", "bytes", "uint32", offsetof(tbx_item, bytes)}, // an address, since it has no terminator
    // clang-format on
};

void tbx_web_describe(void) {
    for (size_t index = 0; index < TBX_COUNT(FIELDS); index++)
        tbx_js_field(FIELDS[index].record, FIELDS[index].name, FIELDS[index].type, FIELDS[index].offset);
}
