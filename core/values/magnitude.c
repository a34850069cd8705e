#include "values/magnitude.h"

#include "base/decimal.h"
#include "rules/inner_amount.h"
#include "state/clock.h"
#include "state/hook.h"
#include "state/params.h"
#include "state/pool.h"
#include "state/secrecy.h"
#include "values/ability_value.h"
#include "values/lending.h"
#include "values/read_value.h"
#include "values/source.h"

static gk_value read_source(gk_world *world, const gk_linked_magnitude *amount, gk_index effect) {
    gk_index source = gk_effect_at(world, effect)->source.slot;
    if (!gk_source_is_past(world, effect))
        return GK_RARELY(gk_may_borrow(world, source))
                   ? gk_read_source_amount(world, effect, source, amount)
                   : gk_read_for_amount(world, effect, source, amount);
    gk_value kept = amount->staged ? gk_kept_under(world, effect, amount->last_key) : gk_nil();
    return kept.type != GK_TYPE_NIL
               ? kept
               : gk_source_value(world, effect, amount->attribute, amount->read);
}

static gk_status run_magnitude_hook(gk_world *world, const gk_linked_magnitude *amount,
                                    const gk_place *place, gk_value *x) {
    gk_call call;
    gk_call_init(&call, GK_CALL_MAGNITUDE,
                 gk_entity_handle(world, gk_effect_at(world, place->effect)->target));
    call.effect = gk_effect_handle(world, place->effect);
    if (!gk_run_hook(world, amount->hook, &call, place->title, place->field))
        return GK_REFUSED_ERROR;
    *x = gk_scratch_value(&world->context, &world->scratch, call.result);
    return GK_OK;
}

static gk_status read_x(gk_world *world, const gk_linked_magnitude *amount, const gk_place *place,
                        gk_value *x) {
    const gk_effect_record *effect = gk_effect_at(world, place->effect);
    switch (amount->kind) {
    case GK_MAGNITUDE_CURVE:
        *x = gk_number(gk_curve_at(amount->points, effect->level));
        return GK_OK;
    case GK_MAGNITUDE_SOURCE:
        *x = read_source(world, amount, place->effect);
        return GK_OK;
    case GK_MAGNITUDE_TARGET:
        *x = gk_read_for_amount(world, place->effect, effect->target, amount);
        return GK_OK;
    case GK_MAGNITUDE_VALUE:
        return gk_read_ability_value(world, amount, place, x);
    case GK_MAGNITUDE_PARAM:
        *x = gk_params_get(world, gk_extra_of(world, place->effect)->params, amount->param);
        if (x->type == GK_TYPE_NIL && world->mode.value_depth)
            *x = gk_param_for_value(world, place->effect, amount->param);
        *x = x->type == GK_TYPE_NIL ? amount->constant : *x;
        if (x->type == GK_TYPE_NIL)
            return gk_set_error(&world->context, GK_ERROR_ARGUMENT,
                                "%s: %s needs the param \"%s\", which has no default", place->title,
                                place->field, amount->param);
        if (!gk_is_numeric(x->type) && amount->numeric)
            return gk_set_error(&world->context, GK_ERROR_TYPE,
                                "%s: %s needs the param \"%s\" to be a number, but it is %s",
                                place->title, place->field, amount->param, gk_type_phrase(x->type));
        return GK_OK;
    default:
        return run_magnitude_hook(world, amount, place, x);
    }
}

/* Whole numbers keep a 64-bit integer exact. False if they are not whole, or it overflows. */
static bool scale_exactly(gk_value x, double scale, double offset, gk_value *result) {
    double size = scale < 0 ? -scale : scale;
    if (size > UINT32_MAX || size != (uint32_t)size)
        return false;
    gk_value start = gk_by_value(gk_number(offset)), product;
    return start.type == GK_TYPE_INTEGER && gk_times_count(x, (uint32_t)size, &product) &&
           (scale < 0 ? gk_difference(start, product, result) : gk_sum(start, product, result));
}

gk_value gk_scale_and_offset(gk_value x, double scale, double offset) {
    if (!gk_is_numeric(x.type) || (scale == 1 && offset == 0))
        return x;
    gk_value exact;
    if (x.type == GK_TYPE_INTEGER && scale_exactly(x, scale, offset, &exact))
        return exact;
    return gk_number(gk_to_number(x) * scale + offset);
}

