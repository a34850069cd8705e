#include "drivers/dispatch.h"

#include "drivers/audience.h"
#include "drivers/handler.h"
#include "drivers/receivers.h"
#include "drivers/release.h"
#include "drivers/script.h"
#include "state/pool.h"
#include "state/queue.h"
#include "values/bound_field.h"

static const char *handler_field(int kind) {
    switch (kind) {
    case GK_ON_ATTRIBUTE:
        return "on_change";
    case GK_ON_EFFECT_APPLIED:
        return "on_apply";
    case GK_ON_EFFECT_TICKED:
        return "on_tick";
    case GK_ON_EFFECT_STACKED:
        return "on_stack";
    case GK_ON_EFFECT_REMOVED:
        return "on_remove";
    case GK_POST_OVERFLOW:
        return "on_overflow";
    case GK_POST_BLOCK:
        return "on_block";
    default:
        return "on_end";
    }
}

static void fill_call(const gk_posting *posting, gk_call *call) {
    int kind = posting->kind;
    gk_call_init(call,
                 kind == GK_POST_OVERFLOW ? GK_CALL_OVERFLOW
                 : kind == GK_POST_BLOCK  ? GK_CALL_BLOCK
                                          : GK_CALL_NOTICE,
                 posting->entity);
    if (kind < GK_NOTICE_COUNT)
        call->notice = (gk_notice)kind;
    call->name = posting->name;
    call->effect = posting->effect;
    call->cast = posting->cast;
    call->payload = posting->payload;
    call->old_value = posting->old_value;
    if (kind == GK_ON_ERROR)
        call->message = posting->value.as.string;
    else
        call->value = posting->value;
    if (kind == GK_ON_EFFECT_REMOVED || kind == GK_ON_ABILITY_ENDED)
        call->end = (gk_end)posting->detail;
    else if (kind == GK_ON_CUE)
        call->phase = (gk_cue_phase)posting->detail;
    else if (kind == GK_ON_EFFECT_REFUSED || kind == GK_ON_ABILITY_REFUSED || kind == GK_ON_ERROR)
        call->status = (gk_status)posting->detail;
}

static void deliver_notice(gk_world *world, const gk_posting *posting) {
    gk_call call;
    gk_hit hit;
    fill_call(posting, &call);
    if (posting->hit && (posting->kind == GK_ON_HIT || posting->kind == GK_ON_ATTRIBUTE)) {
        hit = world->hits.items[posting->hit - 1].hit;
        call.hit = &hit;
    }
    if (posting->hook.fn)
        gk_run_handler(world, posting->hook, &call, posting->title, handler_field(posting->kind));
    if (posting->kind == GK_ON_HIT && call.hit)
        gk_deliver_dealt(world, call.hit, world->hits.items[posting->hit - 1].dealers);
    if (posting->kind == GK_ON_EVENT && !posting->relayed)
        gk_deliver_event(world, posting->entity, posting->name, posting->payload);
    if (posting->kind == GK_ON_TAG && posting->detail & GK_TURN_TRIGGERS) {
        gk_names triggered = gk_triggered_by(world, posting->entity.slot, posting->name, false);
        for (size_t i = 0; i < triggered.count; i++)
            gk_trigger_ability(world, posting->entity, triggered.items[i], NULL);
    }
    if (posting->kind < GK_NOTICE_COUNT)
        gk_tell_listeners(world, &call, posting->detail, posting->relayed);
}

static void deliver_the_rest(void *context) {
    gk_world *world = (gk_world *)context;
    while (world->delivering < world->queue.count || world->host_writes.count) {
        gk_write_fields(world);
        if (world->delivering == world->queue.count)
            return;
        /* A copy, since the queue moves as handlers add to it. */
        gk_posting posting = world->queue.items[world->delivering++];
        if (posting.kind == GK_POST_TRIGGER)
            gk_trigger_ability(world, posting.entity, posting.name, NULL);
        else if (posting.kind != GK_POST_SCRIPT)
            deliver_notice(world, &posting);
        else if (gk_cast_at(world, posting.cast.slot)->phase == GK_CAST_QUEUED)
            gk_run_cast(world, posting.cast.slot, (gk_wake)posting.detail, NULL, 0);
    }
}

/* Straight to the listeners, since posting it would need memory. */
static void report_running_dry(void *context) {
    gk_world *world = (gk_world *)context;
    gk_call call;
    gk_call_init(&call, GK_CALL_NOTICE, gk_entity_handle(world, 0));
    call.notice = GK_ON_ERROR;
    call.status = GK_ERROR_MEMORY;
    call.message = "out of memory while running handlers";
    gk_tell_listeners(world, &call, 0, false);
}

static void empty_queue(gk_world *world) {
    bool reported = false;
    world->dispatching = true;
    while (gk_protect(&world->context, deliver_the_rest, world) != GK_OK || world->ran_dry) {
        GK_ZERO(world->hook);
        world->running_cast = world->batches = 0;
        world->ran_dry = false;
        if (!reported)
            (void)gk_protect(&world->context, report_running_dry, world);
        reported = true;
    }
    if (reported)
        gk_strand_casts(world);
    world->dispatching = world->chain_cut = false;
    world->delivering = world->chain_changes = 0;
    world->handler_title = NULL;
    world->queue.count = 0;
}

static void write_owed_fields(void *world) {
    gk_write_fields((gk_world *)world);
}

gk_status gk_dispatch(gk_world *world, gk_status status) {
    if (gk_in_hook(world))
        return status;
    bool drains = !world->dispatching && !world->batches;
    bool calls_out =
        world->host_writes.count || (drains && (world->queue.count || world->ended.count));
    /* Handlers' own calls overwrite the message, so the caller's is set aside. */
    gk_context kept;
    if (status != GK_OK && calls_out)
        gk_context_take_message(&kept, &world->context);
    while (!drains && world->host_writes.count &&
           gk_protect(&world->context, write_owed_fields, world) != GK_OK)
        world->ran_dry = true;
    if (drains) {
        if (world->queue.count || world->host_writes.count)
            empty_queue(world);
        if (world->ended.count)
            gk_release_ended(world);
        world->hits.count = world->settled_hits = 0;
        gk_scratch_reset(&world->scratch);
        gk_drop_retired(world);
    }
    if (status != GK_OK && calls_out) {
        gk_context_free(&world->context);
        gk_context_take_message(&world->context, &kept);
    }
    return status;
}

gk_status gk_end_call(gk_world *world, gk_operation *operation, gk_status status) {
    status = gk_operation_end(world, operation, status);
    return operation->access == GK_TO_READ ? status : gk_dispatch(world, status);
}

gk_status gk_fail_call(gk_world *world, gk_operation *operation) {
    gk_status status = gk_operation_undo(world, operation);
    return operation->access == GK_TO_READ ? status : gk_dispatch(world, status);
}
