/* Who gets the credit for what an entity does, which is the top of its chain of owners, and whom it
 * acts for. An effect whose source is gone has those among its captures. */
#ifndef GK_VALUES_CREDIT_H
#define GK_VALUES_CREDIT_H

#include "state/body.h"

#define GK_KEPT_CREDIT "source.credit"
#define GK_KEPT_CREDIT_NAME "source.credit_name"
#define GK_KEPT_PRINCIPAL "source.principal"
#define GK_KEPT_PRINCIPAL_NAME "source.principal_name"

/* One that was imported before its owners knows them only by name. */
static inline bool gk_has_owners(const gk_body_record *body) {
    return body->credit || body->credit_name;
}

/* The digest of the name of the one that gk_credit_id_of gives, or 0. */
static inline uint64_t gk_credit_name_of(const gk_world *world, gk_index entity) {
    const gk_body_record *body = gk_body_of(world, entity);
    return body->credit ? body->credit_name : gk_entity_at(world, entity)->name_digest;
}

/* Whom a source acts for, or 0: a summon with no attributes does for the nearest of its owners that
 * has some. `source` is living, or else 0 and `effect` says. */
gk_index gk_principal_of(gk_world *world, gk_index effect, gk_index source);
/* For an effect whose living source is `source`, or 0. Null if the one to credit is gone. */
gk_entity gk_credit_for(gk_world *world, gk_index effect, gk_index source);
/* `values`, with the id of the one to credit unless that is 0. */
gk_params gk_with_credit_of(gk_world *world, uint64_t id, gk_params values);
/* `values`, with all that a summon leaves of its owners. Any other entity adds nothing. */
gk_params gk_with_owners_of(gk_world *world, gk_index entity, gk_params values);
/* An effect's captures, with the credit that its source would leave among them. */
gk_params gk_with_credit_left(gk_world *world, gk_index effect, gk_params captures);
/* For an entity that has an owner and is about to be destroyed. */
void gk_leave_credit(gk_world *world, gk_index entity);

#endif
