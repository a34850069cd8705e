/* What a cast waits for. The lone event or query of wait_event and wait_until has a short form. */
#include "save/part.h"

static void encode_awaited(const gk_entity_encoder *encoder, const gk_awaited_record *item) {
    gk_world *world = encoder->world;
    const gk_linked_query *test = gk_blob_query(world, item->test);
    if (!item->key.size) {
        gk_encode_text(encoder->base, GK_SECTION_AWAITED_EVENT,
                       item->name ? gk_text_of(world, item->name) : NULL);
        gk_encode_test(encoder->base, GK_SECTION_WHEN, test);
        return;
    }
    size_t mark = gk_open_section(encoder->out, GK_SECTION_AWAITED);
    gk_put_text(encoder->out, gk_blob_text(world, item->key));
    gk_put_uint(encoder->out, (uint64_t)item->kind);
    gk_encode_name(encoder->base, item->name);
    gk_put_uint(encoder->out, item->of);
    gk_put_uint(encoder->out, item->serial);
    gk_encode_test(encoder->base, GK_SECTION_WHEN, test);
    gk_encode_params(encoder->base, GK_SECTION_PARAMS, gk_params_list(world, item->params));
    gk_close_section(encoder->out, mark);
}

void gk_encode_wait(const gk_entity_encoder *encoder, const gk_cast_record *cast) {
    for (size_t i = 0; i < gk_awaited_count(cast); i++)
        encode_awaited(encoder, gk_awaited_at(encoder->world, cast, i));
}

static gk_kind kind_named_by(gk_await kind) {
    return kind == GK_AWAIT_CONDITION ? GK_KIND_CONDITION : GK_KIND_ATTRIBUTE;
}

static void decode_keyed_awaited(gk_decoder *decoder, gk_byte_reader *in, gk_linked_awaited *item) {
    gk_awaited_record *plain = &item->plain;
    item->key = gk_decode_text(decoder, in);
    plain->kind = (gk_await)gk_scan_uint(in, GK_AWAIT_ENDED);
    plain->name = plain->kind == GK_AWAIT_EVENT
                      ? gk_decode_tag(decoder, in)
                      : gk_decode_lasting_name(decoder, in, kind_named_by(plain->kind), false);
    plain->of = gk_decode_id(decoder, in);
    plain->serial = gk_decode_any_serial(decoder, in);
    gk_byte_reader body;
    for (unsigned tag; (tag = gk_scan_section(in, &body)) != 0;) {
        if (tag == GK_SECTION_WHEN)
            item->test = gk_decode_test(decoder, &body);
        else if (tag == GK_SECTION_PARAMS)
            item->params = gk_decode_params(decoder, &body);
        else
            gk_skip_section(in, tag);
    }
    gk_expect(in, item->key != NULL, "a wait has no key");
}

gk_saved_awaited *gk_decode_awaited(gk_decoder *decoder, unsigned tag, gk_byte_reader *in) {
    gk_saved_awaited *saved = GK_DECODED(decoder, gk_saved_awaited, 1);
    gk_linked_awaited *item = &saved->item;
    item->plain.of = decoder->last_entity->id;
    if (tag == GK_SECTION_AWAITED_EVENT) {
        item->plain.name = gk_decode_tag(decoder, in);
    } else if (tag == GK_SECTION_WHEN) {
        item->plain.kind = GK_AWAIT_CONDITION;
        item->test = gk_decode_test(decoder, in);
    } else {
        decode_keyed_awaited(decoder, in, item);
    }
    return saved;
}

gk_blob gk_build_wait(const gk_builder *builder, const gk_saved_awaited *first) {
    size_t count = 0;
    for (const gk_saved_awaited *saved = first; saved; saved = saved->next, count++)
        gk_expect_built(builder, count < GK_MAX_AWAITED && (saved->item.key || !first->next),
                        "a cast has too many waits");
    gk_linked_awaited *items = GK_SCRATCH(builder->world, gk_linked_awaited, count);
    for (size_t i = 0; first; first = first->next)
        items[i++] = first->item;
    return gk_awaited_new(builder->world, items, count);
}

/* What names a definition that has gone keeps its name, and never comes. */
void gk_reload_wait(gk_world *world, const gk_cast_record *cast) {
    for (size_t i = 0; i < gk_awaited_count(cast); i++) {
        gk_awaited_record *item = (gk_awaited_record *)gk_edit_bytes(
            world, GK_ARENA, cast->awaited.offset + i * sizeof *item, sizeof *item);
        gk_name name =
            item->kind == GK_AWAIT_EVENT
                ? gk_current_tag(&world->program, item->name)
                : gk_current_name(&world->program, kind_named_by(item->kind), item->name);
        item->name = name ? name : item->name;
        gk_reload_test(world, item->test);
    }
}
