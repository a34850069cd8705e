/* Giving a new entity what another has. */
#ifndef GK_RUNTIME_CLONE_H
#define GK_RUNTIME_CLONE_H

#include "state/world.h"

/* Its owner and its time. Where those are 0 and nil, they are the original's. */
void gk_give_clone_origin(gk_world *world, gk_index clone, gk_index original, gk_index owner,
                          gk_value duration);
/* `clone` has nothing else. `effects` picks among those that are not the original's own; with NULL,
 * the endless ones are copied. */
void gk_outfit_clone(gk_world *world, gk_index clone, gk_index original,
                     const gk_linked_filter *effects);

#endif
