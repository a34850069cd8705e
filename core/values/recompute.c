/* Everything downstream of the dirty nodes is gathered, and then taken in topological order. A
 * hook may read something new that is not settled yet: its result is then thrown away, and it runs
 * again once that is. If nothing can go on, the nodes that block one another are a cycle. */
#include "values/recompute.h"

#include "state/list.h"
#include "state/queue.h"
#include "state/secrecy.h"
#include "values/ability_modifier.h"
#include "values/context.h"
#include "values/modifier.h"
#include "values/node.h"
#include "values/read_value.h"
#include "values/worklist.h"

static bool is_condition_node(gk_node node) {
    return GK_KEY_HIGH(node) >= GK_NODE_EFFECT;
}

static void visit_successors(gk_world *world, gk_node node, bool changed,
                             void (*visit)(gk_world *, gk_node, bool)) {
    gk_index attribute = GK_KEY_LOW(node);
    if (GK_KEY_HIGH(node) == GK_NODE_MODIFIER)
        attribute = gk_modifier_at(world, attribute)->attribute;
    if (attribute && GK_KEY_HIGH(node) != GK_NODE_VALUE)
        visit(world, GK_KEY(GK_NODE_VALUE, attribute), changed);
    if (GK_KEY_HIGH(node) == GK_NODE_MODIFIER) {
        GK_EACH (world, GK_EDGES, edge,
                 gk_dependents(world, gk_node_entity(world, node), GK_SIGNAL_PART,
                               GK_PART_ONE_MODIFIER + GK_KEY_LOW(node)))
            visit(world, gk_edge_at(world, edge)->node, changed);
        return;
    }
    const gk_attribute_record *record = gk_attribute_at(world, attribute);
    gk_aspect signal = GK_KEY_HIGH(node) == GK_NODE_BASE ? GK_SIGNAL_BASE : GK_SIGNAL_VALUE;
    GK_EACH (world, GK_EDGES, edge, gk_dependents(world, record->entity, signal, record->name))
        visit(world, gk_edge_at(world, edge)->node, changed);
}

static gk_work *gathered(gk_world *world, gk_node node) {
    if (is_condition_node(node))
        return NULL;
    gk_work *work = gk_work_of(world, node);
    return work || !gk_node_is_live(world, node) ? work : gk_work_add(world, node);
}

static void gather_successor(gk_world *world, gk_node node, bool unused) {
    gk_work *work = gathered(world, node);
    (void)unused;
    if (work)
        work->waiting++;
}

static void gather_work(gk_world *world) {
    world->work.count = world->ready.count = 0;
    for (size_t i = 0; i < world->used.dirty; i++) {
        gk_work *work = gathered(world, world->dirty.items[i]);
        if (work)
            work->dirty = true;
    }
    world->used.dirty = 0;
    for (size_t i = 0; i < world->work.count; i++)
        visit_successors(world, world->work.items[i].node, false, gather_successor);
    for (size_t i = 0; i < world->work.count; i++)
        if (world->work.items[i].waiting == 0)
            gk_ready_push(world, world->work.items[i].node);
}

static bool is_unsettled(gk_world *world, gk_node node) {
    const gk_work *work = GK_KEY_LOW(node) ? gk_work_of(world, node) : NULL;
    return work && !work->done;
}

static void release_successor(gk_world *world, gk_node node, bool changed) {
    if (is_condition_node(node)) {
        if (changed)
            gk_mark_dirty(world, node);
    } else if (is_unsettled(world, node)) {
        gk_work *work = gk_work_of(world, node);
        work->dirty |= changed;
        if (--work->waiting == 0)
            gk_ready_push(world, node);
    }
}

static void finish_node(gk_world *world, gk_work *work, bool changed) {
    work->done = true;
    visit_successors(world, work->node, changed, release_successor);
}

static void wait_for(gk_world *world, gk_work *work, gk_node node) {
    if (is_unsettled(world, node) && work->waiting++ == 0)
        work->blocker = node;
}

/* A value needs its derived base and its dynamic modifiers, with no edge to say so. */
static void wait_for_parts(gk_world *world, gk_work *work) {
    gk_index attribute = GK_KEY_LOW(work->node);
    if (GK_KEY_HIGH(work->node) != GK_NODE_VALUE)
        return;
    wait_for(world, work, GK_KEY(GK_NODE_BASE, attribute));
    GK_EACH (world, GK_MODIFIERS, modifier, gk_attribute_at(world, attribute)->modifiers)
        wait_for(world, work, GK_KEY(GK_NODE_MODIFIER, modifier));
}

