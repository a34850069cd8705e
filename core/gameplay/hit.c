#include "gameplay/hit.h"

#include "gameplay/intercept.h"
#include "gameplay/reactive.h"
#include "state/hook.h"
#include "state/params.h"
#include "state/queue.h"
#include "values/attribute.h"

static gk_hit describe_hit(gk_world *world, gk_index effect, const gk_blow *blow) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    const gk_attribute_record *attribute = gk_attribute_at(world, blow->attribute);
    gk_hit hit;
    hit.attribute = attribute->name;
    hit.effect_name = record->name;
    hit.ability = gk_extra_of(world, effect)->ability;
    hit.amount = blow->amount;
    hit.source = gk_entity_handle(world, gk_living_entity(world, record->source));
    hit.target = gk_entity_handle(world, attribute->entity);
    hit.effect = gk_effect_handle(world, effect);
    hit.params = gk_params_list(world, gk_extra_of(world, effect)->params);
    if (hit.params.count)
        hit.params = gk_scratch_params(&world->context, &world->scratch, hit.params);
    hit.tags = gk_effect_tags(world, effect, true);
    return hit;
}

void gk_land(gk_world *world, gk_index effect, gk_blow blow) {
    gk_landed_hit landed = {
        describe_hit(world, effect, &blow), blow.attribute, 0, gk_nil(), {NULL, 0}};
    gk_hit *hit = &landed.hit;
    bool numeric = gk_is_numeric(blow.amount.type);
    if (numeric && gk_entity_at(world, hit->target.slot)->reactive &&
        gk_to_number(blow.amount) != 0)
        hit->amount = gk_intercept(world, *hit);
    if (blow.base.type == GK_TYPE_NIL || !gk_values_equal(hit->amount, blow.amount))
        blow.base = gk_base_plus(world, blow.attribute, hit->amount);
    if (numeric)
        landed.base_before = gk_stored_base(world, blow.attribute);
    gk_value written = gk_write_base(world, blow.attribute, blow.base);
    if (!numeric)
        hit->amount = gk_scratch_value(&world->context, &world->scratch, written);
    else if (!gk_values_equal(written, blow.base))
        (void)gk_difference(written, landed.base_before, &hit->amount);
    if (hit->source.slot != hit->target.slot && gk_entity_at(world, hit->source.slot)->reactive)
        landed.dealers = gk_reacting_effects(world, hit->source.slot, true);
    *GK_ADD_TO(world, hits) = landed;
    if (gk_attribute_named(world, hit->attribute)->meta)
        world->changes.items[world->changes.count - 1].last_hit = (uint32_t)world->hits.count;
    if (landed.dealers.count || gk_is_heard(world, GK_ON_HIT))
        gk_post(world, GK_ON_HIT, hit->target.slot, hit->attribute)->hit =
            (uint32_t)world->hits.count;
}
