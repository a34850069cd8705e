/* Rules with a little of everything, in two versions. Their handlers change, fail and destroy. */
#include "game.h"

const char *const ATTRIBUTES[] = {"strength", "max_health", "health", "mana", "attack",
                                  "gold",     "stance",     "damage", "rage", "crowd",
                                  "armor",    "luck",       NULL};
const char *const EFFECTS[] = {"Hit",    "Blast", "Burn",    "Bleed", "Gash",   "Rally",
                               "Banner", "Stun",  "Shield",  "Ward",  "Vigour", "Lend",
                               "Rest",   "Fad",   "Barrier", "Link",  "Focus",  "Dead",
                               "Halo",   "Glow",  "Charm",   "Hex",   "Gaze",   NULL};
const char *const ABILITIES[] = {"Strike", "Channel", "Riposte", "Frenzy", "Blink",
                                 "Meteor", "Smite",   "Storm",   NULL};
const char *const TAGS[] = {"State.Stun", "State.Stun.Hard", "State.Angry",
                            "Event.Hit",  "Cooldown",        NULL};

HOOK(meddle) {
    game *g = context;
    for (size_t moves = roll(g, 3); moves > 0 && g->mischief > 0; moves--) {
        g->mischief--;
        (void)make_move(g);
    }
    return roll(g, 12) == 0 ? gk_fail(hook_world, "on purpose") : GK_OK;
}

static gk_status read_into_result(gk_world *reader, gk_call *call, const char *attribute) {
    return gk_get(reader, call->entity, gk_intern(reader, attribute), &call->result);
}

HOOK(is_hurt) {
    gk_status status = read_into_result(hook_world, call, "health");
    call->result = gk_boolean(gk_to_number(call->result) < 60);
    return status;
}

/* What it reads depends on what it finds, and it fails for one value. */
HOOK(derive_rage) {
    gk_status status = read_into_result(hook_world, call, "gold");
    if (status == GK_OK && call->result.as.integer == 7)
        return gk_fail(hook_world, "unlucky");
    gk_value bag = NIL;
    if (status == GK_OK)
        status = gk_entity_param(hook_world, call->entity, "bag", &bag);
    if (status == GK_OK && bag.type == GK_TYPE_TABLE)
        return gk_table_length(hook_world, bag.as.table, &call->result.as.integer);
    return status == GK_OK
               ? read_into_result(hook_world, call, call->result.as.integer % 2 ? "attack" : "mana")
               : status;
}

HOOK(blast) {
    game *g = context;
    gk_status status =
        gk_effect_change(hook_world, call->effect, gk_intern(hook_world, "damage"), gk_number(9));
    (void)gk_effect_change_on(hook_world, call->effect, g->players[roll(g, PLAYERS)],
                              gk_intern(hook_world, "health"), gk_number(-30));
    return roll(g, 8) == 0 ? gk_fail(hook_world, "on purpose") : status;
}

HOOK(absorb) {
    call->result = gk_number(gk_to_number(call->value) / 2);
    (void)gk_effect_set_param(hook_world, call->effect, "last", call->value);
    (void)gk_entity_set_param(hook_world, call->entity, "last",
                              TABLE({gk_integer(1), call->value}));
    if (roll(context, 2))
        (void)gk_effect_remove(hook_world, call->effect, 0);
    return roll(context, 5) == 0 ? gk_fail(hook_world, "on purpose") : GK_OK;
}

HOOK(pass_on) {
    game *g = context;
    call->result = gk_number(gk_to_number(call->value) / 2);
    (void)gk_hit_set_param(hook_world, "shared", gk_boolean(true));
    (void)gk_effect_change_with(hook_world, call->effect, g->players[roll(g, PLAYERS)],
                                gk_intern(hook_world, roll(g, 2) ? "health" : "mana"), call->result,
                                STRINGS("Event.Hit"), PARAMS({"share", call->result}));
    return roll(g, 8) == 0 ? gk_fail(hook_world, "on purpose") : GK_OK;
}

