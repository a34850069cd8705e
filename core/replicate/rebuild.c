#include "replicate/rebuild.h"

#include "gameplay/motion.h"
#include "save/moved.h"
#include "save/save_context.h"
#include "save/search.h"
#include "save/tables.h"
#include "state/body.h"
#include "state/entity_list.h"
#include "state/list.h"
#include "state/queue.h"
#include "state/timer.h"
#include "values/tag.h"

/* Its id and its archetype. */
static gk_bytes identity_in(const gk_shared *bytes, gk_context *context) {
    gk_bytes identity = gk_shared_bytes(bytes);
    if (!identity.size)
        return identity;
    const uint8_t *start = (const uint8_t *)identity.data;
    gk_byte_reader in = {context, "packet", start, start + identity.size};
    (void)gk_scan_uint(&in, UINT64_MAX);
    (void)gk_scan_string(&in);
    identity.size = (size_t)(in.at - start);
    return identity;
}

/* Those that hold the handle of one that is about to lose it have to be built again too. */
static void add_changed_by_packet(gk_rebuild *rebuild, const gk_view_entry *entry) {
    gk_world *world = rebuild->load.world;
    gk_index entity = gk_find_by_id(world, entry->id);
    gk_mover mover = {entry->id, {0, 0, 0}};
    if (entity && gk_differs_by_a_move(&world->context, gk_shared_bytes(gk_newest_bytes(entry)),
                                       gk_shared_bytes(entry->incoming->bytes), &mover.position)) {
        *GK_PUSH(&world->context, rebuild->movers) = mover;
        return;
    }
    const gk_mention *mention = gk_mentions_of(world, entity);
    *GK_PUSH(&world->context, rebuild->ids) = entry->id;
    if (!mention || gk_bytes_equal(identity_in(gk_newest_bytes(entry), &world->context),
                                   identity_in(entry->incoming->bytes, &world->context)))
        return;
    for (; mention; mention = mention->next)
        *GK_PUSH(&world->context, rebuild->ids) = gk_id_in_slot(world, mention->by);
}

static void choose_ids_to_rebuild(gk_rebuild *rebuild) {
    gk_world *world = rebuild->load.world;
    gk_rebuilt *last = rebuild->last;
    const gk_image *image = &rebuild->load.image;
    /* What was sound under the old counters has to be checked against lower ones. */
    if (image->now < last->now || image->last_id < last->last_id ||
        image->last_serial < last->last_serial || image->partial != last->partial)
        last->version = 0;
    gk_spread_changes(world);
    for (size_t i = 0; i < rebuild->packet.changes.count; i++)
        add_changed_by_packet(rebuild, rebuild->packet.changes.items[i]);
    gk_list_changed(&world->context, &world->entity_versions, last->version, &last->changed);
    for (size_t i = 0; i < last->changed.count; i++) {
        gk_index slot = last->changed.items[i];
        *GK_PUSH(&world->context, rebuild->ids) = gk_id_in_slot(world, slot);
        *GK_PUSH(&world->context, rebuild->ids) =
            slot < last->ids.count ? last->ids.items[slot] : 0;
    }
    uint64_t *ids = rebuild->ids.items;
    size_t count = 0;
    gk_sort(&world->context, &rebuild->load.image.memory, ids, rebuild->ids.count, sizeof *ids,
            gk_key_before, NULL);
    for (size_t i = 0; i < rebuild->ids.count; i++)
        if (ids[i] != (count ? ids[count - 1] : 0))
            ids[count++] = ids[i];
    rebuild->ids.count = count;
    gk_sort(&world->context, &rebuild->load.image.memory, rebuild->movers.items,
            rebuild->movers.count, sizeof(gk_mover), gk_key_before, NULL);
}

void gk_plan_rebuild(gk_rebuild *rebuild, const gk_view *view) {
    gk_load *load = &rebuild->load;
    load->builder.what = rebuild->packet.rest.what;
    choose_ids_to_rebuild(rebuild);
    for (size_t i = 0; i < rebuild->ids.count; i++)
        gk_decode_from_view(&load->decoder, gk_view_find(view, rebuild->ids.items[i]));
    gk_image_index(load->world, &load->image, load->builder.what);
    gk_load_check_missing(load);
    gk_keep_table_handles(load->world, &load->image, rebuild->last->version != 0);
    /* For much of the world, a copy to go back to is cheaper than the undo log. */
    if (rebuild->ids.count > 64 + load->world->store.pools[GK_ENTITIES].count / 8) {
        gk_store_make_room(&load->world->context, &load->fresh, &load->world->store);
        gk_store_copy(&load->fresh, &load->world->store);
    }
}

