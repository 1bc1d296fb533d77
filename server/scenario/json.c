#include "scenario/json.h"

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

json_t *tbx_json_unpack(tbx_reader *reader) {
    tbx_token token = tbx_read_token(reader);
    json_t *container = token.type == TBX_TOKEN_ARRAY ? json_array()
                        : token.type == TBX_TOKEN_MAP ? json_object()
                                                      : NULL;
    for (int64_t left = container ? token.whole : 0; left > 0; left--) {
        json_t *first = tbx_json_unpack(reader);
        if (token.type == TBX_TOKEN_ARRAY)
            json_array_append(container, first);
        else
            json_object_set_new(container, json_string_value(first), tbx_json_unpack(reader));
        json_decref(first);
    }
    switch (token.type) {
    case TBX_TOKEN_BOOL: return json_boolean(token.whole);
    case TBX_TOKEN_INT: return json_integer(token.whole);
    case TBX_TOKEN_REAL: return json_real(token.real);
    case TBX_TOKEN_STRING: return json_stringn((const char *)token.bytes.data, token.bytes.size);
    default: return container ? container : json_null();
    }
}
