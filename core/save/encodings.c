#include "save/encodings.h"

#include "save/moved.h"
#include "save/save_context.h"
#include "save/tables.h"
#include "save/teams.h"
#include "state/body.h"
#include "state/collect.h"
#include "state/params.h"

/* Forms besides a standing, which is what the entity itself is to a feed that is not trusted. */
enum {
    GK_FORM_TRUSTED = 4,
    GK_FORM_HASH
};

/* Its mentions follow it. It serves any viewer of its form to whom they stand as they did. */
typedef struct gk_encoding {
    struct gk_encoding *next;
    gk_shared *bytes; /* NULL for the hash */
    uint32_t form, count;
    bool has_moved; /* its bytes have an old position */
} gk_encoding;

gk_shared *gk_share(gk_context *context, const gk_buffer *bytes) {
    gk_shared *shared = (gk_shared *)gk_allocate(context, sizeof *shared + bytes->count);
    if (bytes->count)
        memcpy(shared + 1, bytes->items, bytes->count);
    shared->checksum = gk_checksum(bytes->items, bytes->count);
    shared->size = (uint32_t)bytes->count;
    shared->users = 1;
    return shared;
}

gk_shared *gk_find_variant(gk_shared *list, uint64_t key) {
    while (list && list->checksum != key)
        list = list->variants;
    return list;
}

gk_shared *gk_add_variant(gk_context *context, gk_shared **list, uint64_t key,
                          const gk_buffer *bytes) {
    gk_shared *variant = gk_share(context, bytes);
    variant->checksum = key;
    variant->variants = *list;
    return *list = variant;
}

void gk_unshare(gk_context *context, gk_shared *shared) {
    while (shared && --shared->users == 0) {
        gk_shared *next = shared->variants;
        gk_free(context, shared, sizeof *shared + shared->size);
        shared = next;
    }
}

static gk_mention *mentions_in(gk_encoding *encoding) {
    return (gk_mention *)(void *)(encoding + 1);
}

static gk_mention **list_of_mention(gk_world *world, const gk_mention *mention) {
    return &world->save_context->encodings.slots.items[mention->slot].mentions[mention->kind];
}

const gk_mention *gk_mentions_of(const gk_world *world, gk_index entity) {
    return world->save_context->encodings.slots.items[entity].mentions[GK_MENTIONS_ENTITY];
}

static void forget_encodings(gk_world *world, gk_index entity) {
    gk_encoded_slot *slot = &world->save_context->encodings.slots.items[entity];
    for (gk_encoding *old; (old = slot->encodings) != NULL;) {
        for (gk_mention *at = mentions_in(old); at < mentions_in(old) + old->count; at++) {
            *(at->previous ? &at->previous->next : list_of_mention(world, at)) = at->next;
            if (at->next)
                at->next->previous = at->previous;
        }
        slot->encodings = old->next;
        gk_unshare(&world->context, old->bytes);
        gk_free(&world->context, old, sizeof *old + old->count * sizeof(gk_mention));
    }
}

static void forget_outdated(gk_world *world, gk_index entity) {
    const gk_encodings *cache = &world->save_context->encodings;
    if (!gk_has_only_moved(&world->entity_versions, entity, cache->entity_version))
        forget_encodings(world, entity);
    for (gk_encoding *at = cache->slots.items[entity].encodings; at; at = at->next)
        at->has_moved = true;
}

static gk_entity entity_in_slot(const gk_world *world, gk_index slot) {
    bool lives = slot < world->store.pools[GK_ENTITIES].count && !gk_entity_at(world, slot)->ended;
    return gk_entity_handle(world, lives ? slot : 0);
}

uint64_t gk_id_in_slot(const gk_world *world, gk_index slot) {
    return slot ? gk_entity_at(world, entity_in_slot(world, slot).slot)->id : GK_ID_OF_WORLD;
}

static void change_mentioners(gk_world *world, const gk_mention *mention) {
    for (; mention; mention = mention->next)
        if (!gk_living_effect(world, mention->held))
            gk_note_change(world, mention->by);
}

