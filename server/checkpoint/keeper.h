// Where matches' checkpoints and logs go. Any worker calls these, and none may block.
#ifndef TBX_CHECKPOINT_KEEPER_H
#define TBX_CHECKPOINT_KEEPER_H

#include "checkpoint/file.h"
#include "hub/hub.h"

// The start of the keeper's record of one match.
typedef struct {
    atomic_bool is_broken; // nothing is on disk, and only a checkpoint that does not `follow` can mend that
} tbx_match_file;

typedef struct {
    tbx_match_head head;
    bool follows;    // from the file as it is, which is kept up until this one replaces it
    bool is_derived; // the keeper is to work the image out from that file, since taking it would hold up a
                     // tick
    tbx_bytes image;
    tbx_bytes session;     // the log's first frame
    tbx_replay_mark *mark; // or NULL
    tbx_game_version *version;
} tbx_checkpoint;

void tbx_checkpoint_free(tbx_checkpoint *checkpoint); // which may be NULL

// The image of a match at the end of its file's log.
bool tbx_derive_image(const tbx_game *game, tbx_span file, tbx_bytes *image, tbx_error *error);

typedef enum { TBX_CLOSE_AND_REMOVE, TBX_CLOSE_AND_KEEP, TBX_CLOSE_AND_SET_ASIDE } tbx_match_file_end;

typedef struct tbx_keeper tbx_keeper;
struct tbx_keeper {
    tbx_match_file *(*open)(tbx_keeper *keeper, const char *code);
    void (*put_checkpoint)(tbx_keeper *keeper, tbx_match_file *file, tbx_checkpoint *checkpoint); // takes it
    void (*put_frame)(tbx_keeper *keeper, tbx_match_file *file, tbx_span frame);
    void (*close)(tbx_keeper *keeper, tbx_match_file *file, tbx_match_file_end end);

    // Makes the call, on its own thread, once no crash can bring back a match from before this moment.
    void (*then)(tbx_keeper *keeper, void (*call)(void *context), void *context);
    atomic_bool is_behind; // the disk has hung, so callers should put off what they can

    // Records that a token is used or, with an expiry of -1, is not. It is on disk once `tokens_written` has
    // reached the result.
    int64_t (*put_token)(tbx_keeper *keeper, tbx_used_token token);
    atomic_llong tokens_written;
};

// A match from an earlier run, for a worker to go on with.
typedef struct {
    tbx_bytes bytes;
    tbx_match_contents contents;
    tbx_game_version *version;
    tbx_match_file *file;
} tbx_revival;

typedef TBX_ARRAY(tbx_revival) tbx_revivals;

// Its place in the directory: with the worker that has the port that its clients last dialled.
tbx_match_entry tbx_revival_entry(const tbx_revival *revival, const tbx_hub *hub);
void tbx_revival_free(tbx_revival *revival);

// The code of the match that this thread is running, or NULL. A crash is counted against it.
extern _Thread_local const char *tbx_running_match;

#endif
