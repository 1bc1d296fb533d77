// Creates the files of `tickbox new`, and removes them again after a failure.
#include "cli/new_folder.h"

#include "files/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

static int finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}

// Records a created path, and takes ownership of it. `result` is what libuv returned on creating it.
static bool record(tbx_new_folder *target, char *path, int result, tbx_error *error) {
    if (result >= 0) {
        TBX_PUSH(&target->made, path);
        return true;
    }
    tbx_error_set(error, "%s: %s", path, uv_strerror(result));
    free(path);
    return false;
}

bool tbx_new_folder_begin(tbx_new_folder *target, tbx_error *error) {
    uv_fs_t request;
    int result = finish(&request, uv_fs_mkdir(NULL, &request, target->folder, 0777, NULL));
    if (result != UV_EEXIST) return record(target, tbx_clone_text(target->folder), result, error);
    return finish(&request, uv_fs_scandir(NULL, &request, target->folder, 0, NULL)) == 0 ||
           TBX_FAIL(error, "%s: already exists; expected a new name, or an empty folder", target->folder);
}

bool tbx_new_folder_copy(tbx_new_folder *target, const char *from, const char *name, tbx_error *error) {
    char *source = tbx_path_join(from, name), *path = tbx_path_join(target->folder, name);
    uv_fs_t request;
    int result = uv_fs_stat(NULL, &request, source, NULL);
    uint64_t mode = result == 0 ? request.statbuf.st_mode : 0;
    uv_fs_req_cleanup(&request);
    bool copied = false;
    // Opening a pipe or a device could wait for ever.
    if (S_ISDIR(mode) || S_ISREG(mode)) {
        result = S_ISDIR(mode) ? uv_fs_mkdir(NULL, &request, path, 0777, NULL)
                               : uv_fs_copyfile(NULL, &request, source, path, UV_FS_COPYFILE_EXCL, NULL);
        copied = record(target, path, finish(&request, result), error);
    } else {
        tbx_error_set(error, "%s: %s", source, result ? uv_strerror(result) : "expected a file or a folder");
        free(path);
    }
    free(source);
    return copied;
}

bool tbx_new_folder_write(tbx_new_folder *target, const char *name, const void *data, size_t size,
                          tbx_error *error) {
    char *path = tbx_path_join(target->folder, name);
    FILE *file = fopen(path, "wbx");
    if (!file) {
        tbx_error_set(error, "%s: %s", path, strerror(errno));
        free(path);
        return false;
    }
    TBX_PUSH(&target->made, path);
    bool written = fwrite(data, 1, size, file) == size;
    return (fclose(file) == 0 && written) || TBX_FAIL(error, "%s: could not be written", path);
}

void tbx_new_folder_end(tbx_new_folder *target, bool keep) {
    for (size_t index = target->made.count; !keep && index-- > 0;) remove(target->made.items[index]);
    tbx_texts_free(&target->made);
}
