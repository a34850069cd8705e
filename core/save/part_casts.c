/* An entity's running casts, with their journals. */
#include "gameplay/cast.h"
#include "save/part.h"
#include "save/points.h"
#include "save/tables.h"
#include "state/journal.h"
#include "state/packed.h"

static void encode_journal(const gk_entity_encoder *encoder, gk_blob journal) {
    if (journal.size == 0)
        return;
    size_t mark = gk_open_section(encoder->out, GK_SECTION_JOURNAL);
    const char *bytes = gk_arena_bytes(encoder->world, journal.offset);
    bool after_nil = false;
    for (size_t at = 0; at < journal.size;) {
        gk_value value;
        at += gk_unpack(bytes + at, &value);
        bool is_note = after_nil && value.type == GK_TYPE_STRING;
        after_nil = value.type == GK_TYPE_NIL;
        if (!is_note || !encoder->base->for_hash)
            gk_encode_data(encoder->base, value);
    }
    gk_close_section(encoder->out, mark);
}

static void encode_cast(const gk_entity_encoder *encoder, const gk_cast_record *cast) {
    gk_world *world = encoder->world;
    const gk_writer *out = encoder->out;
    const gk_viewer *viewer = encoder->viewer;
    if (encoder->base->kind == GK_ENVELOPE_RECORD ||
        !gk_sees_ability(viewer, cast->owner, cast->name))
        return;
    bool scripted = gk_sees_script(viewer, cast);
    size_t mark = gk_open_section(out, GK_SECTION_CAST);
    gk_put_uint(out, cast->serial);
    gk_encode_name(encoder->base, cast->name);
    gk_put_uint(out, gk_flag_if(cast->committed, GK_SAVED_COMMITTED) |
                         gk_flag_if(cast->unreplayable, GK_SAVED_UNREPLAYABLE) |
                         gk_flag_if(cast->follows_tag, GK_SAVED_FOLLOWS_TAG) |
                         gk_flag_if(cast->phase == GK_CAST_CASTING, GK_SAVED_CASTING) |
                         gk_flag_if(cast->is_free, GK_SAVED_FREE) |
                         gk_flag_if(scripted && cast->returned, GK_SAVED_RETURNED) |
                         gk_flag_if(scripted && cast->set_up, GK_SAVED_SET_UP));
    gk_put_uint(out, gk_seen_party(viewer, cast->owner, cast->source));
    gk_put_uint(out, gk_seen_party(viewer, cast->owner, cast->target));
    gk_put_value(out, gk_number(cast->level));
    gk_put_uint(out, cast->step);
    gk_encode_timer(encoder, GK_SECTION_TIMER, cast->timer);
    if (cast->has_point)
        gk_encode_point(out, GK_SECTION_POINT, cast->point);
    if (scripted && cast->awaited.size)
        gk_encode_wait(encoder, cast);
    gk_encode_params(encoder->base, GK_SECTION_PARAMS,
                     gk_seen_params(viewer, cast->owner, GK_KIND_ABILITY, cast->name,
                                    gk_params_list(world, cast->params)));
    if (scripted)
        encode_journal(encoder, cast->journal);
    gk_encode_uint(encoder->base, GK_SECTION_SCRIPT_PRIVACY,
                   gk_flag_if(scripted && cast->secret, GK_SAVED_SECRET) |
                       gk_flag_if(!scripted || cast->withheld, GK_SAVED_WITHHELD));
    if (scripted)
        gk_encode_params(encoder->base, GK_SECTION_KEPT_MODIFIERS,
                         gk_seen_kept(viewer, gk_params_list(world, cast->kept_modifiers)));
    gk_encode_holds(encoder, cast->holds);
    if (scripted && cast->first_level != cast->level) {
        size_t inner = gk_open_section(out, GK_SECTION_FIRST_LEVEL);
        gk_put_value(out, gk_number(cast->first_level));
        gk_close_section(out, inner);
    }
    gk_close_section(out, mark);
}

void gk_encode_casts_part(const gk_entity_encoder *encoder) {
    GK_EACH (encoder->world, GK_CASTS, cast, gk_entity_at(encoder->world, encoder->entity)->casts)
        encode_cast(encoder, gk_cast_at(encoder->world, cast));
}

