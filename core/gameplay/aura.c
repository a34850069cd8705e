#include "gameplay/aura.h"

#include "gameplay/application.h"
#include "gameplay/cargo.h"
#include "gameplay/expiry.h"
#include "gameplay/hold.h"
#include "state/claims.h"
#include "state/depend.h"
#include "state/hook.h"
#include "state/list.h"
#include "state/mark.h"
#include "state/params.h"
#include "state/queue.h"
#include "state/secrecy.h"
#include "state/shares.h"
#include "state/timer.h"
#include "values/area.h"

typedef struct aura_members {
    gk_index *items;
    size_t count;
} aura_members;

/* What came of matching an aura's holds to its members. */
typedef struct aura_round {
    bool gained, lost, refused;
} aura_round;

/* More rounds of both gains and losses in one operation mean that it is undoing itself. */
enum {
    MOST_AURA_TURNS = 16
};

static bool entity_id_before(const void *world, const void *a, const void *b) {
    return gk_entity_at((const gk_world *)world, *(const gk_index *)a)->id <
           gk_entity_at((const gk_world *)world, *(const gk_index *)b)->id;
}

static bool ask_for_members(gk_world *world, gk_index effect, aura_members *members) {
    const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
    size_t first = world->used.requests, count = 0;
    gk_call call;
    gk_call_init(&call, GK_CALL_AURA, gk_entity_handle(world, gk_effect_at(world, effect)->target));
    call.effect = gk_effect_handle(world, effect);
    bool answered =
        gk_run_hook(world, rule->aura_targets, &call, rule->label.title, "aura targets");
    gk_index *items = GK_SCRATCH(world, gk_index, world->used.requests - first);
    for (size_t i = first; i < world->used.requests; i++)
        items[count++] = world->requests.items[i].entity;
    world->used.requests = first;
    GK_SORT(world, items, count, entity_id_before, world);
    members->items = items;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || items[i] != items[i - 1])
            items[members->count++] = items[i];
    return answered;
}

static void add_member(gk_world *world, gk_index aura, gk_index member, gk_index successor,
                       aura_round *round) {
    const gk_effect_record *record = gk_effect_at(world, aura);
    gk_apply_args args = gk_default_apply_args(world, gk_rule_of_effect(world, aura)->aura_effect,
                                               record->target, member, record->level);
    args.duration = GK_NEVER;
    args.flags = GK_EFFECT_HELD;
    args.quiet = true;
    args.ability = record->ability;
    args.params = gk_params_list(world, gk_extra_of(world, aura)->params);
    if (record->flags & GK_EFFECT_PREPARED || gk_missile_of(world, record->target))
        gk_lend_owners_values(world, aura, &args);
    uint64_t serial_before = world->store.totals.last_serial;
    gk_index effect;
    if (gk_try_to_apply(world, &args, &effect) != GK_OK ||
        !(gk_effect_at(world, effect)->flags & GK_EFFECT_ON)) {
        round->refused = true;
        return;
    }
    round->gained = true;
    if (gk_effect_at(world, effect)->expiry)
        gk_set_expiry(world, effect, GK_NEVER, GK_NEVER);
    gk_claim claim = {0, aura, 1, 0, {NULL, 0}};
    gk_index hold = gk_hold_new(world, effect, &claim, serial_before);
    gk_list_insert(world, GK_HOLDS, &gk_edit_extra_of(world, aura)->holds, hold, successor);
}

/* The effect that a hold stands for, unless it has ended or another holder has taken it over. */
static gk_index held_effect(const gk_world *world, gk_index hold) {
    const gk_hold_record *record = gk_hold_at(world, hold);
    gk_index effect = gk_living_effect(world, record->effect);
    return record->stacks == 0 && gk_extra_of(world, effect)->claims ? 0 : effect;
}

static aura_round match_members(gk_world *world, gk_index aura, aura_members members,
                                gk_name wanted, gk_ticks linger) {
    size_t next = 0;
    aura_round round = {false, false, false};
    GK_EACH_REMOVING (world, GK_HOLDS, hold, gk_extra_of(world, aura)->holds) {
        gk_index effect = held_effect(world, hold), holder = gk_effect_at(world, effect)->target;
        bool current = effect && gk_effect_at(world, effect)->name == wanted;
        while (current && next < members.count &&
               entity_id_before(world, &members.items[next], &holder))
            add_member(world, aura, members.items[next++], hold, &round);
        if (current && next < members.count && members.items[next] == holder) {
            next++;
            round.gained |= gk_hold_at(world, hold)->stacks == 0;
            if (gk_hold_at(world, hold)->stacks == 0)
                gk_hold_renew(world, hold);
            gk_hold_follow_level(world, hold);
            continue;
        }
        round.lost |= gk_hold_at(world, hold)->stacks != 0;
        gk_hold_release(world, hold, linger);
        if (!current || !held_effect(world, hold))
            gk_hold_free(world, &gk_edit_extra_of(world, aura)->holds, hold);
    }
    while (next < members.count)
        add_member(world, aura, members.items[next++], 0, &round);
    return round;
}

static void fit_aura_timer(gk_world *world, gk_index effect, gk_ticks every) {
    gk_index timer = gk_extra_of(world, effect)->aura_timer;
    if (gk_timer_span(world, timer) == every)
        return;
    gk_ticks left = timer && every != GK_NEVER ? gk_timer_left(world, timer) : every;
    gk_timer_stop(world, timer);
    timer = gk_timer_start(world, GK_TIMER_AURA, effect, gk_effect_at(world, effect)->serial, left,
                           every);
    gk_edit_extra_of(world, effect)->aura_timer = timer;
}

