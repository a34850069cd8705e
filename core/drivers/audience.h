/* Telling listeners. */
#ifndef GK_DRIVERS_AUDIENCE_H
#define GK_DRIVERS_AUDIENCE_H

#include "state/world.h"

/* Runs the listeners for a notice, as handlers. `turns` says, for a tag, which counts turned.
 * What a mirror has `relayed` goes only to those that present the game: see gk_world.screen. */
void gk_tell_listeners(gk_world *world, gk_call *call, unsigned turns, bool relayed);

#endif
