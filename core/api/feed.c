/* The server's side of replication. */
#include "api/arguments.h"
#include "replicate/news.h"
#include "replicate/view.h"
#include "save/keeper.h"
#include "save/search.h"
#include "state/list.h"
#include "state/roster.h"

static const gk_notice FED_NOTICES[] = {GK_ON_ATTRIBUTE,      GK_ON_HIT,
                                        GK_ON_EFFECT_APPLIED, GK_ON_EFFECT_TICKED,
                                        GK_ON_EFFECT_STACKED, GK_ON_EFFECT_REMOVED,
                                        GK_ON_EFFECT_REFUSED, GK_ON_ABILITY_ACTIVATED,
                                        GK_ON_ABILITY_ENDED,  GK_ON_ABILITY_REFUSED,
                                        GK_ON_EVENT,          GK_ON_CUE};

struct gk_feed {
    gk_attachment attachment;
    gk_feed_options options;
    gk_subscription subscriptions[GK_COUNT_OF(FED_NOTICES)];
    gk_history history;
    gk_view next;    /* being made */
    bool start_over; /* the client has said that it has nothing */
    uint64_t sent, confirmed;
    uint64_t last_id; /* the world's, at the last packet */
    /* Sections, each starting with the number of the first packet that it is for. */
    gk_buffer unsent, unacknowledged;
    gk_buffer record;
    GK_VECTOR(uint64_t) ids;
};

static void empty_feed(gk_attachment *attachment) {
    gk_feed *feed = (gk_feed *)attachment;
    gk_context *context = &attachment->world->context;
    for (size_t i = 0; i < GK_COUNT_OF(FED_NOTICES); i++)
        (void)gk_unlisten(attachment->world, feed->subscriptions[i]);
    gk_history_free(context, &feed->history);
    gk_view_free(context, &feed->next);
    GK_VECTOR_FREE(context, feed->unsent);
    GK_VECTOR_FREE(context, feed->unacknowledged);
    GK_VECTOR_FREE(context, feed->record);
    GK_VECTOR_FREE(context, feed->ids);
}

typedef struct gk_feeding {
    gk_feed *feed;
    gk_news news;
} gk_feeding;

static void write_unsent_news(void *context) {
    gk_feeding *feeding = (gk_feeding *)context;
    gk_feed *feed = feeding->feed;
    gk_world *world = feed->attachment.world;
    gk_encoder encoder = gk_encoder_for(world, &feed->unsent, GK_ENVELOPE_PACKET);
    gk_list_actor_params(world, &feeding->news.actor);
    size_t mark = gk_open_section(&encoder.out, GK_SECTION_NOTICE);
    gk_put_uint(&encoder.out, feed->sent + 1);
    gk_encode_news(&encoder, &feeding->news);
    gk_close_section(&encoder.out, mark);
}

/* An entity that only comes into view brings its state, and not its past. */
static gk_status note_news(gk_world *world, void *context, gk_call *call) {
    gk_feed *feed = (gk_feed *)context;
    uint64_t id = gk_entity_id(world, call->entity);
    if (!feed->sent || feed->unsent.count > GK_MAX_NOTICE_BACKLOG ||
        (id <= feed->last_id && !gk_view_find(gk_history_newest(&feed->history), id)))
        return GK_OK;
    gk_feeding feeding = {feed, gk_news_of(world, call)};
    if (gk_kind_of_news(world, &feeding.news) == GK_NEWS_STATE)
        return GK_OK;
    size_t before = feed->unsent.count;
    gk_status status = gk_protect(&world->context, write_unsent_news, &feeding);
    if (status != GK_OK)
        feed->unsent.count = before;
    return status;
}

static gk_status attach_feed(gk_world *world, const gk_feed_options *options, gk_feed **feed) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    if (!feed)
        GK_RAISE(world, GK_ERROR_ARGUMENT, "there is nowhere to put the feed");
    *feed = (gk_feed *)gk_attach(world, &gk_keeper_of(world)->feeds, sizeof **feed, empty_feed);
    if (options)
        (*feed)->options = *options;
    return GK_END(world, GK_OK);
}

gk_status gk_feed_create(gk_world *world, const gk_feed_options *options, gk_feed **feed) {
    GK_GIVE(feed, (gk_feed *)NULL);
    gk_status status = attach_feed(world, options, feed);
    if (status != GK_OK || !*feed)
        return status;
    gk_listener listener;
    GK_ZERO(listener);
    listener.hook.fn = note_news;
    listener.hook.context = *feed;
    for (size_t i = 0; status == GK_OK && i < GK_COUNT_OF(FED_NOTICES); i++) {
        listener.notice = FED_NOTICES[i];
        status = gk_listen(world, &listener, &(*feed)->subscriptions[i]);
    }
    if (status != GK_OK) {
        gk_feed_destroy(*feed);
        *feed = NULL;
    }
    return status;
}

void gk_feed_destroy(gk_feed *feed) {
    gk_attachment_free((gk_attachment *)feed);
}

static gk_reader reader_of_news(gk_feed *feed, const gk_buffer *buffer) {
    gk_reader in = {&feed->attachment.world->context, "feed", buffer->items, buffer->items};
    if (buffer->count)
        in.end += buffer->count;
    return in;
}

