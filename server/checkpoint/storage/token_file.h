// The join tokens that have been used, so that they stay used after a restart.
#ifndef TBX_CHECKPOINT_STORAGE_TOKEN_FILE_H
#define TBX_CHECKPOINT_STORAGE_TOKEN_FILE_H

#include "checkpoint/storage/folder.h"
#include "hub/hub.h"

// Zero it to start.
typedef struct {
    tbx_bytes unwritten;
    int64_t size, rewritten_size; // of the file; 0 if it must be rewritten
} tbx_token_file;

// Reads every server's file into the hub, before any worker runs.
void tbx_token_files_load(const tbx_match_folder *folder, tbx_hub *hub);

void tbx_token_file_add(tbx_token_file *file, tbx_used_token token);

// Appends what was added or, once the file has doubled, rewrites it from the hub. Returns false with errno
// set.
bool tbx_token_file_write(tbx_token_file *file, const tbx_match_folder *folder, tbx_hub *hub);

#endif
