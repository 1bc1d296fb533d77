#define _GNU_SOURCE
#include "checkpoint/storage/folder.h"

#include "checkpoint/keeper.h"
#include "files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_NAMESAKES = 1000 };

static bool make_private(const char *path) {
    return mkdir(path, 0700) == 0 || errno == EEXIST;
}

// Servers in containers, or on port 0, can have the same address. The later ones get a number.
bool tbx_match_folder_lock(tbx_match_folder *folder) {
    for (int number = 1; !folder->path && number <= MAX_NAMESAKES; number++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, number == 1 ? "%s/%s" : "%s/%s-%d", folder->all, folder->name, number);
        if (!make_private(folder->all) || !make_private(path) ||
            (folder->lock = open(path, O_RDONLY | O_CLOEXEC)) < 0)
            return false;
        if (flock(folder->lock, LOCK_EX | LOCK_NB) == 0)
            folder->path = tbx_clone_text(path);
        else
            close(folder->lock);
    }
    return folder->path != NULL;
}

static volatile sig_atomic_t crashes_folder = -1;

void tbx_match_folder_free(tbx_match_folder *folder) {
    crashes_folder = -1;
    if (folder->path) close(folder->lock);
    free(folder->all);
    free(folder->name);
    free(folder->path);
}

char *tbx_match_path(const tbx_match_folder *folder, const char *name, const char *suffix,
                     char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%s%s", folder->path, name, suffix);
    return path;
}

static bool write_file(const char *path, int flags, tbx_span bytes) {
    int file = open(path, O_WRONLY | O_CLOEXEC | flags, 0600);
    if (file < 0) return false;
    for (ssize_t size; bytes.size > 0 && (size = write(file, bytes.data, bytes.size)) > 0;)
        bytes = (tbx_span){bytes.data + size, bytes.size - (size_t)size};
    int cause = errno;
    close(file);
    errno = cause;
    return bytes.size == 0;
}

bool tbx_append_to_file(const char *path, tbx_span bytes, bool may_create) {
    return write_file(path, O_APPEND | (may_create ? O_CREAT : 0), bytes);
}

bool tbx_replace_file(const char *path, tbx_span bytes) {
    char draft[PATH_MAX];
    snprintf(draft, sizeof draft, "%.*s.new", PATH_MAX - 8, path);
    if (write_file(draft, O_CREAT | O_TRUNC, bytes) && rename(draft, path) == 0) return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void tbx_remove_tree(const char *path) {
    nftw(path, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
static struct sigaction earlier_actions[TBX_COUNT(CRASHES)];

static void count_crash(int number) {
    char name[] = "??????" TBX_CRASHES_SUFFIX;
    if (tbx_running_match && crashes_folder >= 0) {
        for (size_t index = 0; index < TBX_CODE_LENGTH; index++) name[index] = tbx_running_match[index];
        int file = openat(crashes_folder, name, O_WRONLY | O_APPEND | O_CREAT, 0600);
        if (write(file, "x", 1) == 1) close(file);
    }
    for (size_t index = 0; index < TBX_COUNT(CRASHES); index++)
        sigaction(CRASHES[index], &earlier_actions[index], NULL);
    raise(number);
}

void tbx_count_crashes_in(const tbx_match_folder *folder) {
    static bool is_installed;
    crashes_folder = folder->lock;
    for (size_t index = 0; !is_installed && index < TBX_COUNT(CRASHES); index++)
        sigaction(CRASHES[index], &(struct sigaction){.sa_handler = count_crash}, &earlier_actions[index]);
    is_installed = true;
}
