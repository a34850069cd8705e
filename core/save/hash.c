#include "save/hash.h"

#include "base/random.h"
#include "save/save_context.h"
#include "save/tables.h"
#include "state/body.h"
#include "state/collect.h"

static void make_table_due(gk_running_hash *hash, gk_index table) {
    gk_hash_term *term = &hash->tables.items[table];
    if (term->due)
        return;
    *(hash->first_due ? &hash->tables.items[hash->last_due].next_due : &hash->first_due) = table;
    hash->last_due = table;
    term->due = true;
    term->next_due = 0;
}

static uint64_t value_of_term(const gk_hash_term *term) {
    return gk_mix_bits((term->checksum + term->position) ^ term->name);
}

/* A table has no id, so it is named by where it is held. One that is shared so differs from two
 * that are alike. `sign` is 1, or -1 as it wraps. */
static void count_term(gk_running_hash *hash, const gk_hash_term *term, uint64_t sign) {
    if (!term->name)
        return;
    hash->sum += sign * value_of_term(term);
    for (uint32_t i = 0; i < term->table_count; i++) {
        hash->tables.items[term->tables[i]].next_name += sign * gk_mix_bits(term->name + i + 1);
        make_table_due(hash, term->tables[i]);
    }
}

static void free_tables_of_term(gk_context *context, gk_hash_term *term) {
    gk_free(context, term->tables, term->table_count * sizeof *term->tables);
    term->tables = NULL;
    term->table_count = 0;
}

/* For a term that does not count, from what has just been encoded. */
static void fill_term(gk_world *world, gk_hash_term *term) {
    const gk_buffer *bytes = &world->save_context->encodings.bytes;
    free_tables_of_term(&world->context, term);
    if (world->walk.count) {
        term->tables =
            (gk_index *)gk_allocate(&world->context, world->walk.count * sizeof(gk_index));
        for (gk_index at = world->walk.first; at; at = gk_table_at(world, at)->next_reached)
            term->tables[term->table_count++] = at;
    }
    term->checksum = gk_checksum(bytes->items, bytes->count);
}

static uint64_t hash_of_position(const gk_world *world, gk_index entity) {
    const gk_body_record *body = gk_body_of(world, entity);
    double coordinates[] = {body->from.x, body->from.y, body->from.z};
    uint64_t bits[3], hash = 0;
    memcpy(bits, coordinates, sizeof bits);
    for (int axis = 0; body->has_position && axis < 3; axis++)
        hash = gk_mix_bits(hash + bits[axis] + 1);
    return hash;
}

static void rehash_position(gk_world *world, gk_running_hash *hash, gk_index entity) {
    gk_hash_term *term = &hash->entities.items[entity];
    hash->sum -= value_of_term(term);
    term->position = hash_of_position(world, entity);
    hash->sum += value_of_term(term);
}

static void rehash_entity(gk_world *world, gk_running_hash *hash, gk_index entity) {
    gk_hash_term *term = &hash->entities.items[entity];
    if (term->name && gk_has_only_moved(&world->entity_versions, entity, hash->entity_version)) {
        rehash_position(world, hash, entity);
        return;
    }
    uint64_t id = gk_id_in_slot(world, entity);
    count_term(hash, term, UINT64_MAX);
    term->name = 0;
    if (!id)
        return;
    gk_encode_for_hash(world, entity);
    fill_term(world, term);
    term->position = hash_of_position(world, entity);
    term->name = gk_mix_bits(id);
    count_term(hash, term, 1);
}

static void rehash_table(gk_world *world, gk_running_hash *hash, gk_index table) {
    gk_hash_term *term = &hash->tables.items[table];
    if (!term->changed && term->name == term->next_name)
        return;
    count_term(hash, term, UINT64_MAX);
    term->name = 0;
    if (term->changed && term->next_name) {
        gk_encoder encoder =
            gk_encoder_for(world, &world->save_context->encodings.bytes, GK_ENVELOPE_SAVE);
        encoder.out.buffer->count = 0;
        gk_start_walk(world);
        /* A holder that has yet to be looked at may still name one that has gone. */
        gk_encode_entries(&encoder, table < world->store.pools[GK_TABLES].count ? table : 0);
        fill_term(world, term);
        term->changed = false;
    }
    term->name = term->next_name;
    count_term(hash, term, 1);
}

static void list_terms_to_redo(gk_world *world, const gk_versions *versions, uint64_t after,
                               gk_hash_terms *terms) {
    while (terms->count < versions->slots.count)
        gk_clear(GK_PUSH(&world->context, *terms), sizeof(gk_hash_term));
    gk_list_changed(&world->context, versions, after, &world->save_context->hash.changed);
}

uint64_t gk_hash_state(gk_world *world) {
    gk_spread_changes(world);
    gk_running_hash *hash = &world->save_context->hash;
    const gk_encodings *cache = &world->save_context->encodings;
    list_terms_to_redo(world, &world->table_versions, hash->table_version, &hash->tables);
    for (size_t i = 0; i < hash->changed.count; i++) {
        hash->tables.items[hash->changed.items[i]].changed = true;
        if (hash->changed.items[i])
            make_table_due(hash, hash->changed.items[i]);
    }
    hash->table_version = cache->table_version;
    list_terms_to_redo(world, &world->entity_versions, hash->entity_version, &hash->entities);
    for (size_t i = 0; i < hash->changed.count; i++)
        rehash_entity(world, hash, hash->changed.items[i]);
    hash->entity_version = cache->entity_version;
    while (hash->first_due) {
        gk_hash_term *term = &hash->tables.items[hash->first_due];
        rehash_table(world, hash, hash->first_due);
        hash->first_due = term->next_due;
        term->due = false;
    }
    gk_encoder encoder =
        gk_encoder_for(world, &world->save_context->encodings.bytes, GK_ENVELOPE_SAVE);
    encoder.out.buffer->count = 0;
    gk_encode_world(&encoder, true);
    gk_put_word(&encoder.out, hash->sum);
    return gk_checksum(encoder.out.buffer->items, encoder.out.buffer->count);
}

static void free_terms(gk_context *context, gk_hash_terms *terms) {
    for (size_t i = 0; i < terms->count; i++)
        free_tables_of_term(context, &terms->items[i]);
    GK_VECTOR_FREE(context, *terms);
}

void gk_running_hash_free(gk_context *context, gk_running_hash *hash) {
    free_terms(context, &hash->entities);
    free_terms(context, &hash->tables);
    GK_VECTOR_FREE(context, hash->changed);
}
