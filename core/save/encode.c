#include "save/encode.h"

#include "save/search.h"
#include "save/tables.h"
#include "save/teams.h"
#include "state/collect.h"
#include "state/entity_list.h"
#include "state/list.h"
#include "state/params.h"

gk_encoder gk_encoder_for(gk_world *world, gk_buffer *buffer, gk_envelope kind) {
    gk_encoder encoder = {
        {&world->context, buffer}, world, kind, false, false, 0, NULL, NULL, NULL, NULL};
    return encoder;
}

void gk_put_params(const gk_encoder *encoder, gk_params params) {
    for (size_t i = 0; i < params.count; i++) {
        gk_put_text(&encoder->out, params.items[i].key);
        gk_encode_data(encoder, params.items[i].value);
    }
}

void gk_encode_uint(const gk_encoder *encoder, gk_section tag, uint64_t number) {
    if (number == 0)
        return;
    size_t mark = gk_open_section(&encoder->out, tag);
    gk_put_uint(&encoder->out, number);
    gk_close_section(&encoder->out, mark);
}

void gk_encode_params(const gk_encoder *encoder, gk_section tag, gk_params params) {
    if (params.count == 0)
        return;
    size_t mark = gk_open_section(&encoder->out, tag);
    gk_put_params(encoder, params);
    gk_close_section(&encoder->out, mark);
}

void gk_encode_tags(const gk_encoder *encoder, gk_tags tags) {
    if (tags.count == 0)
        return;
    size_t mark = gk_open_section(&encoder->out, GK_SECTION_TAGS);
    for (size_t i = 0; i < tags.count; i++)
        gk_encode_name(encoder, tags.items[i]);
    gk_close_section(&encoder->out, mark);
}

void gk_encode_text(const gk_encoder *encoder, gk_section tag, const char *text) {
    if (!text || !*text)
        return;
    size_t mark = gk_open_section(&encoder->out, tag);
    gk_put_text(&encoder->out, text);
    gk_close_section(&encoder->out, mark);
}

static void encode_test_node(const gk_encoder *encoder, const gk_linked_query *test) {
    gk_put_uint(&encoder->out, gk_kind_of_query(test));
    if (gk_kind_of_query(test) == GK_LINKED_TAG) {
        gk_encode_name(encoder, test[1]);
        return;
    }
    const gk_linked_query *end = test + gk_query_words(test);
    size_t children = 0;
    for (const gk_linked_query *child = test + 1; child < end; child += gk_query_words(child))
        children++;
    gk_put_uint(&encoder->out, children);
    for (const gk_linked_query *child = test + 1; child < end; child += gk_query_words(child))
        encode_test_node(encoder, child);
}

void gk_encode_test(const gk_encoder *encoder, gk_section tag, const gk_linked_query *test) {
    if (!test)
        return;
    size_t mark = gk_open_section(&encoder->out, tag);
    encode_test_node(encoder, test);
    gk_close_section(&encoder->out, mark);
}

void gk_encode_world(const gk_encoder *encoder, bool with_random) {
    const gk_writer *out = &encoder->out;
    const gk_totals *totals = &encoder->world->store.totals;
    bool alone = encoder->kind == GK_ENVELOPE_RECORD;
    size_t mark = gk_open_section(out, GK_SECTION_WORLD);
    gk_put_uint(out, encoder->exported ? 0 : (uint64_t)totals->now);
    gk_put_uint(out, alone ? encoder->exported : totals->last_id);
    gk_put_uint(out, totals->last_serial);
    gk_close_section(out, mark);
    if (encoder->viewer || (totals->partial && !alone)) {
        mark = gk_open_section(out, GK_SECTION_PARTIAL);
        gk_put_uint(out, encoder->viewer ? totals->last_serial : totals->server_serial);
        gk_close_section(out, mark);
    }
    if (with_random) {
        mark = gk_open_section(out, GK_SECTION_RANDOM);
        gk_put_word(out, totals->random);
        gk_close_section(out, mark);
    }
}

/* Items that start with their name, as one string. */
static void encode_name_list(const gk_encoder *encoder, const void *items, size_t count,
                             size_t size) {
    size_t mark = gk_open_string(&encoder->out);
    for (size_t i = 0; i < count; i++)
        gk_encode_name(encoder, *(const gk_name *)(const void *)((const char *)items + i * size));
    gk_close_section(&encoder->out, mark);
}

