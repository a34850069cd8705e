#include "values/source.h"

#include "state/hook.h"
#include "state/params.h"
#include "state/pool.h"
#include "values/ability_value.h"
#include "values/after_stage.h"
#include "values/context.h"
#include "values/credit.h"
#include "values/effect_origin.h"
#include "values/lending.h"

#include <stdio.h>

const char *gk_key_to_keep(const gk_world *world, gk_kept_key *key, gk_name name, gk_read read) {
    static const char *const starts[] = {GK_KEPT_SOURCE "value.", GK_KEPT_SOURCE "base.",
                                         GK_KEPT_SOURCE "bonus."};
    const char *text = gk_text_of(world, name);
    size_t length = strlen(starts[read]);
    memcpy(key->text, starts[read], length);
    memcpy(key->text + length, text, strlen(text) + 1);
    return key->text;
}

gk_name gk_attribute_kept_as(const gk_world *world, const char *key) {
    size_t length = sizeof GK_KEPT_SOURCE - 1;
    const char *dot = strncmp(key, GK_KEPT_SOURCE, length) == 0 ? strchr(key + length, '.') : NULL;
    return dot ? gk_names_find(&world->names, dot + 1) : 0;
}

GK_HOT gk_value gk_read_for_effect(gk_world *world, gk_index effect, gk_index entity,
                                   gk_name attribute, gk_read read) {
    gk_tags context = {NULL, 0};
    if (gk_varies_by_context(world, gk_attribute_of(world, entity, attribute)))
        context = gk_effect_tags(world, effect, true);
    return gk_read_part(world, entity, attribute, read, context);
}

GK_HOT gk_value gk_read_for_amount(gk_world *world, gk_index effect, gk_index entity,
                                   const gk_linked_magnitude *amount) {
    if (GK_RARELY(amount->staged))
        return gk_read_after_stage(world, entity, amount->attribute, amount->read, amount->stage,
                                   gk_effect_tags(world, effect, true));
    return gk_read_for_effect(world, effect, entity, amount->attribute, amount->read);
}

gk_value gk_read_of_source(gk_world *world, gk_index effect, gk_index source, gk_name attribute,
                           gk_read read) {
    gk_index lender = gk_lender_of(world, source, attribute);
    gk_value lent = gk_lent_value(world, lender, attribute, read);
    return lent.type != GK_TYPE_NIL ? lent
                                    : gk_read_for_effect(world, effect, lender, attribute, read);
}

gk_value gk_read_source_amount(gk_world *world, gk_index effect, gk_index source,
                               const gk_linked_magnitude *amount) {
    gk_index lender = gk_lender_of(world, source, amount->attribute);
    gk_value lent = gk_lent_value(world, lender, amount->attribute, amount->read);
    return lent.type != GK_TYPE_NIL ? lent : gk_read_for_amount(world, effect, lender, amount);
}

gk_value gk_part_of_kept(gk_value value, gk_value base, gk_read read) {
    gk_value bonus;
    base = base.type == GK_TYPE_NIL ? value : base;
    if (read != GK_READ_BONUS || !gk_is_numeric(value.type))
        return read == GK_READ_BASE ? base : value;
    return gk_difference(value, base, &bonus) ? bonus
                                              : gk_number(gk_to_number(value) - gk_to_number(base));
}

bool gk_key_for_one_effect(const gk_world *world, gk_own_key *own, gk_name effect,
                           const char *key) {
    return snprintf(own->text, sizeof own->text, GK_KEPT_FOR_EFFECT "%s:%s",
                    gk_text_of(world, effect), key) < (int)sizeof own->text;
}

bool gk_is_of_spending_cast(const gk_world *world, gk_index effect) {
    return gk_params_get(world, gk_extra_of(world, effect)->captures, GK_MODIFIERS_ARE_KEPT).type !=
           GK_TYPE_NIL;
}

gk_value gk_kept_under(gk_world *world, gk_index effect, const char *key) {
    gk_blob captures = gk_extra_of(world, effect)->captures;
    gk_own_key own;
    gk_value value = gk_nil();
    if (gk_is_of_spending_cast(world, effect) &&
        !(gk_effect_at(world, effect)->flags & GK_EFFECT_STAND_IN) &&
        gk_key_for_one_effect(world, &own, gk_effect_at(world, effect)->name, key))
        value = gk_params_get(world, captures, own.text);
    return value.type != GK_TYPE_NIL ? value : gk_params_get(world, captures, key);
}

static gk_value kept_part(gk_world *world, gk_index effect, gk_name attribute, gk_read read) {
    gk_kept_key key;
    gk_value value = gk_kept_under(world, effect, gk_key_to_keep(world, &key, attribute, read));
    /* A host's save may not tell integers from floats. */
    const gk_attribute_rule *rule = gk_attribute_named(world, attribute);
    gk_value fitted = value;
    return gk_is_numeric(value.type) && gk_convert(&fitted, rule->type, rule->round) == GK_OK
               ? fitted
               : value;
}

