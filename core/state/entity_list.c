#include "state/entity_list.h"

#include "state/depend.h"
#include "state/handle.h"
#include "state/list.h"
#include "state/missile.h"

static uint32_t id_key(uint64_t id) {
    return (uint32_t)id | 1U << 31;
}

/* FNV-1a, with the top bit set. Saves hold these. */
static uint64_t digest_of_name(const char *name) {
    uint64_t digest = UINT64_C(14695981039346656037);
    for (; *name; name++)
        digest = (digest ^ (unsigned char)*name) * UINT64_C(1099511628211);
    return digest | UINT64_C(1) << 63;
}

static uint32_t name_key(uint64_t digest) {
    return (uint32_t)digest | 1U << 31;
}

gk_index gk_find_by_id(const gk_world *world, uint64_t id) {
    gk_index entity = gk_map_get(world, &world->store.totals.by_id, id_key(id));
    while (entity && gk_entity_at(world, entity)->id != id)
        entity = gk_entity_at(world, entity)->next_by_id;
    return gk_entity_at(world, entity)->held_back && world->mode.keeps_ended ? 0 : entity;
}

gk_index gk_find_by_name(const gk_world *world, const char *name) {
    gk_index entity =
        gk_map_get(world, &world->store.totals.by_name, name_key(digest_of_name(name)));
    while (entity &&
           (gk_is_birth_digest(gk_entity_at(world, entity)->name_digest) ||
            strcmp(gk_arena_bytes(world, gk_entity_at(world, entity)->name.offset), name) != 0))
        entity = gk_entity_at(world, entity)->next_by_name;
    return entity;
}

gk_index gk_find_by_digest(const gk_world *world, uint64_t digest) {
    gk_index entity = gk_map_get(world, &world->store.totals.by_name, name_key(digest));
    while (entity && gk_entity_at(world, entity)->name_digest != digest)
        entity = gk_entity_at(world, entity)->next_by_name;
    return entity;
}

void gk_give_digest(gk_world *world, gk_index entity, uint64_t digest) {
    gk_map *by_name = &world->store.totals.by_name;
    gk_entity_record *record = gk_edit_entity(world, entity);
    record->name_digest = digest;
    record->next_by_name = gk_map_get(world, by_name, name_key(digest));
    GK_KEEP(world, totals.by_name);
    gk_map_set(world, by_name, name_key(digest), entity);
}

static void give_entity_name(gk_world *world, gk_index entity, const char *name) {
    const char *fault = gk_name_fault(name);
    if (fault)
        GK_RAISE(world, GK_ERROR_ARGUMENT, "the entity name \"%.40s\" %s", name, fault);
    if (gk_find_by_name(world, name))
        GK_RAISE(world, GK_ERROR_ARGUMENT, "the entity name \"%s\" is already in use", name);
    gk_entity_record *record = gk_edit_entity(world, entity);
    record->name = gk_blob_of_text(world, name, strlen(name));
    gk_give_digest(world, entity, digest_of_name(name));
}

/* A mirror gets old entities as they come into view. Its ids may be dense or its list short, so the
 * search goes down through both. */
static gk_index next_younger_entity(const gk_world *world, uint64_t id) {
    gk_index first = world->store.totals.entities, at = first;
    if (!first || id < gk_entity_at(world, first)->id)
        return first;
    for (uint64_t lower = id - 1;; lower--) {
        at = gk_entity_at(world, at)->link.previous;
        gk_index older = gk_entity_at(world, at)->id < id ? at : gk_roster_living(world, lower);
        if (older)
            return gk_entity_at(world, older)->link.next;
    }
}

GK_INLINE void enter_by_id(gk_world *world, gk_index entity, gk_entity_record *record,
                           uint64_t id) {
    gk_totals *totals = &world->store.totals;
    record->id = id;
    record->next_by_id = gk_map_get(world, &totals->by_id, id_key(id));
    GK_KEEP(world, totals.by_id);
    gk_map_set(world, &totals->by_id, id_key(id), entity);
    GK_KEEP(world, totals.entities);
    gk_list_insert(world, GK_ENTITIES, &totals->entities, entity, next_younger_entity(world, id));
}