/* One step is enough, since an entity's bytes never rest on what another one mentions. */
static void follow_mentions(gk_world *world, gk_encodings *cache) {
    gk_list_changed(&world->context, &world->entity_versions, cache->entity_version,
                    &cache->changed);
    for (size_t i = 0; i < cache->changed.count; i++)
        forget_outdated(world, cache->changed.items[i]);
    for (size_t i = 0; i < cache->changed.count; i++) {
        const gk_encoded_slot *slot = &cache->slots.items[cache->changed.items[i]];
        if (gk_has_only_moved(&world->entity_versions, cache->changed.items[i],
                              cache->entity_version))
            continue;
        change_mentioners(world, slot->mentions[GK_MENTIONS_CONTENTS]);
        if (slot->stamp != entity_in_slot(world, cache->changed.items[i]).stamp)
            change_mentioners(world, slot->mentions[GK_MENTIONS_ENTITY]);
    }
    gk_list_changed(&world->context, &world->table_versions, cache->table_version, &cache->changed);
    for (size_t i = 0; i < cache->changed.count; i++)
        change_mentioners(world,
                          cache->slots.items[cache->changed.items[i]].mentions[GK_MENTIONS_TABLE]);
    cache->table_version = gk_close_version(&world->table_versions);
}

static void tell_feeds_of_change(gk_world *world, uint64_t id) {
    for (gk_attachment *feed = world->save_context->feeds; feed && id; feed = feed->next)
        feed->follow_change(feed, id);
}

void gk_spread_changes(gk_world *world) {
    gk_encodings *cache = &gk_save_context_of(world)->encodings;
    size_t entities = world->entity_versions.slots.count,
           tables = world->table_versions.slots.count;
    while (cache->slots.count < entities || cache->slots.count < tables)
        gk_clear(GK_PUSH(&world->context, cache->slots), sizeof(gk_encoded_slot));
    if (cache->rules_version != world->rules_version)
        gk_change_again(&world->entity_versions, 0);
    cache->rules_version = world->rules_version;
    follow_mentions(world, cache);
    gk_list_changed(&world->context, &world->entity_versions, cache->entity_version,
                    &cache->changed);
    for (size_t i = cache->changed.count; i-- > 0;) {
        gk_index entity = cache->changed.items[i];
        gk_encoded_slot *slot = &cache->slots.items[entity];
        uint64_t id = gk_id_in_slot(world, entity);
        forget_outdated(world, entity);
        tell_feeds_of_change(world, slot->id == id ? 0 : slot->id);
        tell_feeds_of_change(world, id);
        slot->id = id;
        slot->stamp = entity_in_slot(world, entity).stamp;
    }
    cache->entity_version = gk_close_version(&world->entity_versions);
}

/* One made since may have met something that was gone, and so does not mention it. */
void gk_doubt_encodings(gk_world *world, uint64_t after) {
    const gk_encodings *cache = &world->save_context->encodings;
    for (gk_index slot = 0; slot < cache->slots.count; slot++)
        if (cache->slots.items[slot].encoded_at > after)
            gk_note_change(world, slot);
}

static void encode_world_as_entity(const gk_encoder *encoder) {
    if (!encoder->viewer)
        gk_encode_params(encoder, GK_SECTION_WORLD_PARAMS,
                         gk_params_list(encoder->world, encoder->world->store.totals.params));
    gk_encode_relations(encoder);
}

