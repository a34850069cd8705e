/* Rule sets as a whole: copying, names, tags, cycles, and adding to running rules. */
#include "support/scene.h"

#define assert_mistake(words) assert_fails(gk_check_rules(world, rules), GK_ERROR_RULES, words)

static size_t mistake_count(void) {
    size_t count = 1;
    for (const char *at = gk_error_message(world); (at = strchr(at, '\n')); at++)
        count++;
    return count;
}

static const char *numbered(const char *stem, int number) {
    static char names[4][32];
    static int next;
    char *name = names[next++ % 4];
    snprintf(name, sizeof names[0], "%s%d", stem, number);
    return name;
}

TEST(a_set_keeps_its_own_copy_and_can_be_shared) {
    char name[] = "speed";
    gk_modifier slow = PERCENT(name, -50);
    gk_effect_def effect = timed_effect("Slow", 1);
    effect.modifiers = (gk_modifiers){&slow, 1};
    define_number(name, 100);
    define_effect(effect);
    memset(name, 'x', strlen(name));
    slow.percent = gk_constant(7);
    gk_world *other = gk_world_create(NULL);
    assert_int_equal(gk_set_rules(other, rules, NULL, NULL), GK_OK);
    gk_entity runner = start_with(NULL);
    apply(runner, "Slow");
    assert_value(runner, "speed", 50);
    assert_true(gk_is_defined(other, GK_KIND_EFFECT, gk_intern(other, "Slow")));
    gk_world_destroy(other);
}

TEST(one_pass_lists_every_mistake_with_its_place) {
    gk_effect_def burn = timed_effect("Burn", 5);
    burn.def.where = "fire.c:12";
    burn.modifiers = MODIFIERS(ADD("sped", 1), ADD("Health", 1), ADD("Burn", 1));
    define_effect(burn);
    define_number("speed", 1);
    define_number("health", 1);
    assert_mistake("");
    assert_string_equal(
        gk_error_message(world),
        "fire.c:12: effect \"Burn\": modifiers: unknown attribute \"sped\" (did you mean "
        "\"speed\"?)\n"
        "fire.c:12: effect \"Burn\": modifiers: unknown attribute \"Health\" (did you mean "
        "\"health\"?)\n"
        "fire.c:12: effect \"Burn\": modifiers: unknown attribute \"Burn\" (only the effect has "
        "that name)");
    assert_false(gk_is_defined(world, GK_KIND_ATTRIBUTE, named("speed")));
}

TEST(thousands_of_mistakes_are_all_listed) {
    for (int i = 0; i < 3000; i++) {
        define_number(numbered("attribute", i), 0);
        define_hit(numbered("Hit", i), numbered("atribute", i), 1);
    }
    assert_mistake("\"atribute7\" (did you mean \"attribute7\"?)");
    assert_int_equal(mistake_count(), 3000);
}

TEST(a_name_cannot_break_a_mistake_into_two_lines) {
    define_hit("Two\nLines", "nothing", 1);
    assert_mistake("effect \"Two?Lines\"");
    assert_int_equal(mistake_count(), 1);
}

TEST(a_duplicate_names_the_first_definition) {
    gk_attribute_def speed = gk_default_attribute("speed");
    speed.def.where = "a.c:1";
    define_attribute(speed);
    speed.def.where = "b.c:2";
    define_attribute(speed);
    define_effect(gk_default_effect("speed"));
    assert_mistake("b.c:2: attribute \"speed\": is already defined at a.c:1;");
    assert_int_equal(mistake_count(), 1);
}

TEST(names_must_be_present_and_short) {
    char long_name[GK_MAX_NAME_LENGTH + 2] = {0};
    memset(long_name, 'n', GK_MAX_NAME_LENGTH);
    define_number(long_name, 0);
    assert_ok(gk_check_rules(world, rules));
    long_name[GK_MAX_NAME_LENGTH] = 'n';
    define_number(long_name, 0);
    define_number(NULL, 0);
    assert_mistake("is longer than 255 bytes");
    assert_mistake("the attribute name is empty");
}

TEST(a_definition_that_cannot_be_copied_is_remembered) {
    gk_effect_def zeroed = {.def.name = "Zeroed"}, hollow = gk_default_effect("Hollow");
    hollow.tags.count = 2;
    assert_int_equal(gk_rules_add_effect(rules, &zeroed), GK_ERROR_ARGUMENT);
    assert_int_equal(gk_rules_add_effect(rules, &hollow), GK_ERROR_ARGUMENT);
    assert_int_equal(gk_rules_add_curve(rules, NULL), GK_ERROR_ARGUMENT);
    assert_mistake("effect \"Zeroed\": start the definition from gk_default_effect");
    assert_mistake("effect \"Hollow\": a list has a count, but its items are NULL");
    assert_fails(gk_set_rules(world, NULL, NULL, NULL), GK_ERROR_ARGUMENT, "NULL");
}

