/* Fitting state to the world's current rules, for a reload and for a save made under older ones.
 * Nothing here changes state that fits. */
#ifndef GK_SAVE_MIGRATE_H
#define GK_SAVE_MIGRATE_H

#include "state/world.h"

/* A reload under way. Start from zero, with `other` holding the new rules. */
typedef struct gk_reload {
    gk_program other; /* the one that the world is not using: the new rules, and then the old */
    bool force, swapped;
    uint32_t *losses[GK_KIND_COUNT]; /* by an old definition's place: records that it has lost */
    GK_VECTOR(gk_name) dropped_tags;
    gk_name old_archetype; /* of the entity whose parts are being carried over */
    gk_scratch report_memory;
    gk_reload_report report;
} gk_reload;

/* Notes that a record of this old definition could not be carried over as it was. */
static inline void gk_reload_lose(gk_reload *reload, gk_kind kind, const gk_label *old) {
    if (old)
        reload->losses[kind][old->place]++;
}

/* After the swap: carries each of an entity's parts over. */
void gk_reload_parts(gk_world *world, gk_reload *reload, gk_index entity);
/* The rule that an entity's attribute lives on under in `next`, or NULL. When several have become
 * one, that which has the name already lives on, and else the first by text. */
const gk_attribute_rule *gk_attribute_heir(gk_world *world, const gk_program *next, gk_index entity,
                                           gk_name name);

/* The name itself if it is defined, else what it was renamed to, else 0. */
gk_name gk_current_name(const gk_program *program, gk_kind kind, gk_name name);
/* What a tag now means: itself, or where it is redirected to. */
gk_name gk_current_tag(const gk_program *program, gk_name tag);
/* Whether the rules declare the tag, or declare none. */
bool gk_tag_is_allowed(const gk_program *program, gk_name tag);
/* The base that follows the rules: the archetype's, else the definition's. Nil where none does: for
 * an attribute that is derived, meta or bound to the host, and for a pool that starts full. */
gk_value gk_default_base(const gk_program *program, gk_name archetype, gk_name attribute);

/* With their default bases. Zeros are passed over. */
void gk_add_lacking_attributes(gk_world *world, gk_index entity, const gk_name *names,
                               size_t count);
/* Gives an entity the attributes that it lacks of its archetype's (with none, of all), and those
 * that its own name as a bound or `from`. */
void gk_migrate_attribute_list(gk_world *world, gk_index entity);
/* That, and the tags, abilities and effects that its archetype has gained over `old_loadout`, of
 * which only the names are read. NULL gains none of these. */
void gk_migrate_entity(gk_world *world, gk_index entity, const gk_linked_loadout *old_loadout);
/* For an archetype that was gone: the abilities and endless effects that the entity lacks. */
void gk_rejoin_archetype(gk_world *world, gk_index entity, const gk_linked_loadout *loadout);
/* Fits a live effect's stacks, timers and snapshots to its rule. The caller says whether it has
 * had a timer for each stack, which one timer alone does not tell: the other stacks may be endless.
 */
void gk_migrate_effect(gk_world *world, gk_index effect, bool timed_each_stack);
/* The same, knowing the rule that it ran under and its gk_scripted_period there, so that a computed
 * period can follow a change. */
void gk_migrate_effect_from(gk_world *world, gk_index effect, const gk_effect_rule *old_rule,
                            gk_ticks old_scripted_period);
/* What the effect's period script says now, with no random number drawn. 0 if it fails or there is
 * none. Two scripts cannot be compared, but their answers can. */
gk_ticks gk_scripted_period(gk_world *world, gk_index effect);
/* Captured values under current names, less those of no more use; `old` itself if none differs. */
gk_params gk_current_captures(gk_world *world, const gk_effect_rule *rule, gk_params old);
/* The same for what a missile or a summon keeps of its owner, in a new blob. */
gk_blob gk_current_kept_values(gk_world *world, gk_params values);
/* Puts what the effect has captured under current names, and drops what no longer applies. Returns
 * whether its rule wants a snapshot that it lacks. */
bool gk_migrate_captures(gk_world *world, gk_index effect);
/* Has its charges counted again, by the ability's rule. */
void gk_migrate_grant(gk_world *world, gk_index grant);

#endif
