// Decodes tile data from lists, CSV and base64, compressed or not. The output never exceeds the layer's size.
#include "game/tiled/gids.h"

#include <math.h>
#include <sodium.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define SPACES " \t\r\n"

static bool check_count(const tbx_node *block, size_t found, size_t count) {
    return found == count ||
           tbx_report_fail(block, "\"data\": expected %zu cells (width by height), found %zu", count, found);
}

static bool refuse_cell(const tbx_node *block, size_t index) {
    return tbx_report_fail(block, "\"data\": cell %zu: expected a whole number from 0 to 4294967295",
                           index + 1);
}

static bool decode_list(const tbx_node *block, const json_t *list, uint32_t *gids, size_t count) {
    if (!check_count(block, json_array_size(list), count)) return false;
    for (size_t i = 0; i < count; i++) {
        double gid;
        if (!tbx_value_number(json_array_get(list, i), &gid) || gid < 0 || gid > UINT32_MAX ||
            gid != floor(gid))
            return refuse_cell(block, i);
        gids[i] = (uint32_t)gid;
    }
    return true;
}

static const char *skip_spaces(const char *text) {
    while (*text == ' ' || *text == '\t' || *text == '\r' || *text == '\n') text++;
    return text;
}

static bool decode_csv(const tbx_node *block, const char *text, uint32_t *gids, size_t count) {
    size_t found = 0;
    for (text = skip_spaces(text); *text; found++) {
        const char *start = text;
        uint64_t gid = 0;
        while (*text >= '0' && *text <= '9' && gid <= UINT32_MAX) gid = gid * 10 + (uint64_t)(*text++ - '0');
        if (text == start || gid > UINT32_MAX) return refuse_cell(block, found);
        if (found < count) gids[found] = (uint32_t)gid;
        text = skip_spaces(text);
        if (*text == ',') text = skip_spaces(text + 1);
    }
    return check_count(block, found, count);
}

// The unpack functions return the unpacked size, or one of these two impossible sizes.
#define DAMAGED SIZE_MAX
#define TOO_LONG (SIZE_MAX - 1)

static size_t unpack_zlib(const tbx_bytes *packed, void *out, size_t room) {
    z_stream stream = {
        .next_in = packed->items, .avail_in = (uInt)packed->count, .next_out = out, .avail_out = (uInt)room};
    if (inflateInit2(&stream, MAX_WBITS + 32) != Z_OK) return DAMAGED; // +32 takes gzip's header too
    int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (status == Z_STREAM_END) return room - stream.avail_out;
    return status == Z_BUF_ERROR && stream.avail_in > 0 ? TOO_LONG : DAMAGED;
}

static size_t unpack_zstd(const tbx_bytes *packed, void *out, size_t room) {
    size_t size = ZSTD_decompress(out, room, packed->items, packed->count);
    if (!ZSTD_isError(size)) return size;
    return ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall ? TOO_LONG : DAMAGED;
}

static bool unpack(const tbx_node *block, const char *compression, const tbx_bytes *packed, void *out,
                   size_t room) {
    size_t size = packed->count;
    if (!compression) {
        if (size == room) memcpy(out, packed->items, room);
    } else if (strcmp(compression, "zlib") == 0 || strcmp(compression, "gzip") == 0) {
        size = unpack_zlib(packed, out, room);
    } else if (strcmp(compression, "zstd") == 0) {
        size = unpack_zstd(packed, out, room);
    } else {
        return tbx_report_fail(block, "\"compression\": expected zlib, gzip or zstd, found \"%.40s\"",
                               compression);
    }
    if (size == DAMAGED)
        return tbx_report_fail(block, "\"data\": expected %s data, but it is damaged", compression);
    if (size == TOO_LONG)
        return tbx_report_fail(block, "\"data\": unpacks past its limit of %zu bytes, 4 a cell", room);
    return size == room ||
           tbx_report_fail(block, "\"data\": expected %zu bytes, 4 a cell, found %zu", room, size);
}

static bool decode_base64(const tbx_node *block, const char *compression, const char *text, uint32_t *gids,
                          size_t count) {
    if (compression && !tbx_report_spend(block, TBX_BUDGET_UNPACKED_BYTES, count * sizeof *gids))
        return false;
    size_t length = strlen(text);
    tbx_bytes packed = {.items = tbx_alloc(length, 1)};
    bool done = sodium_base642bin(packed.items, length, text, length, SPACES, &packed.count, NULL,
                                  sodium_base64_VARIANT_ORIGINAL) == 0
                    ? unpack(block, compression, &packed, gids, count * sizeof *gids)
                    : tbx_report_fail(block, "\"data\": expected base64");
    free(packed.items);
    for (size_t i = 0; done && i < count; i++) {
        const uint8_t *bytes = (const uint8_t *)&gids[i]; // little-endian on every machine
        gids[i] = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    }
    return done;
}

bool tbx_gids_decode(const tbx_node *layer, const tbx_node *block, uint32_t *gids, size_t count) {
    if (!tbx_node_require(block, "data")) return false;
    const json_t *data = tbx_node_get(block, "data");
    if (json_is_array(data)) return decode_list(block, data, gids, count);

    const char *text = tbx_node_text(block, "data", ""), *encoding = tbx_node_text(layer, "encoding", "csv");
    if (strcmp(encoding, "csv") == 0) return decode_csv(block, text, gids, count);
    if (strcmp(encoding, "base64") == 0)
        return decode_base64(block, tbx_node_text(layer, "compression", NULL), text, gids, count);
    return tbx_report_fail(layer, "\"encoding\": expected csv or base64, found \"%.40s\"", encoding);
}
