/* The holds of auras and casts, which are written inside their sections. */
#include "gameplay/hold.h"
#include "gameplay/passive.h"
#include "save/part.h"
#include "state/claims.h"
#include "state/entity_list.h"
#include "state/shares.h"

static bool is_too_brief(const gk_encoder *encoder, const gk_effect_record *effect) {
    return encoder->permanent_only && effect->expiry && !(effect->flags & GK_EFFECT_COOLDOWN);
}

uint32_t gk_written_stacks(const gk_entity_encoder *encoder, gk_index effect) {
    const gk_world *world = encoder->world;
    const gk_effect_record *record = gk_effect_at(world, effect);
    uint32_t claims = 0;
    if (encoder->base->kind != GK_ENVELOPE_RECORD)
        return record->stacks;
    GK_EACH_SHARE (world, share, effect)
        claims += gk_written_stacks(encoder, share);
    if (gk_newest_share(world, effect))
        return claims;
    if (!(record->flags & GK_EFFECT_HELD))
        return is_too_brief(encoder->base, record) ? 0 : record->stacks;
    for (gk_index hold = gk_extra_of(world, effect)->claimants; hold;
         hold = gk_next_claimant(world, hold)) {
        const gk_effect_record *aura = gk_effect_at(world, gk_hold_at(world, hold)->aura);
        if (aura->target == encoder->entity && !(aura->flags & GK_EFFECT_HELD) &&
            !is_too_brief(encoder->base, aura))
            claims += gk_hold_at(world, hold)->stacks;
    }
    return claims < record->stacks ? claims : record->stacks;
}

static void encode_hold(const gk_entity_encoder *encoder, gk_section tag,
                        const gk_hold_record *record) {
    gk_world *world = encoder->world;
    const gk_effect_record *held = gk_effect_at(world, record->effect.slot);
    size_t mark = gk_open_section(encoder->out, tag);
    gk_put_uint(encoder->out, held->serial);
    gk_put_uint(encoder->out, record->stacks);
    gk_put_uint(encoder->out, record->order);
    gk_put_value(encoder->out, gk_number(record->level));
    gk_encode_params(encoder->base, GK_SECTION_PARAMS, gk_params_list(world, record->params));
    gk_encode_uint(encoder->base, GK_SECTION_OWN_LEVEL, record->own_level);
    if (encoder->base->reader && !encoder->base->for_hash)
        gk_encode_uint(encoder->base, GK_SECTION_HELD_ON, gk_entity_at(world, held->target)->id);
    gk_close_section(encoder->out, mark);
}

static bool is_older_hold(const void *world, const void *a, const void *b) {
    return gk_hold_at((const gk_world *)world, *(const gk_index *)a)->order <
           gk_hold_at((const gk_world *)world, *(const gk_index *)b)->order;
}

void gk_encode_holds(const gk_entity_encoder *encoder, gk_index first) {
    gk_world *world = encoder->world;
    if (!gk_sees_workings(encoder->viewer, encoder->entity))
        return;
    GK_EACH (world, GK_HOLDS, hold, first) {
        const gk_hold_record *record = gk_hold_at(world, hold);
        const gk_effect_record *held = gk_effect_at(world, gk_living_effect(world, record->effect));
        if (!gk_written_id(encoder, held->target) ||
            !gk_written_stacks(encoder, record->effect.slot) ||
            !gk_sees_effect(encoder->viewer, record->effect.slot))
            continue;
        if (encoder->base->reader)
            gk_mention_of(encoder->base->reader, GK_MENTIONS_CONTENTS, held->target)->held =
                record->effect;
        encode_hold(encoder, GK_SECTION_HOLD, record);
    }
}

void gk_encode_outside_holds(const gk_entity_encoder *encoder, gk_index effect) {
    gk_world *world = encoder->world;
    gk_index first = gk_extra_of(world, effect)->claimants;
    size_t most = 0, count = 0;
    for (gk_index hold = first; hold; hold = gk_next_claimant(world, hold))
        most++;
    gk_index *holds = GK_SCRATCH(world, gk_index, most);
    for (gk_index hold = first; hold; hold = gk_next_claimant(world, hold)) {
        const gk_hold_record *record = gk_hold_at(world, hold);
        if (!gk_written_id(encoder, record->cast ? gk_cast_at(world, record->cast)->owner
                                                 : gk_effect_at(world, record->aura)->target))
            holds[count++] = hold;
    }
    GK_SORT(world, holds, count, is_older_hold, world);
    for (size_t i = 0; i < count; i++)
        encode_hold(encoder, GK_SECTION_OUTSIDE_HOLD, gk_hold_at(world, holds[i]));
}

