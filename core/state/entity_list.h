/* The entities that exist, in order and by id and name. */
#ifndef GK_STATE_ENTITY_LIST_H
#define GK_STATE_ENTITY_LIST_H

#include "state/world.h"

/* Adds an empty entity, in the order of ids, at level 1. Raises if the name, which may be NULL, is
 * taken.
 */
gk_index gk_list_entity(gk_world *world, uint64_t id, gk_name archetype, const char *name);
/* The same with the next id. `credit` is that of a summon or a missile, and else 0. */
gk_index gk_list_next_entity(gk_world *world, gk_name archetype, const char *name, uint64_t credit);
/* To change a living entity's id. Between the two it is not listed. */
void gk_take_id_away(gk_world *world, gk_index entity);
void gk_give_id(gk_world *world, gk_index entity, uint64_t id);
/* NULL takes its name away. */
void gk_roster_rename(gk_world *world, gk_index entity, const char *name);
/* For one that has none. */
void gk_give_digest(gk_world *world, gk_index entity, uint64_t digest);
/* Ends it: it loses its place and its name, but is still found by id. */
void gk_unlist_entity(gk_world *world, gk_index entity);
/* Frees an ended entity's own record. */
void gk_free_entity_record(gk_world *world, gk_index entity);

gk_index gk_find_by_id(const gk_world *world, uint64_t id);
gk_index gk_find_by_name(const gk_world *world, const char *name);
gk_index gk_find_by_digest(const gk_world *world, uint64_t digest);

/* That of a name has its top bit set. See birth.h for the others. */
static inline bool gk_is_birth_digest(uint64_t digest) {
    return digest && !(digest >> 63);
}

static inline gk_index gk_roster_living(const gk_world *world, uint64_t id) {
    gk_index entity = gk_find_by_id(world, id);
    return gk_entity_at(world, entity)->ended ? 0 : entity;
}

#endif
