// Reading files within a limit, joining paths, and making folders.
#ifndef TBX_GAME_FILES_H
#define TBX_GAME_FILES_H

#include "base/error.h"
#include "base/memory.h"

// Reads a regular file of at most `max_bytes`, less any UTF-8 byte order mark. A NUL follows the bytes,
// uncounted. The caller frees `out->items`, also after a failure.
bool tbx_file_read(const char *path, size_t max_bytes, tbx_bytes *out, tbx_error *error);

// Likewise, but a pipe will do: for a path that the user gave, not one that a file did.
bool tbx_stream_read(const char *path, size_t max_bytes, tbx_bytes *out, tbx_error *error);

// The path of `name` as seen from the file `base`, with backslashes read as slashes. The caller frees it.
char *tbx_path_beside(const char *base, const char *name);

// `folder/name`. The caller frees it.
char *tbx_path_join(const char *folder, const char *name);

bool tbx_path_is_folder(const char *path);

// Makes the folder, and those above it, where they are missing.
bool tbx_make_folders(const char *path, tbx_error *error);

#endif