gk_saved_hold *gk_decode_hold(gk_decoder *decoder, gk_byte_reader *in) {
    gk_saved_hold *hold = GK_DECODED(decoder, gk_saved_hold, 1);
    hold->effect = gk_decode_any_serial(decoder, in);
    hold->stacks = (uint32_t)gk_scan_uint(in, GK_MAX_STACKS);
    hold->order = gk_scan_uint(in, GK_MAX_SERIAL);
    hold->level = gk_decode_number(in);
    gk_byte_reader body;
    for (unsigned tag; (tag = gk_scan_section(in, &body)) != 0;) {
        if (tag == GK_SECTION_PARAMS)
            hold->params = gk_decode_params(decoder, &body);
        else if (tag == GK_SECTION_OWN_LEVEL)
            hold->own_level = gk_scan_uint(&body, 1) != 0;
        else if (tag == GK_SECTION_HELD_ON)
            hold->entity = gk_decode_id(decoder, &body);
        else
            gk_skip_section(in, tag);
    }
    return hold;
}

void gk_release_saved_holds(gk_decoder *decoder, gk_saved_hold *hold) {
    while (hold) {
        gk_saved_hold *next = hold->next;
        hold->next = decoder->image->released;
        decoder->image->released = hold;
        hold = next;
    }
}

void gk_clear_holds(gk_world *world, gk_index *list) {
    while (*list) {
        const gk_hold_record *record = gk_hold_at(world, *list);
        if (record->stacks && gk_effect_index(world, record->effect))
            gk_claim_drop(world, *list);
        gk_hold_free(world, list, *list);
    }
}

/* A packet has only the entities that changed, so its holds say where to look. */
static gk_index effect_of_saved_hold(const gk_builder *builder, const gk_saved_hold *hold) {
    gk_world *world = builder->world;
    const gk_saved_effect *saved = gk_image_effect(builder->image, hold->effect);
    if (saved || !hold->entity)
        return saved ? saved->handle.slot : 0;
    GK_EACH (world, GK_EFFECTS, effect,
             gk_entity_at(world, gk_roster_living(world, hold->entity))->effects)
        if (gk_effect_at(world, effect)->serial == hold->effect &&
            gk_effect_at(world, effect)->flags & GK_EFFECT_HELD)
            return effect;
    builder->image->being_built->incomplete = true;
    return 0;
}

gk_index gk_build_holds(const gk_builder *builder, const gk_saved_hold *saved, gk_index cast,
                        gk_index aura) {
    gk_world *world = builder->world;
    gk_index first = 0;
    for (; saved; saved = saved->next) {
        gk_index held = effect_of_saved_hold(builder, saved);
        if (!held)
            continue;
        gk_effect_extra *extra = gk_edit_extra_of(world, held);
        gk_expect_built(builder,
                        gk_effect_at(world, held)->flags & GK_EFFECT_HELD &&
                            saved->stacks <= UINT32_MAX - extra->claims,
                        "a hold does not fit its effect");
        gk_claim claim = {cast, aura, saved->stacks, saved->level, saved->params};
        gk_index hold = gk_hold_rebuild(world, held, &claim, saved->order);
        gk_edit_hold(world, hold)->own_level =
            saved->own_level || (builder->image->version == 1 && gk_is_passive_cast(world, cast) &&
                                 saved->level != gk_cast_at(world, cast)->level);
        gk_list_insert(world, GK_HOLDS, &first, hold, 0);
    }
    return first;
}

void gk_release_holds_of_nobody(gk_world *world, gk_index first) {
    GK_EACH_REMOVING (world, GK_HOLDS, hold, first) {
        gk_hold_release(world, hold, 0);
        gk_hold_free(world, &first, hold);
    }
}

void gk_release_orphans(const gk_builder *builder) {
    gk_release_holds_of_nobody(builder->world,
                               gk_build_holds(builder, builder->image->released, 0, 0));
}
