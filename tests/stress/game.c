#include "game.h"

#include "base/random.h"

#include <stdlib.h>

static void *resize_or_fail(void *context, void *block, size_t old_size, size_t new_size) {
    game *g = context;
    if (new_size == 0) {
        g->live_bytes -= old_size;
        free(block);
        return NULL;
    }
    if (++g->allocations >= g->fail_from && g->allocations < g->fail_until)
        return NULL;
    g->live_bytes += new_size - old_size;
    return realloc(block, new_size);
}

gk_allocator allocator_of(game *g) {
    return (gk_allocator){resize_or_fail, g};
}

unsigned long setting(const char *name, unsigned long usual) {
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 10) : usual;
}

uint64_t state_hash(gk_world *of) {
    uint64_t hash = 0;
    assert_int_equal(gk_hash(of, &hash), GK_OK);
    return hash;
}

size_t roll(game *g, size_t count) {
    return (size_t)gk_next_up_to(&g->dice, count - 1);
}

gk_status noted(game *g, gk_status status) {
    g->dry_reports += status == GK_ERROR_MEMORY;
    return status;
}

HOOK(note_error) {
    assert_true(strlen(call->message) > 0);
    (void)noted(context, call->status);
    return GK_OK;
}

HOOK(crosses_the_wall) {
    call->result = gk_boolean((call->points[0].x > 3.5) != (call->points[1].x > 3.5));
    return GK_OK;
}

bool open_game(game *g, uint64_t seed) {
    gk_world_options options = gk_default_world_options();
    /* With the C library's own allocator, a GK_STRESS_MOVE build moves the pools all the time. */
    if (g->fail_until || seed % 2)
        options.allocator = allocator_of(g);
    options.seed = g->dice = seed;
    options.on_unheard_error = (gk_hook){note_error, g};
    options.blocked = CALLS(crosses_the_wall);
    g->world = gk_world_create(&options);
    g->dry_reports += !g->world;
    return g->world && load_version(g, 0) == GK_OK;
}

void close_game(game *g) {
    gk_snapshot_destroy(g->snapshot);
    gk_world_destroy(g->world);
    assert_int_equal(g->live_bytes, 0);
}
