/* Plays one game again and again, with each of its allocations failing in turn. */
#include "game.h"

enum {
    TURNS = 160
};

static void play_turns(game *g, int turns) {
    for (int turn = 0; turn < turns; turn++) {
        g->mischief = roll(g, 6);
        (void)(roll(g, 3) ? make_move(g) : make_host_move(g));
    }
}

/* Returns how many allocations it asked for while they could fail. */
static size_t play(uint64_t seed, size_t first_failure, size_t failures) {
    game g = {.fail_from = first_failure, .fail_until = first_failure + failures};
    bool opened = open_game(&g, seed);
    for (int turn = 0; opened && turn < TURNS && g.allocations < first_failure; turn++) {
        play_turns(&g, 1);
        if (turn == TURNS / 2)
            (void)load_version(&g, 1);
    }
    size_t asked = g.allocations;
    g.fail_until = 0;
    if (asked >= first_failure && g.dry_reports == 0)
        fail_msg("allocation %zu of game %d failed, and nothing said so", first_failure, (int)seed);
    if (opened) {
        assert_int_equal(gk_update(g.world, 0), GK_OK);
        check_invariants(g.world);
        play_turns(&g, 10);
        check_invariants(g.world);
    }
    close_game(&g);
    return asked;
}

static void fail_each_in_turn(size_t failures) {
    size_t tried = 0;
    for (uint64_t seed = 1; seed <= 3; seed++)
        for (size_t at = 1; play(seed, at, failures) >= at; at++)
            tried++;
    print_message("%zu allocations failed in turn\n", tried);
    assert_true(tried > 300);
}

TEST(one_failed_allocation_is_reported_and_harms_nothing) {
    fail_each_in_turn(1);
}

TEST(memory_that_stays_short_for_a_whole_call_harms_nothing) {
    fail_each_in_turn(1000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_failed_allocation_is_reported_and_harms_nothing),
        cmocka_unit_test(memory_that_stays_short_for_a_whole_call_harms_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
