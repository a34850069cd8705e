/* An entity's own fields, and the walks over its parts. Whatever can be worked out again from the
 * rest is left out. */
#include "save/part.h"
#include "save/tables.h"
#include "state/entity_list.h"

static void encode_time(gk_entity_encoder *encoder) {
    const gk_entity_record *record = gk_entity_at(encoder->world, encoder->entity);
    gk_ticks anchor = gk_encode_clock(encoder, &record->clock);
    if (record->time_scale != record->clock.scale) {
        size_t mark = gk_open_section(encoder->out, GK_SECTION_TIME_SCALE);
        gk_put_uint(encoder->out, (uint64_t)record->time_scale);
        gk_close_section(encoder->out, mark);
    }
    /* Over the clock that was written. An export's time starts at 0, so there it is all lead. */
    if (encoder->base->exported)
        anchor -= encoder->world->store.totals.now;
    uint64_t lead = (uint64_t)record->lead +
                    (uint64_t)gk_clock_now(encoder->world, encoder->entity) - encoder->run -
                    (uint64_t)anchor;
    if (lead) {
        size_t mark = gk_open_section(encoder->out, GK_SECTION_LEAD);
        gk_put_int(encoder->out, (int64_t)lead);
        gk_close_section(encoder->out, mark);
    }
}

/* The first level that a mirror lacks, or will lack. An exported entity is only what is there. */
static void encode_withheld(const gk_entity_encoder *encoder) {
    unsigned level = gk_entity_at(encoder->world, encoder->entity)->withheld;
    if (encoder->viewer && level != GK_VISIBLE_TO_OWNER)
        level = (unsigned)gk_clearance(encoder->viewer, encoder->entity) + 1;
    if (!encoder->base->exported)
        gk_encode_uint(encoder->base, GK_SECTION_WITHHELD, level);
}

#define ENCODE_PART(part, item, section, number) gk_encode_##part##_part(&encoder);

void gk_encode_entity(const gk_encoder *base, gk_index entity) {
    gk_world *world = base->world;
    gk_entity_encoder encoder = {base, &base->out, world, base->viewer, entity, 0};
    const gk_entity_record *record = gk_entity_at(world, entity);
    gk_put_uint(encoder.out, record->id);
    gk_encode_name(base, record->archetype);
    gk_put_text(encoder.out, gk_blob_text(world, record->name));
    gk_put_value(encoder.out, gk_number(record->level));
    encode_time(&encoder);
    encode_withheld(&encoder);
    GK_ENTITY_PARTS(ENCODE_PART)
    gk_scratch_reset(&world->scratch);
}

#define START_LIST(part, item, section, number) void *part##_end = (void *)&saved->part;
#define DECODE_PART(part, item, section, number)                                                   \
    case (section):                                                                                \
        part##_end = append_saved(part##_end, gk_decode_##part##_part(decoder, &body));            \
        break;

/* An item starts with its `next`, so it is the list's new end. */
static void *append_saved(void *end, void *item) {
    memcpy(end, (const void *)&item, sizeof item);
    return item ? item : end;
}

static void decode_entity_sections(gk_decoder *decoder, gk_byte_reader *in,
                                   gk_saved_entity *saved) {
    GK_ENTITY_PARTS(START_LIST)
    GK_ZERO(decoder->last_serials);
    gk_byte_reader body;
    for (unsigned tag; (tag = gk_scan_section(in, &body)) != 0;) {
        switch (tag) {
            GK_ENTITY_PARTS(DECODE_PART)
        case GK_SECTION_WITHHELD:
            saved->withheld = (uint8_t)gk_scan_uint(&body, GK_VISIBLE_TO_SERVER);
            break;
        case GK_SECTION_TIME_SCALE:
            saved->time_scale =
                (int64_t)gk_scan_uint(&body, (uint64_t)GK_MAX_TIME_SCALE * GK_SCALE_ONE);
            break;
        case GK_SECTION_LEAD:
            saved->lead = gk_scan_int(&body, INT64_MIN, INT64_MAX);
            break;
        case GK_SECTION_TABLE:
            gk_decode_table(decoder, &body);
            break;
        default:
            gk_skip_section(in, tag);
        }
    }
}

