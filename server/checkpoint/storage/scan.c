// Finds the matches that an earlier run of the server left.
#include "checkpoint/storage/game_copies.h"
#include "checkpoint/storage/match_files.h"
#include "files/files.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_DOWN_S = 10 * 60, KEPT_ASIDE_S = 7 * 24 * 60 * 60, MAX_CRASHES = 2 };

static tbx_game_version *version_with(const tbx_match_files *files, const tbx_revivals *revivals,
                                      const char *digest, tbx_error *error) {
    tbx_game_version *version = tbx_hub_game_version(files->hub);
    if (strcmp(version->game.digest, digest) == 0) return version;
    tbx_game_version_release(version);
    TBX_EACH (tbx_revival, earlier, revivals) {
        if (strcmp(earlier->version->game.digest, digest) != 0) continue;
        earlier->version->users++;
        return earlier->version;
    }
    version = tbx_clone(&(tbx_game_version){.users = 1}, sizeof *version);
    if (tbx_load_game_copy(&files->folder, digest, &version->game, error)) return version;
    tbx_game_version_release(version);
    return NULL;
}

static bool read_match(const tbx_match_files *files, const char *code, const tbx_revivals *revivals,
                       tbx_revival *revival, tbx_error *error) {
    char path[PATH_MAX];
    struct stat crashes;
    const tbx_match_head *head = &revival->contents.head;
    if (stat(tbx_match_path(&files->folder, code, TBX_CRASHES_SUFFIX, path), &crashes) == 0 &&
        crashes.st_size >= MAX_CRASHES)
        return TBX_FAIL(error, "the server has crashed twice while running it");
    if (!tbx_file_read(tbx_match_path(&files->folder, code, TBX_MATCH_SUFFIX, path), TBX_MAX_MATCH_FILE,
                       &revival->bytes, error) ||
        !tbx_read_match_file((tbx_span){revival->bytes.items, revival->bytes.count}, &revival->contents,
                             error))
        return false;
    if (strcmp(head->code, code) != 0) return TBX_FAIL(error, "it is another match's file");
    if (head->tick_rate != files->hub->tick_rate) return TBX_FAIL(error, "the game's tick_rate has changed");
    if (!(revival->version = version_with(files, revivals, head->digest, error))) return false;
    return truncate(path, (off_t)revival->contents.size) == 0 || TBX_FAIL(error, "it cannot be written to");
}

static void take_match(tbx_match_files *files, const char *code, tbx_revivals *revivals) {
    tbx_revival revival = {0};
    tbx_error error;
    if (!read_match(files, code, revivals, &revival, &error)) {
        tbx_platform_log(&files->hub->options.platform, TBX_LOG_ERROR,
                         "match %s: its checkpoint is set aside: %s", code, error.text);
        tbx_hub_main_metrics(files->hub)->set_aside++;
        tbx_match_files_set_aside(files, code);
        tbx_revival_free(&revival);
        return;
    }
    tbx_kept_file *file = tbx_kept_file_new(code);
    memcpy(file->digest, revival.contents.head.digest, sizeof file->digest);
    file->size = (int64_t)revival.contents.size;
    file->is_listed = true;
    revival.file = &file->shared;
    TBX_PUSH(&files->open, file);
    TBX_PUSH(revivals, revival);
}

void tbx_match_files_scan(tbx_match_files *files, tbx_revivals *revivals) {
    tbx_texts names = {0};
    tbx_list_folder(files->folder.path, NULL, &names, &(tbx_error){0});
    TBX_EACH (char *, name, &names) {
        char path[PATH_MAX], *dot = strrchr(*name, '.');
        struct stat status;
        if (!dot || stat(tbx_match_path(&files->folder, *name, "", path), &status) != 0) continue;
        int64_t age_s = tbx_hub_date_ms(files->hub) / 1000 - status.st_mtime;
        bool is_match = strcmp(dot, TBX_MATCH_SUFFIX) == 0 && dot - *name == TBX_CODE_LENGTH;
        bool is_note = strcmp(dot, TBX_ASIDE_SUFFIX) == 0 || strcmp(dot, TBX_CRASHES_SUFFIX) == 0;
        if (strcmp(dot, ".new") == 0 || (is_note && age_s > KEPT_ASIDE_S) || (is_match && age_s > MAX_DOWN_S))
            tbx_remove_tree(path);
        *dot = 0;
        if (is_match && age_s > MAX_DOWN_S)
            tbx_platform_log(&files->hub->options.platform, TBX_LOG_SERVER,
                             "match %s is not revived: it stopped %lld minutes ago", *name,
                             (long long)age_s / 60);
        else if (is_match)
            take_match(files, *name, revivals);
    }
    tbx_texts_free(&names);
}
