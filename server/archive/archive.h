// Writes state as a run of msgpack values, or reads it back. One function per struct does both, so the two
// cannot disagree. Every number has a range. A value outside it fails the archive, whichever way it is going,
// and reads after a failure give zero, or the bottom of a range that lacks it.
#ifndef TBX_ARCHIVE_ARCHIVE_H
#define TBX_ARCHIVE_ARCHIVE_H

#include "base/memory.h"
#include "wire/unpack.h"
#include "world/world.h"

// Set `out` to write, or else `in`.
typedef struct {
    tbx_bytes *out;
    tbx_reader in;
} tbx_archive;

// Far past any tick or count, and far from overflow.
#define TBX_ARCHIVE_LIMIT (INT64_C(1) << 52)

static inline bool tbx_is_reading(const tbx_archive *archive) {
    return !archive->out;
}

static inline bool tbx_archive_failed(const tbx_archive *archive) {
    return archive->in.failed;
}

// Fails the archive unless `holds`. Returns whether all is well so far.
static inline bool tbx_archive_check(tbx_archive *archive, bool holds) {
    return !(archive->in.failed |= !holds);
}

// These return the value that was written or read.
int64_t tbx_archive_int(tbx_archive *archive, int64_t value, int64_t lowest, int64_t highest);
double tbx_archive_real(tbx_archive *archive, double value);
size_t tbx_archive_count(tbx_archive *archive, size_t count, size_t most); // of items of a byte or more
tbx_span tbx_archive_span(tbx_archive *archive, tbx_span bytes, size_t most);

#define TBX_ARCHIVE(archive, value, lowest, highest) \
    ((value) = (__typeof__(value))tbx_archive_int(archive, (int64_t)(value), lowest, highest))
#define TBX_ARCHIVE_FLAG(archive, value) TBX_ARCHIVE(archive, value, 0, 1)
#define TBX_ARCHIVE_BITS(archive, value) TBX_ARCHIVE(archive, value, INT64_MIN, INT64_MAX)
#define TBX_ARCHIVE_NUMBER(archive, value) TBX_ARCHIVE(archive, value, -TBX_ARCHIVE_LIMIT, TBX_ARCHIVE_LIMIT)

// Gives an array its count. The caller then archives each item.
#define TBX_ARCHIVE_COUNT(archive, array, most)                                   \
    do {                                                                          \
        size_t archived_count = tbx_archive_count(archive, (array)->count, most); \
        if (archived_count != (array)->count) TBX_RESIZE(array, archived_count);  \
    } while (0)

void tbx_archive_ref(tbx_archive *archive, tbx_ref *ref);
void tbx_archive_bytes(tbx_archive *archive, tbx_bytes *bytes, size_t most);
void tbx_archive_packed(tbx_archive *archive, tbx_bytes *bytes, size_t most); // one msgpack value, or none
void tbx_archive_block(tbx_archive *archive, void *bytes, size_t size);       // of just that size
void tbx_archive_text(tbx_archive *archive, char *text, size_t capacity);     // printable
#define TBX_ARCHIVE_TEXT(archive, text) tbx_archive_text(archive, text, sizeof(text))

#endif
