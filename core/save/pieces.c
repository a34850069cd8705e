/* What the sections of several parts have in common: ids, serials, timers and amounts. */
#include "save/ledger_reads.h"
#include "state/entity_list.h"
#include "values/ability_modifier.h"
#include "values/ledger_read.h"
#include "values/modifier.h"

uint64_t gk_written_id(const gk_entity_encoder *encoder, gk_index entity) {
    uint64_t id = gk_entity_at(encoder->world, entity)->id;
    if (encoder->base->reader)
        return gk_id_in_view(encoder->base->reader, id);
    return gk_is_written(encoder->base, id) ? id : 0;
}

uint64_t gk_party_to_write(const gk_entity_encoder *encoder, uint64_t id) {
    if (encoder->base->kind == GK_ENVELOPE_RECORD)
        return 0;
    /* What a feed remembers of one that is gone must not decide. */
    bool hidden = encoder->viewer && !gk_seen_party(encoder->viewer, encoder->entity, id) &&
                  !gk_sees_cargo(encoder->viewer, encoder->entity);
    return hidden && gk_roster_living(encoder->world, id) ? 0 : id;
}

void gk_encode_source_name(const gk_entity_encoder *encoder, uint64_t source, uint64_t digest) {
    if (source || !digest || encoder->viewer)
        return;
    size_t mark = gk_open_section(encoder->out, GK_SECTION_SOURCE_NAME);
    gk_put_word(encoder->out, digest);
    gk_close_section(encoder->out, mark);
}

uint64_t gk_decode_id(gk_decoder *decoder, gk_byte_reader *in) {
    return gk_renumber(in->context, decoder->ids, gk_scan_uint(in, decoder->image->last_id));
}

uint64_t gk_decode_any_serial(gk_decoder *decoder, gk_byte_reader *in) {
    return gk_renumber(in->context, decoder->serials,
                       gk_scan_uint(in, decoder->image->last_serial));
}

gk_entity gk_built_source(const gk_builder *builder, uint64_t id, uint64_t name) {
    gk_world *world = builder->world;
    if (builder->new_id ? id != builder->image->entities->id : builder->joins && !id)
        return gk_entity_handle(world, gk_find_by_digest(world, name));
    gk_index source = gk_roster_living(world, builder->new_id ? builder->new_id : id);
    builder->image->being_built->incomplete |= id && !source;
    return gk_entity_handle(world, source);
}

uint64_t gk_decode_serial(gk_decoder *decoder, gk_byte_reader *in, uint64_t *previous) {
    uint64_t serial = gk_decode_any_serial(decoder, in);
    gk_expect(in, serial > *previous, "its serials are out of order");
    return *previous = serial;
}

void gk_note_serial(gk_decoder *decoder, uint64_t serial, gk_saved_effect *effect) {
    gk_saved_serial noted = {serial, effect};
    *GK_PUSH(&decoder->world->context, decoder->image->serials) = noted;
}

uint64_t gk_built_serial(const gk_builder *builder, uint64_t serial) {
    return builder->new_id ? builder->last_serial + 1 + gk_image_rank(builder->image, serial)
                           : serial;
}

void gk_expect_built(const gk_builder *builder, bool sound, const char *fault) {
    gk_byte_reader in = {&builder->world->context, builder->what, NULL, NULL};
    gk_expect(&in, sound, fault);
}

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* A save moves the anchor to the latest time at which the clock stood on a whole tick, so that
 * equal states are written alike. A packet leaves it, so that time alone changes no bytes. The hash
 * needs both, and takes the first such time. */
