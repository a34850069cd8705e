/* The effects on an entity. */
#include "gameplay/effect.h"
#include "gameplay/expiry.h"
#include "gameplay/rate.h"
#include "gameplay/remainder.h"
#include "gameplay/share.h"
#include "rules/link_parts.h"
#include "save/part.h"
#include "values/ability_modifier.h"
#include "values/context.h"
#include "values/credit.h"
#include "values/magnitude.h"
#include "values/modifier.h"
#include "values/read_value.h"
#include "values/source.h"

typedef struct gk_saved_remainder {
    struct gk_saved_remainder *next;
    uint64_t entity;
    gk_name attribute;
    double amount;
} gk_saved_remainder;

static void encode_setup(const gk_entity_encoder *encoder, gk_setup setup) {
    bool has_casts = encoder->base->kind != GK_ENVELOPE_RECORD;
    size_t mark = gk_open_section(encoder->out, GK_SECTION_SETUP);
    gk_put_uint(encoder->out, setup.count);
    gk_put_uint(encoder->out, has_casts ? setup.reused : 0);
    gk_put_uint(encoder->out, has_casts ? setup.cast : 0);
    gk_put_uint(encoder->out, setup.time);
    gk_close_section(encoder->out, mark);
}

static void encode_remainders(const gk_entity_encoder *encoder, gk_index effect) {
    gk_remainders list = gk_remainders_of(encoder->world, effect);
    for (const gk_remainder *item = list.items; list.count; list.count--, item++) {
        uint64_t id = gk_written_id(encoder, item->entity.slot);
        if (!id || !gk_sees_workings(encoder->viewer, item->entity.slot) ||
            !gk_sees_attribute(encoder->viewer, item->entity.slot, item->attribute))
            continue;
        size_t mark = gk_open_section(encoder->out, GK_SECTION_REMAINDER);
        gk_put_uint(encoder->out, id);
        gk_encode_name(encoder->base, item->attribute);
        gk_put_value(encoder->out, gk_number(item->amount));
        gk_close_section(encoder->out, mark);
    }
}

/* A value in a context is not stored, so nothing says when it changes. */
static void mention_source_values(const gk_entity_encoder *encoder, gk_index effect) {
    gk_world *world = encoder->world;
    gk_linked_magnitudes reads = gk_rule_of_effect(world, effect)->source_reads;
    gk_index source = gk_living_entity(world, gk_effect_at(world, effect)->source);
    for (size_t i = 0; encoder->base->reader && source && i < reads.count; i++) {
        (void)gk_mention_of(encoder->base->reader, GK_MENTIONS_CONTENTS, source);
        if (gk_varies_by_context(world, gk_attribute_of(world, source, reads.items[i]->attribute)))
            gk_note_change(world, encoder->entity);
    }
}