/* Forgets what went out in packets up to this one, and the oldest of what is past the limit. */
static void forget_news(gk_feed *feed, uint64_t packet) {
    gk_buffer *kept = &feed->unacknowledged;
    gk_reader rest = reader_of_news(feed, kept), body;
    for (gk_reader ahead = rest; gk_scan_section(&ahead, &body); rest = ahead)
        if (gk_scan_uint(&body, UINT64_MAX) > packet &&
            gk_bytes_left(&rest) <= GK_MAX_NOTICE_BACKLOG)
            break;
    kept->count = gk_bytes_left(&rest);
    if (kept->count)
        memmove(kept->items, rest.at, kept->count);
}

static void keep_news_in_view(gk_feed *feed) {
    gk_writer out = {&feed->attachment.world->context, &feed->unacknowledged};
    GK_RESERVE(out.context, feed->unacknowledged, feed->unacknowledged.count + feed->unsent.count);
    gk_reader in = reader_of_news(feed, &feed->unsent), body;
    for (const uint8_t *start = in.at; gk_scan_section(&in, &body); start = in.at) {
        (void)gk_scan_uint(&body, UINT64_MAX);
        uint64_t id = gk_scan_uint(&body, UINT64_MAX);
        if (gk_view_find(&feed->next, id) || gk_view_find(gk_history_newest(&feed->history), id))
            gk_put_raw(&out, start, (size_t)(in.at - start));
    }
    feed->unsent.count = 0;
    forget_news(feed, 0);
}

static void list_visible_ids(gk_feed *feed, const gk_entities *visible) {
    gk_world *world = feed->attachment.world;
    feed->ids.count = 0;
    GK_RESERVE(&world->context, feed->ids, 1);
    for (size_t i = 0; visible && i < visible->count; i++)
        if (gk_living_entity(world, visible->items[i]))
            *GK_PUSH(&world->context, feed->ids) = gk_entity_id(world, visible->items[i]);
    GK_EACH (world, GK_ENTITIES, entity, visible ? 0 : world->store.totals.entities)
        *GK_PUSH(&world->context, feed->ids) = gk_entity_at(world, entity)->id;
    GK_SORT(world, feed->ids.items, feed->ids.count, gk_key_before, NULL);
}

static void make_next_view(gk_feed *feed, const gk_entities *visible) {
    gk_world *world = feed->attachment.world;
    gk_encoder encoder = gk_encoder_for(world, &feed->record, GK_ENVELOPE_PACKET);
    const gk_view *newest = gk_history_newest(&feed->history);
    list_visible_ids(feed, visible);
    encoder.ids = visible ? feed->ids.items : NULL;
    encoder.id_count = feed->ids.count;
    gk_view_free(&world->context, &feed->next);
    feed->next.number = feed->sent + 1;
    for (size_t i = 0; i < feed->ids.count; i++) {
        uint64_t id = feed->ids.items[i];
        if (i > 0 && id == feed->ids.items[i - 1])
            continue;
        feed->record.count = 0;
        gk_encode_entity(&encoder, gk_roster_by_id(world, id));
        gk_bytes record = {feed->record.items, feed->record.count};
        gk_view_add(&world->context, &feed->next, id, record, gk_view_find(newest, id));
    }
}

static gk_bytes write_packet(gk_feed *feed) {
    gk_world *world = feed->attachment.world;
    gk_encoder encoder = gk_encoder_for(world, &world->keeper->output, GK_ENVELOPE_PACKET);
    const gk_writer *out = &encoder.out;
    const gk_view *baseline =
        feed->start_over ? gk_history_find(&feed->history, 0) : &feed->history.baseline;
    gk_begin_envelope(out, GK_ENVELOPE_PACKET);
    size_t mark = gk_open_section(out, GK_SECTION_PACKET);
    gk_put_uint(out, feed->next.number);
    gk_put_uint(out, baseline->number);
    gk_put_uint(out, feed->confirmed);
    gk_put_word(out, gk_view_digest(&feed->next));
    gk_close_section(out, mark);
    gk_encode_world(&encoder, feed->options.share_random);
    gk_put_view_changes(out, baseline, &feed->next);
    gk_put_raw(out, feed->unacknowledged.items, feed->unacknowledged.count);
    return gk_seal_envelope(out);
}

static gk_status make_packet(gk_feed *feed, const gk_entities *visible, gk_bytes *packet) {
    gk_world *world = feed->attachment.world;
    GK_BEGIN(world, GK_TO_READ, NULL);
    if (visible)
        gk_need_items(world, visible->items, visible->count);
    make_next_view(feed, visible);
    keep_news_in_view(feed);
    GK_GIVE(packet, write_packet(feed));
    gk_history_add(&world->context, &feed->history, &feed->next);
    feed->sent++;
    feed->last_id = world->store.totals.last_id;
    return GK_END(world, GK_OK);
}

gk_status gk_feed_delta(gk_feed *feed, const gk_entities *visible, gk_bytes *packet) {
    if (!feed->attachment.world)
        return GK_ERROR_STALE;
    gk_status status = gk_check_at_rest(feed->attachment.world, "making a packet");
    return status == GK_OK ? make_packet(feed, visible, packet) : status;
}

bool gk_feed_acknowledge(gk_feed *feed, uint64_t packet) {
    gk_world *world = feed->attachment.world;
    if (packet == 0) {
        feed->start_over = true;
        return true;
    }
    if (!world || !gk_history_advance(&world->context, &feed->history, packet))
        return false;
    feed->start_over = false;
    forget_news(feed, packet);
    return true;
}

void gk_feed_confirm(gk_feed *feed, uint64_t input) {
    if (input > feed->confirmed && input <= GK_MAX_SERIAL / 2)
        feed->confirmed = input;
}