static void encode_archetype(const gk_encoder *encoder, gk_name name) {
    const gk_archetype_rule *rule = gk_archetype_named(encoder->world, name);
    if (!rule)
        return;
    const gk_linked_loadout *loadout = &rule->loadout;
    size_t mark = gk_open_section(&encoder->out, GK_SECTION_ARCHETYPE);
    gk_encode_name(encoder, name);
    encode_name_list(encoder, loadout->attributes.items, loadout->attributes.count,
                     sizeof(gk_named_value));
    encode_name_list(encoder, loadout->abilities.items, loadout->abilities.count,
                     sizeof(gk_named_value));
    encode_name_list(encoder, loadout->tags.items, loadout->tags.count, sizeof(gk_name));
    encode_name_list(encoder, loadout->effects.items, loadout->effects.count,
                     sizeof(gk_linked_application));
    if (loadout->params.count) {
        size_t names = gk_open_section(&encoder->out, GK_SECTION_PARAM_NAMES);
        for (size_t i = 0; i < loadout->params.count; i++)
            gk_put_text(&encoder->out, loadout->params.items[i].key);
        gk_close_section(&encoder->out, names);
    }
    gk_close_section(&encoder->out, mark);
}

bool gk_is_written(const gk_encoder *encoder, uint64_t id) {
    if (!encoder->members)
        return !encoder->exported || id == encoder->exported;
    size_t count = encoder->members->former.count;
    return gk_find_key(encoder->members->former.items, count, sizeof id, id) < count;
}

/* In the order of their oldest entities. `written` is by name. */
static void encode_archetype_once(const gk_encoder *encoder, gk_index entity, bool *written) {
    gk_name archetype = gk_entity_at(encoder->world, entity)->archetype;
    if (!written[archetype])
        encode_archetype(encoder, archetype);
    written[archetype] = true;
}

static void encode_entity_section(const gk_encoder *encoder, gk_index entity) {
    size_t mark = gk_open_section(&encoder->out, GK_SECTION_ENTITY);
    gk_encode_entity(encoder, entity);
    gk_close_section(&encoder->out, mark);
}

gk_bytes gk_encode_save(const gk_encoder *encoder) {
    gk_begin_envelope(&encoder->out, GK_ENVELOPE_SAVE);
    gk_encode_world(encoder, true);
    bool *written = GK_SCRATCH(encoder->world, bool, encoder->world->names.entries.count + 1);
    GK_EACH (encoder->world, GK_ENTITIES, entity, encoder->world->store.totals.entities)
        encode_archetype_once(encoder, entity, written);
    gk_start_walk(encoder->world);
    gk_encode_params(encoder, GK_SECTION_WORLD_PARAMS,
                     gk_params_list(encoder->world, encoder->world->store.totals.params));
    gk_encode_relations(encoder);
    GK_EACH (encoder->world, GK_ENTITIES, entity, encoder->world->store.totals.entities)
        encode_entity_section(encoder, entity);
    gk_encode_tables(encoder);
    return gk_seal_envelope(&encoder->out);
}

gk_bytes gk_encode_record(const gk_encoder *encoder, gk_index entity) {
    gk_begin_envelope(&encoder->out, GK_ENVELOPE_RECORD);
    gk_encode_world(encoder, false);
    encode_archetype(encoder, gk_entity_at(encoder->world, entity)->archetype);
    gk_start_walk(encoder->world);
    encode_entity_section(encoder, entity);
    gk_encode_tables(encoder);
    return gk_seal_envelope(&encoder->out);
}

gk_bytes gk_encode_group(const gk_encoder *encoder) {
    gk_world *world = encoder->world;
    const uint64_t *ids = encoder->members->former.items;
    size_t count = encoder->members->former.count;
    gk_begin_envelope(&encoder->out, GK_ENVELOPE_GROUP);
    gk_encode_world(encoder, false);
    gk_encode_uint(encoder, GK_SECTION_LEADER, encoder->exported);
    bool *written = GK_SCRATCH(world, bool, world->names.entries.count + 1);
    for (size_t i = 0; i < count; i++)
        encode_archetype_once(encoder, gk_find_by_id(world, ids[i]), written);
    gk_start_walk(world);
    for (size_t i = 0; i < count; i++)
        encode_entity_section(encoder, gk_find_by_id(world, ids[i]));
    gk_encode_tables(encoder);
    return gk_seal_envelope(&encoder->out);
}
