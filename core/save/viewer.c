#include "save/viewer.h"

#include "state/awaited.h"
#include "state/entity_list.h"
#include "state/list.h"
#include "state/packed.h"
#include "state/params.h"
#include "state/shares.h"
#include "values/ability_modifier.h"
#include "values/credit.h"
#include "values/effect_origin.h"
#include "values/modifier.h"
#include "values/source.h"

gk_mention *gk_mention_of(const gk_viewer *viewer, gk_mention_kind kind, gk_index slot) {
    gk_mention mention = {NULL, NULL, slot, 0, {0, 0}, (uint8_t)kind, 0};
    gk_mention *added = GK_PUSH(&viewer->world->context, *viewer->mentions);
    *added = mention;
    return added;
}

static unsigned ask_standing(const gk_viewer *viewer, uint64_t id) {
    if (!id || id == viewer->id)
        return id ? viewer->standing : 0;
    unsigned standing = gk_standing_of(viewer, id);
    const gk_mentions *asked = viewer->mentions;
    gk_index entity = asked ? gk_find_by_id(viewer->world, id) : 0;
    const gk_mention *last = entity && asked->count ? &asked->items[asked->count - 1] : NULL;
    if (entity && !(last && last->slot == entity && last->kind == GK_MENTIONS_ENTITY))
        gk_mention_of(viewer, GK_MENTIONS_ENTITY, entity)->standing = (uint8_t)standing;
    return standing;
}

gk_visibility gk_clearance_for_id(const gk_viewer *viewer, uint64_t id) {
    return ask_standing(viewer, id) & GK_OWNED ? GK_VISIBLE_TO_OWNER : GK_VISIBLE_TO_ALL;
}

uint64_t gk_id_in_view(const gk_viewer *viewer, uint64_t id) {
    return ask_standing(viewer, id) & GK_IN_VIEW ? id : 0;
}

gk_visibility gk_clearance(const gk_viewer *viewer, gk_index entity) {
    return viewer ? gk_clearance_for_id(viewer, gk_entity_at(viewer->world, entity)->id)
                  : GK_VISIBLE_TO_SERVER;
}

bool gk_sees_attribute(const gk_viewer *viewer, gk_index entity, gk_name name) {
    return !viewer ||
           gk_sees(viewer, entity, gk_visibility_of(viewer->world, GK_KIND_ATTRIBUTE, name));
}

bool gk_sees_ability(const gk_viewer *viewer, gk_index entity, gk_name name) {
    return !viewer ||
           gk_sees(viewer, entity, gk_visibility_of(viewer->world, GK_KIND_ABILITY, name));
}

bool gk_sees_grant(const gk_viewer *viewer, gk_index entity, gk_name ability) {
    return !viewer || gk_sees(viewer, entity, gk_grant_visibility(viewer->world, ability));
}

bool gk_sees_effect(const gk_viewer *viewer, gk_index effect) {
    return !viewer || gk_sees(viewer, gk_effect_at(viewer->world, effect)->target,
                              gk_effect_visibility(viewer->world, effect));
}

/* One that lives and is out of view. */
static bool source_is_unseen(const gk_viewer *viewer, gk_index effect) {
    gk_index source = gk_living_entity(viewer->world, gk_effect_at(viewer->world, effect)->source);
    return source && !gk_id_in_view(viewer, gk_entity_at(viewer->world, source)->id);
}

bool gk_sees_shot(const gk_viewer *viewer, gk_index shot) {
    return !viewer || (gk_sees_workings(viewer, gk_effect_at(viewer->world, shot)->target) &&
                       gk_sees_effect(viewer, shot) && !source_is_unseen(viewer, shot));
}

static bool is_seen_credit(const gk_viewer *viewer, const gk_param *capture) {
    return capture->value.type == GK_TYPE_ENTITY &&
           (strcmp(capture->key, GK_KEPT_CREDIT) == 0 ||
            strcmp(capture->key, GK_KEPT_PRINCIPAL) == 0) &&
           gk_id_in_view(viewer, capture->value.as.entity) &&
           gk_roster_living(viewer->world, capture->value.as.entity);
}

