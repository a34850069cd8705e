/* Spells and their effects, for the fields that the other rules of the game leave out. */
#include "game.h"

HOOK(count_charms) {
    gk_value count = NIL;
    gk_status status = gk_effect_get(hook_world, call->effect, gk_intern(hook_world, "force"),
                                     gk_number(2), &count);
    call->result = gk_number(gk_to_number(count) > 12 ? 3 : 2);
    return status;
}

HOOK(drain_mana) {
    return gk_effect_change(hook_world, call->effect, gk_intern(hook_world, "mana"),
                            gk_number(-gk_effect_fraction(hook_world, call->effect)));
}

HOOK(halve) {
    call->result = gk_number(gk_to_number(call->value) / 2);
    return GK_OK;
}

HOOK(keep_below_fifty) {
    call->result = gk_to_number(call->value) > 50 ? gk_number(50) : NIL;
    return GK_OK;
}

HOOK(aims_somewhere) {
    call->result = gk_boolean(call->points || call->target.stamp);
    return GK_OK;
}

static void add_spell_attributes(gk_rules *set, int version) {
    gk_attribute_def armor = gk_default_attribute("armor"), luck = gk_default_attribute("luck");
    armor.type = GK_TYPE_INTEGER;
    armor.round = GK_ROUND_CEIL;
    armor.derive_from = "strength";
    armor.derive_offset = 0.5;
    armor.calculator = version ? "in_turn" : NULL;
    armor.visible = GK_VISIBLE_TO_OWNER;
    luck.min.attribute = "gold";
    luck.before_change = CALLS(keep_below_fifty);
    luck.visible = GK_VISIBLE_TO_SERVER;
    gk_function_def in_turn = gk_default_function("in_turn", gk_stock_sequential, NULL);
    gk_curve_def growth = gk_default_curve("growth");
    growth.points = LIST(gk_curve_points, gk_curve_point, {1, 2}, {5, 4 + version});
    (void)gk_rules_add_attribute(set, &armor);
    (void)gk_rules_add_attribute(set, &luck);
    (void)gk_rules_add_calculator(set, &in_turn);
    (void)gk_rules_add_curve(set, &growth);
}

static void add_spell_effects(gk_rules *set, gk_hook handler, int version) {
    const gk_query awake = {.none = QUERIES({.tag = "State.Stun"})};
    gk_effect_def charm = gk_default_effect("Charm"), hex = gk_default_effect("Hex");
    gk_magnitude bonus = gk_from_source("attack", 0.1), growth = gk_from_curve("growth");
    gk_magnitude dose = gk_from_param("dose", -1);
    dose.value = gk_number(1);
    bonus.read = GK_READ_BONUS;
    bonus.offset_from = &growth;
    charm.duration = growth;
    charm.modifiers = MODIFIERS(
        {.attribute = "armor", .add = bonus, .max = gk_constant(30)},
        {.attribute = "luck", .min = gk_constant(1), .priority = 1},
        {.attribute = "cast_time", .ability.tags = TAG("Spell"), .percent = gk_constant(-20)});
    charm.stacking = (gk_stacking){.by = GK_STACK_BY_SOURCE,
                                   .limit_from = gk_from_hook(count_charms, NULL),
                                   .duration = GK_DURATION_EXTEND,
                                   .max_duration = gk_constant(6),
                                   .keep = GK_KEEP_HIGHEST_LEVEL,
                                   .deny_overflow = version,
                                   .per_stack = !version};
    charm.intercept_gain = NAMED_HOOKS({"health", CALLS(halve)});
    charm.priority = 1;
    charm.absorb = (gk_absorb){.attribute = "health", .amount = growth, .context = TAG("Spell")};
    charm.uses = (gk_uses){.count = gk_constant(2), .on = GK_USE_DEALT, .of_source = true};
    charm.description = "Lasts {duration} s.";
    charm.public_params = STRINGS("bag");
    hex.duration = gk_constant(3);
    hex.period = gk_constant(0.7);
    hex.tick.list = MODIFIERS({.attribute = "health", .add = dose});
    hex.tick_on_apply = true;
    hex.target_requires.query = hex.active_when.query = &awake;
    hex.source_requires.query = &awake;
    hex.on_resume = version ? GK_RESUME_TICK : GK_RESUME_RESET;
    hex.stacking.by = GK_STACK_BY_TARGET;
    hex.stacking.reset_period = true;
    hex.on_tick = handler;
    hex.visible = GK_VISIBLE_TO_OWNER;
    gk_effect_def gaze = gk_default_effect("Gaze"), toll = gk_default_effect("Toll");
    gaze.duration = gk_constant(4);
    gaze.period = gk_constant(1.5);
    gaze.tick.execute = CALLS(drain_mana);
    gaze.aura.effect = "Hex";
    gaze.aura.area.cone = (gk_cone){.radius = gk_constant(5), .angle = gk_constant(120)};
    gaze.aura.area.except = GK_EXCEPT_SELF;
    gaze.aura.area.limit = gk_constant(2);
    toll.instant.list = MODIFIERS(ADD("mana", -1));
    const gk_effect_def *all[] = {&charm, &hex, &gaze, &toll};
    for (int i = 0; i < 4; i++)
        (void)gk_rules_add_effect(set, all[i]);
}

void add_spells(gk_rules *set, gk_hook handler, int version) {
    const gk_query awake = {.none = QUERIES({.tag = "State.Stun"})};
    add_spell_attributes(set, version);
    add_spell_effects(set, handler, version);
    gk_ability_def storm = gk_default_ability("Storm");
    storm.tags = STRINGS("Spell");
    storm.target = GK_AIM_POINT;
    storm.cost_effect = "Toll";
    storm.cooldown = gk_from_curve("growth");
    storm.cast_time = gk_constant(0.2);
    storm.charges_from = gk_from_hook(count_charms, NULL);
    storm.recharge_rate = gk_from_source("strength", 0.1);
    storm.owner_requires.query = &awake;
    storm.can_activate = CALLS(aims_somewhere);
    storm.area.box =
        (gk_block){.width = gk_constant(8), .height = gk_constant(4), .depth = gk_constant(1)};
    storm.area.sight = true;
    storm.applies = APPLICATIONS({.effect = "Hex", .params = PARAMS({"dose", gk_number(3)})},
                                 {.effect = "Charm", .level = gk_number(3)}, {.effect = "Hit"});
    storm.description = "Every {cooldown} s.";
    (void)gk_rules_add_ability(set, &storm);
    gk_archetype_def shade = gk_default_archetype("Shade");
    shade.extends = "Hero";
    shade.tangible = gk_boolean(version);
    shade.loadout.attributes = PARAMS({.key = "armor"});
    shade.loadout.abilities = LIST(gk_grants, gk_grant, {.ability = "Storm"});
    shade.calculate =
        LIST(gk_calculations, gk_calculation, {.attribute = "attack", .calculator = "in_turn"});
    (void)gk_rules_add_archetype(set, &shade);
    (void)gk_rules_add_adjust(set, version ? GK_ADJUST_COOLDOWN : GK_ADJUST_COST, CALLS(halve),
                              NULL);
}