static void encode_effect_extra(const gk_entity_encoder *encoder, gk_index effect,
                                bool source_is_written) {
    gk_world *world = encoder->world;
    const gk_effect_extra *extra = gk_extra_of(world, effect);
    gk_params captures = gk_params_list(world, extra->captures);
    bool whole = gk_sees_workings(encoder->viewer, encoder->entity);
    if (!source_is_written && whole && !gk_source_is_past(world, effect)) {
        mention_source_values(encoder, effect);
        captures = gk_captures_without_source(
            world, effect,
            encoder->base->exported && gk_rule_of_effect(world, effect)->may_read_source);
    }
    if (!source_is_written && encoder->base->exported)
        captures = gk_with_credit_left(world, effect, captures);
    gk_tags tags = {(const gk_name *)(const void *)gk_blob_text(world, extra->tags),
                    extra->tags.size / sizeof(gk_name)};
    const gk_viewer *viewer = encoder->viewer;
    const gk_effect_record *record = gk_effect_at(world, effect);
    gk_encode_timer(encoder, GK_SECTION_AURA, whole ? extra->aura_timer : 0);
    gk_encode_params(encoder->base, GK_SECTION_PARAMS,
                     gk_seen_params(viewer, encoder->entity, GK_KIND_EFFECT, record->name,
                                    gk_params_list(world, extra->params)));
    gk_encode_params(encoder->base, GK_SECTION_CAPTURES,
                     gk_seen_captures(viewer, effect, captures));
    gk_encode_tags(encoder->base, tags);
    gk_encode_text(encoder->base, GK_SECTION_KEY, whole ? gk_blob_text(world, extra->key) : NULL);
    if (gk_ability_named(world, record->ability) &&
        gk_sees_ability(viewer, gk_living_entity(world, record->source), record->ability))
        gk_encode_text(encoder->base, GK_SECTION_ABILITY, gk_text_of(world, record->ability));
    gk_encode_holds(encoder, extra->holds);
    if (encoder->base->members)
        gk_encode_outside_holds(encoder, effect);
    if (whole && extra->setup.count)
        encode_setup(encoder, extra->setup);
    if (extra->absorb > 0 &&
        gk_sees_attribute(viewer, encoder->entity,
                          gk_rule_of_effect(world, effect)->absorb.attribute)) {
        size_t mark = gk_open_section(encoder->out, GK_SECTION_ABSORB);
        gk_put_value(encoder->out, gk_number(extra->absorb));
        gk_close_section(encoder->out, mark);
    }
    if (extra->uses) {
        size_t mark = gk_open_section(encoder->out, GK_SECTION_USES);
        gk_put_uint(encoder->out, extra->uses);
        gk_close_section(encoder->out, mark);
    }
    encode_remainders(encoder, effect);
    if (extra->whole)
        gk_encode_uint(encoder->base, GK_SECTION_STACK_OF,
                       gk_effect_at(world, extra->whole)->serial);
    /* An id means nothing in the world that imports a record. */
    bool is_lost =
        encoder->base->members ? !source_is_written : !gk_living_entity(world, record->source);
    if (whole && is_lost && encoder->base->kind != GK_ENVELOPE_RECORD)
        gk_encode_uint(encoder->base, GK_SECTION_DESTROYED_SOURCE, record->source_id);
}

/* What follows it is on the effect's clock, if it has one. */
static void encode_pace(gk_entity_encoder *encoder, const gk_effect_extra *extra) {
    if (extra->has_clock) {
        size_t mark = gk_open_section(encoder->out, GK_SECTION_CLOCK);
        (void)gk_encode_clock(encoder, &extra->clock);
        gk_close_section(encoder->out, mark);
    }
    if (extra->scales_time) {
        size_t mark = gk_open_section(encoder->out, GK_SECTION_TIME_SCALE);
        gk_put_value(encoder->out, gk_number(extra->time_scale));
        gk_close_section(encoder->out, mark);
    }
}

