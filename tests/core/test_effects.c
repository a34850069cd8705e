/* Applying effects, their timing, and their hooks. */
#include "support/scene.h"

static gk_status try_apply(gk_entity target, const char *effect, gk_apply_options options) {
    return gk_apply(world, target, named(effect), &options, NULL);
}

TEST(ticks_do_not_depend_on_the_frame_rate) {
    gk_effect_def burn = timed_effect("Burn", 3);
    burn.period = gk_constant(0.1);
    burn.tick.list = MODIFIERS(ADD("health", -5));
    define_effect(burn);
    define_pool("health", 1000);
    load_rules();
    const int steps_in_three_seconds[] = {90, 150, 180, 432, 1};
    for (size_t i = 0; i < 5; i++) {
        gk_entity victim = spawn(NULL);
        apply(victim, "Burn");
        for (int step = 0; step < steps_in_three_seconds[i]; step++)
            wait_for(3.0 / steps_in_three_seconds[i]);
        assert_value(victim, "health", 850);
        assert_int_equal(effect_count(victim), 0);
    }
}

TEST(a_tag_is_held_until_its_last_grant_ends) {
    gk_effect_def stun = timed_effect("Stun", 5);
    stun.grants = STRINGS("Stunned");
    define_effect(stun);
    gk_entity victim = start_with(NULL);
    log_notices(GK_ON_TAG, "Stunned");
    apply(victim, "Stun");
    wait_for(2);
    assert_ok(try_apply(victim, "Stun", (gk_apply_options){.duration = gk_number(8)}));
    wait_for(1);
    assert_int_equal(tag_count(victim, "Stunned"), 2);
    wait_for(3);
    assert_int_equal(tag_count(victim, "Stunned"), 1);
    wait_for(4);
    assert_int_equal(tag_count(victim, "Stunned"), 0);
    assert_log("+Stunned, -Stunned");
}

TEST(stacks_scale_modifiers_up_to_the_limit) {
    gk_effect_def haste = timed_effect("Haste", 5);
    haste.modifiers = MODIFIERS(PERCENT("speed", 10));
    haste.stacking.by = GK_STACK_BY_TARGET;
    haste.stacking.limit = 2;
    haste.stacking.deny_overflow = true;
    define_effect(haste);
    define_number("speed", 500);
    gk_entity runner = start_with(NULL);
    gk_effect stack = apply(runner, "Haste");
    assert_int_equal(apply(runner, "Haste").stamp, stack.stamp);
    assert_value(runner, "speed", 600);
    assert_int_equal(gk_apply(world, runner, named("Haste"), NULL, NULL), GK_REFUSED_STACK_LIMIT);
    assert_ok(gk_effect_remove(world, stack, 1));
    assert_int_equal(stacks_of(stack), 1);
    assert_value(runner, "speed", 550);
}

TEST(a_handle_reads_its_effect_until_it_ends) {
    gk_effect_def mark = timed_effect("Mark", 4);
    mark.tags = STRINGS("Debuff.Curse");
    mark.on_remove = CALLS(log_notice);
    define_effect(mark);
    gk_entity victim = start_with(NULL), witch = spawn(NULL);
    gk_apply_options options = {
        .source = witch, .key = "hex", .params = PARAMS({"charges", gk_number(3)})};
    gk_effect effect;
    assert_ok(gk_apply(world, victim, named("Mark"), &options, &effect));
    gk_effect_info info;
    assert_ok(gk_describe_effect(world, effect, &info));
    assert_int_equal(info.source.stamp, witch.stamp);
    assert_string_equal(info.key, "hex");
    assert_int_equal(gk_effect_by_id(world, victim, info.id).stamp, effect.stamp);
    bool is_debuff = false;
    assert_ok(gk_effect_has(world, effect, TAG("Debuff"), &is_debuff));
    assert_true(is_debuff);
    assert_ok(gk_effect_set_param(world, effect, "by", gk_string("witch")));
    gk_params params;
    assert_ok(gk_effect_params(world, effect, &params));
    assert_int_equal(params.count, 2);
    assert_string_equal(params.items[0].value.as.string, "witch");
    assert_int_equal(params.items[1].value.type, GK_TYPE_INTEGER);
    assert_ok(gk_effect_set_remaining(world, effect, 1));
    wait_for(1);
    assert_log("Mark expired");
    assert_false(gk_effect_valid(world, effect));
    assert_int_equal(gk_effect_remove(world, effect, 0), GK_ERROR_STALE);
}

