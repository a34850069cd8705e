#include "gameplay/effect.h"

#include "gameplay/aura.h"
#include "gameplay/grant.h"
#include "gameplay/rate.h"
#include "gameplay/reactive.h"
#include "gameplay/share.h"
#include "gameplay/stacking.h"
#include "state/list.h"
#include "state/params.h"
#include "state/sources.h"
#include "state/timer.h"
#include "values/modifier.h"
#include "values/node.h"
#include "values/source.h"
#include "values/tag.h"

gk_queued *gk_post_effect(gk_world *world, int kind, gk_index effect, gk_hook handler) {
    gk_queued *queued = gk_post_notice(world, kind, gk_effect_at(world, effect)->target,
                                       &gk_rule_of_effect(world, effect)->label, handler);
    if (queued)
        queued->effect = gk_effect_handle(world, effect);
    return queued;
}

void gk_post_cues(gk_world *world, gk_index effect, gk_cue_phase phase) {
    gk_tags cues = gk_rule_of_effect(world, effect)->cues;
    const gk_effect_record *record = gk_effect_at(world, effect);
    size_t first = 0;
    while (first < cues.count && !gk_is_heard(world, GK_ON_CUE, record->target, cues.items[first]))
        first++;
    if (first == cues.count)
        return;
    gk_payload payload = {gk_entity_handle(world, gk_living_entity(world, record->source)),
                          gk_entity_handle(world, record->target),
                          gk_params_list(world, gk_extra_of(world, effect)->params)};
    for (size_t i = first; i < cues.count; i++) {
        gk_queued *queued =
            gk_post_payload(world, GK_ON_CUE, record->target, cues.items[i], &payload);
        queued->detail = (uint8_t)phase;
        queued->effect = gk_effect_handle(world, effect);
    }
}

GK_HOT gk_queued *gk_post_acting(gk_world *world, gk_notice notice, gk_acting *acting,
                                 gk_hook handler) {
    const gk_label *label = &acting->rule->label;
    if (!handler.fn && !gk_is_heard(world, notice, acting->target, label->name))
        return NULL;
    gk_effect effect = gk_effect_handle(world, gk_record_of(world, acting));
    gk_queued *queued = gk_post(world, notice, acting->target, label->name);
    queued->hook = handler;
    queued->title = label->title;
    queued->effect = effect;
    return queued;
}

GK_HOT void gk_post_acting_cues(gk_world *world, gk_acting *acting, gk_cue_phase phase) {
    if (acting->rule->cues.count)
        gk_post_cues(world, gk_record_of(world, acting), phase);
}

GK_HOT void gk_effect_signal(gk_world *world, gk_index effect) {
    gk_index target = gk_effect_at(world, effect)->target;
    gk_signal(world, target, GK_SIGNAL_EFFECT, effect);
    gk_signal(world, target, GK_SIGNAL_PART, GK_PART_EFFECTS);
    if (GK_RARELY(world->sources.wanted))
        gk_note_source(world, effect);
}

/* What an active effect gives, other than modifiers. */
GK_INLINE void give_holdings(gk_world *world, gk_index effect, const gk_effect_rule *rule,
                             bool give) {
    gk_index target = gk_effect_at(world, effect)->target;
    uint32_t change = give ? 1 : UINT32_MAX;
    if (GK_RARELY(gk_is_share(world, effect)))
        return;
    gk_count_tags(world, target, rule->grants, give ? 1 : -1);
    for (size_t i = 0; i < rule->abilities.count; i++)
        gk_change_grant(world, target, rule->abilities.items[i])->lenders += change;
    if (gk_is_reactive(rule))
        gk_list_reactive(world, effect, give);
}

GK_INLINE void post_condition_check(gk_world *world, gk_index effect, const gk_effect_rule *rule) {
    /* An inactive one may come from rules that had an active_when. */
    if (gk_condition_is_set(&rule->active_when) || gk_condition_is_set(&rule->remove_when) ||
        rule->may_read_source || rule->uses.of_source || rule->has_pace ||
        !(gk_effect_at(world, effect)->flags & GK_EFFECT_ACTIVE))
        gk_defer_check(world, GK_CHECK_EFFECT_CONDITIONS, effect);
    if (GK_RARELY(rule->aura_area))
        gk_defer_check(world, GK_CHECK_AURA, effect);
}

