/* Launching a missile. */
#ifndef GK_GAMEPLAY_LAUNCH_H
#define GK_GAMEPLAY_LAUNCH_H

#include "gameplay/pending_effect.h"

/* Its arguments, checked. */
typedef struct gk_launch_args {
    const gk_missile_rule *rule;
    gk_index launcher; /* the caster, or a missile of its */
    gk_index target;   /* or 0 */
    gk_point from, aim;
    gk_apply_args shared; /* what the launcher would apply an effect with */
    gk_entities except;
    bool again;
} gk_launch_args;

/* Returns the new entity. Raises if one of its amounts cannot be worked out. */
gk_index gk_launch_missile(gk_world *world, const gk_launch_args *args);
/* Makes a summon or a missile another's. What a missile makes is its caster's. */
void gk_give_owner(gk_world *world, gk_index entity, gk_index owner);
/* Has it destroyed after so many seconds, unless that is nil. */
void gk_start_life(gk_world *world, gk_index entity, gk_value duration);

#endif