/* `saved` takes its place. With none, it goes. */
static void take_entity_apart(const gk_builder *builder, gk_index entity, gk_saved_entity *saved) {
    gk_world *world = builder->world;
    gk_scratch scratch = world->scratch;
    if (saved) {
        saved->handle = gk_entity_handle(world, entity);
        gk_roster_rename(world, entity, NULL);
    } else {
        /* It reads as it last did. */
        gk_names tags = gk_names_under(world, entity, GK_KEY_TAG_EXACT);
        for (size_t i = 0; i < tags.count; i++)
            if (!gk_lookup(world, entity, GK_KEY_TAG_LOOSE, tags.items[i]))
                gk_count_loose_tag(world, entity, tags.items[i], 1);
        gk_unlist_entity(world, entity);
        if (!gk_entity_at(world, entity)->held_back)
            gk_post_ended(world, GK_ENTITIES, entity);
    }
    gk_clear_parts(builder, entity, saved);
    world->used.queue = world->used.deferred_checks = world->used.tag_changes = 0;
    world->scratch.current = scratch.current ? scratch.current : world->scratch.first;
    world->scratch.used = scratch.used;
}

static void take_packet_totals(gk_world *world, const gk_image *image) {
    GK_KEEP(world, totals.now);
    GK_KEEP(world, totals.random);
    GK_KEEP(world, totals.last_id);
    GK_KEEP(world, totals.last_serial);
    GK_KEEP(world, totals.partial);
    GK_KEEP(world, totals.server_serial);
    gk_take_totals(&world->store.totals, image);
}

/* The listeners are told of those that notices name, and know them only if they count as changed.
 */
static void note_named_entities(gk_world *world, const gk_notice_data *notice) {
    for (; notice; notice = notice->next) {
        gk_index named[] = {gk_find_by_id(world, notice->entity),
                            gk_find_by_id(world, notice->instance.facts.entity)};
        for (size_t i = 0; i < GK_COUNT_OF(named); i++)
            if (named[i])
                gk_note_change(world, named[i]);
    }
}

/* Their ids are guesses, which the server may have given to others. */
static void take_foreseen_apart(gk_rebuild *rebuild) {
    gk_world *world = rebuild->load.world;
    gk_foreseen *foreseen = &rebuild->last->foreseen;
    gk_pair_foreseen(foreseen, &rebuild->load.image, rebuild->last->last_id);
    rebuild->held.items = GK_DECODED(&rebuild->load.decoder, gk_index, foreseen->count);
    for (size_t i = 0; i < foreseen->count; i++) {
        gk_index entity = gk_living_entity(world, foreseen->items[i].handle);
        gk_saved_entity *saved = foreseen->items[i].saved;
        if (!entity)
            continue;
        if (!saved) {
            gk_edit_entity(world, entity)->held_back = GK_HELD_FOR_REPLAY;
            rebuild->held.items[rebuild->held.count++] = entity;
        }
        take_entity_apart(&rebuild->load.builder, entity, saved);
        if (saved)
            gk_take_id_away(world, entity);
    }
}

static void give_foreseen_their_ids(gk_rebuild *rebuild) {
    gk_world *world = rebuild->load.world;
    const gk_foreseen *foreseen = &rebuild->last->foreseen;
    for (size_t i = 0; i < foreseen->count; i++) {
        const gk_saved_entity *saved = foreseen->items[i].saved;
        if (saved && saved->handle.stamp == foreseen->items[i].handle.stamp)
            gk_give_id(world, saved->handle.slot, saved->id);
    }
}

static void move_those_not_rebuilt(gk_rebuild *rebuild) {
    gk_world *world = rebuild->load.world;
    gk_signalled signalled = gk_start_signalling(world, rebuild->movers.count);
    for (size_t i = 0, rebuilt = 0; i < rebuild->movers.count; i++) {
        const gk_mover *mover = &rebuild->movers.items[i];
        while (rebuilt < rebuild->ids.count && rebuild->ids.items[rebuilt] < mover->id)
            rebuilt++;
        if (rebuilt == rebuild->ids.count || rebuild->ids.items[rebuilt] != mover->id)
            gk_put_entity(world, gk_find_by_id(world, mover->id), mover->position, &signalled);
    }
}

