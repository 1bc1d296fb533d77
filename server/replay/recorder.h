// Where a match's blocks go. Any worker calls these, and none may block.
#ifndef TBX_REPLAY_RECORDER_H
#define TBX_REPLAY_RECORDER_H

#include "replay/format.h"
#include <stdatomic.h>

// The blocks of one match. A head block begins a file, and an end block finishes it. Journal blocks also come
// between files, and each file gets all the earlier ones.
typedef struct tbx_replay_stream tbx_replay_stream;

// How far a stream had come at a checkpoint. The recorder fills it in, and sets `is_done` once its file is
// that long.
typedef struct {
    atomic_int references;
    atomic_bool is_done;
    char id[64]; // of the round's file; empty for none
    int64_t file_bytes;
    bool file_has_journal, has_earlier_journal;
    tbx_bytes earlier_journal;
} tbx_replay_mark;

static inline tbx_replay_mark *tbx_replay_mark_new(void) {
    return tbx_clone(&(tbx_replay_mark){1}, sizeof(tbx_replay_mark));
}

static inline void tbx_replay_mark_release(tbx_replay_mark *mark) {
    if (!mark || atomic_fetch_sub(&mark->references, 1) > 1) return;
    free(mark->earlier_journal.items);
    free(mark);
}

typedef struct tbx_recorder tbx_recorder;
struct tbx_recorder {
    tbx_replay_stream *(*open_stream)(tbx_recorder *recorder);
    void (*put)(tbx_recorder *recorder, tbx_replay_stream *stream, const tbx_block *block); // copies it
    void (*close_stream)(tbx_recorder *recorder, tbx_replay_stream *stream);

    // These take a reference of their own. A new stream that resumes at a mark cuts its file back to there.
    void (*mark)(tbx_recorder *recorder, tbx_replay_stream *stream, tbx_replay_mark *mark);
    void (*resume)(tbx_recorder *recorder, tbx_replay_stream *stream, tbx_replay_mark *mark);
};

#endif
