// msgpack-c's stock unpacker allocates what a header asks for. Its parser is also a template that takes
// callbacks: these stop it after one item.
#include "wire/unpack.h"

#include <assert.h>
#include <msgpack/unpack_define.h>
#include <string.h>

#ifdef __GNUC__
#define TBX_ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define TBX_ALWAYS_INLINE inline
#endif

enum { AT_CONTAINER = -100 }; // what a callback returns to stop the parser at a container's header

static int whole(tbx_msgpack_item *item, tbx_msgpack_type type, int64_t value, int *unused) {
    *unused = 0;
    item->type = type;
    item->whole = value;
    return type >= TBX_MSGPACK_ARRAY ? AT_CONTAINER : 0;
}

static int real(tbx_msgpack_item *item, double value, int *unused) {
    *unused = 0;
    item->type = TBX_MSGPACK_REAL;
    item->real = value;
    return 0;
}

static int bytes(tbx_msgpack_item *item, tbx_msgpack_type type, const char *data, size_t size, int *unused) {
    *unused = 0;
    item->type = type;
    item->bytes = (tbx_span){(const uint8_t *)(size ? data : ""), size};
    return 0;
}

#define on_root(item) 0
#define on_nil(item, out) whole(item, TBX_MSGPACK_NIL, 0, out)
#define on_true(item, out) whole(item, TBX_MSGPACK_BOOL, 1, out)
#define on_false(item, out) whole(item, TBX_MSGPACK_BOOL, 0, out)
#define on_int64(item, value, out) whole(item, TBX_MSGPACK_INT, value, out)
#define on_int8 on_int64
#define on_int16 on_int64
#define on_int32 on_int64
#define on_uint8 on_int64
#define on_uint16 on_int64
#define on_uint32 on_int64
#define on_uint64(item, value, out)                         \
    ((value) > INT64_MAX ? real(item, (double)(value), out) \
                         : whole(item, TBX_MSGPACK_INT, (int64_t)(value), out))
#define on_float(item, value, out) real(item, value, out)
#define on_double on_float
#define on_str(item, base, data, size, out) bytes(item, TBX_MSGPACK_STRING, data, size, out)
#define on_bin(item, base, data, size, out) bytes(item, TBX_MSGPACK_BINARY, data, size, out)
#define on_ext(...) (-1)
#define on_array(item, count, out) whole(item, TBX_MSGPACK_ARRAY, count, out)
#define on_map(item, count, out) whole(item, TBX_MSGPACK_MAP, count, out)
#define on_array_item(...) (-1)
#define on_map_item(...) (-1)

#define MSGPACK_UNPACK_PARSE_ERROR (-1)
#define MSGPACK_UNPACK_NOMEM_ERROR (-2)
#define msgpack_unpack_struct(name) struct parser##name
#define msgpack_unpack_func(type, name) static TBX_ALWAYS_INLINE type parser##name
#define msgpack_unpack_callback(name) on##name
#define msgpack_unpack_object int
#define msgpack_unpack_user tbx_msgpack_item
#include <msgpack/unpack_template.h>

static tbx_msgpack_item fail(tbx_reader *reader) {
    reader->failed = true;
    reader->rest.size = 0;
    return (tbx_msgpack_item){0};
}

// Inlined into the readers of numbers and arrays, which are most of every packet, so that the parser's state
// and the item stay in registers.
static TBX_ALWAYS_INLINE tbx_msgpack_item next_item(tbx_reader *reader) {
    if (reader->rest.size == 0) return fail(reader);
    struct parser_context parser;
    parser.user = (tbx_msgpack_item){0};
    parser_init(&parser);
    size_t used = 0;
    int result = parser_execute(&parser, (const char *)reader->rest.data, reader->rest.size, &used);
    if (result != 1 && result != AT_CONTAINER) return fail(reader);
    // Stopped early, the parser is still on the header's last byte.
    used += result == AT_CONTAINER;
    reader->rest.data += used;
    reader->rest.size -= used;
    if (result == AT_CONTAINER && (uint64_t)parser.user.whole > reader->rest.size) return fail(reader);
    return parser.user;
}

tbx_msgpack_item tbx_read_item(tbx_reader *reader) {
    return next_item(reader);
}

static TBX_ALWAYS_INLINE tbx_msgpack_item expect(tbx_reader *reader, tbx_msgpack_type type) {
    tbx_msgpack_item item = next_item(reader);
    return item.type == type ? item : fail(reader);
}

bool tbx_read_bool(tbx_reader *reader) {
    return expect(reader, TBX_MSGPACK_BOOL).whole;
}
tbx_span tbx_read_string(tbx_reader *reader) {
    return expect(reader, TBX_MSGPACK_STRING).bytes;
}
tbx_span tbx_read_binary(tbx_reader *reader) {
    return expect(reader, TBX_MSGPACK_BINARY).bytes;
}
size_t tbx_read_array(tbx_reader *reader) {
    return (size_t)expect(reader, TBX_MSGPACK_ARRAY).whole;
}
size_t tbx_read_map(tbx_reader *reader) {
    return (size_t)expect(reader, TBX_MSGPACK_MAP).whole;
}

int64_t tbx_read_int(tbx_reader *reader, int64_t lowest, int64_t highest) {
    int64_t value = expect(reader, TBX_MSGPACK_INT).whole;
    return value >= lowest && value <= highest ? value : fail(reader).whole;
}

tbx_span tbx_read_packed(tbx_reader *reader, size_t count) {
    tbx_span start = reader->rest;
    for (uint64_t left = count; left > 0 && !reader->failed; left--) {
        tbx_msgpack_item item = tbx_read_item(reader);
        if (item.type == TBX_MSGPACK_ARRAY) left += item.whole;
        if (item.type == TBX_MSGPACK_MAP) left += 2 * item.whole;
    }
    return (tbx_span){start.data, reader->failed ? 0 : start.size - reader->rest.size};
}

void tbx_read_ints(tbx_reader *reader, int64_t *values, size_t count, int64_t limit) {
    size_t given = tbx_read_array(reader);
    for (size_t index = 0; index < count; index++)
        values[index] = index < given ? tbx_read_int(reader, -limit, limit) : 0;
    if (given > count) tbx_read_packed(reader, given - count);
}

bool tbx_span_is(tbx_span span, const char *text) {
    return span.size == strlen(text) && (span.size == 0 || memcmp(span.data, text, span.size) == 0);
}

tbx_span tbx_find_value(tbx_span map, const char *key) {
    tbx_reader reader = tbx_reader_of(map);
    for (size_t pairs = tbx_read_map(&reader); pairs > 0 && !reader.failed; pairs--) {
        tbx_reader name = tbx_reader_of(tbx_read_packed(&reader, 1));
        tbx_span value = tbx_read_packed(&reader, 1);
        if (tbx_span_is(tbx_read_string(&name), key) && !name.failed) return value;
    }
    return (tbx_span){0};
}
