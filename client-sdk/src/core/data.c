// Reading and making a game's own data, for those with no msgpack library to hand.
#include "tickbox.h"
#include "wire/control.h"

static tbx_token token_at(tbx_data data, const char *key) {
    tbx_span packed = {data.bytes, data.bytes ? data.size : 0};
    tbx_reader reader = tbx_reader_of(key ? tbx_find_value(packed, key) : packed);
    return tbx_read_token(&reader);
}

double tbx_data_number(tbx_data data, const char *key, double fallback) {
    tbx_token token = token_at(data, key);
    if (token.type == TBX_TOKEN_INT || token.type == TBX_TOKEN_BOOL) return (double)token.whole;
    return token.type == TBX_TOKEN_REAL ? token.real : fallback;
}

const char *tbx_data_text(tbx_data data, const char *key, char *buffer, size_t capacity) {
    tbx_token token = token_at(data, key);
    if (token.type != TBX_TOKEN_STRING || capacity == 0) return NULL;
    tbx_span_copy(buffer, capacity, token.bytes);
    return buffer;
}

tbx_data tbx_data_pack(void *buffer, size_t capacity, const tbx_field *fields, size_t count) {
    tbx_writer writer = {buffer, capacity};
    tbx_write_map(&writer, count);
    for (size_t index = 0; index < count; index++) {
        double number = fields[index].number;
        tbx_write_text(&writer, fields[index].key);
        if (fields[index].text)
            tbx_write_text(&writer, fields[index].text);
        else if (number > -1e15 && number < 1e15 && number == (double)(int64_t)number)
            tbx_write_int(&writer, (int64_t)number);
        else
            tbx_write_real(&writer, number);
    }
    return writer.overflowed ? (tbx_data){NULL, SIZE_MAX} : (tbx_data){buffer, writer.size};
}
