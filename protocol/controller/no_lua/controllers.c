// controllers.h for an SDK that was built without Lua. Its clients play such games unpredicted.
#include "controller/controllers.h"

tbx_lua_status tbx_request_lua(void) {
    return TBX_LUA_MISSING;
}

tbx_controllers *tbx_controllers_new(const tbx_controller_game *game, tbx_error *error) {
    (void)game;
    tbx_error_set(error, "this SDK was built without Lua");
    return NULL;
}

// With no controllers to pass, the rest have nothing to do.

void tbx_controllers_free(tbx_controllers *controllers) {
    (void)controllers;
}

void tbx_controllers_renew_budget(tbx_controllers *controllers) {
    (void)controllers;
}

const tbx_controller_effects *tbx_controllers_run(tbx_controllers *controllers, tbx_scene *scene,
                                                  tbx_actors actors, tbx_error *error) {
    (void)controllers, (void)scene, (void)actors, (void)error;
    return NULL;
}