bool gk_sees_cargo(const gk_viewer *viewer, gk_index entity) {
    if (!viewer)
        return true;
    const gk_body_record *body = gk_body_of(viewer->world, entity);
    return body->missile && gk_clearance_for_id(viewer, body->owner) == GK_VISIBLE_TO_OWNER &&
           gk_roster_living(viewer->world, body->owner);
}

gk_params gk_seen_cargo(const gk_viewer *viewer, gk_params values) {
    if (!viewer)
        return values;
    gk_param *items = GK_SCRATCH(viewer->world, gk_param, values.count);
    gk_params seen = {items, 0};
    for (size_t i = 0; i < values.count; i++) {
        gk_name kept = gk_attribute_kept_as(viewer->world, values.items[i].key);
        if (kept ? gk_visibility_of(viewer->world, GK_KIND_ATTRIBUTE, kept) != GK_VISIBLE_TO_SERVER
                 : is_seen_credit(viewer, &values.items[i]))
            items[seen.count++] = values.items[i];
    }
    return seen;
}

gk_params gk_seen_kept(const gk_viewer *viewer, gk_params kept) {
    if (!viewer)
        return kept;
    gk_param *items = GK_SCRATCH(viewer->world, gk_param, kept.count);
    gk_params modifiers = {items, 0};
    for (size_t i = 0; i < kept.count; i++)
        if (gk_is_kept_modifier(kept.items[i].key) &&
            strncmp(kept.items[i].key, GK_KEPT_FOR_EFFECT, sizeof GK_KEPT_FOR_EFFECT - 1) != 0)
            items[modifiers.count++] = kept.items[i];
    return gk_params_checked(
        viewer->world, gk_params_joined(viewer->world, modifiers, gk_seen_cargo(viewer, kept)));
}

/* To predict, an owner gets the values that its effects read from a source that is out of view. */
static bool sees_read_of_source(const gk_viewer *viewer, gk_index target, gk_entity source,
                                gk_name attribute) {
    gk_index living = gk_living_entity(viewer->world, source);
    return gk_sees_attribute(viewer, living, attribute) &&
           (gk_sees_workings(viewer, target) ||
            gk_id_in_view(viewer, gk_entity_at(viewer->world, living)->id));
}

/* An amount gives away what it was worked out from, and a hook may have read anything. */
static bool sees_amount(const gk_viewer *viewer, gk_index effect,
                        const gk_linked_magnitude *amount) {
    const gk_effect_record *record = gk_effect_at(viewer->world, effect);
    if ((amount->scale_from && !sees_amount(viewer, effect, amount->scale_from)) ||
        (amount->offset_from && !sees_amount(viewer, effect, amount->offset_from)))
        return false;
    switch (amount->kind) {
    case GK_MAGNITUDE_SOURCE:
        return sees_read_of_source(viewer, record->target, record->source, amount->attribute);
    case GK_MAGNITUDE_TARGET:
        return gk_sees_attribute(viewer, record->target, amount->attribute);
    case GK_MAGNITUDE_PARAM:
        return gk_sees(
            viewer, record->target,
            gk_param_visibility(viewer->world, GK_KIND_EFFECT, record->name, amount->param));
    case GK_MAGNITUDE_HOOK:
    case GK_MAGNITUDE_VALUE:
        return gk_sees_workings(viewer, record->target);
    default:
        return true;
    }
}

static bool sees_term(const gk_viewer *viewer, gk_index effect, const gk_term *term) {
    return gk_sees_attribute(viewer, gk_effect_at(viewer->world, effect)->target,
                             term->attribute) &&
           sees_amount(viewer, effect, &term->amount);
}

bool gk_sees_modifier(const gk_viewer *viewer, gk_index modifier) {
    if (!viewer)
        return true;
    const gk_modifier_record *record = gk_modifier_at(viewer->world, modifier);
    if (record->flags & GK_MODIFIER_LEDGER)
        return gk_sees_entry(viewer, gk_ledger_at(viewer->world, record->owner));
    gk_terms terms = gk_rule_of_effect(viewer->world, record->owner)->modifiers;
    return gk_sees_effect(viewer, record->owner) &&
           sees_term(viewer, record->owner, &terms.items[record->term]);
}