static void make_way_for_image(gk_load *load) {
    gk_rebuild *rebuild = (gk_rebuild *)load;
    gk_world *world = load->world;
    gk_index *olds = GK_DECODED(&load->decoder, gk_index, rebuild->ids.count);
    gk_saved_entity *next = load->image.entities;
    bool roster_changes = false;
    load->builder.keeps_world_params = true;
    load->builder.server_serial = rebuild->last->last_serial;
    for (size_t i = 0; i < rebuild->ids.count; i++)
        olds[i] = gk_find_by_id(world, rebuild->ids.items[i]);
    take_foreseen_apart(rebuild);
    for (size_t i = 0; i < rebuild->ids.count; i++) {
        uint64_t id = rebuild->ids.items[i];
        gk_saved_entity *saved = next && next->id == id ? next : NULL;
        gk_index entity = gk_roster_living(world, id);
        bool stays = saved && entity && !saved->handle.stamp &&
                     saved->archetype == gk_entity_at(world, entity)->archetype;
        next = saved ? saved->next : next;
        load->builder.keeps_world_params = id != GK_ID_OF_WORLD;
        roster_changes |= !stays;
        if (entity)
            take_entity_apart(&load->builder, entity, stays ? saved : NULL);
    }
    give_foreseen_their_ids(rebuild);
    /* What read them keeps the server's result, but has to find its edges again. */
    for (size_t i = 0; i < rebuild->ids.count; i++)
        if (olds[i])
            gk_signal_everything(world, olds[i]);
    if (!load->builder.keeps_world_params)
        gk_signal_everything(world, 0);
    else if (roster_changes)
        gk_signal(world, 0, GK_SIGNAL_PART, GK_PART_ENTITIES);
    take_packet_totals(world, &load->image);
    move_those_not_rebuilt(rebuild);
    note_named_entities(world, rebuild->packet.notices);
    /* An entity that a budget has left behind may have timers that the clock has passed. */
    for (gk_index timer; (timer = gk_schedule_first(world)) != 0 &&
                         gk_timer_at(world, timer)->due < load->image.now;)
        gk_timer_move(world, timer, gk_timer_now(world, timer), gk_timer_span(world, timer));
    /* The clock has jumped, perhaps backwards. */
    GK_EACH (world, GK_BODIES, body, world->store.totals.gliding) {
        gk_note_in_trees(world, body);
        gk_show_body(world, body, NULL);
    }
}

/* Encoding them finds what they mention, so that they count as changed when that does. */
static void watch_rebuilt_entities(void *context) {
    gk_rebuild *rebuild = (gk_rebuild *)context;
    gk_world *world = rebuild->load.world;
    gk_rebuilt *last = rebuild->last;
    gk_viewer all = {world, NULL, NULL, true, 0, 0, NULL};
    gk_list_changed(&world->context, &world->entity_versions, last->version, &last->changed);
    last->version = gk_close_version(&world->entity_versions);
    gk_spread_changes(world);
    for (size_t i = 0; i < last->changed.count; i++) {
        gk_index slot = last->changed.items[i];
        while (last->ids.count <= slot)
            *GK_PUSH(&world->context, last->ids) = 0;
        last->ids.items[slot] = gk_id_in_slot(world, slot);
        if (last->ids.items[slot])
            (void)gk_encoding_for(&all, slot);
    }
    /* One that names something which has yet to come is built again until it has. */
    for (const gk_saved_entity *saved = rebuild->load.image.entities; saved; saved = saved->next)
        if (saved->incomplete)
            gk_note_change(world, saved->handle.slot);
}

gk_status gk_run_rebuild(gk_rebuild *rebuild) {
    gk_rebuilt *last = rebuild->last;
    const gk_image *image = &rebuild->load.image;
    rebuild->load.make_way = make_way_for_image;
    gk_status status = gk_load_replace(&rebuild->load);
    if (status != GK_OK)
        return status;
    gk_await_foreseen(&last->foreseen);
    if (rebuild->ids.count)
        gk_announce_new_state(rebuild->load.world);
    last->now = image->now;
    last->last_id = image->last_id;
    last->last_serial = image->last_serial;
    last->partial = image->partial;
    if (gk_protect(&rebuild->load.world->context, watch_rebuilt_entities, rebuild) != GK_OK)
        last->version = 0;
    return GK_OK;
}

void gk_end_held_entities(gk_rebuild *rebuild) {
    gk_world *world = rebuild->load.world;
    for (size_t i = 0; i < rebuild->held.count; i++)
        if (gk_entity_at(world, rebuild->held.items[i])->held_back == GK_HELD_FOR_REPLAY)
            gk_post_ended(world, GK_ENTITIES, rebuild->held.items[i]);
}
