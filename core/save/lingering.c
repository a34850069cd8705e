#include "save/lingering.h"

#include "gameplay/hold.h"
#include "state/body.h"
#include "state/handle.h"
#include "state/list.h"
#include "state/shares.h"

/* Those on the arrivals, or else those on the rest, by their holders' ids. */
static gk_indexes auras_that_linger(gk_world *world, uint64_t first_id, bool arrived) {
    gk_indexes auras = {GK_SCRATCH(world, gk_index, world->store.pools[GK_EFFECTS].count), 0};
    GK_EACH (world, GK_ENTITIES, holder, world->store.totals.entities) {
        if ((gk_entity_at(world, holder)->id >= first_id) != arrived)
            continue;
        GK_EACH (world, GK_EFFECTS, effect, gk_entity_at(world, holder)->effects)
            if (gk_rule_of_effect(world, effect)->aura_linger && !gk_is_share(world, effect))
                auras.items[auras.count++] = effect;
    }
    return auras;
}

static bool could_have_held(const gk_world *world, gk_index aura, gk_index effect) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    gk_index holder = gk_effect_at(world, aura)->target;
    const gk_body_record *body = gk_body_of(world, holder);
    return gk_rule_of_effect(world, aura)->aura_effect == record->name &&
           record->source_id == (body->missile ? body->owner : gk_entity_at(world, holder)->id);
}

/* False if it has a hold on that target already. */
static bool hold_lingering(gk_world *world, gk_index aura, gk_index effect) {
    uint64_t target = gk_entity_at(world, gk_effect_at(world, effect)->target)->id;
    gk_index successor = 0;
    GK_EACH (world, GK_HOLDS, other, gk_extra_of(world, aura)->holds) {
        gk_index held = gk_living_effect(world, gk_hold_at(world, other)->effect);
        uint64_t id = gk_entity_at(world, gk_effect_at(world, held)->target)->id;
        if (id == target)
            return false;
        if (id > target) {
            successor = other;
            break;
        }
    }
    gk_claim claim = {0, aura, 0, 0, {NULL, 0}};
    gk_index hold = gk_hold_rebuild(world, effect, &claim, 0);
    gk_list_insert(world, GK_HOLDS, &gk_edit_extra_of(world, aura)->holds, hold, successor);
    gk_note_change(world, gk_effect_at(world, aura)->target);
    return true;
}

static void find_aura_again(gk_world *world, gk_index effect, gk_indexes auras) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    if (!(record->flags & GK_EFFECT_HELD) || !record->expiry || gk_extra_of(world, effect)->claims)
        return;
    for (size_t i = 0; i < auras.count; i++)
        if (could_have_held(world, auras.items[i], effect) &&
            hold_lingering(world, auras.items[i], effect))
            return;
}

void gk_resume_lingering(gk_world *world, uint64_t first_id) {
    gk_indexes arrived = auras_that_linger(world, first_id, true);
    gk_indexes stayed = auras_that_linger(world, first_id, false);
    if (!arrived.count && !stayed.count)
        return;
    GK_EACH (world, GK_ENTITIES, target, world->store.totals.entities)
        GK_EACH (world, GK_EFFECTS, effect, gk_entity_at(world, target)->effects)
            find_aura_again(world, effect,
                            gk_entity_at(world, target)->id >= first_id ? stayed : arrived);
}
