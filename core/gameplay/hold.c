#include "gameplay/hold.h"

#include "gameplay/effect.h"
#include "gameplay/expiry.h"
#include "gameplay/level.h"
#include "gameplay/stacking.h"
#include "gameplay/tick.h"
#include "state/body.h"
#include "state/claims.h"
#include "state/list.h"
#include "state/mark.h"
#include "state/params.h"
#include "state/pool.h"
#include "state/shares.h"
#include "values/magnitude.h"

static gk_index holder_of(const gk_world *world, gk_index hold) {
    const gk_hold_record *record = gk_hold_at(world, hold);
    return record->cast ? gk_cast_at(world, record->cast)->owner
                        : gk_effect_at(world, record->aura)->target;
}

static void hand_over(gk_world *world, void *context) {
    gk_index heir = *(gk_index *)context;
    gk_hold_record hold = *gk_hold_at(world, heir);
    gk_index effect = hold.effect.slot;
    gk_effect_record *record = gk_edit_effect(world, effect);
    gk_effect_extra *extra = gk_edit_extra_of(world, effect);
    gk_blob params =
        gk_blob_copy(world, hold.cast ? hold.params : gk_extra_of(world, hold.aura)->params);
    gk_set_source(world, record, holder_of(world, heir));
    record->level = gk_hold_level(world, heir);
    record->ability =
        hold.cast ? gk_cast_at(world, hold.cast)->name : gk_effect_at(world, hold.aura)->ability;
    gk_blob_free(world, extra->captures);
    GK_ZERO(extra->captures);
    gk_blob old_params = extra->params;
    extra->params = params;
    gk_rank_holds_again(world, effect);
    gk_pass_on_params(world, effect, old_params);
    gk_blob_free(world, old_params);
    gk_take_snapshots(world, effect);
    gk_set_period(world, effect, gk_effect_period(world, effect));
    gk_effect_refresh(world, effect, false);
}

static bool has_living_holder(const gk_world *world, gk_index hold) {
    gk_index holder = holder_of(world, hold);
    return holder && !gk_entity_at(world, holder)->ended;
}

/* The hold that `keep` prefers in a tree of claims, of those whose holder lives. */
static gk_index heir_among(const gk_world *world, gk_index root, gk_stack_keep keep) {
    const gk_hold_record *record = gk_hold_at(world, root);
    if (!root || has_living_holder(world, record->preferred[keep]))
        return record->preferred[keep];
    gk_index heir = has_living_holder(world, root) ? root : 0;
    for (int side = 0; side < 2; side++) {
        gk_index rival = heir_among(world, record->children[side], keep);
        heir = gk_hold_prevails(world, keep, rival, heir) ? rival : heir;
    }
    return heir;
}

/* With "each", holders share a stack only if they did so under earlier rules. */
static gk_stack_keep keep_among_holders(const gk_world *world, gk_index effect) {
    gk_stack_keep keep = gk_rule_of_effect(world, effect)->stacking.keep;
    return keep == GK_KEEP_EACH ? GK_KEEP_NEWEST : keep;
}

/* Makes a stack that of the holder whom `keep` prefers. If that is who had it before `leaver` let
 * go, it keeps its snapshots. `leaver` may be 0. */
static void pass_to_holder(gk_world *world, gk_index effect, gk_index leaver) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    gk_stack_keep keep = keep_among_holders(world, effect);
    gk_index heir = heir_among(world, gk_extra_of(world, effect)->claimants, keep);
    bool has_it = holder_of(world, heir) == gk_entity_index(world, record->source) &&
                  gk_hold_level(world, heir) == record->level &&
                  !gk_hold_prevails(world, keep, leaver, heir);
    if (heir && !has_it && gk_attempt(world, hand_over, &heir) != GK_OK)
        gk_post_error(world);
}

static uint64_t next_order(const gk_world *world, gk_index effect) {
    gk_index root = gk_extra_of(world, effect)->claimants;
    gk_index newest = gk_hold_at(world, root)->preferred[GK_KEEP_NEWEST];
    return newest ? gk_hold_at(world, newest)->order + 1 : 0;
}

static void trim_to_claims(gk_world *world, gk_index effect) {
    uint32_t claims = gk_extra_of(world, effect)->claims,
             stacks = gk_effect_at(world, effect)->stacks;
    if (stacks > claims)
        gk_remove_stacks(world, effect, stacks - claims, GK_END_REMOVED);
}

