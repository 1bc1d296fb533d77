// Loads the controllers, and calls them for a tick.
#include "controller/runtime.h"

#include "motion/steer.h"

enum { LOAD_INSTRUCTIONS = 4 * 1000 * 1000 };
#ifdef __wasm__
// A browser has only a wall clock, so a short limit would end prediction on a busy machine.
enum { CPU_NS = 0 };
#else
enum { CPU_NS = 250 * 1000 * 1000 }; // several times what ordinary code takes to spend the whole budget
#endif
enum { CALL_COST = 20 };
enum { BLOCK_BYTES = 512 << 10 };
enum { STACK_BYTES = 64 << 10 }; // a game may update its client on a thread with a small stack

tbx_lua_status tbx_request_lua(void) {
    return TBX_LUA_READY;
}

static void print_line(void *context, const char *line) {
    const tbx_controller_game *game = &((tbx_controllers *)context)->game;
    if (game->print) game->print(game->context, line);
}

static int keep(lua_State *lua) {
    return luaL_ref(lua, LUA_REGISTRYINDEX);
}

static void load_all(lua_State *lua, void *context) {
    tbx_controllers *self = context;
    tbx_open_pure_libraries(lua);
    tbx_open_actors(lua);
    self->state = keep(lua);
    self->self_handle = lua_touserdata(lua, -1);
    self->self = keep(lua);
    tbx_open_input(lua);
    self->input = keep(lua);
    tbx_open_world(lua);
    self->world = keep(lua);

    lua_newtable(lua);
    for (self->file = 0; self->file < self->game.files->count; self->file++) {
        tbx_load_pure_function(lua, &self->game.files->items[self->file]);
        lua_rawseti(lua, -2, (lua_Integer)self->file + 1);
    }
    self->functions = keep(lua);
}

// A budget can run out while no Lua is running. Such an error gets the first line of the latest function.
static bool run(tbx_controllers *self, void (*body)(lua_State *lua, void *argument), tbx_error *error) {
    if (tbx_sandbox_run(self->sandbox, body, self, error)) return true;
    if (self->file >= self->game.files->count) return false;
    const char *name = self->game.files->items[self->file].name;
    if (strncmp(error->text, name, strlen(name)) != 0 && !tbx_report_has_location(self->sandbox, error->text))
        tbx_error_set(error, "%s:%d: %s", name, self->line, error->text);
    return false;
}

tbx_controllers *tbx_controllers_new(const tbx_controller_game *game, tbx_error *error) {
    tbx_controllers *self = tbx_alloc(1, sizeof *self);
    self->game = *game;
    self->script.vocabulary = game->vocabulary;
    self->line = 1;
    self->sandbox = tbx_sandbox_new(&(tbx_sandbox_options){TBX_CONTROLLERS_MEMORY, 0, print_line, self,
                                                           STACK_BYTES, BLOCK_BYTES, CPU_NS});
    tbx_sandbox_allow(self->sandbox, LOAD_INSTRUCTIONS);
    if (!run(self, load_all, error)) {
        tbx_controllers_free(self);
        return NULL;
    }
    tbx_controllers_renew_budget(self);
    return self;
}

void tbx_controllers_free(tbx_controllers *controllers) {
    if (!controllers) return;
    tbx_sandbox_free(controllers->sandbox);
    tbx_grid_free(&controllers->known);
    free(controllers->effects.resizes.items);
    free(controllers->effects.events.items);
    free(controllers->effects.spawns.items);
    free(controllers->bytecode.items);
    free(controllers->found.items);
    free(controllers);
}

bool tbx_controllers_required(const tbx_controllers *controllers, const tbx_source_file *module) {
    return tbx_sandbox_has_loaded(controllers->sandbox, module->name);
}

void tbx_controllers_renew_budget(tbx_controllers *controllers) {
    tbx_sandbox_allow(controllers->sandbox, TBX_CONTROLLERS_INSTRUCTIONS);
}

// The stack of a run.
enum { FUNCTIONS = 1, SELF, INPUT, WORLD, FUNCTION };

static void choose_function(lua_State *lua, tbx_controllers *self, size_t file) {
    if (lua_gettop(lua) == FUNCTION && file == self->file) return;
    lua_settop(lua, WORLD);
    lua_rawgeti(lua, FUNCTIONS, (lua_Integer)file + 1);
    lua_Debug function;
    lua_pushvalue(lua, FUNCTION);
    lua_getinfo(lua, ">S", &function);
    self->file = file;
    self->line = function.linedefined;
}

static void steer(tbx_controllers *self, tbx_actor *actor) {
    const tbx_input *input = tbx_actor_input(actor);
    self->was_held = (uint32_t)actor->body.held;
    if (!actor->fields->path) tbx_steer(&actor->body, actor->fields, input, self->script.scene->max_speed);
    tbx_note_held(&actor->body, actor->fields, input);
    actor->body.steered = !actor->fields->path;
}

// A call's own budget is checked after it, so that a controller that passes on the server, among few others,
// cannot fail in a client that replays many ticks. The shared budget stops one that never returns.
static void call_for(lua_State *lua, tbx_controllers *self, tbx_actor *actor, uint32_t slot) {
    choose_function(lua, self, actor->fields->controller - 1U);
    steer(self, actor);
    self->actor = actor;
    self->height = actor->fields->h;
    *self->self_handle = (tbx_ref){slot, actor->id};

    tbx_sandbox_charge(lua, CALL_COST);
    int64_t work_before = tbx_sandbox_work_left(self->sandbox);
    lua_pushvalue(lua, FUNCTION);
    for (int argument = SELF; argument <= WORLD; argument++) lua_pushvalue(lua, argument);
    lua_call(lua, WORLD - SELF + 1, 0);
    if (work_before - tbx_sandbox_work_left(self->sandbox) > TBX_CONTROLLER_INSTRUCTIONS)
        tbx_raise(lua, "the work budget of %d instructions for one call of a controller is spent",
                  TBX_CONTROLLER_INSTRUCTIONS);
    if (self->height != actor->fields->h)
        TBX_PUSH(&self->effects.resizes, (tbx_controller_resize){slot, self->height});
}

static void call_all(lua_State *lua, void *context) {
    tbx_controllers *self = context;
    const int kept[] = {self->functions, self->self, self->input, self->world};
    for (size_t index = 0; index < TBX_COUNT(kept); index++) lua_rawgeti(lua, LUA_REGISTRYINDEX, kept[index]);
    for (uint32_t slot = 0; slot < self->actors.count; slot++) {
        tbx_actor *actor = tbx_actor_at(self->actors, slot);
        if (actor->runs_controller && actor->life == TBX_LIFE_ALIVE) call_for(lua, self, actor, slot);
    }
}

const tbx_controller_effects *tbx_controllers_run(tbx_controllers *controllers, tbx_scene *scene,
                                                  tbx_actors actors, tbx_error *error) {
    tbx_controller_effects *effects = &controllers->effects;
    effects->resizes.count = effects->events.count = effects->spawns.count = 0;
    controllers->script.scene = scene;
    controllers->actors = actors;
    controllers->known_is_fresh = false;
    bool succeeded = run(controllers, call_all, error);
    effects->total_ns = tbx_sandbox_time_ns(controllers->sandbox);
    return succeeded ? effects : NULL;
}