HOOK(give_nan) {
    call->result = gk_number(NAN);
    return GK_OK;
}

TEST(each_refusal_has_its_own_status) {
    gk_effect_def effect = gk_default_effect("Picky");
    effect.target_requires.query = TAG("Willing");
    define_effect(effect);
    effect = gk_default_effect("Never");
    effect.chance = gk_constant(0);
    define_effect(effect);
    effect = gk_default_effect("Broken");
    effect.instant.list =
        MODIFIERS(ADD("health", -1), {"health", .add = gk_from_hook(give_nan, NULL)});
    define_effect(effect);
    effect = timed_effect("Ward", 9);
    effect.immunity = LIST(gk_filters, gk_filter, {.name = "Stab"});
    define_effect(effect);
    define_hit("Stab", "health", -1);
    define_pool("health", 80);
    gk_entity victim = start_with(NULL);
    gk_apply_options plain = {0};
    apply(victim, "Ward");
    log_notices(GK_ON_EFFECT_REFUSED, NULL);
    assert_int_equal(try_apply(victim, "Picky", plain), GK_REFUSED_REQUIRES);
    assert_int_equal(try_apply(victim, "Never", plain), GK_REFUSED_CHANCE);
    assert_int_equal(try_apply(victim, "Stab", plain), GK_REFUSED_IMMUNE);
    assert_int_equal(try_apply(victim, "Broken", plain), GK_REFUSED_ERROR);
    assert_reported("Broken");
    assert_log("Picky requires, Never chance, Stab immune, Broken error");
    assert_value(victim, "health", 80);
}

TEST(magnitudes_read_params_and_curves) {
    gk_curve_def growth = gk_default_curve("growth");
    growth.points = LIST(gk_curve_points, gk_curve_point, {1, 10}, {5, 30});
    assert_ok(gk_rules_add_curve(rules, &growth));
    gk_effect_def train = gk_default_effect("Train");
    train.instant.list = MODIFIERS({"skill", .add = gk_from_curve("growth")},
                                   {"skill", .add = gk_from_param("hours", 100)});
    define_effect(train);
    define_number("skill", 0);
    gk_entity pupil = start_with(NULL);
    gk_apply_options options = {.level = gk_number(3)};
    assert_fails(try_apply(pupil, "Train", options), GK_ERROR_ARGUMENT, "hours");
    options.params = PARAMS({"hours", gk_number(2)});
    assert_ok(try_apply(pupil, "Train", options));
    assert_value(pupil, "skill", 220);
}

HOOK(absorb) {
    gk_value left;
    assert_ok(gk_effect_param(hook_world, call->effect, "left", &left));
    double taken = fmin(gk_to_number(left), -gk_to_number(call->value));
    call->result = gk_number(gk_to_number(call->value) + taken);
    if (taken == gk_to_number(left))
        return gk_effect_remove(hook_world, call->effect, 0);
    return gk_effect_set_param(hook_world, call->effect, "left",
                               gk_number(gk_to_number(left) - taken));
}

HOOK(slash_for_twenty) {
    return gk_effect_change(hook_world, call->effect, named("health"), gk_number(-20));
}

HOOK(log_landed) {
    gk_value landed;
    assert_ok(gk_effect_landed(hook_world, call->effect, named("health"), &landed));
    add_to_log("landed %g", gk_to_number(landed));
    return GK_OK;
}

