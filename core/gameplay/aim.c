#include "gameplay/aim.h"

#include "gameplay/application.h"
#include "state/body.h"
#include "values/area.h"
#include "values/effect_origin.h"
#include "values/recompute.h"

bool gk_aim_at_point(gk_world *world, gk_activation *activation) {
    if (!activation->has_point && activation->target)
        activation->has_point = gk_locate(world, activation->target, &activation->point);
    if (activation->has_point)
        activation->target = 0;
    return activation->has_point;
}

double gk_gap_to_aim(gk_world *world, const gk_activation *activation) {
    gk_index target = activation->target == activation->owner ? 0 : activation->target;
    gk_point from, to = activation->point;
    if (!target && !activation->has_point)
        return 0;
    bool has_start = gk_locate(world, activation->owner, &from);
    bool has_end = !target || gk_locate(world, target, &to);
    if (!has_start || !has_end)
        return has_start || has_end ? GK_FOREVER : 0;
    return gk_greater(0, gk_distance_between(from, to) -
                             gk_body_of(world, activation->owner)->radius -
                             gk_body_of(world, target)->radius);
}

static bool area_is_computed(const gk_linked_area *area) {
    for (size_t i = 0; i < GK_AREA_AMOUNTS; i++)
        if (area->amounts[i].kind > GK_MAGNITUDE_CONSTANT)
            return true;
    return false;
}

/* False if no effect of its could ask, or the area starts from its owner. */
static bool middle_for_effects(gk_world *world, const gk_activation *activation, gk_point *middle) {
    const gk_ability_rule *rule = activation->rule;
    bool is_asked = false;
    for (size_t i = 0; i < rule->applies.count; i++)
        is_asked |= gk_effect_named(world, rule->applies.items[i].effect)->has_function;
    if (!is_asked || rule->area->form == GK_REGION_CONE || rule->area->form == GK_REGION_LINE)
        return false;
    *middle = activation->point;
    return activation->target ? gk_locate(world, activation->target, middle)
                              : activation->has_point;
}

void gk_apply_in_area(gk_world *world, gk_activation *activation) {
    const gk_ability_rule *rule = activation->rule;
    gk_settle_values(world);
    gk_aimed_area aimed = {
        rule->area,
        activation->owner,
        activation->target,
        activation->has_point ? &activation->point : NULL,
        area_is_computed(rule->area)
            ? gk_with_kept_modifiers(world, activation, gk_activation_stand_in(world, activation))
            : 0,
        rule->label.title,
        false};
    gk_indexes found = gk_find_in_area(world, &aimed);
    gk_point middle;
    bool has_middle = middle_for_effects(world, activation, &middle);
    for (size_t i = 0; i < found.count; i++) {
        gk_apply_args args = gk_activation_apply_args(world, activation, 0, found.items[i]);
        if (has_middle)
            args.snapshots = gk_with_origin(world, args.snapshots, middle);
        gk_apply_each(world, args, rule->applies);
    }
}
