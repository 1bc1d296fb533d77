// Allocation that aborts on failure, and the functions behind the array macros.
#include "base/memory.h"

#include <string.h>

static void *abort_if_null(void *memory) {
    if (!memory) abort();
    return memory;
}

void *tbx_alloc(size_t count, size_t size) {
    return abort_if_null(calloc(count ? count : 1, size ? size : 1));
}

void *tbx_clone(const void *source, size_t size) {
    void *copy = tbx_alloc(1, size);
    return size ? memcpy(copy, source, size) : copy;
}

char *tbx_clone_text(const char *text) {
    return tbx_clone(text, strlen(text) + 1);
}

void *tbx_grow(void *items, size_t *capacity, size_t needed, size_t size) {
    size_t grown = *capacity < 4 ? 4 : *capacity * 2;
    if (grown < needed) grown = needed;
    if (grown > SIZE_MAX / size) abort();
    *capacity = grown;
    return abort_if_null(realloc(items, grown * size));
}

void tbx_set_count(void *items, size_t *count, size_t wanted, size_t size) {
    if (wanted > *count) memset((char *)items + *count * size, 0, (wanted - *count) * size);
    *count = wanted;
}

void tbx_erase(void *items, size_t *count, size_t first, size_t removed, size_t size) {
    if (removed == 0) return;
    char *gap = (char *)items + first * size;
    *count -= removed;
    memmove(gap, gap + removed * size, (*count - first) * size);
}

void tbx_bytes_append(tbx_bytes *bytes, const void *data, size_t size) {
    if (size == 0) return;
    TBX_RESERVE(bytes, bytes->count + size);
    memcpy(bytes->items + bytes->count, data, size);
    bytes->count += size;
}

void tbx_bytes_assign(tbx_bytes *bytes, const void *data, size_t size) {
    bytes->count = 0;
    tbx_bytes_append(bytes, data, size);
}

void tbx_texts_free(tbx_texts *texts) {
    TBX_EACH (char *, text, texts) free(*text);
    free(texts->items);
    *texts = (tbx_texts){0};
}

int tbx_compare_indices(const void *a, const void *b) {
    return TBX_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}
