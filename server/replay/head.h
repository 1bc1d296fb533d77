// A replay's first block: what it is a replay of. It is JSON, so that the page and any script can read it.
#ifndef TBX_REPLAY_HEAD_H
#define TBX_REPLAY_HEAD_H

#include "replay/format.h"
#include "wire/protocol.h"

// clang-format off
#define TBX_HEAD_TEXTS(ROW)                                                                              \
    ROW(id, 128) ROW(match, TBX_MAX_NAME) ROW(game, TBX_MAX_LABEL) ROW(level, TBX_MAX_LABEL)             \
    ROW(folder, 4096) ROW(digest, 64) ROW(server, 32)
#define TBX_HEAD_NUMBERS(ROW) ROW(round) ROW(first_tick) ROW(tick_rate) ROW(protocol) ROW(simulation)
// clang-format on

#define TBX_HEAD_TEXT(name, most) char name[(most) + 1];
#define TBX_HEAD_NUMBER(name) int64_t name;
typedef struct {
    TBX_HEAD_TEXTS(TBX_HEAD_TEXT)
    TBX_HEAD_NUMBERS(TBX_HEAD_NUMBER)
} tbx_replay_head;

// The caller frees it.
char *tbx_head_write(const tbx_replay_head *head);

// The head's strings are safe to print afterwards.
bool tbx_head_read(const tbx_block *block, tbx_replay_head *head, tbx_error *error);

#endif
