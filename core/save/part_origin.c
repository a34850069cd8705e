/* Who summoned or launched an entity, and how long a summon has left. */
#include "save/part.h"
#include "state/birth.h"
#include "state/entity_list.h"
#include "values/credit.h"
#include "values/source.h"

typedef struct gk_saved_origin {
    struct gk_saved_origin *next;
    uint64_t owner, credit, owner_name, credit_name, birth;
    gk_params lent;
    gk_saved_timer *life;
} gk_saved_origin;

static gk_params seen_lent_values(const gk_entity_encoder *encoder, gk_blob lent) {
    gk_params all = gk_params_list(encoder->world, lent);
    if (!encoder->viewer)
        return all;
    gk_param *items = GK_SCRATCH(encoder->world, gk_param, all.count);
    gk_params seen = {items, 0};
    for (size_t i = 0; i < all.count && gk_sees_workings(encoder->viewer, encoder->entity); i++)
        if (gk_sees_attribute(encoder->viewer, encoder->entity,
                              gk_attribute_kept_as(encoder->world, all.items[i].key)))
            items[seen.count++] = all.items[i];
    return seen;
}

void gk_encode_origin_part(const gk_entity_encoder *encoder) {
    const gk_body_record *body = gk_body_of(encoder->world, encoder->entity);
    uint64_t digest = gk_entity_at(encoder->world, encoder->entity)->name_digest;
    uint64_t birth = !encoder->viewer && gk_is_birth_digest(digest) ? digest : 0;
    if (!birth && !body->owner && !body->credit && !body->owner_name && !body->credit_name &&
        !body->life && !body->lent.size)
        return;
    uint64_t owner = gk_party_to_write(encoder, body->owner);
    uint64_t credit = gk_party_to_write(encoder, body->credit);
    uint64_t name = encoder->viewer ? 0 : body->owner_name;
    uint64_t credit_name = encoder->viewer ? 0 : body->credit_name;
    gk_params lent = seen_lent_values(encoder, body->lent);
    if (!birth && !owner && !credit && !name && !credit_name && !body->life && !lent.count)
        return;
    size_t mark = gk_open_section(encoder->out, GK_SECTION_ORIGIN);
    gk_put_uint(encoder->out, owner);
    gk_put_uint(encoder->out, credit);
    gk_encode_source_name(encoder, 0, name);
    if (credit_name != name) {
        size_t inner = gk_open_section(encoder->out, GK_SECTION_CREDIT_NAME);
        gk_put_word(encoder->out, credit_name);
        gk_close_section(encoder->out, inner);
    }
    if (birth) {
        size_t inner = gk_open_section(encoder->out, GK_SECTION_BIRTH);
        gk_put_word(encoder->out, birth);
        gk_close_section(encoder->out, inner);
    }
    gk_encode_timer(encoder, GK_SECTION_TIMER, body->life);
    gk_encode_params(encoder->base, GK_SECTION_CAPTURES, lent);
    gk_close_section(encoder->out, mark);
}

gk_saved_origin *gk_decode_origin_part(gk_decoder *decoder, gk_byte_reader *in) {
    gk_saved_origin *saved = GK_DECODED(decoder, gk_saved_origin, 1);
    saved->owner = gk_decode_id(decoder, in);
    saved->credit = gk_decode_id(decoder, in);
    gk_byte_reader body;
    for (unsigned tag; (tag = gk_scan_section(in, &body)) != 0;) {
        if (tag == GK_SECTION_SOURCE_NAME)
            saved->credit_name = saved->owner_name = gk_scan_word(&body);
        else if (tag == GK_SECTION_CREDIT_NAME)
            saved->credit_name = gk_scan_word(&body);
        else if (tag == GK_SECTION_BIRTH)
            saved->birth = gk_scan_word(&body);
        else if (tag == GK_SECTION_CAPTURES)
            saved->lent = gk_decode_params(decoder, &body);
        else if (tag == GK_SECTION_TIMER)
            saved->life = gk_decode_timer(decoder, &body, 0);
        else
            gk_skip_section(in, tag);
    }
    gk_expect(in, !saved->birth || gk_is_birth_digest(saved->birth),
              "a summon's birth has the digest of a name");
    for (size_t i = 0; i < saved->lent.count; i++)
        gk_expect(in, saved->lent.items[i].value.type != GK_TYPE_TABLE, "a summon borrows a table");
    return saved;
}

uint64_t gk_saved_credit(const gk_saved_entity *saved) {
    return saved->origin ? saved->origin->credit : 0;
}

/* A copy of one that is here already, or one that arrives without its name, is a new summon. */
static void load_birth(const gk_builder *builder, const gk_saved_entity *saved) {
    gk_world *world = builder->world;
    uint64_t birth = saved->origin->birth;
    if (birth && !saved->name && !gk_find_by_digest(world, birth))
        gk_give_digest(world, saved->handle.slot, birth);
    else if (builder->joins && !saved->missile)
        gk_give_birth_digest(world, saved->handle.slot);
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
    gk_index top = owner;
    if (builder->joins && !owner)
        top = gk_find_by_digest(world, origin->credit_name);
    bool takes_top = top && !gk_roster_living(world, credit);
    gk_blob lent = gk_current_kept_values(world, origin->lent);
    gk_body_record *record = gk_edit_body(world, body);
    record->owner = owner ? gk_entity_at(world, owner)->id : owner_id;
    record->credit_name = takes_top ? gk_credit_name_of(world, top) : origin->credit_name;
    record->credit = takes_top ? gk_credit_id_of(world, top) : credit;
    record->lent = lent;
    record->owner_name = owner ? gk_entity_at(world, owner)->name_digest : origin->owner_name;
    record->life = life;
    load_birth(builder, saved);
}

/* The body's part stops the timer, and frees the rest. */
void gk_clear_origin_part(const gk_builder *builder, gk_index entity, gk_saved_entity *saved) {
    if (saved)
        gk_blob_free(builder->world, gk_body_of(builder->world, entity)->lent);
}

void gk_reload_origin_part(gk_world *world, gk_reload *reload, gk_index entity,
                           gk_reload_stage stage) {
    gk_blob old = gk_body_of(world, entity)->lent;
    (void)reload;
    if (stage != GK_RELOAD_NAMES || !old.size)
        return;
    gk_blob fresh = gk_current_kept_values(world, gk_params_list(world, old));
    gk_blob_free(world, old);
    gk_edit_body(world, gk_entity_at(world, entity)->body)->lent = fresh;
}