static void decode_journal(gk_decoder *decoder, gk_byte_reader *in, gk_saved_cast *saved) {
    size_t length = 0;
    for (gk_byte_reader ahead = *in; gk_bytes_left(&ahead); (void)gk_scan_data(&ahead))
        length++;
    gk_value *values = GK_DECODED(decoder, gk_value, length);
    for (size_t i = 0; i < length; i++)
        gk_decode_data(decoder, in, &values[i]);
    if (decoder->ids)
        gk_renumber_journal(in->context, decoder->ids, decoder->serials, values, length);
    saved->journal = values;
    saved->journal_length = length;
}

gk_saved_cast *gk_decode_casts_part(gk_decoder *decoder, gk_byte_reader *in) {
    gk_saved_cast *saved = GK_DECODED(decoder, gk_saved_cast, 1);
    gk_cast_record *plain = &saved->plain;
    saved->serial = gk_decode_serial(decoder, in, &decoder->last_serials.casts);
    saved->name = gk_decode_definition(decoder, in, GK_KIND_ABILITY, true);
    saved->flags = (unsigned)gk_scan_uint(
        in, GK_SAVED_COMMITTED | GK_SAVED_UNREPLAYABLE | GK_SAVED_FOLLOWS_TAG | GK_SAVED_RETURNED |
                GK_SAVED_SET_UP | GK_SAVED_CASTING | GK_SAVED_FREE);
    plain->source = gk_decode_id(decoder, in);
    plain->target = gk_decode_id(decoder, in);
    plain->level = plain->first_level = gk_decode_number(in);
    plain->step = (uint32_t)gk_scan_uint(in, UINT32_MAX);
    gk_saved_hold **holds = &saved->holds;
    gk_saved_awaited **awaited = &saved->awaited;
    gk_byte_reader body;
    for (unsigned tag; (tag = gk_scan_section(in, &body)) != 0;) {
        plain->has_point |= tag == GK_SECTION_POINT;
        if (tag == GK_SECTION_POINT)
            plain->point = gk_decode_coordinates(&body);
        else if (tag == GK_SECTION_TIMER)
            saved->timer = gk_decode_timer(decoder, &body, 0);
        else if (tag == GK_SECTION_AWAITED_EVENT || tag == GK_SECTION_WHEN ||
                 tag == GK_SECTION_AWAITED)
            GK_APPEND(awaited, gk_decode_awaited(decoder, tag, &body));
        else if (tag == GK_SECTION_PARAMS)
            saved->params = gk_decode_params(decoder, &body);
        else if (tag == GK_SECTION_SCRIPT_PRIVACY)
            saved->privacy = (unsigned)gk_scan_uint(&body, GK_SAVED_SECRET | GK_SAVED_WITHHELD);
        else if (tag == GK_SECTION_FIRST_LEVEL)
            plain->first_level = gk_decode_number(&body);
        else if (tag == GK_SECTION_KEPT_MODIFIERS)
            saved->kept_modifiers = gk_decode_params(decoder, &body);
        else if (tag == GK_SECTION_JOURNAL)
            decode_journal(decoder, &body, saved);
        else if (tag == GK_SECTION_HOLD)
            GK_APPEND(holds, gk_decode_hold(decoder, &body));
        else
            gk_skip_section(in, tag);
    }
    gk_expect(in, !(saved->flags & GK_SAVED_CASTING && saved->awaited), "a cast has two waits");
    gk_expect(in, decoder->image->partial || !(saved->privacy & GK_SAVED_WITHHELD),
              "a cast is withheld from a whole world");
    gk_note_serial(decoder, saved->serial, NULL);
    if (!saved->name)
        gk_release_saved_holds(decoder, saved->holds);
    return saved->name ? saved : NULL;
}