static void encode_effect(const gk_entity_encoder *of_entity, gk_index effect) {
    gk_entity_encoder own = *of_entity, *encoder = &own;
    gk_world *world = encoder->world;
    const gk_writer *out = encoder->out;
    const gk_effect_record *record = gk_effect_at(world, effect);
    uint32_t stacks = gk_written_stacks(encoder, effect);
    if (!stacks || !gk_sees_effect(encoder->viewer, effect))
        return;
    bool only_own = encoder->base->kind == GK_ENVELOPE_RECORD && record->flags & GK_EFFECT_HELD;
    uint64_t source = gk_written_id(encoder, only_own ? encoder->entity
                                                      : gk_living_entity(world, record->source));
    size_t mark = gk_open_section(out, GK_SECTION_EFFECT);
    gk_put_uint(out, record->serial);
    gk_encode_name(encoder->base, record->name);
    gk_put_uint(out, gk_flag_if(record->flags & GK_EFFECT_ACTIVE, GK_SAVED_ACTIVE) |
                         gk_flag_if(record->flags & GK_EFFECT_COOLDOWN, GK_SAVED_COOLDOWN) |
                         gk_flag_if(record->flags & GK_EFFECT_HELD, GK_SAVED_HELD) |
                         gk_flag_if(record->flags & GK_EFFECT_INNATE, GK_SAVED_INNATE) |
                         gk_flag_if(record->flags & GK_EFFECT_PREPARED, GK_SAVED_PREPARED) |
                         gk_flag_if(gk_times_each_stack(gk_rule_of_effect(world, effect)),
                                    GK_SAVED_TIMES_EACH_STACK));
    gk_put_uint(out, source);
    gk_put_value(out, gk_number(record->level));
    gk_put_uint(out, stacks);
    encode_pace(encoder, gk_extra_of(world, effect));
    gk_encode_timer(encoder, GK_SECTION_TIMER, record->expiry);
    gk_encode_timer(encoder, GK_SECTION_TICK, record->tick);
    for (gk_index at = record->modifiers; at; at = gk_modifier_at(world, at)->sibling)
        if (gk_modifier_at(world, at)->flags & GK_MODIFIER_DYNAMIC &&
            gk_sees_attribute(encoder->viewer, encoder->entity, gk_facts_of(world, at).attribute))
            gk_encode_amount(encoder, at, gk_facts_of(world, at).attribute, NULL);
    encode_effect_extra(encoder, effect, source != 0);
    gk_encode_source_name(encoder, source, record->source_name);
    gk_close_section(out, mark);
}

void gk_encode_effects_part(const gk_entity_encoder *encoder) {
    GK_EACH (encoder->world, GK_EFFECTS, effect,
             gk_entity_at(encoder->world, encoder->entity)->effects)
        encode_effect(encoder, effect);
}

static gk_saved_remainder *decode_remainder(gk_decoder *decoder, gk_byte_reader *in) {
    gk_saved_remainder *saved = GK_DECODED(decoder, gk_saved_remainder, 1);
    saved->entity = gk_decode_id(decoder, in);
    saved->attribute = gk_decode_definition(decoder, in, GK_KIND_ATTRIBUTE, false);
    saved->amount = gk_decode_number(in);
    gk_expect(in, fabs(saved->amount) <= 1, "a remainder is not a fraction");
    gk_skip_sections(in);
    return saved;
}

