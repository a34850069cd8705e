/* Finding, reading and removing effects. */
#include "gameplay/effect.h"
#include "api/arguments.h"
#include "gameplay/execution.h"
#include "gameplay/expiry.h"
#include "gameplay/hold.h"
#include "gameplay/reactive.h"
#include "gameplay/share.h"
#include "gameplay/shield.h"
#include "gameplay/spread.h"
#include "gameplay/stacking.h"
#include "state/clock.h"
#include "state/hook.h"
#include "state/list.h"
#include "state/params.h"
#include "state/sources.h"
#include "values/ability_value.h"
#include "values/contribution.h"
#include "values/credit.h"
#include "values/effect_origin.h"
#include "values/lending.h"
#include "values/source.h"

/* A hook's own effect needs no edge: a change to it has its hooks run again anyway. */
static void track_effect(gk_world *world, gk_index effect) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    if (world->mode.tracking && effect != world->hook.effect && record->flags & GK_EFFECT_ON)
        gk_track(world, record->target, GK_SIGNAL_EFFECT, effect);
}

/* Executions and interceptors may change their own effect, as part of their hit. */
static gk_access access_to_effect(const gk_world *world, gk_effect effect) {
    const gk_running_hook *hook = &world->hook;
    bool own = hook->depth && hook->effect == effect.slot &&
               (hook->kind == GK_CALL_EXECUTE || hook->kind == GK_CALL_INTERCEPT);
    return own ? GK_TO_KEEP_BOOKS : GK_TO_CHANGE;
}

static gk_visibility visibility_of_filter(const gk_world *world,
                                          const gk_linked_filter *linked_filter) {
    return gk_stricter(gk_visibility_of(world, GK_KIND_EFFECT, linked_filter->name),
                       linked_filter->key ? GK_VISIBLE_TO_OWNER : GK_VISIBLE_TO_ALL);
}

gk_status gk_list_effects(gk_world *world, gk_entity entity, const gk_filter *filter,
                          gk_effects *effects) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index index = gk_readable_entity(world, entity), first = gk_entity_at(world, index)->effects;
    gk_linked_filter linked_filter = gk_need_filter(world, filter);
    gk_need_sight(world, index, visibility_of_filter(world, &linked_filter));
    gk_effect *items = GK_SCRATCH(world, gk_effect, gk_list_length(world, GK_EFFECTS, first));
    size_t count = 0;
    GK_EACH (world, GK_EFFECTS, effect, first)
        if (!gk_is_share(world, effect) && gk_picks(world, &linked_filter, effect))
            items[count++] = gk_effect_handle(world, effect);
    for (size_t i = 0; world->running_cast && i < count; i++)
        gk_note_secret(world, index, gk_effect_visibility(world, items[i].slot));
    gk_track(world, index, GK_SIGNAL_PART, GK_PART_EFFECTS);
    GK_RETURN_LIST(world, effects, gk_effect, items, count);
    return GK_END(world, GK_OK);
}

static bool effect_came_before(const void *world, const void *a, const void *b) {
    return gk_effect_at((const gk_world *)world, *(const gk_index *)a)->serial <
           gk_effect_at((const gk_world *)world, *(const gk_index *)b)->serial;
}

/* Leaves out repeats, which are next to one another. */
static void return_effects(gk_world *world, gk_indexes found, gk_effects *effects) {
    gk_effect *items = GK_SCRATCH(world, gk_effect, found.count);
    size_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        if (i > 0 && found.items[i] == found.items[i - 1])
            continue;
        gk_note_secret(world, gk_effect_at(world, found.items[i])->target,
                       gk_effect_visibility(world, found.items[i]));
        items[count++] = gk_effect_handle(world, found.items[i]);
    }
    GK_RETURN_LIST(world, effects, gk_effect, items, count);
}