gk_index gk_list_entity(gk_world *world, uint64_t id, gk_name archetype, const char *name) {
    gk_index entity = gk_record_new(world, GK_ENTITIES);
    gk_entity_record *record = GK_RAW(world, gk_entity_record, GK_ENTITIES, entity);
    gk_versions_reserve(&world->context, &world->entity_versions, (size_t)entity + 1);
    gk_note_change(world, entity);
    record->stamp = gk_next_stamp(world);
    record->archetype = archetype;
    record->level = 1;
    record->clock.scale = record->time_scale = GK_SCALE_ONE;
    enter_by_id(world, entity, record, id);
    if (name)
        give_entity_name(world, entity, name);
    gk_signal(world, 0, GK_SIGNAL_PART, GK_PART_ENTITIES);
    return entity;
}

gk_index gk_list_next_entity(gk_world *world, gk_name archetype, const char *name,
                             uint64_t credit) {
    GK_KEEP(world, totals.last_id);
    world->store.totals.last_id++;
    return world->list_predicted
               ? world->list_predicted(world, archetype, name, credit)
               : gk_list_entity(world, world->store.totals.last_id, archetype, name);
}

static gk_index *chain_field(gk_entity_record *record, bool by_name) {
    return by_name ? &record->next_by_name : &record->next_by_id;
}

static void leave_chain(gk_world *world, gk_map *map, uint32_t key, gk_index entity, bool by_name) {
    gk_index after = *chain_field(GK_RAW(world, gk_entity_record, GK_ENTITIES, entity), by_name);
    gk_index at = gk_map_get(world, map, key);
    if (at == entity) {
        gk_map_set(world, map, key, after);
        return;
    }
    gk_index *next = chain_field(gk_edit_entity(world, at), by_name);
    while (*next != entity)
        next = chain_field(gk_edit_entity(world, *next), by_name);
    *next = after;
}

void gk_take_id_away(gk_world *world, gk_index entity) {
    gk_totals *totals = &world->store.totals;
    GK_KEEP(world, totals.by_id);
    leave_chain(world, &totals->by_id, id_key(gk_entity_at(world, entity)->id), entity, false);
    GK_KEEP(world, totals.entities);
    gk_list_remove(world, GK_ENTITIES, &totals->entities, entity);
}

void gk_give_id(gk_world *world, gk_index entity, uint64_t id) {
    enter_by_id(world, entity, gk_edit_entity(world, entity), id);
}

static void leave_names(gk_world *world, gk_index entity) {
    uint64_t name = gk_entity_at(world, entity)->name_digest;
    if (name) {
        GK_KEEP(world, totals.by_name);
        leave_chain(world, &world->store.totals.by_name, name_key(name), entity, true);
    }
}

void gk_roster_rename(gk_world *world, gk_index entity, const char *name) {
    leave_names(world, entity);
    gk_entity_record *record = gk_edit_entity(world, entity);
    gk_blob_free(world, record->name);
    GK_ZERO(record->name);
    record->name_digest = 0;
    if (name)
        give_entity_name(world, entity, name);
}

void gk_unlist_entity(gk_world *world, gk_index entity) {
    gk_totals *totals = &world->store.totals;
    gk_edit_entity(world, entity)->ended = true;
    GK_KEEP(world, totals.entities);
    gk_list_remove(world, GK_ENTITIES, &totals->entities, entity);
    leave_names(world, entity);
    gk_signal(world, 0, GK_SIGNAL_PART, GK_PART_ENTITIES);
}

void gk_free_entity_record(gk_world *world, gk_index entity) {
    const gk_entity_record *record = gk_entity_at(world, entity);
    GK_KEEP(world, totals.by_id);
    leave_chain(world, &world->store.totals.by_id, id_key(record->id), entity, false);
    gk_blob_free(world, record->name);
    gk_blob_free(world, record->params);
    gk_map_free(world, record->map);
    if (gk_missile_of(world, entity))
        gk_missile_free(world, gk_missile_of(world, entity));
    gk_blob_free(world, gk_body_of(world, entity)->lent);
    if (record->body)
        gk_record_free(world, GK_BODIES, record->body);
    gk_record_free(world, GK_ENTITIES, entity);
}
