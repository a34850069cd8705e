/* The random game, followed by mirrors: at once, and over a bad network with budgets and views that
 * change. It takes the settings of test_random_play.c. */
#include "game.h"

#include <stdlib.h>

enum {
    TURNS = 300,
    IN_THE_AIR = 6,
    MOST_IDS = 4096
};

typedef struct client {
    game game;
    gk_feed *feed;
    gk_mirror *mirror;
    gk_feed_options options;
    bool shown[MOST_IDS], owned[MOST_IDS]; /* by id: what the feed has been told */
    gk_bytes packets[IN_THE_AIR];
    uint64_t inputs;
    long believed; /* entities, effects and casts that have started and not ended */
} client;

static void join(client *c, game *server, gk_feed_options options) {
    assert_true(open_game(&c->game, server->dice));
    c->options = options;
    assert_int_equal(gk_feed_create(server->world, &options, &c->feed), GK_OK);
    assert_int_equal(gk_mirror_create(c->game.world, NULL, &c->mirror), GK_OK);
    assert_int_equal(gk_mirror_set_max_lead(c->mirror, 0), GK_OK);
}

static void deliver(client *c, gk_bytes packet) {
    if (gk_mirror_apply(c->mirror, packet, NULL) != GK_OK)
        fail_msg("%s", gk_error_message(c->game.world));
    check_invariants(c->game.world);
}

static void follow_rules(game *follower, const game *server) {
    if (follower->version != server->version)
        assert_int_equal(load_version(follower, server->version), GK_OK);
}

static void catch_up(client *c, const game *server, size_t budget) {
    gk_bytes packet;
    follow_rules(&c->game, server);
    assert_int_equal(gk_feed_delta_within(c->feed, NULL, budget, &packet), GK_OK);
    deliver(c, packet);
    assert_true(gk_feed_acknowledge(c->feed, gk_mirror_received(c->mirror)));
}

static void lose_packets(client *c) {
    for (size_t i = 0; i < IN_THE_AIR; i++) {
        free((void *)c->packets[i].data);
        c->packets[i] = (gk_bytes){NULL, 0};
    }
}

static void leave(client *c) {
    lose_packets(c);
    gk_feed_destroy(c->feed);
    gk_mirror_destroy(c->mirror);
    close_game(&c->game);
}

static void assert_same_values(gk_world *server, gk_world *mirrored) {
    GK_EACH (server, GK_ENTITIES, entity, server->store.totals.entities) {
        gk_entity twin = gk_entity_by_id(mirrored, gk_entity_at(server, entity)->id);
        for (const char *const *name = ATTRIBUTES; *name; name++) {
            gk_index real = gk_attribute_of(server, entity, gk_intern(server, *name));
            gk_index seen = gk_attribute_of(mirrored, twin.slot, gk_intern(mirrored, *name));
            bool is_public = strcmp(*name, "armor") != 0 && strcmp(*name, "luck") != 0;
            if (real && is_public &&
                !gk_values_equal(gk_stored_value(server, real), gk_stored_value(mirrored, seen)))
                fail_msg("a client has another value of %s", *name);
        }
    }
}

static void reload_into_or_out_of_a_cycle(game *g) {
    gk_entity player = g->players[roll(g, PLAYERS)];
    (void)gk_apply(g->world, player, gk_intern(g->world, "Shield"), NULL, NULL);
    (void)gk_apply(g->world, player, gk_intern(g->world, "Ward"), NULL, NULL);
    assert_int_equal(load_version(g, !g->version), GK_OK);
}

/* As an engine does at each frame, and changing nothing else. */
static void stir(game *g) {
    for (size_t count = roll(g, 3); count > 0; count--)
        (void)gk_move_to(g->world, g->players[roll(g, PLAYERS)], anywhere(g));
}

static unsigned long current_seed;

TEST(mirrors_agree_with_their_server_through_reloads_and_cycles) {
    unsigned long first = setting("GASKET_STRESS_FIRST_SEED", 1),
                  end = first + setting("GASKET_STRESS_SEEDS", 12);
    for (current_seed = first; current_seed < end; current_seed++) {
        game g = {0};
        client trusted = {0}, player = {0};
        assert_true(open_game(&g, current_seed));
        join(&trusted, &g, (gk_feed_options){.trusted = true});
        join(&player, &g, (gk_feed_options){0});
        for (int turn = 0; turn < TURNS; turn++) {
            g.mischief = roll(&g, 6);
            if (roll(&g, 20) == 0)
                reload_into_or_out_of_a_cycle(&g);
            (void)(roll(&g, 4) ? make_move(&g) : make_host_move(&g));
            stir(&g);
            (void)gk_feed_own(player.feed, g.players[0]);
            catch_up(&trusted, &g, SIZE_MAX);
            catch_up(&player, &g, SIZE_MAX);
            assert_true(state_hash(trusted.game.world) == state_hash(g.world));
            assert_same_values(g.world, player.game.world);
            assert_int_equal(gk_update(player.game.world, 0.6), GK_OK);
        }
        leave(&trusted);
        leave(&player);
        close_game(&g);
    }
}

