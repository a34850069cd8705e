/* An entity's active effects with an interceptor, immunity, blocks, on_dealt or on_event. They have
 * a list of their own, so that a hit or an event does not walk every effect. */
#ifndef GK_GAMEPLAY_REACTIVE_H
#define GK_GAMEPLAY_REACTIVE_H

#include "state/world.h"

/* Oldest first. */
#define GK_EACH_REACTIVE(world, effect, entity)                                                    \
    for (gk_index effect = gk_entity_at(world, entity)->reactive; effect;                          \
         (effect) = gk_extra_of(world, effect)->next_reactive)

static inline bool gk_is_reactive(const gk_effect_rule *rule) {
    return rule->intercept.count || rule->intercept_gain.count || rule->intercept_dealt.count ||
           rule->absorb.attribute || rule->immunity.count || rule->blocks || rule->on_dealt.fn ||
           rule->on_taken.fn || rule->on_event.count || rule->uses.on || rule->tick_on;
}

/* As such an effect becomes active, or stops being so. */
void gk_list_reactive(gk_world *world, gk_index effect, bool active);
size_t gk_count_reactive(const gk_world *world, gk_index entity);
/* In scratch memory: the source's and then its principal's effects with an on_dealt, counted in
 * `dealers`, and then the target's with an on_taken. */
gk_indexes gk_effects_reacting_to_hit(gk_world *world, gk_index source, gk_index principal,
                                      gk_index target, uint32_t *dealers);

#endif
