/* Fitting state to the world's current rules, for a reload and for a save made under older ones.
 * The state already uses current names. Nothing here changes state that fits. */
#ifndef GK_WHOLE_MIGRATE_H
#define GK_WHOLE_MIGRATE_H

#include "state/world.h"

/* The name itself if it is defined, else what it was renamed to, else 0. */
gk_name gk_current_name(const gk_program *program, gk_kind kind, gk_name name);
/* The base that follows the rules: the archetype's, else the definition's. Nil where none does: for
 * an attribute that is derived, meta or bound to the host, and for a pool that starts full. */
gk_value gk_default_base(const gk_program *program, gk_name archetype, gk_name attribute);

/* Gives an entity what its archetype has gained over `old_kit`, of which only the names are read,
 * and the attributes that its own now name as a bound or `from`. `old_kit` is NULL for an entity
 * with no archetype. */
void gk_migrate_entity(gk_world *world, gk_index entity, const gk_kit *old_kit);
/* Fits a live effect's stacks, timers and snapshots to its rule. */
void gk_migrate_effect(gk_world *world, gk_index effect);
/* Fits the spent charges to the ability's rule. */
void gk_migrate_grant(gk_world *world, gk_index grant);

#endif
