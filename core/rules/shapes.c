/* The shapes of the public structs. Those of whole definitions come from the tables in fields.h. */
#include "rules/fields.h"

/* clang-format off */
#define PLAIN(shape, form, type) \
    static const gk_shape shape##_shape = {GK_FORM_##form, #type, sizeof(type), NULL, NULL, NULL, 0}
#define LIST(shape, form, type, item) \
    static const gk_shape shape##_shape = \
        {GK_FORM_##form, #type, sizeof(type), NULL, &item##_shape, NULL, 0}
/* The linker checks the range of one that names its type. */
#define CHOICE(shape, type, first, ...) \
    static const char *const shape##_choices[] = {__VA_ARGS__, NULL}; \
    static const gk_shape shape##_shape = \
        {GK_FORM_CHOICE, type, 0, NULL, NULL, shape##_choices, first}

/* Rows are members of the struct OF, at offsets from its start or from the member `from`. */
#define QUOTED(text) #text
#define NAME_OF(type) QUOTED(type)
#define ROW_AT(start, name, member, shape, initial, traits) \
    {name, NAME_OF(OF) "." #member, offsetof(OF, member) - (start), \
     sizeof(((OF *)0)->member), &shape##_shape, initial, traits},
#define ROW(name, member, shape, initial, traits) ROW_AT(0, name, member, shape, initial, traits)
#define ROW_FROM(from, name, member, shape, initial, traits) \
    ROW_AT(offsetof(OF, from), name, member, shape, initial, traits)
#define SAME_ROW(name, member, shape, initial, traits, type) \
    ROW(name, member, shape, initial, traits)
#define LINKED_ROW(name, member, shape, traits, type, function) ROW(name, member, shape, 0, traits)
#define SAME_LOADOUT_ROW(name, member, shape, initial, traits, type) \
    ROW(name, loadout.member, shape, 0, traits)
#define LOADOUT_ROW(name, member, shape, traits, type, function) \
    ROW(name, loadout.member, shape, 0, traits)
#define DEF_ROWS \
    ROW(NULL, def.name, name, 0, 0) ROW(NULL, def.where, name, 0, 0) \
    ROW("renamed_from", def.renamed_from, names, 0, 0)

#define ROWS(shape) static const gk_field shape##_rows[] = {
#define END(shape, form, name, size) \
    {NULL, NULL, 0, 0, NULL, 0, 0}}; \
    static const gk_shape shape##_shape = {GK_FORM_##form, name, size, shape##_rows, NULL, NULL, 0};
#define END_RECORD(shape) END(shape, RECORD, NAME_OF(OF), sizeof(OF))

PLAIN(boolean, BOOLEAN, bool);
PLAIN(rank, RANK, int32_t);
PLAIN(count, COUNT, uint32_t);
PLAIN(number, NUMBER, double);
PLAIN(name, NAME, const char *);
PLAIN(value, VALUE, gk_value);
PLAIN(number_value, NUMBER_VALUE, gk_value);
PLAIN(entity, ENTITY, gk_entity);
PLAIN(hook, HOOK, gk_hook);
PLAIN(query, QUERY, const gk_query *);
PLAIN(params, PARAMS, gk_params);
PLAIN(points, POINTS, gk_curve_points);
PLAIN(inner, INNER, const gk_magnitude *);
LIST(names, LIST, gk_strings, name);
/* It may be longer than a name, and have several lines. */
static const gk_shape text_shape = {GK_FORM_NAME, "text", sizeof(const char *), NULL, NULL, NULL, 0};

CHOICE(selector, NULL, 0, NULL);
CHOICE(read, "gk_read", 0, "value", "base", "bonus");
CHOICE(visibility, "gk_visibility", 0, "all", "owner", "server");
CHOICE(type, NULL, GK_TYPE_NUMBER, "number", "integer", "boolean", "string");
CHOICE(round, "gk_round", 0, "nearest", "floor", "ceil");
CHOICE(pool_policy, "gk_pool_policy", 0, "keep", "ratio");
CHOICE(resume, "gk_resume", 0, "keep", "reset", "tick");
CHOICE(final_tick, NULL, 0, "none", "partial");
CHOICE(clock, "gk_clock_choice", GK_CLOCK_TARGET, "target", "source", "world");
CHOICE(stack_by, "gk_stack_by", GK_STACK_BY_TARGET, "target", "source");
CHOICE(stack_duration, "gk_stack_duration", 0, "refresh", "keep", "extend", "longest",
       "independent");
CHOICE(stack_period, NULL, 0, "keep", "reset");
CHOICE(stack_expire, NULL, 0, "all", "one");
CHOICE(stack_overflow, NULL, 0, "refresh", "deny");
CHOICE(stack_keep, "gk_stack_keep", 0, "newest", "first", "highest_level", "each");
CHOICE(reactivate, "gk_reactivate", 0, "refuse", "restart", "parallel", "cancel");
CHOICE(bare_trigger, "gk_trigger", GK_TRIGGER_GRANTED, "granted");
CHOICE(aim, "gk_aim", GK_AIM_SELF, "self", "any", "enemy", "ally", "point");
CHOICE(commit, NULL, 0, "start", "manual");

#define OF gk_magnitude
ROWS(magnitude)
    ROW(NULL, kind, selector, 0, 0)
    ROW("source", name, name, GK_MAGNITUDE_SOURCE, GK_FIELD_ONE_OF)
    ROW("target", name, name, GK_MAGNITUDE_TARGET, GK_FIELD_ONE_OF)
    ROW("param", name, name, GK_MAGNITUDE_PARAM, GK_FIELD_ONE_OF)
    ROW("value", name, name, GK_MAGNITUDE_VALUE, GK_FIELD_ONE_OF)
    ROW("curve", name, name, GK_MAGNITUDE_CURVE, GK_FIELD_ONE_OF)
    ROW("curve", points, points, GK_MAGNITUDE_CURVE, GK_FIELD_ONE_OF)
    ROW("fn", hook, hook, GK_MAGNITUDE_HOOK, GK_FIELD_ONE_OF)
    ROW("read", read, read, 0, 0)
    ROW("default", value, value, 0, 0)
    ROW("stage", stage, rank, 0, 0)
    ROW(NULL, staged, boolean, 0, 0)
    ROW("scale", scale, number, 1, 0)
    ROW("scale", scale_from, inner, 0, 0)
    ROW("offset", offset, number, 0, 0)
    ROW("offset", offset_from, inner, 0, 0)
    ROW("snapshot", snapshot, boolean, 0, 0)
    ROW(NULL, live, boolean, 0, 0)
END(magnitude, MAGNITUDE, "gk_magnitude", sizeof(OF))
/* Beside a row of the same name, which takes the constants. */
static const gk_shape computed_shape =
    {GK_FORM_MAGNITUDE, "computed", sizeof(OF), magnitude_rows, NULL, NULL, 0};
/* Its constant may be a boolean or a string. */
static const gk_shape override_shape =
    {GK_FORM_MAGNITUDE, "override", sizeof(OF), magnitude_rows, NULL, NULL, 0};
#undef OF

#define OF gk_condition
ROWS(condition)
    ROW(NULL, query, query, 0, 0)
    ROW(NULL, hook, hook, 0, 0)
    ROW("condition", name, name, 0, GK_FIELD_REQUIRED)
    ROW("params", params, params, 0, 0)
END(condition, CONDITION, "gk_condition", sizeof(OF))
#undef OF

CHOICE(given, NULL, 1, NULL);

#define OF gk_ability_filter
ROWS(ability_filter)
    ROW("name", name, name, 0, GK_FIELD_ALONE)
    ROW("tags", tags, query, 0, 0)
    ROW(NULL, given, given, 0, GK_FIELD_IMPLIED)
END_RECORD(ability_filter)
#undef OF

#define OF gk_modifier
ROWS(modifier)
    ROW("attribute", attribute, name, 0, GK_FIELD_FIRST)
    ROW("add", add, magnitude, 0, GK_FIELD_ANY_OF)
    ROW("percent", percent, magnitude, 0, GK_FIELD_ANY_OF)
    ROW("multiply", multiply, magnitude, 0, GK_FIELD_ANY_OF)
    ROW("override", override, override, 0, GK_FIELD_ANY_OF)
    ROW("min", min, magnitude, 0, GK_FIELD_ANY_OF)
    ROW("max", max, magnitude, 0, GK_FIELD_ANY_OF)
    ROW("stage", stage, rank, 0, 0)
    ROW("priority", priority, rank, 0, 0)
    ROW("group", group, name, 0, 0)
    ROW("when", when, condition, 0, 0)
    ROW("context", context, query, 0, 0)
    ROW("ability", ability, ability_filter, 0, 0)
    ROW("duration", duration, magnitude, 0, GK_FIELD_IN_CALLS)
    ROW("source", source, entity, 0, GK_FIELD_IN_CALLS)
END_RECORD(modifier)
LIST(modifiers, LIST, gk_modifiers, modifier);
#undef OF

#define OF gk_filter
ROWS(filter)
    ROW("name", name, name, 0, GK_FIELD_ALONE)
    ROW("key", key, name, 0, 0)
    ROW("tags", tags, query, 0, 0)
    ROW("grants", grants, query, 0, 0)
    ROW("source", source, entity, 0, GK_FIELD_IN_CALLS)
END_RECORD(filter)
LIST(filters, LIST, gk_filters, filter);
#undef OF

#define OF gk_application
ROWS(application)
    ROW("name", effect, name, 0, GK_FIELD_FIRST | GK_FIELD_ALONE)
    ROW("params", params, params, 0, 0)
    ROW("level", level, number_value, 0, 0)
    ROW("source", source, entity, 0, GK_FIELD_IN_CALLS)
END_RECORD(application)
LIST(applications, LIST, gk_applications, application);
#undef OF

#define OF gk_attribute_def
ROWS(derive)
    ROW_FROM(derive_from, "from", derive_from, name, 0, GK_FIELD_REQUIRED)
    ROW_FROM(derive_from, "scale", derive_scale, number, 1, 0)
    ROW_FROM(derive_from, "offset", derive_offset, number, 0, 0)
END(derive, RECORD, "derive", 0)
ROWS(attribute_def)
    GK_ATTRIBUTE_FIELDS(SAME_ROW, LINKED_ROW, ROW) DEF_ROWS
END_RECORD(attribute_def)
#undef OF

#define OF gk_named_hook
ROWS(named_hook)
    ROW(NULL, name, name, 0, 0)
    ROW("value", hook, hook, 0, 0)
END_RECORD(named_hook)
LIST(hooks, MAP, gk_named_hooks, named_hook);
#undef OF

#define OF gk_stacking
ROWS(stacking)
    ROW("by", by, stack_by, 0, GK_FIELD_IMPLIED)
    ROW("limit", limit, count, 0, 0)
    ROW("limit", limit_from, computed, 0, 0)
    ROW("duration", duration, stack_duration, 0, 0)
    ROW("max_duration", max_duration, magnitude, 0, 0)
    ROW("period", reset_period, stack_period, 0, 0)
    ROW("expire", expire_one, stack_expire, 0, 0)
    ROW("overflow", deny_overflow, stack_overflow, 0, 0)
    ROW("keep", keep, stack_keep, 0, 0)
    ROW("per_stack", per_stack, boolean, 1, 0)
END_RECORD(stacking)
#undef OF

#define OF gk_cone
ROWS(cone)
    ROW("radius", radius, magnitude, 0, GK_FIELD_REQUIRED)
    ROW("angle", angle, magnitude, 0, GK_FIELD_REQUIRED)
END_RECORD(cone)
#undef OF

#define OF gk_line
ROWS(line)
    ROW("length", length, magnitude, 0, GK_FIELD_REQUIRED)
    ROW("width", width, magnitude, 0, GK_FIELD_REQUIRED)
END_RECORD(line)
#undef OF

#define OF gk_block
ROWS(block)
    ROW("width", width, magnitude, 0, GK_FIELD_REQUIRED)
    ROW("height", height, magnitude, 0, GK_FIELD_REQUIRED)
    ROW("depth", depth, magnitude, 0, 0)
END_RECORD(block)
#undef OF

CHOICE(side, "gk_relation", 0, "any", "ally", "enemy", "neutral");
CHOICE(exception, "gk_except", GK_EXCEPT_SELF, "self", "target");

#define OF gk_area
ROWS(area)
    ROW(NULL, given, given, 0, GK_FIELD_IMPLIED)
    ROW("radius", radius, magnitude, 0, 0)
    ROW("cone", cone, cone, 0, 0)
    ROW("line", line, line, 0, 0)
    ROW("box", box, block, 0, 0)
    ROW("who", who, side, 0, 0)
    ROW("where", where, query, 0, 0)
    ROW("except", except, exception, 0, 0)
    ROW("limit", limit, magnitude, 0, 0)
    ROW("sight", sight, boolean, 0, 0)
END_RECORD(area)
#undef OF

#define OF gk_aura
ROWS(aura)
    ROW("effect", effect, name, 0, GK_FIELD_REQUIRED)
    ROW("targets", targets, hook, 0, GK_FIELD_ANY_OF)
    ROW("area", area, area, 0, GK_FIELD_ANY_OF)
    ROW("every", every, number, 0.25, 0)
    ROW("linger", linger, number, 0, 0)
END_RECORD(aura)
#undef OF

#define OF gk_absorb
ROWS(absorb)
    ROW("attribute", attribute, name, 0, GK_FIELD_FIRST)
    ROW("amount", amount, magnitude, 0, GK_FIELD_REQUIRED)
    ROW("context", context, query, 0, 0)
END_RECORD(absorb)
#undef OF

CHOICE(use_kind, NULL, GK_USE_DEALT, "dealt", "taken", "blocked", "activated", "event");
CHOICE(whose, NULL, 0, "target", "source");

#define OF gk_uses
ROWS(uses)
    ROW("on", on, use_kind, 0, GK_FIELD_REQUIRED)
    ROW("count", count, magnitude, 0, 0)
    ROW("context", context, query, 0, 0)
    ROW("whose", of_source, whose, 0, 0)
END_RECORD(uses)
#undef OF

#define OF gk_effect_def
ROWS(effect_def)
    GK_EFFECT_FIELDS(SAME_ROW, LINKED_ROW, ROW) DEF_ROWS
END_RECORD(effect_def)
#undef OF

#define OF gk_cost
ROWS(cost)
    ROW(NULL, attribute, name, 0, 0)
    ROW("value", amount, magnitude, 0, 0)
END_RECORD(cost)
LIST(costs, MAP, gk_costs, cost);
#undef OF

#define OF gk_ability_value_def
ROWS(ability_value)
    ROW(NULL, name, name, 0, 0)
    ROW("value", amount, magnitude, 0, 0)
END_RECORD(ability_value)
LIST(ability_values, MAP, gk_ability_values, ability_value);
#undef OF

#define OF gk_ability_def
ROWS(tag_trigger)
    ROW_FROM(trigger, NULL, trigger, selector, 0, 0)
    ROW_FROM(trigger, "event", trigger_tag, name, GK_TRIGGER_EVENT, GK_FIELD_ONE_OF)
    ROW_FROM(trigger, "tag_added", trigger_tag, name, GK_TRIGGER_TAG_ADDED, GK_FIELD_ONE_OF)
    ROW_FROM(trigger, "tag_present", trigger_tag, name, GK_TRIGGER_TAG_PRESENT, GK_FIELD_ONE_OF)
END(tag_trigger, RECORD, "trigger", 0)
ROWS(ability_def)
    GK_ABILITY_FIELDS(SAME_ROW, LINKED_ROW, ROW) DEF_ROWS
END_RECORD(ability_def)
#undef OF

#define OF gk_param
ROWS(base)
    ROW(NULL, key, name, 0, GK_FIELD_ALONE)
    ROW("value", value, value, 0, 0)
END_RECORD(base)
LIST(bases, MAP, gk_params, base);
#undef OF

#define OF gk_grant
ROWS(grant)
    ROW("name", ability, name, 0, GK_FIELD_FIRST | GK_FIELD_ALONE)
    ROW("level", level, number_value, 0, 0)
END_RECORD(grant)
LIST(grants, LIST, gk_grants, grant);
#undef OF

#define OF gk_calculation
ROWS(calculation)
    ROW(NULL, attribute, name, 0, 0)
    ROW("value", calculator, name, 0, 0)
    ROW("value", calculate, hook, 0, 0)
END_RECORD(calculation)
LIST(calculations, MAP, gk_calculations, calculation);
#undef OF

#define OF gk_archetype_def
ROWS(archetype_def)
    ROW("extends", extends, name, 0, 0)
    ROW("calculate", calculate, calculations, 0, 0)
    ROW("tangible", tangible, value, 0, 0)
    GK_LOADOUT_FIELDS(SAME_LOADOUT_ROW, LOADOUT_ROW, GK_NO_ROW) DEF_ROWS
END_RECORD(archetype_def)
#undef OF

#define OF gk_spawn_options
ROWS(spawn_options)
    GK_LOADOUT_FIELDS(SAME_LOADOUT_ROW, LOADOUT_ROW, GK_NO_ROW)
    ROW("name", name, name, 0, 0)
END_RECORD(spawn_options)
#undef OF

CHOICE(victims, "gk_victims", GK_HITS_ENEMIES, "enemy", "ally", "neutral", "any", "target");

#define OF gk_missile_def
ROWS(missile_def)
    GK_MISSILE_FIELDS(SAME_ROW, LINKED_ROW, ROW) DEF_ROWS
END_RECORD(missile_def)
#undef OF

#define OF gk_curve_def
ROWS(curve_def)
    ROW(NULL, points, points, 0, 0) DEF_ROWS
END_RECORD(curve_def)
#undef OF

#define OF gk_function_def
ROWS(function_def)
    ROW(NULL, hook, hook, 0, 0) DEF_ROWS
END_RECORD(function_def)
#undef OF
    /* clang-format on */

    const gk_shape *gk_definition_shape(gk_kind kind) {
    static const gk_shape *const shapes[] = {
        &attribute_def_shape, &effect_def_shape,   &ability_def_shape,  &archetype_def_shape,
        &curve_def_shape,     &function_def_shape, &function_def_shape, &missile_def_shape};
    return (unsigned)kind <= GK_KIND_MISSILE ? shapes[kind] : NULL;
}

const gk_shape *gk_modifiers_shape(void) {
    return &modifiers_shape;
}

const gk_shape *gk_filter_shape(void) {
    return &filter_shape;
}

const gk_shape *gk_spawn_shape(void) {
    return &spawn_options_shape;
}
