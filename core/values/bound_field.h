/* Attributes that are bound to a field of the host's. */
#ifndef GK_VALUES_BOUND_FIELD_H
#define GK_VALUES_BOUND_FIELD_H

#include "state/world.h"

/* What a bound attribute's field held when it was last set or polled. */
gk_value gk_last_set(const gk_world *world, gk_index attribute);

/* These do nothing for an attribute that is not bound. */

/* Takes a new attribute's base from its field. Raises if that fails. */
void gk_adopt_field(gk_world *world, gk_index attribute);
/* Moves into the base whatever the host has done to the field since it was last set. */
void gk_poll_field(gk_world *world, gk_index attribute);
void gk_poll_each_field(gk_world *world, gk_index entity);

static inline void gk_poll_fields(gk_world *world, gk_index entity) {
    if (gk_entity_at(world, entity)->has_bound)
        gk_poll_each_field(world, entity);
}

/* Has the field set when the operation is over: if it is out of date, or with `always`. */
void gk_owe_field(gk_world *world, gk_index attribute, bool always);
/* Makes the calls that are owed. A failure is posted as an error. */
void gk_write_fields(gk_world *world);

#endif
