#include "archive/archive.h"

#include "text/printable.h"
#include "wire/control.h"

#include <string.h>

enum { MAX_HEAD_BYTES = 9 };

static tbx_writer writer_for(tbx_archive *archive, size_t size) {
    TBX_RESERVE(archive->out, archive->out->count + MAX_HEAD_BYTES + size);
    return (tbx_writer){archive->out->items + archive->out->count, MAX_HEAD_BYTES + size};
}

int64_t tbx_archive_int(tbx_archive *archive, int64_t value, int64_t lowest, int64_t highest) {
    if (tbx_is_reading(archive)) {
        value = tbx_read_int(&archive->in, lowest, highest);
        return tbx_archive_failed(archive) ? (lowest <= 0 && highest >= 0 ? 0 : lowest) : value;
    }
    tbx_archive_check(archive, value >= lowest && value <= highest);
    tbx_writer writer = writer_for(archive, 0);
    tbx_write_int(&writer, value);
    archive->out->count += writer.size;
    return value;
}

// As its bits, so that a negative zero or a NaN comes back as it was.
double tbx_archive_real(tbx_archive *archive, double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    TBX_ARCHIVE_BITS(archive, bits);
    memcpy(&value, &bits, sizeof bits);
    return value;
}

size_t tbx_archive_count(tbx_archive *archive, size_t count, size_t most) {
    if (tbx_is_reading(archive) && archive->in.rest.size < most) most = archive->in.rest.size;
    return TBX_ARCHIVE(archive, count, 0, (int64_t)most);
}

tbx_span tbx_archive_span(tbx_archive *archive, tbx_span bytes, size_t most) {
    if (tbx_is_reading(archive)) {
        bytes = tbx_read_binary(&archive->in);
        return tbx_archive_check(archive, bytes.size <= most) ? bytes : (tbx_span){0};
    }
    tbx_archive_check(archive, bytes.size <= most);
    tbx_writer writer = writer_for(archive, bytes.size);
    tbx_write_binary(&writer, bytes.data, bytes.size);
    archive->out->count += writer.size;
    return bytes;
}

void tbx_archive_ref(tbx_archive *archive, tbx_ref *ref) {
    TBX_ARCHIVE(archive, ref->slot, 0, TBX_MAX_ENTITIES);
    TBX_ARCHIVE(archive, ref->id, 0, UINT32_MAX);
}

void tbx_archive_bytes(tbx_archive *archive, tbx_bytes *bytes, size_t most) {
    tbx_span span = tbx_archive_span(archive, (tbx_span){bytes->items, bytes->count}, most);
    if (tbx_is_reading(archive) && (span.size || bytes->count)) tbx_bytes_assign(bytes, span.data, span.size);
}

void tbx_archive_packed(tbx_archive *archive, tbx_bytes *bytes, size_t most) {
    tbx_archive_bytes(archive, bytes, most);
    if (!tbx_is_reading(archive) || bytes->count == 0) return;
    tbx_reader value = {{bytes->items, bytes->count}};
    tbx_read_packed(&value, 1);
    tbx_archive_check(archive, tbx_reader_done(&value));
}

void tbx_archive_block(tbx_archive *archive, void *bytes, size_t size) {
    tbx_span span = tbx_archive_span(archive, (tbx_span){bytes, size}, size);
    if (tbx_is_reading(archive) && tbx_archive_check(archive, span.size == size) && size)
        memcpy(bytes, span.data, size);
}

void tbx_archive_text(tbx_archive *archive, char *text, size_t capacity) {
    tbx_span span =
        tbx_archive_span(archive, tbx_span_of(tbx_is_reading(archive) ? NULL : text), capacity - 1);
    if (!tbx_is_reading(archive)) return;
    bool is_sound = tbx_archive_check(archive, tbx_is_printable((const char *)span.data, span.size));
    tbx_span_copy(text, capacity, is_sound ? span : (tbx_span){0});
}
