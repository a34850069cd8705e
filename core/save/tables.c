#include "save/tables.h"

#include "save/search.h"
#include "state/collect.h"
#include "state/depend.h"
#include "state/list.h"

/* In a save, labels count up in the order of first mention, so equal states give equal bytes. A
 * packet's must stay the same from one entity and one packet to the next. */
static uint32_t label_of_table(const gk_encoder *encoder, gk_index table) {
    uint32_t place = gk_reach_table(encoder->world, table);
    return encoder->kind == GK_ENVELOPE_PACKET && !encoder->for_hash
               ? gk_table_at(encoder->world, table)->stamp
               : place;
}

gk_decoded_tables gk_decoded_tables_of(gk_world *world, gk_image *image) {
    size_t count = image->tables.count;
    gk_decoded_tables decoded = {image->tables.items,
                                 GK_TAKE(&world->context, &image->memory, bool, count),
                                 GK_TAKE(&world->context, &image->memory, size_t, count), 0};
    return decoded;
}

static uint32_t label_of_decoded_table(gk_decoded_tables *decoded, size_t at) {
    if (!decoded->is_reached[at])
        decoded->reached[decoded->count++] = at;
    decoded->is_reached[at] = true;
    return (uint32_t)decoded->tables[at].label;
}

static void encode_decoded_tables(const gk_encoder *encoder) {
    for (size_t next = 0; next < encoder->decoded->count; next++) {
        const gk_saved_table *table = &encoder->decoded->tables[encoder->decoded->reached[next]];
        size_t mark = gk_open_section(&encoder->out, GK_SECTION_TABLE);
        gk_put_uint(&encoder->out, (uint32_t)table->label);
        for (size_t i = 0; i < table->count; i++) {
            gk_put_value(&encoder->out, table->entries[i].key);
            gk_encode_data(encoder, table->entries[i].value);
        }
        gk_close_section(&encoder->out, mark);
    }
}

void gk_encode_data(const gk_encoder *encoder, gk_value value) {
    if (value.type == GK_TYPE_TABLE && encoder->decoded) {
        value.as.entity = label_of_decoded_table(encoder->decoded, (size_t)value.as.entity);
    } else if (value.type == GK_TYPE_TABLE) {
        gk_index table = gk_table_index(encoder->world, value.as.table);
        /* Only a C script can have put a stale handle in its journal. */
        if (table)
            value.as.entity = label_of_table(encoder, table);
        else
            value = gk_nil();
    }
    gk_put_value(&encoder->out, value);
}

void gk_encode_entries(const gk_encoder *encoder, gk_index table) {
    GK_EACH (encoder->world, GK_ENTRIES, index, gk_table_at(encoder->world, table)->entries) {
        gk_entry entry = gk_read_entry(encoder->world, index);
        gk_put_value(&encoder->out, entry.key);
        gk_encode_data(encoder, entry.value);
    }
}

void gk_encode_tables(const gk_encoder *encoder) {
    gk_world *world = encoder->world;
    if (encoder->decoded) {
        encode_decoded_tables(encoder);
        return;
    }
    for (gk_index at = world->walk.first; at; at = gk_table_at(world, at)->next_reached) {
        size_t mark = gk_open_section(&encoder->out, GK_SECTION_TABLE);
        gk_put_uint(&encoder->out, label_of_table(encoder, at));
        gk_encode_entries(encoder, at);
        gk_close_section(&encoder->out, mark);
    }
}

static uint64_t label_in_scope(const gk_decoder *decoder, uint64_t label) {
    return (uint64_t)decoder->notice << 32 | label;
}

