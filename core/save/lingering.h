/* An aura keeps a hold with no stacks on an effect that lingers, so as to renew it rather than
 * apply another. An export that parts the two loses that hold. */
#ifndef GK_SAVE_LINGERING_H
#define GK_SAVE_LINGERING_H

#include "state/world.h"

/* Makes those holds again, between the arrivals, whose ids are from `first_id` on, and the rest.
 * The effects must have found their sources. */
void gk_resume_lingering(gk_world *world, uint64_t first_id);

#endif