static void wait_for_reads(gk_world *world, gk_work *work) {
    for (size_t i = 0; i < world->reads.count; i++) {
        gk_tracked_read read = world->reads.items[i];
        uint32_t signal = GK_KEY_HIGH(read.key);
        if (signal == GK_SIGNAL_VALUE || signal == GK_SIGNAL_BASE)
            wait_for(world, work,
                     GK_KEY(signal == GK_SIGNAL_BASE ? GK_NODE_BASE : GK_NODE_VALUE,
                            gk_attribute_of(world, read.entity, GK_KEY_LOW(read.key))));
        else if (signal == GK_SIGNAL_PART && GK_KEY_LOW(read.key) > GK_PART_ONE_MODIFIER)
            wait_for(world, work,
                     GK_KEY(GK_NODE_MODIFIER, GK_KEY_LOW(read.key) - GK_PART_ONE_MODIFIER));
    }
}

/* A packet's result stands, wherever it has one. A value that the mirror makes something else of
 * has a part that was withheld, so it also stands through what is predicted. */
static bool packet_has_result(gk_world *world, gk_node node, const gk_outcome *outcome) {
    gk_index index = GK_KEY_LOW(node);
    bool partial = world->store.totals.partial;
    if (GK_KEY_HIGH(node) == GK_NODE_MODIFIER)
        return !partial || (gk_modifier_at(world, index)->type != GK_TYPE_NIL &&
                            !gk_attribute_is_withheld(world, gk_facts_of(world, index).entity,
                                                      gk_facts_of(world, index).attribute));
    const gk_attribute_record *record = gk_attribute_at(world, index);
    if (record->flags & GK_ATTRIBUTE_FRESH)
        return false;
    if (partial && GK_KEY_HIGH(node) == GK_NODE_VALUE && outcome->status == GK_OK &&
        !gk_values_equal(outcome->value, gk_stored_value(world, index)))
        gk_assign(world, record->entity, GK_KEY_PINNED, record->name, 1);
    return true;
}

static void compute_node(gk_world *world, gk_work *work, bool forced) {
    gk_start_tracking(world);
    gk_outcome outcome = gk_node_compute(world, work->node);
    /* The blocker comes from the reads in their order: later ones may rest on a stale value. */
    work->waiting = work->blocker = 0;
    if (forced)
        wait_for_parts(world, work);
    uint32_t parts = work->waiting;
    wait_for_reads(world, work);
    gk_adopt_reads(world, work->node);
    if (work->waiting) {
        gk_node blocker = work->blocker;
        work->waiting = parts;
        wait_for_reads(world, work);
        work->blocker = blocker;
        work->dirty = true;
        return;
    }
    bool keeps_saved = world->mode.loading_packet ? packet_has_result(world, work->node, &outcome)
                                                  : world->mode.loading && world->read_clock;
    bool changed = !keeps_saved && gk_node_store(world, work->node, &outcome);
    finish_node(world, work, gk_follow_contexts(world, work->node) || changed);
}

static gk_name name_in_cycle(const gk_world *world, gk_node node) {
    gk_name attribute = gk_node_attribute(world, node);
    return attribute ? attribute : gk_reach_of(world, GK_KEY_LOW(node)).name;
}

static void describe_cycle(gk_world *world, gk_node start) {
    enum {
        MOST_NAMED = 24
    };
    gk_name first = name_in_cycle(world, start), last = 0;
    gk_index home = gk_node_entity(world, start), last_entity = home;
    size_t named = 0;
    world->text.count = 0;
    for (gk_node node = start; named == 0 || node != start;
         node = gk_work_of(world, node)->blocker) {
        gk_name name = name_in_cycle(world, node);
        gk_index entity = gk_node_entity(world, node);
        bool closes = named && name == first && entity == home;
        if (!closes && (name != last || entity != last_entity) && named++ < MOST_NAMED) {
            gk_text_add(&world->context, &world->text, "%s", gk_text_of(world, name));
            if (entity != home)
                gk_text_add(&world->context, &world->text, " of entity %llu",
                            (unsigned long long)gk_entity_at(world, entity)->id);
            gk_text_add(&world->context, &world->text, " -> ");
        }
        last = name;
        last_entity = entity;
    }
    gk_set_error(&world->context, GK_ERROR_CYCLE, "%s depends on itself, in a cycle: %s%s%s",
                 gk_node_attribute(world, start) ? gk_attribute_named(world, first)->label.title
                                                 : "an ability's value",
                 gk_text_string(&world->text), named > MOST_NAMED ? "... -> " : "",
                 gk_text_of(world, first));
}