static void decode_effect_sections(gk_decoder *decoder, gk_byte_reader *in,
                                   gk_saved_effect *saved) {
    gk_saved_timer **expiries = &saved->expiries;
    gk_saved_amount **amounts = &saved->amounts;
    gk_saved_hold **holds = &saved->holds;
    gk_saved_remainder **remainders = &saved->remainders;
    gk_ticks soonest = 0;
    uint32_t timers = saved->flags & GK_SAVED_TIMES_EACH_STACK ? saved->stacks : 1;
    gk_byte_reader body;
    for (unsigned tag; (tag = gk_scan_section(in, &body)) != 0;) {
        if (tag == GK_SECTION_TIMER) {
            gk_saved_timer *timer = gk_decode_timer(decoder, &body, 0);
            gk_expect(in, timer->deadline >= soonest && timers-- > 0,
                      "an effect's timers do not fit its stacks");
            soonest = timer->deadline;
            GK_APPEND(expiries, timer);
        } else if (tag == GK_SECTION_TICK) {
            saved->tick = gk_decode_timer(decoder, &body, 1);
        } else if (tag == GK_SECTION_AURA) {
            saved->aura = gk_decode_timer(decoder, &body, 1);
        } else if (tag == GK_SECTION_AMOUNT) {
            gk_saved_amount *amount = gk_decode_amount(decoder, &body);
            amount->off =
                !gk_fit_saved_amount(decoder->world, amount, amount->attribute) || amount->off;
            GK_APPEND(amounts, amount);
        } else if (tag == GK_SECTION_PARAMS) {
            saved->params = gk_decode_params(decoder, &body);
        } else if (tag == GK_SECTION_CAPTURES) {
            saved->captures = gk_decode_params(decoder, &body);
        } else if (tag == GK_SECTION_TAGS) {
            saved->tags = gk_decode_tags(decoder, &body);
        } else if (tag == GK_SECTION_KEY) {
            saved->key = gk_decode_text(decoder, &body);
        } else if (tag == GK_SECTION_REMAINDER) {
            GK_APPEND(remainders, decode_remainder(decoder, &body));
        } else if (tag == GK_SECTION_ABSORB) {
            saved->absorb = gk_decode_number(&body);
            gk_expect(in, saved->absorb > 0, "a shield has nothing left");
        } else if (tag == GK_SECTION_CLOCK) {
            saved->clock = gk_decode_clock(decoder, &body);
            saved->has_clock = true;
        } else if (tag == GK_SECTION_TIME_SCALE) {
            saved->time_scale = gk_decode_number(&body);
            saved->scales_time = true;
            gk_expect(in, saved->time_scale >= 0 && saved->time_scale <= GK_MAX_TIME_SCALE,
                      "a time scale is out of range");
        } else if (tag == GK_SECTION_USES) {
            saved->uses = (uint32_t)gk_scan_uint(&body, UINT32_MAX);
        } else if (tag == GK_SECTION_STACK_OF) {
            saved->whole = gk_decode_any_serial(decoder, &body);
            gk_expect(in, saved->whole < saved->serial, "a stack is older than its effect");
            gk_expect(in, saved->stacks == 1, "one stack of an effect has stacks of its own");
        } else if (tag == GK_SECTION_DESTROYED_SOURCE) {
            saved->destroyed_source = gk_decode_id(decoder, &body);
        } else if (tag == GK_SECTION_ABILITY) {
            saved->ability = gk_decode_definition(decoder, &body, GK_KIND_ABILITY, false);
        } else if (tag == GK_SECTION_HOLD) {
            GK_APPEND(holds, gk_decode_hold(decoder, &body));
        } else if (tag == GK_SECTION_OUTSIDE_HOLD && decoder->ids) {
            gk_saved_hold *hold = gk_decode_hold(decoder, &body);
            hold->next = decoder->image->outside_holds;
            decoder->image->outside_holds = hold;
        } else if (tag == GK_SECTION_SOURCE_NAME) {
            saved->source_name = gk_scan_word(&body);
        } else if (tag == GK_SECTION_SETUP) {
            saved->setup.count = (uint32_t)gk_scan_uint(&body, GK_MAX_STACKS);
            saved->setup.reused = (uint32_t)gk_scan_uint(&body, saved->setup.count);
            saved->setup.cast = gk_decode_any_serial(decoder, &body);
            saved->setup.time = (gk_setup_time)gk_scan_uint(&body, GK_SETUP_IN_LOOP);
        } else {
            gk_skip_section(in, tag);
        }
    }
}

gk_saved_effect *gk_decode_effects_part(gk_decoder *decoder, gk_byte_reader *in) {
    gk_saved_effect *saved = GK_DECODED(decoder, gk_saved_effect, 1);
    saved->serial = gk_decode_serial(decoder, in, &decoder->last_serials.effects);
    saved->name = gk_decode_definition(decoder, in, GK_KIND_EFFECT, true);
    saved->flags = (unsigned)gk_scan_uint(in, GK_SAVED_ACTIVE | GK_SAVED_COOLDOWN | GK_SAVED_HELD |
                                                  GK_SAVED_TIMES_EACH_STACK | GK_SAVED_INNATE |
                                                  GK_SAVED_PREPARED);
    saved->source = gk_decode_id(decoder, in);
    saved->level = gk_decode_number(in);
    saved->stacks = (uint32_t)gk_scan_uint(in, GK_MAX_STACKS);
    gk_expect(in, saved->stacks > 0, "an effect has no stacks");
    decode_effect_sections(decoder, in, saved);
    const gk_effect_rule *rule = gk_effect_named(decoder->world, saved->name);
    if (rule && rule->duration.kind == GK_MAGNITUDE_NONE) {
        gk_note_missing(decoder, GK_KIND_EFFECT, gk_text_of(decoder->world, saved->name),
                        "is instant now");
        rule = NULL;
    }
    gk_note_serial(decoder, saved->serial, rule ? saved : NULL);
    if (!rule)
        gk_release_saved_holds(decoder, saved->holds);
    return rule ? saved : NULL;
}

