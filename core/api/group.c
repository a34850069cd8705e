/* Groups: who belongs with an entity, and writing several at once. gk_import reads them. */
#include "api/arguments.h"
#include "save/encode.h"
#include "save/save_context.h"
#include "save/search.h"
#include "state/body.h"
#include "state/depend.h"
#include "state/list.h"
#include "state/secrecy.h"

gk_status gk_list_group(gk_world *world, gk_entity entity, gk_entities *entities) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index leader = gk_need_entity(world, entity);
    size_t most = world->store.pools[GK_ENTITIES].count, count = 0;
    gk_entity *items = GK_SCRATCH(world, gk_entity, most);
    uint64_t *ids = GK_SCRATCH(world, uint64_t, most);
    gk_track(world, 0, GK_SIGNAL_PART, GK_PART_ENTITIES);
    uint64_t id = gk_entity_at(world, leader)->id;
    items[count++] = entity;
    /* An owner is older than what it owns, unless it is the top one and has been imported since. */
    GK_EACH (world, GK_ENTITIES, at, world->store.totals.entities) {
        const gk_body_record *body = gk_body_of(world, at);
        if (at == leader ||
            (body->credit != id && body->owner != id &&
             (!body->owner || gk_find_key(ids, count - 1, sizeof *ids, body->owner) == count - 1)))
            continue;
        ids[count - 1] = gk_entity_at(world, at)->id;
        items[count++] = gk_entity_handle(world, at);
    }
    /* A mirror has only those in its view. */
    gk_note_gap(world);
    GK_RETURN_LIST(world, entities, gk_entity, items, count);
    return GK_END(world, GK_OK);
}

static gk_status write_group(gk_world *world, gk_entities group, gk_bytes *bytes) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    if (!gk_need_items(world, group.items, group.count) || !group.count)
        GK_RAISE(world, GK_ERROR_ARGUMENT, "a group needs at least one entity");
    if (world->store.totals.partial)
        GK_RAISE(world, GK_ERROR_NOT_ALLOWED,
                 "a mirror lacks parts of its entities, so export the group from the server");
    gk_save_context *context = gk_save_context_of(world);
    gk_numbering *members = &context->members;
    members->former.count = 0;
    for (size_t i = 0; i < group.count; i++) {
        uint64_t id = gk_entity_at(world, gk_need_entity(world, group.items[i]))->id;
        *GK_PUSH(&world->context, members->former) = id;
    }
    gk_encoder encoder = gk_encoder_for(world, &context->output, GK_ENVELOPE_GROUP);
    encoder.exported = members->former.items[0];
    encoder.members = members;
    gk_settle_numbering(&world->context, &world->scratch, members, 0);
    GK_GIVE(bytes, gk_encode_group(&encoder));
    return GK_END(world, GK_OK);
}

gk_status gk_export_group(gk_world *world, gk_entities group, gk_bytes *bytes) {
    gk_status status = gk_check_at_rest(world, "export");
    for (size_t i = 0; status == GK_OK && group.items && i < group.count; i++)
        status = gk_poll_before_read(world, group.items[i]);
    return status == GK_OK ? write_group(world, group, bytes) : status;
}
