/* The formula for the quick routes: one stage of adds, percents and multipliers on a number. */
#include "drivers/shortcut_parts.h"

typedef struct quick_stage {
    unsigned seen;
    double add, percent, multiply;
} quick_stage;

GK_INLINE void add_to_quick_stage(quick_stage *stage, unsigned op, double operand) {
    stage->seen |= 1U << op;
    if (op == GK_ADD)
        stage->add += operand;
    else if (op == GK_PERCENT)
        stage->percent += operand;
    else
        stage->multiply *= operand;
}

static bool fold_quickly(const gk_world *world, const gk_quick_write *write, gk_index without,
                         const gk_term *with, double *value) {
    quick_stage stage = {0, 0, 0, 1};
    for (gk_index at = write->record->modifiers; at; at = gk_modifier_at(world, at)->link.next) {
        const gk_modifier_record *modifier = gk_modifier_at(world, at);
        if (modifier->flags & GK_MODIFIER_FANCY)
            return false;
        if (at != without && !(modifier->flags & (GK_MODIFIER_INHIBITED | GK_MODIFIER_OFF)))
            add_to_quick_stage(&stage, modifier->op, modifier->value.number);
    }
    if (with)
        add_to_quick_stage(&stage, with->op, gk_to_number(with->amount.constant));
    *value += stage.add;
    if (stage.seen & 1U << GK_PERCENT)
        *value = *value * (100 + stage.percent) / 100;
    *value = *value * stage.multiply + 0.0;
    return stage.seen < 1U << GK_OVERRIDE && isfinite(*value);
}

bool gk_close_modified_write(gk_world *world, gk_quick_write *write, gk_index without,
                             const gk_term *with) {
    const gk_attribute_rule *rule = write->rule;
    gk_value value = gk_cell_value(world, rule->type, write->base);
    bool bounded = (rule->min.attribute | rule->max.attribute) ||
                   (rule->min.value.type | rule->max.value.type);
    gk_bounds bounds = {rule->min.value, rule->max.value};
    if (rule->min.attribute | rule->max.attribute)
        bounds = gk_bounds_of(world, write->record->entity, rule);
    if (rule->type == GK_NUMBER)
        value.as.number += 0.0;
    if (rule->pool && bounded)
        value = gk_clamp(value, &bounds);
    write->base.integer = value.as.integer;
    if ((write->record->modifiers || with) &&
        (rule->type != GK_NUMBER || !fold_quickly(world, write, without, with, &value.as.number)))
        return false;
    write->value.integer = (bounded ? gk_clamp(value, &bounds) : value).as.integer;
    return true;
}