TEST(a_shield_absorbs_an_execution_and_a_preview_spends_nothing) {
    gk_effect_def shield = timed_effect("Shield", 9), slash = gk_default_effect("Slash");
    shield.intercept = NAMED_HOOKS({"health", CALLS(absorb)});
    slash.instant.execute = CALLS(slash_for_twenty);
    slash.on_apply = CALLS(log_landed);
    define_effect(shield);
    define_effect(slash);
    define_pool("health", 100);
    gk_entity hero = start_with(NULL);
    assert_ok(
        try_apply(hero, "Shield", (gk_apply_options){.params = PARAMS({"left", gk_number(30)})}));
    apply(hero, "Slash");
    gk_params changes;
    assert_ok(gk_preview(world, hero, named("Slash"), NULL, &changes));
    assert_int_equal(changes.count, 1);
    assert_number(gk_to_number(changes.items[0].value), -10);
    apply(hero, "Slash");
    assert_log("landed 0, landed -10");
    assert_int_equal(effect_count(hero), 0);
}

TEST(a_prepared_effect_outlives_its_source) {
    gk_effect_def arrow = gk_default_effect("Arrow");
    arrow.instant.list = MODIFIERS({"health", .add = gk_from_source("power", -1)});
    define_effect(arrow);
    define_number("power", 30);
    define_pool("health", 100);
    gk_entity archer = start_with(NULL), victim = spawn(NULL);
    gk_apply_options shot = {0};
    assert_ok(gk_prepare(world, archer, named("Arrow"), &shot));
    assert_int_equal(shot.snapshots.count, 2);
    char key[64];
    snprintf(key, sizeof key, "%s", shot.snapshots.items[1].key);
    assert_string_equal(key, "source.value.power");
    gk_value power = shot.snapshots.items[1].value;
    shot.snapshots = PARAMS({key, power});
    assert_ok(gk_destroy(world, archer));
    assert_ok(try_apply(victim, "Arrow", shot));
    assert_value(victim, "health", 70);
}

HOOK(strike_with_power) {
    (void)context;
    gk_value power;
    gk_status status = gk_effect_read_source(hook_world, call->effect, named("power"), &power);
    return status == GK_OK ? gk_effect_change(hook_world, call->effect, named("health"),
                                              gk_number(-gk_to_number(power)))
                           : status;
}

TEST(a_delayed_effect_and_a_live_one_outlive_their_source_and_a_restore) {
    gk_effect_def poison = gk_default_effect("Poison");
    poison.duration = gk_constant(1);
    poison.period = gk_constant(1);
    poison.tick.execute = (gk_hook){strike_with_power, NULL};
    define_effect(poison);
    define_number("power", 30);
    define_pool("health", 100);
    gk_entity archer = start_with(NULL), victim = spawn(NULL);
    uint64_t id = gk_entity_id(world, victim);
    assert_ok(try_apply(victim, "Poison", (gk_apply_options){.source = archer, .delay = 2}));
    assert_ok(try_apply(victim, "Poison", (gk_apply_options){.source = archer}));
    assert_int_equal(try_apply(victim, "Poison", (gk_apply_options){.delay = -1}),
                     GK_ERROR_ARGUMENT);
    assert_ok(gk_set_base(world, archer, named("power"), gk_number(5)));
    assert_ok(gk_destroy(world, archer));
    gk_bytes saved;
    assert_ok(gk_save(world, &saved));
    assert_ok(gk_restore(world, saved, NULL, NULL));
    victim = gk_entity_by_id(world, id);
    assert_ok(gk_update(world, 2));
    assert_value(victim, "health", 95);
    assert_ok(gk_update(world, 1));
    assert_value(victim, "health", 65);
}

HOOK(include_ally) {
    return gk_aura_include(hook_world, *(gk_entity *)context);
}

