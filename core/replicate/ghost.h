/* Records for what has already gone from a mirror, so that its listeners can read it. Like anything
 * that has ended, they are freed when the queue is empty. Each takes its old handle if it can. */
#ifndef GK_REPLICATE_GHOST_H
#define GK_REPLICATE_GHOST_H

#include "replicate/sight.h"

gk_index gk_ghost_entity(gk_world *world, const gk_seen_entity *seen);
/* An effect or a cast on `entity`. A zeroed seat is none. */
gk_index gk_ghost_actor(gk_world *world, const gk_actor *actor, gk_index entity, gk_seat seat);

#endif
