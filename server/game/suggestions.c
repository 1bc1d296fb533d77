// Finds the known word that is nearest to a misspelt one, by edit distance.
#include "game/suggestions.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// The edit distance, ignoring case. Swapping two adjacent letters counts as one edit.
static size_t edit_distance(const char *a, const char *b) {
    enum { LONGEST = 40 };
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

void tbx_suggestion_consider(tbx_suggestion *suggestion, const char *known) {
    // Prefer a known prefix: "width" should suggest "w", although "path" is fewer edits away.
    bool extends = known[0] && strncmp(suggestion->wanted, known, strlen(known)) == 0;
    size_t distance = 2 * edit_distance(suggestion->wanted, known);
    if (extends) distance = least(distance, 5);
    if (suggestion->nearest && distance >= suggestion->distance) return;
    suggestion->nearest = known;
    suggestion->distance = distance;
}

int tbx_find_or_suggest(tbx_suggestion *suggestion, const char *const *names, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (strcmp(names[index], suggestion->wanted) == 0) return (int)index;
    for (size_t index = 0; index < count; index++) tbx_suggestion_consider(suggestion, names[index]);
    return -1;
}
