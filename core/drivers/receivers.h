/* The effects and casts that react to a hit or an event. */
#ifndef GK_DRIVERS_RECEIVERS_H
#define GK_DRIVERS_RECEIVERS_H

#include "state/world.h"

/* The on_dealt handlers of the effects that its source had as it landed. */
void gk_deliver_dealt(gk_world *world, const gk_hit *hit, gk_indexes effects);
/* As they are now: effects' on_event handlers, then waiting casts, each oldest first, then
 * triggers. */
void gk_deliver_event(gk_world *world, gk_entity entity, gk_name tag, const gk_payload *payload);

#endif
