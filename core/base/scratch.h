/* Memory that is handed out piece by piece, never moves, and is taken back all at once. */
#ifndef GK_BASE_SCRATCH_H
#define GK_BASE_SCRATCH_H

#include "base/memory.h"

typedef struct gk_chunk gk_chunk;

/* Zeroed, it is empty. */
typedef struct gk_scratch {
    gk_chunk *first, *current;
    size_t used; /* of the current chunk */
} gk_scratch;

/* Zeroed and aligned for any core type. Raises when out of memory. */
void *gk_scratch_take(gk_context *context, gk_scratch *scratch, size_t count, size_t size);
#define GK_TAKE(context, scratch, type, count)                                                     \
    ((type *)gk_scratch_take(context, scratch, count, sizeof(type)))
/* A NUL-terminated copy. */
char *gk_scratch_text(gk_context *context, gk_scratch *scratch, const char *text, size_t length);
/* A copy that owns its string, if it has one. */
gk_value gk_scratch_value(gk_context *context, gk_scratch *scratch, gk_value value);
gk_params gk_scratch_params(gk_context *context, gk_scratch *scratch, gk_params params);
void gk_scratch_free(gk_context *context, gk_scratch *scratch);

/* Takes everything back, and keeps the chunks for next time. */
static inline void gk_scratch_reset(gk_scratch *scratch) {
    scratch->current = scratch->first;
    scratch->used = 0;
}

#endif
