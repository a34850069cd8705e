/* Replacing the rules during play: what running state keeps, and what follows the new rules. */
#include "support/scene.h"

static gk_effect_def burn_for(double damage, double period) {
    static gk_modifier tick;
    tick = ADD("health", -damage);
    gk_effect_def burn = timed_effect("Burn", 10);
    burn.period = gk_constant(period);
    burn.tick.list = (gk_modifiers){&tick, 1};
    define_pool("health", 100);
    return burn;
}

static gk_effect_def stacking_slow(uint32_t limit, gk_stack_duration duration) {
    static gk_modifier slower;
    slower = ADD("speed", -1);
    gk_effect_def slow = timed_effect("Slow", 10);
    slow.modifiers = (gk_modifiers){&slower, 1};
    slow.stacking.by = GK_STACK_BY_TARGET;
    slow.stacking.limit = limit;
    slow.stacking.duration = duration;
    define_number("speed", 100);
    return slow;
}

TEST(a_running_effect_takes_the_new_number_and_keeps_its_time) {
    define_effect(burn_for(5, 1));
    gk_entity victim = start_with(NULL);
    gk_effect burn = apply(victim, "Burn");
    wait_for(4);
    define_effect(burn_for(8, 1));
    load_rules();
    assert_number(time_left(burn), 6);
    wait_for(20);
    assert_value(victim, "health", 32);
}

TEST(the_same_rules_again_are_not_noticed) {
    gk_effect_def slow = stacking_slow(0, GK_DURATION_REFRESH);
    slow.grants = STRINGS("Slowed");
    slow.cues = STRINGS("Cue.Frost");
    define_effect(slow);
    assert_ok(gk_set_rules(world, rules, NULL, NULL));
    gk_entity runner = spawn(NULL);
    apply(runner, "Slow");
    for (int notice = 0; notice <= GK_ON_ERROR; notice++)
        log_notices((gk_notice)notice, NULL);
    assert_ok(gk_set_rules(world, rules, NULL, NULL));
    size_t settled = heap.live_bytes;
    for (int i = 0; i < 100; i++)
        assert_ok(gk_set_rules(world, rules, NULL, NULL));
    assert_int_equal(heap.live_bytes, settled);
    assert_log("");
    assert_value(runner, "speed", 99);
}

TEST(rules_with_a_mistake_leave_the_old_ones_running) {
    define_effect(burn_for(5, 1));
    gk_entity victim = start_with(NULL);
    apply(victim, "Burn");
    define_effect(burn_for(50, 0));
    assert_fails(gk_set_rules(world, rules, NULL, NULL), GK_ERROR_RULES, "period");
    wait_for(1);
    assert_value(victim, "health", 95);
}

TEST(a_new_period_counts_from_the_scheduled_tick) {
    define_effect(burn_for(1, 2));
    gk_entity victim = start_with(NULL);
    apply(victim, "Burn");
    wait_for(1);
    define_effect(burn_for(1, 3));
    load_rules();
    wait_for(3.5);
    assert_value(victim, "health", 99);
    wait_for(0.5);
    assert_value(victim, "health", 98);
}

TEST(an_effect_can_gain_and_lose_its_period) {
    define_pool("health", 100);
    define_effect(timed_effect("Burn", 10));
    gk_entity victim = start_with(NULL);
    apply(victim, "Burn");
    define_effect(burn_for(1, 1));
    load_rules();
    wait_for(2);
    define_pool("health", 100);
    define_effect(timed_effect("Burn", 10));
    load_rules();
    wait_for(2);
    assert_value(victim, "health", 98);
}

TEST(stacks_fit_the_new_limit_and_the_new_timers) {
    define_effect(stacking_slow(0, GK_DURATION_INDEPENDENT));
    gk_entity runner = start_with(NULL);
    gk_effect slow;
    for (int i = 0; i < 4; i++, wait_for(1))
        slow = apply(runner, "Slow");
    define_effect(stacking_slow(3, GK_DURATION_INDEPENDENT));
    load_rules();
    assert_value(runner, "speed", 97);
    wait_for(7);
    assert_int_equal(stacks_of(slow), 2);
    define_effect(stacking_slow(3, GK_DURATION_REFRESH));
    load_rules();
    wait_for(1.5);
    assert_int_equal(stacks_of(slow), 2);
    define_effect(stacking_slow(3, GK_DURATION_INDEPENDENT));
    load_rules();
    wait_for(0.5);
    assert_value(runner, "speed", 100);
}

TEST(grants_and_lent_abilities_change_at_once) {
    gk_effect_def form = timed_effect("Form", 10);
    form.grants = STRINGS("Bear", "Big");
    form.abilities = STRINGS("Maul");
    define_effect(form);
    define_ability(gk_default_ability("Maul"));
    gk_entity druid = start_with(NULL);
    apply(druid, "Form");
    log_notices(GK_ON_TAG, NULL);
    form.grants = STRINGS("Big", "Cat");
    form.abilities = STRINGS("Claw");
    define_effect(form);
    define_ability(gk_default_ability("Maul"));
    define_ability(gk_default_ability("Claw"));
    load_rules();
    assert_log("-Bear, +Cat");
    assert_int_equal(activate(druid, "Maul"), GK_REFUSED_NOT_GRANTED);
    assert_ok(activate(druid, "Claw"));
}

