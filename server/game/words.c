#include "game/words.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// Edits from one word to the other, in any letter case. Swapping two neighbours is one edit.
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

void tbx_guess_offer(tbx_guess *guess, const char *known) {
    // "width" is nearer to "w" than to "path", whatever the edits say.
    bool extends = known[0] && strncmp(guess->wanted, known, strlen(known)) == 0;
    size_t distance = 2 * edit_distance(guess->wanted, known);
    if (extends) distance = least(distance, 5);
    if (guess->nearest && distance >= guess->distance) return;
    guess->nearest = known;
    guess->distance = distance;
}

int tbx_guess_among(tbx_guess *guess, const char *const *names, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (strcmp(names[index], guess->wanted) == 0) return (int)index;
    for (size_t index = 0; index < count; index++) tbx_guess_offer(guess, names[index]);
    return -1;
}
