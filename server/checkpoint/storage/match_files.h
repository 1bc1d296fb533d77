// The files of the matches that are open. One thread uses these, and blocks on the disk.
#ifndef TBX_CHECKPOINT_STORAGE_MATCH_FILES_H
#define TBX_CHECKPOINT_STORAGE_MATCH_FILES_H

#include "checkpoint/keeper.h"
#include "checkpoint/storage/folder.h"

#include <uv.h>

typedef struct {
    tbx_match_file shared; // first, so that a pointer to it can be cast to this struct
    char code[TBX_CODE_LENGTH + 1], digest[33];
    bool has_gap; // a frame did not fit the queue; used only by the match's thread
    bool is_listed, is_closed;
    int64_t size;         // on disk; 0 for no file
    tbx_bytes unwritten;  // frames
    tbx_checkpoint *next; // that waits for its mark, or its image
    tbx_bytes next_log;   // the frames since
    int64_t next_follows; // the size of file that it is the end of
} tbx_kept_file;

// Works out one large match's image, on a thread of its own.
typedef struct {
    uv_thread_t thread;
    tbx_kept_file *file; // NULL once it is not wanted
    tbx_game_version *version;
    tbx_bytes bytes, image;
    bool succeeded;
    atomic_bool is_done;
} tbx_derivation;

// Set `hub` and `folder`, and zero the rest.
typedef struct {
    tbx_hub *hub;
    tbx_match_folder folder;
    TBX_ARRAY(tbx_kept_file *) open;
    tbx_derivation *derivation; // or NULL
    bool is_failing;
} tbx_match_files;

// scan.c. Finds the matches of an earlier run, and removes what is too old.
void tbx_match_files_scan(tbx_match_files *files, tbx_revivals *revivals);

tbx_kept_file *tbx_kept_file_new(const char *code); // any thread may call this
void tbx_match_files_add_checkpoint(tbx_match_files *files, tbx_kept_file *file, tbx_checkpoint *checkpoint);
void tbx_match_files_add_frame(tbx_kept_file *file, tbx_span frame);
void tbx_match_files_drop(tbx_match_files *files, tbx_kept_file *file); // its log has a gap
void tbx_match_files_close(tbx_match_files *files, tbx_kept_file *file, tbx_match_file_end end);
void tbx_match_files_set_aside(const tbx_match_files *files, const char *code);

// Afterwards each match's file is up to date, or gone. Returns whether a checkpoint is still waiting.
bool tbx_match_files_write(tbx_match_files *files);

// Counts a failure, and logs the first of a run of them.
void tbx_match_files_fail(tbx_match_files *files, const char *cause);

void tbx_match_files_free(tbx_match_files *files);

#endif
