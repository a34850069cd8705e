/* Effects that last only while a cast or an aura holds them. Holders of one stack share it. */
#ifndef GK_GAMEPLAY_HOLD_H
#define GK_GAMEPLAY_HOLD_H

#include "state/world.h"

/* A record, in no list yet, that claims stacks of an effect. */
gk_index gk_hold_new(gk_world *world, gk_index effect, uint32_t stacks);
/* Gives up the claim. With the last one the effect ends, now or after `linger`. */
void gk_hold_release(gk_world *world, gk_index hold, gk_ticks linger);
/* Claims a lingering effect again, for one stack. */
void gk_hold_renew(gk_world *world, gk_index hold);

#endif