/* NULL for a stand-in, whose name an effect may have too. */
static const gk_effect_rule *rule_unless_stand_in(const gk_world *world, gk_index effect) {
    return gk_effect_at(world, effect)->flags & GK_EFFECT_STAND_IN
               ? NULL
               : gk_rule_of_effect(world, effect);
}

/* A summon's aura keeps its owner's values for those that the summon lacks. */
static bool period_follows_source(const gk_world *world, gk_index effect, gk_name attribute) {
    const gk_effect_rule *rule = rule_unless_stand_in(world, effect);
    gk_index source = gk_living_entity(world, gk_effect_at(world, effect)->source);
    return rule && rule->period.live && source && gk_attribute_of(world, source, attribute);
}

/* A base is left out where it equals the value. */
gk_value gk_kept_source_value(gk_world *world, gk_index effect, gk_name attribute, gk_read read) {
    if (world->mode.reads_live_period && period_follows_source(world, effect, attribute))
        return gk_nil();
    gk_value part = kept_part(world, effect, attribute, read);
    if (part.type != GK_TYPE_NIL || read == GK_READ_VALUE)
        return part;
    return gk_part_of_kept(kept_part(world, effect, attribute, GK_READ_VALUE),
                           kept_part(world, effect, attribute, GK_READ_BASE), read);
}

gk_params gk_kept_source_values(gk_world *world, gk_index effect) {
    gk_params captures = gk_params_list(world, gk_extra_of(world, effect)->captures);
    gk_param *items = GK_SCRATCH(world, gk_param, captures.count);
    gk_params kept = {items, 0};
    for (size_t i = 0; i < captures.count; i++)
        if (strncmp(captures.items[i].key, GK_KEPT_SOURCE, sizeof GK_KEPT_SOURCE - 1) == 0 ||
            gk_is_kept_modifier(captures.items[i].key))
            items[kept.count++] = captures.items[i];
    return gk_scratch_params(&world->context, &world->scratch, kept);
}

gk_value gk_source_value(gk_world *world, gk_index effect, gk_name attribute, gk_read read) {
    gk_value kept = gk_source_is_past(world, effect)
                        ? gk_kept_source_value(world, effect, attribute, read)
                        : gk_nil();
    if (kept.type != GK_TYPE_NIL)
        return kept;
    gk_index source = gk_living_entity(world, gk_effect_at(world, effect)->source);
    return source ? gk_read_of_source(world, effect, source, attribute, read)
                  : gk_attribute_named(world, attribute)->base;
}

void gk_add_kept(gk_world *world, gk_kept_list *list, gk_name name, gk_read read, gk_value value) {
    gk_kept_key key;
    size_t length = strlen(gk_key_to_keep(world, &key, name, read));
    gk_param param = {gk_scratch_text(&world->context, &world->scratch, key.text, length), value};
    if (length <= GK_MAX_NAME_LENGTH)
        list->items[list->count++] = param;
}

/* What formulas name comes first, and with `whole`, every attribute of the source after that. */
static gk_params values_of_source(gk_world *world, gk_index effect, gk_index source, bool whole) {
    const gk_effect_rule *rule = rule_unless_stand_in(world, effect);
    gk_linked_magnitudes reads = {NULL, 0};
    if (rule)
        reads = rule->source_reads;
    gk_names names = {NULL, 0};
    if (whole)
        names = gk_attributes_as_source(world, source);
    gk_kept_list list = {GK_SCRATCH(world, gk_param, reads.count + 2 * names.count), reads.count};
    for (size_t i = 0; i < reads.count; i++) {
        list.items[i].key = reads.items[i]->last_key;
        list.items[i].value = gk_read_source_amount(world, effect, source, reads.items[i]);
    }
    for (size_t i = 0; i < names.count; i++) {
        gk_name name = names.items[i];
        if (gk_attribute_is_withheld(world, gk_lender_of(world, source, name), name))
            continue;
        gk_value value = gk_read_of_source(world, effect, source, name, GK_READ_VALUE);
        gk_value base = gk_read_of_source(world, effect, source, name, GK_READ_BASE);
        gk_add_kept(world, &list, name, GK_READ_VALUE, value);
        if (!gk_values_equal(value, base))
            gk_add_kept(world, &list, name, GK_READ_BASE, base);
    }
    gk_params values = {list.items, list.count};
    return values;
}

