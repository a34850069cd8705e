#include "save/load.h"

#include "runtime/operation.h"
#include "runtime/settle.h"
#include "save/import.h"
#include "save/lingering.h"
#include "save/migrate.h"
#include "save/relink.h"
#include "save/relocate.h"
#include "save/save_context.h"
#include "state/body.h"
#include "state/depend.h"
#include "state/hook.h"
#include "state/journal.h"
#include "state/list.h"
#include "state/queue.h"
#include "state/tape.h"
#include "values/bound_field.h"
#include "values/recompute.h"

#define GK_MOST_WARNINGS 100

void gk_load_init(gk_load *load, gk_world *world, const gk_load_options *options) {
    GK_ZERO(*load);
    if (options)
        load->options = *options;
    load->world = load->decoder.world = load->builder.world = world;
    load->decoder.image = load->builder.image = &load->image;
}

void gk_load_free(gk_load *load) {
    gk_image_free(&load->world->context, &load->image);
    GK_VECTOR_FREE(&load->world->context, load->ids.former);
    GK_VECTOR_FREE(&load->world->context, load->serials.former);
    gk_store_free(&load->world->context, &load->fresh);
}

void gk_start_report(gk_world *world, gk_load_report *report) {
    GK_ZERO(*report);
    gk_scratch_reset(&gk_save_context_of(world)->report);
}

void gk_report_warning(gk_world *world, gk_load_report *report, const char *text) {
    gk_scratch *memory = &world->save_context->report;
    if (!report->warnings.items)
        report->warnings.items = GK_TAKE(&world->context, memory, const char *, GK_MOST_WARNINGS);
    if (report->warnings.count == GK_MOST_WARNINGS)
        return;
    const char *copy = gk_scratch_text(&world->context, memory, text, strlen(text));
    ((const char **)report->warnings.items)[report->warnings.count++] = copy;
}

void gk_report_lost_casts(gk_world *world, gk_load_report *report) {
    gk_report_these_lost(world, report, gk_unreplayable_casts(world, &world->save_context->report));
}

void gk_report_these_lost(gk_world *world, gk_load_report *report, gk_casts lost) {
    report->lost = lost;
    for (size_t i = 0; i < report->lost.count; i++) {
        const gk_cast_record *cast = gk_cast_at(world, report->lost.items[i].slot);
        world->text.count = 0;
        gk_text_add(&world->context, &world->text,
                    "the cast of \"%s\" by entity %llu cannot be replayed, and will end as lost",
                    gk_text_of(world, cast->name),
                    (unsigned long long)gk_entity_at(world, cast->owner)->id);
        gk_report_warning(world, report, world->text.items);
    }
}

void gk_load_check_missing(gk_load *load) {
    gk_world *world = load->world;
    bool drops = load->options.drop_missing;
    gk_start_report(world, &load->report);
    world->text.count = 0;
    for (size_t i = 0; i < load->image.missing.count; i++) {
        if (drops)
            world->text.count = 0;
        gk_text_add(&world->context, &world->text, drops ? "%s, and was dropped" : "%s; ",
                    load->image.missing.items[i]);
        if (drops)
            gk_report_warning(world, &load->report, world->text.items);
    }
    if (load->image.missing.count && !drops)
        GK_RAISE(world, GK_ERROR_UNKNOWN_NAME,
                 "the %s does not fit these rules: %suse renamed_from, or missing = \"drop\"",
                 load->builder.what, world->text.items);
}

void gk_load_decode(gk_load *load, gk_bytes bytes, gk_envelope kind) {
    gk_byte_reader in = gk_open_envelope(&load->world->context, bytes, kind);
    if (!load->builder.what)
        load->builder.what = in.what;
    load->image.version = gk_envelope_version(bytes);
    gk_decode_all(&load->decoder, &in);
    const gk_saved_entity *first = load->image.entities;
    if (kind == GK_ENVELOPE_RECORD)
        gk_expect(&in, first && !first->next && !first->casts,
                  "it does not hold one entity without casts");
    gk_load_check_missing(load);
}

void gk_take_totals(gk_totals *totals, const gk_image *image) {
    totals->now = image->now;
    totals->last_id = image->last_id;
    totals->last_serial = image->last_serial;
    totals->partial = image->partial;
    totals->server_serial = image->server_serial;
    totals->random = image->has_random ? image->random : totals->random;
}

