// The rules' part of a checkpoint: the roots of their Lua state, and what the binding keeps beside it.
#include "rules/binding.h"
#include "sandbox/state.h"

static int archive_nothing(tbx_archive *archive, void *bytes, lua_State *lua) {
    (void)archive, (void)bytes, (void)lua;
    return 2;
}

// Checkpoints name a class by its place here, so new ones go at the end.
const tbx_image_class *const tbx_rule_classes[] = {
    &tbx_entity_class,
    &tbx_timer_class,
    &tbx_values_class,
    &(const tbx_image_class){TBX_MATCH_CLASS, 0, archive_nothing, "t"},
    &(const tbx_image_class){TBX_STATE_CLASS, 0, archive_nothing, "u"},
    &(const tbx_image_class){TBX_READ_ONLY_CLASS, 0, archive_nothing, "ts"},
    NULL,
};

static void archive_reference(lua_State *lua, tbx_image *image, int *reference, char type) {
    bool is_reading = tbx_is_reading(tbx_image_archive(image));
    lua_rawgeti(lua, LUA_REGISTRYINDEX, is_reading ? LUA_REFNIL : *reference);
    tbx_image_value(lua, image, type);
    if (is_reading)
        *reference = luaL_ref(lua, LUA_REGISTRYINDEX);
    else
        lua_pop(lua, 1);
}

// A handle whose entity has gone is made again if it is asked for, which it never is.
static void archive_handles(lua_State *lua, tbx_image *image) {
    const tbx_binding *binding = tbx_binding_of(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, binding->entities);
    for (size_t slot = 0; slot < binding->match->world.entities.count; slot++) {
        lua_rawgeti(lua, -1, (lua_Integer)slot + 1);
        tbx_image_value(lua, image, 'U');
        const tbx_ref *handle = lua_touserdata(lua, -1);
        tbx_archive_check(tbx_image_archive(image), !handle || handle->slot == slot);
        lua_rawseti(lua, -2, (lua_Integer)slot + 1);
    }
    lua_pop(lua, 1);
}

static void archive_roots(lua_State *lua, tbx_image *image) {
    tbx_binding *binding = tbx_binding_of(lua);
    tbx_archive *archive = tbx_image_archive(image);
    archive_reference(lua, image, &binding->definition, 't');
    archive_reference(lua, image, &binding->handle, '*');
    size_t hooks = tbx_archive_count(archive, TBX_HOOK_COUNT, TBX_HOOK_COUNT);
    for (size_t hook = 0; hook < TBX_HOOK_COUNT; hook++) {
        if (tbx_is_reading(archive)) binding->hooks[hook] = LUA_REFNIL;
        if (hook < hooks) archive_reference(lua, image, &binding->hooks[hook], '*');
    }
    for (int entering = 0; entering < 2; entering++)
        for (int state = 0; state < TBX_STATE_COUNT; state++)
            archive_reference(lua, image, &binding->state_hooks[entering][state], '*');
    lua_getfield(lua, LUA_REGISTRYINDEX, TBX_MODULE_RESULTS);
    tbx_image_value(lua, image, 't');
    lua_setfield(lua, LUA_REGISTRYINDEX, TBX_MODULE_RESULTS);
    archive_handles(lua, image);
    tbx_archive_timers(lua, image);
    tbx_archive_value_tables(lua, image);
}

bool tbx_archive_rules(tbx_archive *archive, tbx_match *match, tbx_error *error) {
    tbx_binding *binding = (tbx_binding *)match->rules;
    const tbx_game *game = match->game;
    TBX_ARCHIVE_FLAG(archive, binding->rules.reads_presses);
    TBX_ARCHIVE_FLAG(archive, binding->rules.reads_spawns);
    TBX_ARCHIVE_FLAG(archive, binding->rules.has_value_tables);
    TBX_ARCHIVE(archive, binding->timers_made, 0, TBX_ARCHIVE_LIMIT);
    tbx_image_options options = {tbx_rule_classes, {game->file, game->source}, &game->modules, archive_roots};
    return tbx_archive_image(archive, binding->sandbox, &options, error);
}

size_t tbx_rules_bytes(const tbx_match *match) {
    return match->rules ? ((const tbx_binding *)match->rules)->sandbox->heap.used_bytes : 0;
}
