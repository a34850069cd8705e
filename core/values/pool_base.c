#include "values/pool_base.h"

#include "values/attribute.h"

static void chain_new_hits(gk_world *world) {
    while (world->settled_hits < world->hits.count) {
        gk_landed_hit *hit = &world->hits.items[world->settled_hits++];
        uint32_t place = gk_attribute_at(world, hit->attribute)->change;
        if (place) {
            hit->earlier = world->changes.items[place - 1].last_hit;
            world->changes.items[place - 1].last_hit = (uint32_t)world->settled_hits;
        }
    }
}

/* Works back from where the base ends up, so that a hit that did nothing comes out as exactly 0. */
static void take_off_hits(gk_world *world, uint32_t last_hit, gk_value reached, gk_value allowed) {
    bool too_high = gk_less(allowed, reached);
    gk_value zero = gk_zero_of(reached.type), room;
    for (uint32_t at = last_hit; at; at = world->hits.items[at - 1].earlier) {
        gk_landed_hit *landed = &world->hits.items[at - 1];
        gk_value *amount = &landed->hit.amount;
        if (too_high ? !gk_less(zero, *amount) : !gk_less(*amount, zero)) {
            (void)gk_difference(allowed, *amount, &allowed);
        } else if (!gk_difference(allowed, landed->base_before, &room)) {
            return;
        } else if (too_high ? gk_less(zero, room) : gk_less(room, zero)) {
            *amount = gk_less(room, *amount) == too_high ? room : *amount;
            return;
        } else {
            *amount = zero;
        }
    }
}

static void move_anchor(gk_world *world, gk_index attribute, gk_value anchor, double anchor_max) {
    gk_attribute_extra *extra =
        gk_edit_attribute_extra(world, gk_attribute_at(world, attribute)->extra);
    extra->anchor = gk_cell_new(world, anchor);
    extra->anchor_max = anchor_max;
}

void gk_anchor_pool(gk_world *world, gk_index attribute) {
    const gk_attribute_rule *rule = gk_rule_of_attribute(world, attribute);
    const gk_attribute_record *record = gk_attribute_at(world, attribute);
    if (!rule->keeps_ratio)
        return;
    double max = gk_to_number(gk_bounds_of(world, record->entity, rule).max);
    if (max == gk_attribute_extra_at(world, record->extra)->last_max)
        return;
    move_anchor(world, attribute, gk_stored_base(world, attribute), max);
    gk_edit_attribute_extra(world, record->extra)->last_max = max;
    gk_attribute_mark_dirty(world, attribute);
}

static void finish_pool(gk_world *world, const gk_change *change, const gk_attribute_rule *rule) {
    gk_index attribute = change->attribute;
    const gk_attribute_record *record = gk_attribute_at(world, attribute);
    gk_bounds bounds = gk_bounds_of(world, record->entity, rule), landing = bounds;
    gk_value stored = gk_stored_base(world, attribute);
    gk_value base = gk_working_base(world, attribute, &bounds);
    bool fresh = record->flags & GK_ATTRIBUTE_FRESH;
    bool ratio = rule->keeps_ratio && bounds.max.type != GK_TYPE_NIL;
    double max = gk_to_number(bounds.max),
           last_max = gk_attribute_extra_at(world, record->extra)->last_max;
    if (ratio && !fresh && max != last_max) {
        /* Hits land before the rescaling, against the old maximum. */
        landing.max = gk_number(last_max);
        (void)gk_convert(&landing.max, rule->type, GK_ROUND_FLOOR);
    }
    gk_value landed = gk_clamp(stored, &landing);
    bool clamped = !gk_values_equal(landed, stored);
    if (clamped)
        take_off_hits(world, change->last_hit, stored, landed);
    if (ratio && (fresh || clamped))
        move_anchor(world, attribute, fresh ? base : landed, fresh ? max : last_max);
    if (ratio && max != last_max)
        gk_edit_attribute_extra(world, record->extra)->last_max = max;
    if (!gk_values_equal(base, stored)) {
        gk_edit_attribute(world, attribute)->base = gk_cell_new(world, base);
        gk_signal(world, record->entity, GK_SIGNAL_BASE, record->name);
    }
}

static void finish_pools_from(gk_world *world, size_t first_change, unsigned flags) {
    for (size_t i = first_change; i < world->changes.count; i++) {
        const gk_change *change = &world->changes.items[i];
        const gk_attribute_record *record = gk_attribute_at(world, change->attribute);
        if (!record->entity || (record->flags & flags) != flags)
            continue;
        const gk_attribute_rule *rule = gk_rule_of_attribute(world, change->attribute);
        bool waits = record->entity == world->arriving && !rule->keeps_ratio &&
                     !(record->flags & GK_ATTRIBUTE_FRESH);
        if (rule->pool && !waits)
            finish_pool(world, change, rule);
    }
}

void gk_finish_pools(gk_world *world) {
    chain_new_hits(world);
    finish_pools_from(world, 0, 0);
}

void gk_finish_new_pools(gk_world *world, size_t first_change) {
    finish_pools_from(world, first_change, GK_ATTRIBUTE_FRESH);
}
