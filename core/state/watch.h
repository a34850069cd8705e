/* Hooks that have looked in a region run again when a body in it changes. Space is cut into cubes,
 * at every size that is a power of two, and each cube is a signal on entity 0. A look depends on
 * the few cubes of about its own size that it meets. */
#ifndef GK_STATE_WATCH_H
#define GK_STATE_WATCH_H

#include "state/depend.h"

/* The cubes that have been signalled in one change of many bodies, so that few are twice. */
typedef struct gk_signalled {
    uint32_t *keys;
    unsigned shift; /* from a key to its place */
} gk_signalled;

/* In scratch memory. Nothing may settle while it is in use. */
gk_signalled gk_start_signalling(gk_world *world, size_t bodies);

void gk_track_box(gk_world *world, const gk_box *box);
/* For a body that has gone from one place to the other. `signalled` may be NULL. */
void gk_signal_move(gk_world *world, const gk_point *from, const gk_point *to, double radius,
                    gk_signalled *signalled);

static inline bool gk_space_is_watched(const gk_world *world) {
    return world->store.totals.watched_sizes && gk_entity_at(world, 0)->watchers[1];
}

#endif
