/* The shots that are on their way to an entity. */
#include "gameplay/shot.h"
#include "save/part.h"
#include "values/credit.h"

typedef struct gk_saved_shot {
    struct gk_saved_shot *next;
    uint64_t serial, source;
    gk_lost_source lost;
    gk_apply_args args; /* but for the two parties */
    gk_saved_timer *timer;
} gk_saved_shot;

static void encode_shot(const gk_entity_encoder *encoder, gk_index shot) {
    gk_world *world = encoder->world;
    const gk_encoder *base = encoder->base;
    const gk_effect_record *record = gk_effect_at(world, shot);
    const gk_effect_extra *extra = gk_extra_of(world, shot);
    gk_index living = gk_living_entity(world, record->source);
    uint64_t source = gk_written_id(encoder, living);
    size_t mark = gk_open_section(encoder->out, GK_SECTION_SHOT);
    gk_put_uint(encoder->out, record->serial);
    gk_encode_name(base, record->name);
    gk_put_uint(encoder->out, source);
    gk_put_value(encoder->out, gk_number(record->level));
    gk_put_uint(encoder->out, record->stacks);
    gk_encode_timer(encoder, GK_SECTION_TIMER, record->expiry);
    if (extra->shot_duration != GK_OWN_DURATION)
        gk_encode_uint(base, GK_SECTION_DURATION,
                       extra->shot_duration == GK_NEVER ? 1 : (uint64_t)extra->shot_duration + 2);
    gk_encode_params(base, GK_SECTION_PARAMS, gk_params_list(world, extra->params));
    gk_params captures = gk_params_list(world, extra->captures);
    if (!source && base->exported)
        captures = gk_with_credit_left(world, shot, captures);
    gk_encode_params(base, GK_SECTION_CAPTURES, gk_seen_captures(encoder->viewer, shot, captures));
    gk_tags tags = {(const gk_name *)(const void *)gk_blob_text(world, extra->tags),
                    extra->tags.size / sizeof(gk_name)};
    gk_encode_tags(base, tags);
    gk_encode_text(base, GK_SECTION_KEY, gk_blob_text(world, extra->key));
    if (gk_ability_named(world, record->ability) &&
        gk_sees_ability(encoder->viewer, living, record->ability))
        gk_encode_text(base, GK_SECTION_ABILITY, gk_text_of(world, record->ability));
    if ((base->members ? !source : !living) && base->kind != GK_ENVELOPE_RECORD)
        gk_encode_uint(base, GK_SECTION_DESTROYED_SOURCE, record->source_id);
    gk_encode_source_name(encoder, source, record->source_name);
    gk_close_section(encoder->out, mark);
}

void gk_encode_shots_part(const gk_entity_encoder *encoder) {
    GK_EACH_SHOT (encoder->world, shot, encoder->entity)
        if (!encoder->base->permanent_only && gk_sees_shot(encoder->viewer, shot))
            encode_shot(encoder, shot);
}

static void decode_shot_section(gk_decoder *decoder, unsigned tag, gk_byte_reader *body,
                                gk_saved_shot *saved) {
    gk_apply_args *args = &saved->args;
    if (tag == GK_SECTION_TIMER) {
        saved->timer = gk_decode_timer(decoder, body, 0);
    } else if (tag == GK_SECTION_DURATION) {
        gk_ticks code = (gk_ticks)gk_scan_uint(body, GK_MAX_TICKS + 2);
        args->duration = code < 2 ? GK_NEVER : code - 2;
    } else if (tag == GK_SECTION_PARAMS) {
        args->params = gk_decode_params(decoder, body);
    } else if (tag == GK_SECTION_CAPTURES) {
        args->snapshots = gk_decode_params(decoder, body);
    } else if (tag == GK_SECTION_TAGS) {
        args->tags = gk_decode_tags(decoder, body);
    } else if (tag == GK_SECTION_KEY) {
        args->key = gk_decode_text(decoder, body);
    } else if (tag == GK_SECTION_ABILITY) {
        args->ability = gk_decode_definition(decoder, body, GK_KIND_ABILITY, false);
    } else if (tag == GK_SECTION_DESTROYED_SOURCE) {
        saved->lost.id = gk_decode_id(decoder, body);
    } else if (tag == GK_SECTION_SOURCE_NAME) {
        saved->lost.name = gk_scan_word(body);
    } else {
        gk_skip_section(body, tag);
    }
}

