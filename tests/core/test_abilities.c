/* Activating abilities, and scripts in C that wait. */
#include "support/scene.h"

static gk_ability_def scripted(const char *name, gk_hook_fn script) {
    gk_ability_def ability = gk_default_ability(name);
    ability.activate = CALLS(script);
    ability.on_end = CALLS(log_notice);
    return ability;
}

static gk_cast begin(gk_entity owner, const char *ability) {
    gk_cast cast = {0, 0};
    assert_ok(gk_activate(world, owner, named(ability), NULL, &cast));
    return cast;
}

HOOK(ask_permission) {
    call->result = gk_boolean(*(bool *)context);
    call->message = "not yet";
    return GK_OK;
}

TEST(a_refused_attempt_costs_nothing) {
    bool allowed = false;
    gk_ability_def bolt = gk_default_ability("Bolt");
    bolt.cost = COSTS({"mana", gk_constant(30)});
    bolt.cooldown = gk_constant(5);
    bolt.can_activate = (gk_hook){ask_permission, &allowed};
    define_ability(bolt);
    define_pool("mana", 100);
    gk_entity mage = start_with("Bolt");
    for (int i = 0; i < 3; i++)
        assert_fails(activate(mage, "Bolt"), GK_REFUSED_SCRIPT, "not yet");
    assert_value(mage, "mana", 100);
    assert_number(cooldown_left(mage, "Bolt"), 0);
    allowed = true;
    assert_ok(activate(mage, "Bolt"));
    assert_int_equal(activate(mage, "Bolt"), GK_REFUSED_COOLDOWN);
    assert_value(mage, "mana", 70);
}

TEST(an_ability_that_never_waits_starts_and_ends_once) {
    define_ability(gk_default_ability("Blink"));
    gk_entity mage = start_with("Blink");
    log_notices(GK_ON_ABILITY_ACTIVATED, NULL);
    log_notices(GK_ON_ABILITY_ENDED, NULL);
    assert_false(gk_cast_valid(world, begin(mage, "Blink")));
    assert_log("Blink activated, Blink finished");
}

TEST(the_status_is_the_first_reason_and_the_message_has_all) {
    gk_ability_def smite = gk_default_ability("Smite");
    smite.owner_requires.query = &(gk_query){.tag = "Armed", .none = QUERIES({.tag = "Stunned"})};
    smite.cost = COSTS({"faith", gk_constant(500)});
    define_ability(smite);
    define_pool("faith", 100);
    gk_entity priest = start_with("Smite");
    assert_fails(gk_can_activate(world, priest, named("Smite"), NULL), GK_REFUSED_REQUIRES,
                 "Armed and not Stunned");
    assert_contains(gk_error_message(world), "faith");
    bool revoked = false;
    assert_ok(gk_revoke_ability(world, priest, named("Smite"), &revoked));
    assert_true(revoked);
    assert_int_equal(activate(priest, "Smite"), GK_REFUSED_NOT_GRANTED);
    assert_fails(activate(priest, "Smit"), GK_ERROR_UNKNOWN_NAME, "did you mean \"Smite\"");
}

TEST(charges_return_one_at_a_time_and_can_be_set) {
    gk_ability_def dash = gk_default_ability("Dash");
    dash.cooldown = gk_constant(5);
    dash.charges = 2;
    define_ability(dash);
    gk_entity rogue = start_with("Dash");
    uint32_t charges = 9, most = 0;
    begin(rogue, "Dash");
    begin(rogue, "Dash");
    wait_for(6);
    assert_ok(gk_charges(world, rogue, named("Dash"), &charges, &most));
    assert_int_equal(charges, 1);
    assert_int_equal(most, 2);
    assert_number(cooldown_left(rogue, "Dash"), 4);
    assert_ok(gk_set_charges(world, rogue, named("Dash"), 0));
    assert_int_equal(activate(rogue, "Dash"), GK_REFUSED_COOLDOWN);
    assert_ok(gk_set_cooldown(world, rogue, named("Dash"), 0));
    assert_ok(activate(rogue, "Dash"));
}

