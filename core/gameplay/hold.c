#include "gameplay/hold.h"

#include "gameplay/expiry.h"
#include "gameplay/stacking.h"
#include "state/handle.h"
#include "state/pool.h"

static void trim_to_claims(gk_world *world, gk_index effect) {
    uint32_t claims = gk_extra_of(world, effect)->claims,
             stacks = gk_effect_at(world, effect)->stacks;
    if (stacks > claims)
        gk_remove_stacks(world, effect, stacks - claims, GK_END_REMOVED);
}

static void claim_stacks(gk_world *world, gk_index hold, gk_index effect, uint32_t stacks) {
    gk_edit_hold(world, hold)->stacks = stacks;
    gk_edit_extra_of(world, effect)->claims += stacks;
    /* A stack that was lingering belongs to nobody now. */
    trim_to_claims(world, effect);
}

gk_index gk_hold_new(gk_world *world, gk_index effect, uint32_t stacks) {
    gk_index hold = gk_record_new(world, GK_HOLDS);
    GK_RAW(world, gk_hold_record, GK_HOLDS, hold)->effect = gk_effect_handle(world, effect);
    claim_stacks(world, hold, effect, stacks);
    return hold;
}

void gk_hold_renew(gk_world *world, gk_index hold) {
    gk_index effect = gk_hold_at(world, hold)->effect.slot;
    gk_set_expiry(world, effect, GK_NEVER, GK_NEVER);
    claim_stacks(world, hold, effect, 1);
}

void gk_hold_release(gk_world *world, gk_index hold, gk_ticks linger) {
    gk_hold_record *record = gk_edit_hold(world, hold);
    gk_index effect = gk_living_effect(world, record->effect);
    uint32_t stacks = record->stacks;
    record->stacks = 0;
    if (!effect || stacks == 0)
        return;
    gk_effect_extra *extra = gk_edit_extra_of(world, effect);
    extra->claims -= stacks;
    if (extra->claims == 0 && linger)
        gk_set_expiry(world, effect, linger, linger);
    else
        trim_to_claims(world, effect);
}
