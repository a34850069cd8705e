/* Finds the known name that a mistyped one most likely means. */
#ifndef GK_RULES_NEAREST_H
#define GK_RULES_NEAREST_H

#include <stddef.h>

typedef struct gk_nearest {
    const char *wanted, *best; /* `best` is NULL while nothing is near enough */
    size_t length, distance;
    size_t effort; /* steps taken so far, for callers that ration them */
} gk_nearest;

/* `wanted` and each candidate must be usable names. */
gk_nearest gk_nearest_start(const char *wanted);
/* The order of the candidates does not matter: ties go to the first by text. */
void gk_nearest_consider(gk_nearest *nearest, const char *candidate);

#endif
