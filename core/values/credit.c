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

/* One that has left and come back has a new id. */
static gk_index kept_owner(gk_world *world, gk_index effect, const char *key,
                           const char *digest_key) {
    gk_index owner = living_capture(world, effect, key);
    gk_value name = gk_params_get(world, gk_extra_of(world, effect)->captures, digest_key);
    return owner || name.type != GK_TYPE_STRING
               ? owner
               : gk_find_by_digest(world, strtoull(name.as.string, NULL, 16));
}

/* Goes up from an entity while it is bare. `name` gets the digest of the last owner on the way,
 * even if that is away. */
static gk_index first_not_bare(const gk_world *world, gk_index entity, uint64_t *name) {
    /* An edited save may have a ring of owners. */
    for (size_t left = world->store.pools[GK_ENTITIES].count; left; left--) {
        const gk_body_record *body = gk_body_of(world, entity);
        if (!body->is_bare || !(body->owner || body->owner_name))
            break;
        *name = body->owner_name;
        entity = gk_roster_living(world, body->owner);
    }
    return entity;
}

gk_index gk_principal_of(gk_world *world, gk_index effect, gk_index source) {
    uint64_t name;
    gk_index first =
        source ? source : kept_owner(world, effect, GK_KEPT_PRINCIPAL, GK_KEPT_PRINCIPAL_NAME);
    gk_index principal = first_not_bare(world, first, &name);
    return principal == source ? 0 : principal;
}

gk_entity gk_credit_for(gk_world *world, gk_index effect, gk_index source) {
    return gk_entity_handle(
        world, source ? gk_roster_living(world, gk_credit_id_of(world, source))
                      : kept_owner(world, effect, GK_KEPT_CREDIT, GK_KEPT_CREDIT_NAME));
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
    MOST_KEPT_OF_OWNERS = 4
};

/* As text, since prepared values pass through hosts whose numbers lack 64 bits. */
static gk_param digest_to_keep(gk_world *world, const char *key, uint64_t digest) {
    char *text = GK_SCRATCH(world, char, 17);
    (void)snprintf(text, 17, "%016llx", (unsigned long long)digest);
    gk_param kept = {key, gk_string(text)};
    return kept;
}

gk_params gk_with_owners_of(gk_world *world, gk_index entity, gk_params values) {
    const gk_body_record *body = gk_body_of(world, entity);
    if (!gk_has_owners(body))
        return values;
    gk_param *items = GK_SCRATCH(world, gk_param, MOST_KEPT_OF_OWNERS);
    gk_params owners = {items, 0};
    uint64_t principal_name = 0;
    gk_index principal = first_not_bare(world, entity, &principal_name);
    if (body->credit) {
        items[owners.count].key = GK_KEPT_CREDIT;
        items[owners.count++].value = gk_id_value(body->credit);
    }
    if (body->credit_name)
        items[owners.count++] = digest_to_keep(world, GK_KEPT_CREDIT_NAME, body->credit_name);
    if (principal && principal != entity) {
        items[owners.count].key = GK_KEPT_PRINCIPAL;
        items[owners.count++].value = gk_id_value(gk_entity_at(world, principal)->id);
    }
    if (principal_name)
        items[owners.count++] = digest_to_keep(world, GK_KEPT_PRINCIPAL_NAME, principal_name);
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
