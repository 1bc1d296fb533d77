// msgpack-c's stock unpacker allocates what a header asks for. Its parser is also a template that takes
// callbacks: these stop it after one token.
#include "wire/unpack.h"

#include <assert.h>
#include <msgpack/unpack_define.h>
#include <string.h>

#ifdef __GNUC__
#define TBX_ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define TBX_ALWAYS_INLINE inline
#endif

enum { AT_CONTAINER = -100 }; // what a callback returns to stop the parser at a container's head

static int whole(tbx_token *token, tbx_token_type type, int64_t value, int *unused) {
    *unused = 0;
    token->type = type;
    token->whole = value;
    return type >= TBX_TOKEN_ARRAY ? AT_CONTAINER : 0;
}

static int real(tbx_token *token, double value, int *unused) {
    *unused = 0;
    token->type = TBX_TOKEN_REAL;
    token->real = value;
    return 0;
}

static int bytes(tbx_token *token, tbx_token_type type, const char *data, size_t size, int *unused) {
    *unused = 0;
    token->type = type;
    token->bytes = (tbx_span){(const uint8_t *)(size ? data : ""), size};
    return 0;
}

#define on_root(token) 0
#define on_nil(token, out) whole(token, TBX_TOKEN_NIL, 0, out)
#define on_true(token, out) whole(token, TBX_TOKEN_BOOL, 1, out)
#define on_false(token, out) whole(token, TBX_TOKEN_BOOL, 0, out)
#define on_int64(token, value, out) whole(token, TBX_TOKEN_INT, value, out)
#define on_int8 on_int64
#define on_int16 on_int64
#define on_int32 on_int64
#define on_uint8 on_int64
#define on_uint16 on_int64
#define on_uint32 on_int64
#define on_uint64(token, value, out)                         \
    ((value) > INT64_MAX ? real(token, (double)(value), out) \
                         : whole(token, TBX_TOKEN_INT, (int64_t)(value), out))
#define on_float(token, value, out) real(token, value, out)
#define on_double on_float
#define on_str(token, base, data, size, out) bytes(token, TBX_TOKEN_STRING, data, size, out)
#define on_bin(token, base, data, size, out) bytes(token, TBX_TOKEN_BINARY, data, size, out)
#define on_ext(...) (-1)
#define on_array(token, count, out) whole(token, TBX_TOKEN_ARRAY, count, out)
#define on_map(token, count, out) whole(token, TBX_TOKEN_MAP, count, out)
#define on_array_item(...) (-1)
#define on_map_item(...) (-1)

#define MSGPACK_UNPACK_PARSE_ERROR (-1)
#define MSGPACK_UNPACK_NOMEM_ERROR (-2)
#define msgpack_unpack_struct(name) struct parser##name
#define msgpack_unpack_func(type, name) static TBX_ALWAYS_INLINE type parser##name
#define msgpack_unpack_callback(name) on##name
#define msgpack_unpack_object int
#define msgpack_unpack_user tbx_token
#include <msgpack/unpack_template.h>

static tbx_token fail(tbx_reader *reader) {
    reader->failed = true;
    reader->rest.size = 0;
    return (tbx_token){0};
}

// Inlined into the readers of numbers and arrays, which are most of every packet, so that the parser's state
// and the token stay in registers.
static TBX_ALWAYS_INLINE tbx_token next_token(tbx_reader *reader) {
    if (reader->rest.size == 0) return fail(reader);
    struct parser_context parser;
    parser.user = (tbx_token){0};
    parser_init(&parser);
    size_t used = 0;
    int result = parser_execute(&parser, (const char *)reader->rest.data, reader->rest.size, &used);
    if (result != 1 && result != AT_CONTAINER) return fail(reader);
    // Stopped early, the parser is still on the head's last byte.
    used += result == AT_CONTAINER;
    reader->rest.data += used;
    reader->rest.size -= used;
    if (result == AT_CONTAINER && (uint64_t)parser.user.whole > reader->rest.size) return fail(reader);
    return parser.user;
}

tbx_token tbx_read_token(tbx_reader *reader) {
    return next_token(reader);
}

static TBX_ALWAYS_INLINE tbx_token expect(tbx_reader *reader, tbx_token_type type) {
    tbx_token token = next_token(reader);
    return token.type == type ? token : fail(reader);
}

bool tbx_read_bool(tbx_reader *reader) {
    return expect(reader, TBX_TOKEN_BOOL).whole;
}
tbx_span tbx_read_string(tbx_reader *reader) {
    return expect(reader, TBX_TOKEN_STRING).bytes;
}
tbx_span tbx_read_binary(tbx_reader *reader) {
    return expect(reader, TBX_TOKEN_BINARY).bytes;
}
size_t tbx_read_array(tbx_reader *reader) {
    return (size_t)expect(reader, TBX_TOKEN_ARRAY).whole;
}
size_t tbx_read_map(tbx_reader *reader) {
    return (size_t)expect(reader, TBX_TOKEN_MAP).whole;
}

int64_t tbx_read_int(tbx_reader *reader, int64_t lowest, int64_t highest) {
    int64_t value = expect(reader, TBX_TOKEN_INT).whole;
    return value >= lowest && value <= highest ? value : fail(reader).whole;
}

tbx_span tbx_read_packed(tbx_reader *reader, size_t count) {
    tbx_span start = reader->rest;
    for (uint64_t left = count; left > 0 && !reader->failed; left--) {
        tbx_token token = tbx_read_token(reader);
        if (token.type == TBX_TOKEN_ARRAY) left += token.whole;
        if (token.type == TBX_TOKEN_MAP) left += 2 * token.whole;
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
