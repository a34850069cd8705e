/* Applying, reading and removing effects. */
#ifndef GASKET_EFFECT_H
#define GASKET_EFFECT_H

#include "entity.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gk_effects {
    const gk_effect *items;
    size_t count;
} gk_effects;

/* Start from zero: every field then has its default. */
typedef struct gk_apply_options {
    gk_entity source;  /* null: the target */
    gk_value level;    /* nil: the source's */
    gk_value duration; /* nil: the definition's */
    uint32_t stacks;   /* 0: one */
    gk_params params;
    gk_strings tags;
    const char *key;
    double delay; /* above 0: it is prepared now, and lands that much later on the target's clock */
    /* From gk_prepare. With `prepared`, a `source` that is null or stale is found by the two
     * numbers, and one that has since been destroyed is no error. */
    bool prepared;
    gk_params snapshots;
    uint64_t source_id, source_digest; /* the second is of its name, or 0 */
    gk_name ability;
    /* In place of `source`: that of this effect, as the effect knows it, though it be destroyed. */
    gk_effect source_of;
} gk_apply_options;

/* Applies an effect. `options` may be NULL. `effect` is null for an instant or delayed one, and is
 * written before handlers run. */
GK_API gk_status gk_apply(gk_world *world, gk_entity target, gk_name name,
                          const gk_apply_options *options, gk_effect *effect);
/* Fills `options` with the source, its level and its attributes, as they are now,
 * for a later gk_apply. The snapshots are a borrowed list of plain values: copy them to keep them.
 */
GK_API gk_status gk_prepare(gk_world *world, gk_entity source, gk_name name,
                            gk_apply_options *options);
/* Lists how the target's values would change, by attribute name, and changes nothing. Handlers do
 * not run, `chance` is not rolled, and a hook that draws a random number gets 0.5. */
GK_API gk_status gk_preview(gk_world *world, gk_entity target, gk_name name,
                            const gk_apply_options *options, gk_params *changes);

/* The entity's effects that a filter picks, oldest first. `filter` may be NULL. */
GK_API gk_status gk_list_effects(gk_world *world, gk_entity entity, const gk_filter *filter,
                                 gk_effects *effects);
/* The same for the whole world. With a source in the filter, it looks at that one's effects only.
 */
GK_API gk_status gk_list_world_effects(gk_world *world, const gk_filter *filter,
                                       gk_effects *effects);
/* With GK_KEEP_EACH, a handle for each of its stacks, oldest first; otherwise the effect alone. */
GK_API gk_status gk_list_stacks(gk_world *world, gk_effect effect, gk_effects *stacks);
/* Applies an effect to `target` as it is now: with its source, level, params, snapshots, stacks and
 * time left. One that has ended, or that only its holder ends, gives GK_REFUSED_TARGET. */
GK_API gk_status gk_copy_effect(gk_world *world, gk_effect effect, gk_entity target,
                                gk_effect *copy);
/* Dispels the effects that a filter picks, and counts them. `filter` may be NULL. Cooldown effects,
 * and those that an aura holds, go only if it has a name. */
GK_API gk_status gk_remove_effects(gk_world *world, gk_entity entity, const gk_filter *filter,
                                   size_t *removed);

/* For an ability's cost, cooldown and conditions, hooks get a read-only stand-in with its name. */
typedef struct gk_effect_info {
    uint64_t id; /* survives saving; 0 for an instant effect or a stand-in */
    gk_name name;
    gk_name ability;          /* whose cast applied it, or 0 */
    gk_entity source, target; /* the source is null once it has been destroyed */
    const char *key;          /* or NULL */
    double level;
    uint32_t stacks;
    bool active;
    uint64_t source_id; /* outlasts the source, for a filter; never 0 */
    gk_value absorb;    /* what is left of a shield; nil for any other effect */
    gk_value uses;      /* likewise, of its `uses` */
    gk_entity credit;   /* as a hit's */
} gk_effect_info;

/* Whether a handle names an effect that is on its target now. */
GK_API bool gk_effect_valid(gk_world *world, gk_effect effect);
/* The effect on an entity with this id, or null. */
GK_API gk_effect gk_effect_by_id(gk_world *world, gk_entity target, uint64_t id);
/* Reads an effect's fields. */
GK_API gk_status gk_describe_effect(gk_world *world, gk_effect effect, gk_effect_info *info);
/* Seconds between its ticks, and to the next. Both are GK_FOREVER if it has no period. */
GK_API gk_status gk_effect_ticks(gk_world *world, gk_effect effect, double *period,
                                 double *next_tick);
