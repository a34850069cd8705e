/* What must hold between calls, worked out again from the records alone. */
#include "gameplay/activation_values.h"
#include "state/mark.h"
#include "values/modifier.h"

#include "game.h"
#include "state/claims.h"

typedef struct census {
    gk_world *world;
    size_t found[GK_POOL_COUNT]; /* records that a living entity leads to */
    size_t running_timers, unreplayable;
} census;

/* It keeps the server's results, whatever it lacks of their inputs, holders and grants. */
static bool is_mirror(const gk_world *w) {
    return w->screen != NULL;
}

static uint32_t times_listed(const gk_name *names, size_t count, gk_name name) {
    uint32_t times = 0;
    for (size_t i = 0; i < count; i++)
        times += names[i] == name;
    return times;
}

static uint32_t grants_of_tag(const gk_world *w, gk_index entity, gk_name tag) {
    uint32_t count = gk_lookup(w, entity, GK_KEY_TAG_LOOSE, tag);
    GK_EACH (w, GK_EFFECTS, effect, gk_entity_at(w, entity)->effects) {
        gk_tags grants = gk_rule_of_effect(w, effect)->grants;
        if (gk_effect_at(w, effect)->flags & GK_EFFECT_ACTIVE)
            count += times_listed(grants.items, grants.count, tag);
    }
    GK_EACH (w, GK_CASTS, cast, gk_entity_at(w, entity)->casts)
        count += times_listed(gk_rule_of_cast(w, cast)->grants.items,
                              gk_rule_of_cast(w, cast)->grants.count, tag);
    return count;
}

static void check_tags(const gk_world *w, gk_index entity) {
    for (gk_name tag = 1; tag < w->names.entries.count; tag++) {
        uint32_t total = 0;
        if (!w->names.entries.items[tag].is_tag)
            continue;
        for (gk_name below = 1; below < w->names.entries.count; below++)
            if (gk_names_within(&w->names, below, tag))
                total += gk_lookup(w, entity, GK_KEY_TAG_EXACT, below);
        assert_int_equal(gk_lookup(w, entity, GK_KEY_TAG_EXACT, tag),
                         grants_of_tag(w, entity, tag));
        assert_int_equal(gk_lookup(w, entity, GK_KEY_TAG_TOTAL, tag), total);
    }
}

static void count_edges(census *c, gk_node node) {
    for (gk_index edge = gk_node_sources(c->world, node); edge;
         edge = gk_edge_at(c->world, edge)->next_of_node) {
        assert_int_equal(gk_edge_at(c->world, edge)->node, node);
        c->found[GK_EDGES]++;
    }
}

static bool has_stale_reader(gk_world *w, gk_index entity, gk_aspect signal, uint32_t low) {
    GK_EACH (w, GK_EDGES, edge, gk_dependents(w, entity, signal, low)) {
        gk_node reader = gk_edge_at(w, edge)->node;
        if (GK_KEY_HIGH(reader) < GK_NODE_EFFECT && gk_node_is_stale(w, reader))
            return true;
    }
    return false;
}

/* Whether a stale node reads this one. If that holds for every stale node, there is a cycle. */
static bool feeds_stale_node(gk_world *w, gk_node node) {
    gk_index index = GK_KEY_LOW(node);
    if (GK_KEY_HIGH(node) == GK_NODE_MODIFIER)
        return gk_attribute_at(w, gk_modifier_at(w, index)->attribute)->stale ||
               has_stale_reader(w, gk_facts_of(w, index).entity, GK_SIGNAL_PART,
                                GK_PART_ONE_MODIFIER + index);
    const gk_attribute_record *record = gk_attribute_at(w, index);
    gk_aspect signal = GK_KEY_HIGH(node) == GK_NODE_BASE ? GK_SIGNAL_BASE : GK_SIGNAL_VALUE;
    return has_stale_reader(w, record->entity, signal, record->name) ||
           (signal == GK_SIGNAL_BASE && record->stale);
}

