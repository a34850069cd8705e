/* Who is in the `area` of an ability or an aura. */
#ifndef GK_VALUES_AREA_H
#define GK_VALUES_AREA_H

#include "state/world.h"

typedef struct gk_aimed_area {
    const gk_linked_area *area;
    gk_index owner, target; /* the target may be 0 */
    const gk_point *point;  /* or NULL */
    gk_index effect;        /* or a stand-in, for which its sizes are worked out */
    const char *title;
    bool any_order; /* it strikes nobody */
} gk_aimed_area;

/* In scratch memory, in the order that they are struck. It notes its reads, and raises if a hook
 * fails. */
gk_indexes gk_find_in_area(gk_world *world, const gk_aimed_area *aimed);

#endif