/* A value and a base do not tell what an attribute stood at after a stage. */
static gk_params with_staged_reads(gk_world *world, gk_index effect,
                                   const gk_linked_magnitude *amount, gk_params values) {
    if (!amount)
        return values;
    if (amount->kind == GK_MAGNITUDE_SOURCE && amount->staged) {
        gk_param *item = GK_SCRATCH(world, gk_param, 1);
        gk_params one = {item, 1};
        item->key = amount->last_key;
        item->value =
            gk_read_source_amount(world, effect, gk_effect_at(world, effect)->source.slot, amount);
        values = gk_params_joined(world, values, one);
    }
    return with_staged_reads(world, effect, amount->offset_from,
                             with_staged_reads(world, effect, amount->scale_from, values));
}

static gk_params with_ability_captures(gk_world *world, gk_index effect, gk_params values) {
    const gk_ability_rule *ability = gk_ability_behind(world, effect);
    if (!ability)
        return values;
    for (size_t i = 0; i < ability->values.count; i++)
        values = with_staged_reads(world, effect, &ability->values.items[i].amount, values);
    return gk_params_joined(world, gk_ability_captures(world, effect, true), values);
}

static size_t room_for_source(const gk_world *world, gk_index effect) {
    const gk_effect_rule *rule = rule_unless_stand_in(world, effect);
    size_t snapshots = rule ? rule->snapshots.count : 0;
    return snapshots < GK_MAX_PARAMS ? GK_MAX_PARAMS - snapshots : 0;
}

gk_params gk_prepared_values(gk_world *world, gk_index effect) {
    gk_index source = gk_entity_index(world, gk_effect_at(world, effect)->source);
    gk_params values = {NULL, 0};
    if (source)
        values =
            with_ability_captures(world, effect, values_of_source(world, effect, source, true));
    values = gk_with_owners_of(world, source, values);
    if (gk_effect_at(world, effect)->flags & GK_EFFECT_PREPARED)
        values = gk_params_joined(world, values, gk_kept_source_values(world, effect));
    gk_point origin;
    if (gk_kept_origin(world, effect, &origin))
        values = gk_with_origin(world, values, origin);
    const gk_effect_rule *rule = rule_unless_stand_in(world, effect);
    if (values.count > room_for_source(world, effect))
        GK_RAISE(world, GK_ERROR_LIMIT,
                 "%s cannot be prepared: its source has more than %d values and bases to keep",
                 rule ? rule->label.title : "a missile", GK_MAX_PARAMS);
    return gk_params_checked(world, values);
}

gk_params gk_values_unlike(gk_world *world, gk_index effect, gk_index other, gk_names attributes) {
    gk_index source = gk_effect_at(world, effect)->source.slot;
    gk_linked_magnitudes reads = gk_rule_of_effect(world, effect)->source_reads;
    gk_kept_list list = {GK_SCRATCH(world, gk_param, reads.count + 2 * attributes.count), 0};
    for (size_t i = 0; i < reads.count; i++) {
        if (!reads.items[i]->staged)
            continue;
        list.items[list.count].key = reads.items[i]->last_key;
        list.items[list.count++].value =
            gk_read_source_amount(world, effect, source, reads.items[i]);
    }
    for (size_t i = 0; i < attributes.count; i++) {
        gk_name name = attributes.items[i];
        gk_value value = gk_read_of_source(world, effect, source, name, GK_READ_VALUE);
        if (gk_values_equal(value, gk_read_of_source(world, other, source, name, GK_READ_VALUE)))
            continue;
        gk_add_kept(world, &list, name, GK_READ_VALUE, value);
        gk_add_kept(world, &list, name, GK_READ_BASE,
                    gk_read_of_source(world, effect, source, name, GK_READ_BASE));
    }
    gk_params values = {list.items, list.count};
    return values;
}

gk_params gk_captures_without_source(gk_world *world, gk_index effect, bool whole) {
    gk_params old = gk_params_list(world, gk_extra_of(world, effect)->captures);
    if (gk_source_is_past(world, effect))
        return old;
    gk_params values =
        values_of_source(world, effect, gk_effect_at(world, effect)->source.slot, whole);
    if (whole)
        values = with_ability_captures(world, effect, values);
    if (values.count > room_for_source(world, effect))
        values.count = room_for_source(world, effect);
    /* It may have lost a source before, and found it again by name. */
    gk_param *items = GK_SCRATCH(world, gk_param, old.count);
    gk_params others = {items, 0};
    for (size_t i = 0; i < old.count; i++)
        if (!whole || !(gk_attribute_kept_as(world, old.items[i].key) ||
                        gk_is_kept_modifier(old.items[i].key)))
            items[others.count++] = old.items[i];
    return gk_params_checked(world, gk_params_joined(world, others, values));
}

void gk_keep_source_values(gk_world *world, gk_index effect) {
    bool whole = gk_rule_of_effect(world, effect)->may_read_source;
    gk_blob fresh = gk_params_new(world, gk_captures_without_source(world, effect, whole));
    gk_effect_extra *extra = gk_edit_extra_of(world, effect);
    gk_blob_free(world, extra->captures);
    extra->captures = fresh;
}