gk_status gk_list_world_effects(gk_world *world, const gk_filter *filter, gk_effects *effects) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_linked_filter linked_filter = gk_need_filter(world, filter);
    gk_need_sight(world, 0, visibility_of_filter(world, &linked_filter));
    gk_indexes from = gk_effects_from(world, linked_filter.source), found = {from.items, 0};
    for (size_t i = 0; i < from.count; i++) {
        gk_index effect = from.items[i];
        if (gk_newest_share(world, effect) || !gk_picks(world, &linked_filter, effect))
            continue;
        /* It may yet pass to another source. */
        track_effect(world, effect);
        found.items[found.count++] = gk_whole_of(world, effect);
    }
    GK_SORT(world, found.items, found.count, effect_came_before, world);
    return_effects(world, found, effects);
    return GK_END(world, GK_OK);
}

gk_status gk_list_stacks(gk_world *world, gk_effect effect, gk_effects *stacks) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index index = gk_readable_effect(world, effect);
    track_effect(world, index);
    return_effects(world, gk_shares_of(world, index), stacks);
    return GK_END(world, GK_OK);
}

/* Why it cannot be copied, or NULL. */
static const char *obstacle_to_copy(const gk_world *world, gk_index effect) {
    unsigned flags = gk_effect_at(world, effect)->flags;
    if (!(flags & GK_EFFECT_ON))
        return "the effect is not on its target";
    if (flags & GK_EFFECT_HELD && gk_effect_left(world, effect) == GK_NEVER)
        return "only its holder ends the effect, so a copy would never end";
    return NULL;
}

gk_status gk_copy_effect(gk_world *world, gk_effect effect, gk_entity target, gk_effect *copy) {
    GK_INPUT(copy_effect, effect, target, copy);
    GK_GIVE(copy, gk_effect_handle(world, 0));
    GK_BEGIN(world, GK_TO_CHANGE, "copy_to");
    gk_index index = gk_readable_effect(world, effect), landed = 0;
    gk_index receiver = gk_need_target(world, target, gk_effect_at(world, index)->source);
    const char *obstacle = obstacle_to_copy(world, index);
    if (obstacle)
        return GK_END(world, gk_set_error(&world->context, GK_REFUSED_TARGET, "%s", obstacle));
    /* Its snapshots and its key are for its holder's owner. */
    gk_need_sight(world, gk_effect_at(world, index)->target, GK_VISIBLE_TO_OWNER);
    if (gk_consult_param(world, index, NULL) != GK_OK)
        gk_reraise(&world->context);
    gk_status status = gk_spread_effect(world, index, receiver, &landed);
    GK_GIVE(copy, gk_effect_handle(world, landed));
    return GK_END(world, status);
}

gk_status gk_remove_effects(gk_world *world, gk_entity entity, const gk_filter *filter,
                            size_t *removed) {
    GK_INPUT(remove_effects, entity, filter, removed);
    GK_BEGIN(world, GK_TO_CHANGE, "remove_effects");
    gk_index index = gk_need_entity(world, entity);
    gk_linked_filter linked_filter = gk_need_filter(world, filter);
    size_t count = 0;
    gk_note_secret(world, index, visibility_of_filter(world, &linked_filter));
    GK_EACH_REMOVING (world, GK_EFFECTS, effect, gk_entity_at(world, index)->effects) {
        gk_linked_filters one = {&linked_filter, 1}, none = {NULL, 0};
        if (gk_dispel(world, one, none, effect)) {
            gk_note_secret(world, index, gk_effect_visibility(world, effect));
            count++;
        }
    }
    GK_GIVE(removed, count);
    return GK_END(world, GK_OK);
}

bool gk_effect_valid(gk_world *world, gk_effect effect) {
    gk_index index = gk_living_effect(world, effect);
    track_effect(world, index);
    return index != 0;
}

gk_effect gk_effect_by_id(gk_world *world, gk_entity target, uint64_t id) {
    GK_EACH (world, GK_EFFECTS, effect,
             gk_entity_at(world, gk_entity_index(world, target))->effects)
        if (gk_effect_at(world, effect)->serial == id)
            return gk_effect_handle(world, effect);
    return gk_effect_handle(world, 0);
}

