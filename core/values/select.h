/* Finding the entities in a region. */
#ifndef GK_VALUES_SELECT_H
#define GK_VALUES_SELECT_H

#include "values/region.h"

/* Start from zero. */
typedef struct gk_search {
    gk_placed_region region;
    gk_index around; /* or 0; only the host's `blocked` is told of it */
    gk_relation who;
    gk_index of;
    const gk_linked_query *where;
    gk_indexes except;
    size_t limit; /* 0 for none */
    bool by_id;   /* in place of the nearest first; not with `limit` */
    bool sight;
    bool intangible; /* finds those too */
    bool missiles;   /* finds those, and nothing else */
} gk_search;

/* Entities, the nearest first and then by id, in scratch memory. A hook that asks runs again when
 * the answer may have changed. Raises if `blocked` fails. */
gk_indexes gk_find_entities(gk_world *world, const gk_search *search);

#endif
