/* Who gets the credit for what an entity does: the top of its chain of owners. An effect whose
 * source is gone has that among its captures. */
#ifndef GK_VALUES_CREDIT_H
#define GK_VALUES_CREDIT_H

#include "state/body.h"

#define GK_KEPT_CREDIT "source.credit"

/* An id, which may be of one that is gone. */
static inline uint64_t gk_credit_id_of(const gk_world *world, gk_index entity) {
    uint64_t credit = gk_body_of(world, entity)->credit;
    return credit ? credit : gk_entity_at(world, entity)->id;
}

/* For an effect whose living source is `source`, or 0. Null if the one to credit is gone. */
gk_entity gk_credit_for(gk_world *world, gk_index effect, gk_index source);
/* `values`, with the id of the one to credit unless that is 0. */
gk_params gk_with_credit_of(gk_world *world, uint64_t id, gk_params values);
/* An effect's captures, with the credit that its source would leave among them. */
gk_params gk_with_credit_left(gk_world *world, gk_index effect, gk_params captures);
/* For an entity that has an owner and is about to be destroyed. */
void gk_leave_credit(gk_world *world, gk_index entity);

#endif
