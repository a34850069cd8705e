#include "gameplay/intercept.h"

#include "base/decimal.h"
#include "gameplay/hit.h"
#include "gameplay/reactive.h"
#include "gameplay/shield.h"
#include "state/hook.h"
#include "state/mark.h"
#include "state/queue.h"
#include "values/recompute.h"

enum {
    DEEPEST_DETOUR = 32,
    MOST_DETOUR_HITS = 10000
};

typedef struct interceptor {
    gk_index effect;
    const gk_effect_rule *rule;
    const gk_keyed_hook *hook; /* NULL for a shield */
    const char *field;
} interceptor;

bool gk_may_intercept(const gk_world *world, gk_index source, gk_index target) {
    GK_EACH_REACTIVE (world, effect, target) {
        const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
        if (rule->intercept.count || rule->intercept_gain.count || rule->absorb.attribute)
            return true;
    }
    GK_EACH_REACTIVE (world, effect, source)
        if (gk_rule_of_effect(world, effect)->intercept_dealt.count)
            return true;
    return false;
}

/* Among equals a shield goes last, so that it soaks up only what resistances have left. */
static bool interceptor_before(const void *unused, const void *left, const void *right) {
    const interceptor *a = (const interceptor *)left, *b = (const interceptor *)right;
    (void)unused;
    return a->rule->priority != b->rule->priority ? a->rule->priority > b->rule->priority
                                                  : a->hook && !b->hook;
}

static const gk_keyed_hook *hook_on_way(gk_keyed_hooks hooks, gk_name attribute, gk_index effect,
                                        const gk_detour *detour) {
    const gk_keyed_hook *hook = NULL;
    for (size_t i = 0; i < hooks.count; i++)
        hook = hooks.items[i].name == attribute ? &hooks.items[i] : hook;
    while (detour && (detour->effect != effect || detour->hook != hook))
        detour = detour->earlier;
    return detour ? NULL : hook;
}

/* Fills `found` with one side's, in order, and counts them. */
static size_t find_interceptors(gk_world *world, const gk_landed_hit *landed, gk_index holder,
                                const gk_detour *detour, interceptor *found) {
    const gk_hit *hit = &landed->hit;
    size_t count = 0;
    bool dealt = holder != hit->target.slot;
    GK_EACH_REACTIVE (world, effect, holder) {
        const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
        interceptor one = {effect, rule, NULL,
                           dealt           ? "intercept_dealt"
                           : landed->harms ? "intercept"
                                           : "intercept_gain"};
        if (!dealt && landed->harms && rule->absorb.attribute == hit->attribute &&
            (!rule->absorb.context ||
             gk_query_matches_tags(&world->names, rule->absorb.context, hit->tags)))
            found[count++] = one;
        one.hook = hook_on_way(dealt           ? rule->intercept_dealt
                               : landed->harms ? rule->intercept
                                               : rule->intercept_gain,
                               hit->attribute, effect, detour);
        if (one.hook)
            found[count++] = one;
    }
    GK_SORT(world, found, count, interceptor_before, NULL);
    return count;
}

static gk_value ask_interceptor(gk_world *world, const interceptor *one, gk_hit *hit,
                                bool carries) {
    gk_settle_values(world);
    gk_mark mark = gk_mark_here(world);
    gk_params params = hit->params;
    gk_call call;
    gk_call_init(&call, GK_CALL_INTERCEPT,
                 gk_entity_handle(world, gk_effect_at(world, one->effect)->target));
    call.effect = gk_effect_handle(world, one->effect);
    call.name = hit->attribute;
    call.value = hit->amount;
    call.hit = world->intercepted = hit;
    const gk_attribute_rule *attribute = gk_attribute_named(world, hit->attribute);
    if (!gk_run_hook_for(world, one->hook->hook, &call, one->rule->label.title, one->field,
                         carries ? GK_TYPE_NIL : attribute->type, attribute->round)) {
        if (world->context.withheld)
            gk_raise_hook_failure(world);
        gk_rewind(world, &mark);
        gk_post_error(world);
        hit->params = params;
        return hit->amount;
    }
    bool crossed = (gk_to_number(call.result) < 0) != (gk_to_number(hit->amount) < 0);
    if (!crossed || gk_to_number(call.result) == 0)
        return carries ? gk_by_value(call.result) : call.result;
    gk_set_error(&world->context, GK_ERROR_HOOK,
                 "%s: %s turned %s into %s, but cannot change a hit's sign, so the hit "
                 "stopped at 0; limit it with math.%s(..., 0), and apply any more from a handler",
                 one->rule->label.title, one->field, GK_DECIMAL(gk_to_number(hit->amount)),
                 GK_DECIMAL(gk_to_number(call.result)),
                 gk_to_number(hit->amount) < 0 ? "min" : "max");
    gk_post_error(world);
    return gk_zero_of(attribute->type);
}

