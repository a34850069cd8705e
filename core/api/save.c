/* Saves, entities' records and the hash. */
#include "api/arguments.h"
#include "gameplay/motion.h"
#include "runtime/update.h"
#include "save/encode.h"
#include "save/group.h"
#include "save/import.h"
#include "save/load.h"
#include "save/save_context.h"
#include "state/clock.h"

static gk_status write_save(gk_world *world, gk_bytes *bytes) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_encoder encoder =
        gk_encoder_for(world, &gk_save_context_of(world)->output, GK_ENVELOPE_SAVE);
    GK_GIVE(bytes, gk_encode_save(&encoder));
    return GK_END(world, GK_OK);
}

gk_status gk_save(gk_world *world, gk_bytes *bytes) {
    gk_status status = gk_poll_before_copy(world, "save");
    return status == GK_OK ? write_save(world, bytes) : status;
}

static gk_status work_out_hash(gk_world *world, uint64_t *hash) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    GK_GIVE(hash, gk_hash_state(world));
    return GK_END(world, GK_OK);
}

gk_status gk_hash(gk_world *world, uint64_t *hash) {
    gk_status status = gk_poll_before_copy(world, "hash");
    return status == GK_OK ? work_out_hash(world, hash) : status;
}

static gk_status write_record(gk_world *world, gk_entity entity, bool permanent_only,
                              gk_bytes *bytes) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index index = gk_need_entity(world, entity);
    gk_encoder encoder =
        gk_encoder_for(world, &gk_save_context_of(world)->output, GK_ENVELOPE_RECORD);
    encoder.permanent_only = permanent_only;
    encoder.exported = gk_entity_at(world, index)->id;
    GK_GIVE(bytes, gk_encode_record(&encoder, index));
    return GK_END(world, GK_OK);
}

gk_status gk_export(gk_world *world, gk_entity entity, const gk_export_options *options,
                    gk_bytes *bytes) {
    gk_status status = gk_check_at_rest(world, "export");
    if (status == GK_OK)
        status = gk_poll_before_read(world, entity);
    if (status != GK_OK)
        return status;
    return write_record(world, entity, options && options->permanent_only, bytes);
}

typedef struct gk_load_call {
    gk_load load;
    gk_bytes bytes;
    double elapsed;
    gk_ticks away;
} gk_load_call;

static void read_save(void *context) {
    gk_load_call *call = (gk_load_call *)context;
    gk_load_decode(&call->load, call->bytes, GK_ENVELOPE_SAVE);
    gk_load_prepare_store(&call->load);
}

gk_status gk_restore(gk_world *world, gk_bytes bytes, const gk_load_options *options,
                     gk_load_report *report) {
    GK_INPUT(restore, bytes, options, report);
    gk_status status = gk_check_may_replace(world, "restore");
    if (status != GK_OK)
        return status;
    gk_load_call call;
    gk_load_init(&call.load, world, options);
    call.bytes = bytes;
    status = gk_protect(&world->context, read_save, &call);
    if (status == GK_OK)
        status = gk_load_replace(&call.load);
    gk_load_free(&call.load);
    if (status == GK_OK)
        GK_GIVE(report, call.load.report);
    return gk_dispatch(world, status);
}

static void check_place_of_arrival(const gk_load *load) {
    if (load->position && load->offset)
        GK_RAISE(load->world, GK_ERROR_ARGUMENT,
                 "an import takes a position or an offset, not both");
    if (load->position)
        (void)gk_checked_point(load->world, *load->position, "the position");
    if (load->offset)
        (void)gk_checked_point(load->world, *load->offset, "the offset");
}

static void read_record(void *context) {
    gk_load_call *call = (gk_load_call *)context;
    gk_world *world = call->load.world;
    call->away = gk_checked_ticks(world, call->elapsed, false, "the elapsed time");
    check_place_of_arrival(&call->load);
    if (gk_is_marked_as(call->bytes, GK_ENVELOPE_GROUP)) {
        if (call->away)
            GK_RAISE(world, GK_ERROR_ARGUMENT,
                     "a group goes on from where it was, so it takes no elapsed time");
        gk_load_decode_group(&call->load, call->bytes);
        return;
    }
    call->load.decoder.new_id = world->store.totals.last_id + 1;
    gk_load_decode(&call->load, call->bytes, GK_ENVELOPE_RECORD);
    gk_arrival *arrival = GK_TAKE(&world->context, &world->save_context->report, gk_arrival, 1);
    arrival->former_id = call->load.image.entities->id;
    arrival->id = call->load.decoder.new_id;
    call->load.report.arrivals.items = arrival;
    call->load.report.arrivals.count = 1;
}

static void warn_of_failure(void *context) {
    gk_load *load = (gk_load *)context;
    gk_report_warning(load->world, &load->report, gk_error_message(load->world));
}

gk_status gk_import(gk_world *world, gk_bytes bytes, const gk_import_options *options,
                    gk_entity *entity, gk_load_report *report) {
    GK_INPUT(import, bytes, options, entity, report);
    gk_entity unwanted, *imported = entity ? entity : &unwanted;
    GK_ZERO(*imported);
    gk_status status = gk_check_at_rest(world, "import");
    if (status != GK_OK)
        return status;
    gk_load_call call;
    gk_load_init(&call.load, world, options ? &options->load : NULL);
    call.bytes = bytes;
    call.elapsed = options ? options->elapsed : 0;
    call.load.position = options ? options->position : NULL;
    call.load.offset = options ? options->offset : NULL;
    status = gk_protect(&world->context, read_record, &call);
    if (status == GK_OK) {
        GK_GIVE(report, call.load.report);
        status = gk_load_add(&call.load, call.load.decoder.ids ? gk_build_group : gk_build_record,
                             imported);
    }
    status = gk_dispatch(world, status);
    bool unsaid = false;
    if (status == GK_OK && gk_dispatch(world, gk_end_import(world, &call.load.image)) != GK_OK)
        unsaid |= gk_protect(&world->context, warn_of_failure, &call.load) != GK_OK;
    gk_load_free(&call.load);
    if (status != GK_OK)
        return status;
    if (call.away && gk_run_entity(world, *imported, call.away, true) != GK_OK)
        unsaid |= gk_protect(&world->context, warn_of_failure, &call.load) != GK_OK;
    /* With no memory for the warning, that is the thing to say. */
    static const char *const dry[] = {"out of memory while the imported entity caught up"};
    if (unsaid) {
        call.load.report.warnings.items = dry;
        call.load.report.warnings.count = 1;
    }
    GK_GIVE(report, call.load.report);
    return GK_OK;
}
