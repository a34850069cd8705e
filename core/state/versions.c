#include "state/versions.h"

void gk_versions_reserve(gk_context *context, gk_versions *versions, size_t count) {
    GK_RESERVE(context, versions->slots, count);
    while (versions->slots.count < count)
        gk_clear(&versions->slots.items[versions->slots.count++], sizeof(gk_version));
    if (!versions->open)
        versions->slots.items[0].number = versions->slots.items[0].whole = versions->open = 1;
}

void gk_move_to_open_version(gk_versions *versions, gk_index slot) {
    gk_version *slots = versions->slots.items, *moved = &slots[slot];
    if (slot != versions->newest) {
        if (moved->number) {
            slots[moved->older].newer = moved->newer;
            slots[moved->newer].older = moved->older;
        }
        moved->older = versions->newest;
        moved->newer = slots[moved->older].newer;
        slots[moved->older].newer = slots[moved->newer].older = versions->newest = slot;
    }
    moved->number = versions->open;
}

void gk_open_whole_version(gk_versions *versions, gk_index slot) {
    gk_move_to_open_version(versions, slot);
    versions->slots.items[slot].whole = versions->open;
}

void gk_list_changed(gk_context *context, const gk_versions *versions, uint64_t after,
                     gk_slots *changed) {
    gk_index at = versions->newest;
    for (changed->count = 0; versions->slots.items[at].number > after;) {
        *GK_PUSH(context, *changed) = at;
        at = versions->slots.items[at].older;
        if (at == versions->newest)
            break;
    }
}

void gk_change_again(gk_versions *versions, uint64_t after) {
    for (size_t slot = 0; slot < versions->slots.count; slot++) {
        gk_version *version = &versions->slots.items[slot];
        version->number = version->number > after ? versions->open : version->number;
        version->whole = version->whole > after ? versions->open : version->whole;
    }
}
