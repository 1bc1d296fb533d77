// Writing msgpack into a fixed buffer. Running out of room sets a flag, to be checked once at the end.
#ifndef TBX_WIRE_PACK_H
#define TBX_WIRE_PACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *data;
    size_t capacity, size;
    bool overflowed;
} tbx_writer;

#define TBX_WRITER(buffer) ((tbx_writer){buffer, sizeof(buffer), 0, false})

void tbx_write_nil(tbx_writer *writer);
void tbx_write_bool(tbx_writer *writer, bool value);
void tbx_write_int(tbx_writer *writer, int64_t value);
void tbx_write_real(tbx_writer *writer, double value);
void tbx_write_short_real(tbx_writer *writer, float value);
void tbx_write_text(tbx_writer *writer, const char *text);
void tbx_write_string(tbx_writer *writer, const char *text, size_t size);
void tbx_write_binary(tbx_writer *writer, const void *data, size_t size);
void tbx_write_array(tbx_writer *writer, size_t count);
void tbx_write_map(tbx_writer *writer, size_t pairs);

// Appends bytes that are already msgpack.
void tbx_write_packed(tbx_writer *writer, const void *data, size_t size);

// Writes an array of integers, without its trailing zeros.
void tbx_write_ints(tbx_writer *writer, const int64_t *values, size_t count);

// Discards everything written past `size`, and clears the overflow flag.
static inline void tbx_writer_rewind(tbx_writer *writer, size_t size) {
    writer->size = size;
    writer->overflowed = false;
}

#endif