TEST(a_query_that_contains_itself_is_refused) {
    gk_query loop[2] = {{.all = {loop, 2}}, {.any = {loop, 2}}};
    gk_ability_def ability = gk_default_ability("Loop");
    ability.blocks = loop;
    assert_int_equal(gk_rules_add_ability(rules, &ability), GK_ERROR_LIMIT);
    assert_mistake("ability \"Loop\": a query has more than 16 levels");
}

TEST(declared_tags_bring_their_parents_and_exclude_the_rest) {
    gk_effect_def stun = timed_effect("Stun", 1);
    stun.grants = STRINGS("State", "State.Stunned");
    define_effect(stun);
    assert_ok(gk_rules_declare_tags(rules, STRINGS("State.Stunned"), "tags.c:1"));
    assert_ok(gk_check_rules(world, rules));
    stun.def.name = "Typo";
    stun.grants = STRINGS("State.Stuned", "Fire", "A..B");
    define_effect(stun);
    assert_mistake("unknown tag \"State.Stuned\" (did you mean \"State.Stunned\"?)");
    assert_mistake("unknown tag \"Fire\"; add it to the declared tags");
    assert_mistake("the tag \"A..B\" has an empty part");
}

TEST(redirects_chain_in_any_order_but_not_in_a_circle) {
    assert_ok(gk_rules_redirect_tag(rules, "A", "B", NULL));
    assert_ok(gk_rules_redirect_tag(rules, "B", "C", NULL));
    assert_ok(gk_set_rules(world, rules, NULL, NULL));
    gk_entity entity = spawn(NULL);
    assert_ok(gk_add_tag(world, entity, named("A")));
    assert_int_equal(tag_count(entity, "C"), 1);
    assert_ok(gk_rules_redirect_tag(rules, "C", "A", NULL));
    assert_ok(gk_rules_redirect_tag(rules, "A", "D", NULL));
    assert_mistake("redirect \"C\": is in a cycle");
    assert_mistake("redirect \"A\": already leads to \"C\"");
}

TEST(an_earlier_name_belongs_to_one_definition) {
    gk_effect_def effect = gk_default_effect("First");
    effect.def.renamed_from = STRINGS("Old");
    define_effect(effect);
    effect.def.name = "Second";
    effect.def.renamed_from = STRINGS("Old", "First");
    define_effect(effect);
    assert_mistake("\"Old\" is already renamed to \"First\"");
    assert_mistake("\"First\" is still defined");
}

static void define_derived(const char *name, const char *from) {
    gk_attribute_def attribute = gk_default_attribute(name);
    attribute.derive_from = from;
    attribute.derive_offset = 1;
    define_attribute(attribute);
}

TEST(a_cycle_of_attributes_names_its_chain) {
    gk_attribute_def capped = gk_default_attribute("b");
    capped.max.attribute = "a";
    define_derived("a", "b");
    define_attribute(capped);
    assert_mistake("attribute \"a\": is in a cycle: \"a\" -> \"b\" -> \"a\"");
}

static void define_long_chain(void) {
    for (int i = 10000; i > 0; i--)
        define_derived(numbered("link", i), numbered("link", i - 1));
}

TEST(a_chain_of_ten_thousand_links_and_a_cycle_of_them_is_abridged) {
    define_long_chain();
    define_derived("link0", "link10000");
    assert_mistake("\"link9991\" -> (9990 more) -> \"link0\" -> \"link10000\"");
    forget_rules();
    define_long_chain();
    define_number("link0", 0);
    gk_entity entity = start_with(NULL);
    assert_ok(gk_set_base(world, entity, named("link0"), gk_number(5)));
    assert_value(entity, "link10000", 10005);
}

TEST(archetypes_and_auras_cannot_loop) {
    gk_archetype_def archetype = gk_default_archetype("Snake");
    archetype.extends = "Snake";
    define_archetype(archetype);
    gk_effect_def aura = timed_effect("Ping", GK_FOREVER);
    aura.aura.targets = CALLS(log_notice);
    aura.aura.effect = "Pong";
    define_effect(aura);
    aura.def.name = "Pong";
    aura.aura.effect = "Ping";
    define_effect(aura);
    assert_mistake("\"Snake\" -> \"Snake\"");
    assert_mistake("\"Ping\" -> \"Pong\" -> \"Ping\"");
    assert_int_equal(mistake_count(), 2);
}

