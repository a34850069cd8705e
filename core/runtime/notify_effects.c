#include "runtime/notify_effects.h"

#include "gameplay/cast.h"
#include "gameplay/hit.h"
#include "gameplay/reactive.h"
#include "gameplay/wait.h"
#include "runtime/chain.h"
#include "runtime/handler.h"
#include "runtime/kept.h"
#include "runtime/operation.h"
#include "runtime/trigger.h"
#include "state/list.h"
#include "state/queue.h"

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

bool gk_deliver_hit(gk_world *world, const gk_hit *hit, uint32_t dealers, gk_progress *progress) {
    if (!gk_hit_is_felt(hit))
        return true;
    while (progress->effect < progress->effects.count) {
        if (world->turns.script_due)
            return false;
        bool dealt = progress->effect < dealers;
        gk_index effect = progress->effects.items[progress->effect++];
        const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
        gk_call call;
        gk_call_init(&call, GK_CALL_DEALT,
                     gk_entity_handle(world, gk_effect_at(world, effect)->target));
        call.name = hit->attribute;
        call.hit = hit;
        if (still_deals(world, effect))
            react(world, effect, dealt ? rule->on_dealt : rule->on_taken, &call,
                  dealt ? "on_dealt" : "on_taken");
    }
    return true;
}

void gk_gather_for_event(gk_world *world, const gk_queued *event, gk_progress *progress) {
    gk_index entity = event->entity.slot;
    gk_name tag = event->name;
    progress->casts = gk_casts_for_event(world, entity, tag);
    gk_indexes *effects = &progress->effects;
    effects->items =
        GK_SCRATCH(world, gk_index, event->spent_count + gk_count_reactive(world, entity));
    for (uint32_t i = 0; i < event->spent_count; i++) {
        gk_index spent = world->ended.items[event->first_spent + i].index;
        if (gk_effect_at(world, spent)->target == entity)
            effects->items[effects->count++] = spent;
    }
    progress->spent = effects->count;
    GK_EACH_REACTIVE (world, effect, entity)
        if (gk_rule_of_effect(world, effect)->on_event.count)
            effects->items[effects->count++] = effect;
    progress->triggered = gk_triggered_by(world, entity, tag, true);
}

bool gk_deliver_event(gk_world *world, const gk_queued *event, gk_progress *progress) {
    gk_call call;
    gk_call_init(&call, GK_CALL_EVENT, event->entity);
    call.name = event->name;
    call.payload = event->payload;
    for (; progress->effect < progress->effects.count; progress->effect++, progress->hook = 0) {
        gk_index effect = progress->effects.items[progress->effect];
        gk_keyed_hooks hooks = gk_rule_of_effect(world, effect)->on_event;
        while (progress->hook < hooks.count) {
            if (world->turns.script_due)
                return false;
            size_t at = progress->hook++;
            if ((progress->effect < progress->spent ||
                 gk_effect_at(world, effect)->flags & GK_EFFECT_ACTIVE) &&
                gk_names_within(&world->names, event->name, hooks.items[at].name))
                react(world, effect, hooks.items[at].hook, &call, "on_event");
        }
    }
    return true;
}

typedef struct met_wait {
    gk_index cast;
    size_t met;
} met_wait;

static void wake_by_notice(gk_world *world, void *context) {
    gk_wake_for_awaited(world, ((met_wait *)context)->cast, ((met_wait *)context)->met);
}

void gk_offer_notice(gk_world *world, gk_index cast) {
    const gk_queued *notice = gk_queued_at(world, world->delivering);
    gk_begin_run(world, NULL, 0);
    if (gk_is_in_turn(world, cast)) {
        gk_keep_for(world, cast, false);
        return;
    }
    met_wait wait = {cast, notice->kind == GK_ON_HIT
                               ? gk_awaited_hit(world, cast, &world->hits.items[notice->hit - 1])
                               : gk_awaited_event(world, cast, notice->entity.slot, notice->name)};
    if (wait.met && gk_operate(world, wake_by_notice, &wait) != GK_OK)
        gk_reraise(&world->context);
}