GK_INLINE void set_constant_amount(gk_world *world, gk_index modifier, const gk_effect_rule *rule) {
    const gk_modifier_record *record = gk_modifier_at(world, modifier);
    const gk_term *term = &rule->modifiers.items[record->term];
    bool as_linked =
        term->operand.type != GK_TYPE_NIL && gk_effect_at(world, record->owner)->stacks == 1;
    gk_value value = as_linked ? term->operand : term->amount.constant;
    if (!as_linked &&
        gk_fit_operand(world, &value, term->op, term->attribute,
                       gk_stack_factor(world, record->owner), rule->label.title) != GK_OK) {
        if (!world->mode.must_succeed)
            gk_reraise(&world->context);
        gk_post_error(world);
        gk_modifier_set(world, modifier, gk_modifier_value(world, modifier),
                        record->type == GK_TYPE_NIL);
    } else if (gk_modifier_set(world, modifier, value, false)) {
        gk_modifier_changed(world, modifier);
    }
}

void gk_effect_attach(gk_world *world, gk_index effect, bool fresh) {
    const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
    bool active = gk_effect_at(world, effect)->flags & GK_EFFECT_ACTIVE;
    gk_index last = 0;
    size_t count = gk_newest_share(world, effect) ? 0 : rule->modifiers.count;
    for (size_t i = 0; i < count; i++) {
        const gk_term *term = &rule->modifiers.items[i];
        bool dynamic =
            term->amount.kind != GK_MAGNITUDE_CONSTANT || gk_condition_is_set(&term->when);
        unsigned flags = dynamic ? GK_MODIFIER_DYNAMIC | (fresh ? GK_MODIFIER_FRESH : 0) : 0;
        gk_modifier_facts facts = gk_facts_of_term(world, effect, term);
        gk_index modifier = gk_modifier_new(world, effect, &facts, i, term->op,
                                            flags | (active ? 0 : GK_MODIFIER_INHIBITED));
        if (last)
            GK_RAW(world, gk_modifier_record, GK_MODIFIERS, last)->sibling = modifier;
        else
            gk_edit_effect(world, effect)->modifiers = modifier;
        last = modifier;
        if (!dynamic)
            set_constant_amount(world, modifier, rule);
    }
    if (active)
        give_holdings(world, effect, rule, true);
    if (GK_RARELY(rule->aura_area) && gk_extra_of(world, effect)->aura_timer)
        gk_edit_extra_of(world, effect)->aura_resumes = !world->mode.loading;
    post_condition_check(world, effect, rule);
    gk_effect_signal(world, effect);
}

GK_HOT void gk_effect_detach(gk_world *world, gk_index effect) {
    gk_effect_record *record = gk_edit_effect(world, effect);
    gk_modifiers_free(world, record->modifiers);
    record->modifiers = 0;
    if (record->flags & GK_EFFECT_ACTIVE)
        give_holdings(world, effect, gk_rule_of_effect(world, effect), false);
    gk_forget_reads(world, GK_KEY(GK_NODE_EFFECT, effect));
    if (GK_RARELY(gk_extra_of(world, effect)->aura_sources))
        gk_forget_reads(world, GK_KEY(GK_NODE_AURA, effect));
    gk_effect_signal(world, effect);
}

void gk_effect_refresh(gk_world *world, gk_index effect, bool fresh) {
    if (!(gk_effect_at(world, effect)->flags & GK_EFFECT_ON))
        return;
    const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
    for (gk_index modifier = gk_effect_at(world, effect)->modifiers; modifier;
         modifier = gk_modifier_at(world, modifier)->sibling) {
        if (!(gk_modifier_at(world, modifier)->flags & GK_MODIFIER_DYNAMIC)) {
            set_constant_amount(world, modifier, rule);
            continue;
        }
        if (fresh)
            gk_edit_modifier(world, modifier)->flags |= GK_MODIFIER_FRESH;
        gk_mark_dirty(world, GK_KEY(GK_NODE_MODIFIER, modifier));
    }
    post_condition_check(world, effect, rule);
    gk_effect_signal(world, effect);
}

