#include "gameplay/uses.h"

#include "gameplay/effect.h"
#include "gameplay/reactive.h"
#include "gameplay/tick.h"
#include "state/depend.h"
#include "state/list.h"
#include "state/pool.h"
#include "state/shares.h"
#include "values/magnitude.h"
#include "values/next_cast.h"

uint32_t gk_use_count(gk_world *world, gk_index effect) {
    const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
    gk_place place = {effect, rule->label.title, "uses"};
    double count = gk_to_number(gk_magnitude_number(world, &rule->uses.count, &place));
    return count < 1 ? 0 : count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

static void leave_uses(gk_world *world, gk_index effect, uint32_t left) {
    gk_edit_extra_of(world, effect)->uses = left;
    gk_effect_signal(world, effect);
    if (left == 0)
        gk_effect_spend(world, effect);
}

void gk_renew_uses(gk_world *world, gk_index effect, uint32_t count) {
    uint32_t left = gk_extra_of(world, effect)->uses;
    if (gk_effect_at(world, effect)->flags & GK_EFFECT_ON)
        leave_uses(world, effect, count > left ? count : left);
}

/* The effects that one change uses, perhaps with repeats. */
typedef struct used_effects {
    gk_index *items;
    size_t count, capacity;
} used_effects;

static void note_if_used(gk_world *world, used_effects *used, gk_index effect, gk_use_kind on,
                         bool of_source, gk_tags tags) {
    const gk_linked_uses *uses = &gk_rule_of_effect(world, effect)->uses;
    if (uses->on != on || uses->of_source != of_source || !gk_extra_of(world, effect)->uses ||
        !(gk_effect_at(world, effect)->flags & GK_EFFECT_ACTIVE) ||
        (uses->context && !gk_query_matches_tags(&world->names, uses->context, tags)))
        return;
    if (used->count == used->capacity) {
        gk_index *items = GK_SCRATCH(world, gk_index, used->capacity = used->capacity * 2 + 4);
        if (used->count)
            memcpy(items, used->items, used->count * sizeof *items);
        used->items = items;
    }
    used->items[used->count++] = effect;
}

static void find_used(gk_world *world, used_effects *used, gk_index entity, gk_use_kind on,
                      gk_tags tags, gk_index blocker) {
    GK_EACH_REACTIVE (world, effect, entity)
        if (!blocker || effect == blocker)
            note_if_used(world, used, effect, on, false, tags);
    GK_EACH (world, GK_EDGES, edge, gk_dependents(world, entity, GK_SIGNAL_PART, GK_PART_COUNTED))
        note_if_used(world, used, GK_KEY_LOW(gk_edge_at(world, edge)->node), on, true, tags);
}

static bool is_older_effect(const void *world, const void *a, const void *b) {
    return gk_effect_at((const gk_world *)world, *(const gk_index *)a)->serial <
           gk_effect_at((const gk_world *)world, *(const gk_index *)b)->serial;
}

static void spend_one_of_each(gk_world *world, used_effects *used, gk_index except,
                              uint64_t serial) {
    GK_SORT(world, used->items, used->count, is_older_effect, world);
    for (size_t i = 0; i < used->count; i++) {
        gk_index effect = used->items[i];
        if (effect != except && gk_effect_at(world, effect)->serial <= serial &&
            (i == 0 || effect != used->items[i - 1]))
            leave_uses(world, effect, gk_extra_of(world, effect)->uses - 1);
    }
}

GK_NOINLINE void gk_spend_uses_on_hits(gk_world *world, gk_index effect, size_t first_hit,
                                       uint64_t serial) {
    used_effects used = {NULL, 0, 0};
    effect = gk_whole_of(world, effect);
    for (size_t i = first_hit; i < world->used.hits; i++) {
        const gk_landed_hit *landed = &world->hits.items[i];
        const gk_hit *hit = &landed->hit;
        if (!landed->counted || !landed->harms || landed->passed_on ||
            gk_whole_of(world, hit->effect.slot) != effect)
            continue;
        if (hit->source.slot && hit->source.slot != hit->target.slot)
            find_used(world, &used, hit->source.slot, GK_USE_DEALT, hit->tags, 0);
        if (landed->principal)
            find_used(world, &used, landed->principal, GK_USE_DEALT, hit->tags, 0);
        find_used(world, &used, hit->target.slot, GK_USE_TAKEN, hit->tags, 0);
    }
    spend_one_of_each(world, &used, effect, serial);
}

GK_NOINLINE void gk_spend_uses(gk_world *world, gk_index entity, gk_use_kind on, gk_tags tags,
                               gk_index blocker) {
    used_effects used = {NULL, 0, 0};
    find_used(world, &used, entity, on, tags, blocker);
    spend_one_of_each(world, &used, 0, UINT64_MAX);
}

GK_NOINLINE void gk_spend_uses_on_cast(gk_world *world, const gk_activation *activation) {
    used_effects used = {NULL, 0, 0};
    size_t in_time = 0;
    find_used(world, &used, activation->owner, GK_USE_ACTIVATED, activation->rule->tags, 0);
    for (size_t i = 0; i < used.count; i++)
        if (!gk_is_for_later_cast(world, used.items[i], activation->rule, activation->progress))
            used.items[in_time++] = used.items[i];
    used.count = in_time;
    spend_one_of_each(world, &used, 0, UINT64_MAX);
}

size_t gk_count_event(gk_world *world, gk_index entity, gk_name tag) {
    gk_indexes ticking = {GK_SCRATCH(world, gk_index, gk_count_reactive(world, entity)), 0};
    uint64_t serial = world->store.totals.last_serial;
    GK_EACH_REACTIVE (world, effect, entity)
        if (gk_names_within(&world->names, tag, gk_rule_of_effect(world, effect)->tick_on))
            ticking.items[ticking.count++] = effect;
    for (size_t i = 0; i < ticking.count; i++)
        if (gk_effect_at(world, ticking.items[i])->flags & GK_EFFECT_ACTIVE)
            gk_tick_or_skip(world, ticking.items[i]);
    used_effects used = {NULL, 0, 0};
    gk_tags tags = {&tag, 1};
    size_t first = world->used.ended;
    find_used(world, &used, entity, GK_USE_EVENT, tags, 0);
    spend_one_of_each(world, &used, 0, serial);
    return first;
}