/* Every unsettled node has an unsettled blocker, so following them must come round. */
static void break_cycle(gk_world *world, gk_node node) {
    for (size_t i = 0; i < world->work.count; i++)
        node = gk_work_of(world, node)->blocker;
    gk_node start = node;
    for (gk_node at = gk_work_of(world, node)->blocker; at != node;
         at = gk_work_of(world, at)->blocker)
        start = gk_node_before(world, at, start) ? at : start;
    describe_cycle(world, start);
    if (!world->mode.must_succeed)
        gk_reraise(&world->context);
    gk_post_error(world);
    for (gk_work *work = gk_work_of(world, start); !work->done;
         work = gk_work_of(world, work->blocker)) {
        gk_node_set_stale(world, work->node, true);
        finish_node(world, work, false);
    }
}

static bool node_sorts_before(const void *world, const void *a, const void *b) {
    return gk_node_before((const gk_world *)world, *(const gk_node *)a, *(const gk_node *)b);
}

/* What a node waits for may be left over from an earlier run of its hook, so each is asked again.
 * Returns false once everything has settled. */
static bool unstick(gk_world *world) {
    size_t count = 0;
    for (size_t i = 0; i < world->work.count; i++)
        count += !world->work.items[i].done;
    if (count == 0)
        return false;
    gk_node *stuck = GK_SCRATCH(world, gk_node, count);
    for (size_t i = 0, filled = 0; i < world->work.count; i++)
        if (!world->work.items[i].done)
            stuck[filled++] = world->work.items[i].node;
    GK_SORT(world, stuck, count, node_sorts_before, world);
    bool asked = false;
    for (size_t i = 0; i < count; i++) {
        gk_work *work = gk_work_of(world, stuck[i]);
        if (!is_unsettled(world, work->blocker)) {
            compute_node(world, work, true);
            asked = true;
        }
    }
    if (!asked)
        break_cycle(world, stuck[0]);
    return true;
}

/* A few values with no hooks and no dependents need only sorting, and their edges cannot have
 * changed. */
GK_INLINE bool recompute_unrelated(gk_world *world) {
    enum {
        MOST_UNRELATED = 8
    };
    gk_node nodes[MOST_UNRELATED];
    size_t count = world->used.dirty;
    if (count > MOST_UNRELATED || world->mode.loading || world->store.totals.partial)
        return false;
    for (size_t i = 0, at = 0; i < count; at = ++i) {
        gk_node node = world->dirty.items[i];
        if (GK_KEY_HIGH(node) != GK_NODE_VALUE ||
            (gk_attribute_at(world, GK_KEY_LOW(node))->flags & ~GK_ATTRIBUTE_HANDLED) !=
                GK_ATTRIBUTE_PLAIN ||
            !gk_node_is_live(world, node))
            return false;
        for (; at > 0 && gk_node_before(world, node, nodes[at - 1]); at--)
            nodes[at] = nodes[at - 1];
        nodes[at] = node;
    }
    world->used.dirty = 0;
    for (size_t i = 0; i < count; i++) {
        if ((i == 0 || nodes[i] != nodes[i - 1]) &&
            !gk_update_plain_value(world, GK_KEY_LOW(nodes[i]))) {
            gk_outcome failure = gk_node_compute(world, nodes[i]);
            (void)gk_node_store(world, nodes[i], &failure);
        }
    }
    return true;
}

static GK_NOINLINE void recompute_in_order(gk_world *world) {
    gather_work(world);
    do {
        for (gk_node node; (node = gk_ready_pop(world)) != 0;) {
            gk_work *work = gk_work_of(world, node);
            if (work->done || work->waiting)
                continue;
            if (work->dirty || gk_node_is_stale(world, node))
                compute_node(world, work, false);
            else
                finish_node(world, work, false);
        }
    } while (unstick(world));
    world->work.count = 0;
}

void gk_recompute(gk_world *world) {
    if (!recompute_unrelated(world))
        recompute_in_order(world);
}
