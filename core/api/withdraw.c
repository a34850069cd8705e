/* Taking out what has been exported. */
#include "runtime/withdraw.h"
#include "api/arguments.h"

gk_status gk_withdraw(gk_world *world, gk_entity entity) {
    GK_INPUT(withdraw, entity);
    GK_BEGIN(world, GK_TO_CHANGE, "withdraw");
    gk_index index = gk_readable_entity(world, entity);
    world->mode.must_succeed = true;
    gk_withdraw_record(world, index);
    return GK_END(world, GK_OK);
}

gk_status gk_withdraw_group(gk_world *world, gk_entities group) {
    GK_INPUT(withdraw_group, group);
    GK_BEGIN(world, GK_TO_CHANGE, "withdraw");
    gk_need_items(world, group.items, group.count);
    gk_indexes living = {GK_SCRATCH(world, gk_index, group.count), 0};
    /* A missile may have landed while its group was on the way. */
    for (size_t i = 0; i < group.count; i++)
        if (gk_living_entity(world, group.items[i]))
            living.items[living.count++] = group.items[i].slot;
    world->mode.must_succeed = true;
    gk_withdraw_whole(world, living);
    return GK_END(world, GK_OK);
}
