/* Definitions, and the rule sets that hold them. The manual describes each field under the same
 * name. Definitions refer to one another by name, in any order. */
#ifndef GASKET_RULES_H
#define GASKET_RULES_H

#include "hook.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gk_curve_point {
    double level, value;
} gk_curve_point;
/* In rising order of level. Linear between points, flat outside. */
typedef struct gk_curve_points {
    const gk_curve_point *items;
    size_t count;
} gk_curve_points;

typedef enum gk_magnitude_kind {
    GK_MAGNITUDE_NONE,
    GK_MAGNITUDE_CONSTANT, /* `value`; scale and offset do not apply */
    GK_MAGNITUDE_CURVE,    /* the curve called `name`, or else `points` */
    GK_MAGNITUDE_SOURCE,   /* the source's attribute called `name` */
    GK_MAGNITUDE_TARGET,   /* the target's attribute called `name` */
    GK_MAGNITUDE_PARAM,    /* the param called `name`; `value` is the default, or nil */
    GK_MAGNITUDE_HOOK,     /* `hook` */
    GK_MAGNITUDE_VALUE     /* the ability's value called `name`; `value` is the default, or nil */
} gk_magnitude_kind;

/* The part of an attribute that a magnitude reads. */
typedef enum gk_read {
    GK_READ_VALUE,
    GK_READ_BASE,
    GK_READ_BONUS
} gk_read;

/* An amount: x * scale + offset. Zeroed, it is absent; otherwise start from a function below. */
typedef struct gk_magnitude {
    gk_magnitude_kind kind;
    gk_read read;
    gk_value value;
    const char *name;
    gk_curve_points points;
    gk_hook hook;
    double scale, offset;
    bool snapshot;
    bool live;   /* `snapshot = false` in Lua: a mistake where the amount is only read once */
    bool staged; /* reads the attribute as it stood after `stage` */
    int32_t stage;
    /* A magnitude that multiplies `scale`, and one that adds to `offset`. Either may be NULL. */
    const struct gk_magnitude *scale_from, *offset_from;
} gk_magnitude;

/* A constant number. */
GK_API gk_magnitude gk_constant(double number);
/* A constant of any type: an exact integer, or a boolean or string for an override. */
GK_API gk_magnitude gk_constant_value(gk_value value);
/* A named curve, read at the level. */
GK_API gk_magnitude gk_from_curve(const char *curve);
/* The source's attribute, times a scale. */
GK_API gk_magnitude gk_from_source(const char *attribute, double scale);
/* The target's attribute, times a scale. */
GK_API gk_magnitude gk_from_target(const char *attribute, double scale);
/* A param that the caller sets, times a scale. */
GK_API gk_magnitude gk_from_param(const char *param, double scale);
/* A value of the ability whose cast applies the effect, times a scale. */
GK_API gk_magnitude gk_from_value(const char *value, double scale);
/* What a GK_CALL_MAGNITUDE hook returns. */
GK_API gk_magnitude gk_from_hook(gk_hook_fn fn, void *context);

/* One of a query, a GK_CALL_CONDITION hook, or a named condition. Zeroed, it is absent. */
typedef struct gk_condition {
    const gk_query *query;
    gk_hook hook;
    const char *name;
    gk_params params; /* for a named condition */
} gk_condition;

/* Picks abilities. Every part that is given must match. Zeroed, it is absent. */
typedef struct gk_ability_filter {
    const char *name;
    const gk_query *tags;
    bool given; /* with no other part, it picks them all */
} gk_ability_filter;

/* One or more operations on an attribute. Start from zero. */
typedef struct gk_modifier {
    const char *attribute;
    gk_magnitude add, percent, multiply, override, min, max;
    int32_t stage, priority;
    const char *group;
    gk_condition when;
    const gk_query *context;
    gk_magnitude duration;     /* in the ledger only; absent means for good */
    gk_entity source;          /* in the ledger only */
    gk_ability_filter ability; /* makes `attribute` the name of a value of those abilities */
} gk_modifier;
typedef struct gk_modifiers {
    const gk_modifier *items;
    size_t count;
} gk_modifiers;

/* What every definition starts with. */
typedef struct gk_def {
    const char *name;
    const char *where;       /* such as "fire.lua:12", to start messages with; or NULL */
    gk_strings renamed_from; /* earlier names, whose state carries over */
    uint32_t defaulted;      /* set by the gk_default_ functions */
} gk_def;

/* Which clients get an attribute, an effect or an ability. A trusted feed gets them all. */
typedef enum gk_visibility {
    GK_VISIBLE_TO_ALL,
    GK_VISIBLE_TO_OWNER, /* those that own the entity that has it */
    GK_VISIBLE_TO_SERVER
} gk_visibility;

