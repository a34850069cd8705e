/* Moving several entities to another world at once. */
#include "support/skirmish.h"

#include <stdlib.h>

/* It burns its target, keeps that effect in its journal, and puts it out after 2 seconds. */
HOOK(burn_for_a_while) {
    gk_cast_info cast;
    gk_effect burn;
    assert_ok(gk_describe_cast(hook_world, call->cast, &cast));
    gk_entity target = gk_entity_by_id(hook_world, cast.target.as.entity);
    if (call->step == 0) {
        gk_effect_info info;
        assert_ok(gk_cast_apply(hook_world, call->cast, named("Burn"), target, NULL, &burn));
        assert_ok(gk_describe_effect(hook_world, burn, &info));
        gk_value note[] = {NIL, gk_integer(GK_JOURNAL_EFFECT), cast.target,
                           gk_integer((int64_t)info.id)};
        assert_ok(gk_journal_append(hook_world, call->cast, note, 4));
        assert_ok(gk_cast_hold(hook_world, call->cast, named("Grip"), target, NULL, NULL));
        return gk_cast_wait(hook_world, call->cast, 2);
    }
    gk_value note[4];
    size_t cursor = 0;
    for (int i = 0; i < 4; i++)
        assert_true(gk_journal_next(hook_world, call->cast, &cursor, &note[i]));
    burn = gk_effect_by_id(hook_world, gk_entity_by_id(hook_world, note[2].as.entity),
                           (uint64_t)note[3].as.integer);
    return gk_effect_remove(hook_world, burn, 0);
}

typedef struct pair {
    gk_entity mage, victim;
    gk_cast cast;
} pair;

static pair start_pair(void) {
    pair made = {spawn(NULL), NOBODY, {0, 0}};
    gk_activate_options options = {0};
    assert_ok(gk_summon(world, made.mage, 0, NULL, &made.victim));
    options.target = made.victim;
    assert_ok(gk_grant_keyed(world, made.mage, named("Ignite"), NIL, "tome"));
    assert_ok(gk_activate(world, made.mage, named("Ignite"), &options, &made.cast));
    return made;
}

/* Its victim has had two ticks of 4. */
static pair start_burning(void) {
    gk_effect_def burn = timed_effect("Burn", 10), grip = timed_effect("Grip", GK_FOREVER);
    burn.period = gk_constant(0.5);
    burn.tick.list = MODIFIERS({"health", .add = gk_from_source("power", -1)});
    grip.grants = STRINGS("State.Held");
    gk_ability_def ignite = gk_default_ability("Ignite");
    ignite.activate = CALLS(burn_for_a_while);
    define_number("power", 4);
    define_pool("health", 100);
    define_effect(burn);
    define_effect(grip);
    define_ability(ignite);
    load_rules();
    pair made = start_pair();
    wait_for(1.25);
    return made;
}

static gk_bytes export_with_summons(gk_entity leader) {
    gk_entities group;
    gk_bytes bytes;
    assert_ok(gk_list_group(world, leader, &group));
    assert_ok(gk_export_group(world, group, &bytes));
    return copy_of(bytes);
}

TEST(a_copy_of_a_group_has_links_and_a_journal_of_its_own) {
    pair first = start_burning();
    gk_bytes bytes = export_with_summons(first.mage);
    gk_entity mage;
    gk_load_report report;
    wait_for(0.5);
    assert_ok(gk_import(world, bytes, NULL, &mage, &report));
    free((void *)bytes.data);
    assert_int_equal(report.arrivals.count, 2);
    assert_int_equal(report.arrivals.items[1].former_id, 2);
    assert_int_equal(report.arrivals.items[1].id, 4);
    gk_entity victim = gk_entity_by_id(world, 4);
    assert_ok(gk_set_base(world, mage, named("power"), gk_number(10)));
    wait_for(0.5);
    assert_int_equal(effect_count(first.victim), 0);
    assert_int_equal(tag_count(victim, "State.Held"), 1);
    wait_for(5);
    assert_value(first.victim, "health", 100 - 4 * 4);
    assert_value(victim, "health", 100 - 2 * 4 - 2 * 10);
    assert_int_equal(effect_count(victim), 0);
}

TEST(only_the_casts_that_arrive_unreplayable_are_lost) {
    pair first = start_burning();
    gk_entity mage;
    gk_load_report report;
    assert_ok(gk_cast_mark_unreplayable(world, first.cast, "it is odd"));
    assert_reported("it is odd");
    gk_bytes bytes = export_with_summons(first.mage);
    assert_ok(gk_import(world, bytes, NULL, &mage, &report));
    free((void *)bytes.data);
    assert_int_equal(report.lost.count, 1);
    wait_for(0);
    assert_int_equal(cast_count(mage), 0);
    assert_int_equal(cast_count(first.mage), 1);
}

