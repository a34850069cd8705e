/* The sections at the top of a save. */
#include "save/decode.h"

#include "save/part.h"
#include "save/tables.h"
#include "save/teams.h"

static void decode_world(gk_decoder *decoder, gk_byte_reader *in) {
    gk_image *image = decoder->image;
    gk_expect(in, !image->entities && !image->last_id, "the world is described twice");
    image->now = (gk_ticks)gk_scan_uint(in, GK_MAX_TICKS);
    /* Half the range is left free, so that no save can bring the counters to their end. */
    image->last_id = gk_scan_uint(in, GK_MAX_SERIAL / 2);
    image->last_serial = gk_scan_uint(in, GK_MAX_SERIAL / 2);
    gk_skip_sections(in);
}

/* The definitions in a list that still exist. */
static gk_names decode_loadout_names(gk_decoder *decoder, gk_byte_reader *in, gk_kind kind) {
    gk_byte_reader list = gk_scan_string(in);
    gk_name *items = GK_DECODED(decoder, gk_name, gk_bytes_left(&list) / 2 + 1);
    gk_names names = {items, 0};
    while (gk_bytes_left(&list)) {
        items[names.count] = gk_decode_definition(decoder, &list, kind, false);
        names.count += items[names.count] != 0;
    }
    return names;
}

static gk_named_values decode_named_values(gk_decoder *decoder, gk_byte_reader *in, gk_kind kind) {
    gk_names names = decode_loadout_names(decoder, in, kind);
    gk_named_value *items = GK_DECODED(decoder, gk_named_value, names.count);
    for (size_t i = 0; i < names.count; i++)
        items[i].name = names.items[i];
    gk_named_values list = {items, names.count};
    return list;
}

/* Their values are not saved. */
static gk_params decode_loadout_params(gk_decoder *decoder, gk_byte_reader *in) {
    gk_param *items = GK_DECODED(decoder, gk_param, gk_bytes_left(in) / 2 + 1);
    gk_params params = {items, 0};
    while (gk_bytes_left(in)) {
        items[params.count].key = gk_decode_text(decoder, in);
        gk_expect(in, items[params.count].key && params.count < GK_MAX_PARAMS,
                  "an archetype's params are not well formed");
        params.count++;
    }
    return params;
}

static void decode_archetype(gk_decoder *decoder, gk_byte_reader *in) {
    gk_saved_archetype saved;
    GK_ZERO(saved);
    saved.name = gk_decode_definition(decoder, in, GK_KIND_ARCHETYPE, true);
    saved.loadout.attributes = decode_named_values(decoder, in, GK_KIND_ATTRIBUTE);
    saved.loadout.abilities = decode_named_values(decoder, in, GK_KIND_ABILITY);
    gk_byte_reader tags = gk_scan_string(in);
    saved.loadout.tags = gk_decode_tags(decoder, &tags);
    gk_names effects = decode_loadout_names(decoder, in, GK_KIND_EFFECT);
    gk_linked_application *uses = GK_DECODED(decoder, gk_linked_application, effects.count);
    for (size_t i = 0; i < effects.count; i++)
        uses[i].effect = effects.items[i];
    saved.loadout.effects.items = uses;
    saved.loadout.effects.count = effects.count;
    gk_byte_reader body;
    for (unsigned tag; (tag = gk_scan_section(in, &body)) != 0;) {
        if (tag == GK_SECTION_PARAM_NAMES)
            saved.loadout.params = decode_loadout_params(decoder, &body);
        else
            gk_skip_section(in, tag);
    }
    if (saved.name)
        *GK_PUSH(in->context, decoder->image->archetypes) = saved;
}

bool gk_decode_section(gk_decoder *decoder, unsigned tag, gk_byte_reader *body) {
    switch (tag) {
    case GK_SECTION_WORLD:
        decode_world(decoder, body);
        return true;
    case GK_SECTION_RANDOM:
        decoder->image->random = gk_scan_word(body);
        decoder->image->has_random = true;
        return true;
    case GK_SECTION_PARTIAL:
        decoder->image->server_serial = gk_scan_uint(body, decoder->image->last_serial);
        decoder->image->partial = true;
        return true;
    case GK_SECTION_LEADER:
        decoder->image->leader = gk_decode_id(decoder, body);
        return true;
    case GK_SECTION_ARCHETYPE:
        decode_archetype(decoder, body);
        return true;
    case GK_SECTION_WORLD_PARAMS:
        decoder->image->params = gk_decode_params(decoder, body);
        return true;
    case GK_SECTION_RELATIONS:
        gk_decode_relations(decoder, body);
        return true;
    case GK_SECTION_TABLE:
        gk_decode_table(decoder, body);
        return true;
    default:
        return false;
    }
}

void gk_decode_all(gk_decoder *decoder, gk_byte_reader *in) {
    gk_byte_reader body, first = *in;
    gk_expect(in, gk_scan_section(&first, &body) == GK_SECTION_WORLD, "it describes no world");
    for (unsigned tag; (tag = gk_scan_section(in, &body)) != 0;) {
        if (tag == GK_SECTION_ENTITY)
            gk_decode_entity(decoder, &body);
        else if (!gk_decode_section(decoder, tag, &body))
            gk_skip_section(in, tag);
    }
    gk_image_index(decoder->world, decoder->image, in->what);
}
