/* A stable sort that takes a context and, unlike qsort, never calls malloc. */
#ifndef GK_BASE_SORT_H
#define GK_BASE_SORT_H

#include "base/scratch.h"

typedef bool (*gk_before_fn)(const void *context, const void *a, const void *b);

void gk_sort_many(gk_context *context, gk_scratch *scratch, void *items, size_t count, size_t size,
                  gk_before_fn before, const void *before_context);

/* Borrows working space from `scratch`, unless the items are few or in order already. Those few
 * are sorted here, where the compiler knows their size and their order. */
GK_INLINE void gk_sort(gk_context *context, gk_scratch *scratch, void *items, size_t count,
                       size_t size, gk_before_fn before, const void *before_context) {
    union {
        char bytes[32];
        uint64_t aligned;
    } moved;
    char *first = (char *)items;
    if (count > 16 || size > sizeof moved) {
        gk_sort_many(context, scratch, items, count, size, before, before_context);
        return;
    }
    for (size_t sorted = 1; sorted < count; sorted++) {
        char *place = first + sorted * size;
        if (!before(before_context, place, place - size))
            continue;
        memcpy(&moved, place, size);
        do {
            memcpy(place, place - size, size);
            place -= size;
        } while (place > first && before(before_context, &moved, place - size));
        memcpy(place, &moved, size);
    }
}

#endif
