#include "scenario_file/json.h"

void tbx_json_pack(json_t *value, tbx_writer *writer) {
    const char *key;
    size_t index;
    json_t *item;
    if (writer->overflowed) return; // which also bounds the depth
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        tbx_write_map(writer, json_object_size(value));
        json_object_foreach(value, key, item) {
            tbx_write_text(writer, key);
            tbx_json_pack(item, writer);
        }
        break;
    case JSON_ARRAY:
        tbx_write_array(writer, json_array_size(value));
        json_array_foreach(value, index, item) tbx_json_pack(item, writer);
        break;
    case JSON_STRING: tbx_write_string(writer, json_string_value(value), json_string_length(value)); break;
    case JSON_INTEGER: tbx_write_int(writer, json_integer_value(value)); break;
    case JSON_REAL: tbx_write_real(writer, json_real_value(value)); break;
    case JSON_NULL: tbx_write_nil(writer); break;
    default: tbx_write_bool(writer, json_is_true(value));
    }
}

bool tbx_saved_from_json(json_t *value, tbx_bytes *saved, tbx_error *error) {
    uint8_t buffer[TBX_MAX_SAVED];
    tbx_writer writer = TBX_WRITER(buffer);
    tbx_json_pack(value, &writer);
    if (writer.overflowed) return TBX_FAIL(error, "saved: past the limit of %d bytes, packed", TBX_MAX_SAVED);
    tbx_bytes_assign(saved, buffer, writer.size);
    return tbx_check_saved((tbx_span){buffer, writer.size}, error);
}

json_t *tbx_json_unpack(tbx_reader *reader) {
    tbx_msgpack_item head = tbx_read_item(reader);
    json_t *container = head.type == TBX_MSGPACK_ARRAY ? json_array()
                        : head.type == TBX_MSGPACK_MAP ? json_object()
                                                       : NULL;
    for (int64_t left = container ? head.whole : 0; left > 0; left--) {
        json_t *first = tbx_json_unpack(reader);
        if (head.type == TBX_MSGPACK_ARRAY)
            json_array_append(container, first);
        else
            json_object_set_new(container, json_string_value(first), tbx_json_unpack(reader));
        json_decref(first);
    }
    switch (head.type) {
    case TBX_MSGPACK_BOOL: return json_boolean(head.whole);
    case TBX_MSGPACK_INT: return json_integer(head.whole);
    case TBX_MSGPACK_REAL: return json_real(head.real);
    case TBX_MSGPACK_STRING: return json_stringn((const char *)head.bytes.data, head.bytes.size);
    default: return container ? container : json_null();
    }
}