static bool x_is_withheld(gk_world *world, const gk_linked_magnitude *amount, gk_index effect) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    gk_index source = gk_living_entity(world, record->source);
    bool partial = gk_effect_is_partial(world, effect);
    if (amount->snapshot && partial)
        return true;
    if (amount->kind == GK_MAGNITUDE_SOURCE &&
        !gk_attribute_is_withheld(world, source, amount->attribute))
        source = gk_lender_of(world, source, amount->attribute);
    if (amount->staged &&
        gk_lookup(world, amount->kind == GK_MAGNITUDE_TARGET ? record->target : source,
                  GK_KEY_PINNED, amount->attribute))
        return true;
    if (amount->kind == GK_MAGNITUDE_PARAM)
        return gk_param_is_withheld(world, effect, amount->param);
    if (amount->kind == GK_MAGNITUDE_TARGET)
        return gk_attribute_is_withheld(world, record->target, amount->attribute);
    return amount->kind == GK_MAGNITUDE_SOURCE &&
           (gk_attribute_is_withheld(world, source, amount->attribute) ||
            (((!source && partial) || record->flags & GK_EFFECT_PREPARED) &&
             gk_params_get(world, gk_extra_of(world, effect)->captures, amount->last_key).type ==
                 GK_TYPE_NIL));
}

/* `number` stays as it is if there is no such amount. */
static gk_status inner_number(gk_world *world, const gk_linked_magnitude *inner,
                              const gk_place *place, const char *name, double *number) {
    gk_value value = gk_number(*number);
    gk_status status = inner ? gk_magnitude_value(world, inner, place, &value) : GK_OK;
    if (status != GK_OK)
        return status;
    *number = gk_to_number(value);
    if (gk_is_finite(value))
        return GK_OK;
    bool numeric = gk_is_numeric(value.type);
    gk_status misuse = numeric ? GK_ERROR_NOT_FINITE : GK_ERROR_TYPE;
    return gk_set_error(&world->context,
                        gk_find_amount(inner, GK_MAGNITUDE_HOOK) ? GK_REFUSED_ERROR : misuse,
                        "%s: %s in %s must be a finite number, but is %s", place->title, name,
                        place->field, numeric ? "not finite" : gk_type_phrase(value.type));
}

gk_status gk_fix_scale_and_offset(gk_world *world, gk_linked_magnitude *amount,
                                  const gk_place *place) {
    double scale = 1, offset = 0;
    gk_status status = inner_number(world, amount->scale_from, place, "scale", &scale);
    if (status == GK_OK)
        status = inner_number(world, amount->offset_from, place, "offset", &offset);
    amount->scale *= scale;
    amount->offset += offset;
    amount->scale_from = amount->offset_from = NULL;
    return status;
}

static GK_NOINLINE gk_status value_with_inner(gk_world *world, const gk_linked_magnitude *amount,
                                              const gk_place *place, gk_value *value) {
    gk_linked_magnitude fixed = *amount;
    gk_status status = gk_fix_scale_and_offset(world, &fixed, place);
    *value = gk_nil();
    return status == GK_OK ? gk_magnitude_value(world, &fixed, place, value) : status;
}

gk_status gk_magnitude_value(gk_world *world, const gk_linked_magnitude *amount,
                             const gk_place *place, gk_value *value) {
    if (amount->kind == GK_MAGNITUDE_CONSTANT) {
        *value = amount->constant;
        return GK_OK;
    }
    if (amount->scale_from || amount->offset_from)
        return value_with_inner(world, amount, place, value);
    gk_value x = gk_nil();
    if (amount->snapshot_key)
        x = gk_params_get(world, gk_extra_of(world, place->effect)->captures, amount->snapshot_key);
    if (world->store.totals.partial && x.type == GK_TYPE_NIL &&
        x_is_withheld(world, amount, place->effect)) {
        *value = x;
        return gk_withhold(world);
    }
    gk_status status = x.type == GK_TYPE_NIL ? read_x(world, amount, place, &x) : GK_OK;
    *value = gk_scale_and_offset(x, amount->scale, amount->offset);
    return status;
}

