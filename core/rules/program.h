/* Rules as one world runs them: checked, with every name interned and every reference resolved.
 * State refers to a definition by its name, never by address, so a program can be replaced. */
#ifndef GK_RULES_PROGRAM_H
#define GK_RULES_PROGRAM_H

#include "base/names.h"
#include "base/ticks.h"
#include "rules/fields.h"
#include "rules/query.h"
#include "rules/value_ids.h"

/* What every linked definition starts with. */
typedef struct gk_label {
    gk_name name;
    uint32_t place;    /* in the program's list of its kind */
    const char *title; /* starts messages: `fire.lua:12: effect "Burn"`, or `effect "Burn"` */
    gk_visibility visible;
    gk_names public_params;
} gk_label;

typedef struct gk_linked_magnitude {
    gk_magnitude_kind kind;
    gk_read read;
    bool snapshot;     /* only in `modifiers` and `tick`, and never for a constant */
    bool live;         /* it says snapshot = false */
    bool numeric;      /* false only for an override of a boolean or a string */
    gk_name attribute; /* for SOURCE and TARGET */
    gk_value constant; /* by value, so whole numbers are integers; for PARAM, the default */
    double number;     /* a numeric constant */
    gk_ticks ticks;    /* the same as a time, or 0 if it cannot be one */
    const char *param; /* for VALUE, its name */
    gk_value_id value_id;
    gk_curve_points points;
    gk_hook hook;
    double scale, offset;
    struct gk_linked_magnitude *scale_from, *offset_from; /* or NULL; see inner_amount.h */
    bool staged;
    int32_t stage;
    /* The keys under which an effect keeps x. They are saved, and stay the same across reloads.
     * last_key, for SOURCE only: "source.<value|base|bonus>.<attribute>".
     * snapshot_key, with `snapshot` only: "snapshot.<source|target>.<read>.<attribute>", or for
     * other kinds "snapshot.<modifiers|tick>.<op>.<n>.<attribute>", where n counts the earlier
     * terms of that list with the same operation and attribute. A staged <read> ends in "@<stage>",
     * and the <n> of an inner amount in an "s" or an "o" for each step in. */
    const char *last_key, *snapshot_key;
} gk_linked_magnitude;

/* A condition: a query or a hook. With neither it is absent. */
typedef struct gk_linked_condition {
    const gk_linked_query *test;
    gk_hook hook;
    gk_name name; /* of the named condition that the hook is from, or 0 */
    gk_params params;
} gk_linked_condition;

static inline bool gk_condition_is_set(const gk_linked_condition *condition) {
    return condition->test || condition->hook.fn;
}

/* One operation of a modifier. A modifier's terms are adjacent, in the order of gk_op. */
typedef struct gk_term {
    gk_name attribute, group;
    gk_op op;
    int32_t stage, priority;
    bool continues; /* from the same modifier as the term before it */
    const struct gk_attribute_rule *rule;
    gk_value operand; /* a constant amount as gk_convert_operand leaves it; otherwise nil */
    gk_linked_magnitude amount;
    gk_linked_condition when;
    const gk_linked_query *context;
    gk_reach reach; /* with `ability`; it has no attribute then */
    const gk_linked_query *ability_tags;
} gk_term;

typedef struct gk_terms {
    const gk_term *items;
    size_t count;
} gk_terms;

typedef struct gk_linked_changes {
    gk_terms terms;
    gk_hook execute;
} gk_linked_changes;

typedef struct gk_linked_bound {
    gk_value value; /* in the attribute's type, or nil */
    gk_name attribute;
} gk_linked_bound;

typedef struct gk_attribute_rule {
    gk_label label;
    GK_MEMBERS_OF(GK_ATTRIBUTE_FIELDS)
    gk_type type;
    gk_value base;    /* in the attribute's type; never nil */
    bool starts_full; /* a pool with a maximum and no base */
    bool keeps_ratio;
    bool derived; /* by derive_from or derive */
    gk_name derive_from, when_empty;
    double derive_scale, derive_offset;
    gk_linked_bound min, max;
    gk_value least, most; /* their values, or where there is none, the ends of the type */
    gk_hook calculate;
} gk_attribute_rule;

