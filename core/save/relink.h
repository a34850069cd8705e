/* Finding sources again, by their unique names, when an entity is imported. */
#ifndef GK_SAVE_RELINK_H
#define GK_SAVE_RELINK_H

#include "state/world.h"

/* Makes the entity the source of the effects and ledger entries that one of its name left behind,
 * and the owner of its summons and missiles. */
void gk_adopt_orphans(gk_world *world, gk_index entity);

#endif