gk_saved_shot *gk_decode_shots_part(gk_decoder *decoder, gk_byte_reader *in) {
    gk_saved_shot *saved = GK_DECODED(decoder, gk_saved_shot, 1);
    saved->serial = gk_decode_serial(decoder, in, &decoder->last_serials.shots);
    saved->args.name = gk_decode_definition(decoder, in, GK_KIND_EFFECT, true);
    saved->source = gk_decode_id(decoder, in);
    saved->args.level = gk_decode_number(in);
    saved->args.stacks = (uint32_t)gk_scan_uint(in, GK_MAX_STACKS);
    saved->args.duration = GK_OWN_DURATION;
    gk_byte_reader body;
    for (unsigned tag; (tag = gk_scan_section(in, &body)) != 0;)
        decode_shot_section(decoder, tag, &body, saved);
    gk_expect(in, saved->timer && saved->args.stacks, "a shot has no timer or no stacks");
    gk_note_serial(decoder, saved->serial, NULL);
    return saved->args.name ? saved : NULL;
}

static void build_shot(const gk_builder *builder, gk_index entity, const gk_saved_shot *saved) {
    gk_world *world = builder->world;
    gk_apply_args args = saved->args;
    gk_lost_source lost = {builder->new_id ? 0 : saved->lost.id, saved->lost.name};
    args.target = entity;
    args.source = gk_built_source(builder, saved->source, lost.name);
    args.lost_source = args.source.stamp ? NULL : &lost;
    gk_index shot = gk_pending_effect_new(world, &args);
    gk_list_shot(world, shot, args.duration);
    gk_index timer =
        gk_build_timer(builder, saved->timer, entity, GK_TIMER_SHOT, shot, saved->serial);
    gk_effect_record *record = gk_edit_effect(world, shot);
    record->serial = gk_built_serial(builder, saved->serial);
    record->expiry = timer;
    (void)gk_migrate_captures(world, shot);
}

void gk_load_shots_part(const gk_builder *builder, gk_saved_entity *saved, gk_load_stage stage) {
    for (const gk_saved_shot *shot = saved->shots; shot && stage == GK_LOAD_LINKS;
         shot = shot->next)
        build_shot(builder, saved->handle.slot, shot);
}

void gk_clear_shots_part(const gk_builder *builder, gk_index entity, gk_saved_entity *saved) {
    (void)saved;
    GK_EACH_SHOT (builder->world, shot, entity)
        gk_drop_shot(builder->world, shot);
}

static void reload_shot(gk_world *world, gk_reload *reload, gk_index shot) {
    gk_name old = gk_effect_at(world, shot)->name;
    if (!gk_current_name(&world->program, GK_KIND_EFFECT, old)) {
        gk_reload_lose(reload, GK_KIND_EFFECT,
                       gk_program_find(&reload->other, GK_KIND_EFFECT, old));
        gk_drop_shot(world, shot);
        return;
    }
    gk_note_change(world, gk_effect_at(world, shot)->target);
    gk_rename_effect(world, shot);
    (void)gk_migrate_captures(world, shot);
}

void gk_reload_shots_part(gk_world *world, gk_reload *reload, gk_index entity,
                          gk_reload_stage stage) {
    if (stage == GK_RELOAD_NAMES)
        GK_EACH_SHOT (world, shot, entity)
            reload_shot(world, reload, shot);
}
