#include "gameplay/execution.h"

#include "state/params.h"
#include "values/attribute.h"
#include "values/bound_field.h"
#include "values/condition.h"
#include "values/magnitude.h"
#include "values/modifier.h"
#include "values/node.h"
#include "values/recompute.h"
#include "values/stage.h"

static bool line_applies(gk_world *world, const gk_term *term, const gk_place *place) {
    if (term->context && !gk_test_passes_tags(&world->names, term->context,
                                              gk_effect_tags(world, place->effect, true)))
        return false;
    if (!gk_gate_is_set(&term->when))
        return true;
    gk_settle_values(world);
    return gk_holds(world, &term->when, gk_effect_at(world, place->effect)->target, place->effect,
                    place->title, "when");
}

static gk_value line_operand(gk_world *world, const gk_term *term, const gk_place *place) {
    gk_value value;
    if (term->amount.kind != GK_MAGNITUDE_CONSTANT)
        gk_settle_values(world);
    uint32_t stacks = place->live ? gk_stack_factor(world, place->effect) : 1;
    if (gk_amount_value(world, &term->amount, place, &value) == GK_OK &&
        gk_fit_operand(world, &value, term->op, term->attribute, stacks, place->title) == GK_OK)
        return value;
    if (term->amount.kind == GK_MAGNITUDE_HOOK)
        gk_raise_hook_failure(world);
    gk_reraise(&world->context);
}

/* One line is the terms of one modifier, run as a stage on the base. */
static gk_blow blow_of_line(gk_world *world, gk_terms line, gk_index attribute,
                            const gk_place *place) {
    const gk_attribute_rule *rule = gk_rule_of_attribute(world, attribute);
    gk_blow blow = {attribute, gk_nil(), gk_nil()};
    if (line.count == 1 && line.items->op == GK_OP_ADD) {
        blow.amount = gk_fit_attribute(world, rule, line_operand(world, line.items, place), true);
        return blow;
    }
    gk_stage stage;
    GK_ZERO(stage);
    for (size_t i = 0; i < line.count; i++)
        gk_stage_add(&stage, line.items[i].op, line_operand(world, &line.items[i], place), 0);
    gk_value before = gk_stored_base(world, attribute);
    blow.base = before;
    bool fits = gk_stage_run(&stage, &blow.base);
    blow.amount = blow.base = gk_fit_attribute(world, rule, blow.base, true);
    if (!fits || (gk_is_numeric(rule->type) && !gk_difference(blow.base, before, &blow.amount)))
        GK_RAISE(world, GK_ERROR_OVERFLOW, "%s: %s on \"%s\": %s", place->title, place->field,
                 gk_text_of(world, rule->label.name), gk_status_text(GK_ERROR_OVERFLOW));
    return blow;
}

static void run_lines(gk_world *world, gk_terms terms, const gk_place *place, gk_blow_sink sink,
                      void *context) {
    gk_index target = gk_effect_at(world, place->effect)->target;
    for (size_t at = 0; at < terms.count;) {
        gk_terms line = {&terms.items[at++], 1};
        for (; at < terms.count && terms.items[at].continues; at++)
            line.count++;
        if (!line_applies(world, line.items, place))
            continue;
        gk_blow blow = {gk_attribute_of(world, target, line.items->attribute), gk_nil(), gk_nil()};
        if (blow.attribute)
            blow = blow_of_line(world, line, blow.attribute, place);
        sink(world, place->effect, line.items->attribute, &blow, context);
    }
}

static void run_execution(gk_world *world, gk_hook hook, const gk_place *place, gk_blow_sink sink,
                          void *context) {
    gk_settle_values(world);
    size_t first = world->requests.count;
    gk_call call;
    gk_call_init(&call, GK_CALL_EXECUTE,
                 gk_entity_handle(world, gk_effect_at(world, place->effect)->target));
    call.effect = gk_effect_handle(world, place->effect);
    if (!gk_run_hook(world, hook, &call, place->title, place->field))
        gk_raise_hook_failure(world);
    for (size_t i = first, end = world->requests.count; i < end; i++) {
        gk_request request = world->requests.items[i];
        gk_blow blow = {gk_attribute_of(world, request.entity, request.attribute), request.amount,
                        gk_nil()};
        if (request.entity != call.entity.slot)
            gk_poll_fields(world, request.entity);
        sink(world, place->effect, request.attribute, &blow, context);
    }
    world->requests.count = first;
}

void gk_run_script(gk_world *world, gk_index effect, bool tick, gk_blow_sink sink, void *context) {
    const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
    const gk_script *script = tick ? &rule->tick : &rule->instant;
    gk_place place = {effect, rule->label.title, tick ? "tick" : "instant", tick};
    if (script->execute.fn)
        run_execution(world, script->execute, &place, sink, context);
    else
        run_lines(world, script->terms, &place, sink, context);
}

static void land_blow(gk_world *world, gk_index effect, gk_name name, const gk_blow *blow,
                      void *context) {
    (void)name;
    (void)context;
    if (blow->attribute)
        gk_land(world, effect, *blow);
}

/* A cue shows the params as the execution left them, such as whether the hit was critical. */
static void update_cue(gk_world *world, gk_posting *cue) {
    gk_payload *payload = GK_SCRATCH(world, gk_payload, 1);
    *payload = *cue->payload;
    payload->params =
        gk_scratch_params(&world->context, &world->scratch,
                          gk_params_list(world, gk_extra_of(world, cue->effect.slot)->params));
    cue->payload = payload;
}

void gk_execute(gk_world *world, gk_index effect, bool tick, size_t first_notice) {
    size_t first_hit = world->hits.count, end = world->queue.count;
    gk_run_script(world, effect, tick, land_blow, NULL);
    for (size_t i = first_notice; i < end; i++) {
        gk_posting *posting = &world->queue.items[i];
        posting->hit = (uint32_t)first_hit + 1;
        posting->hit_count = (uint32_t)(world->hits.count - first_hit);
        if (posting->kind == GK_ON_CUE)
            update_cue(world, posting);
    }
}