/* Each saved amount goes to the next of the rule's terms with its attribute and operation. */
static void load_amounts(gk_world *world, gk_index effect, const gk_saved_amount *amount) {
    gk_index next = gk_effect_at(world, effect)->modifiers;
    for (; amount; amount = amount->next) {
        for (gk_index at = next; at; at = gk_modifier_at(world, at)->sibling) {
            const gk_modifier_record *record = gk_modifier_at(world, at);
            if (record->flags & GK_MODIFIER_DYNAMIC && record->op == (unsigned)amount->op &&
                gk_facts_of(world, at).attribute == amount->attribute &&
                gk_reach_of(world, at).name == amount->ability_value) {
                next = record->sibling;
                gk_modifier_set(world, at, amount->value, amount->off);
                break;
            }
        }
    }
}

static void build_effect_timers(const gk_builder *builder, gk_index effect,
                                const gk_saved_effect *saved) {
    gk_world *world = builder->world;
    gk_effect_record *record = gk_edit_effect(world, effect);
    gk_index entity = record->target, last = 0;
    if (saved->has_clock || saved->scales_time) {
        gk_effect_extra *extra = gk_edit_extra_of(world, effect);
        extra->clock = gk_built_clock(builder, saved->clock);
        extra->has_clock = saved->has_clock;
        extra->time_scale = saved->time_scale;
        extra->scales_time = saved->scales_time;
    }
    record->tick =
        gk_build_timer(builder, saved->tick, entity, GK_TIMER_TICK, effect, saved->serial);
    for (const gk_saved_timer *expiry = saved->expiries; expiry; expiry = expiry->next) {
        gk_index timer =
            gk_build_timer(builder, expiry, entity, GK_TIMER_EXPIRY, effect, saved->serial);
        if (last)
            gk_timer_set_sibling(world, last, timer);
        else
            record->expiry = timer;
        last = timer;
    }
    gk_index aura =
        gk_build_timer(builder, saved->aura, entity, GK_TIMER_AURA, effect, saved->serial);
    if (aura)
        gk_edit_extra_of(world, effect)->aura_timer = aura;
}

/* Version 1 does not say, but an entity's own copy of one of its archetype's effects nearly always
 * is. */
static bool is_innate(const gk_builder *builder, const gk_saved_effect *saved,
                      const gk_apply_args *args) {
    if (builder->image->version != 1)
        return saved->flags & GK_SAVED_INNATE;
    const gk_linked_loadout *loadout =
        gk_image_loadout(builder->image, gk_entity_at(builder->world, args->target)->archetype);
    for (size_t i = 0; loadout && i < loadout->effects.count; i++)
        if (loadout->effects.items[i].effect == saved->name)
            return args->source.slot == args->target && !saved->ability &&
                   !(saved->flags & GK_SAVED_HELD);
    return false;
}

/* One that does not fit the effect that it names is left as an effect of its own. */
static void join_saved_whole(const gk_builder *builder, gk_index share, uint64_t serial) {
    gk_world *world = builder->world;
    const gk_saved_effect *saved = gk_image_effect(builder->image, serial);
    gk_index effect = saved ? gk_living_effect(world, saved->handle) : 0;
    const gk_effect_record *record = gk_effect_at(world, effect), *own = gk_effect_at(world, share);
    if (record->target != own->target || record->name != own->name || record->expiry ||
        gk_is_share(world, effect))
        return;
    /* An export leaves out the stacks that are too brief. */
    uint32_t stacks = gk_newest_share(world, effect) ? record->stacks + 1U : 1U;
    gk_edit_effect(world, effect)->stacks = stacks & 0xffffff;
    gk_link_share(world, effect, share);
}