HOOK(list_some) {
    game *g = context;
    for (size_t count = roll(g, 4); count > 0; count--)
        (void)gk_aura_include(hook_world, g->players[roll(g, PLAYERS)]);
    return GK_OK;
}

static gk_status wait_for_anything(game *g, gk_world *in, gk_cast cast) {
    gk_entity other = g->players[roll(g, PLAYERS)];
    gk_awaited items[] = {
        {.key = "b", .kind = GK_AWAIT_HIT, .name = gk_intern(in, "health"), .of = other},
        {.key = "a", .kind = GK_AWAIT_EVENT, .name = gk_intern(in, "Event"), .of = other},
        {.key = "d", .kind = GK_AWAIT_GAIN, .name = gk_intern(in, "health")},
        {.key = "c", .kind = GK_AWAIT_CONDITION, .condition.name = "hurt", .of = other},
        {.key = "e", .kind = GK_AWAIT_ENDED, .effect = g->effects[roll(g, KEPT)], .of = other},
    };
    return gk_cast_wait_any(in, cast, (gk_awaited_list){items, 1 + roll(g, 5)}, 3);
}

HOOK(channel) {
    game *g = context;
    const gk_value entry[] = {gk_integer(call->step), gk_string("wait")};
    g->casts[roll(g, KEPT)] = call->cast;
    (void)noted(g, gk_cast_hold(hook_world, call->cast, gk_intern(hook_world, "Rally"),
                                g->players[roll(g, PLAYERS)], NULL, NULL));
    (void)noted(g, gk_cast_commit(hook_world, call->cast));
    (void)noted(g, gk_journal_append(hook_world, call->cast, entry, 2));
    gk_status status = meddle(hook_world, context, call);
    switch (status == GK_OK ? roll(g, 7) : 6) {
    case 0:
        return gk_cast_wait_event(hook_world, call->cast, gk_intern(hook_world, "Event"), 2);
    case 1:
        return gk_cast_wait_until(hook_world, call->cast, TAG("State.Angry"), GK_FOREVER);
    case 2:
        return gk_cast_restart(hook_world, call->cast);
    case 3:
        return wait_for_anything(g, hook_world, call->cast);
    case 6:
        return status;
    default:
        return gk_cast_wait(hook_world, call->cast, (double)roll(g, 4) / 2);
    }
}

static void add_attributes(gk_rules *set, gk_hook handler, int version) {
    gk_attribute_def defs[10];
    for (int i = 0; i < 10; i++)
        defs[i] = gk_default_attribute(ATTRIBUTES[i]);
    defs[0].base = gk_number(10 + version);
    defs[1].derive_from = "strength";
    defs[1].derive_scale = 10;
    defs[2].pool = defs[3].pool = true;
    defs[2].min.value = defs[3].min.value = gk_number(0);
    defs[2].max.attribute = "max_health";
    defs[2].on_max_change = version ? GK_POOL_KEEP : GK_POOL_RATIO;
    defs[2].when_empty = "Dead";
    defs[2].on_change = defs[7].on_change = handler;
    defs[3].max.value = gk_number(100);
    defs[4].base = gk_number(20);
    defs[5].type = GK_TYPE_INTEGER;
    defs[6].type = GK_TYPE_STRING;
    defs[7].meta = true;
    defs[8].derive = CALLS(derive_rage);
    defs[9].derive = CALLS(count_enemies_near);
    for (int i = 0; i < 10; i++)
        (void)gk_rules_add_attribute(set, &defs[i]);
}

static gk_effect_def lasting(const char *name, double seconds, gk_hook handler) {
    gk_effect_def effect = gk_default_effect(name);
    effect.duration = gk_constant(seconds);
    effect.on_apply = effect.on_remove = handler;
    return effect;
}