/* A hook under a name: an attribute's interceptor, or an event tag's handler. */
typedef struct gk_named_hook {
    const char *name;
    gk_hook hook;
} gk_named_hook;
typedef struct gk_named_hooks {
    const gk_named_hook *items;
    size_t count;
} gk_named_hooks;

typedef enum gk_round {
    GK_ROUND_NEAREST,
    GK_ROUND_FLOOR,
    GK_ROUND_CEIL
} gk_round;

typedef enum gk_pool_policy {
    GK_POOL_KEEP,
    GK_POOL_RATIO
} gk_pool_policy;

/* A number, or another attribute. Zeroed, there is no bound. */
typedef struct gk_bound {
    gk_value value;
    const char *attribute;
} gk_bound;

typedef struct gk_attribute_def {
    gk_def def;
    gk_type type;
    gk_value base; /* nil: 0, false or "", and a pool starts full */
    gk_round round;
    const char *derive_from; /* the base is that attribute * derive_scale + derive_offset */
    double derive_scale, derive_offset;
    gk_hook derive;
    gk_bound min, max;
    bool pool, meta;
    gk_pool_policy on_max_change;
    const char *when_empty; /* the effect that a pool applies as it falls to its minimum */
    const char *calculator; /* a named one, in place of `calculate` */
    gk_hook calculate, before_change, on_change, get, set;
    gk_visibility visible;
} gk_attribute_def;

/* Changes to bases: a list of modifiers, or a GK_CALL_EXECUTE hook. */
typedef struct gk_changes {
    gk_modifiers list;
    gk_hook execute;
} gk_changes;

typedef enum gk_stack_by {
    GK_STACK_NONE, /* each application is separate */
    GK_STACK_BY_TARGET,
    GK_STACK_BY_SOURCE
} gk_stack_by;

typedef enum gk_stack_duration {
    GK_DURATION_REFRESH,
    GK_DURATION_KEEP,
    GK_DURATION_EXTEND,
    GK_DURATION_LONGEST,
    GK_DURATION_INDEPENDENT
} gk_stack_duration;

typedef enum gk_stack_keep {
    GK_KEEP_NEWEST,
    GK_KEEP_FIRST,
    GK_KEEP_HIGHEST_LEVEL,
    GK_KEEP_EACH /* needs GK_DURATION_INDEPENDENT */
} gk_stack_keep;

typedef struct gk_stacking {
    gk_stack_by by;
    uint32_t limit;          /* 0 for none */
    gk_magnitude limit_from; /* in place of `limit`; it is read at each application */
    gk_stack_duration duration;
    gk_magnitude max_duration;
    gk_stack_keep keep;
    bool reset_period;  /* period = "reset" */
    bool expire_one;    /* expire = "one" */
    bool deny_overflow; /* overflow = "deny" */
    bool per_stack;     /* true by default */
} gk_stacking;

typedef enum gk_resume {
    GK_RESUME_KEEP,
    GK_RESUME_RESET,
    GK_RESUME_TICK
} gk_resume;

/* Whose clock an effect's duration, period and aura run on. */
typedef enum gk_clock_choice {
    GK_CLOCK_DEFAULT, /* the world's for an effect with a time_scale, and otherwise its target's */
    GK_CLOCK_TARGET,
    GK_CLOCK_SOURCE,
    GK_CLOCK_WORLD
} gk_clock_choice;

typedef struct gk_cone {
    gk_magnitude radius, angle;
} gk_cone;
typedef struct gk_line {
    gk_magnitude length, width;
} gk_line;
typedef struct gk_block {
    gk_magnitude width, height, depth;
} gk_block;

typedef enum gk_except {
    GK_EXCEPT_NOBODY,
    GK_EXCEPT_SELF,
    GK_EXCEPT_TARGET
} gk_except;

/* Whom an ability or an aura reaches. It has one shape at most. Zeroed, it is absent. */
typedef struct gk_area {
    bool given; /* with no other part, it takes everyone */
    gk_magnitude radius;
    gk_cone cone;
    gk_line line;
    gk_block box;
    gk_relation who;
    const gk_query *where;
    gk_except except;
    gk_magnitude limit;
    bool sight;
} gk_area;

typedef struct gk_aura {
    const char *effect; /* NULL for no aura */
    gk_hook targets;
    double every;  /* seconds between calls of `targets`, or an area's retries; 0.25 by default */
    double linger; /* seconds that the effect stays on one who is no longer listed */
    gk_area area;  /* in place of `targets` */
} gk_aura;

/* A shield, which soaks up losses until it is spent. */
typedef struct gk_absorb {
    const char *attribute; /* NULL for none */
    gk_magnitude amount;
    const gk_query *context; /* over a hit's tags; NULL for any */
} gk_absorb;

