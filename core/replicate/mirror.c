#include "replicate/mirror.h"

#include "gameplay/stacking.h"
#include "runtime/dispatch.h"
#include "runtime/update.h"
#include "state/entity_list.h"
#include "state/list.h"
#include "state/queue.h"
#include "state/secrecy.h"
#include "state/sources.h"

static void release_inputs(gk_mirror *mirror, uint64_t up_to) {
    size_t kept = 0;
    for (size_t i = 0; i < mirror->inputs.count; i++) {
        gk_pending_input pending = mirror->inputs.items[i];
        if (pending.number > up_to)
            mirror->inputs.items[kept++] = pending;
        else if (pending.input.release)
            pending.input.release(pending.input.context);
    }
    mirror->inputs.count = kept;
}

static void empty_mirror(gk_attachment *attachment) {
    gk_mirror *mirror = (gk_mirror *)attachment;
    gk_context *context = &attachment->world->context;
    attachment->world->screen = NULL;
    attachment->world->list_predicted = NULL;
    attachment->world->note_predicted_end = NULL;
    release_inputs(mirror, UINT64_MAX);
    gk_view_free(context, &mirror->view);
    gk_known_free(context, &mirror->known);
    GK_VECTOR_FREE(context, mirror->rebuilt.ids);
    GK_VECTOR_FREE(context, mirror->rebuilt.changed);
    GK_VECTOR_FREE(context, mirror->rebuilt.foreseen);
    GK_VECTOR_FREE(context, mirror->inputs);
    GK_VECTOR_FREE(context, mirror->predicted.list);
}

/* Nothing is heard during a replay. What it comes to for the first time joins the packet's notices.
 */
static void note_replayed(gk_mirror *mirror, const gk_notice_data *data, gk_notice_role kind) {
    gk_world *world = mirror->attachment.world;
    if (kind == GK_ROLE_STATE ||
        (kind != GK_ROLE_END && gk_claim_predicted(world, &mirror->predicted, data)) ||
        kind == GK_ROLE_START)
        return;
    gk_notice_data *copy = gk_copy_notice(world, mirror->replayed, data);
    *mirror->end_of_notices = copy;
    mirror->end_of_notices = &copy->next;
    if (kind == GK_ROLE_PASSING)
        gk_add_predicted(world, &mirror->predicted, data, 0);
}

static bool screen_notice(gk_world *world, const gk_call *call) {
    gk_mirror *mirror = (gk_mirror *)world->save_context->mirror;
    gk_notice_data data = gk_data_of_notice(world, call);
    gk_notice_role kind = gk_role_of_notice(world, &data);

    if (mirror->end_of_notices) {
        note_replayed(mirror, &data, kind);
        return call->notice == GK_ON_ERROR;
    }
    if (kind == GK_ROLE_STATE || kind == GK_ROLE_END)
        return true;
    if (!mirror->acting && gk_claim_predicted(world, &mirror->predicted, &data))
        /* They have since heard that the earlier one ended, so they must hear this one start. */
        return kind == GK_ROLE_START;
    gk_add_predicted(world, &mirror->predicted, &data, mirror->acting);
    return true;
}

static gk_index list_predicted_entity(gk_world *world, gk_name archetype, const char *name,
                                      uint64_t credit) {
    gk_mirror *mirror = (gk_mirror *)world->save_context->mirror;
    return gk_list_foreseen(world, &mirror->rebuilt.foreseen, archetype, name, credit);
}

static bool effect_is_older(const void *world, const void *left, const void *right) {
    return gk_effect_at((const gk_world *)world, *(const gk_index *)left)->serial <
           gk_effect_at((const gk_world *)world, *(const gk_index *)right)->serial;
}

/* A client is not told whom another's aura holds, and would go on ticking a pool that has gone. */
static void end_what_aura_held(gk_world *world, gk_index holder, const gk_effect_rule *aura) {
    gk_indexes effects = gk_effects_from(world, gk_entity_at(world, holder)->id);
    GK_SORT(world, effects.items, effects.count, effect_is_older, world);
    for (size_t i = 0; i < effects.count; i++) {
        const gk_effect_record *record = gk_effect_at(world, effects.items[i]);
        if (record->name == aura->aura_effect && record->target != holder)
            gk_remove_stacks(world, effects.items[i], 1, GK_END_REMOVED);
    }
}