bool gk_sees_unfiltered_value(const gk_viewer *viewer, gk_index attribute) {
    if (!viewer)
        return true;
    const gk_attribute_record *record = gk_attribute_at(viewer->world, attribute);
    GK_EACH (viewer->world, GK_MODIFIERS, modifier, record->modifiers)
        if (!gk_sees_modifier(viewer, modifier))
            return false;
    return gk_sees_workings(viewer, record->entity);
}

bool gk_sees_entry(const gk_viewer *viewer, const gk_ledger_record *entry) {
    if (!viewer)
        return true;
    const gk_ledger_read *reads =
        (const gk_ledger_read *)(const void *)gk_blob_text(viewer->world, entry->reads);
    for (size_t i = 0; i < entry->reads.size / sizeof *reads; i++)
        if (reads[i].attribute &&
            !(reads[i].from_source
                  ? sees_read_of_source(viewer, entry->entity, entry->source, reads[i].attribute)
                  : gk_sees_attribute(viewer, entry->entity, reads[i].attribute)))
            return false;
    if (entry->reach.id)
        return gk_sees_grant(viewer, entry->entity, entry->reach.ability) &&
               gk_sees_attribute(viewer, entry->entity, entry->reach.attribute);
    bool only_numbers = !entry->group && !entry->condition && !entry->when.size;
    return gk_sees_attribute(viewer, entry->entity, entry->attribute) &&
           (only_numbers || gk_sees_workings(viewer, entry->entity));
}

static bool is_out_of_view(const gk_viewer *viewer, uint64_t id) {
    return !gk_id_in_view(viewer, id) && gk_find_by_id(viewer->world, id);
}

/* A script can ask about an entity only if its cast or an earlier answer has named it. */
static bool journal_leaves_view(const gk_viewer *viewer, const gk_cast_record *cast) {
    const char *bytes = gk_arena_bytes(viewer->world, cast->journal.offset);
    for (size_t at = 0; at < cast->journal.size;) {
        gk_value value;
        at += gk_unpack(bytes + at, &value);
        if (value.type == GK_TYPE_ENTITY && is_out_of_view(viewer, value.as.entity))
            return true;
    }
    for (size_t i = 0; i < gk_awaited_count(cast); i++) {
        uint64_t of = gk_awaited_at(viewer->world, cast, i)->of;
        if (of != gk_entity_at(viewer->world, cast->owner)->id && is_out_of_view(viewer, of))
            return true;
    }
    return cast->journal.size &&
           (is_out_of_view(viewer, cast->source) || is_out_of_view(viewer, cast->target));
}

bool gk_sees_script(const gk_viewer *viewer, const gk_cast_record *cast) {
    return !viewer || (gk_sees_workings(viewer, cast->owner) && !cast->secret &&
                       !journal_leaves_view(viewer, cast));
}

uint64_t gk_seen_party(const gk_viewer *viewer, gk_index owner, uint64_t id) {
    return gk_sees_workings(viewer, owner) ? id : gk_id_in_view(viewer, id);
}

static uint32_t times_named(const gk_name *names, size_t count, gk_name name) {
    uint32_t times = 0;
    for (size_t i = 0; i < count; i++)
        times += names[i] == name;
    return times;
}

/* The tags of a cooldown's effect are the cooldown. */
static bool gives_unseen(const gk_viewer *viewer, gk_index effect) {
    const gk_effect_record *record = gk_effect_at(viewer->world, effect);
    return record->flags & GK_EFFECT_ACTIVE && !gk_is_share(viewer->world, effect) &&
           !gk_sees_effect(viewer, effect) &&
           (!(record->flags & GK_EFFECT_COOLDOWN) || gk_sees_workings(viewer, record->target));
}

uint32_t gk_grants_by_unseen(const gk_viewer *viewer, gk_index entity, gk_name tag) {
    if (!viewer)
        return 0;
    const gk_world *world = viewer->world;
    uint32_t count = 0;
    GK_EACH (world, GK_EFFECTS, effect, gk_entity_at(world, entity)->effects) {
        gk_tags grants = gk_rule_of_effect(world, effect)->grants;
        uint32_t times = times_named(grants.items, grants.count, tag);
        count += times && gives_unseen(viewer, effect) ? times : 0;
    }
    GK_EACH (world, GK_CASTS, cast, gk_entity_at(world, entity)->casts) {
        const gk_ability_rule *rule = gk_rule_of_cast(world, cast);
        if (!gk_sees_ability(viewer, entity, rule->label.name))
            count += times_named(rule->grants.items, rule->grants.count, tag);
    }
    return count;
}

