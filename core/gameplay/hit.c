#include "gameplay/hit.h"

#include "gameplay/emptying.h"
#include "gameplay/intercept.h"
#include "gameplay/pending_effect.h"
#include "gameplay/reactive.h"
#include "gameplay/remainder.h"
#include "gameplay/uses.h"
#include "gameplay/wait.h"
#include "state/hook.h"
#include "state/params.h"
#include "state/queue.h"
#include "values/attribute.h"
#include "values/bound_field.h"
#include "values/credit.h"

GK_INLINE void describe_hit(gk_world *world, gk_index effect, gk_index of, gk_value amount,
                            gk_hit *hit) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    const gk_attribute_record *attribute = gk_attribute_at(world, of);
    gk_params none = {NULL, 0};
    hit->attribute = attribute->name;
    hit->effect_name = record->name;
    hit->ability = record->ability;
    hit->amount = amount;
    hit->source = gk_entity_handle(world, gk_living_entity(world, record->source));
    hit->source_id = gk_source_id_of(world, effect);
    hit->credit = hit->source;
    if (GK_RARELY(!hit->source.slot || gk_body_of(world, hit->source.slot)->credit))
        hit->credit = gk_credit_for(world, effect, hit->source.slot);
    hit->target = gk_entity_handle(world, attribute->entity);
    hit->effect = gk_effect_handle(world, effect);
    hit->params =
        !record->extra
            ? none
            : gk_scratch_params(&world->context, &world->scratch,
                                gk_params_list(world, gk_extra_of(world, effect)->params));
    hit->tags = gk_effect_tags(world, effect, true);
    hit->own_tags = 0;
}

static void add_extras(gk_world *world, const gk_hit_extras *extras, gk_hit *hit) {
    hit->own_tags += (uint32_t)extras->tags.count;
    if (extras->tags.count)
        hit->tags = gk_join_tags(world, hit->tags, extras->tags);
    hit->params = gk_params_checked(
        world, gk_params_joined(world, extras->has_earlier ? extras->earlier : hit->params,
                                extras->params));
}

/* 0 too where that would make no difference: it is the target, or has nothing that could react. */
static GK_NOINLINE gk_index principal_of_hit(gk_world *world, const gk_hit *hit) {
    gk_index principal = gk_principal_of(world, hit->effect.slot, hit->source.slot);
    return principal != hit->target.slot && hit->source.slot != hit->target.slot &&
                   gk_may_spend_uses(world, principal)
               ? principal
               : 0;
}

/* For a described hit that no interceptor has seen. */
GK_INLINE void begin_hit(gk_world *world, gk_landed_hit *landed, gk_index attribute, gk_value raw,
                         bool passed_on) {
    gk_hit *hit = &landed->hit;
    gk_value zero = {raw.type == GK_TYPE_NUMBER ? GK_TYPE_NUMBER : GK_TYPE_INTEGER, 0, {0}};
    gk_index dealer = passed_on || hit->source.slot == hit->target.slot ? 0 : hit->source.slot;
    hit->raw = raw;
    hit->absorbed = hit->overkill = zero;
    hit->emptied = false;
    landed->attribute = attribute;
    landed->passed_on = passed_on;
    landed->reacting.count = landed->awaiting.count = 0;
    landed->principal = 0;
    if (GK_RARELY(!hit->source.slot || hit->credit.slot != hit->source.slot) && !passed_on)
        landed->principal = principal_of_hit(world, hit);
    landed->counted = landed->principal || gk_may_spend_uses(world, dealer) ||
                      gk_may_spend_uses(world, hit->target.slot);
    if (landed->counted)
        landed->reacting = gk_effects_reacting_to_hit(world, dealer, landed->principal,
                                                      hit->target.slot, &landed->dealers);
}

/* What the base moved by, though never more than the hit's own amount nor the other way: a bound
 * that the application has brought in takes its share unheard. */
static GK_NOINLINE gk_value share_of_move(gk_value amount, gk_value from, gk_value to) {
    gk_value zero = gk_zero_of(from.type), moved;
    bool gain = gk_less(zero, amount);
    gk_bounds own = {gain ? zero : amount, gain ? amount : zero};
    return gk_difference(to, from, &moved) ? gk_clamp(moved, &own) : amount;
}

/* `wanted` is the amount that met the bounds, and hit->amount what they left of it. */
static GK_NOINLINE void note_overkill(gk_hit *hit, gk_value wanted) {
    bool loss = gk_to_number(wanted) < 0;
    (void)gk_difference(loss ? hit->amount : wanted, loss ? wanted : hit->amount, &hit->overkill);
}

