// `tickbox keygen`, and reading the file that it writes.
#include "cli/commands.h"
#include "files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The label gives the format's version, and stops the secret and public keys from being confused.
#define LABEL "tickbox-secret-key-1:"

enum { MAX_FILE_BYTES = 1 << 20 };

static void make_seed(uint8_t seed[TBX_KEY_SIZE]) {
    if (sodium_init() < 0) abort();
    randombytes_buf(seed, TBX_KEY_SIZE);
}

static bool read_seed(const char *path, uint8_t seed[TBX_KEY_SIZE], tbx_error *error) {
    tbx_bytes file = {0};
    bool sound = tbx_stream_read(path, MAX_FILE_BYTES, &file, error);
    const char *text = (const char *)file.items;
    if (sound && (strncmp(text, LABEL, strlen(LABEL)) != 0 || !tbx_key_from_text(text + strlen(LABEL), seed)))
        sound = TBX_FAIL(error, "%s: expected a key file, as `tickbox keygen` writes", path);
    free(file.items);
    return sound;
}

static bool write_new_key(const char *path, tbx_error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (file < 0 && errno == EEXIST)
        return TBX_FAIL(error, "%s: it exists, and clients may pin its key; --show prints that", path);
    if (file < 0) return TBX_FAIL(error, "%s: %s", path, strerror(errno));
    uint8_t seed[TBX_KEY_SIZE];
    char text[TBX_KEY_TEXT_SIZE];
    make_seed(seed);
    int failure =
        dprintf(file, LABEL "%s\n", tbx_key_to_text(seed, text)) < 0 || fsync(file) != 0 ? errno : 0;
    close(file);
    if (failure) unlink(path);
    return !failure || TBX_FAIL(error, "%s: %s", path, strerror(failure));
}

// A client that resumes accepts only the key that it first met. The file appears whole or not at all, since
// servers may share the folder. A disk that is full is no reason not to start.
static char *keep_key_in(const char *data) {
    char *path = tbx_path_join(data, "server.key"), draft[PATH_MAX];
    tbx_error unused;
    snprintf(draft, sizeof draft, "%s.%08x", path, randombytes_random());
    if (access(path, F_OK) != 0 && tbx_make_folders(data, &unused) && write_new_key(draft, &unused)) {
        if (link(draft, path) != 0 && errno != EEXIST) rename(draft, path); // some file systems have no links
        unlink(draft);
    }
    if (access(path, F_OK) == 0) return path;
    free(path);
    return NULL;
}

bool tbx_open_key(const char *path, const char *data, tbx_key_pair *key, tbx_error *error) {
    uint8_t seed[TBX_KEY_SIZE];
    make_seed(seed);
    char *kept = !path && data ? keep_key_in(data) : NULL;
    bool ok = !(path || kept) || read_seed(path ? path : kept, seed, error);
    *key = tbx_key_pair_from(seed);
    free(kept);
    return ok;
}

int tbx_keygen_command(int argc, char **argv) {
    bool show = false;
    const tbx_flag flags[] = {
        {"show", NULL, "Write nothing: print the public key of an existing FILE", .on = &show}};
    const tbx_command command = {
        "tickbox keygen",
        "FILE",
        "Writes a new secret key for `tickbox serve --key-file`, and prints the public key\n"
        "for clients to pin. It never overwrites a file.",
        1,
        flags,
        TBX_COUNT(flags)};
    int status;
    char **operands = tbx_parse_flags(&command, argc, argv, &status);
    if (!operands) return status;
    tbx_key_pair key;
    tbx_error error;
    char text[TBX_KEY_TEXT_SIZE];
    if (!(show || write_new_key(operands[0], &error)) || !tbx_open_key(operands[0], NULL, &key, &error))
        return tbx_print_error(&error);
    puts(tbx_key_to_text(key.public_key, text));
    return TBX_EXIT_DONE;
}