TEST(an_untouched_base_follows_its_default_and_archetypes_add_their_gains) {
    gk_archetype_def orc = gk_default_archetype("Orc");
    orc.loadout.attributes = PARAMS({"power", gk_number(5)}, {"speed", NIL});
    orc.loadout.tags = STRINGS("Green");
    define_archetype(orc);
    define_number("power", 0);
    define_number("speed", 10);
    load_rules();
    gk_entity plain = spawn("Orc"), trained = spawn("Orc");
    assert_ok(gk_set_base(world, trained, named("power"), gk_number(6)));
    assert_ok(gk_remove_tag(world, trained, named("Green"), NULL));
    orc.loadout.attributes = PARAMS({"power", gk_number(8)}, {"speed", NIL}, {"rage", NIL});
    orc.loadout.tags = STRINGS("Green", "Angry");
    orc.loadout.effects = APPLICATIONS({.effect = "Fury"});
    define_archetype(orc);
    define_number("power", 0);
    define_number("speed", 12);
    define_pool("rage", 30);
    define_effect(timed_effect("Fury", GK_FOREVER));
    assert_ok(gk_set_rules(world, rules, NULL, NULL));
    load_rules();
    assert_value(plain, "power", 8);
    assert_value(trained, "power", 6);
    assert_value(trained, "speed", 12);
    assert_value(trained, "rage", 30);
    assert_int_equal(tag_count(trained, "Green"), 0);
    assert_int_equal(tag_count(trained, "Angry"), 1);
    assert_int_equal(effect_count(trained), 1);
}

HOOK(wait_five_seconds) {
    return call->step == 0 ? gk_cast_wait(hook_world, call->cast, 5) : GK_OK;
}

TEST(renamed_definitions_keep_their_state) {
    gk_effect_def curse = timed_effect("Curse", 10);
    gk_magnitude frozen = gk_from_target("power", 1);
    frozen.snapshot = true;
    curse.modifiers = MODIFIERS({"dread", .add = frozen});
    gk_ability_def chant = gk_default_ability("Chant");
    chant.cooldown = gk_constant(30);
    chant.activate = CALLS(wait_five_seconds);
    define_effect(curse);
    define_ability(chant);
    define_number("power", 3);
    define_number("dread", 0);
    gk_entity monk = start_with("Chant");
    gk_effect effect = apply(monk, "Curse");
    assert_ok(activate(monk, "Chant"));
    assert_ok(gk_set_base(world, monk, named("power"), gk_number(70)));
    assert_ok(gk_set_modifiers(world, monk, "ring", MODIFIERS(ADD("power", 7))));

    gk_attribute_def might = gk_default_attribute("might");
    might.def.renamed_from = STRINGS("power");
    curse.def.name = "Hex";
    curse.def.renamed_from = STRINGS("Curse");
    frozen.name = "might";
    curse.modifiers = MODIFIERS({"dread", .add = frozen});
    chant.def.name = "Song";
    chant.def.renamed_from = STRINGS("Chant");
    chant.on_end = CALLS(log_notice);
    define_attribute(might);
    define_number("dread", 0);
    define_effect(curse);
    define_ability(chant);
    load_rules();
    assert_value(monk, "might", 77);
    assert_value(monk, "dread", 3);
    assert_number(time_left(effect), 10);
    assert_number(cooldown_left(monk, "Song"), 30);
    wait_for(5);
    assert_log("Song finished");
}

HOOK(wait_for_dazed) {
    return call->step == 0 ? gk_cast_wait_event(hook_world, call->cast, named("Dazed"), GK_FOREVER)
                           : GK_OK;
}

TEST(a_redirect_reaches_tags_in_running_state) {
    gk_ability_def brace = gk_default_ability("Brace");
    brace.activate = CALLS(wait_for_dazed);
    define_ability(brace);
    define_number("speed", 10);
    assert_ok(gk_set_rules(world, rules, NULL, NULL));
    gk_entity hero = spawn(NULL);
    assert_ok(gk_grant_ability(world, hero, named("Brace"), NIL));
    assert_ok(activate(hero, "Brace"));
    assert_ok(gk_add_tag(world, hero, named("Dazed")));
    gk_modifier daze = {"speed", gk_constant(-9), .when.query = TAG("Dazed")};
    assert_ok(gk_set_modifier(world, hero, "daze", &daze));
    assert_ok(gk_rules_redirect_tag(rules, "Dazed", "State.Stunned", NULL));
    load_rules();
    assert_int_equal(tag_count(hero, "State"), 1);
    assert_value(hero, "speed", 1);
    assert_ok(gk_send(world, hero, named("State.Stunned"), NULL));
    assert_int_equal(cast_count(hero), 0);
}