gk_index gk_hold_rebuild(gk_world *world, gk_index effect, const gk_claim *claim, uint64_t order) {
    gk_index hold = gk_record_new(world, GK_HOLDS);
    gk_hold_record *record = GK_RAW(world, gk_hold_record, GK_HOLDS, hold);
    record->effect = gk_effect_handle(world, effect);
    record->cast = claim->cast;
    record->aura = claim->aura;
    record->order = order;
    record->level = claim->level;
    record->params = gk_params_new(world, claim->params);
    if (claim->stacks)
        gk_claim_add(world, hold, claim->stacks);
    return hold;
}

gk_index gk_hold_new(gk_world *world, gk_index effect, const gk_claim *claim,
                     uint64_t serial_before) {
    bool lingered =
        !gk_extra_of(world, effect)->claims && gk_effect_at(world, effect)->serial <= serial_before;
    gk_index hold = gk_hold_rebuild(world, effect, claim, next_order(world, effect));
    /* A stack that was lingering belongs to nobody now. */
    trim_to_claims(world, effect);
    if (lingered)
        pass_to_holder(world, effect, 0);
    return hold;
}

void gk_hold_free(gk_world *world, gk_index *list, gk_index hold) {
    gk_list_remove(world, GK_HOLDS, list, hold);
    gk_blob_free(world, gk_hold_at(world, hold)->params);
    gk_record_free(world, GK_HOLDS, hold);
}

gk_index gk_held_by_cast(gk_world *world, gk_index cast, gk_name name, gk_index target) {
    /* Either list has the answer, so the shorter one bounds the search. */
    gk_index hold = gk_cast_at(world, cast)->holds, effect = gk_entity_at(world, target)->effects;
    for (; hold && effect; hold = gk_hold_at(world, hold)->link.next) {
        gk_index held = gk_living_effect(world, gk_hold_at(world, hold)->effect);
        if (gk_effect_at(world, held)->name == name && gk_effect_at(world, held)->target == target)
            return held;
        if (gk_effect_at(world, effect)->name == name && gk_claim_of_cast(world, effect, cast))
            return effect;
        effect = gk_effect_at(world, effect)->link.next;
    }
    return 0;
}

void gk_give_hold_to_cast(gk_world *world, gk_index cast, gk_index hold) {
    gk_cast_record *record = gk_edit_cast(world, cast);
    gk_list_insert(world, GK_HOLDS, &record->holds, hold, 0);
    if (record->holds_to_sweep && --record->holds_to_sweep)
        return;
    GK_EACH_REMOVING (world, GK_HOLDS, other, record->holds) {
        if (gk_living_effect(world, gk_hold_at(world, other)->effect))
            record->holds_to_sweep++;
        else
            gk_hold_free(world, &record->holds, other);
    }
}

void gk_hold_follow_level(gk_world *world, gk_index hold) {
    const gk_hold_record *record = gk_hold_at(world, hold);
    gk_index effect = record->stacks ? gk_living_effect(world, record->effect) : 0;
    double level = gk_hold_level(world, hold);
    if (!effect || gk_effect_at(world, effect)->level == level)
        return;
    if (gk_extra_of(world, effect)->claims == record->stacks)
        gk_set_effect_level(world, effect, level);
    else
        pass_to_holder(world, effect, 0);
}

/* The effect of an aura's hold, if that has this aura's params and not another holder's. */
static gk_index follower_of(const gk_world *world, gk_index hold) {
    const gk_hold_record *record = gk_hold_at(world, hold);
    gk_index effect = gk_living_effect(world, record->effect);
    gk_index claimants = gk_extra_of(world, effect)->claimants;
    if (!effect)
        return 0;
    bool follows = claimants
                       ? heir_among(world, claimants, keep_among_holders(world, effect)) == hold
                       : gk_effect_at(world, effect)->source.slot == holder_of(world, hold);
    return follows ? effect : 0;
}

static void store_param(gk_world *world, gk_index effect, gk_param param) {
    gk_effect_extra *extra = gk_edit_extra_of(world, effect);
    extra->params = gk_params_set(world, extra->params, param.key, param.value);
    gk_effect_refresh(world, effect, false);
}

