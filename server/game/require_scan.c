#include "game/require_scan.h"

#include <ctype.h>
#include <string.h>

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

// The length of the "[[" or "[==[" that starts here, or 0.
static size_t long_bracket(const char *at) {
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    return *at == '[' && at[1 + level] == '[' ? level + 2 : 0;
}

// Returns the end of the string that starts here, or `at` if none does.
static const char *skip_string(const char *at, const char *end) {
    size_t bracket = long_bracket(at);
    if (bracket) {
        for (at += bracket; at < end; at++)
            if (*at == ']' && strspn(at + 1, "=") == bracket - 2 && at[bracket - 1] == ']')
                return at + bracket;
        return end;
    }
    char quote = *at;
    if (quote != '"' && quote != '\'') return at;
    for (at++; at < end && *at != quote; at++) at += *at == '\\';
    return at < end ? at + 1 : end;
}

static const char *skip_blanks(const char *at, const char *end) {
    while (at < end && (isspace((unsigned char)*at) || strncmp(at, "--", 2) == 0)) {
        if (*at != '-')
            at++;
        else
            at = long_bracket(at + 2) ? skip_string(at + 2, end) : at + strcspn(at, "\r\n");
    }
    return at;
}

static tbx_required read_argument(const char *at, const char *end) {
    at = skip_blanks(at, end);
    bool has_brackets = *at == '(';
    if (has_brackets) at = skip_blanks(at + 1, end);
    const char *after = skip_string(at, end), *next = skip_blanks(after, end);
    size_t quote = long_bracket(at) ? long_bracket(at) : 1, size = (size_t)(after - at);
    bool is_joined = has_brackets && strncmp(next, "..", 2) == 0;
    if (size < 2 * quote || memchr(at, '\\', size) || (has_brackets && !is_joined && *next != ')'))
        return (tbx_required){at, 0, true};
    return (tbx_required){at + quote, size - 2 * quote, is_joined};
}

const char *tbx_next_require(const char *source, const char *end, tbx_required *found) {
    static const char word[] = "require";
    bool is_member = false; // as in `quest.require`
    for (const char *at = source, *next; (at = skip_blanks(at, end)) < end; at = next) {
        for (next = at; is_name_byte(*next);) next++;
        if (!is_member && next - at == sizeof word - 1 && strncmp(at, word, sizeof word - 1) == 0) {
            const char *after = skip_blanks(next, end);
            if (*after == '=' && after[1] != '=') continue; // a key in a table
            *found = read_argument(next, end);
            return next;
        }
        if (next == at) next = skip_string(at, end);
        if (next == at) next += *at == '.' || *at == ':' ? strspn(at, ".:") : 1;
        is_member = next - at == 1 && (*at == '.' || *at == ':');
    }
    return NULL;
}
