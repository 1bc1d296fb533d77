#include "wire/pack.h"

#include <msgpack.h>
#include <string.h>

void tbx_write_packed(tbx_writer *writer, const void *data, size_t size) {
    if (size > writer->capacity - writer->size) writer->overflowed = true;
    if (writer->overflowed || size == 0) return;
    memcpy(writer->data + writer->size, data, size);
    writer->size += size;
}

static int append(void *writer, const char *data, size_t size) {
    tbx_write_packed(writer, data, size);
    return 0;
}

#define PACKER(writer) (&(msgpack_packer){writer, append})

void tbx_write_nil(tbx_writer *writer) {
    msgpack_pack_nil(PACKER(writer));
}

void tbx_write_bool(tbx_writer *writer, bool value) {
    (value ? msgpack_pack_true : msgpack_pack_false)(PACKER(writer));
}

void tbx_write_int(tbx_writer *writer, int64_t value) {
    msgpack_pack_int64(PACKER(writer), value);
}
void tbx_write_real(tbx_writer *writer, double value) {
    msgpack_pack_double(PACKER(writer), value);
}
void tbx_write_short_real(tbx_writer *writer, float value) {
    msgpack_pack_float(PACKER(writer), value);
}
void tbx_write_text(tbx_writer *writer, const char *text) {
    tbx_write_string(writer, text, strlen(text));
}

void tbx_write_string(tbx_writer *writer, const char *text, size_t size) {
    msgpack_pack_str(PACKER(writer), size);
    tbx_write_packed(writer, text, size);
}

void tbx_write_binary(tbx_writer *writer, const void *data, size_t size) {
    msgpack_pack_bin(PACKER(writer), size);
    tbx_write_packed(writer, data, size);
}

void tbx_write_array(tbx_writer *writer, size_t count) {
    msgpack_pack_array(PACKER(writer), count);
}
void tbx_write_map(tbx_writer *writer, size_t pairs) {
    msgpack_pack_map(PACKER(writer), pairs);
}

void tbx_write_ints(tbx_writer *writer, const int64_t *values, size_t count) {
    while (count > 0 && values[count - 1] == 0) count--;
    tbx_write_array(writer, count);
    for (size_t index = 0; index < count; index++) tbx_write_int(writer, values[index]);
}
