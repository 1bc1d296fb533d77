// Finds the known word that is nearest to a misspelt one, by edit distance.
#include "text/suggestions.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 40 }; // letters of a word that are compared

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// The edit distance, ignoring case. Swapping two adjacent letters counts as one edit.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST), cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = least(cost[i - 1][j - 1] + differ, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

// Words that other engines use for Tickbox's fields.
static bool is_synonym(const char *wanted, const char *known) {
    static const char *const pairs[][2] = {{"width", "w"},
                                           {"height", "h"},
                                           {"weight", "mass"},
                                           {"bounce", "bounciness"},
                                           {"restitution", "bounciness"}};
    for (size_t index = 0; index < sizeof pairs / sizeof *pairs; index++)
        if (strcmp(wanted, pairs[index][0]) == 0 && strcmp(known, pairs[index][1]) == 0) return true;
    return false;
}

// In halves of an edit, or SIZE_MAX if the words are not near. They are near if at most a third of the
// letters differ, or if one begins with the other, as "maximum" does with "max".
static size_t distance_between(const char *wanted, const char *known) {
    if (is_synonym(wanted, known)) return 1;
    size_t shorter = least(strlen(wanted), strlen(known)), longer = strlen(wanted) + strlen(known) - shorter;
    size_t edits = edit_distance(wanted, known);
    size_t distance =
        3 * edits <= least(longer, LONGEST) || (edits == 1 && shorter > 1) ? 2 * edits : SIZE_MAX;
    return shorter >= 3 && strncmp(wanted, known, shorter) == 0 ? least(distance, 5) : distance;
}

void tbx_suggestion_consider(tbx_suggestion *suggestion, const char *known) {
    if (suggestion->count < TBX_FEW_CHOICES) suggestion->choices[suggestion->count] = known;
    suggestion->count++;
    size_t distance = distance_between(suggestion->wanted, known);
    if (distance >= (suggestion->nearest ? suggestion->distance : SIZE_MAX)) return;
    suggestion->nearest = known;
    suggestion->distance = distance;
}

tbx_hint tbx_suggestion_hint(const tbx_suggestion *suggestion) {
    if (suggestion->count == 0) return (tbx_hint){"; the game has none"};
    tbx_hint hint = {""};
    if (suggestion->nearest) {
        snprintf(hint.text, sizeof hint.text, "; the nearest known one is \"%s\"", suggestion->nearest);
    } else if (suggestion->count <= TBX_FEW_CHOICES) {
        size_t length = 0;
        for (size_t index = 0; index < suggestion->count; index++) {
            const char *before = index == 0 ? "; expected" : index + 1 < suggestion->count ? "," : " or";
            length += snprintf(hint.text + length, sizeof hint.text - length, "%s \"%s\"", before,
                               suggestion->choices[index]);
            if (length >= sizeof hint.text) return (tbx_hint){""};
        }
    }
    return hint;
}

int tbx_find_or_suggest(tbx_suggestion *suggestion, const char *const *names, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (strcmp(names[index], suggestion->wanted) == 0) return (int)index;
    for (size_t index = 0; index < count; index++) tbx_suggestion_consider(suggestion, names[index]);
    return -1;
}
