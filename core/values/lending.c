#include "values/lending.h"

#include "state/entity_list.h"
#include "state/params.h"
#include "values/read_value.h"
#include "values/source.h"

gk_index gk_lender_of(gk_world *world, gk_index entity, gk_name attribute) {
    /* An edited save may have a ring of owners. */
    for (size_t left = world->store.pools[GK_ENTITIES].count; left; left--) {
        if (!gk_may_borrow(world, entity) || gk_attribute_of(world, entity, attribute))
            break;
        gk_track(world, entity, GK_SIGNAL_VALUE, attribute);
        gk_index owner = gk_roster_living(world, gk_body_of(world, entity)->owner);
        if (!owner)
            break;
        entity = owner;
    }
    return entity;
}

static gk_value lent_part(gk_world *world, gk_index lender, gk_name attribute, gk_read read) {
    gk_kept_key key;
    return gk_params_get(world, gk_body_of(world, lender)->lent,
                         gk_key_to_keep(world, &key, attribute, read));
}

gk_value gk_lent_value(gk_world *world, gk_index lender, gk_name attribute, gk_read read) {
    if (!gk_body_of(world, lender)->lent.size || gk_attribute_of(world, lender, attribute))
        return gk_nil();
    return gk_part_of_kept(lent_part(world, lender, attribute, GK_READ_VALUE),
                           lent_part(world, lender, attribute, GK_READ_BASE), read);
}

gk_names gk_attributes_as_source(gk_world *world, gk_index entity) {
    if (!gk_may_borrow(world, entity))
        return gk_names_under(world, entity, GK_KEY_ATTRIBUTE);
    size_t defined = world->program.defined[GK_KIND_ATTRIBUTE].count;
    gk_name *items = GK_SCRATCH(world, gk_name, defined);
    gk_names names = {items, 0};
    for (size_t i = 0; i < defined; i++) {
        gk_name name = world->program.defined[GK_KIND_ATTRIBUTE].items[i];
        gk_index lender = gk_lender_of(world, entity, name);
        if (gk_attribute_of(world, lender, name) ||
            gk_lent_value(world, lender, name, GK_READ_VALUE).type != GK_TYPE_NIL)
            items[names.count++] = name;
    }
    GK_SORT(world, items, names.count, gk_names_before, &world->names);
    return names;
}

static gk_value owners_part(gk_world *world, gk_index lender, gk_name attribute, gk_read read) {
    gk_tags no_context = {NULL, 0};
    gk_value lent = gk_lent_value(world, lender, attribute, read);
    return lent.type != GK_TYPE_NIL ? lent
                                    : gk_read_part(world, lender, attribute, read, no_context);
}

/* Defaults are left out, as they are what is read anyway. */
static gk_params values_to_lend(gk_world *world, gk_index summon, gk_index owner) {
    gk_names names = gk_attributes_as_source(world, owner);
    gk_kept_list list = {GK_SCRATCH(world, gk_param, 2 * names.count), 0};
    for (size_t i = 0; i < names.count; i++) {
        gk_name name = names.items[i];
        gk_index lender = gk_lender_of(world, owner, name);
        if (gk_attribute_of(world, summon, name) || gk_attribute_is_withheld(world, lender, name))
            continue;
        gk_value value = owners_part(world, lender, name, GK_READ_VALUE);
        gk_value base = owners_part(world, lender, name, GK_READ_BASE);
        bool modified = !gk_values_equal(value, base);
        if (modified || !gk_values_equal(value, gk_attribute_named(world, name)->base))
            gk_add_kept(world, &list, name, GK_READ_VALUE, value);
        if (modified)
            gk_add_kept(world, &list, name, GK_READ_BASE, base);
    }
    gk_params values = {list.items, list.count};
    return values;
}

void gk_keep_lent_values(gk_world *world, gk_index summon, gk_index owner, gk_params carried) {
    gk_params values = owner ? values_to_lend(world, summon, owner) : carried;
    gk_param *items = GK_SCRATCH(world, gk_param, values.count);
    gk_params lacked = {items, 0};
    for (size_t i = 0; i < values.count && lacked.count < GK_MAX_PARAMS; i++) {
        gk_name name = gk_attribute_kept_as(world, values.items[i].key);
        if (name && !gk_attribute_of(world, summon, name))
            items[lacked.count++] = values.items[i];
    }
    gk_blob lent = gk_params_new(world, gk_params_checked(world, lacked));
    gk_edit_body(world, gk_entity_at(world, summon)->body)->lent = lent;
}
