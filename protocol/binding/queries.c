// The arguments and the answers of `area`, `blocked` and `ray`.
#include "binding/binding.h"

#include "motion/wide.h"

static tbx_fixed coordinate(lua_State *lua, const char *name) {
    tbx_push_field(lua, 2, name);
    tbx_fixed value = tbx_check_coordinate(lua, -1, name);
    lua_pop(lua, 1);
    return value;
}

tbx_vec tbx_read_point(lua_State *lua, const char *x_name, const char *y_name) {
    tbx_fixed x = coordinate(lua, x_name);
    return tbx_xy(x, coordinate(lua, y_name));
}

tbx_filter tbx_read_filter(lua_State *lua) {
    tbx_filter filter = {.every_kind = !tbx_push_field(lua, 2, "kind")};
    if (!filter.every_kind) filter.kinds = tbx_check_kinds(lua, -1);
    if (tbx_push_field(lua, 2, "ignore_team")) filter.ignored_team = tbx_check_team(lua, -1);
    return filter;
}

tbx_fixed tbx_read_place(lua_State *lua, int table, tbx_axis axis, tbx_fixed size) {
    const char *centre = axis == TBX_X ? "cx" : "cy", *corner = centre + 1;
    bool by_corner = tbx_push_field(lua, table, corner), by_centre = tbx_push_field(lua, table, centre);
    if (by_corner == by_centre) tbx_raise(lua, "expected either %s or %s", corner, centre);
    tbx_fixed place =
        by_corner ? tbx_check_coordinate(lua, -2, corner) : tbx_check_coordinate(lua, -1, centre) - size / 2;
    lua_pop(lua, 2);
    return place;
}

static tbx_box read_box(lua_State *lua, tbx_vec size) {
    tbx_fixed x = tbx_read_place(lua, 2, TBX_X, size.x);
    tbx_vec at = tbx_xy(x, tbx_read_place(lua, 2, TBX_Y, size.y));
    return tbx_box_swept((tbx_box){at, at}, size);
}

tbx_shape tbx_read_area(lua_State *lua) {
    if (!tbx_push_field(lua, 2, "radius")) return (tbx_shape){read_box(lua, tbx_read_point(lua, "w", "h"))};
    tbx_fixed radius = tbx_check_number(lua, -1, "radius", &tbx_field_table[TBX_FIELD_radius]);
    if (tbx_push_field(lua, 2, "w") || tbx_push_field(lua, 2, "h"))
        tbx_raise(lua, "expected w and h, or radius, but not both");
    return (tbx_shape){tbx_box_grown(read_box(lua, tbx_xy(0, 0)), tbx_xy(radius, radius)), .round = true};
}

int tbx_answer_blocked(lua_State *lua, tbx_actors actors, uint32_t asker) {
    static const char *const keys[] = {"x", "y", "cx", "cy", "w", "h", "radius"};
    tbx_check_keys(lua, 2, keys, TBX_COUNT(keys));
    tbx_shape area = tbx_read_area(lua);
    tbx_scene *scene = tbx_script_of(lua)->scene;
    size_t work = scene->work;
    tbx_scene_refresh_solids(scene, actors, false);
    lua_pushboolean(lua, tbx_scene_is_blocked(scene, &area, asker));
    tbx_charge_world(lua, work);
    return 1;
}

void tbx_set_px(lua_State *lua, const char *name, tbx_fixed length) {
    tbx_push_px(lua, length);
    lua_setfield(lua, -2, name);
}

bool tbx_push_ray_hit(lua_State *lua, tbx_vec from, const tbx_ray_hit *hit) {
    if (!hit->hit) {
        lua_pushnil(lua);
        return false;
    }
    lua_createtable(lua, 0, 4);
    tbx_set_px(lua, "x", hit->at.x);
    tbx_set_px(lua, "y", hit->at.y);
    tbx_set_px(lua, "distance", tbx_length(tbx_sub(hit->at, from)));
    return true;
}

static int by_value(const void *a, const void *b) {
    return TBX_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

// Slot order would not do, because slots are reused.
void tbx_push_actors(lua_State *lua, tbx_actors actors, const tbx_indices *slots,
                     void (*push)(lua_State *lua, tbx_ref actor)) {
    size_t count = slots->count;
    tbx_sandbox_charge(lua, 5 * (int64_t)count);
    uint64_t *keys = lua_newuserdatauv(lua, count * sizeof *keys, 0);
    for (size_t index = 0; index < count; index++)
        keys[index] = (uint64_t)tbx_actor_at(actors, slots->items[index])->id << 32 | slots->items[index];
    qsort(keys, count, sizeof *keys, by_value);
    lua_createtable(lua, (int)count, 0);
    for (size_t index = 0; index < count; index++) {
        push(lua, (tbx_ref){(uint32_t)keys[index], (uint32_t)(keys[index] >> 32)});
        lua_rawseti(lua, -2, (lua_Integer)index + 1);
    }
}
