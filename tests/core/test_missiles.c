/* Missiles and summons from C. */
#include "support/scene.h"

#include <math.h>

static gk_entity place(const char *team, double x) {
    gk_point position = {x, 0, 0};
    gk_spawn_options options = {.loadout = {.team = team}, .position = &position};
    gk_entity entity;
    assert_ok(gk_spawn(world, 0, &options, &entity));
    return entity;
}

static double life_of(gk_entity entity) {
    double life;
    assert_ok(gk_get_number(world, entity, named("life"), &life));
    return life;
}

static gk_end last_end;
static gk_entity last_struck, last_credit, pet;

HOOK(note_missile) {
    if (call->kind == GK_CALL_MISSILE_HIT)
        last_struck = call->target;
    else
        last_end = call->end;
    return GK_OK;
}

HOOK(note_credit) {
    last_credit = call->hit->credit;
    return GK_OK;
}

HOOK(shoot_and_summon) {
    gk_spot east = {.point = {1, 0, 0}};
    gk_summon_options briefly = {.duration = gk_number(3)};
    gk_status status = gk_cast_launch(hook_world, call->cast, named("Arrow"), east, NULL, NULL);
    return status == GK_OK ? gk_cast_summon(hook_world, call->cast, 0, &briefly, &pet) : status;
}

static gk_entity start_archer(void) {
    gk_attribute_def life = gk_default_attribute("life"), might = gk_default_attribute("might");
    life.base = gk_number(100);
    might.base = gk_number(15);
    gk_effect_def wound = gk_default_effect("Wound");
    wound.instant.list = MODIFIERS({.attribute = "life", .add = gk_from_source("might", -1)});
    gk_missile_def arrow = gk_default_missile("Arrow");
    arrow.speed = gk_constant(10);
    arrow.range = gk_constant(30);
    arrow.pierce = gk_constant(1);
    arrow.applies = APPLICATIONS({.effect = "Wound"});
    arrow.on_hit = arrow.on_end = CALLS(note_missile);
    gk_ability_def volley = gk_default_ability("Volley");
    volley.activate = CALLS(shoot_and_summon);
    assert_ok(gk_rules_add_attribute(rules, &life));
    assert_ok(gk_rules_add_attribute(rules, &might));
    assert_ok(gk_rules_add_effect(rules, &wound));
    assert_ok(gk_rules_add_missile(rules, &arrow));
    assert_ok(gk_rules_add_ability(rules, &volley));
    load_rules();
    gk_entity archer = place("red", 0);
    assert_ok(gk_grant_ability(world, archer, named("Volley"), NIL));
    assert_ok(gk_activate(world, archer, named("Volley"), NULL, NULL));
    return archer;
}

TEST(an_arrow_outlives_its_archer_and_pierces_once) {
    gk_entity archer = start_archer(),
              foes[] = {place("blue", 15), place("blue", 5), place("blue", 20)};
    assert_ok(gk_destroy(world, archer));
    assert_ok(gk_update(world, 1));
    assert_true(life_of(foes[1]) == 85 && life_of(foes[0]) == 100);
    assert_ok(gk_update(world, 5));
    assert_true(life_of(foes[0]) == 85 && life_of(foes[2]) == 100);
    assert_int_equal(last_struck.stamp, foes[0].stamp);
    assert_int_equal(last_end, GK_END_SPENT);
}

TEST(a_summons_arrow_is_to_its_summoners_credit) {
    gk_entity archer = start_archer(), arrow;
    gk_spot foe = {.entity = place("blue", -4)};
    gk_summon_info origin;
    gk_listener listener = {.notice = GK_ON_HIT, .hook = CALLS(note_credit)};
    assert_ok(gk_listen(world, &listener, NULL));
    assert_ok(gk_update(world, 2.75));
    assert_ok(gk_launch(world, pet, named("Arrow"), foe, NULL, &arrow));
    assert_ok(gk_describe_summon(world, arrow, &origin));
    assert_true(origin.owner.stamp == pet.stamp && origin.target.stamp == foe.entity.stamp);
    assert_true(origin.missile == named("Arrow") && origin.remaining == 3);
    assert_fails(gk_move_to(world, arrow, foe.point), GK_ERROR_ARGUMENT, "moves by itself");
    assert_ok(gk_update(world, 0.5));
    assert_false(gk_entity_valid(world, pet));
    assert_true(life_of(foe.entity) == 85);
    assert_int_equal(last_credit.stamp, archer.stamp);
}

TEST(a_summon_with_no_attributes_is_found_only_when_asked_for) {
    gk_archetype_def puddle = gk_default_archetype("Puddle");
    assert_ok(gk_rules_add_archetype(rules, &puddle));
    gk_entity archer = start_archer(), foe = place("blue", -4), pool;
    gk_point between = {-2, 0, 0};
    gk_summon_options there = {.spawn = {.position = &between}};
    gk_selection foes = {.around = {.entity = archer}, .region = {.radius = 3}, .who = GK_ENEMY};
    gk_spot west = {.point = {-1, 0, 0}};
    gk_entities found;
    assert_ok(gk_summon(world, foe, named("Puddle"), &there, &pool));
    assert_ok(gk_select(world, &foes, &found));
    assert_int_equal(found.count, 0);
    foes.intangible = true;
    assert_ok(gk_select(world, &foes, &found));
    assert_true(found.count == 1 && found.items[0].stamp == pool.stamp);
    assert_ok(gk_launch(world, archer, named("Arrow"), west, NULL, NULL));
    assert_ok(gk_update(world, 1));
    assert_true(life_of(foe) == 85);
}

HOOK(note_blow) {
    gk_value force;
    gk_point origin;
    gk_effect_info info;
    bool has_origin;
    assert_ok(gk_effect_get(hook_world, call->effect, named("range"), gk_number(7), &force));
    assert_ok(gk_effect_origin(hook_world, call->effect, &origin, &has_origin));
    assert_ok(gk_describe_effect(hook_world, call->effect, &info));
    assert_true(has_origin);
    last_credit = info.credit;
    return gk_effect_change(hook_world, call->effect, named("life"),
                            gk_number(origin.x * (double)force.as.integer));
}

TEST(an_execution_reads_its_origin_its_credit_and_a_default_value) {
    gk_effect_def blow = gk_default_effect("Blow");
    gk_missile_def stone = gk_default_missile("Stone");
    blow.instant.execute = CALLS(note_blow);
    stone.speed = gk_constant(10);
    stone.applies = APPLICATIONS({.effect = "Blow"});
    assert_ok(gk_rules_add_effect(rules, &blow));
    assert_ok(gk_rules_add_missile(rules, &stone));
    gk_entity archer = start_archer();
    gk_spot foe = {.entity = place("blue", -4)};
    assert_ok(gk_launch(world, pet, named("Stone"), foe, NULL, NULL));
    assert_ok(gk_destroy(world, pet));
    assert_ok(gk_update(world, 1));
    assert_true(fabs(life_of(foe.entity) - 72) < 1e-4);
    assert_int_equal(last_credit.stamp, archer.stamp);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(an_arrow_outlives_its_archer_and_pierces_once),
        SCENE_TEST(a_summons_arrow_is_to_its_summoners_credit),
        SCENE_TEST(a_summon_with_no_attributes_is_found_only_when_asked_for),
        SCENE_TEST(an_execution_reads_its_origin_its_credit_and_a_default_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