static gk_encoding *make_encoding(gk_viewer *viewer, gk_index entity, uint32_t form) {
    gk_world *world = viewer->world;
    gk_encodings *cache = &world->save_context->encodings;
    gk_encoder encoder = gk_encoder_for(world, &cache->bytes, GK_ENVELOPE_PACKET);
    encoder.for_hash = form == GK_FORM_HASH;
    encoder.reader = viewer;
    encoder.viewer = viewer->trusted ? NULL : viewer;
    viewer->mentions = &cache->mentions;
    cache->bytes.count = cache->mentions.count = 0;
    gk_start_walk(world);
    if (entity)
        gk_encode_entity(&encoder, entity);
    else
        encode_world_as_entity(&encoder);
    if (!encoder.for_hash) {
        gk_encode_tables(&encoder);
        for (gk_index at = world->walk.first; at; at = gk_table_at(world, at)->next_reached)
            (void)gk_mention_of(viewer, GK_MENTIONS_TABLE, at);
    }
    gk_encoding *made = (gk_encoding *)gk_allocate(
        &world->context, sizeof *made + cache->mentions.count * sizeof(gk_mention));
    for (; made->count < cache->mentions.count; made->count++) {
        gk_mention *mention = &mentions_in(made)[made->count];
        *mention = cache->mentions.items[made->count];
        mention->by = entity;
        mention->next = *list_of_mention(world, mention);
        if (mention->next)
            mention->next->previous = mention;
        *list_of_mention(world, mention) = mention;
    }
    made->form = form;
    made->next = cache->slots.items[entity].encodings;
    cache->slots.items[entity].encoded_at = world->entity_versions.open;
    return cache->slots.items[entity].encodings = made;
}

static bool encoding_serves(gk_encoding *encoding, const gk_viewer *viewer) {
    for (gk_mention *at = mentions_in(encoding); at < mentions_in(encoding) + encoding->count; at++)
        if (at->kind == GK_MENTIONS_ENTITY &&
            at->standing != gk_standing_of(viewer, gk_entity_at(viewer->world, at->slot)->id))
            return false;
    return encoding->bytes != NULL;
}

static gk_shared *follow_move(gk_world *world, gk_encoding *encoding, gk_index entity) {
    gk_writer out = {&world->context, &world->save_context->encodings.bytes};
    gk_shared *old = encoding->bytes;
    out.buffer->count = 0;
    gk_put_moved(&out, gk_shared_bytes(old), gk_body_of(world, entity)->from);
    encoding->bytes = gk_share(&world->context, out.buffer);
    encoding->has_moved = false;
    gk_unshare(&world->context, old);
    return encoding->bytes;
}

gk_shared *gk_encoding_for(gk_viewer *viewer, gk_index entity) {
    gk_world *world = viewer->world;
    gk_encodings *cache = &world->save_context->encodings;
    gk_viewer own = *viewer;
    own.id = gk_id_in_slot(world, entity);
    own.standing = gk_standing_of(viewer, own.id);
    uint32_t form = viewer->trusted ? (uint32_t)GK_FORM_TRUSTED : own.standing, passed = 0;
    for (gk_encoding *at = cache->slots.items[entity].encodings; at; at = at->next, passed++)
        if (at->form == form && encoding_serves(at, viewer))
            return at->has_moved ? follow_move(world, at, entity) : at->bytes;
    /* As views change, those that no feed needs any longer must not pile up. */
    if (passed > 2 * world->entity_versions.slots.items[entity].viewers + 4)
        gk_note_change(world, entity);
    gk_encoding *made = make_encoding(&own, entity, form);
    return made->bytes = gk_share(&world->context, &cache->bytes);
}

void gk_encode_for_hash(gk_world *world, gk_index entity) {
    gk_viewer all = {world, NULL, NULL, true, gk_id_in_slot(world, entity), GK_IN_VIEW, NULL};
    (void)make_encoding(&all, entity, GK_FORM_HASH);
}

void gk_encodings_free(gk_world *world) {
    gk_encodings *cache = &world->save_context->encodings;
    for (gk_index slot = 0; slot < cache->slots.count; slot++)
        forget_encodings(world, slot);
    GK_VECTOR_FREE(&world->context, cache->slots);
    GK_VECTOR_FREE(&world->context, cache->changed);
    GK_VECTOR_FREE(&world->context, cache->mentions);
    GK_VECTOR_FREE(&world->context, cache->bytes);
}