static void build_effect(const gk_builder *builder, gk_index entity, gk_saved_effect *saved) {
    gk_world *world = builder->world;
    gk_apply_args args = gk_default_apply_args(world, saved->name, 0, entity, saved->level);
    args.source = gk_built_source(builder, saved->source, saved->source_name);
    args.stacks = saved->stacks;
    args.params = saved->params;
    args.snapshots = saved->captures;
    args.tags = saved->tags;
    args.key = saved->key;
    args.ability = saved->ability;
    args.flags = GK_EFFECT_ON | gk_flag_if(saved->flags & GK_SAVED_ACTIVE, GK_EFFECT_ACTIVE) |
                 gk_flag_if(saved->flags & GK_SAVED_COOLDOWN, GK_EFFECT_COOLDOWN) |
                 gk_flag_if(saved->flags & GK_SAVED_HELD, GK_EFFECT_HELD) |
                 gk_flag_if(saved->flags & GK_SAVED_PREPARED, GK_EFFECT_PREPARED) |
                 gk_flag_if(is_innate(builder, saved, &args), GK_EFFECT_INNATE);
    /* The next record is the last that was freed. Holders that are not in the image keep theirs. */
    gk_index claimants = gk_extra_of(world, saved->handle.slot)->claimants;
    uint32_t claims = gk_extra_of(world, saved->handle.slot)->claims;
    if (saved->handle.slot)
        gk_effect_free(world, saved->handle.slot);
    gk_index effect = gk_pending_effect_new(world, &args);
    if (claimants) {
        gk_edit_extra_of(world, effect)->claimants = claimants;
        gk_edit_extra_of(world, effect)->claims = claims;
    }
    gk_effect_record *record = gk_edit_effect(world, effect);
    record->serial = gk_built_serial(builder, saved->serial);
    if (saved->handle.stamp)
        record->stamp = saved->handle.stamp;
    if (!record->source_id)
        record->source_name = saved->source_name;
    if (!record->source_id && !builder->new_id)
        record->source_id = saved->destroyed_source;
    saved->handle = gk_effect_handle(world, effect);
    gk_list_insert(world, GK_EFFECTS, GK_EDIT_LIST(world, entity, effects), effect, 0);
    if (saved->setup.count)
        gk_edit_extra_of(world, effect)->setup = saved->setup;
    if (saved->uses)
        gk_edit_extra_of(world, effect)->uses = saved->uses;
    if (saved->absorb > 0)
        gk_edit_extra_of(world, effect)->absorb = saved->absorb;
    if (saved->whole)
        join_saved_whole(builder, effect, saved->whole);
    build_effect_timers(builder, effect, saved);
    gk_effect_attach(world, effect, false);
    load_amounts(world, effect, saved->amounts);
    for (const gk_saved_remainder *left = saved->remainders; left; left = left->next)
        gk_set_remainder(world, effect, gk_built_source(builder, left->entity, 0), left->attribute,
                         left->amount);
}

/* As at an application, a new snapshot must see values without the effect's own modifiers. */
static void migrate_saved_effect(gk_world *world, gk_saved_effect *saved, gk_load_stage stage) {
    gk_index effect = gk_living_effect(world, saved->handle);
    if (stage == GK_LOAD_BEFORE_VALUES) {
        saved->awaits_values =
            effect && !world->store.totals.partial && gk_migrate_captures(world, effect);
        if (saved->awaits_values)
            gk_effect_detach(world, effect);
        return;
    }
    if (effect)
        gk_migrate_effect(world, effect, saved->flags & GK_SAVED_TIMES_EACH_STACK);
    if (saved->awaits_values && gk_living_effect(world, saved->handle))
        gk_effect_attach(world, effect, false);
    gk_fit_shares(world, effect, false);
}