static void check_node(census *c, gk_node node, gk_value stored, bool off) {
    count_edges(c, node);
    if (!gk_node_is_live(c->world, node) || is_mirror(c->world))
        return;
    if (gk_node_is_stale(c->world, node)) {
        assert_true(feeds_stale_node(c->world, node));
        return;
    }
    gk_outcome fresh = gk_node_compute(c->world, node);
    assert_true(fresh.status != GK_OK ||
                (gk_values_equal(fresh.value, stored) && fresh.off == off));
}

static void check_attribute(census *c, gk_index attribute) {
    const gk_attribute_record *record = gk_attribute_at(c->world, attribute);
    bool watched = gk_dependents(c->world, record->entity, GK_SIGNAL_VALUE, record->name) ||
                   gk_dependents(c->world, record->entity, GK_SIGNAL_BASE, record->name);
    c->found[GK_ATTRIBUTES]++;
    c->found[GK_ATTRIBUTE_EXTRAS] += record->extra != 0;
    assert_int_equal(watched, (record->flags & GK_ATTRIBUTE_WATCHED) != 0);
    check_node(c, GK_KEY(GK_NODE_BASE, attribute), gk_stored_base(c->world, attribute), false);
    check_node(c, GK_KEY(GK_NODE_VALUE, attribute), gk_stored_value(c->world, attribute), false);
}

static void check_modifiers(census *c, gk_index modifier) {
    for (; modifier; modifier = gk_modifier_at(c->world, modifier)->sibling) {
        const gk_modifier_record *record = gk_modifier_at(c->world, modifier);
        c->found[GK_MODIFIERS]++;
        check_node(c, GK_KEY(GK_NODE_MODIFIER, modifier),
                   gk_cell_value(c->world, (gk_type)record->type, record->value),
                   record->flags & GK_MODIFIER_OFF);
    }
}

static void check_effect(census *c, gk_index effect) {
    const gk_effect_record *record = gk_effect_at(c->world, effect);
    uint32_t limit = gk_rule_of_effect(c->world, effect)->stacking.limit, claims = 0;
    assert_true(record->flags & GK_EFFECT_ON);
    assert_in_range(record->stacks, 1, limit ? limit : GK_MAX_STACKS);
    for (gk_index hold = 1; hold < c->world->store.pools[GK_HOLDS].count; hold++)
        if (gk_hold_at(c->world, hold)->effect.stamp == record->stamp)
            claims += gk_hold_at(c->world, hold)->stacks;
    assert_int_equal(gk_extra_of(c->world, effect)->claims, claims);
    uint32_t chained = 0;
    for (gk_index hold = gk_extra_of(c->world, effect)->claimants; hold;
         hold = gk_next_claimant(c->world, hold))
        chained += gk_hold_at(c->world, hold)->stacks;
    assert_int_equal(chained, claims);
    assert_true(!(record->flags & GK_EFFECT_HELD) || claims || record->expiry ||
                is_mirror(c->world));
    c->found[GK_EFFECTS]++;
    c->found[GK_EFFECT_EXTRAS] += record->extra != 0;
    c->found[GK_HOLDS] += gk_list_length(c->world, GK_HOLDS, gk_extra_of(c->world, effect)->holds);
    count_edges(c, GK_KEY(GK_NODE_EFFECT, effect));
    count_edges(c, GK_KEY(GK_NODE_AURA, effect));
    if (!is_mirror(c->world))
        check_aura_members(c->world, effect);
    check_modifiers(c, record->modifiers);
}

static void check_reactive_list(const gk_world *w, gk_index entity) {
    gk_index listed = gk_entity_at(w, entity)->reactive;
    GK_EACH (w, GK_EFFECTS, effect, gk_entity_at(w, entity)->effects) {
        const gk_effect_rule *rule = gk_rule_of_effect(w, effect);
        bool active = gk_effect_at(w, effect)->flags & GK_EFFECT_ACTIVE;
        if (effect == listed) {
            assert_true(active);
            listed = gk_extra_of(w, effect)->next_reactive;
        } else {
            assert_false(active && (rule->intercept.count || rule->blocks || rule->on_dealt.fn));
        }
    }
    assert_int_equal(listed, 0);
}

