/* The starting values of the public definition structs. */
#include "base/number.h"
#include "rules/rule_set.h"

static gk_magnitude magnitude_of_kind(gk_magnitude_kind kind, const char *name, double scale) {
    gk_magnitude magnitude;
    GK_ZERO(magnitude);
    magnitude.kind = kind;
    magnitude.name = name;
    magnitude.scale = scale;
    return magnitude;
}

gk_magnitude gk_constant_value(gk_value value) {
    gk_magnitude magnitude = magnitude_of_kind(GK_MAGNITUDE_CONSTANT, NULL, 1);
    magnitude.value = value;
    return magnitude;
}

gk_magnitude gk_constant(double number) {
    return gk_constant_value(gk_number(number));
}

gk_magnitude gk_from_curve(const char *curve) {
    return magnitude_of_kind(GK_MAGNITUDE_CURVE, curve, 1);
}

gk_magnitude gk_from_source(const char *attribute, double scale) {
    return magnitude_of_kind(GK_MAGNITUDE_SOURCE, attribute, scale);
}

gk_magnitude gk_from_target(const char *attribute, double scale) {
    return magnitude_of_kind(GK_MAGNITUDE_TARGET, attribute, scale);
}

gk_magnitude gk_from_param(const char *param, double scale) {
    return magnitude_of_kind(GK_MAGNITUDE_PARAM, param, scale);
}

gk_magnitude gk_from_hook(gk_hook_fn fn, void *context) {
    gk_magnitude magnitude = magnitude_of_kind(GK_MAGNITUDE_HOOK, NULL, 1);
    magnitude.hook.fn = fn;
    magnitude.hook.context = context;
    return magnitude;
}

/* `def` is the first field of a definition of this size. */
static void start_definition(gk_def *def, size_t size, const char *name) {
    memset(def, 0, size);
    def->name = name;
    def->defaulted = GK_DEFAULTED(size);
}

gk_attribute_def gk_default_attribute(const char *name) {
    gk_attribute_def attribute;
    start_definition((gk_def *)&attribute, sizeof attribute, name);
    attribute.type = GK_TYPE_NUMBER;
    attribute.derive_scale = 1;
    return attribute;
}

gk_effect_def gk_default_effect(const char *name) {
    gk_effect_def effect;
    start_definition((gk_def *)&effect, sizeof effect, name);
    effect.stacking.per_stack = true;
    effect.aura.every = 0.25;
    return effect;
}

gk_ability_def gk_default_ability(const char *name) {
    gk_ability_def ability;
    start_definition((gk_def *)&ability, sizeof ability, name);
    ability.charges = 1;
    return ability;
}

gk_archetype_def gk_default_archetype(const char *name) {
    gk_archetype_def archetype;
    start_definition((gk_def *)&archetype, sizeof archetype, name);
    return archetype;
}

gk_curve_def gk_default_curve(const char *name) {
    gk_curve_def curve;
    start_definition((gk_def *)&curve, sizeof curve, name);
    return curve;
}

gk_function_def gk_default_function(const char *name, gk_hook_fn fn, void *context) {
    gk_function_def function;
    start_definition((gk_def *)&function, sizeof function, name);
    function.hook.fn = fn;
    function.hook.context = context;
    return function;
}
