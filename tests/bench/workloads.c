/* The workloads that are compared with other libraries, and rollback against memcpy. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void run_steps(scene *s, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (gk_update(s->world, STEP) != GK_OK)
            must(s, GK_ERROR_LIMIT);
}

static void set_up_buffs(scene *s) {
    spawn_all(s, "Unit");
    for (size_t i = 0; i < s->size * 5; i++)
        apply_named(s, s->entities[i / 5], "Buff");
}

/* Short enough that no run outlasts the buffs; the core does the same work for any step. */
static void run_idle(scene *s, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (gk_update(s->world, STEP / 10000) != GK_OK)
            must(s, GK_ERROR_LIMIT);
}

static void check_buffs(scene *s) {
    for (size_t i = 0; i < s->size; i++)
        expect(value_of(s, s->entities[i], s->attack), 35, "attack with five buffs");
}

/* Entity i gets its dot at step i % 60, and 60 steps pass. */
static void spread_dots(scene *s, size_t periods) {
    spawn_all(s, "Unit");
    for (size_t step = 0; step < 60; step++) {
        for (size_t i = step; i < s->size; i += 60) {
            char name[16];
            (void)snprintf(name, sizeof name, "Dot%d", (int)(i / 60 % periods) + 1);
            apply_named(s, s->entities[i], name);
        }
        run_steps(s, 1);
    }
}

static void check_spread_dots(scene *s, size_t periods) {
    for (size_t i = 0; i < s->size; i++) {
        size_t ticks = (s->rounds + 60 - i % 60) / (60 + 15 * (i / 60 % periods));
        expect(value_of(s, s->entities[i], s->health), FULL_HEALTH - 5.0 * (double)ticks, "health");
    }
}

static void set_up_dots(scene *s) {
    spread_dots(s, 1);
}

static void check_dots(scene *s) {
    check_spread_dots(s, 1);
}

static void set_up_mixed_dots(scene *s) {
    spread_dots(s, 8);
}

static void check_mixed_dots(scene *s) {
    check_spread_dots(s, 8);
}

static void set_up_storm(scene *s) {
    spawn_all(s, "Unit");
    for (size_t i = 0; i < s->size; i++)
        apply_named(s, s->entities[i], "Storm");
}

static void set_up_shuffled_storm(scene *s) {
    spawn_all(s, "Unit");
    for (size_t i = 0; i < s->size; i++)
        apply_named(s, s->entities[i * 7919 % s->size], "Storm");
}

static void check_storm(scene *s) {
    for (size_t i = 0; i < s->size; i++)
        expect(value_of(s, s->entities[i], s->health), FULL_HEALTH - 5.0 * (double)s->rounds,
               "health");
}

static void set_up_casters(scene *s) {
    spawn_all(s, "Caster");
}

void run_churn(scene *s, size_t count) {
    gk_entity entity = s->entities[0];
    double gained = 0, with = 0, without = 0;
    for (size_t i = 0; i < count; i++) {
        gk_effect buff;
        (void)gk_apply(s->world, entity, s->buff, NULL, &buff);
        (void)gk_get_number(s->world, entity, s->attack, &with);
        (void)gk_effect_remove(s->world, buff, 0);
        (void)gk_get_number(s->world, entity, s->attack, &without);
        gained += with - without;
    }
    expect(gained, 5.0 * (double)count, "the sum of the buffs");
}

void run_hits(scene *s, size_t count) {
    for (size_t i = 0; i < count; i++)
        (void)gk_apply(s->world, s->entities[0], s->hit, NULL, NULL);
}

void check_hits(scene *s) {
    expect(value_of(s, s->entities[0], s->health), FULL_HEALTH - 5.0 * (double)s->rounds, "health");
}

static void run_casts(scene *s, size_t count) {
    gk_activate_options options = {.target = s->entities[0]};
    for (size_t i = 0; i < count; i++) {
        (void)gk_activate(s->world, s->entities[1], s->strike, &options, NULL);
        (void)gk_update(s->world, 1.5);
    }
}

static void check_casts(scene *s) {
    check_hits(s);
    expect(value_of(s, s->entities[1], s->mana), FULL_HEALTH - 5.0 * (double)s->rounds, "mana");
}

static void run_reads(scene *s, size_t count) {
    double sum = 0, value = 0;
    for (size_t i = 0; i < count; i++) {
        (void)gk_get_number(s->world, s->entities[0], s->attack, &value);
        sum += value;
    }
    expect(sum, 35.0 * (double)count, "the sum of the reads");
}

static void set_up_snapshot(scene *s) {
    set_up_buffs(s);
    must(s, gk_snapshot_take(s->world, &s->snapshot));
    for (int i = 0; i < 2; i++) {
        s->copies[i] = malloc(gk_snapshot_size(s->snapshot));
        if (!s->copies[i])
            abort();
        memset(s->copies[i], i + 1, gk_snapshot_size(s->snapshot));
    }
}

static void run_snapshots(scene *s, size_t count) {
    for (size_t i = 0; i < count; i++)
        must(s, gk_snapshot_take(s->world, &s->snapshot));
}

static void run_rollbacks(scene *s, size_t count) {
    for (size_t i = 0; i < count; i++) {
        apply_named(s, s->entities[0], "Buff");
        must(s, gk_rollback(s->world, s->snapshot, NULL));
    }
}

static void run_copies(scene *s, size_t count) {
    for (size_t i = 0; i < count; i++)
        memcpy(s->copies[0], s->copies[1], gk_snapshot_size(s->snapshot));
    expect(s->copies[0][0], 2, "the copy");
}

const workload WORKLOADS[] = {
    {"idle", "step", 10000, false, set_up_buffs, run_idle, check_buffs},
    {"dots", "step", 10000, false, set_up_dots, run_steps, check_dots},
    {"dots-8-periods", "step", 10000, false, set_up_mixed_dots, run_steps, check_mixed_dots},
    {"storm", "tick", 10000, true, set_up_storm, run_steps, check_storm},
    {"storm-shuffled", "tick", 10000, true, set_up_shuffled_storm, run_steps, check_storm},
    {"churn", "round", 1, false, set_up_casters, run_churn, NULL},
    {"hit", "hit", 1, false, set_up_casters, run_hits, check_hits},
    {"cast", "cast", 2, false, set_up_casters, run_casts, check_casts},
    {"read", "read", 1, false, set_up_buffs, run_reads, NULL},
    {"snapshot", "copy", 10000, false, set_up_snapshot, run_snapshots, check_buffs},
    {"rollback", "copy", 10000, false, set_up_snapshot, run_rollbacks, check_buffs},
    {"memcpy", "copy", 10000, false, set_up_snapshot, run_copies, NULL},
    {0}};