static gk_status count_start_or_end(gk_world *w, void *context, gk_call *call) {
    if (call->notice == GK_ON_EFFECT_APPLIED && !gk_effect_at(w, call->effect.slot)->serial)
        return GK_OK;
    bool starts = call->notice == GK_ON_SPAWNED || call->notice == GK_ON_EFFECT_APPLIED ||
                  call->notice == GK_ON_ABILITY_ACTIVATED;
    ((client *)context)->believed += starts ? 1 : -1;
    return GK_OK;
}

static void count_starts_and_ends(client *c) {
    static const gk_notice notices[] = {GK_ON_SPAWNED,           GK_ON_DESTROYED,
                                        GK_ON_EFFECT_APPLIED,    GK_ON_EFFECT_REMOVED,
                                        GK_ON_ABILITY_ACTIVATED, GK_ON_ABILITY_ENDED};
    for (size_t i = 0; i < GK_COUNT_OF(notices); i++) {
        gk_listener listener = {.notice = notices[i], .hook = {count_start_or_end, c}};
        assert_int_equal(gk_listen(c->game.world, &listener, NULL), GK_OK);
    }
}

static void assert_listeners_know_the_state(const client *c) {
    const gk_world *w = c->game.world;
    size_t count = 0;
    GK_EACH (w, GK_ENTITIES, entity, w->store.totals.entities) {
        count += 1 + gk_list_length(w, GK_CASTS, gk_entity_at(w, entity)->casts);
        GK_EACH (w, GK_EFFECTS, effect, gk_entity_at(w, entity)->effects)
            count += !gk_extra_of(w, effect)->whole;
    }
    assert_int_equal(c->believed, count);
}

/* A feed may forget what it was told of one that is destroyed, so all are told again. */
static void change_view(client *c, game *server) {
    gk_world *w = server->world;
    GK_EACH (w, GK_ENTITIES, slot, w->store.totals.entities) {
        gk_entity entity = gk_entity_handle(w, slot);
        uint64_t id = gk_entity_id(w, entity) % MOST_IDS;
        if (roll(server, 12) == 0)
            c->shown[id] = roll(server, 4) != 0;
        if (roll(server, 20) == 0)
            c->owned[id] = roll(server, 3) == 0;
        if (c->owned[id])
            assert_int_equal(gk_feed_own(c->feed, entity), GK_OK);
        else
            gk_feed_disown(c->feed, entity);
        assert_int_equal((c->shown[id] ? gk_feed_show : gk_feed_hide)(c->feed, entity), GK_OK);
    }
}

/* An input's context points at the place of its choice. */
static char choices[1000];

static gk_status act_for_anyone(gk_world *w, void *context) {
    size_t choice = (size_t)((char *)context - choices), effects = 1, abilities = 1;
    while (EFFECTS[effects])
        effects++;
    while (ABILITIES[abilities])
        abilities++;
    GK_EACH (w, GK_ENTITIES, slot, w->store.totals.entities) {
        gk_entity entity = gk_entity_handle(w, slot);
        if ((gk_entity_id(w, entity) + choice) % 3)
            continue;
        if (choice % 16 == 0)
            (void)gk_destroy(w, entity);
        else if (choice % 2)
            (void)gk_apply(w, entity, gk_intern(w, EFFECTS[choice / 2 % effects]), NULL, NULL);
        else
            (void)gk_activate(w, entity, gk_intern(w, ABILITIES[choice / 2 % abilities]), NULL,
                              NULL);
        break;
    }
    return GK_OK;
}

/* Packets are lost, repeated and reordered, and so are the numbers that come back. */
static void play_on_a_bad_network(client *c, game *server) {
    gk_bytes packet, *slot = &c->packets[roll(server, IN_THE_AIR)];
    size_t budget = roll(server, 8) ? roll(server, 700) : SIZE_MAX;
    assert_int_equal(gk_feed_delta_within(c->feed, NULL, budget, &packet), GK_OK);
    free((void *)slot->data);
    *slot = (gk_bytes){memcpy(malloc(packet.size), packet.data, packet.size), packet.size};
    slot = roll(server, 2) ? slot : &c->packets[roll(server, IN_THE_AIR)];
    if (slot->data && roll(server, 4))
        deliver(c, *slot);
    if (roll(server, 3))
        (void)gk_feed_acknowledge(c->feed, roll(server, 50) ? gk_mirror_received(c->mirror) : 0);
    if (roll(server, 4) == 0) {
        gk_input input = {act_for_anyone, NULL, &choices[roll(server, sizeof choices)]};
        (void)gk_mirror_predict(c->mirror, &input, &c->inputs);
    }
    if (roll(server, 3) == 0)
        gk_feed_confirm(c->feed, c->inputs);
    if (roll(server, 3) == 0)
        assert_int_equal(gk_update(c->game.world, 0.3), GK_OK);
    assert_listeners_know_the_state(c);
}

