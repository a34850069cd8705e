/* Following an effect's active_when and remove_when. */
#ifndef GK_GAMEPLAY_INHIBITION_H
#define GK_GAMEPLAY_INHIBITION_H

#include "state/world.h"

/* Asks both again, notes what they read, and inhibits, resumes or ends the effect to match. */
void gk_check_effect_gates(gk_world *world, gk_index effect);

#endif
