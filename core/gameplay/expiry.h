/* An effect's time left: one timer, or one for each stack, soonest first. */
#ifndef GK_GAMEPLAY_EXPIRY_H
#define GK_GAMEPLAY_EXPIRY_H

#include "state/world.h"

static inline bool gk_times_each_stack(const gk_effect_rule *rule) {
    return rule->stacking.by != GK_STACK_NONE && rule->stacking.duration == GK_DURATION_INDEPENDENT;
}

/* Adds timers in their place, unless `left` is GK_NEVER. */
void gk_add_expiries(gk_world *world, gk_index effect, uint32_t count, gk_ticks left,
                     gk_ticks span);
/* Stops the soonest, as far as there are any. */
void gk_drop_expiries(gk_world *world, gk_index effect, uint32_t count);
/* Gives every stack the same time left. */
void gk_set_expiry(gk_world *world, gk_index effect, gk_ticks left, gk_ticks span);

/* The whole of its current duration: never less than its time left. */
gk_ticks gk_effect_span(const gk_world *world, gk_index effect);
/* For a host or script: 0 expires it now. */
void gk_set_time_left(gk_world *world, gk_index effect, gk_ticks left);

#endif