/* Writes a numeric hit, and gives the hit the amount that really landed. */
static void write_hit(gk_world *world, gk_pending_hit pending, gk_landing *landing, gk_hit *hit) {
    bool pool = gk_rule_of_attribute(world, pending.attribute)->pool;
    gk_bounds bounds = {gk_nil(), gk_nil()};
    if (pool)
        bounds = gk_open_pool_hit(world, landing, pending.attribute);
    if (pending.base.type == GK_TYPE_NIL)
        pending.base = gk_base_plus(world, pending.attribute, pending.amount);
    gk_value before = gk_stored_base(world, pending.attribute);
    gk_value allowed = gk_filter_base(world, pending.attribute, pending.base);
    gk_value written = gk_store_base(world, pending.attribute, gk_clamp(allowed, &bounds));
    if (!gk_values_equal(pool ? allowed : written, pending.base))
        (void)gk_difference(pool ? allowed : written, before, &pending.amount);
    hit->amount = pending.amount;
    if (!pool)
        return;
    gk_close_pool_hit(world, landing, pending.attribute);
    /* One that is about to be filled does not move. */
    if (gk_attribute_at(world, pending.attribute)->flags & GK_ATTRIBUTE_FILLING) {
        hit->amount = gk_zero_of(written.type);
        return;
    }
    hit->emptied = bounds.min.type != GK_TYPE_NIL && gk_less(bounds.min, before) &&
                   !gk_less(bounds.min, written);
    if (gk_values_equal(written, allowed))
        return;
    hit->amount = share_of_move(pending.amount, before, written);
    note_overkill(hit, pending.amount);
}

/* For the newest of world->hits. */
GK_INLINE void announce_hit(gk_world *world, gk_landed_hit *landed, const gk_attribute_rule *rule) {
    const gk_hit *hit = &landed->hit;
    if (landed->counted && gk_is_awaited(world, hit->target.slot))
        landed->awaiting = gk_expect_hit(world, landed);
    if (landed->reacting.count || landed->awaiting.count ||
        gk_is_heard(world, GK_ON_HIT, hit->target.slot, hit->attribute))
        gk_post(world, GK_ON_HIT, hit->target.slot, hit->attribute)->hit = world->used.hits;
    if (rule->when_empty && (hit->emptied || gk_attribute_at(world, landed->attribute)->empty))
        gk_follow_emptiness(world, landed->attribute, world->used.hits);
}

static void land_described(gk_world *world, gk_landed_hit *landed, gk_pending_hit pending,
                           gk_landing *landing, const gk_detour *detour) {
    gk_hit *hit = &landed->hit;
    const gk_attribute_rule *rule = gk_rule_of_attribute(world, pending.attribute);
    double dealt = gk_to_number(pending.amount);
    if (pending.extras)
        add_extras(world, pending.extras, hit);
    begin_hit(world, landed, pending.attribute, pending.amount, detour != NULL);
    landed->harms = rule->meta ? dealt > 0 : dealt < 0;
    if (gk_is_numeric(pending.amount.type)) {
        gk_cell base = gk_attribute_at(world, pending.attribute)->base;
        if (dealt != 0)
            gk_intercept(world, landed, pending.carries, landing, detour);
        if (pending.carries && hit->amount.type == GK_TYPE_NUMBER)
            hit->amount =
                gk_carry(world, hit->effect.slot, pending.attribute, hit->amount.as.number);
        if (!gk_values_equal(hit->amount, pending.amount) ||
            base.integer != gk_attribute_at(world, pending.attribute)->base.integer)
            pending.base = gk_nil();
        pending.amount = hit->amount;
        write_hit(world, pending, landing, hit);
    } else {
        hit->raw = hit->amount =
            gk_scratch_value(&world->context, &world->scratch,
                             gk_store_base(world, pending.attribute, pending.base));
    }
    *GK_LIST_ADD(world, hits) = *landed;
    if (rule->meta)
        world->changes.items[world->used.changes - 1].last_hit = world->used.hits;
    announce_hit(world, &world->hits.items[world->used.hits - 1], rule);
}

void gk_land(gk_world *world, gk_index effect, gk_pending_hit pending, gk_landing *landing) {
    gk_landed_hit landed;
    describe_hit(world, effect, pending.attribute, pending.amount, &landed.hit);
    land_described(world, &landed, pending, landing, NULL);
}