TEST(a_tooltip_follows_the_granted_level) {
    gk_ability_def bolt = gk_default_ability("Bolt");
    gk_magnitude by_level = gk_from_curve(NULL);
    by_level.points = LIST(gk_curve_points, gk_curve_point, {1, 10}, {3, 30});
    bolt.cost = COSTS({"mana", by_level});
    bolt.cooldown = gk_constant(4);
    define_ability(bolt);
    define_pool("mana", 100);
    gk_entity mage = start_with(NULL);
    assert_ok(gk_grant_ability(world, mage, named("Bolt"), gk_number(2)));
    gk_ability_info info;
    assert_ok(gk_describe_ability(world, mage, named("Bolt"), NULL, &info));
    assert_true(info.granted);
    assert_number(info.cooldown, 4);
    assert_number(gk_to_number(info.cost.items[0].value), 20);
    gk_names granted;
    assert_ok(gk_list_abilities(world, mage, &granted));
    assert_string_equal(gk_name_text(world, granted.items[0]), "Bolt");
}

HOOK(wait_in_every_way) {
    static const char *const wakes[] = {"start", "time", "event", "tags", "timeout"};
    add_to_log("%s at %g", wakes[call->wake], gk_time(hook_world));
    switch (call->step) {
    case 0:
        return gk_cast_wait(hook_world, call->cast, 1);
    case 1:
        return gk_cast_wait_event(hook_world, call->cast, named("Input"), GK_FOREVER);
    case 2:
        add_to_log("%s", call->payload->params.items[0].key);
        return gk_cast_wait_until(hook_world, call->cast, TAG("Landed"), GK_FOREVER);
    case 3:
        return gk_cast_wait_event(hook_world, call->cast, named("Input"), 2);
    default:
        return GK_OK;
    }
}

TEST(a_script_waits_for_time_events_and_tags) {
    define_ability(scripted("Leap", wait_in_every_way));
    gk_entity hero = start_with("Leap");
    gk_cast cast = begin(hero, "Leap");
    assert_int_equal(gk_cast_wait(world, cast, 1), GK_ERROR_NOT_ALLOWED);
    assert_int_equal(activate(hero, "Leap"), GK_REFUSED_ACTIVE);
    wait_for(3);
    gk_payload payload = {.params = PARAMS({"angle", gk_number(45)})};
    assert_ok(gk_send(world, hero, named("Input.Release"), &payload));
    wait_for(1);
    assert_ok(gk_add_tag(world, hero, named("Landed")));
    wait_for(9);
    assert_log("start at 0, time at 1, event at 3, angle, tags at 4, timeout at 6, Leap finished");
}

HOOK(drain_each_second) {
    if (call->step == 0) {
        assert_ok(gk_cast_hold(hook_world, call->cast, named("Glow"), call->entity, NULL, NULL));
        return gk_cast_wait(hook_world, call->cast, 1);
    }
    gk_value laps;
    assert_ok(gk_cast_param(hook_world, call->cast, "laps", &laps));
    assert_ok(gk_cast_set_param(hook_world, call->cast, "laps", gk_number(gk_to_number(laps) + 1)));
    assert_ok(gk_cast_apply(hook_world, call->cast, named("Drain"), call->entity, NULL, NULL));
    return gk_cast_restart(hook_world, call->cast);
}

TEST(a_toggle_loops_and_takes_its_held_effect_with_it) {
    gk_ability_def lantern = scripted("Lantern", drain_each_second);
    lantern.reactivate = GK_REACTIVATE_CANCEL;
    define_ability(lantern);
    define_effect(timed_effect("Glow", GK_FOREVER));
    define_hit("Drain", "mana", -5);
    define_pool("mana", 1000);
    gk_entity mage = start_with("Lantern");
    gk_cast cast = begin(mage, "Lantern");
    wait_for(100);
    assert_value(mage, "mana", 500);
    assert_int_equal(effect_count(mage), 1);
    gk_params params;
    assert_ok(gk_cast_params(world, cast, &params));
    assert_int_equal(params.items[0].value.as.integer, 100);
    assert_int_equal(begin(mage, "Lantern").stamp, 0);
    assert_log("Lantern cancelled");
    assert_int_equal(effect_count(mage), 0);
}

