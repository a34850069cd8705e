/* Moving what is being imported to another place, with every point that the core keeps for it. */
#ifndef GK_SAVE_RELOCATE_H
#define GK_SAVE_RELOCATE_H

#include "save/load.h"

/* By the load's `position` or `offset`, once it has been built. Raises past the world's edge. */
void gk_relocate_arrivals(gk_load *load);

#endif