/* A filter. `source` is only ever set for one that came with a call. */
typedef struct gk_linked_filter {
    gk_name name;
    const char *key;
    const gk_linked_query *tags, *grants;
    uint64_t source; /* an id */
} gk_linked_filter;
typedef struct gk_linked_filters {
    const gk_linked_filter *items;
    size_t count;
} gk_linked_filters;

/* A hook for an attribute or an event tag. Lists of them are sorted by the name's text. */
typedef struct gk_keyed_hook {
    gk_name name;
    gk_hook hook;
} gk_keyed_hook;
typedef struct gk_keyed_hooks {
    const gk_keyed_hook *items;
    size_t count;
} gk_keyed_hooks;

typedef struct gk_linked_magnitudes {
    const gk_linked_magnitude *const *items;
    size_t count;
} gk_linked_magnitudes;

typedef struct gk_linked_absorb {
    gk_name attribute; /* 0 for an effect that is no shield */
    gk_linked_magnitude amount;
    const gk_linked_query *context;
} gk_linked_absorb;

typedef struct gk_linked_uses {
    gk_use_kind on;
    bool of_source;
    gk_linked_magnitude count;
    const gk_linked_query *context;
} gk_linked_uses;

enum {
    GK_AREA_LIMIT = 3,
    GK_AREA_AMOUNTS
};

typedef struct gk_linked_area {
    gk_region_form form;
    bool has_shape, sight;
    gk_relation who;
    gk_except except;
    const gk_linked_query *where;
    gk_linked_magnitude amounts[GK_AREA_AMOUNTS]; /* its shape's sizes in order, and its limit */
} gk_linked_area;

const char *gk_area_amount_name(gk_region_form form, size_t place);

typedef struct gk_effect_rule {
    gk_label label;
    GK_MEMBERS_OF(GK_EFFECT_FIELDS)
    gk_linked_magnitude max_duration, stack_limit;
    gk_linked_changes instant, tick;
    gk_name aura_effect;
    gk_hook aura_targets;
    const gk_linked_area *aura_area; /* or NULL */
    gk_ticks aura_every, aura_linger;

    gk_field_set given;
    gk_linked_magnitudes snapshots;       /* every amount with `snapshot` */
    gk_linked_magnitudes source_reads;    /* every SOURCE amount */
    gk_linked_magnitudes value_reads;     /* every VALUE amount */
    gk_linked_magnitudes required_params; /* every PARAM amount with no default */
    bool has_function;
    bool may_read_source; /* has a SOURCE amount, or any function */
    bool has_pace;        /* a time scale, a live period, or a clock other than its target's */
} gk_effect_rule;

typedef struct gk_linked_cost {
    gk_name attribute;
    gk_linked_magnitude amount;
} gk_linked_cost;
typedef struct gk_linked_costs {
    const gk_linked_cost *items; /* sorted by the attribute's text */
    size_t count;
} gk_linked_costs;

typedef struct gk_linked_application {
    gk_name effect;
    gk_params params;
    gk_value level;   /* or nil */
    gk_entity source; /* only ever set for one that came with a call */
} gk_linked_application;
typedef struct gk_linked_applications {
    const gk_linked_application *items;
    size_t count;
} gk_linked_applications;

/* An attribute with its starting base, or an ability with its level. Nil means the default. */
typedef struct gk_named_value {
    gk_name name;
    gk_value value;
} gk_named_value;
typedef struct gk_named_values {
    const gk_named_value *items; /* sorted by text, without repeats */
    size_t count;
} gk_named_values;

typedef struct gk_linked_value {
    gk_name name;
    gk_linked_magnitude amount;
} gk_linked_value;
typedef struct gk_linked_values {
    gk_linked_value *items; /* sorted by text */
    size_t count;
} gk_linked_values;

/* How many values one may be worked out through. */
#define GK_DEEPEST_VALUE 14

typedef struct gk_ability_rule {
    gk_label label;
    GK_MEMBERS_OF(GK_ABILITY_FIELDS)
    gk_linked_costs cost;
    gk_named_values costs; /* the same in the attributes' types, if all of it is constant */
    gk_linked_magnitude cooldown, charges, recharge_rate;
    gk_linked_values values;
    gk_linked_magnitude cast_time, global_cooldown;
    gk_linked_magnitude range;
    const gk_linked_area *area; /* or NULL */
    gk_name cost_effect, cooldown_effect;
    gk_name trigger_tag;
    bool may_harm_owner; /* by its `applies`, when it has no target; never for a passive */
} gk_ability_rule;