static void add_damage(gk_rules *set, gk_hook handler, int version) {
    gk_effect_def hit = gk_default_effect("Hit"), area = gk_default_effect("Blast");
    gk_magnitude force = gk_from_value("force", -1);
    force.value = gk_number(12);
    hit.instant.list = MODIFIERS({.attribute = "health", .add = force}, ADD("gold", 1));
    hit.cues = STRINGS("Cue.Hit");
    area.instant.execute = (gk_hook){blast, handler.context};
    area.chance = gk_constant(0.8);
    area.removes = LIST(gk_filters, gk_filter, {.name = "Ward"});
    gk_effect_def burn = lasting("Burn", 3, handler), bleed = lasting("Bleed", 2, handler);
    gk_magnitude frozen = gk_from_source("attack", -0.1);
    frozen.snapshot = version == 0;
    burn.period = bleed.period = gk_constant(version ? 0.75 : 0.5);
    burn.tick.list = MODIFIERS({.attribute = "health", .add = frozen});
    burn.grants = version ? STRINGS("State.Angry", "State.Hot") : STRINGS("State.Angry");
    burn.stacking.by = GK_STACK_BY_SOURCE;
    burn.stacking.limit = version ? 2 : 3;
    burn.stacking.expire_one = true;
    burn.on_tick = burn.on_stack = burn.on_overflow = handler;
    bleed.tick.list = MODIFIERS(ADD("health", -1));
    bleed.modifiers =
        MODIFIERS({.attribute = "attack", .percent = gk_constant(-5), .group = "wound"});
    bleed.stacking.by = GK_STACK_BY_TARGET;
    bleed.stacking.duration = version ? GK_DURATION_EXTEND : GK_DURATION_INDEPENDENT;
    gk_effect_def gash = lasting("Gash", 2, handler);
    gash.period = bleed.period;
    gash.tick = bleed.tick;
    gash.stacking = bleed.stacking;
    gash.modifiers = MODIFIERS({.attribute = "attack", .add = gk_from_source("strength", -0.1)});
    gash.stacking.limit = 3;
    gash.stacking.keep = version ? GK_KEEP_NEWEST : GK_KEEP_EACH;
    gash.clock = version ? GK_CLOCK_WORLD : GK_CLOCK_SOURCE;
    gash.time_scale = gk_constant(0.7);
    bleed.clock = version ? GK_CLOCK_SOURCE : GK_CLOCK_DEFAULT;
    burn.period = gk_from_source("strength", 0.01);
    burn.period.offset = 0.4;
    burn.period.live = version == 0;
    burn.partial_final_tick = gash.partial_final_tick = true;
    const gk_effect_def *all[] = {&hit, &area, &burn, &bleed, &gash};
    for (int i = 0; i < 5; i++)
        (void)gk_rules_add_effect(set, all[i]);
}

