/* Two worlds play one random game, and one of them also goes through something that must make no
 * difference. It takes the settings of test_random_play.c. */
#include "game.h"

enum {
    TURNS = 400
};

typedef void (*upheaval)(game *twin);

HOOK(read_in_passing) {
    gk_value value;
    (void)gk_get(hook_world, call->entity, gk_intern(hook_world, "health"), &value);
    return GK_OK;
}

/* One kind of notice after another is heard, and now and then no longer. */
static void listen(game *twin) {
    gk_listener listener = {.notice = (gk_notice)roll(twin, GK_ON_ERROR),
                            .entity = roll(twin, 2) ? NOBODY : twin->players[0],
                            .hook = CALLS(read_in_passing)};
    gk_subscription added = 0;
    if (gk_listen(twin->world, &listener, &added) == GK_OK && roll(twin, 2))
        (void)gk_unlisten(twin->world, added - roll(twin, added));
}

static void take_small_steps(game *twin) {
    twin->small_steps = true;
}

static bool would_lose_casts(game *twin) {
    return twin->world->store.totals.unreplayable > 0;
}

static void restore(game *twin) {
    gk_bytes saved;
    if (would_lose_casts(twin))
        return;
    assert_int_equal(gk_save(twin->world, &saved), GK_OK);
    assert_int_equal(gk_restore(twin->world, saved, NULL, NULL), GK_OK);
}

static void play_on_and_roll_back(game *twin) {
    gk_snapshot *snapshot = NULL;
    if (would_lose_casts(twin))
        return;
    assert_int_equal(gk_snapshot_take(twin->world, &snapshot), GK_OK);
    twin->mischief = 20;
    for (int moves = 0; moves < 10; moves++) {
        (void)make_move(twin);
        (void)gk_update(twin->world, 0.1);
    }
    assert_int_equal(gk_rollback(twin->world, snapshot, NULL), GK_OK);
    gk_snapshot_destroy(snapshot);
}

static void reload(game *twin) {
    twin->mischief = 0;
    assert_int_equal(load_version(twin, twin->version), GK_OK);
}

static gk_entity same_entity(game *g, gk_entity *entity, game *twin) {
    if (!gk_entity_valid(g->world, *entity))
        *entity = NOBODY;
    return gk_entity_by_id(twin->world, gk_entity_id(g->world, *entity));
}

/* Handles are not saved, so the twin's are found by id. Both forget those that have ended. */
static void share_handles(game *g, game *twin) {
    for (size_t i = 0; i < PLAYERS; i++)
        twin->players[i] = same_entity(g, &g->players[i], twin);
    twin->missile = same_entity(g, &g->missile, twin);
    for (size_t i = 0; i < KEPT; i++) {
        gk_effect_info effect;
        gk_cast_info cast;
        twin->effects[i] = (gk_effect){0};
        twin->casts[i] = (gk_cast){0};
        if (gk_effect_valid(g->world, g->effects[i]) &&
            gk_describe_effect(g->world, g->effects[i], &effect) == GK_OK)
            twin->effects[i] =
                gk_effect_by_id(twin->world, same_entity(g, &effect.target, twin), effect.id);
        else
            g->effects[i] = twin->effects[i];
        if (gk_cast_valid(g->world, g->casts[i]) &&
            gk_describe_cast(g->world, g->casts[i], &cast) == GK_OK)
            twin->casts[i] = gk_cast_by_id(twin->world, same_entity(g, &cast.owner, twin), cast.id);
        else
            g->casts[i] = twin->casts[i];
    }
}

static gk_status play_turn(game *g) {
    g->mischief = roll(g, 6);
    return roll(g, 4) ? make_move(g) : make_host_move(g);
}

static void play_beside_a_twin(upheaval disturb) {
    unsigned long first = setting("GASKET_STRESS_FIRST_SEED", 1),
                  end = first + setting("GASKET_STRESS_SEEDS", 6);
    for (unsigned long seed = first; seed < end; seed++) {
        game g = {0}, twin = {0};
        assert_true(open_game(&g, seed));
        assert_true(open_game(&twin, seed));
        for (int turn = 0; turn < TURNS; turn++) {
            if (roll(&g, 8) == 0)
                disturb(&twin);
            share_handles(&g, &twin);
            twin.dice = g.dice;
            if (play_turn(&g) != play_turn(&twin) || g.dice != twin.dice ||
                state_hash(g.world) != state_hash(twin.world))
                fail_msg("they part in turn %d of GASKET_STRESS_FIRST_SEED=%lu", turn, seed);
        }
        close_game(&g);
        close_game(&twin);
    }
}

TEST(listeners_make_no_difference) {
    play_beside_a_twin(listen);
}

TEST(the_size_of_steps_makes_no_difference) {
    play_beside_a_twin(take_small_steps);
}

TEST(restoring_makes_no_difference) {
    play_beside_a_twin(restore);
}

TEST(rolling_back_makes_no_difference) {
    play_beside_a_twin(play_on_and_roll_back);
}

TEST(reloading_the_same_rules_makes_no_difference) {
    play_beside_a_twin(reload);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(listeners_make_no_difference),
        cmocka_unit_test(the_size_of_steps_makes_no_difference),
        cmocka_unit_test(restoring_makes_no_difference),
        cmocka_unit_test(rolling_back_makes_no_difference),
        cmocka_unit_test(reloading_the_same_rules_makes_no_difference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
