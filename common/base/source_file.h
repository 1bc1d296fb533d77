// A game's Lua file, held in memory.
#ifndef TBX_BASE_SOURCE_FILE_H
#define TBX_BASE_SOURCE_FILE_H

#include "base/memory.h"

#include <stdbool.h>

typedef struct {
    char *name; // for messages
    tbx_bytes source;
    size_t folder_bytes; // of a module: the part of `name` that is the game's folder
    bool is_for_clients; // a controller requires it
} tbx_source_file;

typedef TBX_ARRAY(tbx_source_file) tbx_source_files;

static inline void tbx_source_files_free(tbx_source_files *files) {
    TBX_EACH (tbx_source_file, file, files) {
        free(file->name);
        free(file->source.items);
    }
    free(files->items);
}

#endif
