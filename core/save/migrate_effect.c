/* A live effect under its current rule: captured values, stacks and timers. */
#include "gameplay/effect.h"
#include "gameplay/expiry.h"
#include "gameplay/pace.h"
#include "gameplay/rate.h"
#include "gameplay/remainder.h"
#include "gameplay/shield.h"
#include "gameplay/stacking.h"
#include "gameplay/tick.h"
#include "gameplay/uses.h"
#include "rules/inner_amount.h"
#include "save/migrate.h"
#include "state/list.h"
#include "state/mark.h"
#include "state/params.h"
#include "state/shares.h"
#include "state/timer.h"
#include "values/ability_modifier.h"
#include "values/magnitude.h"

#define SNAPSHOT_PREFIX "snapshot."

static bool text_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Where the attribute's name starts in a key of one of gk_linked_magnitude's forms; NULL for any
 * other. */
static const char *attribute_in_capture_key(const char *key) {
    int parts = 2;
    if (text_starts_with(key, SNAPSHOT_PREFIX "source.") ||
        text_starts_with(key, SNAPSHOT_PREFIX "target."))
        parts = 3;
    else if (text_starts_with(key, SNAPSHOT_PREFIX))
        parts = 4;
    for (; key && parts > 0; parts--) {
        key = strchr(key, '.');
        key = key ? key + 1 : NULL;
    }
    return key;
}

static bool rule_wants_snapshot(const gk_effect_rule *rule, const char *key) {
    for (size_t i = 0; i < rule->snapshots.count; i++)
        if (strcmp(rule->snapshots.items[i]->snapshot_key, key) == 0)
            return true;
    return false;
}

/* The same pointer if the key stays, and NULL if the value is of no more use. */
static const char *current_capture_key(gk_world *world, const gk_effect_rule *rule,
                                       const gk_param *capture) {
    const char *key = capture->key, *text = attribute_in_capture_key(key);
    if (!text || gk_is_kept_modifier(key))
        return key;
    if (text_starts_with(key, SNAPSHOT_PREFIX "ability."))
        return rule_wants_snapshot(rule, key) ? key : NULL;
    gk_name name = gk_names_find(&world->names, text);
    const gk_attribute_rule *attribute =
        gk_attribute_named(world, gk_current_name(&world->program, GK_KIND_ATTRIBUTE, name));
    if (!attribute || (attribute->type != capture->value.type &&
                       !(gk_is_numeric(attribute->type) && gk_is_numeric(capture->value.type))))
        return NULL;
    if (attribute->label.name != name) {
        world->text.count = 0;
        gk_text_add(&world->context, &world->text, "%.*s%s", (int)(text - key), key,
                    gk_text_of(world, attribute->label.name));
        key =
            gk_scratch_text(&world->context, &world->scratch, world->text.items, world->text.count);
    }
    return !text_starts_with(key, SNAPSHOT_PREFIX) || rule_wants_snapshot(rule, key) ? key : NULL;
}

gk_params gk_current_captures(gk_world *world, const gk_effect_rule *rule, gk_params old) {
    gk_param *items = GK_SCRATCH(world, gk_param, old.count);
    gk_params kept = {items, 0};
    bool changed = false;
    for (size_t i = 0; i < old.count; i++) {
        gk_param capture = {current_capture_key(world, rule, &old.items[i]), old.items[i].value};
        changed |= capture.key != old.items[i].key;
        if (capture.key)
            items[kept.count++] = capture;
    }
    return changed ? kept : old;
}

gk_blob gk_current_kept_values(gk_world *world, gk_params values) {
    gk_effect_rule no_snapshots;
    GK_ZERO(no_snapshots);
    return gk_params_new(world, gk_current_captures(world, &no_snapshots, values));
}

bool gk_migrate_captures(gk_world *world, gk_index effect) {
    const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
    gk_blob stored = gk_extra_of(world, effect)->captures;
    gk_params old = gk_params_list(world, stored), kept = gk_current_captures(world, rule, old);
    if (kept.items != old.items) {
        gk_blob fresh = gk_params_new(world, kept);
        gk_blob_free(world, stored);
        gk_edit_extra_of(world, effect)->captures = stored = fresh;
    }
    for (size_t i = 0; i < rule->snapshots.count; i++)
        if (gk_params_get(world, stored, rule->snapshots.items[i]->snapshot_key).type ==
            GK_TYPE_NIL)
            return true;
    return false;
}

static void fit_stacks_and_expiries(gk_world *world, gk_index effect, bool timed_each_stack) {
    const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
    uint32_t stacks = gk_effect_at(world, effect)->stacks, limit = gk_most_stacks(rule);
    gk_index last = gk_effect_at(world, effect)->expiry;
    while (gk_timer_at(world, last)->sibling)
        last = gk_timer_at(world, last)->sibling;
    gk_ticks left = gk_timer_left(world, last), span = gk_timer_span(world, last);
    if (stacks > limit)
        gk_remove_stacks(world, effect, stacks - limit, GK_END_RELOAD);
    if (last && timed_each_stack != gk_times_each_stack(rule))
        gk_set_expiry(world, effect, left, span);
}

static bool amounts_agree(const gk_world *world, const gk_linked_magnitude *old,
                          const gk_linked_magnitude *now) {
    if (!old || !now)
        return old == now;
    return amounts_agree(world, old->scale_from, now->scale_from) &&
           amounts_agree(world, old->offset_from, now->offset_from) && old->staged == now->staged &&
           old->stage == now->stage && old->kind == now->kind && old->read == now->read &&
           old->scale == now->scale && old->offset == now->offset &&
           gk_values_equal(old->constant, now->constant) &&
           gk_current_name(&world->program, GK_KIND_ATTRIBUTE, old->attribute) == now->attribute &&
           (!now->param || strcmp(old->param, now->param) == 0) &&
           old->points.count == now->points.count &&
           (now->points.count == 0 ||
            memcmp((const char *)old->points.items, (const char *)now->points.items,
                   now->points.count * sizeof(gk_curve_point)) == 0);
}

