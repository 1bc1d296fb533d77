// `entity:chase`, `entity:go_to` and `match:route`.
#include "rules/binding.h"

enum { INSTRUCTIONS_A_CELL = 3 };

static void check_can_navigate(lua_State *lua, const tbx_entity *entity) {
    const tbx_kind *kind = &tbx_match_of(lua)->game->kinds.items[entity->kind];
    tbx_sandbox_charge(lua, 8);
    if (entity->fields->gravity || entity->fields->path)
        tbx_raise(lua, "a %s cannot find its own way, since it has %s", kind->name,
                  entity->fields->path ? "a path" : "gravity");
    if (!entity->fields->speed && !kind->fields.speed && !entity->navigator)
        tbx_raise(lua, "a %s needs a `speed` to find its own way", kind->name);
}

int tbx_lua_chase(lua_State *lua) {
    tbx_entity *entity = tbx_check_entity(lua, 1), *target = tbx_optional_entity(lua, 2);
    if (target == entity) tbx_raise(lua, "an entity cannot chase itself");
    if (target) {
        check_can_navigate(lua, entity);
        tbx_navigate(&tbx_match_of(lua)->world, entity, target, tbx_xy(0, 0), false);
    } else {
        tbx_navigation_cancel(entity);
    }
    return 0;
}

int tbx_lua_go_to(lua_State *lua) {
    tbx_entity *entity = tbx_check_entity(lua, 1);
    if (lua_toboolean(lua, 2)) {
        tbx_fixed x = tbx_check_coordinate(lua, 2, "x"), y = tbx_check_coordinate(lua, 3, "y");
        check_can_navigate(lua, entity);
        tbx_navigate(&tbx_match_of(lua)->world, entity, NULL, tbx_xy(x, y), false);
    } else {
        tbx_navigation_cancel(entity);
    }
    return 0;
}

// The script pays for the search. The mesh is the match's work, since whoever asks first happens to build it.
int tbx_lua_route(lua_State *lua) {
    static const char *const keys[] = {"x", "y", "to_x", "to_y", "w", "h"};
    tbx_match *match = tbx_check_match(lua);
    tbx_navigation *navigation = &match->navigation;
    tbx_check_keys(lua, 2, keys, TBX_COUNT(keys));
    tbx_vec from = tbx_read_point(lua, "x", "y"), to = tbx_read_point(lua, "to_x", "to_y"),
            size = tbx_read_point(lua, "w", "h");
    if (size.x <= 0 || size.y <= 0) tbx_raise(lua, "expected w and h above zero");

    size_t searched = navigation->pathfinder.searched;
    bool found = tbx_find_route(navigation, &match->world, tbx_box_at(from, size), to);
    if (tbx_scene_is_overworked(&match->world.scene))
        tbx_raise(lua, "finding routes is past the limit of 50 million collision checks a tick");
    tbx_sandbox_charge(lua, (int64_t)(INSTRUCTIONS_A_CELL * (navigation->pathfinder.searched - searched) +
                                      10 * navigation->route.count));
    if (!found) {
        lua_pushnil(lua);
        return 1;
    }
    lua_createtable(lua, (int)navigation->route.count, 0);
    for (size_t index = 0; index < navigation->route.count; index++) {
        lua_createtable(lua, 0, 2);
        tbx_set_px(lua, "x", navigation->route.items[index].x);
        tbx_set_px(lua, "y", navigation->route.items[index].y);
        lua_rawseti(lua, -2, (lua_Integer)index + 1);
    }
    return 1;
}
