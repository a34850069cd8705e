#include "save/group.h"

#include "save/part.h"
#include "save/relocate.h"
#include "save/save_context.h"
#include "state/entity_list.h"
#include "state/queue.h"
#include "values/recompute.h"

static void list_arrivals(gk_load *load) {
    size_t count = 0;
    bool has_leader = false;
    for (const gk_saved_entity *saved = load->image.entities; saved; saved = saved->next, count++)
        has_leader |= saved->id == load->image.leader;
    gk_expect_built(&load->builder, has_leader, "it lacks its first entity");
    gk_arrival *items =
        GK_TAKE(&load->world->context, &load->world->save_context->report, gk_arrival, count);
    load->report.arrivals.items = items;
    load->report.arrivals.count = count;
    for (const gk_saved_entity *saved = load->image.entities; saved; saved = saved->next, items++) {
        items->former_id = gk_former_number(&load->ids, saved->id);
        items->id = saved->id;
    }
}

/* A pet's name must not keep its owner out. */
static void drop_taken_names(gk_load *load) {
    gk_world *world = load->world;
    for (gk_saved_entity *saved = load->image.entities; saved; saved = saved->next) {
        if (saved->id == load->image.leader || !saved->name || !gk_find_by_name(world, saved->name))
            continue;
        world->text.count = 0;
        gk_text_add(&world->context, &world->text,
                    "the entity name \"%s\" is already in use, and was dropped", saved->name);
        gk_report_warning(world, &load->report, world->text.items);
        saved->name = NULL;
    }
}

void gk_load_decode_group(gk_load *load, gk_bytes bytes) {
    gk_world *world = load->world;
    gk_context *context = &world->context;
    load->decoder.ids = &load->ids;
    load->decoder.serials = &load->serials;
    gk_decoder unused = load->decoder;
    gk_load_decode(load, bytes, GK_ENVELOPE_GROUP);
    gk_expect_built(&load->builder, !load->image.partial, "it is from a mirror");
    gk_settle_numbering(context, &load->image.memory, &load->ids, world->store.totals.last_id);
    gk_settle_numbering(context, &load->image.memory, &load->serials,
                        world->store.totals.last_serial);
    gk_image_free(context, &load->image);
    load->decoder = unused;
    gk_load_decode(load, bytes, GK_ENVELOPE_GROUP);
    list_arrivals(load);
    if (load->options.drop_missing)
        drop_taken_names(load);
}

/* Conditions may end things now that the rest of the old world is gone, and handlers must hear of
 * that. So they are taken off the list until the load, which is silent, is over. */
static size_t put_off_conditions(gk_load *load, gk_deferred_check **later) {
    gk_world *world = load->world;
    size_t count = 0, kept = 0;
    gk_settle_values(world);
    *later = GK_DECODED(&load->decoder, gk_deferred_check, world->used.deferred_checks);
    for (size_t i = 0; i < world->used.deferred_checks; i++) {
        gk_deferred_check check = world->deferred_checks.items[i];
        if (check.kind == GK_CHECK_EFFECT_CONDITIONS || check.kind == GK_CHECK_CAST_CONDITIONS ||
            check.kind == GK_CHECK_QUEUED)
            (*later)[count++] = check;
        else
            world->deferred_checks.items[kept++] = check;
    }
    world->used.deferred_checks = kept;
    return count;
}

static void lose_unreplayable_arrivals(gk_load *load) {
    gk_world *world = load->world;
    gk_cast *items = GK_TAKE(&world->context, &world->save_context->report, gk_cast,
                             world->store.totals.unreplayable);
    gk_casts lost = {items, 0};
    for (const gk_saved_entity *saved = load->image.entities; saved; saved = saved->next) {
        GK_EACH (world, GK_CASTS, cast, gk_entity_at(world, saved->handle.slot)->casts) {
            if (!gk_cast_at(world, cast)->unreplayable)
                continue;
            gk_edit_cast(world, cast)->lost = true;
            items[lost.count++] = gk_cast_handle(world, cast);
        }
    }
    GK_KEEP(world, totals.lost);
    world->store.totals.lost += (uint32_t)lost.count;
    gk_report_these_lost(world, &load->report, lost);
}

void gk_build_group(gk_world *world, void *context) {
    gk_load *load = (gk_load *)context;
    gk_totals *totals = &world->store.totals;
    GK_KEEP(world, totals.last_id);
    GK_KEEP(world, totals.last_serial);
    totals->last_id += load->ids.former.count;
    totals->last_serial += load->serials.former.count;
    gk_mode outer = world->mode;
    world->mode.loading = true;
    gk_build(&load->builder);
    *load->imported = gk_entity_handle(world, gk_find_by_id(world, load->image.leader));
    gk_relocate_arrivals(load);
    gk_index outsiders = gk_build_holds(&load->builder, load->image.outside_holds, 0, 0);
    gk_fit_built(load);
    gk_deferred_check *later;
    size_t count = put_off_conditions(load, &later);
    gk_settle_built(load);
    lose_unreplayable_arrivals(load);
    world->mode = outer;
    gk_announce_arrivals(load);
    gk_release_holds_of_nobody(world, outsiders);
    for (size_t i = 0; i < count; i++)
        gk_defer_check(world, later[i].kind, later[i].index);
}
