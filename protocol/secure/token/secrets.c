// Reads the secrets that sign tokens. No error message quotes a secret.
#include "secure/token/token.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MIN_SECRET = 32, // anyone who holds a token can try guesses against it offline
    MAX_SECRETS = 8, // a wrong token is tried against each
    MAX_FILE = 16384,
};

static bool take_lines(const char *text, const char *source, tbx_texts *secrets, tbx_error *error) {
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0) text += 3;
    for (int line = 1; *text; line++) {
        const char *start = text + strspn(text, " \t"), *end = start + strcspn(start, "\n");
        text = *end ? end + 1 : end;
        while (end > start && isspace((unsigned char)end[-1])) end--;
        size_t size = (size_t)(end - start);
        if (size == 0) continue;
        if (size < MIN_SECRET)
            return TBX_FAIL(
                error,
                "%s: the secret on line %d is too short: it needs at least %d bytes, such as those "
                "of `openssl rand -hex 32`",
                source, line, MIN_SECRET);
        if (secrets->count == MAX_SECRETS)
            return TBX_FAIL(error, "%s: past the limit of %d secrets", source, MAX_SECRETS);
        TBX_PUSH(secrets, memcpy(tbx_alloc(size + 1, 1), start, size));
    }
    return secrets->count > 0 || TBX_FAIL(error, "%s: it is empty: expected a secret", source);
}

static bool take_file(const char *path, tbx_texts *secrets, tbx_error *error) {
    // A server rereads the file, and opening a pipe could block for ever.
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return TBX_FAIL(error, "%s: expected a regular file", path);
    FILE *file = fopen(path, "rb");
    if (!file) return TBX_FAIL(error, "%s: %s", path, strerror(errno));
    char text[MAX_FILE + 1];
    size_t size = fread(text, 1, sizeof text, file);
    int failure = ferror(file) ? errno : 0;
    fclose(file);
    if (failure) return TBX_FAIL(error, "%s: %s", path, strerror(failure));
    if (size > MAX_FILE) return TBX_FAIL(error, "%s: larger than the limit of %d bytes", path, MAX_FILE);
    if (memchr(text, 0, size)) return TBX_FAIL(error, "%s: expected UTF-8 text, with a secret a line", path);
    text[size] = 0;
    return take_lines(text, path, secrets, error);
}

bool tbx_secrets_load(const char *file, tbx_texts *secrets, tbx_error *error) {
    *secrets = (tbx_texts){0};
    const char *variable = getenv("TICKBOX_SECRET");
    bool sound = file ? take_file(file, secrets, error)
                      : !variable || take_lines(variable, "TICKBOX_SECRET", secrets, error);
    if (!sound) tbx_texts_free(secrets);
    return sound;
}
