#include "wire/saved_value.h"

#include "text/printable.h"

#include <math.h>
#include <string.h>

bool tbx_is_saved_text(const char *text, size_t size) {
    return size == 0 || (!memchr(text, 0, size) && tbx_is_utf8(text, size));
}

static bool check_item(tbx_reader *reader, tbx_msgpack_item item, int depth, tbx_error *error) {
    if (item.type == TBX_MSGPACK_BINARY ||
        (item.type == TBX_MSGPACK_STRING &&
         !tbx_is_saved_text((const char *)item.bytes.data, item.bytes.size)))
        return TBX_FAIL(error, "saved: text must be UTF-8, with no zero byte");
    if (item.type == TBX_MSGPACK_REAL && !isfinite(item.real))
        return TBX_FAIL(error, "saved: a number must be finite");
    if (item.type < TBX_MSGPACK_ARRAY) return true;
    if (depth == TBX_MAX_SAVED_DEPTH)
        return TBX_FAIL(error, "saved: nested past the limit of %d tables", TBX_MAX_SAVED_DEPTH);
    bool is_map = item.type == TBX_MSGPACK_MAP;
    for (int64_t place = 0; place < item.whole * (is_map ? 2 : 1) && !reader->failed; place++) {
        tbx_msgpack_item inner = tbx_read_item(reader);
        reader->failed |= is_map && place % 2 == 0 && inner.type != TBX_MSGPACK_STRING;
        if (!check_item(reader, inner, depth + 1, error)) return false;
    }
    return true;
}

bool tbx_check_saved(tbx_span saved, tbx_error *error) {
    if (saved.size == 0) return true;
    if (saved.size > TBX_MAX_SAVED)
        return TBX_FAIL(error, "saved: past the limit of %d bytes, packed", TBX_MAX_SAVED);
    tbx_reader reader = tbx_reader_of(saved);
    tbx_msgpack_item head = tbx_read_item(&reader);
    if (head.type != TBX_MSGPACK_MAP) return TBX_FAIL(error, "saved: expected an object");
    return check_item(&reader, head, 0, error) &&
           (tbx_reader_done(&reader) || TBX_FAIL(error, "saved: the value is damaged"));
}
