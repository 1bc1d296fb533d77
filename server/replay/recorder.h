// Where a match's blocks go. Any worker calls these, and none may block.
#ifndef TBX_REPLAY_RECORDER_H
#define TBX_REPLAY_RECORDER_H

#include "replay/format.h"

// The blocks of one match. A head block begins a file, and an end block finishes it. Journal blocks also come
// between files, and each file gets all the earlier ones.
typedef struct tbx_replay_stream tbx_replay_stream;

typedef struct tbx_recorder tbx_recorder;
struct tbx_recorder {
    tbx_replay_stream *(*open_stream)(tbx_recorder *recorder);
    void (*put)(tbx_recorder *recorder, tbx_replay_stream *stream, const tbx_block *block); // copies it
    void (*close_stream)(tbx_recorder *recorder, tbx_replay_stream *stream);
};

#endif
