/* What a missile has besides its body, whose glide is its flight. */
#include "gameplay/flight.h"
#include "runtime/entity.h"
#include "save/part.h"

typedef struct gk_saved_cargo {
    struct gk_saved_cargo *next;
    gk_name effect;
    gk_params values;
} gk_saved_cargo;

typedef struct gk_saved_missile {
    struct gk_saved_missile *next;
    gk_missile_record plain; /* its record, with the members that are built as they were saved */
    gk_saved_timer *impact;
    gk_saved_cargo *cargo;
    size_t cargo_count;
    uint64_t *passed;
    size_t passed_count;
} gk_saved_missile;

enum {
    GK_SAVED_RANGE = 1,
    GK_SAVED_SWEPT = 2,
    GK_SAVED_HALTED = 4
};

static void encode_passed(const gk_entity_encoder *encoder, const uint64_t *ids, size_t count) {
    if (!count || encoder->base->kind == GK_ENVELOPE_RECORD)
        return;
    size_t mark = gk_open_section(encoder->out, GK_SECTION_PASSED);
    gk_put_uint(encoder->out, count);
    for (size_t i = 0; i < count; i++)
        gk_put_uint(encoder->out, ids[i]);
    gk_close_section(encoder->out, mark);
}

static void encode_cargo(const gk_entity_encoder *encoder, gk_index missile) {
    gk_world *world = encoder->world;
    const gk_missile_record *record = gk_missile_at(world, missile);
    for (size_t i = 0; i < gk_cargo_count(record); i++) {
        gk_cargo cargo = gk_cargo_at(world, missile, i);
        if (i && encoder->viewer &&
            gk_visibility_of(world, GK_KIND_EFFECT, cargo.effect) == GK_VISIBLE_TO_SERVER)
            continue;
        size_t mark = gk_open_section(encoder->out, GK_SECTION_CARGO);
        gk_encode_name(encoder->base, cargo.effect);
        gk_put_params(encoder->base,
                      gk_seen_cargo(encoder->viewer, gk_params_list(world, cargo.values)));
        gk_close_section(encoder->out, mark);
    }
    encode_passed(encoder, gk_passed_ids(world, record), record->passed.size / sizeof(uint64_t));
    if (record->ability &&
        (!encoder->viewer ||
         gk_visibility_of(world, GK_KIND_ABILITY, record->ability) != GK_VISIBLE_TO_SERVER))
        gk_encode_text(encoder->base, GK_SECTION_ABILITY, gk_text_of(world, record->ability));
}

void gk_encode_missile_part(const gk_entity_encoder *encoder) {
    gk_world *world = encoder->world;
    const gk_writer *out = encoder->out;
    gk_index missile = gk_missile_of(world, encoder->entity);
    if (!missile)
        return;
    const gk_missile_record *record = gk_missile_at(world, missile);
    /* Another world's motion steps fall elsewhere. */
    bool swept = record->has_swept || encoder->base->exported;
    size_t mark = gk_open_section(out, GK_SECTION_MISSILE);
    gk_encode_name(encoder->base, record->name);
    gk_put_uint(out, gk_flag_if(record->has_range, GK_SAVED_RANGE) |
                         gk_flag_if(swept, GK_SAVED_SWEPT) |
                         gk_flag_if(record->halted, GK_SAVED_HALTED));
    uint64_t target = gk_party_to_write(encoder, record->target);
    gk_put_uint(out, target);
    gk_put_uint(out, record->pierce);
    gk_put_value(out, gk_number(record->speed));
    gk_put_value(out, gk_number(record->aim.x));
    gk_put_value(out, gk_number(record->aim.y));
    gk_put_value(out, gk_number(record->aim.z));
    if (swept)
        gk_put_value(out, gk_number(gk_swept_so_far(world, missile)));
    gk_encode_timer(encoder, GK_SECTION_TIMER, record->impact);
    if (gk_sees_cargo(encoder->viewer, encoder->entity))
        encode_cargo(encoder, missile);
    else /* so that it does not turn back for one that it has hit */
        encode_passed(encoder, &target, gk_has_passed(world, record, target));
    gk_close_section(out, mark);
}

static gk_saved_cargo *decode_cargo(gk_decoder *decoder, gk_byte_reader *in, bool is_first) {
    gk_saved_cargo *cargo = GK_DECODED(decoder, gk_saved_cargo, 1);
    cargo->effect = gk_decode_definition(decoder, in, GK_KIND_EFFECT, false);
    cargo->values = gk_decode_params(decoder, in);
    for (size_t i = 0; i < cargo->values.count; i++)
        gk_expect(in, cargo->values.items[i].value.type != GK_TYPE_TABLE,
                  "a missile carries a table");
    gk_expect(in, !is_first || !cargo->effect, "a missile's cargo is out of order");
    return is_first || cargo->effect ? cargo : NULL;
}

static void decode_passed(gk_decoder *decoder, gk_byte_reader *in, gk_saved_missile *saved) {
    saved->passed_count = (size_t)gk_scan_uint(in, (uint64_t)(in->end - in->at));
    saved->passed = GK_DECODED(decoder, uint64_t, saved->passed_count);
    for (size_t i = 0; i < saved->passed_count; i++) {
        saved->passed[i] = gk_decode_id(decoder, in);
        gk_expect(in, saved->passed[i] > (i ? saved->passed[i - 1] : 0),
                  "a missile's hits are out of order");
    }
}

