#include "drivers/receivers.h"

#include "drivers/handler.h"
#include "drivers/operation.h"
#include "drivers/script.h"
#include "gameplay/cast.h"
#include "gameplay/reactive.h"
#include "state/list.h"

/* No record is freed before the queue is empty, so an index still names the same effect. */
static void react(gk_world *world, gk_index effect, gk_hook hook, gk_call *call,
                  const char *field) {
    call->effect = gk_effect_handle(world, effect);
    gk_run_handler(world, hook, call, gk_rule_of_effect(world, effect)->label.title, field);
}

/* It was active at the hit. One that was removed since is spent, but a cast that strikes and
 * returns has only let it go, or left it inhibited. */
static bool still_deals(const gk_world *world, gk_index effect) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    return record->flags & (GK_EFFECT_ON | GK_EFFECT_LET_GO) &&
           !gk_entity_at(world, record->target)->ended;
}

void gk_deliver_dealt(gk_world *world, const gk_hit *hit, gk_indexes effects) {
    if (gk_to_number(hit->amount) == 0)
        return;
    gk_call call;
    gk_call_init(&call, GK_CALL_DEALT, hit->source);
    call.name = hit->attribute;
    call.hit = hit;
    for (size_t i = 0; i < effects.count; i++)
        if (still_deals(world, effects.items[i]))
            react(world, effects.items[i], gk_rule_of_effect(world, effects.items[i])->on_dealt,
                  &call, "on_dealt");
}

static bool awaits_event(const gk_world *world, gk_index cast, gk_name tag) {
    const gk_cast_record *record = gk_cast_at(world, cast);
    return record->phase == GK_CAST_WAITS_EVENT &&
           gk_names_within(&world->names, tag, record->awaited_tag);
}

static gk_indexes awaiting_casts(gk_world *world, gk_index entity, gk_name tag) {
    gk_index first = gk_entity_at(world, entity)->casts;
    gk_indexes list = {GK_SCRATCH(world, gk_index, gk_list_length(world, GK_CASTS, first)), 0};
    GK_EACH (world, GK_CASTS, cast, first)
        if (awaits_event(world, cast, tag))
            list.items[list.count++] = cast;
    return list;
}

static void end_event_wait(gk_world *world, void *cast) {
    gk_cast_stop_waiting(world, *(gk_index *)cast, GK_CAST_QUEUED);
}

void gk_deliver_event(gk_world *world, gk_entity entity, gk_name tag, const gk_payload *payload) {
    gk_indexes effects = gk_reacting_effects(world, entity.slot, false);
    gk_indexes casts = awaiting_casts(world, entity.slot, tag);
    gk_names triggered = gk_triggered_by(world, entity.slot, tag, true);
    gk_call call;
    gk_call_init(&call, GK_CALL_EVENT, entity);
    call.name = tag;
    call.payload = payload;
    for (size_t i = 0; i < effects.count; i++) {
        gk_keyed_hooks hooks = gk_rule_of_effect(world, effects.items[i])->on_event;
        for (size_t j = 0; j < hooks.count; j++)
            if (gk_effect_at(world, effects.items[i])->flags & GK_EFFECT_ACTIVE &&
                gk_names_within(&world->names, tag, hooks.items[j].name))
                react(world, effects.items[i], hooks.items[j].hook, &call, "on_event");
    }
    for (size_t i = 0; i < casts.count; i++) {
        if (!awaits_event(world, casts.items[i], tag))
            continue;
        if (gk_operate(world, end_event_wait, &casts.items[i]) != GK_OK)
            gk_reraise(&world->context);
        gk_run_cast(world, casts.items[i], GK_WAKE_EVENT, payload, tag);
    }
    for (size_t i = 0; i < triggered.count; i++)
        gk_trigger_ability(world, entity, triggered.items[i], payload);
}
