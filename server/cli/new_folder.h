// Creates a folder of files that can be rolled back after a failure. It never overwrites a file.
#ifndef TBX_CLI_NEW_FOLDER_H
#define TBX_CLI_NEW_FOLDER_H

#include "base/error.h"
#include "base/memory.h"

typedef struct {
    const char *folder;
    tbx_texts made; // the paths created so far, in order
} tbx_new_folder;

// Creates the folder, or uses an existing empty one.
bool tbx_new_folder_begin(tbx_new_folder *target, tbx_error *error);

// Copies the file `name` from the folder `from`. If `name` is a folder, creates an empty one.
bool tbx_new_folder_copy(tbx_new_folder *target, const char *from, const char *name, tbx_error *error);
bool tbx_new_folder_write(tbx_new_folder *target, const char *name, const void *data, size_t size,
                          tbx_error *error);

void tbx_new_folder_end(tbx_new_folder *target, bool keep);

#endif