TEST(an_aura_keeps_its_effect_on_whoever_is_listed) {
    gk_entity ally = NOBODY;
    gk_effect_def banner = timed_effect("Banner", 5), courage = timed_effect("Courage", GK_FOREVER);
    banner.aura.effect = "Courage";
    banner.aura.targets = (gk_hook){include_ally, &ally};
    courage.grants = STRINGS("Brave");
    define_effect(banner);
    define_effect(courage);
    gk_entity bearer = start_with(NULL);
    ally = spawn(NULL);
    apply(bearer, "Banner");
    wait_for(1);
    assert_int_equal(tag_count(ally, "Brave"), 1);
    size_t removed = 0;
    assert_ok(gk_remove_effects(world, bearer, &(gk_filter){.name = "Banner"}, &removed));
    assert_int_equal(removed, 1);
    assert_int_equal(tag_count(ally, "Brave"), 0);
    assert_int_equal(gk_aura_include(world, ally), GK_ERROR_NOT_ALLOWED);
}

HOOK(shorten_debuffs) {
    bool is_debuff = false;
    assert_ok(gk_tags_match(hook_world, call->subject->tags, TAG("Debuff"), &is_debuff));
    call->result = gk_number(gk_to_number(call->value) * (is_debuff ? 0.75 : 1));
    return GK_OK;
}

TEST(an_adjust_sees_the_tags_of_what_it_changes) {
    gk_effect_def stun = timed_effect("Stun", 4);
    stun.tags = STRINGS("Debuff.Control");
    define_effect(stun);
    define_effect(timed_effect("Glow", 4));
    assert_ok(gk_rules_add_adjust(rules, GK_ADJUST_DURATION, CALLS(shorten_debuffs), NULL));
    gk_entity victim = start_with(NULL);
    assert_number(time_left(apply(victim, "Stun")), 3);
    assert_number(time_left(apply(victim, "Glow")), 4);
}

HOOK(has_at_least) {
    call->result =
        gk_boolean(value_of(call->entity, "mana") >= gk_to_number(call->params.items[0].value));
    return GK_OK;
}

TEST(a_named_condition_inhibits_an_effect) {
    gk_function_def condition = gk_default_function("mana_from", has_at_least, NULL);
    assert_ok(gk_rules_add_condition(rules, &condition));
    gk_effect_def glow = timed_effect("Glow", GK_FOREVER);
    glow.active_when = (gk_condition){.name = "mana_from", .params = PARAMS({"n", gk_number(50)})};
    glow.grants = STRINGS("Glowing");
    define_effect(glow);
    define_pool("mana", 100);
    gk_entity mage = start_with(NULL);
    apply(mage, "Glow");
    assert_int_equal(tag_count(mage, "Glowing"), 1);
    assert_ok(gk_set_base(world, mage, named("mana"), gk_number(49)));
    assert_int_equal(tag_count(mage, "Glowing"), 0);
}

static gk_effect inflict(gk_entity target, const char *name, gk_entity source, double depth) {
    gk_effect effect;
    gk_apply_options options = {.source = source, .params = PARAMS({"depth", gk_number(depth)})};
    assert_ok(gk_apply(world, target, named(name), &options, &effect));
    return effect;
}

static gk_effect_def wound_effect(const char *name) {
    gk_effect_def wound = timed_effect(name, 4);
    static gk_modifier loss = {.attribute = "health"};
    loss.add = gk_from_param("depth", -1);
    wound.period = gk_constant(1);
    wound.tick.list = (gk_modifiers){&loss, 1};
    return wound;
}

