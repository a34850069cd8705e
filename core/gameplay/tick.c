#include "gameplay/tick.h"

#include "gameplay/effect.h"
#include "gameplay/execution.h"
#include "gameplay/share.h"
#include "rules/inner_amount.h"
#include "state/mark.h"
#include "state/timer.h"
#include "values/bound_field.h"
#include "values/contribution.h"
#include "values/magnitude.h"
#include "values/node.h"
#include "values/recompute.h"

gk_ticks gk_effect_period(gk_world *world, gk_index effect) {
    const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
    if (rule->period.kind == GK_MAGNITUDE_NONE || gk_is_share(world, effect))
        return GK_NEVER;
    gk_place place = {effect, rule->label.title, "period"};
    bool outer = world->mode.reads_live_period;
    world->mode.reads_live_period = rule->period.live;
    gk_ticks period = gk_magnitude_period(world, &rule->period, &place);
    world->mode.reads_live_period = outer;
    if (period == 0)
        GK_RAISE(world,
                 gk_find_amount(&rule->period, GK_MAGNITUDE_HOOK) ? GK_REFUSED_ERROR
                                                                  : GK_ERROR_ARGUMENT,
                 "%s: period must be above 0", rule->label.title);
    /* A live one that is endless for a while must still remember how much of it has passed. */
    return rule->period.live && period == GK_NEVER ? GK_MAX_TICKS : period;
}

void gk_restart_period(gk_world *world, gk_index effect, gk_ticks period) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    if (!record->tick && period == GK_NEVER)
        return;
    gk_timer_stop(world, record->tick);
    gk_index timer = gk_timer_start(world, GK_TIMER_TICK, effect, record->serial, period, period);
    gk_edit_effect(world, effect)->tick = timer;
}

static gk_ticks deadline_at_period(const gk_world *world, gk_index effect, gk_ticks period) {
    gk_index tick = gk_effect_at(world, effect)->tick;
    if (!gk_rule_of_effect(world, effect)->period.live)
        return gk_timer_at(world, tick)->deadline;
    double share = (double)gk_timer_left(world, tick) / (double)gk_timer_span(world, tick);
    return gk_timer_now(world, tick) +
           (share < 1 ? gk_to_period(share * gk_to_seconds(period)) : period);
}

void gk_set_period(gk_world *world, gk_index effect, gk_ticks period) {
    gk_index tick = gk_effect_at(world, effect)->tick;
    if (!tick || period == GK_NEVER)
        gk_restart_period(world, effect, period);
    else if (period != gk_timer_span(world, tick))
        gk_timer_move(world, tick, deadline_at_period(world, effect, period), period);
}

GK_INLINE void run_tick(gk_world *world, gk_index effect, gk_landing *landing) {
    gk_acting acting = gk_acting_effect(world, effect);
    size_t notice = world->used.queue;
    gk_post_acting(world, GK_ON_EFFECT_TICKED, &acting, acting.rule->on_tick);
    gk_post_acting_cues(world, &acting, GK_CUE_FIRED);
    gk_execute(world, &acting, true, notice, landing);
}

static void tick_strictly(gk_world *world, void *effect) {
    world->mode.must_succeed = false;
    gk_start_application(world);
    run_tick(world, *(gk_index *)effect, NULL);
    gk_settle_values(world);
}

static void tick_share_strictly(gk_world *world, void *share) {
    gk_acting acting = gk_acting_effect(world, *(gk_index *)share);
    world->mode.must_succeed = false;
    gk_start_application(world);
    gk_execute(world, &acting, true, world->used.queue, NULL);
    gk_settle_values(world);
}

GK_INLINE void try_tick(gk_world *world, gk_index effect, void (*tick)(gk_world *, void *)) {
    gk_poll_fields(world, gk_effect_at(world, effect)->target);
    gk_poll_fields(world, gk_living_entity(world, gk_effect_at(world, effect)->source));
    gk_settle_values(world);
    if (gk_attempt(world, tick, &effect) != GK_OK)
        gk_post_error_of(world, &gk_rule_of_effect(world, effect)->label);
}

