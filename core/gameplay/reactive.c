#include "gameplay/reactive.h"

#include "state/pool.h"

void gk_list_reactive(gk_world *world, gk_index effect, bool active) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    gk_effect_extra *extra = gk_edit_extra_of(world, effect);
    gk_index older = 0;
    GK_EACH_REACTIVE (world, other, record->target) {
        if (gk_effect_at(world, other)->serial >= record->serial)
            break;
        older = other;
    }
    gk_index *place = older ? &gk_edit_extra_of(world, older)->next_reactive
                            : &gk_edit_entity(world, record->target)->reactive;
    gk_index newer = active ? *place : extra->next_reactive;
    *place = active ? effect : newer;
    extra->next_reactive = active ? newer : 0;
}

size_t gk_count_reactive(const gk_world *world, gk_index entity) {
    size_t count = 0;
    GK_EACH_REACTIVE (world, effect, entity)
        count++;
    return count;
}

gk_indexes gk_effects_reacting_to_hit(gk_world *world, gk_index source, gk_index principal,
                                      gk_index target, uint32_t *dealers) {
    gk_indexes list = {GK_SCRATCH(world, gk_index,
                                  gk_count_reactive(world, source) +
                                      gk_count_reactive(world, principal) +
                                      gk_count_reactive(world, target)),
                       0};
    GK_EACH_REACTIVE (world, effect, source)
        if (gk_rule_of_effect(world, effect)->on_dealt.fn)
            list.items[list.count++] = effect;
    GK_EACH_REACTIVE (world, effect, principal)
        if (gk_rule_of_effect(world, effect)->on_dealt.fn)
            list.items[list.count++] = effect;
    *dealers = (uint32_t)list.count;
    GK_EACH_REACTIVE (world, effect, target)
        if (gk_rule_of_effect(world, effect)->on_taken.fn)
            list.items[list.count++] = effect;
    return list;
}