TEST(each_stack_keeps_its_own_and_is_found_and_copied) {
    gk_effect_def bleed = wound_effect("Bleed");
    bleed.stacking.by = GK_STACK_BY_TARGET;
    bleed.stacking.duration = GK_DURATION_INDEPENDENT;
    bleed.stacking.keep = GK_KEEP_EACH;
    define_effect(bleed);
    define_pool("health", 1000);
    gk_entity giant = start_with(NULL), rat = spawn(NULL), foe = spawn(NULL), next = spawn(NULL);
    gk_effect effect = inflict(foe, "Bleed", giant, 100), copy;
    wait_for(1);
    inflict(foe, "Bleed", rat, 10);
    wait_for(1);
    assert_value(foe, "health", 790);
    gk_effects found;
    assert_ok(gk_list_stacks(world, effect, &found));
    assert_int_equal(found.count, 2);
    assert_number(time_left(found.items[0]), 2);
    assert_ok(gk_copy_effect(world, effect, next, &copy));
    assert_ok(gk_list_world_effects(world, &(gk_filter){.source = giant}, &found));
    assert_int_equal(found.count, 2);
    assert_int_equal(found.items[1].stamp, copy.stamp);
    wait_for(9);
    assert_value(next, "health", 770);
}

HOOK(log_blocked) {
    add_to_log("from %d, level %g, depth %g", (int)gk_entity_id(hook_world, call->payload->source),
               gk_to_number(call->value), gk_to_number(call->payload->params.items[0].value));
    return GK_OK;
}

TEST(on_block_learns_what_it_stopped) {
    gk_effect_def ward = timed_effect("Ward", 9);
    ward.immunity = LIST(gk_filters, gk_filter, {.name = "Bleed"});
    ward.on_block = CALLS(log_blocked);
    define_effect(ward);
    define_effect(wound_effect("Bleed"));
    define_pool("health", 1000);
    gk_entity giant = start_with(NULL), foe = spawn(NULL);
    apply(foe, "Ward");
    gk_apply_options options = {
        .source = giant, .level = gk_number(3), .params = PARAMS({"depth", gk_number(8)})};
    assert_int_equal(try_apply(foe, "Bleed", options), GK_REFUSED_IMMUNE);
    assert_log("from 1, level 3, depth 8");
}

TEST(a_write_to_an_aura_reaches_its_members) {
    gk_entity ally = NOBODY;
    gk_effect_def cloud = timed_effect("Cloud", 9);
    cloud.aura.effect = "Choke";
    cloud.aura.targets = (gk_hook){include_ally, &ally};
    define_effect(cloud);
    define_effect(wound_effect("Choke"));
    define_pool("health", 1000);
    gk_entity bearer = start_with(NULL);
    ally = spawn(NULL);
    gk_effect aura = inflict(bearer, "Cloud", bearer, 1);
    wait_for(1);
    assert_ok(gk_effect_set_param(world, aura, "depth", gk_number(20)));
    wait_for(1);
    assert_value(ally, "health", 979);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(ticks_do_not_depend_on_the_frame_rate),
        SCENE_TEST(a_tag_is_held_until_its_last_grant_ends),
        SCENE_TEST(stacks_scale_modifiers_up_to_the_limit),
        SCENE_TEST(a_handle_reads_its_effect_until_it_ends),
        SCENE_TEST(each_refusal_has_its_own_status),
        SCENE_TEST(magnitudes_read_params_and_curves),
        SCENE_TEST(a_shield_absorbs_an_execution_and_a_preview_spends_nothing),
        SCENE_TEST(a_prepared_effect_outlives_its_source),
        SCENE_TEST(a_delayed_effect_and_a_live_one_outlive_their_source_and_a_restore),
        SCENE_TEST(an_aura_keeps_its_effect_on_whoever_is_listed),
        SCENE_TEST(an_adjust_sees_the_tags_of_what_it_changes),
        SCENE_TEST(a_named_condition_inhibits_an_effect),
        SCENE_TEST(each_stack_keeps_its_own_and_is_found_and_copied),
        SCENE_TEST(on_block_learns_what_it_stopped),
        SCENE_TEST(a_write_to_an_aura_reaches_its_members),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
