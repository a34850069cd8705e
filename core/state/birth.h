/* A summon with no name, but with a named one among its owners, has a digest of its birth where
 * others have that of their name. It lasts through exports, so what it left finds it again. */
#ifndef GK_STATE_BIRTH_H
#define GK_STATE_BIRTH_H

#include "state/world.h"

/* Call it once the entity has its owners, and before it is the source of anything. It does nothing
 * for one that has a digest or is due none. */
void gk_give_birth_digest(gk_world *world, gk_index summon);

#endif
