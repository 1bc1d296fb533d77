// Reading files within a limit, joining paths, and making folders.
#ifndef TBX_FILES_FILES_H
#define TBX_FILES_FILES_H

#include "base/error.h"
#include "base/memory.h"

// Reads a regular file of at most `max_bytes`, without any UTF-8 byte order mark. A NUL follows the bytes,
// and is not counted. The caller frees `out->items`, even after a failure.
bool tbx_file_read(const char *path, size_t max_bytes, tbx_bytes *out, tbx_error *error);

// As tbx_file_read, but also accepts a pipe. Use it for a path that the user gave, never for one found in a
// file.
bool tbx_stream_read(const char *path, size_t max_bytes, tbx_bytes *out, tbx_error *error);

// The path of `name` as seen from the file `base`, with backslashes read as slashes. The caller frees it.
char *tbx_path_beside(const char *base, const char *name);

// `folder/name`. The caller frees it.
char *tbx_path_join(const char *folder, const char *name);

// The path from `folder` to `path`, going by their text alone, or NULL if it leads outside. The caller frees
// it.
char *tbx_path_within(const char *folder, const char *path);

bool tbx_path_is_folder(const char *path);

// Adds the entries of `root/inner` that are not hidden, sorted, as paths from `root`. `inner` may be NULL. A
// file has none.
bool tbx_list_folder(const char *root, const char *inner, tbx_texts *names, tbx_error *error);

// Likewise for all that is under `folder`. A folder comes before its contents.
bool tbx_list_tree(const char *folder, tbx_texts *names, tbx_error *error);

// Creates the folder and any missing parents.
bool tbx_make_folders(const char *path, tbx_error *error);
bool tbx_disk_is_full(int error_number);

#endif
