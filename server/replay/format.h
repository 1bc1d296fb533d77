// The replay file: a signature, then blocks that are compressed one by one, so that a file can be cut
// anywhere and read from any block. docs/replays.md describes it in full.
#ifndef TBX_REPLAY_FORMAT_H
#define TBX_REPLAY_FORMAT_H

#include "base/error.h"
#include "base/memory.h"
#include "wire/unpack.h"

#include <zlib.h>

#define TBX_REPLAY_SUFFIX ".tbxr"

enum {
    TBX_REPLAY_VERSION = 2,
    TBX_MAX_BLOCK = 4 << 20,    // bytes, unpacked
    TBX_FULL_BLOCK = 256 << 10, // a writer starts another once it has this many
    TBX_MAX_HEAD_BLOCK = 64 << 10,
    TBX_SIGNATURE_BYTES = 12,
    TBX_BLOCK_HEADER_BYTES = 17,
};

// Readers pass over any other type, which is how the format grows.
typedef enum {
    TBX_BLOCK_HEAD = 'H',       // JSON: the game, the match and the round
    TBX_BLOCK_SETUP = 'S',      // the wire's control messages, from `setup` to `start`
    TBX_BLOCK_KEYFRAME = 'K',   // snapshots that hold the whole world
    TBX_BLOCK_VIEW = 'V',       // snapshots that hold what changed, and events
    TBX_BLOCK_JOURNAL = 'J',    // see journal.h
    TBX_BLOCK_ACCOUNT = 'A',    // a part of the journal that only the operator may read
    TBX_BLOCK_SECRETS = 'P',    // marks a match whose whole journal is so
    TBX_BLOCK_HASHES = 'C',     // 32 bits of the state's hash for each tick, up to the block's
    TBX_BLOCK_NO_JOURNAL = 'N', // a sentence on why there is none
    TBX_BLOCK_END = 'E',        // one of the endings below
} tbx_block_type;

static inline bool tbx_is_journal_block(int type) {
    return type == TBX_BLOCK_JOURNAL || type == TBX_BLOCK_ACCOUNT;
}

#define TBX_ENDING_FINISHED "finished"   // the round was played out
#define TBX_ENDING_ABANDONED "abandoned" // it, or its match, stopped early
#define TBX_ENDING_TOO_LARGE "too_large" // the file had no room to grow
#define TBX_ENDING_DISK "disk"           // the disk fell too far behind

typedef struct {
    tbx_block_type type;
    uint32_t tick; // the last that it covers, counted from the replay's first
    tbx_span bytes;
} tbx_block;

void tbx_put_u32(uint8_t *bytes, uint32_t value);
uint32_t tbx_get_u32(const uint8_t *bytes);

// One packer serves any number of files: it keeps nothing from block to block.
void tbx_packer_open(z_stream *packer);
void tbx_packer_close(z_stream *packer);

// These add to `file`.
void tbx_pack_signature(tbx_bytes *file);
void tbx_pack_block(z_stream *packer, const tbx_block *block, tbx_bytes *file);

uint32_t tbx_replay_version(const uint8_t signature[TBX_SIGNATURE_BYTES]); // 0 if it is not a replay's
bool tbx_block_header_is_sound(const uint8_t header[TBX_BLOCK_HEADER_BYTES]);
uint32_t tbx_block_packed_size(const uint8_t header[TBX_BLOCK_HEADER_BYTES]);

// Start with only `read` and `context` set. `read` gives fewer bytes than it is asked for only at the end.
typedef struct {
    size_t (*read)(void *context, void *bytes, size_t size);
    void *context;
    uint32_t version;
    uint64_t offset; // of the next block
    tbx_bytes packed, unpacked;
} tbx_replay_reader;

typedef enum { TBX_READ_BLOCK, TBX_READ_NO_MORE, TBX_READ_FAILED } tbx_read_result;

// A block lasts until the next call. One that is cut short counts as no more.
tbx_read_result tbx_replay_read(tbx_replay_reader *reader, tbx_block *block, tbx_error *error);
void tbx_replay_reader_free(tbx_replay_reader *reader);

#endif
