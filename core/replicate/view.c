#include "replicate/view.h"

#include "base/random.h"
#include "replicate/patch.h"
#include "save/format.h"

gk_view_entry *gk_view_find(const gk_view *view, uint64_t id) {
    size_t low = 0, high = view->entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        gk_view_entry *entry = view->entries.items[middle];
        if (entry->id == id)
            return entry;
        if (entry->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static bool view_entry_holds(const gk_view_entry *entry, gk_bytes record) {
    return entry && entry->size == record.size &&
           (record.size == 0 || memcmp(entry + 1, record.data, record.size) == 0);
}

static void share_view_entry(gk_context *context, gk_view *view, gk_view_entry *entry) {
    *GK_PUSH(context, view->entries) = entry;
    entry->users++;
}

void gk_view_add(gk_context *context, gk_view *view, uint64_t id, gk_bytes record,
                 gk_view_entry *earlier) {
    if (view_entry_holds(earlier, record)) {
        share_view_entry(context, view, earlier);
        return;
    }
    GK_RESERVE(context, view->entries, view->entries.count + 1);
    gk_view_entry *entry = (gk_view_entry *)gk_allocate(context, sizeof *entry + record.size);
    entry->id = id;
    entry->size = (uint32_t)record.size;
    if (record.size)
        memcpy(entry + 1, record.data, record.size);
    entry->checksum = gk_checksum((const uint8_t *)(entry + 1), record.size);
    share_view_entry(context, view, entry);
}

void gk_view_free(gk_context *context, gk_view *view) {
    for (size_t i = 0; i < view->entries.count; i++) {
        gk_view_entry *entry = view->entries.items[i];
        if (--entry->users == 0)
            gk_free(context, entry, sizeof *entry + entry->size);
    }
    GK_VECTOR_FREE(context, view->entries);
    view->number = 0;
}

static void write_view_loss(const gk_writer *out, const gk_view_entry *old) {
    size_t mark = gk_open_section(out, GK_SECTION_GONE);
    gk_put_uint(out, old->id);
    gk_close_section(out, mark);
}

static void write_view_change(const gk_writer *out, const gk_view_entry *old,
                              const gk_view_entry *entry) {
    if (old == entry || view_entry_holds(old, gk_view_entry_bytes(entry)))
        return;
    size_t mark = gk_open_section(out, GK_SECTION_CHANGED);
    gk_put_uint(out, entry->id);
    gk_put_patch(out, gk_view_entry_bytes(old), gk_view_entry_bytes(entry));
    gk_close_section(out, mark);
}

void gk_put_view_changes(const gk_writer *out, const gk_view *baseline, const gk_view *view) {
    gk_view_entry *const *olds = baseline->entries.items;
    size_t at = 0, count = baseline->entries.count;
    for (size_t i = 0; i < view->entries.count; i++) {
        const gk_view_entry *entry = view->entries.items[i];
        while (at < count && olds[at]->id < entry->id)
            write_view_loss(out, olds[at++]);
        write_view_change(out, at < count && olds[at]->id == entry->id ? olds[at++] : NULL, entry);
    }
    while (at < count)
        write_view_loss(out, olds[at++]);
}

void gk_scan_view_changes(gk_reader packet, const gk_view *baseline, gk_view *view,
                          gk_buffer *work) {
    gk_context *context = packet.context;
    gk_writer patched = {context, work};
    gk_view_entry *const *olds = baseline->entries.items;
    size_t at = 0, count = baseline->entries.count;
    uint64_t last_id = 0;
    gk_reader body;
    for (unsigned tag; (tag = gk_scan_section(&packet, &body)) != 0;) {
        if (tag != GK_SECTION_CHANGED && tag != GK_SECTION_GONE)
            continue;
        uint64_t id = gk_scan_uint(&body, GK_MAX_SERIAL);
        gk_expect(&body, id > last_id, "its entities are out of order");
        last_id = id;
        while (at < count && olds[at]->id < id)
            share_view_entry(context, view, olds[at++]);
        gk_view_entry *old = at < count && olds[at]->id == id ? olds[at++] : NULL;
        if (tag == GK_SECTION_GONE)
            continue;
        work->count = 0;
        gk_apply_patch(&body, gk_view_entry_bytes(old), &patched);
        gk_bytes record = {work->items, work->count};
        gk_view_add(context, view, id, record, old);
    }
    while (at < count)
        share_view_entry(context, view, olds[at++]);
}

uint64_t gk_view_digest(const gk_view *view) {
    uint64_t digest = 0;
    for (size_t i = 0; i < view->entries.count; i++)
        digest = gk_mix_bits(digest ^ view->entries.items[i]->checksum);
    return digest;
}

const gk_view *gk_history_find(const gk_history *history, uint64_t number) {
    static const gk_view nothing = {0, {NULL, 0, 0}};
    for (size_t i = 0; i < history->count; i++)
        if (history->recent[i].number == number)
            return &history->recent[i];
    if (history->baseline.number == number)
        return &history->baseline;
    return number == 0 ? &nothing : NULL;
}

const gk_view *gk_history_newest(const gk_history *history) {
    return history->count ? &history->recent[history->count - 1] : &history->baseline;
}

static void forget_oldest_views(gk_context *context, gk_history *history, size_t count) {
    for (size_t i = 0; i < count; i++)
        gk_view_free(context, &history->recent[i]);
    history->count -= count;
    memmove(history->recent, history->recent + count, history->count * sizeof *history->recent);
}

void gk_history_add(gk_context *context, gk_history *history, gk_view *view) {
    if (history->count == GK_MAX_PACKETS_IN_FLIGHT)
        forget_oldest_views(context, history, 1);
    history->recent[history->count++] = *view;
    GK_ZERO(*view);
}

bool gk_history_advance(gk_context *context, gk_history *history, uint64_t number) {
    for (size_t i = 0; i < history->count; i++) {
        if (history->recent[i].number != number)
            continue;
        gk_view_free(context, &history->baseline);
        history->baseline = history->recent[i];
        GK_ZERO(history->recent[i]);
        forget_oldest_views(context, history, i + 1);
        return true;
    }
    return false;
}

void gk_history_free(gk_context *context, gk_history *history) {
    forget_oldest_views(context, history, history->count);
    gk_view_free(context, &history->baseline);
}
