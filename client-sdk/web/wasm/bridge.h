// The calls between the core and JavaScript that tickbox.h does not have. Each client has its own instance of
// the module, so static variables are not shared between clients.
#ifndef TBX_WEB_BRIDGE_H
#define TBX_WEB_BRIDGE_H

#include "controller/controllers.h"
#include "tickbox.h"

#ifdef __wasm__
#define TBX_IMPORT(name) __attribute__((import_module("host"), import_name(name)))
#else
#define TBX_IMPORT(name)
#endif

// ---- transport.c

TBX_IMPORT("now") double tbx_js_now(void);
TBX_IMPORT("open") void tbx_js_open(void);
TBX_IMPORT("close") void tbx_js_close(bool tell_server);
TBX_IMPORT("send") void tbx_js_send(const uint8_t *message, size_t size, bool may_drop);
// Gives a tbx_arrival's type, or -1 for none. `size` is that of its bytes, which are copied only if they fit.
TBX_IMPORT("receive") int tbx_js_receive(uint8_t *buffer, size_t capacity, size_t *size);

// JavaScript fills in the options, and then connects.
TBX_API tbx_client_options *tbx_web_options(void);
TBX_API tbx_client *tbx_web_connect(void);

// ---- controllers.c: the functions of controllers.h, which JavaScript passes on to the Lua module

// Each gives this if the module trapped, now or before.
enum { TBX_JS_TRAPPED = 1 };

TBX_IMPORT("request_lua") tbx_lua_status tbx_js_request_lua(const char *version);
TBX_IMPORT("controllers_new") void *tbx_js_controllers_new(const tbx_controller_game *game, tbx_error *error);
TBX_IMPORT("controllers_free") void tbx_js_controllers_free(tbx_controllers *controllers);
TBX_IMPORT("controllers_renew_budget") void tbx_js_controllers_renew_budget(tbx_controllers *controllers);
TBX_IMPORT("controllers_run")
void *tbx_js_controllers_run(tbx_controllers *controllers, tbx_scene *scene, tbx_actors actors,
                             tbx_error *error);

// ---- layout.c

// Calls tbx_js_field for each field of each struct, so that JavaScript needs no offsets of its own.
TBX_API void tbx_web_describe(void);
TBX_IMPORT("field") void tbx_js_field(const char *record, const char *name, const char *type, size_t offset);

// ---- playback.c: core/playback.h, for the server's page

TBX_API tbx_client *tbx_web_playback(const char *code);
TBX_API bool tbx_web_playback_setup(const uint8_t *messages, size_t size);
TBX_API bool tbx_web_playback_rewind(double tick);
TBX_API void tbx_web_playback_load(const uint8_t *snapshots, size_t size);
TBX_API int tbx_web_playback_show(double time);

// ---- values.c

// A buffer for strings that JavaScript passes in. It lasts until the next call.
TBX_API void *tbx_web_scratch(size_t size);

// Starts to read data, and returns false if it is empty. Past its end, each item is nil.
TBX_API bool tbx_web_read(const tbx_data *data);
TBX_API const tbx_item *tbx_web_next(void);

// Starts to write data, an item at a time. If an item does not fit, every function refuses the data.
TBX_API const tbx_data *tbx_web_write(void);
TBX_API bool tbx_web_put(tbx_item_kind type, double number, const char *bytes, size_t size);

TBX_API void tbx_web_copy_data(tbx_data *target, const tbx_data *source);
TBX_API bool tbx_web_send(tbx_client *client, const char *name, const tbx_data *data);

#endif
