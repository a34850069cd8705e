/* The quick route for ticks that add a constant.
 *
 * Neighbours in a run that share a period stay in order when each moves on by it, so a whole
 * stretch of them is ticked in place and then moved to the end of a run in one step. */
#include "drivers/shortcut_parts.h"

/* NULL if this effect's ticks cannot take the quick route. */
static const gk_effect_rule *flat_rule_of(const gk_world *world, gk_name name) {
    const gk_effect_rule *rule = gk_effect_named(world, name);
    bool cued = rule->cues.count && world->listeners.heard & GK_HEARD(GK_ON_CUE);
    return rule->flat_tick.attribute && !cued ? rule : NULL;
}

GK_INLINE bool tick_quickly(gk_world *world, const gk_effect_record *effect,
                            const gk_effect_rule *rule) {
    const gk_entity_record *target = gk_entity_at(world, effect->target);
    const gk_flat_change *flat = &rule->flat_tick;
    /* The source's slot may have a new owner by now, which can only make this decline. */
    if (!(effect->flags & GK_EFFECT_ACTIVE) || !gk_is_passive(target) ||
        target->scale != GK_SCALE_ONE ||
        (effect->source.slot != effect->target &&
         !gk_is_passive(gk_entity_at(world, effect->source.slot))))
        return false;
    if (effect->stacks == 1 && gk_quickest_hit(world, target, flat, flat->number))
        return true;
    return gk_quick_hit(world, effect->target, flat,
                        rule->stacking.per_stack ? effect->stacks : 1U);
}

/* A stretch stops before the next run's first timer, its own first timer's next turn, and `end`. */
static gk_timer_record end_of_stretch(const gk_world *world, const gk_timer_record *first,
                                      gk_ticks end) {
    gk_timer_record limit = *first;
    limit.due += limit.span;
    if (limit.due > end) {
        limit.due = end;
        limit.order = UINT64_MAX;
    }
    for (uint32_t place = 2; place <= 3 && place < world->store.pools[GK_HEAP].count; place++) {
        const gk_timer_record *rival = gk_timer_at(world, *GK_RAW(world, gk_index, GK_HEAP, place));
        if (gk_timer_before(rival, &limit))
            limit = *rival;
    }
    return limit;
}

/* Returns how many it fired, and the last of them. */
static uint64_t tick_stretch(gk_world *world, gk_index first, gk_ticks end, uint64_t most,
                             gk_index *last) {
    gk_timer_record *timers = GK_RAW_TIMERS(world);
    const gk_timer_record limit = end_of_stretch(world, &timers[first], end);
    const gk_ticks span = timers[first].span;
    const gk_effect_rule *rule = NULL;
    gk_name name = 0;
    uint64_t fired = 0;
    gk_index at = first, done = 0;
    for (; fired < most; fired++) {
        gk_timer_record *timer = &timers[at];
        /* Timer 0, which ends the run, has no span. */
        if (timer->span != span || gk_timer_kind_of(timer) != GK_TIMER_TICK ||
            (fired && !gk_timer_before(timer, &limit)))
            break;
        const gk_effect_record *effect = gk_effect_at(world, timer->owner);
        if (effect->name != name)
            rule = flat_rule_of(world, name = effect->name);
        if (!rule || !tick_quickly(world, effect, rule))
            break;
        timer->deadline = timer->due += span;
        done = at;
        at = timer->next;
    }
    *last = done;
    return fired;
}

void gk_quick_ticks(gk_world *world, gk_ticks end, uint64_t *allowance) {
    if (!gk_way_is_clear(world, GK_HEARD(GK_ON_ATTRIBUTE) | GK_HEARD(GK_ON_HIT) |
                                    GK_HEARD(GK_ON_EFFECT_TICKED)))
        return;
    for (gk_index first, last; (first = gk_schedule_first(world)) != 0;) {
        const gk_timer_record *timer = gk_timer_at(world, first);
        uint64_t weight = gk_timer_weight(timer);
        if (timer->due > end)
            return;
        *allowance -= weight * tick_stretch(world, first, end,
                                            weight == 1 ? *allowance : *allowance / weight, &last);
        if (!last)
            return;
        world->store.totals.now = gk_timer_at(world, last)->due - timer->span;
        gk_schedule_move_front(world, last);
    }
}
