/* As a source, a summon has its owner's value for an attribute that it lacks. For when the owner is
 * gone, its body keeps those of the summoning, under the keys of source.h. */
#ifndef GK_VALUES_LENDING_H
#define GK_VALUES_LENDING_H

#include "state/body.h"

static inline bool gk_may_borrow(const gk_world *world, gk_index entity) {
    return gk_body_of(world, entity)->owner || gk_body_of(world, entity)->lent.size;
}

/* The first in its chain of living owners that has the attribute, or else the last of that chain.
 * It notes the reads. */
gk_index gk_lender_of(gk_world *world, gk_index entity, gk_name attribute);
/* What a lender has kept of an attribute that it lacks, or nil. */
gk_value gk_lent_value(gk_world *world, gk_index lender, gk_name attribute, gk_read read);
/* Its own and those that it borrows, by name, in scratch memory. */
gk_names gk_attributes_as_source(gk_world *world, gk_index entity);
/* For a new summon. With no `owner`, it keeps what its missile has `carried`. */
void gk_keep_lent_values(gk_world *world, gk_index summon, gk_index owner, gk_params carried);

#endif