static void add_boons(gk_rules *set, gk_hook handler, int version) {
    gk_effect_def rally = lasting("Rally", 5, handler), banner = lasting("Banner", 4, handler);
    gk_magnitude force = gk_from_value("force", 0.1);
    force.value = gk_number(1);
    rally.modifiers = MODIFIERS(
        {.attribute = "rage", .add = force},
        {.attribute = "attack", .add = gk_from_source("strength", 1)},
        {.attribute = "attack", .percent = gk_constant(50), .when.name = "hurt", .stage = 1});
    rally.stacking.by = GK_STACK_BY_TARGET;
    rally.stacking.limit = 2;
    const gk_query calm = {.none = QUERIES({.tag = "State.Stun"})};
    banner.aura = (gk_aura){.effect = "Rally",
                            .targets = {list_some, handler.context},
                            .every = 0.5,
                            .linger = version ? 0 : 0.7};
    banner.active_when.query = &calm;
    gk_effect_def vigour = lasting("Vigour", 2, (gk_hook){0}), lend = lasting("Lend", 3, handler);
    vigour.modifiers = MODIFIERS(
        ADD("strength", 4), {.attribute = "charges", .ability.given = true, .add = gk_constant(1)},
        {.attribute = "recharge_rate",
         .ability.given = true,
         .multiply = gk_from_source("strength", 0.13),
         .when.name = "hurt"},
        {.attribute = "force", .ability.name = "Strike", .add = gk_from_target("attack", 0.1)});
    vigour.uses = (gk_uses){gk_constant(2), GK_USE_ACTIVATED, NULL, false};
    lend.abilities = STRINGS("Channel", "Frenzy");
    lend.active_when.name = "hurt";
    lend.modifiers =
        MODIFIERS({.attribute = "stance", .override = gk_constant_value(gk_string("wild"))});
    lend.on_dealt = handler;
    lend.on_event = NAMED_HOOKS({"Event", handler});
    gk_effect_def fad = lasting("Fad", GK_FOREVER, handler);
    fad.remove_when.query = TAG("State.Stun.Hard");
    gk_magnitude share = gk_from_source("strength", 0.01), bonus = gk_from_target("attack", 1);
    bonus.staged = true;
    bonus.scale_from = &share;
    banner.modifiers = MODIFIERS({.attribute = "attack", .add = bonus, .stage = 2});
    rally.time_scale = version ? rally.time_scale : gk_from_source("strength", 0.1);
    lend.time_scale = gk_constant(version ? 0 : 1.5);
    const gk_effect_def *all[] = {&rally, &banner, &vigour, &lend, &fad};
    for (int i = 0; i < 5 - version; i++)
        (void)gk_rules_add_effect(set, all[i]);
}

static void add_controls(gk_rules *set, gk_hook handler, int version) {
    const gk_query anything = {0};
    gk_effect_def stun = lasting("Stun", 1, handler), shield = lasting("Shield", 3, handler);
    stun.grants = STRINGS("State.Stun.Hard");
    stun.tags = STRINGS("Control");
    stun.cancels = stun.blocks = &anything;
    shield.intercept = NAMED_HOOKS({"health", {absorb, handler.context}});
    gk_effect_def ward = lasting("Ward", 2, handler), rest = lasting("Rest", 1, handler);
    ward.immunity = LIST(gk_filters, gk_filter, {.tags = TAG("Control")});
    ward.on_block = handler;
    rest.grants = STRINGS("Cooldown");
    /* Together these two never settle, which a reload cannot refuse. */
    const gk_query shielded = {.tag = "Shielded"}, unwarded = {.none = QUERIES({.tag = "Warded"})};
    shield.grants = STRINGS("Shielded");
    ward.grants = STRINGS("Warded");
    shield.cancels = version ? &anything : NULL;
    rest.active_when.query = version ? &shielded : NULL;
    shield.active_when.query = version ? &unwarded : NULL;
    ward.active_when.query = version ? &shielded : NULL;
    const gk_effect_def *all[] = {&stun, &shield, &ward, &rest};
    for (int i = 0; i < 4; i++)
        (void)gk_rules_add_effect(set, all[i]);
}

static void add_combat(gk_rules *set, gk_hook handler, int version) {
    gk_effect_def barrier = lasting("Barrier", 4, handler), link = lasting("Link", 3, handler);
    barrier.absorb = (gk_absorb){version ? "mana" : "health", gk_from_source("attack", 1), NULL};
    barrier.stacking.by = GK_STACK_BY_TARGET;
    barrier.stacking.limit = 2;
    barrier.on_taken = handler;
    link.intercept = NAMED_HOOKS({"health", {pass_on, handler.context}});
    link.uses = (gk_uses){gk_constant(3), version ? GK_USE_ACTIVATED : GK_USE_TAKEN, NULL, false};
    gk_effect_def focus = lasting("Focus", 5, handler), dead = lasting("Dead", 1, handler);
    focus.intercept_dealt = link.intercept;
    focus.uses = (gk_uses){gk_constant(2), version ? GK_USE_EVENT : GK_USE_DEALT, NULL, version};
    focus.tick_on = "Event";
    focus.tick.list = MODIFIERS(ADD("health", -20));
    dead.removes = LIST(gk_filters, gk_filter, {.name = "Burn"});
    dead.instant.list = MODIFIERS(ADD("health", 40 * version));
    const gk_effect_def *all[] = {&barrier, &link, &focus, &dead};
    for (int i = 0; i < 4; i++)
        (void)gk_rules_add_effect(set, all[i]);
}

