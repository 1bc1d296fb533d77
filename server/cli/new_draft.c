// The files of `tickbox new`.
#include "cli/new.h"

#include "game/files/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

enum { MAX_FILES = 100000 };

static int finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}

// Adds the entries of `root/inner`, or of `root` where `inner` is NULL.
static bool list_folder(const char *root, const char *inner, tbx_texts *names, tbx_error *error) {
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
    bool listed = list_folder(folder, NULL, names, error);
    for (size_t index = 0; listed && index < names->count; index++)
        listed = names->count <= MAX_FILES
                     ? list_folder(folder, names->items[index], names, error)
                     : TBX_FAIL(error, "%s: past the limit of %d files", folder, MAX_FILES);
    return listed;
}

// Takes the path. `result` is libuv's, for making it.
static bool record(tbx_draft *draft, char *path, int result, tbx_error *error) {
    if (result >= 0) {
        TBX_PUSH(&draft->made, path);
        return true;
    }
    tbx_error_set(error, "%s: %s", path, uv_strerror(result));
    free(path);
    return false;
}

bool tbx_draft_begin(tbx_draft *draft, tbx_error *error) {
    uv_fs_t request;
    int result = finish(&request, uv_fs_mkdir(NULL, &request, draft->folder, 0777, NULL));
    if (result != UV_EEXIST) return record(draft, tbx_clone_text(draft->folder), result, error);
    return finish(&request, uv_fs_scandir(NULL, &request, draft->folder, 0, NULL)) == 0 ||
           TBX_FAIL(error, "%s: already exists; expected a new name, or an empty folder", draft->folder);
}

bool tbx_draft_copy(tbx_draft *draft, const char *from, const char *name, tbx_error *error) {
    char *source = tbx_path_join(from, name), *path = tbx_path_join(draft->folder, name);
    uv_fs_t request;
    int result = uv_fs_stat(NULL, &request, source, NULL);
    uint64_t mode = result == 0 ? request.statbuf.st_mode : 0;
    uv_fs_req_cleanup(&request);
    bool copied = false;
    // Opening a pipe or a device could wait for ever.
    if (S_ISDIR(mode) || S_ISREG(mode)) {
        result = S_ISDIR(mode) ? uv_fs_mkdir(NULL, &request, path, 0777, NULL)
                               : uv_fs_copyfile(NULL, &request, source, path, UV_FS_COPYFILE_EXCL, NULL);
        copied = record(draft, path, finish(&request, result), error);
    } else {
        tbx_error_set(error, "%s: %s", source, result ? uv_strerror(result) : "expected a file or a folder");
        free(path);
    }
    free(source);
    return copied;
}

bool tbx_draft_write(tbx_draft *draft, const char *name, const void *data, size_t size, tbx_error *error) {
    char *path = tbx_path_join(draft->folder, name);
    FILE *file = fopen(path, "wbx");
    if (!file) {
        tbx_error_set(error, "%s: %s", path, strerror(errno));
        free(path);
        return false;
    }
    TBX_PUSH(&draft->made, path);
    bool written = fwrite(data, 1, size, file) == size;
    return (fclose(file) == 0 && written) || TBX_FAIL(error, "%s: could not be written", path);
}

void tbx_draft_end(tbx_draft *draft, bool keep) {
    for (size_t index = draft->made.count; !keep && index-- > 0;) remove(draft->made.items[index]);
    tbx_texts_free(&draft->made);
}
