/* Missiles and summons, which the host and handlers launch at random. */
#include "state/missile.h"

#include "game.h"

static const char *const MISSILES[] = {"Bolt", "Seeker", "Dart"};

static gk_spot any_spot(game *g) {
    gk_spot spot = {.point = anywhere(g)};
    if (roll(g, 3))
        spot.entity = g->players[roll(g, PLAYERS)];
    return spot;
}

/* It bounces or bursts, and meddles like any other handler. */
HOOK(carry_on) {
    game *g = context;
    gk_apply_options burst = {.source = call->entity};
    if (g->mischief == 0)
        return GK_OK;
    g->mischief--;
    gk_name next = gk_intern(hook_world, MISSILES[roll(g, 3)]);
    gk_name burn = gk_intern(hook_world, "Burn");
    gk_spot spot = any_spot(g);
    g->dry_reports += !next || !burn;
    if (roll(g, 2))
        (void)noted(g, gk_launch(hook_world, call->entity, next, spot, NULL, NULL));
    else
        (void)noted(g, gk_apply(hook_world, g->players[roll(g, PLAYERS)], burn, &burst, NULL));
    (void)make_move(g);
    return roll(g, 12) == 0 ? gk_fail(hook_world, "on purpose") : GK_OK;
}

void add_missiles(gk_rules *set, game *g, int version) {
    const gk_query awake = {.none = QUERIES({.tag = "State.Stun"})};
    gk_missile_def bolt = gk_default_missile("Bolt"), seeker = gk_default_missile("Seeker");
    gk_missile_def dart = gk_default_missile("Dart");
    bolt.speed = gk_from_source("strength", 0.4);
    bolt.radius = gk_constant(0.7);
    bolt.range = gk_constant(9);
    bolt.pierce = gk_constant(2);
    bolt.who = version ? GK_HITS_ENEMIES : GK_HITS_ANYONE;
    bolt.homing = version;
    bolt.applies = APPLICATIONS({.effect = "Hit"}, {.effect = "Burn"}, {.effect = "Rally"});
    seeker.speed = gk_constant(3);
    seeker.homing = true;
    seeker.where = &awake;
    seeker.applies = APPLICATIONS({.effect = "Gash"}, {.effect = "Blast"});
    dart.speed = gk_constant(500);
    dart.radius = dart.pierce = gk_constant(1);
    dart.who = GK_HITS_ANYONE;
    bolt.on_hit = seeker.on_end = dart.on_hit = dart.on_end = (gk_hook){carry_on, g};
    (void)gk_rules_add_missile(set, &bolt);
    (void)gk_rules_add_missile(set, &seeker);
    if (!version)
        (void)gk_rules_add_missile(set, &dart);
}

/* A summon takes a player's place, so that it fights and summons in its turn. */
static gk_status summon_player(game *g, gk_cast cast) {
    gk_point position = anywhere(g);
    gk_summon_options options = {
        .spawn = {.position = &position, .loadout.effects = APPLICATIONS({.effect = "Halo"})},
        .duration = gk_number((double)roll(g, 9) / 2)};
    gk_name hero = gk_intern(g->world, roll(g, 2) ? "Hero" : "Shade");
    gk_entity summon, *player = &g->players[roll(g, PLAYERS)];
    gk_entity summoner = roll(g, 2) ? g->missile : g->players[roll(g, PLAYERS)];
    if (!hero)
        return GK_ERROR_MEMORY;
    gk_status status = roll(g, 2) ? gk_cast_summon(g->world, cast, hero, &options, &summon)
                                  : gk_summon(g->world, summoner, hero, &options, &summon);
    if (status == GK_OK && !gk_entity_valid(g->world, *player))
        *player = summon;
    return status;
}

gk_status move_missile(game *g, gk_entity player) {
    gk_name name = gk_intern(g->world, MISSILES[roll(g, 3)]);
    gk_cast cast = g->casts[roll(g, KEPT)];
    gk_spot at = any_spot(g), from = {.point = anywhere(g)};
    gk_launch_options options = {.from = roll(g, 2) ? &from : NULL,
                                 .params = PARAMS({"bag", TABLE({gk_integer(1), gk_number(2)})})};
    options.except = (gk_entities){g->players, roll(g, 4) == 0};
    options.again = roll(g, 4) == 0;
    g->dry_reports += name == 0;
    switch (roll(g, 8)) {
    case 0:
        return summon_player(g, cast);
    case 1:
        return gk_cast_launch(g->world, cast, name, at, &options, &g->missile);
    case 2:
        return gk_destroy(g->world, g->missile);
    case 3:
        return gk_set_time_scale(g->world, g->missile, (double)roll(g, 4) / 2);
    default:
        return gk_launch(g->world, player, name, at, &options, &g->missile);
    }
}

void check_missile(gk_world *checked, gk_index entity) {
    const gk_body_record *body = gk_body_of(checked, entity);
    const gk_missile_record *missile = gk_missile_at(checked, body->missile);
    assert_int_equal(body->is_missile, body->missile != 0);
    if (!body->missile)
        return;
    assert_int_not_equal(body->glide, 0);
    assert_int_equal(missile->name, gk_entity_at(checked, entity)->archetype);
    assert_non_null(gk_missile_named(checked, missile->name));
    assert_true(missile->impact || !missile->halted);
}
