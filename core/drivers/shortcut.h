/* Quick routes for the commonest changes, when no hook, handler or dependent value is involved.
 *
 * Each checks everything first and then writes without the undo log, or returns false with nothing
 * changed so that the full route runs. The state must come out exactly as the full route leaves it:
 * tests/core/test_shortcuts.c plays both side by side. */
#ifndef GK_DRIVERS_SHORTCUT_H
#define GK_DRIVERS_SHORTCUT_H

#include "state/world.h"

/* For an effect with a flat_instant. */
bool gk_quick_instant(gk_world *world, gk_entity target, const gk_effect_rule *rule,
                      const gk_apply_options *options);
/* For any other simple effect. Returns it, or 0. */
gk_index gk_quick_start(gk_world *world, gk_entity target, const gk_effect_rule *rule,
                        const gk_apply_options *options);
bool gk_quick_remove(gk_world *world, gk_effect effect);
/* It may leave an ended cast for gk_dispatch to release. */
bool gk_quick_activate(gk_world *world, gk_entity entity, gk_name ability,
                       const gk_activate_options *options, gk_cast *cast);
bool gk_quick_wait(gk_world *world, gk_cast cast, double seconds);

/* These are for the timer that is due. */
bool gk_quick_expire(gk_world *world, gk_index effect);
bool gk_quick_recharge(gk_world *world, gk_index grant);
/* It leaves the script in the queue. */
bool gk_quick_wake(gk_world *world, gk_index cast);
/* Fires timers up to `end` for as long as they are flat ticks, and takes them off the allowance. */
void gk_quick_ticks(gk_world *world, gk_ticks end, uint64_t *allowance);

#endif