void gk_decode_entity(gk_decoder *decoder, gk_byte_reader *in) {
    gk_saved_entity *saved = GK_DECODED(decoder, gk_saved_entity, 1), *last = decoder->last_entity;
    saved->id = gk_decode_id(decoder, in);
    gk_expect(in, saved->id > (last ? last->id : 0), "its entities are out of order");
    *(last ? &last->next : &decoder->image->entities) = saved;
    decoder->last_entity = saved;
    saved->archetype = gk_decode_lasting_name(decoder, in, GK_KIND_ARCHETYPE, false);
    saved->name = gk_decode_text(decoder, in);
    saved->level = gk_decode_number(in);
    saved->clock = gk_decode_clock(decoder, in);
    saved->time_scale = saved->clock.scale;
    decode_entity_sections(decoder, in, saved);
    gk_drop_merged_attributes(decoder, saved);
}

static void build_entity(const gk_builder *builder, gk_saved_entity *saved) {
    gk_world *world = builder->world;
    if (saved->name && gk_find_by_name(world, saved->name)) {
        gk_expect_built(builder, builder->joins, "two entities have one name");
        GK_RAISE(world, GK_ERROR_DATA, "the entity name \"%s\" is already in use", saved->name);
    }
    gk_index entity = gk_living_entity(world, saved->handle);
    size_t dirty = world->used.dirty, deferred_checks = world->used.deferred_checks;
    if (entity) {
        gk_roster_rename(world, entity, saved->name);
    } else {
        if (saved->handle.slot)
            gk_record_free(world, GK_ENTITIES, saved->handle.slot);
        entity = gk_list_entity(world, builder->new_id ? builder->new_id : saved->id,
                                saved->archetype, saved->name);
    }
    /* Those who were here before an import hear of it afterwards, and not in silence. */
    world->used.dirty = dirty;
    world->used.deferred_checks = deferred_checks;
    gk_entity_record *record = gk_edit_entity(world, entity);
    saved->is_new = saved->handle.stamp == 0;
    if (!saved->is_new)
        record->stamp = saved->handle.stamp;
    record->level = saved->level;
    record->withheld = builder->joins ? 0 : saved->withheld;
    record->clock = gk_built_clock(builder, saved->clock);
    record->time_scale = saved->time_scale;
    record->lead = saved->lead > -GK_END_OF_TIME ? saved->lead : -GK_END_OF_TIME;
    record->lead -= builder->joins ? builder->origin : 0;
    saved->handle = gk_entity_handle(world, entity);
}

#define CLEAR_PART(part, item, section, number) gk_clear_##part##_part,

void gk_clear_parts(const gk_builder *builder, gk_index entity, gk_saved_entity *saved) {
    static void (*const clear[])(const gk_builder *, gk_index,
                                 gk_saved_entity *) = {GK_ENTITY_PARTS(CLEAR_PART)};
    for (size_t i = GK_COUNT_OF(clear); i-- > 0;)
        clear[i](builder, entity, saved);
}

#define LOAD_PART(part, item, section, number) gk_load_##part##_part(builder, saved, stage);

static void load_parts_of(const gk_builder *builder, gk_saved_entity *saved, gk_load_stage stage) {
    builder->image->being_built = saved;
    GK_ENTITY_PARTS(LOAD_PART)
}

void gk_load_parts(const gk_builder *builder, gk_load_stage stage) {
    for (gk_saved_entity *saved = builder->image->entities; saved; saved = saved->next)
        load_parts_of(builder, saved, stage);
}

void gk_build(const gk_builder *builder) {
    gk_saved_entity *first = builder->image->entities;
    gk_build_tables(builder->world, builder->image);
    if (!builder->joins && !builder->keeps_world_params) {
        gk_world *world = builder->world;
        GK_KEEP(world, totals.params);
        gk_note_change(world, 0);
        gk_blob_free(world, world->store.totals.params);
        world->store.totals.params = gk_params_new(world, builder->image->params);
        gk_replace_relations(world, builder->image->relations.items,
                             builder->image->relations.count);
    }
    for (gk_saved_entity *entity = first; entity; entity = entity->next) {
        build_entity(builder, entity);
        load_parts_of(builder, entity, GK_LOAD_OWN);
    }
    gk_load_parts(builder, GK_LOAD_CONTENTS);
    gk_load_parts(builder, GK_LOAD_LINKS);
}

#define RELOAD_PART(part, item, section, number)                                                   \
    gk_reload_##part##_part(world, reload, entity, (gk_reload_stage)stage);

void gk_reload_parts(gk_world *world, gk_reload *reload, gk_index entity) {
    for (int stage = GK_RELOAD_NAMES; stage <= GK_RELOAD_VALUES; stage++) {
        GK_ENTITY_PARTS(RELOAD_PART)
    }
}
