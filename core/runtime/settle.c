#include "runtime/settle.h"

#include "gameplay/ability.h"
#include "gameplay/aura.h"
#include "gameplay/body_traits.h"
#include "gameplay/cast.h"
#include "gameplay/emptying.h"
#include "gameplay/inhibition.h"
#include "gameplay/queued.h"
#include "runtime/post_changes.h"
#include "state/mark.h"
#include "values/bound_field.h"
#include "values/pool_base.h"
#include "values/recompute.h"

typedef struct sorted_check {
    gk_deferred_check deferred;
    uint64_t age; /* the effect's or cast's serial; for a grant or a pool, its entity's id above any
                     serial */
    gk_name name;
} sorted_check;

static sorted_check place_check(const gk_world *world, gk_deferred_check deferred) {
    sorted_check sorted = {deferred, 0, 0};
    if (deferred.kind == GK_CHECK_GRANT) {
        const gk_grant_record *grant = gk_grant_at(world, deferred.index);
        sorted.age = gk_entity_at(world, grant->entity)->id | 1ULL << 63;
        sorted.name = grant->name;
    } else if (deferred.kind == GK_CHECK_POOL || deferred.kind == GK_CHECK_EMPTIED) {
        const gk_attribute_record *pool =
            gk_attribute_at(world, deferred.kind == GK_CHECK_POOL
                                       ? deferred.index
                                       : world->hits.items[deferred.index - 1].attribute);
        sorted.age = gk_entity_at(world, pool->entity)->id | 1ULL << 62;
        sorted.name = pool->name;
    } else if (deferred.kind == GK_CHECK_RADIUS) {
        sorted.age = gk_entity_at(world, gk_body_at(world, deferred.index)->entity)->id;
    } else if (deferred.kind == GK_CHECK_QUEUED) {
        sorted.age =
            gk_entity_at(world, gk_input_at(world, deferred.index)->entity)->id | 3ULL << 62;
    } else if (deferred.kind == GK_CHECK_CAST_CONDITIONS) {
        sorted.age = gk_cast_at(world, deferred.index)->serial;
    } else {
        sorted.age = gk_effect_at(world, deferred.index)->serial;
    }
    return sorted;
}

static bool check_before(const void *names, const void *left, const void *right) {
    const sorted_check *a = (const sorted_check *)left, *b = (const sorted_check *)right;
    /* Conditions and auras read radii. */
    if ((a->deferred.kind == GK_CHECK_RADIUS) != (b->deferred.kind == GK_CHECK_RADIUS))
        return a->deferred.kind == GK_CHECK_RADIUS;
    if (a->age != b->age)
        return a->age < b->age;
    return a->name != b->name ? gk_names_before(names, &a->name, &b->name)
                              : a->deferred.kind < b->deferred.kind;
}

static void do_deferred_check(gk_world *world, gk_deferred_check deferred) {
    switch (deferred.kind) {
    case GK_CHECK_EFFECT_CONDITIONS:
        gk_check_effect_conditions(world, deferred.index);
        break;
    case GK_CHECK_CANCELS:
        if (gk_effect_at(world, deferred.index)->flags & GK_EFFECT_ACTIVE ||
            gk_rule_of_effect(world, deferred.index)->duration.kind == GK_MAGNITUDE_NONE)
            gk_interrupt_matching(world, gk_effect_at(world, deferred.index)->target,
                                  gk_rule_of_effect(world, deferred.index)->cancels, 0);
        break;
    case GK_CHECK_AURA:
        gk_aura_update(world, deferred.index);
        break;
    case GK_CHECK_CAST_CONDITIONS:
        gk_check_cast_conditions(world, deferred.index);
        break;
    case GK_CHECK_POOL:
        gk_follow_emptiness(world, deferred.index, 0);
        break;
    case GK_CHECK_EMPTIED:
        gk_apply_put_off_emptying(world, deferred.index);
        break;
    case GK_CHECK_RADIUS:
        gk_follow_radius(world, deferred.index);
        break;
    case GK_CHECK_QUEUED:
        gk_check_queued(world, deferred.index);
        break;
    case GK_CHECK_GRANT:
        gk_follow_grant(world, deferred.index);
        break;
    }
}