static void build_cast(const gk_builder *builder, gk_index entity, gk_saved_cast *saved) {
    gk_world *world = builder->world;
    if (saved->handle.slot)
        gk_cast_free(world, saved->handle.slot);
    gk_index cast = gk_record_new(world, GK_CASTS);
    gk_cast_record *record = GK_RAW(world, gk_cast_record, GK_CASTS, cast);
    *record = saved->plain;
    record->stamp = saved->handle.stamp ? saved->handle.stamp : gk_next_stamp(world);
    record->name = saved->name;
    record->owner = entity;
    record->phase = saved->flags & GK_SAVED_CASTING ? GK_CAST_CASTING : GK_CAST_WAITS;
    record->is_free = saved->flags & GK_SAVED_FREE;
    record->awaited = gk_build_wait(builder, saved->awaited);
    record->committed = saved->flags & GK_SAVED_COMMITTED;
    record->follows_tag = saved->flags & GK_SAVED_FOLLOWS_TAG;
    record->returned = saved->flags & GK_SAVED_RETURNED;
    record->set_up = saved->flags & GK_SAVED_SET_UP;
    record->serial = saved->serial;
    record->params = gk_params_new(world, saved->params);
    record->kept_modifiers = gk_params_new(world, saved->kept_modifiers);
    record->timer =
        gk_build_timer(builder, saved->timer, entity, GK_TIMER_WAIT, cast, saved->serial);
    saved->handle = gk_cast_handle(world, cast);
    gk_list_insert(world, GK_CASTS, GK_EDIT_LIST(world, entity, casts), cast, 0);
    if (saved->flags & GK_SAVED_UNREPLAYABLE)
        gk_journal_reset(world, cast, true);
    else if (saved->journal_length)
        gk_journal_add(world, cast, saved->journal, saved->journal_length);
    record = gk_edit_cast(world, cast);
    record->secret = saved->privacy & GK_SAVED_SECRET;
    record->withheld = saved->privacy & GK_SAVED_WITHHELD;
    gk_cast_attach(world, cast);
}

void gk_load_casts_part(const gk_builder *builder, gk_saved_entity *saved, gk_load_stage stage) {
    gk_world *world = builder->world;
    for (gk_saved_cast *cast = saved->casts; cast; cast = cast->next) {
        if (stage == GK_LOAD_CONTENTS) {
            build_cast(builder, saved->handle.slot, cast);
        } else if (stage == GK_LOAD_LINKS) {
            gk_index holds = gk_build_holds(builder, cast->holds, cast->handle.slot, 0);
            gk_edit_cast(world, cast->handle.slot)->holds = holds;
        }
    }
    if (stage == GK_LOAD_ENDINGS)
        GK_EACH_REMOVING (world, GK_CASTS, cast, gk_entity_at(world, saved->handle.slot)->casts)
            if (!gk_rule_of_cast(world, cast)->activate.fn &&
                gk_cast_at(world, cast)->phase != GK_CAST_CASTING)
                gk_end_cast(world, cast, GK_END_RELOAD);
}

/* One that the packet has too keeps its handle, and is freed by build_cast. */
void gk_clear_casts_part(const gk_builder *builder, gk_index entity, gk_saved_entity *saved) {
    gk_world *world = builder->world;
    gk_saved_cast *same = saved ? saved->casts : NULL;
    GK_EACH_REMOVING (world, GK_CASTS, cast, gk_entity_at(world, entity)->casts) {
        uint64_t serial = gk_cast_at(world, cast)->serial;
        while (same && same->serial < serial)
            same = same->next;
        gk_clear_holds(world, &gk_edit_cast(world, cast)->holds);
        gk_end_cast(world, cast, GK_END_CANCELLED);
        if (same && same->serial == serial && serial <= builder->server_serial &&
            same->name == gk_cast_at(world, cast)->name) {
            same->handle = gk_cast_handle(world, cast);
            world->used.ended--;
        }
    }
}

static void rename_cast(gk_world *world, gk_index cast) {
    gk_cast_record *record = gk_edit_cast(world, cast);
    record->name = gk_current_name(&world->program, GK_KIND_ABILITY, record->name);
    gk_reload_wait(world, record);
}

void gk_reload_casts_part(gk_world *world, gk_reload *reload, gk_index entity,
                          gk_reload_stage stage) {
    (void)reload;
    GK_EACH (world, GK_CASTS, cast, gk_entity_at(world, entity)->casts)
        (stage == GK_RELOAD_NAMES ? rename_cast : gk_cast_attach)(world, cast);
}
