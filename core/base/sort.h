/* A stable sort that takes a context and, unlike qsort, never calls malloc. */
#ifndef GK_BASE_SORT_H
#define GK_BASE_SORT_H

#include "base/scratch.h"

typedef bool (*gk_before_fn)(const void *context, const void *a, const void *b);

/* Borrows working space from `scratch`, unless the items are in order already. */
void gk_sort(gk_context *context, gk_scratch *scratch, void *items, size_t count, size_t size,
             gk_before_fn before, const void *before_context);

#endif