/* The share of a period that a tick stands for: 1, but in a partial final tick and its handlers. */
GK_API double gk_effect_fraction(const gk_world *world, gk_effect effect);
/* Has its magnitudes read at another level. */
GK_API gk_status gk_effect_set_level(gk_world *world, gk_effect effect, double level);
/* Seconds left, and the whole duration. Either may be GK_FOREVER. */
GK_API gk_status gk_effect_time(gk_world *world, gk_effect effect, double *remaining,
                                double *duration);
/* The effect's own tags: its definition's, and then those that its application added. */
GK_API gk_status gk_list_effect_tags(gk_world *world, gk_effect effect, gk_tags *tags);
/* Whether the effect's own tags satisfy a query. */
GK_API gk_status gk_effect_has(gk_world *world, gk_effect effect, const gk_query *query,
                               bool *matches);
/* The source's attribute, in the context of the effect's tags: as it is, as it was when the effect
 * was prepared, or as it last was if it has been destroyed. */
GK_API gk_status gk_effect_read_source(gk_world *world, gk_effect effect, gk_name attribute,
                                       gk_value *value);
/* A value of the ability behind it, as a `value` magnitude of its own would read it. With no such
 * value it gives `fallback`, or fails if that is nil. */
GK_API gk_status gk_effect_get(gk_world *world, gk_effect effect, gk_name name, gk_value fallback,
                               gk_value *value);
/* Where it came from: the missile that applied it, the middle of its area, or else where its source
 * is. `*has_origin` is false with none of those, and for an effect that has no hook. */
GK_API gk_status gk_effect_origin(gk_world *world, gk_effect effect, gk_point *origin,
                                  bool *has_origin);
/* Removes some stacks, or with 0 the whole effect. Executions and interceptors may call it on
 * their own effect. Removing one that has ended but can still be read does nothing. */
GK_API gk_status gk_effect_remove(gk_world *world, gk_effect effect, uint32_t stacks);
/* Sets the seconds left; 0 expires it now. One that has ended gives GK_REFUSED_TARGET. */
GK_API gk_status gk_effect_set_remaining(gk_world *world, gk_effect effect, double seconds);

/* One param; nil if it is not set. */
GK_API gk_status gk_effect_param(gk_world *world, gk_effect effect, const char *key,
                                 gk_value *value);
/* Every param. */
GK_API gk_status gk_effect_params(gk_world *world, gk_effect effect, gk_params *params);
/* Sets a param; nil removes it. Executions and interceptors may call it on their own effect. */
GK_API gk_status gk_effect_set_param(gk_world *world, gk_effect effect, const char *key,
                                     gk_value value);

/* In an execution or an interceptor: adds to one of its target's bases once the hook returns. */
GK_API gk_status gk_effect_change(gk_world *world, gk_effect effect, gk_name attribute,
                                  gk_value amount);
/* The same for any entity. For a null one, such as a destroyed source, nothing lands. */
GK_API gk_status gk_effect_change_on(gk_world *world, gk_effect effect, gk_entity entity,
                                     gk_name attribute, gk_value amount);
/* The same, with tags and params for that one hit. */
GK_API gk_status gk_effect_change_with(gk_world *world, gk_effect effect, gk_entity entity,
                                       gk_name attribute, gk_value amount, gk_strings tags,
                                       gk_params params);
/* In an interceptor: writes to the params of the hit that it is asked about. Nil removes one. */
GK_API gk_status gk_hit_set_param(gk_world *world, const char *key, gk_value value);
/* What is left of an entity's active shields for an attribute, whatever their contexts. */
GK_API gk_status gk_entity_absorb(gk_world *world, gk_entity entity, gk_name attribute,
                                  gk_value *left);
/* In on_apply, on_tick and their cues: how much the target's attribute really changed. */
GK_API gk_status gk_effect_landed(gk_world *world, gk_effect effect, gk_name attribute,
                                  gk_value *amount);
/* In an aura's `targets` hook: lists one entity. One that has been destroyed is skipped. */
GK_API gk_status gk_aura_include(gk_world *world, gk_entity entity);

#ifdef __cplusplus
}
#endif
#endif
