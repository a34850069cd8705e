/* Plays the whole API at random and checks the invariants after every step.
 * GASKET_STRESS_SEEDS sets how many games to play, and GASKET_STRESS_FIRST_SEED where to start. */
#include "game.h"

enum {
    TURNS = 1000
};

static void play_turn(game *g) {
    g->mischief = roll(g, 20) ? roll(g, 6) : 200;
    if (roll(g, 4) == 0) {
        (void)make_host_move(g);
        return;
    }
    uint64_t before = state_hash(g->world);
    if (make_move(g) >= GK_ERROR_MEMORY)
        assert_true(state_hash(g->world) == before);
}

/* The game's own hash has been kept up change by change, and a new world's starts from nothing. */
static void assert_hash_is_current(game *g) {
    game fresh = {0};
    gk_bytes saved, again;
    assert_true(open_game(&fresh, 1));
    assert_int_equal(load_version(&fresh, g->version), GK_OK);
    assert_int_equal(gk_save(g->world, &saved), GK_OK);
    assert_int_equal(gk_restore(fresh.world, saved, NULL, NULL), GK_OK);
    assert_int_equal(gk_save(fresh.world, &again), GK_OK);
    assert_memory_equal(again.data, saved.data, saved.size);
    assert_true(state_hash(fresh.world) == state_hash(g->world));
    close_game(&fresh);
}

static unsigned long current_seed;

TEST(invariants_hold_and_misuse_changes_nothing) {
    unsigned long first = setting("GASKET_STRESS_FIRST_SEED", 1),
                  end = first + setting("GASKET_STRESS_SEEDS", 12);
    size_t moves = 0;
    for (current_seed = first; current_seed < end; current_seed++) {
        game g = {0};
        assert_true(open_game(&g, current_seed));
        for (int turn = 0; turn < TURNS; turn++) {
            play_turn(&g);
            check_invariants(g.world);
            /* Looking at everything again would hide from a rollback what had not changed. */
            if (current_seed % 2)
                check_changes_were_noted(g.world);
            if (turn % 16 == 0)
                assert_hash_is_current(&g);
        }
        assert_int_equal(g.dry_reports, 0);
        moves += g.moves;
        close_game(&g);
    }
    print_message("%zu random calls\n", moves);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(invariants_hold_and_misuse_changes_nothing)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    if (failed)
        print_error("to play that game alone: GASKET_STRESS_FIRST_SEED=%lu GASKET_STRESS_SEEDS=1\n",
                    current_seed);
    return failed;
}