static bool has_param(const gk_world *world, gk_index effect, gk_param param) {
    gk_value value = gk_params_get(world, gk_extra_of(world, effect)->params, param.key);
    return value.type == param.value.type && gk_values_equal(value, param.value);
}

/* What an aura holds may be an aura too. A ring of them ends where the value is there already. */
static void pass_on_param(gk_world *world, gk_index aura, gk_param param) {
    size_t count = 1, capacity = 1;
    gk_index *auras = &aura;
    for (size_t i = 0; i < count; i++) {
        GK_EACH (world, GK_HOLDS, hold, gk_extra_of(world, auras[i])->holds) {
            gk_index effect = follower_of(world, hold);
            if (!effect || has_param(world, effect, param))
                continue;
            store_param(world, effect, param);
            if (count == capacity)
                auras = (gk_index *)memcpy(GK_SCRATCH(world, gk_index, capacity *= 4), auras,
                                           count * sizeof *auras);
            auras[count++] = effect;
        }
    }
}

void gk_write_effect_param(gk_world *world, gk_index effect, const char *key, gk_value value) {
    gk_param param = {key, value};
    gk_index whole = gk_whole_of(world, effect), newest = gk_newest_share(world, whole);
    if (!newest && !gk_extra_of(world, effect)->holds) {
        store_param(world, effect, param);
        return;
    }
    /* Checked once, so that all get the same table, and copied out of what is to be freed. */
    gk_params one = {&param, 1};
    one = gk_scratch_params(&world->context, &world->scratch, gk_params_checked(world, one));
    if (one.count)
        param = one.items[0];
    else
        param.key = gk_scratch_text(&world->context, &world->scratch, key, strlen(key));
    store_param(world, effect, param);
    if (effect != whole && effect != newest)
        return;
    if (newest)
        store_param(world, effect == whole ? newest : whole, param);
    pass_on_param(world, whole, param);
}

void gk_pass_on_params(gk_world *world, gk_index aura, gk_blob old) {
    if (!gk_extra_of(world, aura)->holds)
        return;
    gk_params both = gk_scratch_params(
        &world->context, &world->scratch,
        gk_params_joined(world, gk_params_list(world, old),
                         gk_params_list(world, gk_extra_of(world, aura)->params)));
    for (size_t i = 0; i < both.count; i++) {
        const char *key = both.items[i].key;
        gk_param was = {key, gk_params_get(world, old, key)};
        gk_param now = {
            key, gk_scratch_value(&world->context, &world->scratch,
                                  gk_params_get(world, gk_extra_of(world, aura)->params, key))};
        if (!has_param(world, aura, was))
            pass_on_param(world, aura, now);
    }
}

/* What a missile's aura applies is its caster's, and stays so when that aura renews it. */
static bool is_from_caster_of(const gk_world *world, gk_index effect, gk_index hold) {
    const gk_body_record *body = gk_body_of(world, holder_of(world, hold));
    return body->missile && gk_effect_at(world, effect)->source_id == body->owner;
}

void gk_hold_renew(gk_world *world, gk_index hold) {
    gk_index effect = gk_hold_at(world, hold)->effect.slot;
    gk_set_expiry(world, effect, GK_NEVER, GK_NEVER);
    gk_edit_hold(world, hold)->order = next_order(world, effect);
    gk_claim_add(world, hold, 1);
    trim_to_claims(world, effect);
    if (!is_from_caster_of(world, effect, hold))
        pass_to_holder(world, effect, 0);
}

void gk_hold_release(gk_world *world, gk_index hold, gk_ticks linger) {
    const gk_hold_record *record = gk_hold_at(world, hold);
    gk_index effect = gk_living_effect(world, record->effect);
    if (!effect || record->stacks == 0) {
        gk_edit_hold(world, hold)->stacks = 0;
        return;
    }
    gk_claim_drop(world, hold);
    uint32_t claims = gk_extra_of(world, effect)->claims;
    if (claims == 0 && linger)
        gk_set_expiry(world, effect, linger, linger);
    else
        trim_to_claims(world, effect);
    if (!(gk_effect_at(world, effect)->flags & GK_EFFECT_ON))
        gk_edit_effect(world, effect)->flags |= GK_EFFECT_LET_GO;
    if (claims)
        pass_to_holder(world, effect, hold);
}