void gk_have_auras_retry(gk_world *world, gk_index held) {
    if (world->mode.loading)
        return;
    for (gk_index hold = gk_extra_of(world, held)->claimants; hold;
         hold = gk_next_claimant(world, hold)) {
        gk_index aura = gk_hold_at(world, hold)->aura;
        const gk_effect_rule *rule =
            gk_effect_at(world, aura)->flags & GK_EFFECT_ON ? gk_rule_of_effect(world, aura) : NULL;
        if (rule && rule->aura_area)
            fit_aura_timer(world, aura, rule->aura_every);
    }
}

typedef struct aura_look {
    gk_index aura;
    aura_members members;
} aura_look;

static void look_in_area(gk_world *world, void *context) {
    aura_look *look = (aura_look *)context;
    const gk_effect_rule *rule = gk_rule_of_effect(world, look->aura);
    gk_aimed_area aimed = {rule->aura_area,
                           gk_effect_at(world, look->aura)->target,
                           0,
                           NULL,
                           look->aura,
                           rule->label.title,
                           true};
    gk_indexes found = gk_find_in_area(world, &aimed);
    GK_SORT(world, found.items, found.count, entity_id_before, world);
    look->members.items = found.items;
    look->members.count = found.count;
}

static bool holds_just(const gk_world *world, gk_index aura, aura_members members) {
    size_t held = 0;
    GK_EACH (world, GK_HOLDS, hold, gk_extra_of(world, aura)->holds) {
        const gk_effect_record *effect = gk_effect_at(world, held_effect(world, hold));
        if (!effect->target || gk_hold_at(world, hold)->stacks == 0)
            continue;
        if (held == members.count || members.items[held++] != effect->target ||
            effect->name != gk_rule_of_effect(world, aura)->aura_effect)
            return false;
    }
    return held == members.count;
}

/* A load runs no handlers and keeps what was saved, so what is amiss waits for the next update. */
static void catch_up_after_load(gk_world *world, gk_index aura, aura_members members) {
    if (world->read_clock || gk_extra_of(world, aura)->aura_timer ||
        holds_just(world, aura, members))
        return;
    gk_index timer = gk_timer_start(world, GK_TIMER_AURA, aura, gk_effect_at(world, aura)->serial,
                                    0, gk_rule_of_effect(world, aura)->aura_every);
    gk_edit_extra_of(world, aura)->aura_timer = timer;
}

static bool aura_is_restless(const gk_world *world, gk_index aura) {
    const gk_effect_extra *extra = gk_extra_of(world, aura);
    return extra->aura_epoch == world->operation_count && extra->gains == MOST_AURA_TURNS &&
           extra->losses == MOST_AURA_TURNS;
}

static void count_aura_round(gk_world *world, gk_index aura, aura_round round) {
    gk_effect_extra *extra = gk_edit_extra_of(world, aura);
    if (extra->aura_epoch != world->operation_count)
        extra->gains = extra->losses = 0;
    extra->aura_epoch = world->operation_count;
    extra->gains += round.gained && extra->gains < MOST_AURA_TURNS;
    extra->losses += round.lost && extra->losses < MOST_AURA_TURNS;
    if (!aura_is_restless(world, aura))
        return;
    const gk_effect_rule *rule = gk_rule_of_effect(world, aura);
    gk_set_error(&world->context, GK_ERROR_CYCLE,
                 "%s: who is in its aura depends on who has \"%s\", in a cycle", rule->label.title,
                 gk_text_of(world, rule->aura_effect));
    gk_post_error(world);
}

/* Its timer runs only while it is unfinished: a member lacks the effect, or it gave up a cycle. */
static void follow_area(gk_world *world, gk_index aura, const gk_effect_rule *rule) {
    aura_look look = {aura, {NULL, 0}};
    bool resumes = gk_extra_of(world, aura)->aura_resumes;
    if (resumes)
        gk_edit_extra_of(world, aura)->aura_resumes = false;
    gk_start_tracking(world);
    bool looked = !(gk_effect_at(world, aura)->flags & GK_EFFECT_ACTIVE) ||
                  gk_attempt(world, look_in_area, &look) == GK_OK;
    gk_adopt_reads(world, GK_KEY(GK_NODE_AURA, aura));
    if (!looked)
        gk_post_error_of(world, &rule->label);
    else if (world->mode.loading)
        catch_up_after_load(world, aura, look.members);
    if (!looked || resumes || world->mode.loading || aura_is_restless(world, aura))
        return;
    aura_round round =
        match_members(world, aura, look.members, rule->aura_effect, rule->aura_linger);
    if (round.gained || round.lost)
        count_aura_round(world, aura, round);
    /* One of its own members may have ended it. */
    bool unfinished = gk_effect_at(world, aura)->flags & GK_EFFECT_ON &&
                      (round.refused || aura_is_restless(world, aura));
    fit_aura_timer(world, aura, unfinished ? rule->aura_every : GK_NEVER);
}

void gk_aura_update(gk_world *world, gk_index effect) {
    /* Whom it holds already is withheld. */
    if (gk_effect_is_partial(world, effect) &&
        gk_is_unowned(world, gk_effect_at(world, effect)->target))
        return;
    const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
    unsigned flags = gk_effect_at(world, effect)->flags;
    bool running = flags & GK_EFFECT_ON && rule && rule->aura_effect && !gk_is_share(world, effect);
    if (running && rule->aura_area) {
        follow_area(world, effect, rule);
        return;
    }
    aura_members members = {NULL, 0};
    fit_aura_timer(world, effect, running ? rule->aura_every : GK_NEVER);
    if (running && flags & GK_EFFECT_ACTIVE && !ask_for_members(world, effect, &members)) {
        gk_post_error(world);
        return;
    }
    match_members(world, effect, members, running ? rule->aura_effect : 0,
                  rule ? rule->aura_linger : 0);
}