static void fail_each_allocation_of_a_move(gk_entities group, size_t effects_on_first) {
    uint64_t before = hash_of(world);
    gk_bytes bytes = {NULL, 0};
    gk_entity first;
    size_t failures = 0;
    for (gk_status status = GK_ERROR_MEMORY; status != GK_OK; failures++) {
        heap.fail_at = heap.allocations + failures + 1;
        status = gk_export_group(world, group, &bytes);
        if (status == GK_OK)
            status = gk_import(world, bytes, NULL, &first, NULL);
        heap.fail_at = 0;
        if (status != GK_OK) {
            assert_int_equal(status, GK_ERROR_MEMORY);
            assert_int_equal(hash_of(world), before);
        }
    }
    assert_true(failures > 3);
    assert_int_equal(effect_count(first), effects_on_first);
    wait_for(5);
}

TEST(a_move_that_runs_out_of_memory_changes_nothing) {
    pair first = start_burning();
    fail_each_allocation_of_a_move(LIST(gk_entities, gk_entity, first.victim, first.mage), 2);
}

TEST(nor_does_one_that_leaves_a_holder_behind) {
    pair first = start_burning();
    fail_each_allocation_of_a_move(LIST(gk_entities, gk_entity, first.victim), 1);
}

TEST(a_group_needs_living_entities) {
    pair first = start_burning();
    gk_entities none = {NULL, 0};
    assert_fails(gk_export_group(world, none, NULL), GK_ERROR_ARGUMENT, "at least one");
    assert_ok(gk_destroy(world, first.mage));
    assert_int_not_equal(
        gk_export_group(world, LIST(gk_entities, gk_entity, first.victim, first.mage), NULL),
        GK_OK);
}

static int removals;

HOOK(count_removal) {
    (void)hook_world, (void)call;
    removals++;
    return GK_OK;
}

TEST(a_group_arrives_at_a_position_and_is_withdrawn_without_its_handlers) {
    gk_effect_def bomb = timed_effect("Bomb", 3);
    bomb.on_remove = CALLS(count_removal);
    define_effect(bomb);
    load_rules();
    removals = 0;
    gk_entity mage = spawn(NULL), pet, arrived;
    gk_point home = {1, 1, 0}, beside = {4, 5, 0}, entrance = {100, 0, 0};
    assert_ok(gk_move_to(world, mage, home));
    assert_ok(gk_summon(world, mage, 0, NULL, &pet));
    assert_ok(gk_move_to(world, pet, beside));
    assert_ok(gk_apply(world, pet, named("Bomb"), NULL, NULL));
    gk_bytes bytes = export_with_summons(mage);
    gk_import_options options = {0};
    options.position = &entrance;
    assert_ok(gk_import(world, bytes, &options, &arrived, NULL));
    free((void *)bytes.data);
    assert_ok(gk_withdraw_group(world, LIST(gk_entities, gk_entity, mage, pet)));
    assert_false(gk_entity_valid(world, pet));
    assert_int_equal(removals, 0);
    gk_body_info body;
    gk_relation relation;
    pet = gk_entity_by_id(world, 4);
    assert_ok(gk_describe_body(world, pet, &body));
    assert_true(body.position.x == 103 && body.position.y == 4);
    assert_ok(gk_relation_of(world, arrived, pet, &relation));
    assert_int_equal(relation, GK_ALLY);
    wait_for(3);
    assert_int_equal(removals, 1);
}

TEST(a_summon_with_no_name_is_the_source_of_what_it_left_when_it_returns) {
    gk_effect_def rend = timed_effect("Rend", 10);
    define_effect(rend);
    load_rules();
    gk_spawn_options named_mage = {0};
    named_mage.name = "mage";
    gk_entity mage, pet, victim = spawn(NULL);
    assert_ok(gk_spawn(world, 0, &named_mage, &mage));
    assert_ok(gk_summon(world, mage, 0, NULL, &pet));
    gk_apply_options by_pet = {0};
    by_pet.source = pet;
    gk_effect left;
    assert_ok(gk_apply(world, victim, named("Rend"), &by_pet, &left));
    gk_bytes bytes = export_with_summons(mage);
    assert_ok(gk_withdraw_group(world, LIST(gk_entities, gk_entity, mage, pet)));
    assert_ok(gk_import(world, bytes, NULL, &mage, NULL));
    gk_effect_info info;
    assert_ok(gk_describe_effect(world, left, &info));
    assert_true(gk_entity_valid(world, info.source));
    assert_int_equal(info.source.stamp, gk_entity_by_id(world, 5).stamp);
    assert_int_equal(info.credit.stamp, mage.stamp);
    free((void *)bytes.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_copy_of_a_group_has_links_and_a_journal_of_its_own),
        SCENE_TEST(only_the_casts_that_arrive_unreplayable_are_lost),
        SCENE_TEST(a_move_that_runs_out_of_memory_changes_nothing),
        SCENE_TEST(nor_does_one_that_leaves_a_holder_behind),
        SCENE_TEST(a_group_arrives_at_a_position_and_is_withdrawn_without_its_handlers),
        SCENE_TEST(a_summon_with_no_name_is_the_source_of_what_it_left_when_it_returns),
        SCENE_TEST(a_group_needs_living_entities),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
