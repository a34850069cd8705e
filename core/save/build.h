/* Making an image's records in a world, with the values that were saved. The caller then settles,
 * which works out everything that is derived. */
#ifndef GK_SAVE_BUILD_H
#define GK_SAVE_BUILD_H

#include "save/image.h"

typedef struct gk_builder {
    gk_world *world;
    gk_image *image;
    const char *what; /* for messages */
    gk_ticks origin;  /* the time that the entities' anchors were saved from */
    /* For an import: the one entity's id, and the serial that the image's own go on from. */
    uint64_t new_id, last_serial;
} gk_builder;

void gk_build(const gk_builder *builder);
/* Lets go of what the casts and auras that were left out had been holding. */
void gk_release_orphans(const gk_builder *builder);

/* Has a pool's next record be a slot that is neither in use nor on its free list. */
void gk_pool_offer(gk_pool *pool, gk_index slot);

#endif