void gk_load_effects_part(const gk_builder *builder, gk_saved_entity *saved, gk_load_stage stage) {
    for (gk_saved_effect *effect = saved->effects; effect; effect = effect->next) {
        if (stage == GK_LOAD_CONTENTS) {
            /* Oldest first, so that each modifier joins the end of its attribute's list. */
            build_effect(builder, saved->handle.slot, effect);
            gk_build_ledger_before(builder, saved,
                                   effect->next ? effect->next->serial : UINT64_MAX);
        } else if (stage == GK_LOAD_LINKS) {
            gk_index holds = gk_build_holds(builder, effect->holds, 0, effect->handle.slot);
            if (holds)
                gk_edit_extra_of(builder->world, effect->handle.slot)->holds = holds;
        } else if (stage == GK_LOAD_BEFORE_VALUES || stage == GK_LOAD_AFTER_VALUES) {
            migrate_saved_effect(builder->world, effect, stage);
        }
    }
    /* An effect that scaled its time may have been left out. A packet's rate stands. */
    if (stage == GK_LOAD_AFTER_VALUES && !builder->world->mode.loading_packet)
        gk_follow_rate(builder->world, saved->handle.slot);
}

/* One that the packet has too keeps its handle, and is freed by build_effect. */
void gk_clear_effects_part(const gk_builder *builder, gk_index entity, gk_saved_entity *saved) {
    gk_world *world = builder->world;
    gk_saved_effect *same = saved ? saved->effects : NULL;
    GK_EACH_REMOVING (world, GK_EFFECTS, effect, gk_entity_at(world, entity)->effects) {
        uint64_t serial = gk_effect_at(world, effect)->serial;
        while (same && same->serial < serial)
            same = same->next;
        if (gk_extra_of(world, effect)->holds)
            gk_clear_holds(world, &gk_edit_extra_of(world, effect)->holds);
        gk_effect_take_off(world, effect);
        if (same && same->serial == serial && serial <= builder->server_serial &&
            same->name == gk_effect_at(world, effect)->name) {
            same->handle = gk_effect_handle(world, effect);
            world->used.ended--;
        }
    }
}

static void redirect_effect_tags(gk_world *world, gk_index effect) {
    gk_linker linker = gk_call_linker(world);
    gk_blob old = gk_extra_of(world, effect)->tags;
    size_t count = old.size / sizeof(gk_name);
    gk_name *tags = GK_SCRATCH(world, gk_name, count);
    memcpy(tags, gk_arena_bytes(world, old.offset), old.size);
    for (size_t i = 0; i < count; i++)
        tags[i] = gk_current_tag(&world->program, tags[i]);
    count = gk_drop_repeats(&linker, tags, count);
    gk_sort_by_name(&linker, tags, count, sizeof *tags);
    gk_blob_free(world, old);
    gk_blob fresh = gk_blob_new(world, tags, count * sizeof *tags);
    gk_edit_extra_of(world, effect)->tags = fresh;
}

void gk_rename_effect(gk_world *world, gk_index effect) {
    gk_effect_record *record = gk_edit_effect(world, effect);
    record->name = gk_current_name(&world->program, GK_KIND_EFFECT, record->name);
    if (record->ability)
        record->ability = gk_current_name(&world->program, GK_KIND_ABILITY, record->ability);
    if (gk_extra_of(world, effect)->tags.size)
        redirect_effect_tags(world, effect);
}

void gk_reload_effects_part(gk_world *world, gk_reload *reload, gk_index entity,
                            gk_reload_stage stage) {
    (void)reload;
    if (stage == GK_RELOAD_NAMES)
        GK_EACH (world, GK_EFFECTS, effect, gk_entity_at(world, entity)->effects)
            gk_rename_effect(world, effect);
}
