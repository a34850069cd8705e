/* Effects that last only while a cast or an aura holds them. Holders of one stack share it. */
#ifndef GK_GAMEPLAY_HOLD_H
#define GK_GAMEPLAY_HOLD_H

#include "state/world.h"

/* A record, in no list yet, by which a cast or else an aura claims stacks of an effect. */
gk_index gk_hold_new(gk_world *world, gk_index effect, uint32_t stacks, gk_index cast,
                     gk_index aura);
/* The same for saved state, which leaves the effect as it is. */
gk_index gk_hold_rebuild(gk_world *world, gk_index effect, uint32_t stacks, gk_index cast,
                         gk_index aura);
/* Gives up the claim. With the last one the effect ends, now or after `linger`. */
void gk_hold_release(gk_world *world, gk_index hold, gk_ticks linger);
/* Claims a lingering effect again, for one stack. */
void gk_hold_renew(gk_world *world, gk_index hold);

#endif
