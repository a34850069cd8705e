#include "values/formula.h"

#include "state/hook.h"
#include "state/list.h"
#include "values/magnitude.h"
#include "values/modifier.h"

GK_NOINLINE gk_hook gk_calculator_of(const gk_world *world, gk_index attribute) {
    const gk_attribute_record *record = gk_attribute_at(world, attribute);
    const gk_archetype_rule *archetype =
        gk_archetype_named(world, gk_entity_at(world, record->entity)->archetype);
    gk_hook hook = {NULL, NULL};
    if (archetype)
        hook = gk_hook_for(archetype->calculate, record->name);
    return hook.fn ? hook : gk_attribute_named(world, record->name)->calculate;
}

gk_status gk_derive(gk_world *world, gk_index attribute, gk_tags context, gk_value *base) {
    const gk_attribute_rule *rule = gk_rule_of_attribute(world, attribute);
    if (rule->derive.fn) {
        gk_call call;
        gk_call_init(&call, GK_CALL_DERIVE,
                     gk_entity_handle(world, gk_attribute_at(world, attribute)->entity));
        call.name = rule->label.name;
        bool good =
            gk_run_hook_in(world, context, rule->derive, &call, rule->label.title, "derive") &&
            gk_fit_result(world, &call, rule->label.title, "derive", rule->type, rule->round);
        *base = call.result;
        return good ? GK_OK : GK_REFUSED_ERROR;
    }
    *base = gk_scale_and_offset(*base, rule->derive_scale, rule->derive_offset);
    gk_status status = gk_convert(base, rule->type, rule->round);
    if (status != GK_OK)
        gk_set_error(&world->context, status, "%s: derive: %s", rule->label.title,
                     gk_status_text(status));
    return status;
}

GK_HOT size_t gk_gather_stage(gk_contribution_list list, size_t at, gk_stage *stage) {
    gk_stage_begin(stage);
    for (int32_t number = list.items[at].stage; at < list.count && list.items[at].stage == number;
         at++)
        if (list.items[at].standing == GK_STANDING_COUNTS)
            gk_stage_add(stage, list.items[at].op, list.items[at].value, list.items[at].priority);
    return at;
}

GK_NOINLINE bool gk_run_stages(gk_contribution_list list, gk_value *value, gk_stage_result *results,
                               size_t *result_count) {
    for (size_t at = 0; at < list.count;) {
        int32_t number = list.items[at].stage;
        gk_stage stage;
        at = gk_gather_stage(list, at, &stage);
        if (!gk_stage_run(&stage, value))
            return false;
        if (results && stage.seen) {
            gk_stage_result result = {number, *value};
            results[(*result_count)++] = result;
        }
    }
    return true;
}

static GK_NOINLINE gk_status run_calculator(gk_world *world, gk_hook hook, gk_index attribute,
                                            gk_tags context, int32_t last_stage, gk_value *value) {
    const gk_attribute_record *record = gk_attribute_at(world, attribute);
    const gk_attribute_rule *rule = gk_attribute_named(world, record->name);
    gk_contribution_list all = gk_contributions_of(world, attribute, context);
    gk_contribution_list counting = {all.items, 0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].standing == GK_STANDING_COUNTS && all.items[i].stage <= last_stage)
            counting.items[counting.count++] = all.items[i];
    gk_sort_by_priority(world, counting);
    gk_call call;
    gk_call_init(&call, GK_CALL_CALCULATE, gk_entity_handle(world, record->entity));
    call.name = record->name;
    call.value = *value;
    call.contributions.items = counting.items;
    call.contributions.count = counting.count;
    if (!gk_run_hook_in(world, context, hook, &call, rule->label.title, "calculate") ||
        !gk_fit_result(world, &call, rule->label.title, "calculate", rule->type, rule->round))
        return GK_ERROR_HOOK;
    *value = call.result;
    return GK_OK;
}

/* The list is taken back at once, or a handler's many changes would each leave one behind. */
static GK_NOINLINE bool run_in_stages(gk_world *world, gk_index attribute, gk_tags context,
                                      int32_t last_stage, gk_value *value) {
    gk_scratch before = world->scratch;
    gk_contribution_list list = gk_amounts_of(world, attribute, context);
    while (list.count && list.items[list.count - 1].stage > last_stage)
        list.count--;
    bool fits = gk_run_stages(list, value, NULL, NULL);
    world->scratch.current = before.current;
    world->scratch.used = before.used;
    return fits;
}

/* One stage straight from the records, unless one of them has a stage, a group or a context. */
GK_INLINE bool run_modifiers(gk_world *world, gk_index attribute, gk_tags context,
                             gk_value *value) {
    gk_stage stage;
    gk_stage_begin(&stage);
    for (gk_index modifier = gk_attribute_at(world, attribute)->modifiers; modifier;) {
        const gk_modifier_record *record = gk_modifier_at(world, modifier);
        if (record->flags & GK_MODIFIER_NEEDS_STAGES)
            return run_in_stages(world, attribute, context, INT32_MAX, value);
        if (!(record->flags & (GK_MODIFIER_INHIBITED | GK_MODIFIER_OFF)))
            gk_stage_add(&stage, (gk_op)record->op, gk_modifier_value(world, modifier),
                         record->op == GK_OP_OVERRIDE ? gk_facts_of(world, modifier).priority : 0);
        modifier = record->link.next;
    }
    return gk_stage_run(&stage, value);
}

GK_HOT gk_status gk_fold(gk_world *world, gk_index attribute, gk_tags context, gk_value *value) {
    const gk_attribute_record *record = gk_attribute_at(world, attribute);
    if (!(record->flags & GK_ATTRIBUTE_PLAIN)) {
        gk_hook calculator = gk_calculator_of(world, attribute);
        if (calculator.fn)
            return run_calculator(world, calculator, attribute, context, INT32_MAX, value);
    }
    const gk_attribute_rule *rule = gk_attribute_named(world, record->name);
    if (!record->modifiers || rule->pool)
        return GK_OK;
    gk_status status = run_modifiers(world, attribute, context, value)
                           ? gk_convert(value, rule->type, rule->round)
                           : GK_ERROR_OVERFLOW;
    if (status != GK_OK)
        gk_set_error(&world->context, status, "%s: with its modifiers, %s", rule->label.title,
                     gk_status_text(status));
    return status;
}

gk_status gk_fold_up_to(gk_world *world, gk_index attribute, gk_tags context, int32_t last_stage,
                        gk_value *value) {
    gk_hook calculator = gk_calculator_of(world, attribute);
    if (calculator.fn)
        return run_calculator(world, calculator, attribute, context, last_stage, value);
    return run_in_stages(world, attribute, context, last_stage, value) ? GK_OK : GK_ERROR_OVERFLOW;
}
