/* Rules that cut across definitions. */
#ifndef GK_VALUES_ADJUST_H
#define GK_VALUES_ADJUST_H

#include "state/world.h"

/* Runs the rules' `adjust` hooks over a value. Raises if one fails. */
gk_value gk_adjusted(gk_world *world, gk_adjust what, gk_value value, const gk_subject *subject);
/* An endless time is not adjusted. */
gk_ticks gk_adjusted_ticks(gk_world *world, gk_adjust what, gk_ticks ticks,
                           const gk_subject *subject);

#endif