void gk_pass_on_hit(gk_world *world, const gk_hit *first, gk_request request, gk_landing *landing,
                    const gk_detour *detour) {
    gk_index attribute = gk_attribute_of(world, request.entity, request.attribute);
    if (!attribute)
        return;
    gk_poll_field(world, attribute);
    gk_pending_hit pending = {
        attribute,
        gk_fit_attribute(world, gk_attribute_named(world, request.attribute), request.amount, true),
        gk_nil(), false, request.extras};
    gk_landed_hit landed;
    landed.hit = *first;
    landed.hit.attribute = request.attribute;
    landed.hit.amount = pending.amount;
    landed.hit.target = gk_entity_handle(world, request.entity);
    land_described(world, &landed, pending, landing, detour);
}

GK_INLINE gk_index source_slot_of(const gk_world *world, const gk_acting *acting) {
    return acting->args ? acting->args->source.slot
                        : gk_effect_at(world, acting->effect)->source.slot;
}

/* Either may run a hook that moves a bound. */
static GK_NOINLINE bool interceptors_or_conditions_wait(const gk_world *world, gk_index source,
                                                        gk_index target) {
    for (size_t i = 0; i < world->used.deferred_checks; i++)
        if (world->deferred_checks.items[i].kind == GK_CHECK_EFFECT_CONDITIONS)
            return true;
    return gk_may_intercept(world, source, target);
}

/* What is being applied has no record yet to say whom a lost source acted for. */
static GK_NOINLINE bool principal_may_react(gk_world *world, const gk_acting *acting,
                                            gk_index source) {
    return !source && acting->args
               ? acting->args->snapshots.count != 0
               : gk_may_spend_uses(world, gk_principal_of(world, acting->effect, source));
}

GK_HOT bool gk_can_land_alone(gk_world *world, const gk_acting *acting, gk_index attribute) {
    gk_index target = gk_attribute_at(world, attribute)->entity;
    gk_index source = gk_living_entity(
        world, acting->args ? acting->args->source : gk_effect_at(world, acting->effect)->source);
    if (GK_RARELY(!source || gk_body_of(world, source)->is_bare) &&
        principal_may_react(world, acting, source))
        return false;
    return gk_stands_alone(world, attribute) &&
           !((gk_entity_at(world, target)->reactive | gk_entity_at(world, source)->reactive |
              world->used.deferred_checks) &&
             interceptors_or_conditions_wait(world, source, target));
}

GK_INLINE bool anyone_reads_hit(const gk_world *world, const gk_acting *acting,
                                const gk_attribute_record *record) {
    return world->used.changes || world->used.queue || world->mode.previewing ||
           world->mode.keeps_hits || gk_may_spend_uses(world, source_slot_of(world, acting)) ||
           gk_may_spend_uses(world, record->entity) ||
           gk_is_heard(world, GK_ON_HIT, record->entity, record->name);
}

GK_INLINE bool is_at_minimum(gk_world *world, const gk_attribute_record *record,
                             const gk_attribute_rule *rule) {
    gk_value least = GK_RARELY(rule->min.attribute) ? gk_bounds_of(world, record->entity, rule).min
                                                    : rule->min.value;
    return least.as.integer == record->base.integer && least.type != GK_TYPE_NIL;
}

static GK_NOINLINE void record_lone_hit(gk_world *world, gk_acting *acting, gk_index attribute,
                                        gk_value raw, gk_value amount) {
    const gk_attribute_rule *rule = gk_rule_of_attribute(world, attribute);
    gk_index effect = gk_record_of(world, acting);
    gk_landed_hit *landed = GK_LIST_ADD(world, hits);
    describe_hit(world, effect, attribute, amount, &landed->hit);
    begin_hit(world, landed, attribute, raw, false);
    landed->harms = gk_to_number(raw) < 0;
    if (GK_RARELY(amount.as.integer != raw.as.integer))
        note_overkill(&landed->hit, raw);
    if (GK_RARELY(is_at_minimum(world, gk_attribute_at(world, attribute), rule)))
        landed->hit.emptied = rule->pool && gk_to_number(amount) < 0;
    announce_hit(world, landed, rule);
}

GK_NOINLINE void gk_land_alone(gk_world *world, gk_acting *acting, gk_index attribute,
                               const gk_attribute_rule *rule, gk_value amount) {
    const gk_attribute_record *record = gk_attribute_at(world, attribute);
    gk_value base = gk_base_plus(world, attribute, amount), landed = amount;
    gk_value value = gk_within_bounds(world, record->entity, rule, base);
    if (GK_RARELY(value.as.integer != base.as.integer && rule->pool)) {
        landed = share_of_move(amount, gk_stored_base(world, attribute), value);
        base = value;
    }
    gk_store_alone(world, attribute, base, value);
    if (anyone_reads_hit(world, acting, record) ||
        (rule->when_empty && (record->empty || is_at_minimum(world, record, rule))))
        record_lone_hit(world, acting, attribute, amount, landed);
}