gk_status gk_describe_effect(gk_world *world, gk_effect effect, gk_effect_info *info) {
    gk_index index = gk_effect_index(world, effect);
    if (!index)
        return gk_stale(world, effect.stamp, GK_EFFECTS);
    const gk_effect_record *record = gk_effect_at(world, index);
    const gk_effect_extra *extra = gk_effect_extra_at(world, record->extra);
    gk_index source = gk_living_entity(world, record->source);
    gk_effect_info fields = {record->serial,
                             record->name,
                             record->ability,
                             gk_entity_handle(world, source),
                             gk_entity_handle(world, record->target),
                             gk_blob_text(world, extra->key),
                             record->level,
                             record->stacks,
                             (record->flags & GK_EFFECT_ACTIVE) != 0,
                             gk_source_id_of(world, index),
                             gk_nil(),
                             gk_nil(),
                             gk_entity_handle(world, source)};
    if (!source || gk_body_of(world, source)->credit)
        fields.credit = gk_credit_for(world, index, source);
    const gk_effect_rule *rule =
        record->extra && !extra->whole ? gk_rule_of_effect(world, index) : NULL;
    if (rule && rule->uses.on && !(record->flags & GK_EFFECT_STAND_IN))
        fields.uses = gk_integer(extra->uses);
    if (rule && rule->absorb.attribute && !(record->flags & GK_EFFECT_STAND_IN))
        fields.absorb = gk_absorb_value(world, rule->absorb.attribute, extra->absorb);
    track_effect(world, index);
    if (world->running_cast) {
        gk_note_secret(world, record->target,
                       gk_stricter(gk_effect_visibility(world, index),
                                   fields.key ? GK_VISIBLE_TO_OWNER : GK_VISIBLE_TO_ALL));
        gk_note_secret(world, source, gk_visibility_of(world, GK_KIND_ABILITY, fields.ability));
    }
    if (!source)
        gk_note_gap(world);
    if (source && source != record->target)
        gk_track(world, source, GK_SIGNAL_PART, GK_PART_LIFE);
    GK_GIVE(info, fields);
    return GK_OK;
}

gk_status gk_entity_absorb(gk_world *world, gk_entity entity, gk_name attribute, gk_value *left) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index index = gk_readable_entity(world, entity);
    (void)gk_need_rule(world, GK_KIND_ATTRIBUTE, attribute);
    gk_need_sight(world, index, gk_visibility_of(world, GK_KIND_ATTRIBUTE, attribute));
    gk_track(world, index, GK_SIGNAL_PART, GK_PART_EFFECTS);
    gk_value sum = gk_absorb_value(world, attribute, 0);
    GK_EACH_REACTIVE (world, effect, index) {
        if (gk_rule_of_effect(world, effect)->absorb.attribute != attribute)
            continue;
        gk_note_secret(world, index, gk_effect_visibility(world, effect));
        (void)gk_sum(sum, gk_absorb_value(world, attribute, gk_extra_of(world, effect)->absorb),
                     &sum);
    }
    GK_GIVE(left, sum);
    return GK_END(world, GK_OK);
}

gk_status gk_effect_time(gk_world *world, gk_effect effect, double *remaining, double *duration) {
    gk_index index = gk_effect_index(world, effect);
    if (!index)
        return gk_stale(world, effect.stamp, GK_EFFECTS);
    if (gk_effect_at(world, index)->flags & GK_EFFECT_ON)
        gk_track(world, gk_effect_at(world, index)->target, GK_SIGNAL_EFFECT, index);
    world->read_clock = true;
    GK_GIVE(remaining, gk_to_seconds(gk_effect_left(world, index)));
    GK_GIVE(duration, gk_to_seconds(gk_effect_span(world, index)));
    return GK_OK;
}

gk_status gk_list_effect_tags(gk_world *world, gk_effect effect, gk_tags *tags) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index index = gk_readable_effect(world, effect);
    gk_tags own = gk_effect_tags(world, index, false);
    gk_name *items = GK_SCRATCH(world, gk_name, own.count);
    size_t count = 0;
    track_effect(world, index);
    /* An application may add one that it has already. */
    for (size_t i = 0; i < own.count; i++) {
        size_t at = 0;
        while (at < count && items[at] != own.items[i])
            at++;
        if (at == count)
            items[count++] = own.items[i];
    }
    GK_RETURN_LIST(world, tags, gk_name, items, count);
    return GK_END(world, GK_OK);
}

