/* An entity's position, glide, facing, radius and team. */
#include "gameplay/body_traits.h"
#include "gameplay/motion.h"
#include "save/part.h"
#include "save/points.h"
#include "save/teams.h"

typedef struct gk_saved_body {
    struct gk_saved_body *next;
    unsigned flags;
    gk_point from, to, facing;
    bool has_turned;
    gk_saved_timer *timer;
    gk_name team, radius_attribute;
    double radius;
} gk_saved_body;

/* One that is an attribute's value is written too, so that a load finds the right entities before
 * it has settled. */
static void encode_radius(const gk_entity_encoder *encoder, const gk_body_record *record) {
    gk_name name = record->radius_attribute;
    if (name ? !gk_sees_attribute(encoder->viewer, encoder->entity, name) : !record->own_radius)
        return;
    size_t mark = gk_open_section(encoder->out, GK_SECTION_RADIUS);
    gk_put_value(encoder->out, gk_number(record->radius));
    gk_encode_name(encoder->base, record->own_radius ? name : 0);
    gk_close_section(encoder->out, mark);
}

void gk_encode_body_part(const gk_entity_encoder *encoder) {
    gk_world *world = encoder->world;
    gk_index body = gk_entity_at(world, encoder->entity)->body;
    const gk_body_record *record = gk_body_at(world, body);
    unsigned flags = gk_flag_if(record->has_position, GK_SAVED_POSITION) |
                     gk_flag_if(record->own_team, GK_SAVED_OWN_TEAM) |
                     gk_flag_if(record->own_radius, GK_SAVED_OWN_RADIUS) |
                     gk_flag_if(record->is_bare, GK_SAVED_BARE);
    if (!flags && !record->has_turned && !record->radius_attribute)
        return;
    bool glides = record->glide && (!encoder->base->permanent_only || record->missile);
    size_t mark = gk_open_section(encoder->out, GK_SECTION_BODY);
    gk_put_uint(encoder->out, flags);
    /* The hash takes the position apart, so that a move costs it little. */
    if (record->has_position && !encoder->base->for_hash)
        gk_encode_coordinates(encoder->out,
                              glides ? record->from
                                     : gk_position_at(world, body, world->store.totals.now));
    if (glides) {
        gk_encode_point(encoder->out, GK_SECTION_GLIDE, record->to);
        gk_encode_timer(encoder, GK_SECTION_TIMER, record->glide);
    }
    if (record->has_turned)
        gk_encode_point(encoder->out, GK_SECTION_FACING, record->facing);
    if (record->own_team)
        gk_encode_text(encoder->base, GK_SECTION_TEAM, gk_text_of(world, record->team));
    encode_radius(encoder, record);
    gk_close_section(encoder->out, mark);
}

static void decode_body_section(gk_decoder *decoder, unsigned tag, gk_byte_reader *in,
                                gk_saved_body *saved) {
    if (tag == GK_SECTION_GLIDE) {
        saved->to = gk_decode_coordinates(in);
    } else if (tag == GK_SECTION_TIMER) {
        saved->timer = gk_decode_timer(decoder, in, 1);
    } else if (tag == GK_SECTION_FACING) {
        saved->facing = gk_decode_coordinates(in);
        saved->has_turned = true;
        gk_expect(in, fabs(gk_dot(saved->facing, saved->facing) - 1) < GK_TOUCHING,
                  "a facing's length is not 1");
    } else if (tag == GK_SECTION_TEAM) {
        saved->team = gk_decode_team(decoder, in);
    } else if (tag == GK_SECTION_RADIUS) {
        saved->radius = gk_decode_coordinate(in);
        saved->radius_attribute = gk_decode_definition(decoder, in, GK_KIND_ATTRIBUTE, false);
        gk_expect(in, saved->radius >= 0, "a radius is negative");
    } else {
        gk_skip_section(in, tag);
    }
}

gk_saved_body *gk_decode_body_part(gk_decoder *decoder, gk_byte_reader *in) {
    gk_saved_body *saved = GK_DECODED(decoder, gk_saved_body, 1);
    saved->flags = (unsigned)gk_scan_uint(in, 2 * GK_SAVED_BARE - 1);
    if (saved->flags & GK_SAVED_POSITION)
        saved->from = gk_decode_coordinates(in);
    gk_byte_reader section;
    for (unsigned tag; (tag = gk_scan_section(in, &section)) != 0;)
        decode_body_section(decoder, tag, &section, saved);
    gk_expect(in, !saved->timer || saved->flags & GK_SAVED_POSITION, "a glide has no start");
    return saved;
}

static void build_body(const gk_builder *builder, gk_index entity, const gk_saved_body *saved) {
    gk_world *world = builder->world;
    gk_index body = gk_need_body(world, entity);
    gk_body_record *record = gk_edit_body(world, body);
    record->own_team = (saved->flags & GK_SAVED_OWN_TEAM) != 0;
    record->own_radius = (saved->flags & GK_SAVED_OWN_RADIUS) != 0;
    record->is_bare = (saved->flags & GK_SAVED_BARE) != 0;
    record->team = record->own_team ? saved->team : 0;
    record->radius = saved->radius;
    record->radius_attribute = record->own_radius ? saved->radius_attribute : 0;
    record->has_turned = saved->has_turned;
    record->facing = saved->facing;
    if (saved->flags & GK_SAVED_POSITION)
        gk_put_entity(world, entity, saved->from, NULL);
    if (!saved->timer)
        return;
    gk_edit_body(world, body)->to = saved->to;
    gk_list_glide(world, body, gk_build_body_timer(builder, saved->timer, entity, GK_TIMER_GLIDE));
}

void gk_load_body_part(const gk_builder *builder, gk_saved_entity *saved, gk_load_stage stage) {
    if (stage != GK_LOAD_OWN)
        return;
    if (saved->body)
        build_body(builder, saved->handle.slot, saved->body);
    gk_inherit_body_traits(builder->world, saved->handle.slot);
}

void gk_clear_body_part(const gk_builder *builder, gk_index entity, gk_saved_entity *saved) {
    gk_index body = gk_entity_at(builder->world, entity)->body;
    gk_halt_entity(builder->world, entity);
    if (!saved || !body)
        return;
    gk_record_free(builder->world, GK_BODIES, body);
    gk_edit_entity(builder->world, entity)->body = 0;
}

void gk_reload_body_part(gk_world *world, gk_reload *reload, gk_index entity,
                         gk_reload_stage stage) {
    gk_index body = gk_entity_at(world, entity)->body;
    (void)reload;
    if (stage == GK_RELOAD_VALUES)
        gk_inherit_body_traits(world, entity);
    if (stage != GK_RELOAD_NAMES || !body)
        return;
    gk_body_record *record = gk_edit_body(world, body);
    record->radius_attribute =
        gk_current_name(&world->program, GK_KIND_ATTRIBUTE, record->radius_attribute);
    /* What an archetype gave stays when the archetype goes. */
    if (!gk_current_name(&world->program, GK_KIND_ARCHETYPE,
                         gk_entity_at(world, entity)->archetype)) {
        record->own_team |= record->team != 0;
        record->own_radius |= record->radius != 0 || record->radius_attribute;
    }
}