/* It is reported once. With `may_skip`, a share whose hook fails costs only its own hits. */
static GK_NOINLINE void tick_shares(gk_world *world, gk_index effect, gk_indexes shares,
                                    gk_landing *landing, bool may_skip) {
    size_t notice = world->used.queue, first_hit = world->used.hits;
    gk_post_effect(world, GK_ON_EFFECT_TICKED, effect, gk_rule_of_effect(world, effect)->on_tick);
    gk_post_cues(world, effect, GK_CUE_FIRED);
    size_t end = world->used.queue;
    for (size_t i = 0; i < shares.count; i++) {
        gk_acting acting = gk_acting_effect(world, shares.items[i]);
        if (!(gk_effect_at(world, acting.effect)->flags & GK_EFFECT_ACTIVE))
            continue;
        if (may_skip)
            try_tick(world, acting.effect, tick_share_strictly);
        else
            gk_execute(world, &acting, true, world->used.queue, landing);
    }
    gk_credit_hits(world, notice, end, first_hit);
}

void gk_tick(gk_world *world, gk_index effect, gk_landing *landing) {
    if (gk_newest_share(world, effect))
        tick_shares(world, effect, gk_shares_of(world, effect), landing, false);
    else
        run_tick(world, effect, landing);
}

GK_HOT void gk_tick_or_skip(gk_world *world, gk_index effect) {
    if (GK_RARELY(gk_newest_share(world, effect)))
        tick_shares(world, effect, gk_shares_of(world, effect), NULL, true);
    else
        try_tick(world, effect, tick_strictly);
}

/* The share of a period since the last tick, of at most so long. 0 if no tick is due for it. */
static double untold_share(const gk_world *world, gk_index effect, gk_ticks longest) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    if (!record->tick || !(record->flags & GK_EFFECT_ACTIVE))
        return 0;
    gk_ticks period = gk_timer_span(world, record->tick);
    gk_ticks passed = period - gk_timer_left(world, record->tick);
    double fraction = (double)(passed < longest ? passed : longest) / (double)period;
    return fraction < GK_LEAST_TICK_FRACTION ? 0 : fraction;
}

/* `share` is the only one to tick, or 0. The notices carry the fraction for mirrors. */
static void tick_fraction(gk_world *world, gk_index effect, gk_index share, double fraction) {
    uint32_t first = world->used.queue + 1;
    gk_indexes only = {&share, 1};
    world->partial_effect = effect;
    world->partial_fraction = fraction;
    if (share)
        tick_shares(world, effect, only, NULL, true);
    else
        gk_tick_or_skip(world, effect);
    for (uint32_t place = first; place <= world->used.queue; place++) {
        gk_queued *queued = gk_queued_at(world, place);
        if (queued->effect.slot == effect && gk_tells_of_tick(queued->kind, queued->detail))
            queued->value = gk_number(fraction);
    }
}

bool gk_tick_partly(gk_world *world, gk_index expiring) {
    gk_index effect = gk_whole_of(world, expiring);
    const gk_effect_record *record = gk_effect_at(world, effect);
    bool is_last = gk_effect_left(world, effect) == 0;
    double fraction = untold_share(
        world, effect,
        is_last ? GK_NEVER : gk_timer_span(world, gk_effect_at(world, expiring)->expiry));
    if (fraction == 0)
        return false;
    if (is_last) {
        gk_restart_period(world, effect, gk_timer_span(world, record->tick));
        tick_fraction(world, effect, 0, fraction);
        return true;
    }
    /* The other stacks keep their timing. */
    if (expiring != effect)
        tick_fraction(world, effect, expiring, fraction);
    else if (gk_stack_factor(world, effect) > 1)
        tick_fraction(world, effect, 0, fraction / record->stacks);
    record = gk_effect_at(world, expiring);
    return !(record->flags & GK_EFFECT_ON) || gk_timer_left(world, record->expiry) > 0;
}
