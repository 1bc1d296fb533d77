// Reading untrusted msgpack, a value at a time, with no allocation and no recursion. Anything unexpected
// sets a flag, to be checked once at the end; reads after that give zeros.
#ifndef TBX_WIRE_UNPACK_H
#define TBX_WIRE_UNPACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} tbx_span;

typedef struct {
    tbx_span rest;
    bool failed;
} tbx_reader;

typedef enum {
    TBX_TOKEN_NIL,
    TBX_TOKEN_BOOL,
    TBX_TOKEN_INT,
    TBX_TOKEN_REAL,
    TBX_TOKEN_STRING,
    TBX_TOKEN_BINARY,
    TBX_TOKEN_ARRAY,
    TBX_TOKEN_MAP,
} tbx_token_type;

typedef struct {
    tbx_token_type type;
    int64_t whole; // a boolean, an integer, or a container's count, which never exceeds the bytes left
    double real;
    tbx_span bytes;
} tbx_token;

static inline tbx_reader tbx_reader_of(tbx_span bytes) {
    return (tbx_reader){bytes, false};
}

// The next scalar, or the head of the next container.
tbx_token tbx_read_token(tbx_reader *reader);

bool tbx_read_bool(tbx_reader *reader);
int64_t tbx_read_int(tbx_reader *reader, int64_t lowest, int64_t highest);
tbx_span tbx_read_string(tbx_reader *reader);
tbx_span tbx_read_binary(tbx_reader *reader);
size_t tbx_read_array(tbx_reader *reader);
size_t tbx_read_map(tbx_reader *reader);

// Passes over `count` whole values, and returns their bytes.
tbx_span tbx_read_packed(tbx_reader *reader, size_t count);

// An array of numbers up to `limit` either way. Missing ones are zero; further items are passed over.
void tbx_read_ints(tbx_reader *reader, int64_t *values, size_t count, int64_t limit);

// Whether all was as expected, with nothing left over.
static inline bool tbx_reader_done(const tbx_reader *reader) {
    return !reader->failed && reader->rest.size == 0;
}

// The packed value of a key in a packed map; empty if there is none.
tbx_span tbx_find_value(tbx_span map, const char *key);

bool tbx_span_is(tbx_span span, const char *text);

#endif
