// What crosses between the core and JavaScript, beyond tickbox.h. Each client has an instance of the module
// to itself, so what is static here is that client's alone.
#ifndef TBX_WEB_BRIDGE_H
#define TBX_WEB_BRIDGE_H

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

TBX_API tbx_client *tbx_web_connect(const char *address, const char *name, const char *match, bool create,
                                    bool spectate, bool list, const tbx_data *options, double timeout);

// A number that changes whenever the walls may have.
TBX_API double tbx_web_stage(const tbx_client *client);

// ---- layout.c

// Tells JavaScript of each field that it may read, so that it holds no offset of its own.
TBX_API void tbx_web_describe(void);
TBX_IMPORT("field") void tbx_js_field(const char *record, const char *name, const char *type, size_t offset);

// ---- values.c

typedef struct {
    const char *type; // "nil", "bool", "number", "string", "array" or "map"
    double number;    // also a boolean, or a container's count
    const uint8_t *bytes;
    uint32_t size;
} tbx_web_token;

// Room for a string on its way in. It lasts until the next call.
TBX_API void *tbx_web_scratch(size_t size);

// Reads data a token at a time. Past its end, each is nil.
TBX_API bool tbx_web_read(const tbx_data *data); // false if it is empty
TBX_API const tbx_web_token *tbx_web_next(void);

// Writes data a token at a time. Data past the limit is one that no function accepts.
TBX_API void tbx_web_write(void);
TBX_API void tbx_web_put_nil(void);
TBX_API bool tbx_web_has_room(void);
TBX_API void tbx_web_put_bool(bool value);
TBX_API void tbx_web_put_number(double value);
TBX_API void tbx_web_put_string(const char *text, size_t size);
TBX_API void tbx_web_put_array(size_t count);
TBX_API void tbx_web_put_map(size_t pairs);
TBX_API const tbx_data *tbx_web_written(void);

TBX_API bool tbx_web_send(tbx_client *client, const char *name, const tbx_data *data);

#endif
