// Turns a match into the blocks of its replays, one replay for each round that leaves the lobby. It only
// fills buffers: the recorder compresses and writes them.
#ifndef TBX_REPLAY_RECORDING_H
#define TBX_REPLAY_RECORDING_H

#include "journal/journal.h"
#include "replay/recorder.h"
#include "replay/replay_snapshots.h"
#include "replication/setup_sender.h"

typedef struct {
    tbx_link link; // `setup_sender` sends the level over this
    tbx_recorder *recorder;
    tbx_replay_stream *stream;
    tbx_journal *journal;

    // The round's file
    bool is_open, has_view, is_marked_secret;
    int64_t round, first_tick;
    tbx_setup_sender setup_sender;
    size_t setup_bytes; // in this tick
    tbx_replay_snapshots snapshots;
    tbx_state state; // as last shown
    tbx_bytes hashes;
    int64_t hashed_tick, shown_tick; // the last in `hashes`, and in `shown`
    tbx_block_type showing;          // what `shown` is for
    tbx_bytes shown;
    int64_t keyframe_at, keyframe_excess; // the last keyframe's bytes, less the view bytes since
} tbx_recording;

// Takes over a journal that is about to start a match. With no recorder it returns NULL, and the other
// functions do nothing for NULL.
tbx_recording *tbx_recording_open(tbx_recorder *recorder, tbx_journal *journal);
void tbx_recording_close(tbx_recording *recording);

// For a checkpoint, and for a new recording that goes on from one. Release the mark. To resume with none
// leaves the rest of the round out, and later rounds without their inputs.
tbx_replay_mark *tbx_recording_mark(tbx_recording *recording);
void tbx_recording_resume(tbx_recording *recording, tbx_replay_mark *mark);

// Call these in order after a tick: with the tick, with each of its events that a spectator may see, and with
// the replica if that has been updated.
void tbx_recording_tick(tbx_recording *recording, const char *round_id, const char *match_code);
void tbx_recording_event(tbx_recording *recording, tbx_span event);
void tbx_recording_show(tbx_recording *recording, const tbx_replica *replica);

// Whether the round has just ended. That state may last one tick, so it must be recorded even between two
// regular snapshots.
bool tbx_recording_needs_snapshot(const tbx_recording *recording);

#endif
