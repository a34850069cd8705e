/* Calls that a test expects to work, in fewer words. */
#include "support/scene.h"

void define_attribute(gk_attribute_def attribute) {
    assert_ok(gk_rules_add_attribute(rules, &attribute));
}

void define_effect(gk_effect_def effect) {
    assert_ok(gk_rules_add_effect(rules, &effect));
}

void define_ability(gk_ability_def ability) {
    assert_ok(gk_rules_add_ability(rules, &ability));
}

void define_archetype(gk_archetype_def archetype) {
    assert_ok(gk_rules_add_archetype(rules, &archetype));
}

void define_number(const char *name, double base) {
    gk_attribute_def attribute = gk_default_attribute(name);
    attribute.base = gk_number(base);
    define_attribute(attribute);
}

void define_pool(const char *name, double max) {
    gk_attribute_def attribute = gk_default_attribute(name);
    attribute.pool = true;
    attribute.min.value = gk_number(0);
    attribute.max.value = gk_number(max);
    define_attribute(attribute);
}

void define_hit(const char *name, const char *attribute, double amount) {
    gk_effect_def effect = gk_default_effect(name);
    effect.instant.list = MODIFIERS(ADD(attribute, amount));
    define_effect(effect);
}

gk_effect_def timed_effect(const char *name, double seconds) {
    gk_effect_def effect = gk_default_effect(name);
    effect.duration = gk_constant(seconds);
    return effect;
}

void load_rules(void) {
    assert_ok(gk_set_rules(world, rules, NULL, NULL));
    forget_rules();
}

gk_name named(const char *text) {
    return gk_intern(world, text);
}

gk_entity spawn(const char *archetype) {
    gk_entity entity = NOBODY;
    assert_ok(gk_spawn(world, archetype ? named(archetype) : 0, NULL, &entity));
    return entity;
}

gk_entity start_with(const char *ability) {
    load_rules();
    gk_entity entity = spawn(NULL);
    if (ability)
        assert_ok(gk_grant_ability(world, entity, named(ability), NIL));
    return entity;
}

gk_effect apply(gk_entity target, const char *effect) {
    gk_effect applied = {0, 0};
    assert_ok(gk_apply(world, target, named(effect), NULL, &applied));
    return applied;
}

gk_status activate(gk_entity owner, const char *ability) {
    return gk_activate(world, owner, named(ability), NULL, NULL);
}

void wait_for(double seconds) {
    assert_ok(gk_update(world, seconds));
}

double value_of(gk_entity entity, const char *attribute) {
    double number = 0;
    assert_ok(gk_get_number(world, entity, named(attribute), &number));
    return number;
}

uint32_t tag_count(gk_entity entity, const char *tag) {
    uint32_t count = 0;
    assert_ok(gk_tag_count(world, entity, named(tag), &count));
    return count;
}

size_t effect_count(gk_entity entity) {
    gk_effects effects = {NULL, 0};
    assert_ok(gk_list_effects(world, entity, NULL, &effects));
    return effects.count;
}

size_t cast_count(gk_entity entity) {
    gk_casts casts = {NULL, 0};
    assert_ok(gk_list_casts(world, entity, &casts));
    return casts.count;
}

uint32_t stacks_of(gk_effect effect) {
    gk_effect_info info = {0};
    assert_ok(gk_describe_effect(world, effect, &info));
    return info.stacks;
}

double time_left(gk_effect effect) {
    double remaining = 0;
    assert_ok(gk_effect_time(world, effect, &remaining, NULL));
    return remaining;
}

double cooldown_left(gk_entity owner, const char *ability) {
    double remaining = 0;
    assert_ok(gk_cooldown(world, owner, named(ability), &remaining, NULL));
    return remaining;
}
