// controllers.h for the core's module. The controllers themselves are in the Lua module, which src/lua.js
// loads.
#include "bridge.h"

static void *unless_trapped(void *result, tbx_error *error) {
    if ((uintptr_t)result != TBX_JS_TRAPPED) return result;
    tbx_error_set(error, "Lua's WebAssembly module failed");
    return NULL;
}

tbx_lua_status tbx_request_lua(void) {
    return tbx_js_request_lua(TBX_VERSION);
}

tbx_controllers *tbx_controllers_new(const tbx_controller_game *game, tbx_error *error) {
    return unless_trapped(tbx_js_controllers_new(game, error), error);
}

void tbx_controllers_free(tbx_controllers *controllers) {
    if (controllers) tbx_js_controllers_free(controllers);
}

void tbx_controllers_renew_budget(tbx_controllers *controllers) {
    tbx_js_controllers_renew_budget(controllers);
}

const tbx_controller_effects *tbx_controllers_run(tbx_controllers *controllers, tbx_scene *scene,
                                                  tbx_actors actors, tbx_error *error) {
    return unless_trapped(tbx_js_controllers_run(controllers, scene, actors, error), error);
}

_Static_assert(TBX_LUA_READY == 0 && TBX_LUA_LOADING == 1 && TBX_LUA_MISSING == 2 && TBX_JS_TRAPPED == 1,
               "lua.js has these numbers");
