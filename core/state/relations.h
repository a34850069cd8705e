/* How teams stand to one another. Only pairs that differ from the default are kept. */
#ifndef GK_STATE_RELATIONS_H
#define GK_STATE_RELATIONS_H

#include "state/body.h"

typedef struct gk_team_pair {
    gk_name teams[2];
    uint32_t relation;
} gk_team_pair;

typedef struct gk_team_pairs {
    const gk_team_pair *items;
    size_t count;
} gk_team_pairs;

/* By their names' numbers, so in no order that may matter. */
gk_team_pairs gk_list_relations(const gk_world *world);
/* Either may be 0, for no team. */
gk_relation gk_relation_of_teams(const gk_world *world, gk_name team, gk_name other);
/* Whether two entities are on one team, or on none, and have the same top of their chains of
 * owners. Those are allies, however their team stands to itself. */
static inline bool gk_are_kin(const gk_world *world, gk_index entity, gk_index other) {
    return gk_body_of(world, entity)->team == gk_body_of(world, other)->team &&
           gk_credit_id_of(world, entity) == gk_credit_id_of(world, other);
}

/* The second also notes the reads. */
gk_relation gk_relation_now(const gk_world *world, gk_index entity, gk_index other);
gk_relation gk_relation_between(gk_world *world, gk_index entity, gk_index other);
void gk_relate_teams(gk_world *world, gk_name team, gk_name other, gk_relation relation);
/* Puts these in the place of all that there are. It sorts them. */
void gk_replace_relations(gk_world *world, gk_team_pair *pairs, size_t count);

#endif
