/* Which entities and tables have changed, so that hashes and packets can pass over the rest. It is
 * by slot, and outside the state: nothing here is ever undone or rolled back. Noting a change that
 * did not happen costs only time. Entity 0 stands for the world's params. */
#ifndef GK_STATE_VERSIONS_H
#define GK_STATE_VERSIONS_H

#include "base/memory.h"
#include "state/records.h"

typedef struct gk_version {
    uint64_t number; /* that was open at its last change, or 0 */
    uint64_t whole;  /* the same, for its last change that was more than a move */
    gk_index older, newer;
    uint32_t viewers; /* feeds that have the entity in view */
} gk_version;

typedef struct gk_versions {
    GK_VECTOR(gk_version)
    slots; /* those with a number form a ring, in the order of their numbers */
    gk_index newest;
    uint64_t open;
} gk_versions;

typedef GK_VECTOR(gk_index) gk_slots;

/* Makes room for this many slots. Start from zero. */
void gk_versions_reserve(gk_context *context, gk_versions *versions, size_t count);
void gk_move_to_open_version(gk_versions *versions, gk_index slot);
void gk_open_whole_version(gk_versions *versions, gk_index slot);

GK_INLINE void gk_note_version(gk_versions *versions, gk_index slot) {
    if (versions->slots.items[slot].whole != versions->open)
        gk_open_whole_version(versions, slot);
}

/* For a change of nothing but an entity's position. */
GK_INLINE void gk_note_version_of_move(gk_versions *versions, gk_index slot) {
    if (versions->slots.items[slot].number != versions->open)
        gk_move_to_open_version(versions, slot);
}

static inline bool gk_has_only_moved(const gk_versions *versions, gk_index slot, uint64_t after) {
    return versions->slots.items[slot].whole <= after;
}

/* Returns a number that every later change is after. */
static inline uint64_t gk_close_version(gk_versions *versions) {
    return versions->open++;
}

void gk_list_changed(gk_context *context, const gk_versions *versions, uint64_t after,
                     gk_slots *changed);
/* What has changed after that number changes again: with 0, everything. */
void gk_change_again(gk_versions *versions, uint64_t after);

#endif