static void check_charges(gk_world *w, gk_index grant) {
    gk_grant_record record = *gk_grant_at(w, grant);
    gk_activation activation = gk_recharge_activation(w, record.entity, record.name);
    assert_in_range(record.spent, 0, record.most);
    if (is_mirror(w))
        return;
    gk_mark mark = gk_mark_here(w); /* a hook is given a stand-in */
    assert_true(record.most == gk_activation_value(w, &activation, GK_VALUE_CHARGES));
    assert_true(record.rate == gk_activation_value(w, &activation, GK_VALUE_RECHARGE_RATE));
    gk_rewind(w, &mark);
}

static void check_abilities(census *c, gk_index entity) {
    const gk_world *w = c->world;
    GK_EACH (w, GK_GRANTS, grant, gk_entity_at(w, entity)->grants) {
        uint32_t lenders = 0;
        GK_EACH (w, GK_EFFECTS, effect, gk_entity_at(w, entity)->effects) {
            gk_names lent = gk_rule_of_effect(w, effect)->abilities;
            if (gk_effect_at(w, effect)->flags & GK_EFFECT_ACTIVE)
                lenders += times_listed(lent.items, lent.count, gk_grant_at(w, grant)->name);
        }
        assert_int_equal(gk_grant_at(w, grant)->lenders, lenders);
        assert_true(gk_is_granted(w, grant) || gk_grant_at(w, grant)->spent);
        assert_true(gk_is_granted(w, grant) || !gk_grant_at(w, grant)->standby);
        c->found[GK_GRANTS]++;
        count_edges(c, GK_KEY(GK_NODE_GRANT, grant));
        count_edges(c, GK_KEY(GK_NODE_CHARGES, grant));
        check_charges(c->world, grant);
    }
    GK_EACH (w, GK_CASTS, cast, gk_entity_at(w, entity)->casts) {
        assert_true(gk_cast_at(w, cast)->phase >= GK_CAST_WAITS);
        assert_true(gk_is_granted(w, gk_grant_of(w, entity, gk_cast_at(w, cast)->name)) ||
                    gk_cast_at(w, cast)->is_free || is_mirror(w));
        c->found[GK_CASTS]++;
        c->found[GK_HOLDS] += gk_list_length(w, GK_HOLDS, gk_cast_at(w, cast)->holds);
        c->unreplayable += gk_cast_at(w, cast)->unreplayable;
        count_edges(c, GK_KEY(GK_NODE_CAST, cast));
    }
}

static void count_timer(gk_world *w, gk_index timer, void *context) {
    census *c = context;
    c->found[GK_TIMERS]++;
    c->running_timers += gk_timer_at(w, timer)->due != GK_NEVER;
}

static void check_entity(census *c, gk_index entity) {
    const gk_entity_record *record = gk_entity_at(c->world, entity);
    c->found[GK_ENTITIES]++;
    c->found[GK_BODIES] += record->body != 0;
    c->found[GK_MISSILES] += gk_body_at(c->world, record->body)->missile != 0;
    check_missile(c->world, entity);
    count_edges(c, GK_KEY(GK_NODE_BODY, record->body));
    check_tags(c->world, entity);
    for (gk_name name = 1; name < c->world->names.entries.count; name++)
        if (gk_attribute_of(c->world, entity, name))
            check_attribute(c, gk_attribute_of(c->world, entity, name));
    GK_EACH (c->world, GK_EFFECTS, effect, record->effects)
        check_effect(c, effect);
    GK_EACH (c->world, GK_EFFECTS, shot, gk_lookup(c->world, entity, GK_KEY_SHOTS, 0)) {
        assert_int_equal(gk_effect_at(c->world, shot)->target, entity);
        c->found[GK_EFFECTS]++;
        c->found[GK_EFFECT_EXTRAS]++;
    }
    GK_EACH (c->world, GK_LEDGER, entry, record->ledger) {
        c->found[GK_LEDGER]++;
        check_modifiers(c, gk_ledger_at(c->world, entry)->modifiers);
    }
    check_reactive_list(c->world, entity);
    check_abilities(c, entity);
    c->found[GK_INPUTS] += record->input != 0;
    count_edges(c, GK_KEY(GK_NODE_INPUT, record->input));
    gk_timers_visit(c->world, entity, count_timer, c);
}

