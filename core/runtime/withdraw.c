#include "runtime/withdraw.h"

#include "gameplay/cast.h"
#include "gameplay/effect.h"
#include "gameplay/passive.h"
#include "runtime/entity.h"
#include "state/list.h"

void gk_withdraw_whole(gk_world *world, gk_indexes entities) {
    uint32_t first = world->used.queue;
    for (size_t i = 0; i < entities.count; i++)
        if (!gk_entity_at(world, entities.items[i])->ended)
            gk_end_entity(world, entities.items[i], GK_END_DESTROYED);
    /* What they have let go of on others keeps its handler. */
    for (uint32_t place = first; place < world->used.queue; place++) {
        gk_queued *queued = &world->queue.items[place];
        if (!gk_entity_at(world, queued->entity.slot)->ended)
            continue;
        GK_ZERO(queued->hook);
        if (queued->kind == GK_ON_DESTROYED || queued->kind == GK_ON_ABILITY_ENDED)
            queued->value = gk_boolean(true);
    }
}

static gk_index held_by_another(const gk_world *world, gk_index entity) {
    GK_EACH (world, GK_EFFECTS, effect, gk_entity_at(world, entity)->effects) {
        const gk_effect_record *record = gk_effect_at(world, effect);
        if (record->flags & GK_EFFECT_HELD && gk_entity_index(world, record->source) != entity)
            return effect;
    }
    return 0;
}

void gk_withdraw_record(gk_world *world, gk_index entity) {
    gk_indexes one = {&entity, 1};
    /* Passives return at the import. */
    GK_EACH_REMOVING (world, GK_CASTS, cast, gk_entity_at(world, entity)->casts)
        if (!gk_is_passive_cast(world, cast))
            gk_end_cast(world, cast, GK_END_CANCELLED);
    for (gk_index effect; (effect = held_by_another(world, entity)) != 0;)
        gk_effect_end(world, effect, GK_END_DESTROYED);
    gk_withdraw_whole(world, one);
}