void gk_decode_data(gk_decoder *decoder, gk_byte_reader *in, gk_value *value) {
    *value = gk_scratch_value(in->context, &decoder->image->memory, gk_scan_data(in));
    if (value->type == GK_TYPE_ENTITY)
        value->as.entity = decoder->new_id
                               ? gk_imported_id(decoder, value->as.entity)
                               : gk_renumber(in->context, decoder->ids, value->as.entity);
    if (value->type == GK_TYPE_TABLE) {
        value->as.entity = label_in_scope(decoder, value->as.entity);
        *GK_PUSH(in->context, decoder->image->mentions) = value;
    }
}

/* Entities that an import leaves behind must stay different keys, so each gets an id that no entity
 * will ever have. */
static uint64_t imported_key(const gk_decoder *decoder, uint64_t id, size_t place) {
    uint64_t imported = gk_imported_id(decoder, id);
    return imported ? imported : GK_MAX_SERIAL - UINT32_MAX + place;
}

void gk_decode_table(gk_decoder *decoder, gk_byte_reader *in) {
    gk_saved_table saved;
    GK_ZERO(saved);
    saved.label = label_in_scope(decoder, gk_scan_uint(in, UINT32_MAX));
    saved.packet = decoder->notice ? 0 : decoder->packet;
    for (gk_byte_reader ahead = *in; gk_bytes_left(&ahead); saved.count++) {
        (void)gk_scan_value(&ahead);
        (void)gk_scan_data(&ahead);
    }
    saved.entries = GK_DECODED(decoder, gk_entry, saved.count);
    gk_value last = gk_nil();
    for (size_t i = 0; i < saved.count; i++) {
        gk_value key = gk_by_value(gk_scan_value(in));
        gk_expect(in, gk_is_key(key) && (i == 0 || gk_compare_keys(last, key) < 0),
                  "a table's keys are out of order");
        last = key;
        if (key.type == GK_TYPE_ENTITY)
            key.as.entity = decoder->new_id ? imported_key(decoder, key.as.entity, i)
                                            : gk_renumber(in->context, decoder->ids, key.as.entity);
        saved.entries[i].key = gk_scratch_value(in->context, &decoder->image->memory, key);
        gk_decode_data(decoder, in, &saved.entries[i].value);
    }
    *GK_PUSH(in->context, decoder->image->tables) = saved;
}

static size_t find_saved_table(const gk_image *image, uint64_t label) {
    return gk_find_key(image->tables.items, image->tables.count, sizeof(gk_saved_table), label);
}

/* Takes away tables that no other holds, for as long as there are any. A cycle would be left. */
static bool tables_are_acyclic(gk_world *world, gk_image *image) {
    size_t count = image->tables.count, taken = 0;
    size_t *holders = GK_TAKE(&world->context, &image->memory, size_t, count);
    size_t *loose = GK_TAKE(&world->context, &image->memory, size_t, count);
    const gk_saved_table *tables = image->tables.items;
    for (size_t at = 0; at < count; at++)
        for (size_t i = 0; i < tables[at].count; i++)
            if (tables[at].entries[i].value.type == GK_TYPE_TABLE)
                holders[tables[at].entries[i].value.as.entity]++;
    for (size_t at = 0; at < count; at++)
        if (!holders[at])
            loose[taken++] = at;
    for (size_t next = 0; next < taken; next++) {
        const gk_saved_table *table = &tables[loose[next]];
        for (size_t i = 0; i < table->count; i++) {
            gk_value value = table->entries[i].value;
            if (value.type == GK_TYPE_TABLE && --holders[value.as.entity] == 0)
                loose[taken++] = (size_t)value.as.entity;
        }
    }
    return taken == count;
}

