#include "support/skirmish.h"

#include <stdlib.h>

HOOK(throw_bolt) {
    gk_value roll = gk_integer(0);
    gk_cast_info cast;
    if (call->step == 0) {
        gk_random_integer(hook_world, 1, 9, &roll.as.integer);
        gk_cast_set_param(hook_world, call->cast, "roll", roll);
        return gk_cast_wait(hook_world, call->cast, 0.35);
    }
    gk_cast_param(hook_world, call->cast, "roll", &roll);
    gk_describe_cast(hook_world, call->cast, &cast);
    gk_apply_options options = {.params = PARAMS({"heat", roll})};
    gk_status status =
        gk_cast_apply(hook_world, call->cast, gk_intern(hook_world, "Burn"),
                      gk_entity_by_id(hook_world, cast.target.as.entity), &options, NULL);
    return gk_is_refusal(status) ? GK_OK : status;
}

void teach_skirmish(gk_world *pupil) {
    forget_rules();
    define_pool("health", 5000);
    define_number("power", 20);
    gk_attribute_def title = gk_default_attribute("title");
    title.type = GK_TYPE_STRING;
    title.base = gk_string("recruit");
    define_attribute(title);

    gk_effect_def burn = timed_effect("Burn", 2.5);
    burn.period = gk_constant(0.3);
    burn.chance = gk_constant(0.8);
    burn.grants = STRINGS("State.Burning");
    burn.cues = STRINGS("Cue.Flames");
    burn.tick.list = MODIFIERS({.attribute = "health", .add = gk_from_param("heat", -1.1)});
    burn.modifiers = MODIFIERS({.attribute = "power", .add = gk_from_source("health", -0.001)});
    burn.stacking.by = GK_STACK_BY_SOURCE;
    burn.stacking.duration = GK_DURATION_INDEPENDENT;
    define_effect(burn);

    gk_ability_def bolt = gk_default_ability("Bolt");
    bolt.cooldown = gk_constant(0.9);
    bolt.charges = 2;
    bolt.activate = CALLS(throw_bolt);
    define_ability(bolt);
    assert_int_equal(gk_set_rules(pupil, rules, NULL, NULL), GK_OK);
    forget_rules();
}

void start_skirmish(void) {
    teach_skirmish(world);
    gk_spawn_options options = {.loadout.abilities = LIST(gk_grants, gk_grant, {"Bolt", NIL})};
    options.name = "red";
    assert_ok(gk_spawn(world, 0, &options, NULL));
    options.name = "blue";
    assert_ok(gk_spawn(world, 0, &options, NULL));
}

void play_skirmish(int steps) {
    for (int i = 0; i < steps; i++) {
        int64_t roll;
        assert_ok(gk_random_integer(world, 0, 15, &roll));
        gk_entity one = gk_entity_by_name(world, roll % 2 ? "red" : "blue");
        gk_activate_options aim = {.target = gk_entity_by_name(world, roll % 2 ? "blue" : "red")};
        gk_modifier rage = PERCENT("power", (double)roll / 3);
        rage.duration = gk_constant(1.7);
        if (roll < 10)
            assert_true(gk_activate(world, one, named("Bolt"), &aim, NULL) < GK_ERROR_MEMORY);
        else if (roll < 14)
            assert_ok(gk_set_modifier(world, one, "rage", &rage));
        else
            assert_ok(gk_set_time_scale(world, one, 0.6 + (double)(i % 3) * 0.41));
        wait_for(1.0 / 30);
    }
}

uint64_t hash_of(gk_world *hashed) {
    uint64_t hash;
    assert_int_equal(gk_hash(hashed, &hash), GK_OK);
    return hash;
}

gk_bytes copy_of(gk_bytes bytes) {
    void *data = malloc(bytes.size);
    assert_non_null(data);
    return (gk_bytes){memcpy(data, bytes.data, bytes.size), bytes.size};
}

gk_bytes save_of(gk_world *saved) {
    gk_bytes bytes;
    assert_int_equal(gk_save(saved, &bytes), GK_OK);
    return copy_of(bytes);
}