static size_t count_scheduled(const gk_world *w) {
    const gk_index *heads = (const gk_index *)(const void *)w->store.pools[GK_HEAP].bytes;
    size_t count = 0;
    for (uint32_t place = 1; place < w->store.pools[GK_HEAP].count; place++) {
        const gk_timer_record *earlier = gk_timer_at(w, heads[place > 1 ? place / 2 : 1]);
        assert_true(earlier->due >= w->store.totals.now);
        for (gk_index timer = heads[place]; timer; timer = earlier->next, count++) {
            assert_false(gk_timer_before(gk_timer_at(w, timer), earlier));
            earlier = gk_timer_at(w, timer);
        }
    }
    return count;
}

static size_t records_in_use(const gk_world *w, gk_pool_id id) {
    size_t count = w->store.pools[id].count - 1;
    GK_EACH (w, id, spare, w->store.pools[id].free)
        count--;
    return count;
}

/* Dropped tables wait to be collected, so they count too. What any of them holds must be there. */
static void check_table(census *c, gk_index table) {
    gk_value last = NIL;
    uint32_t positions = 0;
    c->found[GK_TABLES]++;
    GK_EACH (c->world, GK_ENTRIES, index, gk_table_at(c->world, table)->entries) {
        gk_entry entry = gk_read_entry(c->world, index);
        c->found[GK_ENTRIES]++;
        assert_int_equal(gk_find_entry(c->world, table, entry.key), index);
        assert_int_equal(gk_entry_after(c->world, table, last), index);
        assert_int_not_equal(entry.value.type, GK_TYPE_NIL);
        if (entry.value.type == GK_TYPE_TABLE) {
            gk_index inner = gk_table_index(c->world, entry.value.as.table);
            assert_true(inner && !gk_table_leads_to(c->world, inner, table));
        }
        positions += entry.key.type == GK_TYPE_INTEGER && entry.key.as.integer > 0;
        last = entry.key;
    }
    assert_int_equal(positions, gk_table_at(c->world, table)->positions);
}

static void take_census(void *context) {
    census *c = context;
    GK_EACH (c->world, GK_ENTITIES, entity, c->world->store.totals.entities)
        check_entity(c, entity);
    for (gk_index table = 1; table < c->world->store.pools[GK_TABLES].count; table++)
        if (gk_table_at(c->world, table)->stamp)
            check_table(c, table);
}

/* A write that is not tracked leaves the hash as it was. */
void check_changes_were_noted(gk_world *checked) {
    uint64_t kept_up = 0, afresh = 1;
    assert_int_equal(gk_hash(checked, &kept_up), GK_OK);
    gk_change_again(&checked->entity_versions, 0);
    gk_change_again(&checked->table_versions, 0);
    assert_int_equal(gk_hash(checked, &afresh), GK_OK);
    if (kept_up != afresh)
        fail_msg("something was written without gk_note_change");
}

void check_invariants(gk_world *checked) {
    census c = {.world = checked};
    assert_int_equal(
        checked->mode.operations + checked->batches + checked->hook.depth + checked->used.undo, 0);
    assert_int_equal(checked->used.dirty + checked->used.deferred_checks + checked->used.changes,
                     0);
    assert_int_equal(checked->used.queue + checked->used.ended, 0);
    assert_int_equal(gk_protect(&checked->context, take_census, &c), GK_OK);
    /* Nothing outlives its owner: every record in use was reached from a living entity. */
    for (int id = 0; id <= GK_TIMERS; id++)
        if (records_in_use(checked, (gk_pool_id)id) != c.found[id])
            fail_msg("pool %d has %zu records in use, and %zu reachable", id,
                     records_in_use(checked, (gk_pool_id)id), c.found[id]);
    assert_int_equal(count_scheduled(checked), c.running_timers);
    assert_int_equal(checked->store.totals.unreplayable, c.unreplayable);
}