static void decode_missile_sections(gk_decoder *decoder, gk_byte_reader *in,
                                    gk_saved_missile *saved) {
    gk_saved_cargo **end = &saved->cargo;
    gk_byte_reader body;
    for (unsigned tag; (tag = gk_scan_section(in, &body)) != 0;) {
        if (tag == GK_SECTION_TIMER) {
            saved->impact = gk_decode_timer(decoder, &body, 0);
        } else if (tag == GK_SECTION_CARGO) {
            GK_APPEND(end, decode_cargo(decoder, &body, !saved->cargo));
            saved->cargo_count++;
        } else if (tag == GK_SECTION_PASSED) {
            decode_passed(decoder, &body, saved);
        } else if (tag == GK_SECTION_ABILITY) {
            saved->plain.ability = gk_decode_definition(decoder, &body, GK_KIND_ABILITY, false);
        } else {
            gk_skip_section(in, tag);
        }
    }
}

gk_saved_missile *gk_decode_missile_part(gk_decoder *decoder, gk_byte_reader *in) {
    gk_saved_missile *saved = GK_DECODED(decoder, gk_saved_missile, 1);
    gk_missile_record *plain = &saved->plain;
    plain->name = gk_decode_definition(decoder, in, GK_KIND_MISSILE, true);
    unsigned flags = (unsigned)gk_scan_uint(in, 2 * GK_SAVED_HALTED - 1);
    plain->has_range = (flags & GK_SAVED_RANGE) != 0;
    plain->has_swept = (flags & GK_SAVED_SWEPT) != 0;
    plain->halted = (flags & GK_SAVED_HALTED) != 0;
    plain->target = gk_decode_id(decoder, in);
    plain->pierce = (uint32_t)gk_scan_uint(in, GK_PIERCES_ALL);
    plain->speed = gk_decode_number(in);
    plain->aim.x = gk_decode_number(in);
    plain->aim.y = gk_decode_number(in);
    plain->aim.z = gk_decode_number(in);
    plain->swept = plain->has_swept ? gk_decode_number(in) : 0;
    decode_missile_sections(decoder, in, saved);
    gk_expect(in,
              plain->speed > 0 && plain->swept >= 0 && plain->swept <= (double)GK_END_OF_TIME &&
                  (!plain->halted || saved->impact),
              "a missile's flight is unsound");
    if (plain->name)
        decoder->last_entity->archetype = plain->name;
    return saved;
}

static void build_missile(const gk_builder *builder, gk_index entity,
                          const gk_saved_missile *saved) {
    gk_world *world = builder->world;
    gk_expect_built(builder, gk_body_of(world, entity)->glide && !saved->next,
                    "a missile is not in flight");
    gk_index missile = gk_missile_new(world, entity, saved->plain.name);
    gk_missile_record plain = saved->plain;
    plain.body = gk_entity_at(world, entity)->body;
    plain.target = builder->new_id ? 0 : plain.target;
    plain.impact = gk_build_body_timer(builder, saved->impact, entity, GK_TIMER_IMPACT);
    if (!builder->new_id)
        plain.passed = gk_blob_new(world, saved->passed, saved->passed_count * sizeof(uint64_t));
    *gk_edit_missile(world, missile) = plain;
    gk_cargo *items = GK_SCRATCH(world, gk_cargo, saved->cargo_count);
    size_t count = 0;
    for (const gk_saved_cargo *cargo = saved->cargo; cargo; cargo = cargo->next, count++) {
        items[count].effect = cargo->effect;
        items[count].values = gk_current_kept_values(world, cargo->values);
    }
    gk_replace_cargo(world, missile, items, count);
    gk_show_body(world, plain.body, NULL);
}

void gk_load_missile_part(const gk_builder *builder, gk_saved_entity *saved, gk_load_stage stage) {
    if (saved->missile && stage == GK_LOAD_OWN)
        build_missile(builder, saved->handle.slot, saved->missile);
    /* Its definition is gone. */
    if (saved->missile && stage == GK_LOAD_ENDINGS && !saved->missile->plain.name &&
        gk_living_entity(builder->world, saved->handle))
        gk_end_entity(builder->world, saved->handle.slot, GK_END_RELOAD);
}

void gk_clear_missile_part(const gk_builder *builder, gk_index entity, gk_saved_entity *saved) {
    gk_world *world = builder->world;
    gk_index missile = gk_missile_of(world, entity);
    if (!missile)
        return;
    gk_disarm_missile(world, missile);
    if (!saved)
        return;
    gk_missile_free(world, missile);
    gk_edit_body(world, gk_entity_at(world, entity)->body)->missile = 0;
}

void gk_reload_missile_part(gk_world *world, gk_reload *reload, gk_index entity,
                            gk_reload_stage stage) {
    gk_index missile = gk_missile_of(world, entity);
    (void)reload;
    if (!missile || stage != GK_RELOAD_NAMES)
        return;
    gk_missile_record *record = gk_edit_missile(world, missile);
    record->name = gk_current_name(&world->program, GK_KIND_MISSILE, record->name);
    record->ability = gk_current_name(&world->program, GK_KIND_ABILITY, record->ability);
    gk_edit_entity(world, entity)->archetype = record->name;
    gk_cargo *items = GK_SCRATCH(world, gk_cargo, gk_cargo_count(record));
    size_t count = 0;
    for (size_t i = 0; i < gk_cargo_count(record); i++) {
        gk_cargo old = gk_cargo_at(world, missile, i);
        items[count].effect = gk_current_name(&world->program, GK_KIND_EFFECT, old.effect);
        if (i && !items[count].effect)
            continue;
        items[count++].values = gk_current_kept_values(world, gk_params_list(world, old.values));
    }
    gk_replace_cargo(world, missile, items, count);
}