typedef enum gk_use_kind {
    GK_USE_NONE,
    GK_USE_DEALT,
    GK_USE_TAKEN,
    GK_USE_BLOCKED,
    GK_USE_ACTIVATED,
    GK_USE_EVENT
} gk_use_kind;

/* How an effect is used up. */
typedef struct gk_uses {
    gk_magnitude count; /* 1 by default */
    gk_use_kind on;
    const gk_query *context; /* over the tags of the hit, blocked effect, ability or event */
    bool of_source;          /* whose = "source" */
} gk_uses;

typedef struct gk_filters {
    const gk_filter *items;
    size_t count;
} gk_filters;

typedef struct gk_effect_def {
    gk_def def;
    gk_magnitude duration, period, chance;
    gk_changes instant, tick;
    bool tick_on_apply;
    bool partial_final_tick; /* final_tick = "partial" */
    gk_magnitude time_scale;
    gk_clock_choice clock;
    gk_modifiers modifiers;
    gk_strings tags, grants, abilities, cues;
    const gk_query *cancels, *blocks;
    gk_named_hooks intercept, intercept_gain, intercept_dealt;
    gk_absorb absorb;
    gk_uses uses;
    const char *tick_on; /* an event to tick on, in place of a period */
    int32_t priority;
    gk_condition target_requires; /* `requires` in Lua */
    gk_condition source_requires, active_when, remove_when;
    gk_resume on_resume;
    gk_filters immunity, removes; /* an effect that any one filter picks */
    gk_stacking stacking;
    gk_aura aura;
    gk_hook on_apply, on_tick, on_stack, on_overflow, on_dealt, on_taken, on_block, on_remove;
    gk_named_hooks on_event;
    gk_visibility visible;
    gk_strings public_params; /* `public` in Lua */
    const char *description;
} gk_effect_def;

typedef struct gk_cost {
    const char *attribute;
    gk_magnitude amount;
} gk_cost;
typedef struct gk_costs {
    const gk_cost *items;
    size_t count;
} gk_costs;

/* One of an ability's `values`. */
typedef struct gk_ability_value_def {
    const char *name;
    gk_magnitude amount;
} gk_ability_value_def;
typedef struct gk_ability_values {
    const gk_ability_value_def *items;
    size_t count;
} gk_ability_values;

/* An effect to apply, with params. */
typedef struct gk_application {
    const char *effect;
    gk_params params;
    gk_value level;   /* nil: the cast's, or else the source's */
    gk_entity source; /* in a spawn's options only; null: the new entity */
} gk_application;
typedef struct gk_applications {
    const gk_application *items;
    size_t count;
} gk_applications;

typedef enum gk_reactivate {
    GK_REACTIVATE_REFUSE,
    GK_REACTIVATE_RESTART,
    GK_REACTIVATE_PARALLEL,
    GK_REACTIVATE_CANCEL
} gk_reactivate;

typedef enum gk_trigger {
    GK_TRIGGER_NONE,
    GK_TRIGGER_EVENT,
    GK_TRIGGER_TAG_ADDED,
    GK_TRIGGER_TAG_PRESENT,
    GK_TRIGGER_GRANTED
} gk_trigger;

/* Whom an ability is aimed at. */
typedef enum gk_aim {
    GK_AIM_UNDECLARED, /* the target, or else the owner, unless `applies` would harm the owner */
    GK_AIM_SELF,       /* the owner, whatever is passed */
    GK_AIM_ANY,        /* the target, which there must be; its costs and conditions can read it */
    GK_AIM_ENEMY,      /* the same, on that side */
    GK_AIM_ALLY,
    GK_AIM_POINT /* the point, or else where the target stands */
} gk_aim;

typedef struct gk_ability_def {
    gk_def def;
    gk_strings tags, grants;
    gk_costs cost;
    const char *cost_effect; /* in place of `cost` */
    gk_magnitude cooldown;
    const char *cooldown_effect; /* in place of `cooldown` */
    uint32_t charges;            /* 1 by default */
    gk_magnitude cast_time, global_cooldown;
    gk_condition owner_requires; /* `requires` in Lua */
    gk_condition source_requires, target_requires, cancel_when, target_cancel_when;
    gk_hook can_activate;
    const gk_query *cancels, *blocks;
    gk_reactivate reactivate;
    gk_trigger trigger;
    const char *trigger_tag;
    gk_aim target;
    bool manual_commit;
    gk_applications applies;
    gk_hook activate; /* GK_CALL_SCRIPT: the cast ends when this returns without a wait */
    gk_hook on_end;
    gk_visibility visible;
    gk_strings public_params; /* `public` in Lua */
    const char *description;
    gk_ability_values values;
    gk_magnitude charges_from; /* in place of `charges` */
    gk_magnitude recharge_rate;
    gk_magnitude range;
    gk_area area;
} gk_ability_def;