HOOK(pay_after_a_second) {
    if (call->step == 0)
        return gk_cast_wait(hook_world, call->cast, 1);
    assert_ok(gk_cast_commit(hook_world, call->cast));
    return gk_cast_cue(hook_world, call->cast, named("Cue.Bang"), (gk_params){NULL, 0});
}

TEST(a_manual_commit_pays_only_if_it_is_reached) {
    gk_ability_def shot = scripted("Shot", pay_after_a_second);
    shot.manual_commit = true;
    shot.tags = STRINGS("Ranged");
    shot.cost = COSTS({"ammo", gk_constant(1)});
    define_ability(shot);
    define_pool("ammo", 6);
    gk_entity gunner = start_with("Shot");
    log_notices(GK_ON_CUE, "Cue");
    size_t cancelled = 0;
    begin(gunner, "Shot");
    assert_ok(gk_cancel_casts(world, gunner, TAG("Ranged"), &cancelled));
    assert_int_equal(cancelled, 1);
    assert_value(gunner, "ammo", 6);
    begin(gunner, "Shot");
    wait_for(1);
    assert_value(gunner, "ammo", 5);
    assert_log("Shot cancelled, Cue.Bang cued, Shot finished");
}

HOOK(fizzle) {
    return gk_fail(hook_world, "out of reagents");
}

TEST(a_failing_script_ends_only_its_own_cast) {
    gk_ability_def brew = scripted("Brew", fizzle);
    brew.grants = STRINGS("Busy");
    brew.trigger = GK_TRIGGER_EVENT;
    brew.trigger_tag = "Order";
    define_ability(brew);
    gk_entity witch = start_with("Brew");
    assert_ok(gk_send(world, witch, named("Order"), NULL));
    assert_reported("out of reagents");
    assert_log("Brew error");
    assert_int_equal(tag_count(witch, "Busy"), 0);
}

HOOK(wait_for_ever) {
    return gk_cast_wait(hook_world, call->cast, GK_FOREVER);
}

TEST(a_journal_gives_back_what_it_was_given_until_it_is_dropped) {
    define_ability(scripted("Idle", wait_for_ever));
    gk_entity hero = start_with("Idle");
    gk_cast cast = begin(hero, "Idle");
    gk_value written[] = {gk_number(2), gk_string("two")}, read;
    size_t cursor = 0;
    assert_ok(gk_journal_append(world, cast, written, 2));
    assert_true(gk_journal_next(world, cast, &cursor, &read));
    assert_int_equal(read.as.integer, 2);
    assert_true(gk_journal_next(world, cast, &cursor, &read));
    assert_string_equal(read.as.string, "two");
    assert_false(gk_journal_next(world, cast, &cursor, &read));
    assert_ok(gk_cast_mark_unreplayable(world, cast, "it holds a file"));
    assert_reported("it holds a file");
    gk_casts marked;
    assert_ok(gk_list_unreplayable(world, &marked));
    assert_int_equal(marked.count, 1);
    gk_cast_info info;
    assert_ok(gk_describe_cast(world, cast, &info));
    assert_false(info.replayable);
    assert_int_equal(gk_cast_by_id(world, hero, info.id).stamp, cast.stamp);
    assert_ok(gk_cast_end(world, cast, GK_END_FINISHED));
    assert_int_equal(cast_count(hero), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_refused_attempt_costs_nothing),
        SCENE_TEST(an_ability_that_never_waits_starts_and_ends_once),
        SCENE_TEST(the_status_is_the_first_reason_and_the_message_has_all),
        SCENE_TEST(charges_return_one_at_a_time_and_can_be_set),
        SCENE_TEST(a_tooltip_follows_the_granted_level),
        SCENE_TEST(a_script_waits_for_time_events_and_tags),
        SCENE_TEST(a_toggle_loops_and_takes_its_held_effect_with_it),
        SCENE_TEST(a_manual_commit_pays_only_if_it_is_reached),
        SCENE_TEST(a_failing_script_ends_only_its_own_cast),
        SCENE_TEST(a_journal_gives_back_what_it_was_given_until_it_is_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
