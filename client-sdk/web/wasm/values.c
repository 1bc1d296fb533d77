// A game's own data, to and from JavaScript, through the protocol's reader and writer.
#include "bridge.h"

#include "base/memory.h"
#include "wire/pack.h"
#include "wire/protocol.h"
#include "wire/unpack.h"

static tbx_reader reader;
static tbx_writer writer;

void *tbx_web_scratch(size_t size) {
    static tbx_bytes scratch;
    TBX_RESERVE(&scratch, size);
    return scratch.items;
}

bool tbx_web_read(const tbx_data *data) {
    reader = tbx_reader_of((tbx_span){data->bytes, data->size});
    return data->size > 0;
}

const tbx_web_token *tbx_web_next(void) {
    static const char *const types[] = {
        [TBX_TOKEN_NIL] = "nil",     [TBX_TOKEN_BOOL] = "bool",     [TBX_TOKEN_INT] = "number",
        [TBX_TOKEN_REAL] = "number", [TBX_TOKEN_STRING] = "string", [TBX_TOKEN_BINARY] = "string",
        [TBX_TOKEN_ARRAY] = "array", [TBX_TOKEN_MAP] = "map"};
    static tbx_web_token next;
    tbx_token token = tbx_read_token(&reader);
    next = (tbx_web_token){types[token.type], token.type == TBX_TOKEN_REAL ? token.real : (double)token.whole,
                           token.bytes.data, (uint32_t)token.bytes.size};
    return &next;
}

void tbx_web_write(void) {
    static uint8_t buffer[TBX_MAX_CLIENT_DATA];
    writer = TBX_WRITER(buffer);
}

bool tbx_web_has_room(void) {
    return !writer.overflowed;
}

void tbx_web_put_nil(void) {
    tbx_write_nil(&writer);
}

void tbx_web_put_bool(bool value) {
    tbx_write_bool(&writer, value);
}

void tbx_web_put_number(double value) {
    if (value > -0x1p53 && value < 0x1p53 && value == (double)(int64_t)value)
        tbx_write_int(&writer, (int64_t)value);
    else
        tbx_write_real(&writer, value);
}

void tbx_web_put_string(const char *text, size_t size) {
    tbx_write_string(&writer, text, size);
}

void tbx_web_put_array(size_t count) {
    tbx_write_array(&writer, count);
}

void tbx_web_put_map(size_t pairs) {
    tbx_write_map(&writer, pairs);
}

const tbx_data *tbx_web_written(void) {
    static tbx_data data;
    data = writer.overflowed ? (tbx_data){NULL, SIZE_MAX} : (tbx_data){writer.data, writer.size};
    return &data;
}

bool tbx_web_send(tbx_client *client, const char *name, const tbx_data *data) {
    return tbx_client_send(client, name, *data);
}