gk_ticks gk_encode_clock(gk_entity_encoder *encoder, const gk_clock *clock) {
    gk_ticks anchor = clock->scale == GK_SCALE_ONE ? 0 : clock->anchor;
    gk_put_uint(encoder->out, (uint64_t)clock->scale);
    if (encoder->base->kind == GK_ENVELOPE_PACKET && !encoder->base->for_hash) {
        encoder->run = (uint64_t)(gk_read_clock(encoder->world, clock) - anchor);
        gk_put_int(encoder->out, -anchor);
        return anchor;
    }
    int64_t divisor = greatest_common_divisor(clock->scale, GK_SCALE_ONE);
    gk_ticks now = encoder->world->store.totals.now, cycle = GK_SCALE_ONE / divisor;
    gk_ticks phase = (now - anchor) % cycle, first = ((now - phase) % cycle + cycle) % cycle;
    encoder->run = (uint64_t)(phase * clock->scale / GK_SCALE_ONE);
    if (encoder->base->for_hash)
        encoder->run +=
            (uint64_t)((now - phase - first) / cycle) * (uint64_t)(clock->scale / divisor);
    gk_put_int(encoder->out, encoder->base->for_hash ? -first : phase);
    return encoder->base->for_hash ? first : now - phase;
}

gk_saved_clock gk_decode_clock(const gk_decoder *decoder, gk_byte_reader *in) {
    gk_saved_clock saved;
    saved.scale = (int64_t)gk_scan_uint(in, (uint64_t)GK_MAX_TIME_SCALE * GK_SCALE_ONE);
    saved.since_anchor =
        gk_scan_int(in, decoder->from_zero ? -decoder->image->now : 0, GK_SCALE_ONE);
    return saved;
}

gk_clock gk_built_clock(const gk_builder *builder, gk_saved_clock saved) {
    gk_clock clock = {saved.scale, builder->origin - saved.since_anchor};
    gk_expect_built(builder, clock.anchor <= builder->world->store.totals.now,
                    "a clock starts too late");
    return clock;
}

void gk_encode_timer(const gk_entity_encoder *encoder, gk_section tag, gk_index timer) {
    for (; timer; timer = gk_timer_at(encoder->world, timer)->sibling) {
        const gk_timer_record *record = gk_timer_at(encoder->world, timer);
        size_t mark = gk_open_section(encoder->out, tag);
        gk_ticks left = gk_timer_left(encoder->world, timer);
        /* One that has run out keeps pace with the clock. */
        if (!left && encoder->base->for_hash)
            gk_note_change(encoder->world, encoder->entity);
        gk_put_uint(encoder->out, encoder->run + (uint64_t)left);
        gk_put_uint(encoder->out, (uint64_t)record->span);
        /* These have no owner with an age. */
        if (gk_timer_kind_of(record) == GK_TIMER_RECHARGE ||
            gk_timer_kind_of(record) == GK_TIMER_GLOBAL_COOLDOWN ||
            gk_timer_kind_of(record) == GK_TIMER_WINDOW)
            gk_put_uint(encoder->out, gk_timer_serial(record));
        gk_close_section(encoder->out, mark);
    }
}

gk_saved_timer *gk_decode_timer(gk_decoder *decoder, gk_byte_reader *in, gk_ticks shortest) {
    gk_saved_timer *timer = GK_DECODED(decoder, gk_saved_timer, 1);
    timer->deadline = (gk_ticks)gk_scan_uint(in, INT64_MAX);
    timer->span = (gk_ticks)gk_scan_uint(in, GK_MAX_TICKS);
    gk_expect(in, timer->span >= shortest, "a period is 0");
    return timer;
}

gk_index gk_build_timer(const gk_builder *builder, const gk_saved_timer *saved, gk_index entity,
                        gk_timer_kind kind, gk_index owner, uint64_t serial) {
    if (!saved)
        return 0;
    gk_world *world = builder->world;
    const gk_clock *clock = kind <= GK_TIMER_EXPIRY ? gk_clock_of_effect(world, owner)
                                                    : &gk_entity_at(world, entity)->clock;
    gk_ticks run = gk_read_clock(world, clock) - clock->anchor;
    gk_ticks left = saved->deadline > run ? saved->deadline - run : 0;
    gk_expect_built(builder, left <= GK_MAX_TICKS, "a timer is too long");
    return gk_timer_start(world, kind, owner, gk_built_serial(builder, serial), left, saved->span);
}