void gk_load_prepare_store(gk_load *load) {
    gk_store_init(&load->world->context, &load->fresh);
    load->fresh.totals.random = load->world->store.totals.random;
    gk_take_totals(&load->fresh.totals, &load->image);
}

void gk_announce_new_state(gk_world *world) {
    gk_hook hook = world->options.on_release;
    gk_call call;
    for (gk_attachment *feed = gk_save_context_of(world)->feeds; feed; feed = feed->next)
        feed->follow_new_state(feed);
    if (!hook.fn)
        return;
    gk_call_init(&call, GK_CALL_RELEASE, gk_entity_handle(world, 0));
    world->hook.depth++;
    world->hook.kind = GK_CALL_RELEASE;
    (void)hook.fn(world, hook.context, &call);
    GK_ZERO(world->hook);
}

/* Pools come last, since a host may clamp one to its maximum as it is set. */
void gk_owe_every_field(gk_world *world, gk_index entity, bool as_remembered) {
    const gk_map *map = &gk_entity_at(world, entity)->map;
    for (int pools = 0; pools < 2; pools++) {
        for (uint32_t place = 0; place <= map->mask; place++) {
            gk_map_slot slot = gk_map_slots(world, map)[place];
            if (GK_KEY_HIGH(slot.key) != GK_KEY_ATTRIBUTE)
                continue;
            const gk_attribute_rule *rule = gk_rule_of_attribute(world, slot.value);
            if (rule->pool != (pools == 1) || !(rule->get.fn || rule->set.fn))
                continue;
            if (as_remembered)
                *GK_LIST_ADD(world, host_writes) = slot.value;
            else
                gk_owe_field(world, slot.value, true);
        }
    }
}

static gk_status call_on_entity(gk_world *world, void *context, gk_call *call) {
    const gk_load_options *options = (const gk_load_options *)context;
    return options->on_entity(world, options->context, call->entity);
}

static void introduce_entities(gk_load *load) {
    gk_hook own = {call_on_entity, &load->options}, hook = gk_hook_of_host(load->world, &own);
    for (const gk_saved_entity *entity = load->image.entities; entity; entity = entity->next) {
        gk_call call;
        gk_call_init(&call, GK_CALL_GET, entity->handle);
        if (entity->is_new && !gk_run_hook(load->world, hook, &call, load->builder.what, "object"))
            gk_reraise(&load->world->context);
    }
}

void gk_fit_built(gk_load *load) {
    gk_world *world = load->world;
    const gk_saved_entity *first = load->image.entities;
    if (load->options.on_entity)
        introduce_entities(load);
    gk_release_orphans(&load->builder);
    gk_load_parts(&load->builder, GK_LOAD_ENDINGS);
    gk_load_parts(&load->builder, GK_LOAD_BEFORE_VALUES);
    gk_settle_values(world);
    gk_load_parts(&load->builder, GK_LOAD_AFTER_VALUES);
    for (const gk_saved_entity *saved = first; saved; saved = saved->next) {
        const gk_linked_loadout *old_loadout = gk_image_loadout(&load->image, saved->archetype);
        if (old_loadout)
            gk_migrate_entity(world, saved->handle.slot, old_loadout);
    }
}

/* Nobody hears of a load. Scripts that changed rules have started or woken must still run. */
static void silence_queue(gk_load *load) {
    gk_world *world = load->world;
    size_t kept = 0;
    for (size_t i = 0; i < world->used.queue; i++) {
        const gk_queued *queued = &world->queue.items[i];
        if (queued->kind == GK_ON_ERROR)
            gk_report_warning(world, &load->report, queued->value.as.string);
        else if (queued->kind == GK_POST_SCRIPT || queued->kind == GK_POST_TRIGGER)
            world->queue.items[kept++] = *queued;
    }
    world->used.queue = kept;
}

void gk_settle_built(gk_load *load) {
    gk_world *world = load->world;
    gk_settle_loaded(world);
    gk_settle_and_report(world);
    silence_queue(load);
    for (const gk_saved_entity *saved = load->image.entities; saved; saved = saved->next)
        gk_owe_every_field(world, saved->handle.slot, false);
}

