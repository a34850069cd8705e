/* Binary search, for the lists that are kept by id or serial. */
#ifndef GK_SAVE_SEARCH_H
#define GK_SAVE_SEARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The place of a key among items that start with a uint64_t, rising; `count` if it is absent. */
static inline size_t gk_find_key(const void *items, size_t count, size_t size, uint64_t key) {
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        uint64_t found = *(const uint64_t *)(const void *)((const char *)items + middle * size);
        if (found == key)
            return middle;
        if (found < key)
            low = middle + 1;
        else
            high = middle;
    }
    return count;
}

/* For gk_sort, over the same items. */
static inline bool gk_key_before(const void *unused, const void *a, const void *b) {
    (void)unused;
    return *(const uint64_t *)a < *(const uint64_t *)b;
}

#endif
