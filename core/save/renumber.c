#include "save/renumber.h"

#include "save/search.h"

uint64_t gk_renumber(gk_context *context, gk_numbering *numbering, uint64_t number) {
    if (!numbering || !number)
        return number;
    if (!numbering->is_settled)
        return *GK_PUSH(context, numbering->former) = number;
    return numbering->last + 1 +
           gk_find_key(numbering->former.items, numbering->former.count, sizeof number, number);
}

void gk_settle_numbering(gk_context *context, gk_scratch *memory, gk_numbering *numbering,
                         uint64_t last) {
    uint64_t *items = numbering->former.items;
    size_t kept = 0;
    gk_sort(context, memory, items, numbering->former.count, sizeof *items, gk_key_before, NULL);
    for (size_t i = 0; i < numbering->former.count; i++)
        if (!kept || items[i] != items[kept - 1])
            items[kept++] = items[i];
    numbering->former.count = kept;
    numbering->last = last;
    numbering->is_settled = true;
}

void gk_renumber_journal(gk_context *context, gk_numbering *ids, gk_numbering *serials,
                         gk_value *values, size_t count) {
    for (size_t at = 0; at + 2 < count; at++) {
        if (values[at].type != GK_TYPE_NIL || values[at + 1].type != GK_TYPE_INTEGER)
            continue;
        int64_t mark = values[at + 1].as.integer;
        if (mark != GK_JOURNAL_EFFECT && mark != GK_JOURNAL_CAST && mark != GK_JOURNAL_ENTITY_ID)
            continue;
        at += mark == GK_JOURNAL_ENTITY_ID ? 2 : 3;
        if (at < count && values[at].type == GK_TYPE_INTEGER && values[at].as.integer > 0)
            values[at].as.integer =
                (int64_t)gk_renumber(context, mark == GK_JOURNAL_ENTITY_ID ? ids : serials,
                                     (uint64_t)values[at].as.integer);
    }
}