static void flip_record(gk_world *world, gk_index effect, bool active) {
    gk_effect_record *record = gk_edit_effect(world, effect);
    record->flags ^= GK_EFFECT_ACTIVE;
    for (gk_index modifier = record->modifiers; modifier;
         modifier = gk_modifier_at(world, modifier)->sibling) {
        gk_edit_modifier(world, modifier)->flags ^= GK_MODIFIER_INHIBITED;
        gk_modifier_changed(world, modifier);
    }
    give_holdings(world, effect, gk_rule_of_effect(world, effect), active);
    gk_effect_refresh(world, effect, false);
}

void gk_effect_set_active(gk_world *world, gk_index effect, bool active) {
    flip_record(world, effect, active);
    GK_EACH_SHARE (world, share, effect)
        flip_record(world, share, active);
    gk_post_cues(world, effect, GK_CUE_CHANGED);
}

static void stop_aura_and_time_scale(gk_world *world, gk_index effect) {
    if (gk_extra_of(world, effect)->aura_timer || gk_extra_of(world, effect)->holds) {
        gk_effect_extra *extra = gk_edit_extra_of(world, effect);
        gk_timer_stop(world, extra->aura_timer);
        extra->aura_timer = 0;
        gk_defer_check(world, GK_CHECK_AURA, effect);
    }
    if (gk_extra_of(world, effect)->claimants)
        gk_have_auras_retry(world, effect);
    /* A packet brings the rate with it. */
    if (gk_extra_of(world, effect)->scales_time && !world->mode.loading_packet)
        gk_give_time_scale(world, effect, NULL);
}

GK_INLINE void take_off_target(gk_world *world, gk_index effect) {
    gk_effect_detach(world, effect);
    /* Detaching saved the record for undo. */
    gk_effect_record *record = GK_RAW(world, gk_effect_record, GK_EFFECTS, effect);
    record->flags &= 0xffU & ~(unsigned)(GK_EFFECT_ON | GK_EFFECT_ACTIVE);
    while (record->expiry) {
        gk_index timer = record->expiry;
        record->expiry = gk_timer_at(world, timer)->sibling;
        gk_timer_stop(world, timer);
    }
    gk_timer_stop(world, record->tick);
    record->tick = 0;
    if (record->extra)
        stop_aura_and_time_scale(world, effect);
    gk_list_remove(world, GK_EFFECTS, GK_EDIT_LIST(world, record->target, effects), effect);
    gk_post_ended(world, GK_EFFECTS, effect);
}

void gk_effect_take_off(gk_world *world, gk_index effect) {
    take_off_target(world, effect);
}

void gk_effect_end(gk_world *world, gk_index effect, gk_end end) {
    if (!(gk_effect_at(world, effect)->flags & GK_EFFECT_ON))
        return;
    if (GK_RARELY(gk_is_share(world, effect))) {
        gk_remove_share(world, effect, end);
        return;
    }
    gk_acting acting = gk_acting_effect(world, effect);
    gk_queued *notice =
        gk_post_acting(world, GK_ON_EFFECT_REMOVED, &acting, acting.rule->on_remove);
    if (notice)
        notice->detail = (uint8_t)end;
    gk_post_acting_cues(world, &acting, GK_CUE_ENDED);
    while (GK_RARELY(gk_newest_share(world, effect)))
        gk_drop_share(world, gk_newest_share(world, effect));
    take_off_target(world, effect);
}

bool gk_dispel(gk_world *world, gk_linked_filters linked_filters, gk_linked_filters immunity,
               gk_index effect) {
    if (gk_is_share(world, effect) || !gk_dispels(world, linked_filters, immunity, effect))
        return false;
    gk_indexes shares = gk_shares_of(world, effect);
    size_t count = 0;
    for (size_t i = 0; i < shares.count; i++)
        if (gk_any_picks(world, linked_filters, shares.items[i]))
            shares.items[count++] = shares.items[i];
    if (count == shares.count)
        gk_effect_end(world, effect, GK_END_DISPELLED);
    else
        while (count > 0)
            gk_effect_end(world, shares.items[--count], GK_END_DISPELLED);
    return true;
}

void gk_effect_spend(gk_world *world, gk_index effect) {
    gk_effect_end(world, effect, GK_END_SPENT);
    gk_edit_effect(world, effect)->flags |= GK_EFFECT_LET_GO;
}
