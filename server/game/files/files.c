#include "game/files/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool tbx_file_read(const char *path, size_t max_bytes, tbx_bytes *out, tbx_error *error) {
    struct stat status;
    if (stat(path, &status) != 0) return TBX_FAIL(error, "%s: %s", path, strerror(errno));
    // Opening a pipe or a device could wait for ever.
    if (!S_ISREG(status.st_mode)) return TBX_FAIL(error, "%s: expected a regular file", path);
    size_t size = (size_t)status.st_size;
    if (size > max_bytes)
        return TBX_FAIL(error, "%s: larger than the limit of %zu MiB", path, max_bytes >> 20);

    FILE *file = fopen(path, "rb");
    if (!file) return TBX_FAIL(error, "%s: %s", path, strerror(errno));
    TBX_RESERVE(out, size + 1);
    out->count = fread(out->items, 1, size, file);
    bool failed = ferror(file);
    fclose(file);
    if (failed) return TBX_FAIL(error, "%s: could not be read", path);

    if (out->count >= 3 && memcmp(out->items, "\xef\xbb\xbf", 3) == 0) TBX_ERASE(out, 0, 3);
    out->items[out->count] = 0;
    return true;
}

char *tbx_path_beside(const char *base, const char *name) {
    const char *slash = strrchr(base, '/');
    size_t kept = slash && name[0] != '/' ? (size_t)(slash - base) + 1 : 0;
    size_t size = kept + strlen(name) + 1;
    char *path = tbx_alloc(size, 1);
    snprintf(path, size, "%.*s%s", (int)kept, base, name);
    for (char *at = path + kept; (at = strchr(at, '\\'));) *at = '/';
    return path;
}

char *tbx_path_join(const char *folder, const char *name) {
    size_t length = strlen(folder), size = length + strlen(name) + 2;
    char *path = tbx_alloc(size, 1);
    snprintf(path, size, "%s%s%s", folder, length && folder[length - 1] == '/' ? "" : "/", name);
    return path;
}

bool tbx_path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}