static void note_end_on_mirror(gk_world *world, gk_index entity) {
    GK_EACH (world, GK_EFFECTS, effect,
             gk_is_unowned(world, entity) ? gk_entity_at(world, entity)->effects : 0) {
        const gk_effect_rule *rule = gk_rule_of_effect(world, effect);
        if (rule->aura_effect && !rule->aura_linger)
            end_what_aura_held(world, entity, rule);
    }
    gk_note_foreseen_end(world, &((gk_mirror *)world->save_context->mirror)->rebuilt.foreseen,
                         entity);
}

gk_mirror *gk_start_mirror(gk_world *world, const gk_mirror_options *options) {
    gk_mirror *mirror =
        (gk_mirror *)gk_attach(world, &world->save_context->mirror, sizeof *mirror, empty_mirror);
    if (options)
        mirror->options = *options;
    mirror->max_lead = GK_TICKS_PER_SECOND;
    world->screen = screen_notice;
    world->list_predicted = list_predicted_entity;
    world->note_predicted_end = note_end_on_mirror;
    return mirror;
}

/* An input must leave the world at rest, whatever it does. */
static gk_status act_input(gk_world *world, const gk_input *input, bool again) {
    world->context.status = GK_OK;
    gk_running_code outer = gk_enter_code(world, GK_BY_INPUT);
    gk_status status = input->act(world, input->context);
    /* Since the first time, its entities may have left the view or been disowned. */
    if (gk_leave_code(world, outer, again ? status : GK_OK) || gk_is_refusal(status))
        status = GK_OK;
    if (status != GK_OK && world->context.status == GK_OK)
        (void)gk_set_error(&world->context, status, "an input failed: %s", gk_status_text(status));
    if (world->batches)
        (void)gk_end_batches(world);
    return status;
}

gk_status gk_predict_input(gk_mirror *mirror, const gk_input *input) {
    gk_world *world = mirror->attachment.world;
    gk_pending_input pending = {*input, mirror->last_input + 1, world->store.totals.now};
    mirror->acting = pending.number;
    gk_status status = act_input(world, input, false);
    mirror->acting = 0;
    if (status == GK_OK) {
        mirror->inputs.items[mirror->inputs.count++] = pending;
        mirror->last_input = pending.number;
    }
    return status;
}

typedef struct gk_applying {
    gk_mirror *mirror;
    gk_bytes bytes;
    gk_rebuild rebuild;
} gk_applying;

static void read_packet_for_mirror(void *context) {
    gk_applying *applying = (gk_applying *)context;
    gk_mirror *mirror = applying->mirror;
    gk_world *world = mirror->attachment.world;
    gk_rebuild *rebuild = &applying->rebuild;
    gk_open_packet(&rebuild->packet, &world->context, applying->bytes);
    if (rebuild->packet.number <= mirror->received)
        return;
    gk_read_packet(&rebuild->packet, &mirror->view, mirror->received, &rebuild->load.decoder);
    gk_plan_rebuild(rebuild, &mirror->view);
    /* The listeners have heard what was predicted as it happened. */
    gk_update_known(world, &mirror->known, mirror->rebuilt.last_serial);
}

static void take_packet_numbers(gk_mirror *mirror, const gk_packet *packet) {
    gk_world *world = mirror->attachment.world;
    mirror->received = packet->number;
    if (packet->confirmed > mirror->confirmed)
        mirror->confirmed = packet->confirmed;
    if (mirror->confirmed > mirror->last_input)
        mirror->last_input = mirror->confirmed;
    release_inputs(mirror, mirror->confirmed);
    for (gk_notice_data *data = packet->notices; data; data = data->next)
        data->heard = gk_confirm_predicted(world, &mirror->predicted, data);
    mirror->predicted.last_id = mirror->rebuilt.last_id;
    gk_renew_predicted(&mirror->predicted, world->store.totals.now, mirror->confirmed);
}