gk_status gk_effect_has(gk_world *world, gk_effect effect, const gk_query *query, bool *matches) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index index = gk_readable_effect(world, effect);
    const gk_linked_query *test = gk_need_query(world, query);
    track_effect(world, index);
    GK_GIVE(matches, !test || gk_query_matches_tags(&world->names, test,
                                                    gk_effect_tags(world, index, false)));
    return GK_END(world, GK_OK);
}

/* A mirror may not have been sent what the effect has kept. */
static gk_value read_past_source(gk_world *world, gk_index effect, gk_name attribute) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    gk_value kept = gk_kept_source_value(world, effect, attribute, GK_READ_VALUE);
    gk_note_secret(world, record->target, GK_VISIBLE_TO_SERVER);
    if (kept.type == GK_TYPE_NIL && world->store.totals.partial &&
        world->code.author == GK_BY_RULES) {
        (void)gk_stop_code(world);
        gk_reraise(&world->context);
    }
    return kept;
}

static gk_status read_polled_source(gk_world *world, gk_effect effect, gk_name attribute,
                                    gk_value *value) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index index = gk_readable_effect(world, effect);
    gk_value got = GK_NEED_RULE(world, gk_attribute_rule, GK_KIND_ATTRIBUTE, attribute)->base;
    gk_value kept =
        gk_source_is_past(world, index) ? read_past_source(world, index, attribute) : gk_nil();
    /* One that has just been destroyed can still be read. */
    gk_index source = gk_entity_index(world, gk_effect_at(world, index)->source);
    track_effect(world, index);
    if (kept.type != GK_TYPE_NIL) {
        got = kept;
    } else if (source) {
        gk_need_sight(world, source, gk_visibility_of(world, GK_KIND_ATTRIBUTE, attribute));
        gk_need_sight(world, gk_lender_of(world, source, attribute),
                      gk_visibility_of(world, GK_KIND_ATTRIBUTE, attribute));
        got = gk_read_of_source(world, index, source, attribute, GK_READ_VALUE);
    }
    if (got.type == GK_TYPE_STRING) {
        /* A calculator's string is in memory that this read gives back. */
        gk_scratch_reset(&world->calculated);
        got = gk_scratch_value(&world->context, &world->calculated, got);
    }
    GK_GIVE(value, got);
    return GK_END(world, GK_OK);
}

gk_status gk_effect_read_source(gk_world *world, gk_effect effect, gk_name attribute,
                                gk_value *value) {
    gk_status status =
        gk_poll_before_read(world, gk_effect_at(world, gk_effect_index(world, effect))->source);
    return status == GK_OK ? read_polled_source(world, effect, attribute, value) : status;
}

static gk_status read_value_for_effect(gk_world *world, gk_effect effect, gk_name name,
                                       gk_value fallback, gk_value *value) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index index = gk_readable_effect(world, effect);
    const gk_effect_record *record = gk_effect_at(world, index);
    const gk_effect_rule *rule =
        record->flags & GK_EFFECT_STAND_IN ? NULL : gk_rule_of_effect(world, index);
    gk_place place = {index, rule ? rule->label.title : "a magnitude", "it"};
    gk_linker linker = gk_call_linker(world);
    gk_linked_magnitude amount;
    GK_ZERO(amount);
    amount.param = gk_text_of(world, name);
    amount.value_id = gk_link_value_name(&linker, NULL, amount.param).id;
    amount.constant = fallback;
    if (amount.value_id == GK_VALUE_COST)
        GK_RAISE(world, GK_ERROR_ARGUMENT,
                 "an effect cannot read a cost; put the amount in values, and read it in both");
    gk_note_secret(world, record->target, GK_VISIBLE_TO_SERVER);
    track_effect(world, index);
    gk_value got;
    gk_status status = gk_read_ability_value(world, &amount, &place, &got);
    if (status == GK_OK)
        GK_GIVE(value, gk_by_value(got));
    else if (world->context.withheld && world->code.author == GK_BY_RULES)
        status = gk_stop_code(world);
    return GK_END(world, status);
}

gk_status gk_effect_get(gk_world *world, gk_effect effect, gk_name name, gk_value fallback,
                        gk_value *value) {
    gk_status status =
        gk_poll_before_read(world, gk_effect_at(world, gk_effect_index(world, effect))->source);
    return status == GK_OK ? read_value_for_effect(world, effect, name, fallback, value) : status;
}

