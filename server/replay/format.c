#include "replay/format.h"

#include <string.h>

static const char MAGIC[] = "TBXRPLAY";

enum { MAGIC_BYTES = sizeof MAGIC - 1 };
enum { AT_TYPE = 0, AT_TICK = 1, AT_SIZE = 5, AT_PACKED_SIZE = 9, AT_CHECK = 13 };
enum { MAX_PACKED = TBX_MAX_BLOCK + (1 << 20) };

// Blocks are a few kilobytes, where a harder search finds little, and larger tables take longer to clear.
enum { LEVEL = 3, WINDOW_BITS = 15, MEMORY_LEVEL = 6 };

void tbx_put_u32(uint8_t *bytes, uint32_t value) {
    for (int index = 0; index < 4; index++) bytes[index] = (uint8_t)(value >> 8 * index);
}

uint32_t tbx_get_u32(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

void tbx_packer_open(z_stream *packer) {
    *packer = (z_stream){0};
    if (deflateInit2(packer, LEVEL, Z_DEFLATED, WINDOW_BITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        abort();
}

void tbx_packer_close(z_stream *packer) {
    deflateEnd(packer);
}

void tbx_pack_signature(tbx_bytes *file) {
    uint8_t version[4];
    tbx_put_u32(version, TBX_REPLAY_VERSION);
    tbx_bytes_append(file, MAGIC, MAGIC_BYTES);
    tbx_bytes_append(file, version, sizeof version);
}

// zlib checks the contents. This check tells a damaged size from a file that is cut short.
static uint32_t check_of(const uint8_t *header) {
    return (uint32_t)crc32(0, header, AT_CHECK);
}

void tbx_pack_block(z_stream *packer, const tbx_block *block, tbx_bytes *file) {
    deflateReset(packer);
    size_t most = deflateBound(packer, block->bytes.size);
    TBX_RESERVE(file, file->count + TBX_BLOCK_HEADER_BYTES + most);
    uint8_t *header = file->items + file->count;
    packer->next_in = (Bytef *)block->bytes.data;
    packer->avail_in = (uInt)block->bytes.size;
    packer->next_out = header + TBX_BLOCK_HEADER_BYTES;
    packer->avail_out = (uInt)most;
    deflate(packer, Z_FINISH);

    header[AT_TYPE] = (uint8_t)block->type;
    tbx_put_u32(header + AT_TICK, block->tick);
    tbx_put_u32(header + AT_SIZE, (uint32_t)block->bytes.size);
    tbx_put_u32(header + AT_PACKED_SIZE, (uint32_t)packer->total_out);
    tbx_put_u32(header + AT_CHECK, check_of(header));
    file->count += TBX_BLOCK_HEADER_BYTES + packer->total_out;
}

uint32_t tbx_replay_version(const uint8_t signature[TBX_SIGNATURE_BYTES]) {
    return memcmp(signature, MAGIC, MAGIC_BYTES) == 0 ? tbx_get_u32(signature + MAGIC_BYTES) : 0;
}

bool tbx_block_header_is_sound(const uint8_t header[TBX_BLOCK_HEADER_BYTES]) {
    return tbx_get_u32(header + AT_CHECK) == check_of(header);
}

uint32_t tbx_block_packed_size(const uint8_t header[TBX_BLOCK_HEADER_BYTES]) {
    return tbx_get_u32(header + AT_PACKED_SIZE);
}

static bool read_signature(tbx_replay_reader *reader, tbx_error *error) {
    uint8_t signature[TBX_SIGNATURE_BYTES];
    reader->offset = reader->read(reader->context, signature, sizeof signature);
    if (reader->offset < sizeof signature || (reader->version = tbx_replay_version(signature)) == 0)
        return TBX_FAIL(error, "not a Tickbox replay");
    return reader->version <= TBX_REPLAY_VERSION ||
           TBX_FAIL(error, "a replay of format version %u, and this Tickbox reads up to version %d",
                    reader->version, TBX_REPLAY_VERSION);
}

static tbx_read_result damaged(const tbx_replay_reader *reader, const char *what, tbx_error *error) {
    tbx_error_set(error, "damaged: the block at byte %llu %s", (unsigned long long)reader->offset, what);
    return TBX_READ_FAILED;
}

tbx_read_result tbx_replay_read(tbx_replay_reader *reader, tbx_block *block, tbx_error *error) {
    if (!reader->version && !read_signature(reader, error)) return TBX_READ_FAILED;
    uint8_t header[TBX_BLOCK_HEADER_BYTES];
    if (reader->read(reader->context, header, sizeof header) < sizeof header) return TBX_READ_NO_MORE;
    size_t size = tbx_get_u32(header + AT_SIZE), packed_size = tbx_block_packed_size(header);
    if (!tbx_block_header_is_sound(header))
        return damaged(reader, "has a header that fails its check", error);
    if (size > TBX_MAX_BLOCK || packed_size > MAX_PACKED)
        return damaged(reader, "is past the limit of 4 MiB", error);

    TBX_RESERVE(&reader->packed, packed_size + 1);
    TBX_RESERVE(&reader->unpacked, size + 1);
    if (reader->read(reader->context, reader->packed.items, packed_size) < packed_size)
        return TBX_READ_NO_MORE;
    uLongf unpacked_size = size;
    if (uncompress(reader->unpacked.items, &unpacked_size, reader->packed.items, packed_size) != Z_OK ||
        unpacked_size != size)
        return damaged(reader, "does not unpack", error);
    *block = (tbx_block){header[AT_TYPE], tbx_get_u32(header + AT_TICK), {reader->unpacked.items, size}};
    reader->offset += TBX_BLOCK_HEADER_BYTES + packed_size;
    return TBX_READ_BLOCK;
}

void tbx_replay_reader_free(tbx_replay_reader *reader) {
    free(reader->packed.items);
    free(reader->unpacked.items);
}
