/* Attributes, the ledger and explanations. */
#include "support/scene.h"

static gk_status set_modifier(gk_entity entity, const char *key, gk_modifier modifier) {
    return gk_set_modifier(world, entity, key, &modifier);
}

static size_t remove_key(gk_entity entity, const char *key) {
    size_t removed = 0;
    assert_ok(gk_remove_modifiers(world, entity, key, 0, &removed));
    return removed;
}

static gk_value read_value(gk_entity entity, const char *attribute) {
    gk_value value = NIL;
    assert_ok(gk_get(world, entity, named(attribute), &value));
    return value;
}

TEST(a_timed_percent_applies_to_the_sum_and_then_goes) {
    gk_effect_def rage = timed_effect("Rage", 10);
    rage.modifiers = MODIFIERS(PERCENT("attack", 20));
    define_effect(rage);
    define_number("attack", 20);
    gk_entity hero = start_with(NULL);
    assert_ok(set_modifier(hero, "sword", ADD("attack", 5)));
    apply(hero, "Rage");
    assert_value(hero, "attack", 30);
    wait_for(10);
    assert_value(hero, "attack", 25);
}

TEST(a_derived_attribute_follows_its_source_at_once) {
    gk_attribute_def max_health = gk_default_attribute("max_health");
    max_health.derive_from = "strength";
    max_health.derive_scale = 100;
    define_attribute(max_health);
    define_number("strength", 3);
    gk_entity hero = start_with(NULL);
    log_notices(GK_ON_ATTRIBUTE, NULL);
    assert_ok(set_modifier(hero, "potion",
                           (gk_modifier){"strength", gk_constant(2), .duration = gk_constant(5)}));
    assert_log("strength 3>5, max_health 300>500");
    wait_for(5);
    assert_value(hero, "max_health", 300);
}

TEST(integers_are_exact_round_once_and_never_wrap) {
    const int64_t past_doubles = ((int64_t)1 << 53) + 1;
    gk_attribute_def gold = gk_default_attribute("gold");
    gold.type = GK_TYPE_INTEGER;
    gold.round = GK_ROUND_FLOOR;
    gold.base = gk_integer(past_doubles);
    define_attribute(gold);
    gk_entity hero = start_with(NULL);
    assert_ok(set_modifier(hero, "bonus", ADD("gold", 2)));
    assert_int_equal(read_value(hero, "gold").type, GK_TYPE_INTEGER);
    assert_int_equal(read_value(hero, "gold").as.integer, past_doubles + 2);
    assert_fails(gk_add_base(world, hero, named("gold"), gk_integer(INT64_MAX)), GK_ERROR_OVERFLOW,
                 "gold");
    assert_fails(gk_set_base(world, hero, named("gold"), gk_integer(INT64_MAX)), GK_ERROR_OVERFLOW,
                 "gold");
    assert_int_equal(read_value(hero, "gold").as.integer, past_doubles + 2);
    assert_ok(gk_set_base(world, hero, named("gold"), gk_integer(100)));
    assert_ok(set_modifier(hero, "bonus", PERCENT("gold", 15)));
    assert_int_equal(read_value(hero, "gold").as.integer, 115);
}

TEST(strings_and_booleans_take_overrides) {
    gk_attribute_def attribute = gk_default_attribute("element");
    attribute.type = GK_TYPE_STRING;
    attribute.base = gk_string("none");
    define_attribute(attribute);
    attribute = gk_default_attribute("visible");
    attribute.type = GK_TYPE_BOOLEAN;
    attribute.base = gk_boolean(true);
    define_attribute(attribute);
    gk_entity hero = start_with(NULL);
    assert_ok(
        gk_set_modifiers(world, hero, "cloak",
                         MODIFIERS({"element", .override = gk_constant_value(gk_string("shadow"))},
                                   {"visible", .override = gk_constant_value(gk_boolean(false))})));
    assert_string_equal(read_value(hero, "element").as.string, "shadow");
    assert_false(read_value(hero, "visible").as.boolean);
    assert_fails(set_modifier(hero, "x", ADD("visible", 1)), GK_ERROR_TYPE, "only override");
    assert_fails(gk_get_number(world, hero, named("element"), NULL), GK_ERROR_TYPE, "element");
    assert_int_equal(remove_key(hero, "cloak"), 2);
    assert_string_equal(read_value(hero, "element").as.string, "none");
}

TEST(a_key_cannot_be_counted_twice) {
    define_number("attack", 100);
    gk_entity hero = start_with(NULL);
    for (int i = 0; i < 3; i++)
        assert_ok(set_modifier(hero, "weapon", ADD("attack", 100)));
    assert_value(hero, "attack", 200);
    gk_contributions listed;
    assert_ok(gk_list_modifiers(world, hero, NULL, named("attack"), &listed));
    assert_int_equal(listed.count, 1);
    assert_string_equal(listed.items[0].key, "weapon");
    assert_int_equal(remove_key(hero, "weapon"), 1);
    assert_int_equal(remove_key(hero, "weapon"), 0);
    assert_value(hero, "attack", 100);
}

