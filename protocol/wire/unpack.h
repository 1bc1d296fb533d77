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
    TBX_MSGPACK_NIL,
    TBX_MSGPACK_BOOL,
    TBX_MSGPACK_INT,
    TBX_MSGPACK_REAL,
    TBX_MSGPACK_STRING,
    TBX_MSGPACK_BINARY,
    TBX_MSGPACK_ARRAY,
    TBX_MSGPACK_MAP,
} tbx_msgpack_type;

typedef struct {
    tbx_msgpack_type type;
    int64_t whole; // a boolean, an integer, or a container's count, which never exceeds the bytes left
    double real;
    tbx_span bytes;
} tbx_msgpack_item;

static inline tbx_reader tbx_reader_of(tbx_span bytes) {
    return (tbx_reader){bytes, false};
}

// The next scalar, or the header of the next container.
tbx_msgpack_item tbx_read_item(tbx_reader *reader);

bool tbx_read_bool(tbx_reader *reader);
int64_t tbx_read_int(tbx_reader *reader, int64_t lowest, int64_t highest);
tbx_span tbx_read_string(tbx_reader *reader);
tbx_span tbx_read_binary(tbx_reader *reader);
size_t tbx_read_array(tbx_reader *reader);
size_t tbx_read_map(tbx_reader *reader);

// Skips `count` complete values, and returns their bytes.
tbx_span tbx_read_packed(tbx_reader *reader, size_t count);

// Reads an array of integers from -limit to limit. Missing ones are zero, and extra ones are skipped.
void tbx_read_ints(tbx_reader *reader, int64_t *values, size_t count, int64_t limit);

// Whether every read succeeded and no bytes are left.
static inline bool tbx_reader_done(const tbx_reader *reader) {
    return !reader->failed && reader->rest.size == 0;
}

// The packed value of a key in a packed map; empty if there is none.
tbx_span tbx_find_value(tbx_span map, const char *key);

bool tbx_span_is(tbx_span span, const char *text);

#endif
