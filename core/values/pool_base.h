/* The end of an operation, for pools: their bases are clamped, filled or rescaled only then. */
#ifndef GK_VALUES_POOL_BASE_H
#define GK_VALUES_POOL_BASE_H

#include "state/world.h"

/* Takes what a clamp removes off the latest hits. What reads the bases may be dirty afterwards. */
void gk_finish_pools(gk_world *world);
/* The same for just the pools that were added since that place in world->changes. */
void gk_finish_new_pools(gk_world *world, size_t first_change);
/* Has a ratio pool's base stand against its maximum as it is now, though a batch has moved that. */
void gk_anchor_pool(gk_world *world, gk_index attribute);

#endif