static void build_whole_state(gk_world *world, void *context) {
    gk_load *load = (gk_load *)context;
    world->mode.loading = true;
    /* With a second store, a failure throws one away. */
    gk_mode logging = world->mode;
    world->mode.undo_muted = load->fresh.pools[GK_ENTITIES].bytes != NULL;
    if (load->make_way)
        load->make_way(load);
    gk_build(&load->builder);
    world->mode = logging;
    gk_fit_built(load);
    gk_settle_built(load);
    /* On a mirror such a cast stays for as long as the server says. */
    if (load->decoder.from_zero)
        return;
    gk_journal_lose_unreplayable(world);
    gk_report_lost_casts(world, &load->report);
}

/* What the core takes for a caller's mistake is, here, a fault in the bytes. */
static gk_status blame_the_bytes(gk_load *load, gk_status status) {
    gk_context *context = &load->world->context;
    if (status == GK_OK || status == GK_ERROR_MEMORY || status == GK_ERROR_HOOK ||
        status == GK_ERROR_DATA)
        return status;
    return gk_set_error(context, GK_ERROR_DATA, "the %s cannot be loaded: %s", load->builder.what,
                        gk_context_message(context));
}

static void swap_stores(gk_load *load) {
    gk_store other = load->world->store;
    if (!load->fresh.pools[GK_ENTITIES].bytes)
        return;
    load->world->store = load->fresh;
    gk_forget_indexes(load->world);
    load->fresh = other;
}

gk_status gk_load_replace(gk_load *load) {
    gk_world *world = load->world;
    load->builder.origin = load->decoder.from_zero ? 0 : load->image.now;
    swap_stores(load);
    if (!load->make_way) {
        gk_change_again(&world->entity_versions, 0);
        gk_change_again(&world->table_versions, 0);
    }
    gk_mode outer = world->mode;
    world->mode.loading_packet =
        load->decoder.from_zero || load->image.partial || load->keeps_values;
    gk_status status = gk_operate(world, build_whole_state, load);
    world->mode = outer;
    if (status != GK_OK)
        swap_stores(load);
    else if (!load->make_way)
        gk_announce_new_state(world);
    return blame_the_bytes(load, status);
}

void gk_announce_arrivals(gk_load *load) {
    gk_world *world = load->world;
    uint64_t first_id = load->builder.new_id ? load->builder.new_id : load->image.entities->id;
    gk_signal(world, 0, GK_SIGNAL_PART, GK_PART_ENTITIES);
    gk_adopt_orphans(world, first_id);
    gk_resume_lingering(world, first_id);
    for (const gk_saved_entity *saved = load->image.entities; saved; saved = saved->next) {
        gk_index entity = gk_living_entity(world, saved->handle);
        if (!entity)
            continue;
        /* Auras take no members during a load. */
        gk_signal_body(world, gk_entity_at(world, entity)->body, NULL);
        gk_signal(world, entity, GK_SIGNAL_PART, GK_PART_PLACE);
        if (gk_is_heard(world, GK_ON_SPAWNED, entity, saved->archetype))
            gk_post(world, GK_ON_SPAWNED, entity, saved->archetype);
    }
}

void gk_build_record(gk_world *world, void *context) {
    gk_load *load = (gk_load *)context;
    gk_totals *totals = &world->store.totals;
    load->builder.new_id = load->decoder.new_id;
    load->builder.last_serial = totals->last_serial;
    GK_KEEP(world, totals.last_id);
    GK_KEEP(world, totals.last_serial);
    totals->last_id = load->decoder.new_id;
    totals->last_serial += load->image.serials.count;
    gk_mode outer = world->mode;
    world->mode.loading = true;
    gk_build(&load->builder);
    *load->imported = load->image.entities->handle;
    gk_relocate_arrivals(load);
    gk_begin_import(world, &load->image);
    gk_fit_built(load);
    gk_settle_built(load);
    world->mode = outer;
    gk_announce_arrivals(load);
}

gk_status gk_load_add(gk_load *load, void (*build)(gk_world *, void *), gk_entity *entity) {
    load->imported = entity;
    load->builder.joins = true;
    load->builder.origin = load->world->store.totals.now;
    gk_status status = gk_operate(load->world, build, load);
    if (status != GK_OK) {
        GK_ZERO(*entity);
        load->world->importing = 0;
    }
    return blame_the_bytes(load, status);
}