TEST(misuse_is_named_and_changes_nothing) {
    define_number("attack", 10);
    gk_entity hero = start_with(NULL);
    gk_name attack = named("attack");
    assert_fails(gk_get(world, hero, named("atack"), NULL), GK_ERROR_UNKNOWN_NAME,
                 "did you mean \"attack\"");
    assert_fails(gk_get(world, hero, 0, NULL), GK_ERROR_ARGUMENT, "gk_intern");
    assert_fails(gk_set_base(world, hero, attack, gk_number(NAN)), GK_ERROR_NOT_FINITE, "attack");
    assert_fails(gk_set_base(world, hero, attack, gk_string("1")), GK_ERROR_TYPE, "attack");
    assert_fails(set_modifier(hero, "", ADD("attack", 1)), GK_ERROR_ARGUMENT, "key");
    assert_fails(
        set_modifier(hero, "key", (gk_modifier){"attack", .add = gk_from_hook(log_notice, NULL)}),
        GK_ERROR_ARGUMENT, "cannot be a function");
    assert_fails(gk_set_modifiers(world, hero, "key", MODIFIERS(ADD("attack", 1), ADD("x", 1))),
                 GK_ERROR_UNKNOWN_NAME, "\"x\"");
    assert_value(hero, "attack", 10);
}

HOOK(get_field) {
    call->result = gk_number(*(double *)context);
    return GK_OK;
}

HOOK(set_field) {
    *(double *)context = gk_to_number(call->value);
    return GK_OK;
}

TEST(a_bound_field_keeps_the_hosts_own_changes) {
    double field = 100;
    gk_attribute_def attack = gk_default_attribute("attack");
    attack.get = (gk_hook){get_field, &field};
    attack.set = (gk_hook){set_field, &field};
    define_attribute(attack);
    gk_entity hero = start_with(NULL);
    assert_ok(set_modifier(hero, "weapon", ADD("attack", 100)));
    assert_number(field, 200);
    field -= 30;
    assert_value(hero, "attack", 170);
    remove_key(hero, "weapon");
    assert_number(field, 70);
}

TEST(an_explanation_gives_each_step) {
    gk_attribute_def speed = gk_default_attribute("speed");
    speed.base = gk_number(100);
    speed.max.value = gk_number(150);
    define_attribute(speed);
    gk_entity hero = start_with(NULL);
    gk_modifier mount = {"speed", .multiply = gk_constant(2), .stage = 1};
    gk_modifier sprint = {"speed", gk_constant(9), .when.query = TAG("Sprinting")};
    assert_ok(set_modifier(hero, "mount", mount));
    assert_ok(set_modifier(hero, "mud", PERCENT("speed", -10)));
    assert_ok(set_modifier(hero, "sprint", sprint));
    gk_explanation why;
    assert_ok(gk_explain(world, hero, named("speed"), (gk_strings){NULL, 0}, &why));
    assert_int_equal(why.contributions.count, 3);
    assert_int_equal(why.contributions.items[0].op, GK_OP_PERCENT);
    assert_int_equal(why.contributions.items[1].standing, GK_STANDING_CONDITION_FALSE);
    assert_string_equal(why.contributions.items[2].key, "mount");
    assert_int_equal(why.stage_count, 2);
    assert_number(gk_to_number(why.stages[0].value), 90);
    assert_number(gk_to_number(why.unclamped), 180);
    assert_true(why.clamped);
    assert_number(gk_to_number(why.value), 150);
    assert_contains(why.text, "-10% (mud)");
}

TEST(a_context_picks_the_modifiers_that_count) {
    define_number("damage", 100);
    gk_entity hero = start_with(NULL);
    gk_modifier fire = {"damage", .percent = gk_constant(20), .context = TAG("Fire")};
    assert_ok(set_modifier(hero, "fire", fire));
    gk_value value;
    assert_ok(gk_get_in_context(world, hero, named("damage"), STRINGS("Fire.Blue"), &value));
    assert_number(gk_to_number(value), 120);
    assert_value(hero, "damage", 100);
}

HOOK(add_only_the_largest) {
    double best = 0;
    for (size_t i = 0; i < call->contributions.count; i++)
        best = fmax(best, gk_to_number(call->contributions.items[i].value));
    call->result = gk_number(gk_to_number(call->value) + best);
    return GK_OK;
}