static inline bool gk_aims_at_entity(const gk_ability_rule *rule) {
    return rule->target >= GK_AIM_ANY && rule->target <= GK_AIM_ALLY;
}

/* The amount that a value starts from. NULL for the cost, and for one that the ability lacks. */
const gk_linked_magnitude *gk_base_of_value(const gk_ability_rule *rule, gk_value_id id);

/* A loadout. It leaves out attributes that are only named as a bound or `from`. */
typedef struct gk_linked_loadout {
    GK_MEMBERS_OF(GK_LOADOUT_FIELDS)
} gk_linked_loadout;

static inline bool gk_gives_radius(const gk_linked_loadout *loadout) {
    return loadout->radius.type != GK_TYPE_NIL || loadout->radius_attribute;
}

/* With everything that it extends folded in; the ancestors' effects come first. */
typedef struct gk_archetype_rule {
    gk_label label;
    gk_linked_loadout loadout;
    gk_keyed_hooks calculate;
    gk_value tangible;
} gk_archetype_rule;

typedef struct gk_missile_rule {
    gk_label label;
    GK_MEMBERS_OF(GK_MISSILE_FIELDS)
} gk_missile_rule;

typedef struct gk_curve_rule {
    gk_label label;
    gk_curve_points points;
} gk_curve_rule;

typedef struct gk_function_rule {
    gk_label label;
    gk_hook hook;
} gk_function_rule;

typedef struct gk_adjuster {
    gk_hook hook;
    const char *title;
} gk_adjuster;

typedef struct gk_rule_listener {
    gk_notice notice;
    gk_name name;
    gk_hook hook;
} gk_rule_listener;

#define GK_KIND_COUNT (GK_KIND_MISSILE + 1)
#define GK_ADJUST_COUNT (GK_ADJUST_DURATION + 1)

/* What the rules say about one name. */
typedef struct gk_symbol {
    const gk_label *rules[GK_KIND_COUNT];
    gk_name renamed_to[GK_KIND_COUNT];
    gk_name redirect; /* the tag that this one now means */
    bool declared;
    bool is_ability_value;  /* in the `values` of any */
    bool tells_of_cooldown; /* a tag that a cooldown's effect grants, or a parent of one */
} gk_symbol;

/* Zeroed, it has no rules. */
typedef struct gk_program {
    GK_VECTOR(gk_symbol) symbols;              /* by name; later names have none */
    GK_VECTOR(gk_name) defined[GK_KIND_COUNT]; /* in the order added, which must not matter */
    GK_VECTOR(gk_adjuster) adjusters[GK_ADJUST_COUNT];
    GK_VECTOR(gk_rule_listener) listeners;
    GK_VECTOR(gk_name) undeclared_tags; /* those used, to check if a later addition declares any */
    bool declares_tags, has_cooldown_tags;
    gk_scratch memory;
    struct gk_shared_program *shared; /* where all but its additions are; see sharing.h */
    size_t counted;                   /* of that, in this world's bytes_used */
} gk_program;

void gk_program_free(gk_context *context, gk_program *program);

/* The base that an archetype lists for an attribute, or nil. */
gk_value gk_listed_base(const gk_program *program, gk_name archetype, gk_name attribute);

/* NULL if it is not defined. */
static inline const gk_label *gk_program_find(const gk_program *program, gk_kind kind,
                                              gk_name name) {
    return name < program->symbols.count ? program->symbols.items[name].rules[kind] : NULL;
}

/* For a name that is known to be defined. */
static inline const void *gk_program_get(const gk_program *program, gk_kind kind, gk_name name) {
    return program->symbols.items[name].rules[kind];
}

/* NULL if the rules say nothing about the name. */
static inline const gk_symbol *gk_program_symbol(const gk_program *program, gk_name name) {
    return name < program->symbols.count ? &program->symbols.items[name] : NULL;
}

#endif
