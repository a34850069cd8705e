/* Reading and writing attributes. */
#include "values/attribute.h"
#include "api/arguments.h"
#include "state/hook.h"
#include "values/bound_field.h"
#include "values/context.h"
#include "values/lending.h"
#include "values/pool_base.h"
#include "values/source.h"

/* `tags` is NULL for the running hook's or script's context. */
static gk_status read_polled(gk_world *world, gk_entity entity, gk_name attribute, gk_read read,
                             const gk_strings *tags, gk_value *value) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index index = gk_readable_entity(world, entity);
    (void)gk_need_rule(world, GK_KIND_ATTRIBUTE, attribute);
    gk_need_sight(world, index, gk_visibility_of(world, GK_KIND_ATTRIBUTE, attribute));
    gk_tags context = tags ? gk_need_tags(world, *tags) : gk_ambient_context(world);
    gk_value got = gk_read_part(world, index, attribute, read, context);
    if (got.type == GK_TYPE_STRING && context.count) {
        /* A calculator's string is in memory that this read gives back. */
        gk_scratch_reset(&world->calculated);
        got = gk_scratch_value(&world->context, &world->calculated, got);
    }
    GK_GIVE(value, got);
    return GK_END(world, GK_OK);
}

/* Whether the running hook reads the entity as its effect's source, and that alone. */
static bool is_source_in_hook(const gk_world *world, gk_index entity, gk_name attribute) {
    const gk_effect_record *effect = gk_effect_at(world, world->hook.effect);
    return entity && entity == gk_entity_index(world, effect->source) && entity != effect->target &&
           gk_attribute_named(world, attribute);
}

/* In a hook of a prepared effect, its source is as it was. Nil where the entity itself answers: one
 * that is the target too, or a value for other tags than those that it was kept for. */
static GK_NOINLINE gk_value read_as_prepared(gk_world *world, gk_index entity, gk_name attribute,
                                             gk_read read, bool other_tags) {
    if (!is_source_in_hook(world, entity, attribute) ||
        (other_tags && gk_varies_by_context(world, gk_attribute_of(world, entity, attribute))))
        return gk_nil();
    return gk_kept_source_value(world, world->hook.effect, attribute, read);
}

static GK_NOINLINE gk_status read_attribute(gk_world *world, gk_entity entity, gk_name attribute,
                                            gk_read read, const gk_strings *tags, gk_value *value) {
    gk_index index = gk_entity_index(world, entity);
    if (gk_effect_at(world, world->hook.effect)->flags & GK_EFFECT_PREPARED) {
        gk_value kept = read_as_prepared(world, index, attribute, read, tags != NULL);
        if (kept.type != GK_TYPE_NIL) {
            GK_GIVE(value, kept);
            return GK_OK;
        }
    }
    if (GK_RARELY(gk_may_borrow(world, index)) && is_source_in_hook(world, index, attribute)) {
        index = gk_lender_of(world, index, attribute);
        entity = gk_entity_handle(world, index);
        gk_value lent = gk_lent_value(world, index, attribute, read);
        if (lent.type != GK_TYPE_NIL) {
            gk_note_secret(world, index, gk_visibility_of(world, GK_KIND_ATTRIBUTE, attribute));
            GK_GIVE(value, lent);
            return GK_OK;
        }
    }
    gk_index record = world->hook.depth && gk_attribute_named(world, attribute)
                          ? gk_attribute_of(world, index, attribute)
                          : 0;
    /* Only a context can make a hook's read fail, so most need no guard. */
    if (record && !tags && !gk_varies_by_context(world, record)) {
        GK_GIVE(value, gk_read_part(world, index, attribute, read, world->hook.context));
        return GK_OK;
    }
    gk_status status = gk_poll_before_read(world, entity);
    return status == GK_OK ? read_polled(world, entity, attribute, read, tags, value) : status;
}

/* The record, when reading it is no more than a lookup. */
GK_INLINE gk_index looked_up(const gk_world *world, gk_entity entity, gk_name name) {
    gk_index index = gk_entity_index(world, entity);
    if (!index || gk_entity_at(world, index)->has_bound ||
        (name >> GK_KEY_BITS | world->hook.depth))
        return 0;
    gk_index record = gk_attribute_of(world, index, name);
    if (world->running_cast &&
        (gk_visibility_of(world, GK_KIND_ATTRIBUTE, name) || gk_varies_by_context(world, record)))
        return 0;
    return record;
}

gk_status gk_get(gk_world *world, gk_entity entity, gk_name attribute, gk_value *value) {
    gk_index record = looked_up(world, entity, attribute);
    if (!record)
        return read_attribute(world, entity, attribute, GK_READ_VALUE, NULL, value);
    GK_GIVE(value, gk_stored_value(world, record));
    return GK_OK;
}

static GK_NOINLINE gk_status read_as_number(gk_world *world, gk_entity entity, gk_name attribute,
                                            double *number) {
    gk_value value = gk_nil();
    gk_status status = gk_get(world, entity, attribute, &value);
    if (status == GK_OK && !gk_is_numeric(value.type))
        return gk_set_error(&world->context, GK_ERROR_TYPE, "attribute \"%s\" is %s, not a number",
                            gk_text_of(world, attribute), gk_type_phrase(value.type));
    if (status == GK_OK)
        GK_GIVE(number, gk_to_number(value));
    return status;
}