GK_NORETURN static void raise_bad_amount(gk_world *world, const gk_linked_magnitude *amount,
                                         const gk_place *place, gk_value value) {
    bool numeric = gk_is_numeric(value.type);
    gk_status misuse = numeric ? GK_ERROR_NOT_FINITE : GK_ERROR_TYPE;
    GK_RAISE(world, gk_find_amount(amount, GK_MAGNITUDE_HOOK) ? GK_REFUSED_ERROR : misuse,
             "%s: %s must be a finite number, but is %s", place->title, place->field,
             numeric ? "not finite" : gk_type_phrase(value.type));
}

static gk_value amount_or_raise(gk_world *world, const gk_linked_magnitude *amount,
                                const gk_place *place) {
    gk_value value;
    world->context.status = gk_magnitude_value(world, amount, place, &value);
    if (world->context.status != GK_OK)
        gk_reraise(&world->context);
    return value;
}

gk_value gk_magnitude_number(gk_world *world, const gk_linked_magnitude *amount,
                             const gk_place *place) {
    gk_value value = amount_or_raise(world, amount, place);
    if (!gk_is_finite(value))
        raise_bad_amount(world, amount, place, value);
    return value;
}

gk_ticks gk_computed_ticks(gk_world *world, double seconds, const char *title, const char *field) {
    if (seconds > GK_MAX_SECONDS && seconds != GK_FOREVER)
        GK_RAISE(world, GK_ERROR_LIMIT, "%s: %s is %s seconds, past the limit of %.0f", title,
                 field, GK_DECIMAL(seconds), GK_MAX_SECONDS);
    return seconds > 0 ? gk_to_ticks(seconds) : 0;
}

static GK_NOINLINE double amount_seconds(gk_world *world, const gk_linked_magnitude *amount,
                                         const gk_place *place) {
    gk_value value = amount_or_raise(world, amount, place);
    if (!gk_is_finite(value) && gk_to_number(value) != GK_FOREVER)
        raise_bad_amount(world, amount, place, value);
    return gk_to_number(value);
}

GK_HOT gk_ticks gk_magnitude_ticks(gk_world *world, const gk_linked_magnitude *amount,
                                   const gk_place *place) {
    return amount->kind == GK_MAGNITUDE_CONSTANT && amount->ticks
               ? amount->ticks
               : gk_computed_ticks(world, amount_seconds(world, amount, place), place->title,
                                   place->field);
}

gk_ticks gk_magnitude_period(gk_world *world, const gk_linked_magnitude *amount,
                             const gk_place *place) {
    double seconds = amount_seconds(world, amount, place);
    return gk_computed_ticks(world, seconds, place->title, place->field) ? gk_to_period(seconds)
                                                                         : 0;
}

static void take_snapshots_of(gk_world *world, gk_index effect, bool only_curves) {
    const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
    gk_place place = {effect, rule->label.title, "a snapshot"};
    for (size_t i = 0; i < rule->snapshots.count; i++) {
        gk_linked_magnitude unscaled = *rule->snapshots.items[i];
        if (only_curves && unscaled.kind != GK_MAGNITUDE_CURVE)
            continue;
        if (only_curves) {
            gk_effect_extra *extra = gk_edit_extra_of(world, effect);
            extra->captures =
                gk_params_set(world, extra->captures, unscaled.snapshot_key, gk_nil());
        }
        unscaled.scale = 1;
        unscaled.offset = 0;
        unscaled.scale_from = unscaled.offset_from = NULL;
        gk_value x = amount_or_raise(world, &unscaled, &place);
        if (x.type == GK_TYPE_NIL || (x.type == GK_TYPE_NUMBER && !gk_is_finite(x)))
            raise_bad_amount(world, &unscaled, &place, x);
        gk_effect_extra *extra = gk_edit_extra_of(world, effect);
        extra->captures = gk_params_set(world, extra->captures, unscaled.snapshot_key, x);
    }
}

void gk_take_snapshots(gk_world *world, gk_index effect) {
    take_snapshots_of(world, effect, false);
}

void gk_retake_curves(gk_world *world, gk_index effect) {
    take_snapshots_of(world, effect, true);
}
