/* Running abilities from the queue: their scripts and their triggers. */
#ifndef GK_DRIVERS_SCRIPT_H
#define GK_DRIVERS_SCRIPT_H

#include "state/world.h"

/* Runs a queued cast's script, and ends the cast unless it waits or restarts. */
void gk_run_cast(gk_world *world, gk_index cast, gk_wake wake, const gk_payload *payload,
                 gk_name tag);
/* Ends a cast as an operation of its own. */
gk_status gk_finish_cast(gk_world *world, gk_index cast, gk_end end);
/* After memory has run out: casts whose scripts could not be run or ended are lost at the next
 * update. */
void gk_strand_casts(gk_world *world);

/* Activates a granted ability because its trigger has come. `payload` may be NULL. */
void gk_trigger_ability(gk_world *world, gk_entity owner, gk_name ability,
                        const gk_payload *payload);
/* The entity's granted abilities that an event, or a tag's arrival, triggers; in scratch memory. */
gk_names gk_triggered_by(gk_world *world, gk_index entity, gk_name tag, bool event);

#endif
