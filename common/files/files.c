// Reads files within a size limit, joins paths and creates folders.
#include "files/files.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

enum { CHUNK_BYTES = 1 << 16, MAX_FILES = 100000 };

static bool refuse_size(const char *path, size_t max_bytes, tbx_error *error) {
    return TBX_FAIL(error, "%s: larger than the limit of %zu MiB", path, max_bytes >> 20);
}

bool tbx_stream_read(const char *path, size_t max_bytes, tbx_bytes *out, tbx_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) return TBX_FAIL(error, "%s: %s", path, strerror(errno));
    out->count = 0;
    do {
        TBX_RESERVE(out, out->count + CHUNK_BYTES + 1);
        out->count += fread(out->items + out->count, 1, CHUNK_BYTES, file);
    } while (!feof(file) && !ferror(file) && out->count <= max_bytes);
    int failure = ferror(file) ? errno : 0;
    fclose(file);
    if (failure) return TBX_FAIL(error, "%s: %s", path, strerror(failure));
    if (out->count > max_bytes) return refuse_size(path, max_bytes, error);

    if (out->count >= 3 && memcmp(out->items, "\xef\xbb\xbf", 3) == 0) TBX_ERASE(out, 0, 3);
    out->items[out->count] = 0;
    return true;
}

bool tbx_file_read(const char *path, size_t max_bytes, tbx_bytes *out, tbx_error *error) {
    struct stat status;
    if (stat(path, &status) != 0) return TBX_FAIL(error, "%s: %s", path, strerror(errno));
    // Opening a pipe or a device could wait for ever.
    if (!S_ISREG(status.st_mode)) return TBX_FAIL(error, "%s: expected a regular file", path);
    if ((size_t)status.st_size > max_bytes) return refuse_size(path, max_bytes, error);
    if (status.st_size > 0) return tbx_stream_read(path, max_bytes, out, error);
    // Files under /proc look like regular files of size 0, and reading one could also block.
    TBX_RESERVE(out, 1);
    out->count = out->items[0] = 0;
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

// Makes the path absolute, with no empty, "." or ".." parts, and no slash at its end.
static char *normalise(const char *path) {
    char here[PATH_MAX] = "";
    uv_cwd(here, &(size_t){sizeof here});
    char *whole = tbx_path_join(path[0] == '/' ? "" : here, path), *end = whole;
    for (const char *part = whole; *part;) {
        part += strspn(part, "/");
        size_t size = strcspn(part, "/");
        if (size == 2 && strncmp(part, "..", 2) == 0) {
            while (end > whole && *--end != '/') continue;
        } else if (size > 1 || (size == 1 && *part != '.')) {
            *end++ = '/';
            end = (char *)memmove(end, part, size) + size;
        }
        part += size;
    }
    *end = 0;
    return whole;
}

char *tbx_path_within(const char *folder, const char *path) {
    char *outer = normalise(folder), *inner = normalise(path);
    size_t size = strlen(outer);
    char *rest =
        strncmp(inner, outer, size) == 0 && inner[size] == '/' ? tbx_clone_text(inner + size + 1) : NULL;
    free(outer);
    free(inner);
    return rest;
}

bool tbx_path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool tbx_make_folders(const char *path, tbx_error *error) {
    char *above = tbx_clone_text(path);
    for (char *slash = above; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(above, 0777); // only the last one's failure matters
    }
    free(above);
    if (mkdir(path, 0777) == 0 || (errno == EEXIST && tbx_path_is_folder(path))) return true;
    return TBX_FAIL(error, "%s: cannot make the folder: %s", path, strerror(errno));
}

bool tbx_disk_is_full(int error_number) {
    return error_number == ENOSPC || error_number == EDQUOT;
}

bool tbx_list_folder(const char *root, const char *inner, tbx_texts *names, tbx_error *error) {
    char *folder = inner ? tbx_path_join(root, inner) : tbx_clone_text(root);
    uv_fs_t scan;
    uv_dirent_t entry;
    int count = uv_fs_scandir(NULL, &scan, folder, 0, NULL);
    while (count > 0 && uv_fs_scandir_next(&scan, &entry) == 0)
        if (entry.name[0] != '.')
            TBX_PUSH(names, inner ? tbx_path_join(inner, entry.name) : tbx_clone_text(entry.name));
    uv_fs_req_cleanup(&scan);
    bool listed = count >= 0 || count == UV_ENOTDIR || TBX_FAIL(error, "%s: %s", folder, uv_strerror(count));
    free(folder);
    return listed;
}

bool tbx_list_tree(const char *folder, tbx_texts *names, tbx_error *error) {
    bool listed = tbx_list_folder(folder, NULL, names, error);
    for (size_t index = 0; listed && index < names->count; index++)
        listed = names->count <= MAX_FILES
                     ? tbx_list_folder(folder, names->items[index], names, error)
                     : TBX_FAIL(error, "%s: past the limit of %d files", folder, MAX_FILES);
    return listed;
}