static void log_swap(gk_world *swapped, void *context) {
    (void)context;
    add_to_log("swapped with Burn %s",
               gk_is_defined(swapped, GK_KIND_EFFECT, named("Burn")) ? "in" : "out");
}

TEST(what_is_gone_ends_through_its_old_handlers) {
    gk_effect_def burn = burn_for(1, 1);
    burn.on_remove = CALLS(log_notice);
    gk_ability_def chant = gk_default_ability("Chant");
    chant.activate = CALLS(wait_five_seconds);
    chant.on_end = CALLS(log_notice);
    chant.grants = STRINGS("Busy");
    define_effect(burn);
    define_ability(chant);
    gk_entity monk = start_with("Chant");
    apply(monk, "Burn");
    assert_ok(activate(monk, "Chant"));
    define_pool("health", 100);
    gk_reload_options options = {.on_swap = log_swap};
    gk_reload_report report;
    assert_ok(gk_set_rules(world, rules, &options, &report));
    assert_log("swapped with Burn out, Burn reload, Chant reload");
    assert_int_equal(report.warnings.count, 2);
    assert_contains(report.warnings.items[0], "effect \"Burn\"");
    assert_contains(report.warnings.items[1], "ability \"Chant\"");
    assert_int_equal(tag_count(monk, "Busy"), 0);
    wait_for(10);
    assert_value(monk, "health", 100);
}

TEST(an_attribute_in_use_is_removed_or_retyped_only_by_force) {
    define_number("luck", 1);
    define_number("gold", 2.5);
    gk_entity hero = start_with(NULL);
    assert_ok(gk_set_base(world, hero, named("gold"), gk_number(7.6)));
    assert_ok(gk_set_modifiers(world, hero, "charm", MODIFIERS(ADD("luck", 1), ADD("gold", 2))));
    gk_attribute_def gold = gk_default_attribute("gold");
    gold.type = GK_TYPE_INTEGER;
    define_attribute(gold);
    assert_fails(gk_set_rules(world, rules, NULL, NULL), GK_ERROR_RULES, "\"luck\"");
    assert_contains(gk_error_message(world), "\"gold\"");
    assert_value(hero, "luck", 2);
    assert_ok(gk_set_rules(world, rules, &(gk_reload_options){.force = true}, NULL));
    assert_value(hero, "gold", 10);
    gk_contributions left;
    assert_ok(gk_list_modifiers(world, hero, "charm", 0, &left));
    assert_int_equal(left.count, 1);
}

TEST(spent_charges_fit_the_new_number) {
    gk_ability_def dash = gk_default_ability("Dash");
    dash.cooldown = gk_constant(5);
    dash.charges = 3;
    define_ability(dash);
    gk_entity rogue = start_with("Dash");
    assert_ok(gk_set_charges(world, rogue, named("Dash"), 0));
    dash.charges = 1;
    define_ability(dash);
    load_rules();
    wait_for(5);
    assert_ok(activate(rogue, "Dash"));
}

HOOK(try_to_reload) {
    assert_int_equal(gk_set_rules(hook_world, rules, NULL, NULL), GK_ERROR_NOT_ALLOWED);
    add_to_log("refused");
    return GK_OK;
}

TEST(the_rules_listeners_are_replaced_and_cannot_reload) {
    gk_listener listener = {.notice = GK_ON_SPAWNED, .hook = CALLS(try_to_reload)};
    for (int i = 0; i < 3; i++) {
        assert_ok(gk_rules_add_listener(rules, &listener, NULL));
        load_rules();
    }
    spawn(NULL);
    load_rules();
    spawn(NULL);
    assert_log("refused");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_running_effect_takes_the_new_number_and_keeps_its_time),
        SCENE_TEST(the_same_rules_again_are_not_noticed),
        SCENE_TEST(rules_with_a_mistake_leave_the_old_ones_running),
        SCENE_TEST(a_new_period_counts_from_the_scheduled_tick),
        SCENE_TEST(an_effect_can_gain_and_lose_its_period),
        SCENE_TEST(stacks_fit_the_new_limit_and_the_new_timers),
        SCENE_TEST(grants_and_lent_abilities_change_at_once),
        SCENE_TEST(an_untouched_base_follows_its_default_and_archetypes_add_their_gains),
        SCENE_TEST(renamed_definitions_keep_their_state),
        SCENE_TEST(a_redirect_reaches_tags_in_running_state),
        SCENE_TEST(what_is_gone_ends_through_its_old_handlers),
        SCENE_TEST(an_attribute_in_use_is_removed_or_retyped_only_by_force),
        SCENE_TEST(spent_charges_fit_the_new_number),
        SCENE_TEST(the_rules_listeners_are_replaced_and_cannot_reload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