bool gk_is_lent_by_unseen(const gk_viewer *viewer, gk_index entity, gk_name ability) {
    if (!viewer)
        return false;
    GK_EACH (viewer->world, GK_EFFECTS, effect, gk_entity_at(viewer->world, entity)->effects) {
        gk_names lent = gk_rule_of_effect(viewer->world, effect)->abilities;
        if (times_named(lent.items, lent.count, ability) && gives_unseen(viewer, effect))
            return true;
    }
    return false;
}

gk_params gk_params_up_to(gk_world *world, gk_visibility clearance, gk_kind kind, gk_name name,
                          gk_params params) {
    gk_param *items = GK_SCRATCH(world, gk_param, params.count);
    gk_params seen = {items, 0};
    for (size_t i = 0; i < params.count; i++)
        if (gk_param_visibility(world, kind, name, params.items[i].key) <= clearance)
            items[seen.count++] = params.items[i];
    return seen;
}

gk_params gk_seen_params(const gk_viewer *viewer, gk_index entity, gk_kind kind, gk_name name,
                         gk_params params) {
    return viewer ? gk_params_up_to(viewer->world, gk_clearance(viewer, entity), kind, name, params)
                  : params;
}

static bool takes_snapshot(const gk_linked_magnitude *amount, const char *key) {
    return amount &&
           ((amount->snapshot && strcmp(amount->snapshot_key, key) == 0) ||
            takes_snapshot(amount->scale_from, key) || takes_snapshot(amount->offset_from, key));
}

static bool sees_snapshot(const gk_viewer *viewer, gk_index effect, gk_terms terms,
                          const char *key) {
    for (const gk_term *term = terms.items; terms.count--; term++)
        if (takes_snapshot(&term->amount, key) && sees_term(viewer, effect, term))
            return true;
    return false;
}

static bool sees_capture(const gk_viewer *viewer, gk_index effect, const char *key) {
    const gk_effect_rule *rule = gk_rule_of_effect(viewer->world, effect);
    for (size_t i = 0; i < rule->source_reads.count; i++)
        if (strcmp(rule->source_reads.items[i]->last_key, key) == 0)
            return sees_amount(viewer, effect, rule->source_reads.items[i]);
    /* The rest of a source is for the effect's functions, which run for its target's owner. */
    const gk_effect_record *record = gk_effect_at(viewer->world, effect);
    if (gk_is_kept_origin(key))
        return gk_sees_workings(viewer, record->target);
    gk_name kept = gk_attribute_kept_as(viewer->world, key);
    if (kept)
        return gk_sees_workings(viewer, record->target) && !source_is_unseen(viewer, effect) &&
               sees_read_of_source(viewer, record->target, record->source, kept);
    return sees_snapshot(viewer, effect, rule->modifiers, key) ||
           sees_snapshot(viewer, effect, rule->tick.terms, key);
}

gk_params gk_seen_captures(const gk_viewer *viewer, gk_index effect, gk_params captures) {
    if (!viewer)
        return captures;
    gk_param *items = GK_SCRATCH(viewer->world, gk_param, captures.count);
    gk_params seen = {items, 0};
    /* The source's owner is told that it lacks these, or it would predict with the wrong values. */
    gk_param lacking = {GK_MODIFIERS_ARE_KEPT, gk_boolean(true)};
    bool told = false;
    for (size_t i = 0; i < captures.count; i++) {
        if (gk_is_kept_modifier(captures.items[i].key) && !told &&
            gk_sees_workings(
                viewer,
                gk_living_entity(viewer->world, gk_effect_at(viewer->world, effect)->source))) {
            items[seen.count++] = lacking;
            told = true;
        } else if (sees_capture(viewer, effect, captures.items[i].key) ||
                   is_seen_credit(viewer, &captures.items[i])) {
            items[seen.count++] = captures.items[i];
        }
    }
    return seen;
}
