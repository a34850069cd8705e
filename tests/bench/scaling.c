/* Workloads whose cost should not follow their size, or should follow it only linearly. */
#include "bench.h"

static void set_up_crowd(scene *s) {
    spawn_all(s, "Caster");
}

static void run_spawns(scene *s, size_t count) {
    gk_name caster = gk_intern(s->world, "Caster");
    for (size_t i = 0; i < count; i++) {
        gk_entity *entity = &s->entities[(s->rounds + i) % s->size];
        must(s, gk_destroy(s->world, *entity));
        must(s, gk_spawn(s->world, caster, NULL, entity));
    }
}

static void check_crowd(scene *s) {
    gk_entities all;
    must(s, gk_list_entities(s->world, NULL, &all));
    expect((double)all.count, (double)s->size, "the number of entities");
}

static void load_first_entity(scene *s, const char *effect) {
    must(s, gk_spawn(s->world, gk_intern(s->world, "Caster"), NULL, s->entities));
    for (size_t i = 0; i < s->size; i++)
        apply_named(s, s->entities[0], effect);
}

static void set_up_other_effects(scene *s) {
    load_first_entity(s, "Clarity");
}

static void set_up_rival_effects(scene *s) {
    load_first_entity(s, "Buff");
}

static void set_up_shielded(scene *s) {
    load_first_entity(s, "Buff");
    apply_named(s, s->entities[0], "Ward");
}

static void set_up_stack_beside_effects(scene *s) {
    load_first_entity(s, "Clarity");
    apply_named(s, s->entities[0], "Fury");
}

static void run_restacks(scene *s, size_t count) {
    gk_name fury = gk_intern(s->world, "Fury");
    for (size_t i = 0; i < count; i++)
        must(s, gk_apply(s->world, s->entities[0], fury, NULL, NULL));
    expect(value_of(s, s->entities[0], s->attack), 15, "attack with one stack");
}

static void set_up_dependents(scene *s) {
    spawn_all(s, "Unit");
    gk_apply_options from_leader = {.source = s->entities[0]};
    for (size_t i = 1; i < s->size; i++)
        must(s,
             gk_apply(s->world, s->entities[i], gk_intern(s->world, "Rally"), &from_leader, NULL));
}

static void run_leader_changes(scene *s, size_t count) {
    for (size_t i = 0; i < count; i++)
        must(s, gk_add_base(s->world, s->entities[0], s->attack, gk_number(1)));
}

static void check_dependents(scene *s) {
    for (size_t i = 1; i < s->size; i++)
        expect(value_of(s, s->entities[i], s->attack), 20 + (double)s->rounds,
               "a follower's attack");
}

static gk_status count_notice(gk_world *world, void *context, gk_call *call) {
    (void)world;
    (void)call;
    ((scene *)context)->heard++;
    return GK_OK;
}

static void set_up_listeners(scene *s) {
    spawn_all(s, "Unit");
    for (size_t i = 0; i < s->size; i++) {
        gk_listener listener = {
            .notice = GK_ON_HIT, .entity = s->entities[i], .hook = {count_notice, s}};
        must(s, gk_listen(s->world, &listener, NULL));
    }
}

static void check_listeners(scene *s) {
    check_hits(s);
    expect((double)s->heard, (double)s->rounds, "the notices heard");
}

const workload SCALING_WORKLOADS[] = {
    {"respawn", "entity", 10000, false, set_up_crowd, run_spawns, check_crowd},
    {"churn-beside-effects", "round", 1000, false, set_up_other_effects, run_churn, NULL},
    {"churn-among-modifiers", "round", 1000, false, set_up_rival_effects, run_churn, NULL},
    {"hit-beside-effects", "hit", 1000, false, set_up_shielded, run_hits, check_hits},
    {"restack-beside-effects", "application", 1000, false, set_up_stack_beside_effects,
     run_restacks, NULL},
    {"dependents", "dependent", 10000, true, set_up_dependents, run_leader_changes,
     check_dependents},
    {"hit-with-listeners", "hit", 10000, false, set_up_listeners, run_hits, check_listeners},
    {0}};
