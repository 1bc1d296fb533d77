#include "wire/control.h"

#include "base/memory.h"

#include <string.h>

const char *const tbx_state_names[TBX_STATE_COUNT] = {"lobby", "countdown", "playing", "paused", "game_over"};

#define TYPE_NAME(name, text) text,
static const char *const type_names[] = {"", TBX_CONTROL_TYPES(TYPE_NAME)};

typedef struct {
    const char *name;
    enum { INT, BOOL, STRING, BINARY, PACKED } form;
    size_t offset;
} control_key;

#define KEY(form, name) {#name, form, offsetof(tbx_control, name)},
static const control_key keys[] = {TBX_CONTROL_KEYS(KEY)};

static bool is_set(const control_key *key, const tbx_control *message) {
    const void *value = (const char *)message + key->offset;
    if (key->form == INT) return *(const int64_t *)value != 0;
    return key->form == BOOL ? *(const bool *)value : ((const tbx_span *)value)->size > 0;
}

static void write_value(tbx_writer *writer, const control_key *key, const void *value) {
    const tbx_span *span = value;
    switch (key->form) {
    case INT: tbx_write_int(writer, *(const int64_t *)value); break;
    case BOOL: tbx_write_bool(writer, *(const bool *)value); break;
    case STRING: tbx_write_string(writer, (const char *)span->data, span->size); break;
    case BINARY: tbx_write_binary(writer, span->data, span->size); break;
    case PACKED: tbx_write_packed(writer, span->data, span->size); break;
    }
}

void tbx_write_control(tbx_writer *writer, const tbx_control *message) {
    size_t pairs = 1;
    for (const control_key *key = keys; key < keys + TBX_COUNT(keys); key++) pairs += is_set(key, message);
    tbx_write_map(writer, pairs);
    tbx_write_text(writer, "type");
    tbx_write_text(writer, type_names[message->type]);
    for (const control_key *key = keys; key < keys + TBX_COUNT(keys); key++) {
        if (!is_set(key, message)) continue;
        tbx_write_text(writer, key->name);
        write_value(writer, key, (const char *)message + key->offset);
    }
}

static bool read_value(const control_key *key, tbx_span packed, void *value) {
    tbx_reader probe = tbx_reader_of(packed), reader = probe;
    if (tbx_read_item(&probe).type == TBX_MSGPACK_NIL) return true;
    switch (key->form) {
    case INT: *(int64_t *)value = tbx_read_int(&reader, 0, INT64_C(1) << 53); break;
    case BOOL: *(bool *)value = tbx_read_bool(&reader); break;
    case STRING: *(tbx_span *)value = tbx_read_string(&reader); break;
    case BINARY: *(tbx_span *)value = tbx_read_binary(&reader); break;
    case PACKED: *(tbx_span *)value = packed; break;
    }
    return !reader.failed;
}

static bool read_type(tbx_span packed, tbx_control *message) {
    tbx_reader reader = tbx_reader_of(packed);
    tbx_span name = tbx_read_string(&reader);
    for (size_t type = 0; type < TBX_COUNT(type_names); type++)
        if (tbx_span_is(name, type_names[type])) message->type = (tbx_control_type)type;
    return !reader.failed;
}

bool tbx_read_control(tbx_span bytes, tbx_control *message) {
    *message = (tbx_control){0};
    tbx_reader reader = tbx_reader_of(bytes);
    bool typed = false, sound = true;
    for (size_t pairs = tbx_read_map(&reader); pairs > 0 && !reader.failed; pairs--) {
        tbx_span name = tbx_read_string(&reader), value = tbx_read_packed(&reader, 1);
        if (tbx_span_is(name, "type")) typed = read_type(value, message);
        for (const control_key *key = keys; key < keys + TBX_COUNT(keys); key++)
            if (tbx_span_is(name, key->name)) sound &= read_value(key, value, (char *)message + key->offset);
    }
    return typed && tbx_reader_done(&reader) && (sound || message->type == TBX_MSG_UNKNOWN);
}

tbx_span tbx_span_of(const char *text) {
    return (tbx_span){(const uint8_t *)text, text ? strlen(text) : 0};
}

void tbx_span_copy(char *buffer, size_t capacity, tbx_span text) {
    size_t size = text.size < capacity ? text.size : capacity - 1;
    while (size > 0 && size < text.size && (text.data[size] & 0xc0) == 0x80) size--;
    if (size > 0) memcpy(buffer, text.data, size);
    buffer[size] = 0;
}
