/* Who summoned or launched an entity, and how long a summon has left. */
#include "save/part.h"
#include "state/entity_list.h"
#include "values/credit.h"

typedef struct gk_saved_origin {
    struct gk_saved_origin *next;
    uint64_t owner, credit, owner_name;
    gk_saved_timer *life;
} gk_saved_origin;

void gk_encode_origin_part(const gk_entity_encoder *encoder) {
    const gk_body_record *body = gk_body_of(encoder->world, encoder->entity);
    if (!body->owner && !body->credit && !body->owner_name && !body->life)
        return;
    uint64_t owner = gk_party_to_write(encoder, body->owner);
    uint64_t credit = gk_party_to_write(encoder, body->credit);
    uint64_t name = encoder->viewer ? 0 : body->owner_name;
    if (!owner && !credit && !name && !body->life)
        return;
    size_t mark = gk_open_section(encoder->out, GK_SECTION_ORIGIN);
    gk_put_uint(encoder->out, owner);
    gk_put_uint(encoder->out, credit);
    gk_encode_source_name(encoder, 0, name);
    gk_encode_timer(encoder, GK_SECTION_TIMER, body->life);
    gk_close_section(encoder->out, mark);
}

gk_saved_origin *gk_decode_origin_part(gk_decoder *decoder, gk_byte_reader *in) {
    gk_saved_origin *saved = GK_DECODED(decoder, gk_saved_origin, 1);
    saved->owner = gk_decode_id(decoder, in);
    saved->credit = gk_decode_id(decoder, in);
    gk_byte_reader body;
    for (unsigned tag; (tag = gk_scan_section(in, &body)) != 0;) {
        if (tag == GK_SECTION_SOURCE_NAME)
            saved->owner_name = gk_scan_word(&body);
        else if (tag == GK_SECTION_TIMER)
            saved->life = gk_decode_timer(decoder, &body, 0);
        else
            gk_skip_section(in, tag);
    }
    return saved;
}

uint64_t gk_saved_credit(const gk_saved_entity *saved) {
    return saved->origin ? saved->origin->credit : 0;
}

void gk_load_origin_part(const gk_builder *builder, gk_saved_entity *saved, gk_load_stage stage) {
    gk_world *world = builder->world;
    const gk_saved_origin *origin = saved->origin;
    if (stage != GK_LOAD_OWN || !origin)
        return;
    gk_index entity = saved->handle.slot, body = gk_need_body(world, entity);
    gk_index life = gk_build_body_timer(builder, origin->life, entity, GK_TIMER_LIFE);
    /* An import finds an owner that did not come with it by name, and shares its owner's credit. */
    uint64_t owner_id = builder->new_id ? 0 : origin->owner;
    uint64_t credit = builder->new_id ? 0 : origin->credit;
    gk_index owner = builder->joins ? gk_roster_living(world, owner_id) : 0;
    if (builder->joins && !owner)
        owner = gk_find_by_digest(world, origin->owner_name);
    gk_body_record *record = gk_edit_body(world, body);
    record->owner = owner ? gk_entity_at(world, owner)->id : owner_id;
    record->credit =
        owner && !gk_roster_living(world, credit) ? gk_credit_id_of(world, owner) : credit;
    record->owner_name = origin->owner_name;
    record->life = life;
}

/* The body's part stops the timer, and frees the rest. */
void gk_clear_origin_part(const gk_builder *builder, gk_index entity, gk_saved_entity *saved) {
    (void)builder, (void)entity, (void)saved;
}

void gk_reload_origin_part(gk_world *world, gk_reload *reload, gk_index entity,
                           gk_reload_stage stage) {
    (void)world, (void)reload, (void)entity, (void)stage;
}
