/* Cloning an entity. */
#include "runtime/clone.h"
#include "api/arguments.h"
#include "state/entity_list.h"
#include "state/missile.h"
#include "state/undo.h"
#include "values/bound_field.h"
#include "values/credit.h"
#include "values/recompute.h"

static gk_status clone_entity(gk_world *world, gk_entity entity, const gk_clone_options *options,
                              gk_entity *clone) {
    GK_BEGIN(world, GK_TO_CHANGE, "clone");
    gk_index original = gk_need_entity(world, entity);
    const gk_filter *filter = options ? options->effects : NULL;
    gk_linked_filter effects = gk_need_filter(world, filter);
    if (gk_missile_of(world, original))
        GK_RAISE(world, GK_ERROR_ARGUMENT, "a missile cannot be cloned; launch another from it");
    /* A mirror cannot tell what it would leave out. */
    if (gk_is_withheld(world, original, GK_VISIBLE_TO_OWNER))
        gk_raise_withheld(world);
    gk_poll_fields(world, original);
    gk_settle_values(world);
    gk_index owner = options && options->owner.stamp ? gk_need_entity(world, options->owner) : 0;
    uint64_t credit = owner ? gk_credit_id_of(world, owner) : gk_body_of(world, original)->credit;
    gk_index index = gk_list_next_entity(world, gk_entity_at(world, original)->archetype,
                                         options ? options->name : NULL, credit);
    *clone = gk_entity_handle(world, index);
    gk_give_clone_origin(world, index, original, owner, options ? options->duration : gk_nil());
    gk_outfit_clone(world, index, original, filter ? &effects : NULL);
    return GK_END(world, GK_OK);
}

gk_status gk_clone(gk_world *world, gk_entity entity, const gk_clone_options *options,
                   gk_entity *clone) {
    GK_INPUT(clone, entity, options, clone);
    gk_entity unwanted;
    gk_status status = clone_entity(world, entity, options, clone ? clone : &unwanted);
    if (status != GK_OK)
        GK_GIVE(clone, gk_entity_handle(world, 0));
    return status;
}
