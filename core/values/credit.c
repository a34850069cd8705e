#include "values/credit.h"

#include "state/entity_list.h"
#include "state/handle.h"
#include "state/params.h"
#include "state/pool.h"
#include "state/sources.h"

gk_entity gk_credit_for(gk_world *world, gk_index effect, gk_index source) {
    uint64_t id = gk_credit_id_of(world, source);
    if (!source) {
        gk_value kept = gk_params_get(world, gk_extra_of(world, effect)->captures, GK_KEPT_CREDIT);
        id = kept.type == GK_TYPE_ENTITY ? kept.as.entity : 0;
    }
    return gk_entity_handle(world, gk_roster_living(world, id));
}

gk_params gk_with_credit_of(gk_world *world, uint64_t id, gk_params values) {
    if (!id)
        return values;
    gk_param *item = GK_SCRATCH(world, gk_param, 1);
    gk_params credit = {item, 1};
    item->key = GK_KEPT_CREDIT;
    item->value = gk_id_value(id);
    return gk_params_joined(world, values, credit);
}

gk_params gk_with_credit_left(gk_world *world, gk_index effect, gk_params captures) {
    gk_index source = gk_living_entity(world, gk_effect_at(world, effect)->source);
    return captures.count < GK_MAX_PARAMS
               ? gk_params_checked(
                     world, gk_with_credit_of(world, gk_body_of(world, source)->credit, captures))
               : captures;
}

void gk_leave_credit(gk_world *world, gk_index entity) {
    gk_indexes effects = gk_effects_from(world, gk_entity_at(world, entity)->id);
    gk_value credit = gk_id_value(gk_body_of(world, entity)->credit);
    for (size_t i = 0; i < effects.count; i++) {
        gk_blob captures = gk_extra_of(world, effects.items[i])->captures;
        /* Nothing may stop a destruction. */
        if (gk_params_list(world, captures).count == GK_MAX_PARAMS)
            continue;
        captures = gk_params_set(world, captures, GK_KEPT_CREDIT, credit);
        gk_edit_extra_of(world, effects.items[i])->captures = captures;
    }
}