void gk_index_tables(gk_world *world, gk_image *image, const char *what) {
    gk_byte_reader in = {&world->context, what, NULL, NULL};
    gk_saved_table *tables = image->tables.items;
    gk_sort(&world->context, &image->memory, tables, image->tables.count, sizeof *tables,
            gk_key_before, NULL);
    /* In a packet, a table comes with each entity that leads to it, and some may be behind. */
    size_t kept = 0;
    for (size_t i = 0; i < image->tables.count; i++) {
        if (i == 0 || tables[i].label != tables[kept - 1].label)
            tables[kept++] = tables[i];
        else if (tables[i].packet > tables[kept - 1].packet)
            tables[kept - 1] = tables[i];
    }
    image->tables.count = kept;
    for (size_t i = 0; i < image->mentions.count; i++) {
        gk_value *mention = image->mentions.items[i];
        mention->as.entity = find_saved_table(image, mention->as.entity);
        gk_expect(&in, mention->as.entity < kept, "a table is missing");
    }
    gk_expect(&in, !kept || tables_are_acyclic(world, image), "a table holds itself");
}

void gk_keep_table_handles(gk_world *world, gk_image *image, bool newest_stands) {
    for (size_t at = 0; at < image->tables.count; at++) {
        gk_saved_table *saved = &image->tables.items[at];
        gk_index table =
            saved->packet ? gk_map_get(world, &world->store.totals.by_label, (uint32_t)saved->label)
                          : 0;
        saved->handle = gk_table_handle(world, table);
        saved->outdated = newest_stands && gk_table_at(world, table)->packet > saved->packet;
    }
}

/* It writes only what differs, so that a table which is the same does not count as changed. */
static void fill_table(gk_world *world, const gk_saved_table *saved) {
    gk_index table = saved->handle.slot;
    size_t next = 0;
    GK_EACH_REMOVING (world, GK_ENTRIES, entry, gk_table_at(world, table)->entries) {
        gk_value key = gk_read_entry(world, entry).key;
        while (next < saved->count && gk_compare_keys(saved->entries[next].key, key) < 0)
            next++;
        if (next == saved->count || gk_compare_keys(saved->entries[next].key, key) != 0)
            gk_table_put(world, table, key, gk_nil());
    }
    for (const gk_entry *entry = saved->entries; entry < saved->entries + saved->count; entry++)
        if (!gk_same_data(gk_by_value(entry->value),
                          gk_read_entry(world, gk_find_entry(world, table, entry->key)).value))
            gk_table_put(world, table, entry->key, gk_by_value(entry->value));
    if (saved->packet && !gk_table_at(world, table)->packet)
        gk_signal(world, 0, GK_SIGNAL_TABLE, table);
    gk_edit_table(world, table)->packet = saved->packet;
}

/* The image has no cycle, but one that was left as it was may lead back into it. */
static void check_outdated_table(gk_world *world, gk_index table) {
    gk_byte_reader in = {&world->context, "packet", NULL, NULL};
    GK_EACH (world, GK_ENTRIES, entry, gk_table_at(world, table)->entries) {
        gk_value value = gk_read_entry(world, entry).value;
        gk_expect(&in,
                  value.type != GK_TYPE_TABLE ||
                      !gk_table_leads_to(world, value.as.table.slot, table),
                  "a table holds itself");
    }
}

void gk_build_tables(gk_world *world, const gk_image *image) {
    gk_saved_table *tables = image->tables.items;
    for (size_t at = 0; at < image->tables.count; at++) {
        if (tables[at].handle.stamp)
            continue;
        gk_index table = gk_table_new(world);
        tables[at].handle = gk_table_handle(world, table);
        if (tables[at].packet && tables[at].label) {
            GK_KEEP(world, totals.by_label);
            gk_map_set(world, &world->store.totals.by_label,
                       gk_edit_table(world, table)->label = (uint32_t)tables[at].label, table);
        }
    }
    for (size_t i = 0; i < image->mentions.count; i++) {
        gk_value *mention = image->mentions.items[i];
        *mention = gk_table_value(tables[mention->as.entity].handle);
    }
    for (size_t at = 0; at < image->tables.count; at++)
        if (!tables[at].outdated)
            fill_table(world, &tables[at]);
    for (size_t at = 0; at < image->tables.count; at++)
        if (tables[at].outdated)
            check_outdated_table(world, tables[at].handle.slot);
}