static void report_if_failed(gk_world *world, gk_status status) {
    if (status != GK_OK)
        (void)gk_report_failure(world, gk_context_message(&world->context));
}

static void run_mirror_to(gk_world *world, gk_ticks time) {
    if (time > world->store.totals.now)
        report_if_failed(world, gk_run_until(world, time));
}

static void replay_inputs(gk_mirror *mirror, gk_ticks was, gk_notice_data **end_of_notices) {
    gk_world *world = mirror->attachment.world;
    gk_ticks furthest = world->store.totals.now + mirror->max_lead;
    gk_ticks end = was < furthest ? was : furthest;
    mirror->end_of_notices = end_of_notices;
    (void)gk_dispatch(world, GK_OK);
    for (size_t i = 0; i < mirror->inputs.count; i++) {
        const gk_pending_input *pending = &mirror->inputs.items[i];
        run_mirror_to(world, pending->time < end ? pending->time : end);
        report_if_failed(world, act_input(world, &pending->input, true));
    }
    run_mirror_to(world, end);
    mirror->end_of_notices = NULL;
}

/* The server's clock has gone back, so the client's follows it and keeps only the lead it had. */
static gk_ticks turn_clock_back(gk_mirror *mirror, gk_ticks was, gk_ticks by) {
    for (size_t i = 0; i < mirror->inputs.count; i++)
        mirror->inputs.items[i].time -= by;
    for (size_t i = 0; i < mirror->predicted.list.count; i++)
        mirror->predicted.list.items[i].time -= by;
    for (size_t i = 0; i < mirror->rebuilt.foreseen.count; i++)
        mirror->rebuilt.foreseen.items[i].born -= by;
    return was - by;
}

static void tell_listeners_of_packet(gk_world *world, void *context) {
    gk_mirror *mirror = ((gk_applying *)context)->mirror;
    gk_end_held_entities(&((gk_applying *)context)->rebuild);
    gk_update_known(world, &mirror->known, mirror->rebuilt.last_serial);
    gk_tell_of_packet(world, &mirror->known, ((gk_applying *)context)->rebuild.packet.notices,
                      &mirror->predicted);
}

gk_status gk_apply_packet(gk_mirror *mirror, gk_bytes bytes, bool *applied) {
    gk_world *world = mirror->attachment.world;
    gk_ticks was = mirror->received ? world->store.totals.now : 0;
    gk_ticks last_time = mirror->rebuilt.now;
    gk_applying applying;
    gk_rebuild *rebuild = &applying.rebuild;
    GK_ZERO(applying);
    applying.mirror = mirror;
    applying.bytes = bytes;
    rebuild->last = &mirror->rebuilt;
    gk_load_init(&rebuild->load, world, &mirror->options.load);
    gk_status status = gk_protect(&world->context, read_packet_for_mirror, &applying);
    if (status == GK_OK && rebuild->packet.number > mirror->received)
        *applied = (status = gk_run_rebuild(rebuild)) == GK_OK;
    if (*applied) {
        gk_accept_packet(&rebuild->packet, &mirror->view);
        take_packet_numbers(mirror, &rebuild->packet);
        if (mirror->rebuilt.now < last_time)
            was = turn_clock_back(mirror, was, last_time - mirror->rebuilt.now);
        gk_mode outer = world->mode;
        world->mode.keeps_ended = true;
        world->held_back = 0;
        mirror->replayed = &rebuild->load.image.memory;
        replay_inputs(mirror, was, rebuild->packet.end_of_notices);
        world->mode = outer;
        gk_drop_unclaimed(&mirror->rebuilt.foreseen);
        status = gk_operate(world, tell_listeners_of_packet, &applying);
    }
    status = gk_dispatch(world, status);
    gk_load_free(&rebuild->load);
    gk_packet_free(&rebuild->packet, &world->context, &mirror->view);
    GK_VECTOR_FREE(&world->context, rebuild->ids);
    GK_VECTOR_FREE(&world->context, rebuild->movers);
    return status;
}