/* They land at once, so that the next interceptor sees the mana that this one has spent. */
static void land_changes_of(gk_world *world, const interceptor *one, const gk_hit *hit,
                            uint32_t first, gk_landing *landing, const gk_detour *earlier) {
    uint32_t hits = 0, end = world->used.requests;
    gk_detour detour = {earlier, one->effect, one->hook, earlier ? earlier->depth + 1 : 1,
                        earlier ? earlier->hits : &hits};
    *detour.hits += end - first;
    if (detour.depth > DEEPEST_DETOUR ||
        *detour.hits > MOST_DETOUR_HITS + (earlier ? 0 : end - first))
        GK_RAISE(
            world, GK_REFUSED_ERROR,
            "%s: %s: one hit was passed on more than %d deep, or as more than %d hits; tag the "
            "changes, and pass on no hit that has the tag",
            one->rule->label.title, one->field, DEEPEST_DETOUR, MOST_DETOUR_HITS);
    for (uint32_t i = first; i < end; i++)
        gk_pass_on_hit(world, hit, world->requests.items[i], landing, &detour);
    world->used.requests = first;
}

static void count_as_absorbed(gk_hit *hit, gk_value amount) {
    bool loss = gk_to_number(hit->amount) < 0;
    gk_value less;
    if (gk_difference(loss ? amount : hit->amount, loss ? hit->amount : amount, &less) &&
        gk_to_number(less) > 0)
        (void)gk_sum(hit->absorbed, less, &hit->absorbed);
}

static void pass_interceptors(gk_world *world, gk_landed_hit *landed, gk_index holder, bool carries,
                              gk_landing *landing, const gk_detour *detour) {
    gk_hit *hit = &landed->hit;
    size_t most = 2 * gk_count_reactive(world, holder);
    if (most == 0)
        return;
    interceptor *found = GK_SCRATCH(world, interceptor, most);
    size_t count = find_interceptors(world, landed, holder, detour, found);
    for (const interceptor *one = found; one < found + count && gk_to_number(hit->amount) != 0;
         one++) {
        uint32_t first = world->used.requests;
        if (!(gk_effect_at(world, one->effect)->flags & GK_EFFECT_ACTIVE))
            continue;
        gk_value amount = one->hook ? ask_interceptor(world, one, hit, carries)
                                    : gk_soak(world, one->effect, hit->amount,
                                              !carries && hit->amount.type == GK_TYPE_INTEGER);
        if (holder == hit->target.slot)
            count_as_absorbed(hit, amount);
        hit->amount = amount;
        if (world->used.requests > first)
            land_changes_of(world, one, hit, first, landing, detour);
    }
}

void gk_intercept(gk_world *world, gk_landed_hit *landed, bool carries, gk_landing *landing,
                  const gk_detour *detour) {
    if (landed->harms && !detour && landed->hit.source.slot != landed->hit.target.slot)
        pass_interceptors(world, landed, landed->hit.source.slot, carries, landing, NULL);
    if (landed->harms && landed->principal)
        pass_interceptors(world, landed, landed->principal, carries, landing, NULL);
    pass_interceptors(world, landed, landed->hit.target.slot, carries, landing, detour);
}