gk_status gk_effect_origin(gk_world *world, gk_effect effect, gk_point *origin, bool *has_origin) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index index = gk_readable_effect(world, effect);
    const gk_effect_record *record = gk_effect_at(world, index);
    const gk_effect_rule *rule = gk_rule_of_effect(world, index);
    gk_index source = gk_living_entity(world, record->source);
    gk_point point = gk_point_of(0, 0, 0);
    /* A client that predicted it has the point. From a packet, only its target's owner does. */
    if (gk_effect_is_partial(world, index))
        gk_need_sight(world, record->target, GK_VISIBLE_TO_OWNER);
    gk_note_secret(world, record->target, GK_VISIBLE_TO_OWNER);
    track_effect(world, index);
    bool found =
        (record->flags & GK_EFFECT_STAND_IN || (rule && rule->has_function)) &&
        (gk_kept_origin(world, index, &point) || (source && gk_locate(world, source, &point)));
    GK_GIVE(origin, point);
    GK_GIVE(has_origin, found);
    return GK_END(world, GK_OK);
}

gk_status gk_effect_remove(gk_world *world, gk_effect effect, uint32_t stacks) {
    GK_INPUT(effect_remove, effect, stacks);
    GK_BEGIN(world, access_to_effect(world, effect), "removing an effect");
    gk_index index = gk_readable_effect(world, effect);
    if (gk_effect_at(world, index)->flags & GK_EFFECT_LET_GO)
        gk_edit_effect(world, index)->flags ^= GK_EFFECT_LET_GO;
    gk_remove_stacks(world, index, stacks, GK_END_REMOVED);
    return GK_END(world, GK_OK);
}

gk_status gk_effect_set_remaining(gk_world *world, gk_effect effect, double seconds) {
    GK_INPUT(effect_set_remaining, effect, seconds);
    GK_BEGIN(world, GK_TO_CHANGE, "set_remaining");
    gk_index index = gk_readable_effect(world, effect);
    gk_ticks left = gk_checked_ticks(world, seconds, true, "the time left");
    const gk_effect_rule *rule = gk_rule_of_effect(world, index);
    if (rule && rule->duration.kind == GK_MAGNITUDE_NONE)
        GK_RAISE(world, GK_ERROR_ARGUMENT, "%s is instant, so it has no time left to set",
                 rule->label.title);
    if (!(gk_effect_at(world, index)->flags & GK_EFFECT_ON))
        return GK_END(world, gk_set_error(&world->context, GK_REFUSED_TARGET,
                                          "the effect is no longer on its target"));
    gk_set_time_left(world, index, left);
    return GK_END(world, GK_OK);
}

gk_status gk_effect_param(gk_world *world, gk_effect effect, const char *key, gk_value *value) {
    gk_index index = gk_effect_index(world, effect);
    if (!index)
        return gk_stale(world, effect.stamp, GK_EFFECTS);
    track_effect(world, index);
    GK_GIVE(value, gk_params_get(world, gk_extra_of(world, index)->params, key));
    return gk_consult_param(world, index, key);
}

gk_status gk_effect_params(gk_world *world, gk_effect effect, gk_params *params) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index index = gk_readable_effect(world, effect);
    track_effect(world, index);
    if (gk_consult_param(world, index, NULL) != GK_OK)
        gk_reraise(&world->context);
    gk_return_params(world, params, gk_params_list(world, gk_extra_of(world, index)->params));
    return GK_END(world, GK_OK);
}

gk_status gk_effect_set_param(gk_world *world, gk_effect effect, const char *key, gk_value value) {
    GK_INPUT(effect_set_param, effect, key, value);
    GK_BEGIN(world, access_to_effect(world, effect), "writing an effect's params");
    gk_index index = gk_readable_effect(world, effect);
    if (gk_effect_at(world, index)->flags & GK_EFFECT_STAND_IN)
        GK_RAISE(world, GK_ERROR_NOT_ALLOWED, "an ability's stand-in is read-only");
    if (world->hook.depth && world->hook.kind == GK_CALL_EXECUTE)
        gk_keep_params_for_changes(world, index);
    gk_write_effect_param(world, index, key, value);
    return GK_END(world, GK_OK);
}