/* What a new client gets from a new server with the same state, so that nothing kept has a part. */
static uint64_t hash_from_scratch(const client *c, const game *server) {
    static client fresh;
    game copy = {0};
    gk_bytes bytes;
    gk_entity visible[MOST_IDS];
    gk_entities list = {visible, 0};
    assert_true(open_game(&copy, 1));
    follow_rules(&copy, server);
    assert_int_equal(gk_save(server->world, &bytes), GK_OK);
    assert_int_equal(gk_restore(copy.world, bytes, NULL, NULL), GK_OK);
    memset(&fresh, 0, sizeof fresh);
    join(&fresh, &copy, c->options);
    follow_rules(&fresh.game, server);
    GK_EACH (copy.world, GK_ENTITIES, slot, copy.world->store.totals.entities) {
        uint64_t id = gk_entity_at(copy.world, slot)->id % MOST_IDS;
        if (c->owned[id])
            assert_int_equal(gk_feed_own(fresh.feed, gk_entity_handle(copy.world, slot)), GK_OK);
        if (c->shown[id])
            visible[list.count++] = gk_entity_handle(copy.world, slot);
    }
    assert_int_equal(gk_feed_delta(fresh.feed, &list, &bytes), GK_OK);
    deliver(&fresh, bytes);
    uint64_t hash = state_hash(fresh.game.world);
    leave(&fresh);
    close_game(&copy);
    return hash;
}

/* Even with no budget at all, each packet that is acknowledged brings one more entity. */
static void assert_client_comes_to_agree(client *c, game *server) {
    size_t entities =
        gk_list_length(server->world, GK_ENTITIES, server->world->store.totals.entities);
    bool slowly = roll(server, 2);
    gk_feed_confirm(c->feed, c->inputs);
    for (size_t packets = slowly ? entities + 2 : 1; packets > 0; packets--)
        catch_up(c, server, slowly ? 0 : SIZE_MAX);
    assert_listeners_know_the_state(c);
    assert_true(state_hash(c->game.world) == hash_from_scratch(c, server));
}

TEST(mirrors_come_to_agree_through_loss_budgets_changing_views_and_rollbacks) {
    static client clients[3];
    unsigned long first = setting("GASKET_STRESS_FIRST_SEED", 1),
                  end = first + setting("GASKET_STRESS_SEEDS", 12);
    for (current_seed = first; current_seed < end; current_seed++) {
        game g = {0};
        assert_true(open_game(&g, current_seed));
        memset(clients, 0, sizeof clients);
        for (client *c = clients; c < clients + GK_COUNT_OF(clients); c++) {
            join(c, &g, (gk_feed_options){true, c == clients, c == clients + 1});
            memset(c->shown, true, sizeof c->shown);
            count_starts_and_ends(c);
        }
        for (int turn = 0; turn < TURNS; turn++) {
            int version = g.version;
            for (size_t moves = 1 + roll(&g, 3); moves > 0; moves--) {
                g.mischief = roll(&g, 6);
                (void)(roll(&g, 4) ? make_move(&g) : make_host_move(&g));
            }
            stir(&g);
            for (client *c = clients; c < clients + GK_COUNT_OF(clients); c++) {
                change_view(c, &g);
                if (version != g.version)
                    lose_packets(c);
                if (version != g.version || roll(&g, 16) == 0)
                    assert_client_comes_to_agree(c, &g);
                play_on_a_bad_network(c, &g);
            }
        }
        for (client *c = clients; c < clients + GK_COUNT_OF(clients); c++)
            leave(c);
        close_game(&g);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mirrors_agree_with_their_server_through_reloads_and_cycles),
        cmocka_unit_test(mirrors_come_to_agree_through_loss_budgets_changing_views_and_rollbacks)};
    int failed = 0;
    /* One at a time, so that the seed is that of the one that failed. */
    for (size_t i = 0; i < GK_COUNT_OF(tests) && !failed; i++) {
        const struct CMUnitTest one[] = {tests[i]};
        failed = cmocka_run_group_tests(one, NULL, NULL);
    }
    if (failed)
        print_error("to play that game alone: GASKET_STRESS_FIRST_SEED=%lu GASKET_STRESS_SEEDS=1\n",
                    current_seed);
    return failed;
}
