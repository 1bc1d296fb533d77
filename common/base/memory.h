// Allocation and growable arrays. Every input has a limit, so running out of memory is a fault of the
// machine: these abort, as ENet does, and never return NULL.
#ifndef TBX_BASE_MEMORY_H
#define TBX_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

void *tbx_alloc(size_t count, size_t size); // zeroed
void *tbx_clone(const void *source, size_t size);
char *tbx_clone_text(const char *text);
void *tbx_grow(void *items, size_t *capacity, size_t needed, size_t size);

#define TBX_COUNT(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

// A zeroed array is empty. Growing moves its items.
#define TBX_ARRAY(type)                                       \
    struct {                                                  \
        type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        size_t count, capacity;                               \
    }

#define TBX_RESERVE(array, needed)                               \
    ((void)((!(array)->items || (needed) > (array)->capacity) && \
            ((array)->items =                                    \
                 tbx_grow((array)->items, &(array)->capacity, needed, sizeof *(array)->items))))

#define TBX_PUSH(array, ...)                            \
    do {                                                \
        TBX_RESERVE(array, (array)->count + 1);         \
        (array)->items[(array)->count] = (__VA_ARGS__); \
        (array)->count++;                               \
    } while (0)

// Sets the count. New items are zeroed.
#define TBX_RESIZE(array, wanted) \
    (TBX_RESERVE(array, wanted),  \
     tbx_set_count((array)->items, &(array)->count, wanted, sizeof *(array)->items))

// Removes `removed` items from `first` on, and keeps the order of the rest.
#define TBX_ERASE(array, first, removed) \
    tbx_erase((array)->items, &(array)->count, first, removed, sizeof *(array)->items)

#define TBX_SORT(array, compare) \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) : (void)0)

// The array must not grow inside the loop.
#define TBX_EACH(type, item, array)                                            \
    for (type *item = (array)->items; /* NOLINT(bugprone-macro-parentheses) */ \
         (item) && (item) < (array)->items + (array)->count; (item)++)

// For comparators: negative, zero or positive.
#define TBX_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

void tbx_set_count(void *items, size_t *count, size_t wanted, size_t size);
void tbx_erase(void *items, size_t *count, size_t first, size_t removed, size_t size);

typedef TBX_ARRAY(uint8_t) tbx_bytes;
typedef TBX_ARRAY(uint32_t) tbx_indices;
typedef TBX_ARRAY(char *) tbx_texts; // owns its strings

int tbx_compare_indices(const void *a, const void *b); // of uint32_t, for sorting and searching

void tbx_bytes_append(tbx_bytes *bytes, const void *data, size_t size);
void tbx_bytes_assign(tbx_bytes *bytes, const void *data, size_t size);
void tbx_texts_free(tbx_texts *texts);

#endif