static void add_abilities(gk_rules *set, gk_hook handler, int version) {
    gk_ability_def defs[5];
    for (int i = 0; i < 5; i++)
        defs[i] = gk_default_ability(ABILITIES[i]);
    defs[0].cost = defs[1].cost = COSTS({"mana", gk_constant(3)});
    defs[0].cooldown = gk_constant(1);
    defs[0].values = defs[1].values =
        LIST(gk_ability_values, gk_ability_value_def, {"force", gk_from_source("strength", 1.2)});
    defs[0].charges = version ? 1 : 3;
    defs[0].applies = defs[2].applies = APPLICATIONS({.effect = "Hit"});
    defs[1].activate = defs[3].activate = defs[4].activate = (gk_hook){channel, handler.context};
    defs[1].on_end = defs[3].on_end = handler;
    defs[1].manual_commit = true;
    defs[version].cast_time = gk_constant(0.5);
    defs[0].global_cooldown = defs[4].global_cooldown = gk_constant(0.25);
    defs[1].target_cancel_when.query = TAG("State.Angry");
    defs[1].reactivate = version ? GK_REACTIVATE_RESTART : GK_REACTIVATE_PARALLEL;
    defs[1].grants = STRINGS("State.Busy");
    defs[2].trigger = GK_TRIGGER_EVENT;
    defs[2].trigger_tag = "Event.Hit";
    defs[2].cooldown_effect = defs[4].cooldown_effect = "Rest";
    defs[3].trigger = GK_TRIGGER_TAG_PRESENT;
    defs[3].trigger_tag = "State.Angry";
    defs[4].charges = 2;
    defs[4].reactivate = GK_REACTIVATE_CANCEL;
    defs[4].cancel_when.name = "hurt";
    for (int i = 0; i < 5 - version; i++)
        (void)gk_rules_add_ability(set, &defs[i]);
}

gk_status load_version(game *g, int version) {
    gk_allocator allocator = allocator_of(g);
    gk_rules *set = gk_rules_create(&allocator);
    gk_hook handler = {meddle, g};
    if (!set)
        return noted(g, GK_ERROR_MEMORY);
    add_attributes(set, handler, version);
    add_damage(set, handler, version);
    add_boons(set, handler, version);
    add_controls(set, handler, version);
    add_combat(set, handler, version);
    add_abilities(set, handler, version);
    add_areas(set, handler, version);
    add_missiles(set, g, version);
    add_spells(set, handler, version);
    gk_function_def hurt = gk_default_function("hurt", is_hurt, NULL);
    (void)gk_rules_add_condition(set, &hurt);
    gk_archetype_def hero = gk_default_archetype("Hero");
    hero.loadout.team = version ? "red" : "blue";
    hero.loadout.radius = gk_number(version);
    hero.loadout.attributes = PARAMS({.key = "health"}, {.key = "mana"}, {.key = "attack"});
    hero.loadout.abilities = LIST(gk_grants, gk_grant, {.ability = "Strike"},
                                  {.ability = version ? "Riposte" : "Channel"});
    hero.loadout.effects = APPLICATIONS({.effect = version ? "Ward" : "Vigour"});
    (void)gk_rules_add_archetype(set, &hero);
    for (int notice = 0; notice < GK_ON_ERROR && version; notice++)
        (void)gk_rules_add_listener(
            set, &(gk_listener){.notice = (gk_notice)notice, .hook = handler}, NULL);
    gk_status status = noted(g, gk_set_rules(g->world, set, NULL, NULL));
    gk_rules_destroy(set);
    if (status == GK_OK)
        g->version = version;
    return status;
}