TEST(additions_may_refer_to_the_running_rules) {
    define_pool("health", 100);
    gk_entity entity = start_with(NULL);
    define_hit("Stab", "health", -10);
    define_number("luck", 7);
    assert_ok(gk_add_rules(world, rules));
    apply(entity, "Stab");
    assert_value(entity, "health", 90);
    assert_ok(gk_add_base(world, entity, named("luck"), gk_number(1)));
    assert_value(entity, "luck", 8);
    assert_fails(gk_add_rules(world, rules), GK_ERROR_RULES, "\"Stab\": is already defined");
}

HOOK(add_the_rules) {
    return gk_add_rules(hook_world, rules);
}

TEST(a_handler_may_add_rules_with_listeners) {
    gk_entity entity = spawn(NULL);
    gk_listener adder = {.notice = GK_ON_EVENT, "Learn", .hook = CALLS(add_the_rules)};
    gk_listener added = {.notice = GK_ON_EVENT, "Ping", .hook = CALLS(log_notice)};
    assert_ok(gk_listen(world, &adder, NULL));
    assert_ok(gk_rules_add_listener(rules, &added, NULL));
    define_number("wisdom", 2);
    assert_ok(gk_send(world, entity, named("Learn"), NULL));
    assert_ok(gk_send(world, entity, named("Ping"), NULL));
    assert_value(entity, "wisdom", 2);
    assert_log("Ping sent");
}

TEST(a_failed_addition_leaves_nothing_behind) {
    define_pool("health", 100);
    gk_entity entity = start_with(NULL);
    define_hit("Good", "health", -1);
    define_hit("Bad", "helth", -1);
    assert_ok(gk_rules_declare_tags(rules, STRINGS("Only"), NULL));
    assert_fails(gk_add_rules(world, rules), GK_ERROR_RULES, "did you mean \"health\"");
    size_t after_one = heap.live_bytes;
    for (int i = 0; i < 200; i++)
        assert_int_equal(gk_add_rules(world, rules), GK_ERROR_RULES);
    assert_int_equal(heap.live_bytes, after_one);
    assert_false(gk_is_defined(world, GK_KIND_EFFECT, named("Good")));
    assert_ok(gk_add_tag(world, entity, named("Any.Other")));
}

TEST(tags_declared_later_must_cover_those_in_use) {
    gk_effect_def stun = timed_effect("Stun", 1);
    stun.grants = STRINGS("Stunned");
    define_effect(stun);
    load_rules();
    assert_ok(gk_rules_declare_tags(rules, STRINGS("Rooted"), NULL));
    assert_fails(gk_add_rules(world, rules), GK_ERROR_RULES, "already use \"Stunned\"");
    assert_ok(gk_rules_declare_tags(rules, STRINGS("Stunned"), NULL));
    assert_ok(gk_add_rules(world, rules));
}

TEST(tags_declared_later_must_cover_those_that_entities_hold) {
    gk_entity entity = start_with(NULL);
    assert_ok(gk_add_tag(world, entity, named("Wet")));
    assert_ok(gk_rules_declare_tags(rules, STRINGS("Dry"), NULL));
    assert_fails(gk_add_rules(world, rules), GK_ERROR_RULES, "entity 1 holds \"Wet\"");
    assert_ok(gk_remove_tag(world, entity, named("Wet"), NULL));
    assert_ok(gk_add_rules(world, rules));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_set_keeps_its_own_copy_and_can_be_shared),
        SCENE_TEST(one_pass_lists_every_mistake_with_its_place),
        SCENE_TEST(thousands_of_mistakes_are_all_listed),
        SCENE_TEST(a_name_cannot_break_a_mistake_into_two_lines),
        SCENE_TEST(a_duplicate_names_the_first_definition),
        SCENE_TEST(names_must_be_present_and_short),
        SCENE_TEST(a_definition_that_cannot_be_copied_is_remembered),
        SCENE_TEST(a_query_that_contains_itself_is_refused),
        SCENE_TEST(declared_tags_bring_their_parents_and_exclude_the_rest),
        SCENE_TEST(redirects_chain_in_any_order_but_not_in_a_circle),
        SCENE_TEST(an_earlier_name_belongs_to_one_definition),
        SCENE_TEST(a_cycle_of_attributes_names_its_chain),
        SCENE_TEST(a_chain_of_ten_thousand_links_and_a_cycle_of_them_is_abridged),
        SCENE_TEST(archetypes_and_auras_cannot_loop),
        SCENE_TEST(additions_may_refer_to_the_running_rules),
        SCENE_TEST(a_handler_may_add_rules_with_listeners),
        SCENE_TEST(a_failed_addition_leaves_nothing_behind),
        SCENE_TEST(tags_declared_later_must_cover_those_in_use),
        SCENE_TEST(tags_declared_later_must_cover_those_that_entities_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