gk_status gk_get_number(gk_world *world, gk_entity entity, gk_name attribute, double *number) {
    const gk_attribute_record *record = gk_attribute_at(world, looked_up(world, entity, attribute));
    if (record->type != GK_TYPE_NUMBER)
        return read_as_number(world, entity, attribute, number);
    GK_GIVE(number, record->value.number);
    return GK_OK;
}

gk_status gk_get_in_context(gk_world *world, gk_entity entity, gk_name attribute, gk_strings tags,
                            gk_value *value) {
    return read_attribute(world, entity, attribute, GK_READ_VALUE, &tags, value);
}

gk_status gk_get_base(gk_world *world, gk_entity entity, gk_name attribute, gk_value *base) {
    return read_attribute(world, entity, attribute, GK_READ_BASE, NULL, base);
}

static gk_status change_base(gk_world *world, gk_entity entity, gk_name name, gk_value value,
                             bool adds) {
    GK_BEGIN(world, GK_TO_CHANGE, adds ? "add_base" : "set_base");
    gk_index index = gk_need_entity(world, entity);
    const gk_attribute_rule *rule = GK_NEED_RULE(world, gk_attribute_rule, GK_KIND_ATTRIBUTE, name);
    gk_index attribute = gk_attribute_of(world, index, name);
    if (gk_is_withheld(world, index, rule->label.visible))
        gk_raise_withheld(world);
    if (!attribute)
        GK_RAISE(
            world, GK_ERROR_ARGUMENT,
            "the entity has no attribute \"%s\"; list it in the archetype, or use add_attribute",
            gk_text_of(world, name));
    gk_value fitted =
        adds && !gk_is_numeric(rule->type) ? value : gk_fit_attribute(world, rule, value, false);
    gk_poll_fields(world, index);
    gk_write_base(world, attribute, adds ? gk_base_plus(world, attribute, fitted) : fitted);
    if (!adds)
        gk_anchor_pool(world, attribute);
    return GK_END(world, GK_OK);
}

gk_status gk_set_base(gk_world *world, gk_entity entity, gk_name attribute, gk_value base) {
    GK_INPUT(set_base, entity, attribute, base);
    return change_base(world, entity, attribute, base, false);
}

gk_status gk_add_base(gk_world *world, gk_entity entity, gk_name attribute, gk_value amount) {
    GK_INPUT(add_base, entity, attribute, amount);
    return change_base(world, entity, attribute, amount, true);
}

gk_status gk_add_attribute(gk_world *world, gk_entity entity, gk_name attribute, gk_value base,
                           bool *added) {
    GK_INPUT(add_attribute, entity, attribute, base, added);
    GK_BEGIN(world, GK_TO_CHANGE, "add_attribute");
    gk_index index = gk_need_entity(world, entity);
    const gk_attribute_rule *rule =
        GK_NEED_RULE(world, gk_attribute_rule, GK_KIND_ATTRIBUTE, attribute);
    gk_named_value item = {
        attribute, base.type == GK_TYPE_NIL ? base : gk_fit_attribute(world, rule, base, false)};
    gk_named_values items = {&item, 1};
    if (base.type != GK_TYPE_NIL &&
        (rule->derived || rule->get.fn || (rule->meta && gk_to_number(base) != 0)))
        GK_RAISE(world, GK_ERROR_ARGUMENT, "attribute \"%s\" is %s, so it takes no base",
                 gk_text_of(world, attribute),
                 rule->derived ? "derived"
                 : rule->meta  ? "a meta attribute"
                               : "bound to a field");
    bool lacks = !gk_attribute_of(world, index, attribute);
    GK_GIVE(added, lacks);
    gk_add_attributes(world, index, items);
    if (lacks)
        gk_note_given_bases(world, index, items);
    return GK_END(world, GK_OK);
}

gk_status gk_has_attribute(gk_world *world, gk_entity entity, gk_name attribute, bool *has) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index index = gk_readable_entity(world, entity);
    (void)gk_need_rule(world, GK_KIND_ATTRIBUTE, attribute);
    gk_need_sight(world, index, gk_visibility_of(world, GK_KIND_ATTRIBUTE, attribute));
    gk_track(world, index, GK_SIGNAL_PART, GK_PART_ATTRIBUTES);
    GK_GIVE(has, gk_attribute_of(world, index, attribute) != 0);
    return GK_END(world, GK_OK);
}

gk_status gk_list_attributes(gk_world *world, gk_entity entity, gk_names *attributes) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index index = gk_readable_entity(world, entity);
    gk_names names = gk_names_under(world, index, GK_KEY_ATTRIBUTE);
    for (size_t i = 0; i < names.count; i++)
        gk_note_secret(world, index, gk_visibility_of(world, GK_KIND_ATTRIBUTE, names.items[i]));
    gk_track(world, index, GK_SIGNAL_PART, GK_PART_ATTRIBUTES);
    GK_RETURN_LIST(world, attributes, gk_name, names.items, names.count);
    return GK_END(world, GK_OK);
}
