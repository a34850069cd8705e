/* The quick route for ticks that add a constant. */
#include "drivers/shortcut_parts.h"

GK_INLINE bool tick_quickly(gk_world *world, const gk_effect_record *effect) {
    const gk_effect_rule *rule =
        (const gk_effect_rule *)(const void *)world->program.symbols.items[effect->name]
            .rules[GK_EFFECT];
    const gk_entity_record *target = gk_entity_at(world, effect->target);
    gk_value amount = rule->flat_tick.amount;
    if (!rule->flat_tick.attribute || !(effect->flags & GK_EFFECT_ACTIVE) ||
        !gk_is_passive(target) || target->scale != GK_SCALE_ONE ||
        (rule->cues.count && world->listeners.heard & GK_HEARD(GK_ON_CUE)))
        return false;
    /* The slot may have a new owner by now, which can only make this decline. */
    const gk_entity_record *source = gk_entity_at(world, effect->source.slot);
    if (!gk_is_passive(source))
        return false;
    if (effect->stacks > 1 && rule->stacking.per_stack) {
        if (gk_attribute_named(world, rule->flat_tick.attribute)->type == GK_NUMBER)
            amount = gk_number(gk_to_number(amount));
        if (!gk_times_count(amount, effect->stacks, &amount))
            return false;
    }
    return gk_quick_hit(world, effect->target, rule->flat_tick.attribute, amount);
}

void gk_quick_ticks(gk_world *world, gk_ticks end, uint64_t *allowance) {
    if (!gk_way_is_clear(world, GK_HEARD(GK_ON_ATTRIBUTE) | GK_HEARD(GK_ON_HIT) |
                                    GK_HEARD(GK_ON_EFFECT_TICKED)))
        return;
    gk_timer_record *timers = GK_RAW_TIMERS(world);
    uint64_t left = *allowance;
    for (gk_index timer; (timer = gk_schedule_first(world)) != 0;) {
        gk_timer_record *record = &timers[timer];
        uint64_t weight = gk_timer_weight(record);
        if (record->due > end || gk_timer_kind_of(record) != GK_TIMER_TICK || left < weight ||
            !tick_quickly(world, gk_effect_at(world, record->owner)))
            break;
        left -= weight;
        world->store.totals.now = record->due;
        gk_schedule_remove_first(world, timer);
        record->due = record->deadline += record->span;
        gk_schedule_add(world, timer);
    }
    *allowance = left;
}