gk_index gk_build_body_timer(const gk_builder *builder, const gk_saved_timer *saved,
                             gk_index entity, gk_timer_kind kind) {
    const gk_entity_record *record = gk_entity_at(builder->world, entity);
    /* It is ordered by the entity's id, which is no serial for an import to renumber. */
    gk_builder as_saved = *builder;
    as_saved.new_id = 0;
    return gk_build_timer(&as_saved, saved, entity, kind, record->body, record->id);
}

void gk_encode_amount(const gk_entity_encoder *encoder, gk_index modifier, gk_name attribute,
                      const gk_ledger_read *reads) {
    const gk_writer *out = encoder->out;
    const gk_modifier_record *record = gk_modifier_at(encoder->world, modifier);
    /* One that is withheld keeps its place, so that the next is not taken for it. */
    bool seen = gk_sees_modifier(encoder->viewer, modifier);
    size_t mark = gk_open_section(out, GK_SECTION_AMOUNT);
    gk_encode_name(encoder->base, attribute);
    gk_put_uint(out, record->op);
    gk_put_uint(out, record->flags & GK_MODIFIER_OFF || !seen ? 1 : 0);
    gk_put_value(out, seen ? gk_modifier_value(encoder->world, modifier) : gk_nil());
    if (record->flags & GK_MODIFIER_ON_ABILITY && !(record->flags & GK_MODIFIER_LEDGER))
        gk_encode_text(encoder->base, GK_SECTION_ABILITY_VALUE,
                       gk_text_of(encoder->world, gk_reach_of(encoder->world, modifier).name));
    if (reads && gk_is_whole_read(encoder->world, reads, record->term))
        gk_encode_ledger_read(encoder->base, reads, record->term);
    gk_close_section(out, mark);
}

gk_saved_amount *gk_decode_amount(gk_decoder *decoder, gk_byte_reader *in) {
    gk_saved_amount *saved = GK_DECODED(decoder, gk_saved_amount, 1);
    saved->attribute = gk_decode_definition(decoder, in, GK_KIND_ATTRIBUTE, false);
    saved->op = (gk_op)gk_scan_uint(in, GK_OP_MAX);
    saved->off = gk_scan_uint(in, 1) != 0;
    saved->value = gk_scan_value(in);
    gk_byte_reader body;
    for (unsigned tag; (tag = gk_scan_section(in, &body)) != 0;) {
        if (tag == GK_SECTION_ABILITY_VALUE) {
            saved->ability_value =
                gk_names_find(&decoder->world->names, gk_decode_text(decoder, &body));
        } else if (!gk_decode_ledger_read(decoder, tag, &body, &saved->read, 0)) {
            gk_skip_section(in, tag);
        }
    }
    return saved;
}

bool gk_fit_saved_amount(gk_world *world, gk_saved_amount *amount, gk_name attribute) {
    const gk_attribute_rule *rule = gk_attribute_named(world, attribute);
    gk_value fitted = amount->value;
    bool fits = (rule || amount->ability_value) && fitted.type != GK_TYPE_NIL &&
                (!rule || gk_is_numeric(rule->type) || amount->op == GK_OP_OVERRIDE) &&
                gk_fit_operand(world, &fitted, amount->op, attribute, 1, "") == GK_OK;
    /* A fraction times the stacks may be whole, and is a float all the same. */
    if (!fits || amount->value.type != GK_TYPE_NUMBER)
        amount->value = fits ? fitted : gk_nil();
    return fits;
}

void gk_note_retyped(gk_decoder *decoder, gk_name attribute) {
    gk_note_missing(decoder, GK_KIND_ATTRIBUTE, gk_text_of(decoder->world, attribute),
                    "has another type now");
}

void gk_reload_test(gk_world *world, gk_blob test) {
    if (!test.size)
        return;
    gk_linked_query *words =
        (gk_linked_query *)gk_edit_bytes(world, GK_ARENA, test.offset, test.size);
    /* A node's children follow it, so stepping into each one passes every tag. */
    for (size_t at = 0; at < gk_query_words(words); at++) {
        if (gk_kind_of_query(&words[at]) == GK_LINKED_TAG) {
            at++;
            words[at] = gk_current_tag(&world->program, words[at]);
        }
    }
}
