/* Finding sources again, by the digests of their names or births, when entities are imported. */
#ifndef GK_SAVE_RELINK_H
#define GK_SAVE_RELINK_H

#include "state/world.h"

/* Makes each arrival the source of the effects and ledger entries that it once left behind, and the
 * owner of its summons and missiles. The arrivals are those with ids from `first_id` on. */
void gk_adopt_orphans(gk_world *world, uint64_t first_id);

#endif
