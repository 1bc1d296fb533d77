// Reads and writes a game's own data, for programs that have no msgpack library.
#include "tickbox.h"
#include "wire/control.h"

static tbx_msgpack_item item_at(tbx_data data, const char *key) {
    tbx_span packed = {data.bytes, data.bytes ? data.size : 0};
    tbx_reader reader = tbx_reader_of(key ? tbx_find_value(packed, key) : packed);
    return tbx_read_item(&reader);
}

double tbx_data_number(tbx_data data, const char *key, double fallback) {
    tbx_msgpack_item next = item_at(data, key);
    if (next.type == TBX_MSGPACK_INT || next.type == TBX_MSGPACK_BOOL) return (double)next.whole;
    return next.type == TBX_MSGPACK_REAL ? next.real : fallback;
}

const char *tbx_data_text(tbx_data data, const char *key, char *buffer, size_t capacity) {
    tbx_msgpack_item next = item_at(data, key);
    if (next.type != TBX_MSGPACK_STRING || capacity == 0) return NULL;
    tbx_span_copy(buffer, capacity, next.bytes);
    return buffer;
}

bool tbx_data_next(tbx_data *rest, tbx_item *item) {
    static const tbx_item_kind KINDS[] = {
        [TBX_MSGPACK_NIL] = TBX_ITEM_NIL,     [TBX_MSGPACK_BOOL] = TBX_ITEM_BOOL,
        [TBX_MSGPACK_INT] = TBX_ITEM_NUMBER,  [TBX_MSGPACK_REAL] = TBX_ITEM_NUMBER,
        [TBX_MSGPACK_STRING] = TBX_ITEM_TEXT, [TBX_MSGPACK_BINARY] = TBX_ITEM_BYTES,
        [TBX_MSGPACK_ARRAY] = TBX_ITEM_LIST,  [TBX_MSGPACK_MAP] = TBX_ITEM_MAP,
    };
    tbx_reader reader = tbx_reader_of((tbx_span){rest->bytes, rest->bytes ? rest->size : 0});
    tbx_msgpack_item next = tbx_read_item(&reader);
    *rest = (tbx_data){reader.rest.data, reader.rest.size};
    *item = (tbx_item){KINDS[next.type], .bytes = (const char *)next.bytes.data, .size = next.bytes.size};
    if (item->type == TBX_ITEM_LIST || item->type == TBX_ITEM_MAP)
        item->size = (size_t)next.whole;
    else
        item->number = next.type == TBX_MSGPACK_REAL ? next.real : (double)next.whole;
    return !reader.failed;
}

// A whole number reaches the rules as an integer.
static void write_number(tbx_writer *writer, double number) {
    if (number > -1e15 && number < 1e15 && number == (double)(int64_t)number)
        tbx_write_int(writer, (int64_t)number);
    else
        tbx_write_real(writer, number);
}

static void write_item(tbx_writer *writer, const tbx_item *item) {
    switch (item->type) {
    case TBX_ITEM_BOOL: tbx_write_bool(writer, item->number != 0); break;
    case TBX_ITEM_NUMBER: write_number(writer, item->number); break;
    case TBX_ITEM_TEXT: tbx_write_string(writer, item->bytes, item->size); break;
    case TBX_ITEM_BYTES: tbx_write_binary(writer, item->bytes, item->size); break;
    case TBX_ITEM_LIST: tbx_write_array(writer, item->size); break;
    case TBX_ITEM_MAP: tbx_write_map(writer, item->size); break;
    default: tbx_write_nil(writer);
    }
}

static tbx_data finish(const tbx_writer *writer) {
    return writer->overflowed ? (tbx_data){NULL, SIZE_MAX} : (tbx_data){writer->data, writer->size};
}

tbx_data tbx_data_build(void *buffer, size_t capacity, const tbx_item *items, size_t count) {
    tbx_writer writer = {buffer, capacity};
    for (size_t index = 0; index < count; index++) write_item(&writer, &items[index]);
    return finish(&writer);
}

tbx_data tbx_data_pack(void *buffer, size_t capacity, const tbx_field *fields, size_t count) {
    tbx_writer writer = {buffer, capacity};
    tbx_write_map(&writer, count);
    for (size_t index = 0; index < count; index++) {
        tbx_write_text(&writer, fields[index].key);
        if (fields[index].text)
            tbx_write_text(&writer, fields[index].text);
        else
            write_number(&writer, fields[index].number);
    }
    return finish(&writer);
}
