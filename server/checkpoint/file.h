// A match's file: a checkpoint, and the log of what has happened since. docs/restarts.md describes it.
#ifndef TBX_CHECKPOINT_FILE_H
#define TBX_CHECKPOINT_FILE_H

#include "archive/archive.h"
#include "base/error.h"
#include "replay/recorder.h"
#include "wire/protocol.h"

enum { TBX_CHECKPOINT_VERSION = 1, TBX_MAX_MATCH_FILE = 128 << 20 };

typedef struct {
    char code[TBX_CODE_LENGTH + 1];
    char digest[33]; // of its game
    bool is_private;
    int64_t opened_at_ms, tick_rate, simulation;
    int64_t last_port; // the highest of the server's UDP ports, from 0, that a client of it may dial
} tbx_match_head;

// A frame of the log is a run of entries. Each is one of these, and then one binary. The first frame has the
// whole session, and later ones what has changed.
typedef enum {
    TBX_ENTRY_JOURNAL,
    TBX_ENTRY_ROOM,
    TBX_ENTRY_SEAT,
    TBX_ENTRY_LEAVER,
    TBX_ENTRY_EVENTS,  // that a seat has yet to acknowledge
    TBX_ENTRY_FAN_OUT, // the match's events were queued between two ticks
    TBX_ENTRY_RECORDING,
    TBX_ENTRY_COUNT,
} tbx_log_entry_type;

void tbx_add_log_entry(tbx_bytes *frame, tbx_log_entry_type type, tbx_span contents);

// These append to `file`. With an empty image, the log starts the match. `mark` may be NULL.
void tbx_write_match_file(tbx_bytes *file, tbx_match_head *head, tbx_span image, tbx_replay_mark *mark);
void tbx_write_frame(tbx_bytes *file, tbx_span frame);

typedef struct {
    tbx_log_entry_type type;
    tbx_span contents;
} tbx_log_item;

// Its spans point into the file's bytes.
typedef struct {
    tbx_match_head head;
    tbx_span image;
    tbx_replay_mark *mark;
    TBX_ARRAY(tbx_log_item) log;
    size_t first_frame_items;
    size_t size; // without a last frame that was cut short
} tbx_match_contents;

// Free the contents even after a failure.
bool tbx_read_match_file(tbx_span file, tbx_match_contents *contents, tbx_error *error);
void tbx_match_contents_free(tbx_match_contents *contents);

#endif