TEST(an_archetype_inherits_bases_and_calculators) {
    gk_function_def largest = gk_default_function("largest", add_only_the_largest, NULL);
    assert_ok(gk_rules_add_calculator(rules, &largest));
    gk_archetype_def knight = gk_default_archetype("Knight"), unit = gk_default_archetype("Unit");
    knight.extends = "Unit";
    knight.loadout.attributes = PARAMS({"armor", gk_number(9)}, {"speed", NIL});
    unit.loadout.attributes = PARAMS({"speed", gk_number(4)}, {"armor", gk_number(1)});
    unit.calculate = LIST(gk_calculations, gk_calculation, {"armor", .calculator = "largest"});
    define_archetype(knight);
    define_archetype(unit);
    define_number("armor", 0);
    define_number("speed", 0);
    load_rules();
    gk_entity hero = spawn("Knight");
    assert_ok(set_modifier(hero, "helm", ADD("armor", 2)));
    assert_ok(set_modifier(hero, "mail", ADD("armor", 5)));
    assert_value(hero, "armor", 14);
    assert_value(hero, "speed", 4);
}

TEST(an_attribute_can_be_added_during_play) {
    define_archetype(gk_default_archetype("Rock"));
    define_number("luck", 3);
    load_rules();
    gk_entity rock = spawn("Rock");
    bool has = true, added = false;
    assert_ok(gk_has_attribute(world, rock, named("luck"), &has));
    assert_false(has);
    assert_value(rock, "luck", 3);
    assert_ok(gk_add_attribute(world, rock, named("luck"), gk_number(8), &added));
    assert_true(added);
    gk_value base;
    assert_ok(gk_get_base(world, rock, named("luck"), &base));
    assert_number(gk_to_number(base), 8);
    gk_names listed;
    assert_ok(gk_list_attributes(world, rock, &listed));
    assert_int_equal(listed.count, 1);
}

HOOK(read_weather) {
    assert_int_equal(gk_current_caller(hook_world), GK_CALLER_HOOK);
    assert_int_equal(gk_add_tag(hook_world, call->entity, named("Wet")), GK_ERROR_NOT_ALLOWED);
    call->result = gk_number(*(double *)context);
    return *(double *)context < 0 ? gk_fail(hook_world, "no weather") : GK_OK;
}

TEST(a_hook_only_reads_and_its_failure_keeps_the_last_value) {
    double weather = 1;
    gk_attribute_def sight = gk_default_attribute("sight");
    sight.derive = (gk_hook){read_weather, &weather};
    define_attribute(sight);
    gk_entity hero = start_with(NULL);
    weather = 2;
    assert_value(hero, "sight", 1);
    assert_ok(gk_invalidate(world, hero));
    assert_value(hero, "sight", 2);
    weather = -1;
    assert_ok(gk_invalidate(world, hero));
    assert_reported("no weather");
    assert_value(hero, "sight", 2);
}

TEST(a_batch_clamps_and_reports_once) {
    define_pool("health", 100);
    gk_entity hero = start_with(NULL);
    log_notices(GK_ON_ATTRIBUTE, "health");
    assert_ok(gk_begin_batch(world));
    assert_ok(gk_add_base(world, hero, named("health"), gk_number(50)));
    assert_ok(gk_add_base(world, hero, named("health"), gk_number(-60)));
    assert_log("");
    assert_ok(gk_end_batch(world));
    assert_log("health 100>90");
    assert_int_equal(gk_end_batch(world), GK_ERROR_NOT_ALLOWED);
}

TEST(clearing_temporary_things_spares_the_permanent) {
    define_number("attack", 0);
    define_effect(timed_effect("Brief", 1));
    define_effect(timed_effect("Endless", GK_FOREVER));
    gk_entity hero = start_with(NULL);
    gk_modifier potion = {"attack", gk_constant(1), .duration = gk_constant(5)};
    assert_ok(set_modifier(hero, "potion", potion));
    assert_ok(set_modifier(hero, "sword", ADD("attack", 10)));
    apply(hero, "Brief");
    gk_effect endless = apply(hero, "Endless");
    size_t removed = 0;
    assert_ok(gk_clear_temporary(world, hero, NULL, &removed));
    assert_int_equal(removed, 2);
    assert_value(hero, "attack", 10);
    assert_true(gk_effect_valid(world, endless));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_timed_percent_applies_to_the_sum_and_then_goes),
        SCENE_TEST(a_derived_attribute_follows_its_source_at_once),
        SCENE_TEST(integers_are_exact_round_once_and_never_wrap),
        SCENE_TEST(strings_and_booleans_take_overrides),
        SCENE_TEST(a_key_cannot_be_counted_twice),
        SCENE_TEST(misuse_is_named_and_changes_nothing),
        SCENE_TEST(a_bound_field_keeps_the_hosts_own_changes),
        SCENE_TEST(an_explanation_gives_each_step),
        SCENE_TEST(a_context_picks_the_modifiers_that_count),
        SCENE_TEST(an_archetype_inherits_bases_and_calculators),
        SCENE_TEST(an_attribute_can_be_added_during_play),
        SCENE_TEST(a_hook_only_reads_and_its_failure_keeps_the_last_value),
        SCENE_TEST(a_batch_clamps_and_reports_once),
        SCENE_TEST(clearing_temporary_things_spares_the_permanent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