/* A move of many bodies posts an aura's check for each cube that it watches. This drops most
 * repeats, so that there is less to sort. */
static size_t drop_repeats(gk_deferred_check *checks, size_t count, uint32_t *last_at) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t *at = &last_at[checks[i].index % (uint32_t)count];
        if (*at && checks[*at - 1].index == checks[i].index &&
            checks[*at - 1].kind == checks[i].kind)
            continue;
        checks[kept++] = checks[i];
        *at = (uint32_t)kept;
    }
    return kept;
}

/* Those that they post in turn wait for the next round. */
static GK_NOINLINE void do_deferred_checks(gk_world *world) {
    size_t count = world->used.deferred_checks;
    if (count == 1) {
        world->used.deferred_checks = 0;
        do_deferred_check(world, world->deferred_checks.items[0]);
        gk_settle_values(world);
        return;
    }
    if (count > 16)
        count =
            drop_repeats(world->deferred_checks.items, count, GK_SCRATCH(world, uint32_t, count));
    sorted_check *sorted = GK_SCRATCH(world, sorted_check, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = place_check(world, world->deferred_checks.items[i]);
    world->used.deferred_checks = 0;
    GK_SORT(world, sorted, count, check_before, &world->names);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && !check_before(&world->names, &sorted[i - 1], &sorted[i]))
            continue;
        do_deferred_check(world, sorted[i].deferred);
        gk_settle_values(world);
    }
}

GK_HOT void gk_settle(gk_world *world) {
    gk_settle_values(world);
    while (world->used.deferred_checks)
        do_deferred_checks(world);
}

/* Only going round it shows a cycle, and that cancels casts and ends effects, so it is undone. */
void gk_settle_loaded(gk_world *world) {
    gk_settle_values(world);
    gk_mark mark = gk_mark_here(world);
    gk_deferred_check *deferred_checks = GK_SCRATCH(world, gk_deferred_check, mark.deferred_checks);
    for (size_t i = 0; i < mark.deferred_checks; i++)
        deferred_checks[i] = world->deferred_checks.items[i];
    gk_settle(world);
    gk_indexes restless = gk_effects_in_cycles(world);
    if (restless.count == 0)
        return;
    gk_rewind(world, &mark);
    for (size_t i = 0; i < mark.deferred_checks; i++)
        world->deferred_checks.items[i] = deferred_checks[i];
    gk_hold_effects_still(world, restless);
    gk_settle(world);
}

void gk_settle_in_batch(gk_world *world, size_t first_change) {
    do {
        gk_settle(world);
        gk_finish_new_pools(world, first_change);
    } while (world->used.dirty || world->used.deferred_checks);
    gk_establish_new_attributes(world, first_change);
}

/* A change that came through a dependency must not overwrite what the host did to a field. */
static void poll_changed_fields(gk_world *world) {
    for (size_t i = 0; i < world->used.changes; i++) {
        const gk_attribute_record *record =
            gk_attribute_at(world, world->changes.items[i].attribute);
        if (record->extra && !gk_entity_at(world, record->entity)->ended)
            gk_poll_field(world, world->changes.items[i].attribute);
    }
}

static GK_NOINLINE void finish_changes(gk_world *world) {
    poll_changed_fields(world);
    do {
        gk_settle(world);
        gk_finish_pools(world);
    } while (world->used.dirty || world->used.deferred_checks);
}

void gk_settle_and_report(gk_world *world) {
    gk_settle(world);
    size_t fitted = 0;
    while (fitted < world->used.changes && world->changes.items[fitted].fitted)
        fitted++;
    if (fitted < world->used.changes)
        finish_changes(world);
    gk_note_causes(world);
    if (world->used.changes || world->used.tag_changes)
        gk_report_changes(world);
}
