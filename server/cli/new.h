// A new folder of files, which can be taken back whole. Nothing here overwrites anything.
#ifndef TBX_CLI_NEW_H
#define TBX_CLI_NEW_H

#include "base/error.h"
#include "base/memory.h"

typedef struct {
    const char *folder;
    tbx_texts made; // paths, in order
} tbx_draft;

// Lists all under `folder` that is not hidden, relative to it, each folder before what it holds.
bool tbx_list_tree(const char *folder, tbx_texts *names, tbx_error *error);

// Makes the folder, or takes one that is empty.
bool tbx_draft_begin(tbx_draft *draft, tbx_error *error);

// Copies the file `name` of the folder `from`. For a folder, makes an empty one.
bool tbx_draft_copy(tbx_draft *draft, const char *from, const char *name, tbx_error *error);
bool tbx_draft_write(tbx_draft *draft, const char *name, const void *data, size_t size, tbx_error *error);

void tbx_draft_end(tbx_draft *draft, bool keep);

#endif
