// A game's own data, to and from JavaScript, an item at a time. JavaScript cannot pass a struct by value.
#include "bridge.h"

#include "base/memory.h"
#include "wire/protocol.h"

static tbx_data unread, written;
static uint8_t buffer[TBX_MAX_CLIENT_DATA];

void *tbx_web_scratch(size_t size) {
    static tbx_bytes scratch;
    TBX_RESERVE(&scratch, size);
    return scratch.items;
}

bool tbx_web_read(const tbx_data *data) {
    unread = *data;
    return data->size > 0;
}

const tbx_item *tbx_web_next(void) {
    static tbx_item item;
    if (!tbx_data_next(&unread, &item)) item = (tbx_item){TBX_ITEM_NIL};
    return &item;
}

const tbx_data *tbx_web_write(void) {
    written = (tbx_data){buffer, 0};
    return &written;
}

bool tbx_web_put(tbx_item_kind type, double number, const char *bytes, size_t size) {
    if (!written.bytes) return false;
    tbx_item item = {type, number, bytes, size};
    tbx_data added = tbx_data_build(buffer + written.size, sizeof buffer - written.size, &item, 1);
    written = added.bytes ? (tbx_data){buffer, written.size + added.size} : added;
    return written.bytes != NULL;
}

void tbx_web_copy_data(tbx_data *target, const tbx_data *source) {
    *target = *source;
}

bool tbx_web_send(tbx_client *client, const char *name, const tbx_data *data) {
    return tbx_client_send(client, name, *data);
}
