#include "values/credit.h"

#include "state/entity_list.h"
#include "state/handle.h"
#include "state/params.h"
#include "state/pool.h"
#include "state/sources.h"

#include <stdio.h>
#include <stdlib.h>

static gk_index living_capture(gk_world *world, gk_index effect, const char *key) {
    gk_value kept = gk_params_get(world, gk_extra_of(world, effect)->captures, key);
    return kept.type == GK_TYPE_ENTITY ? gk_roster_living(world, kept.as.entity) : 0;
}

gk_index gk_principal_of(gk_world *world, gk_index effect, gk_index source) {
    if (!source)
        return living_capture(world, effect, GK_KEPT_PRINCIPAL);
    gk_index principal = source;
    /* An edited save may have a ring of owners. */
    for (size_t left = world->store.pools[GK_ENTITIES].count;
         left && gk_body_of(world, principal)->is_bare && gk_body_of(world, principal)->owner;
         left--)
        principal = gk_roster_living(world, gk_body_of(world, principal)->owner);
    return principal == source ? 0 : principal;
}

/* One that has left and come back has a new id. */
static gk_index kept_credit(gk_world *world, gk_index effect) {
    gk_index credit = living_capture(world, effect, GK_KEPT_CREDIT);
    gk_value name = gk_params_get(world, gk_extra_of(world, effect)->captures, GK_KEPT_CREDIT_NAME);
    return credit || name.type != GK_TYPE_STRING
               ? credit
               : gk_find_by_digest(world, strtoull(name.as.string, NULL, 16));
}

gk_entity gk_credit_for(gk_world *world, gk_index effect, gk_index source) {
    return gk_entity_handle(world, source ? gk_roster_living(world, gk_credit_id_of(world, source))
                                          : kept_credit(world, effect));
}

gk_params gk_with_credit_of(gk_world *world, uint64_t id, gk_params values) {
    if (!id)
        return values;
    gk_param *item = GK_SCRATCH(world, gk_param, 1);
    gk_params credit = {item, 1};
    item->key = GK_KEPT_CREDIT;
    item->value = gk_id_value(id);
    return gk_params_joined(world, values, credit);
}

enum {
    MOST_KEPT_OF_OWNERS = 3
};

gk_params gk_with_owners_of(gk_world *world, gk_index entity, gk_params values) {
    const gk_body_record *body = gk_body_of(world, entity);
    if (!body->credit)
        return values;
    gk_param *items = GK_SCRATCH(world, gk_param, MOST_KEPT_OF_OWNERS);
    gk_params owners = {items, 0};
    gk_index principal = gk_principal_of(world, 0, entity);
    items[owners.count].key = GK_KEPT_CREDIT;
    items[owners.count++].value = gk_id_value(body->credit);
    if (body->credit_name) {
        /* As text, since prepared values pass through hosts whose numbers lack 64 bits. */
        char *text = GK_SCRATCH(world, char, 17);
        (void)snprintf(text, 17, "%016llx", (unsigned long long)body->credit_name);
        items[owners.count].key = GK_KEPT_CREDIT_NAME;
        items[owners.count++].value = gk_string(text);
    }
    if (principal) {
        items[owners.count].key = GK_KEPT_PRINCIPAL;
        items[owners.count++].value = gk_id_value(gk_entity_at(world, principal)->id);
    }
    return gk_params_joined(world, values, owners);
}

/* Nothing may stop a destruction or an export, so with no room it is left out. */
static gk_params with_owners_if_room(gk_world *world, gk_index entity, gk_params captures) {
    return captures.count + MOST_KEPT_OF_OWNERS <= GK_MAX_PARAMS
               ? gk_params_checked(world, gk_with_owners_of(world, entity, captures))
               : captures;
}

gk_params gk_with_credit_left(gk_world *world, gk_index effect, gk_params captures) {
    return with_owners_if_room(world, gk_living_entity(world, gk_effect_at(world, effect)->source),
                               captures);
}

void gk_leave_credit(gk_world *world, gk_index entity) {
    gk_indexes effects = gk_effects_from(world, gk_entity_at(world, entity)->id);
    for (size_t i = 0; i < effects.count; i++) {
        gk_blob old = gk_extra_of(world, effects.items[i])->captures;
        gk_blob fresh =
            gk_params_new(world, with_owners_if_room(world, entity, gk_params_list(world, old)));
        gk_blob_free(world, old);
        gk_edit_extra_of(world, effects.items[i])->captures = fresh;
    }
}