/* An ability to start with. */
typedef struct gk_grant {
    const char *ability;
    gk_value level; /* nil follows the owner's */
} gk_grant;
typedef struct gk_grants {
    const gk_grant *items;
    size_t count;
} gk_grants;

/* What an entity starts with. */
typedef struct gk_loadout {
    gk_params attributes; /* name and base; a nil base means the default */
    gk_strings tags;
    gk_grants abilities;
    gk_applications effects;
    gk_value level; /* nil: the archetype's, or 1 */
    gk_params params;
    const char *team;
    gk_value radius;              /* of its body; nil: the archetype's, or 0 */
    const char *radius_attribute; /* in place of `radius` */
} gk_loadout;

/* Gives an attribute a named calculator, or a GK_CALL_CALCULATE hook, for one archetype. */
typedef struct gk_calculation {
    const char *attribute;
    const char *calculator;
    gk_hook calculate;
} gk_calculation;
typedef struct gk_calculations {
    const gk_calculation *items;
    size_t count;
} gk_calculations;

typedef struct gk_archetype_def {
    gk_def def;
    const char *extends;
    gk_loadout loadout;
    gk_calculations calculate;
    gk_value tangible; /* a boolean; nil: the default in docs/places.md */
} gk_archetype_def;

typedef struct gk_curve_def {
    gk_def def;
    gk_curve_points points;
} gk_curve_def;

/* A named condition or calculator. */
typedef struct gk_function_def {
    gk_def def;
    gk_hook hook;
} gk_function_def;

typedef enum gk_adjust {
    GK_ADJUST_COOLDOWN,
    GK_ADJUST_COST,
    GK_ADJUST_DURATION
} gk_adjust;

/* A number attribute with base 0. */
GK_API gk_attribute_def gk_default_attribute(const char *name);
/* An instant effect that does nothing. */
GK_API gk_effect_def gk_default_effect(const char *name);
/* An ability that is free and does nothing. */
GK_API gk_ability_def gk_default_ability(const char *name);
/* An archetype with nothing in it. */
GK_API gk_archetype_def gk_default_archetype(const char *name);
/* A curve with no points yet. */
GK_API gk_curve_def gk_default_curve(const char *name);
/* A named condition or calculator. */
GK_API gk_function_def gk_default_function(const char *name, gk_hook_fn fn, void *context);

/* An empty rule set, or NULL when out of memory. `allocator` may be NULL. Worlds take what they
 * need from it, so any number can share one, and it can be destroyed once they have it. */
GK_API gk_rules *gk_rules_create(const gk_allocator *allocator);
/* Frees a rule set. NULL is fine. */
GK_API void gk_rules_destroy(gk_rules *rules);

/* These copy a definition, and fail only when out of memory or when it is not from its gk_default_
 * function. The set remembers a failure, and gk_set_rules reports it with any other mistakes, so
 * checking that one call is enough. */
GK_API gk_status gk_rules_add_attribute(gk_rules *rules, const gk_attribute_def *attribute);
/* Adds an effect, likewise. */
GK_API gk_status gk_rules_add_effect(gk_rules *rules, const gk_effect_def *effect);
/* Adds an ability, likewise. */
GK_API gk_status gk_rules_add_ability(gk_rules *rules, const gk_ability_def *ability);
/* Adds an archetype, likewise. */
GK_API gk_status gk_rules_add_archetype(gk_rules *rules, const gk_archetype_def *archetype);
/* Adds a curve, likewise. */
GK_API gk_status gk_rules_add_curve(gk_rules *rules, const gk_curve_def *curve);
/* Adds a named GK_CALL_CONDITION hook, likewise. */
GK_API gk_status gk_rules_add_condition(gk_rules *rules, const gk_function_def *condition);
/* Adds a named GK_CALL_CALCULATE hook, likewise. */
GK_API gk_status gk_rules_add_calculator(gk_rules *rules, const gk_function_def *calculator);
/* Adds a GK_CALL_ADJUST hook, to run after those added before. `where` may be NULL. */
GK_API gk_status gk_rules_add_adjust(gk_rules *rules, gk_adjust what, gk_hook hook,
                                     const char *where);
/* Adds a listener that comes and goes with these rules. `where` may be NULL. */
GK_API gk_status gk_rules_add_listener(gk_rules *rules, const gk_listener *listener,
                                       const char *where);
/* Declares tags and their parents. Once any are declared, every other tag is an error. */
GK_API gk_status gk_rules_declare_tags(gk_rules *rules, gk_strings tags, const char *where);
/* Makes an old tag mean a new one: in rules, in calls, and in running and saved state. */
GK_API gk_status gk_rules_redirect_tag(gk_rules *rules, const char *old_tag, const char *new_tag,
                                       const char *where);

#ifdef __cplusplus
}
#endif
#endif