typedef struct period_question {
    gk_index effect;
    gk_ticks answer;
} period_question;

static void ask_for_period(gk_world *world, void *argument) {
    period_question *question = (period_question *)argument;
    question->answer = gk_effect_period(world, question->effect);
}

gk_ticks gk_scripted_period(gk_world *world, gk_index effect) {
    period_question question = {effect, 0};
    if (!gk_find_amount(&gk_rule_of_effect(world, effect)->period, GK_MAGNITUDE_HOOK))
        return 0;
    gk_mode outer = world->mode;
    world->mode.previewing = true;
    (void)gk_attempt(world, ask_for_period, &question);
    world->mode = outer;
    return question.answer;
}

static void fit_effect_period(gk_world *world, void *argument) {
    gk_index effect = *(gk_index *)argument;
    gk_set_period(world, effect, gk_effect_period(world, effect));
}

static void take_lacking_snapshots(gk_world *world, void *argument) {
    gk_take_snapshots(world, *(gk_index *)argument);
    gk_effect_refresh(world, *(gk_index *)argument, false);
}

/* An aura that has not changed is left alone, since asking it early would change who gets in. */
static bool aura_has_changed(const gk_world *world, gk_index effect) {
    const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
    const gk_effect_extra *extra = gk_extra_of(world, effect);
    GK_EACH (world, GK_HOLDS, hold, extra->holds) {
        gk_index held = gk_effect_index(world, gk_hold_at(world, hold)->effect);
        if (held && gk_effect_at(world, held)->name != rule->aura_effect)
            return true;
    }
    return !rule->aura_area && gk_timer_span(world, extra->aura_timer) !=
                                   (rule->aura_effect ? rule->aura_every : GK_NEVER);
}

static void fit_remainders(gk_world *world, gk_index effect) {
    gk_remainders old = gk_remainders_of(world, effect);
    for (size_t i = 0; i < old.count; i++)
        gk_set_remainder(world, effect, old.items[i].entity, old.items[i].attribute, 0);
    for (size_t i = 0; i < old.count; i++)
        gk_set_remainder(
            world, effect, old.items[i].entity,
            gk_current_name(&world->program, GK_KIND_ATTRIBUTE, old.items[i].attribute),
            old.items[i].amount);
}

/* One that the rules have made a shield, or given uses, starts full. */
static void refit_what_is_left(gk_world *world, void *argument) {
    gk_index effect = *(gk_index *)argument;
    const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
    gk_effect_extra was = *gk_extra_of(world, effect), *extra = gk_edit_extra_of(world, effect);
    extra->absorb = rule->absorb.attribute ? was.absorb : 0;
    extra->uses = rule->uses.on ? was.uses : 0;
    if (rule->absorb.attribute && was.absorb == 0)
        gk_fill_shield(world, effect, gk_shield_amount(world, effect),
                       gk_effect_at(world, effect)->stacks);
    if (rule->uses.on && !was.uses)
        gk_renew_uses(world, effect, gk_use_count(world, effect));
}

static void fit_what_is_left(gk_world *world, gk_index effect) {
    const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
    const gk_effect_extra *extra = gk_extra_of(world, effect);
    bool fits = !rule->absorb.attribute == (extra->absorb == 0) && !rule->uses.on == !extra->uses;
    if (!fits && !world->store.totals.partial &&
        gk_attempt(world, refit_what_is_left, &effect) != GK_OK) {
        gk_post_error(world);
        gk_effect_end(world, effect, GK_END_RELOAD);
    }
}

static void fit_effect(gk_world *world, gk_index effect, bool timed_each_stack, bool same_period) {
    const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
    if (gk_migrate_captures(world, effect) &&
        gk_attempt(world, take_lacking_snapshots, &effect) != GK_OK)
        gk_post_error(world);
    fit_stacks_and_expiries(world, effect, timed_each_stack);
    fit_remainders(world, effect);
    if (gk_has_pace(world, effect)) {
        gk_defer_check(world, GK_CHECK_EFFECT_CONDITIONS, effect);
        /* That check leaves what was saved alone if a hook reads the time. */
        if (!world->mode.loading_packet && gk_effect_at(world, effect)->flags & GK_EFFECT_ON)
            gk_follow_clock(world, effect);
    }
    if (gk_is_share(world, effect))
        return;
    /* A computed period was read once, when it started, and stands unless its formula is new. */
    bool stands = rule->period.kind > GK_MAGNITUDE_CONSTANT && gk_effect_at(world, effect)->tick &&
                  (same_period || rule->period.live);
    if (!stands && gk_attempt(world, fit_effect_period, &effect) != GK_OK)
        gk_post_error(world);
    if (aura_has_changed(world, effect))
        gk_defer_check(world, GK_CHECK_AURA, effect);
    fit_what_is_left(world, effect);
}

void gk_migrate_effect_from(gk_world *world, gk_index effect, const gk_effect_rule *old_rule,
                            gk_ticks old_scripted_period) {
    bool same_period =
        amounts_agree(world, &old_rule->period, &gk_rule_of_effect(world, effect)->period) &&
        gk_scripted_period(world, effect) == old_scripted_period;
    fit_effect(world, effect, gk_times_each_stack(old_rule), same_period);
}

void gk_migrate_effect(gk_world *world, gk_index effect, bool timed_each_stack) {
    fit_effect(world, effect, timed_each_stack, true);
}
