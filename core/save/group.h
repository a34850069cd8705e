/* Bringing a group into a world that has others in it. */
#ifndef GK_SAVE_GROUP_H
#define GK_SAVE_GROUP_H

#include "save/load.h"

/* As gk_load_decode, under the world's next ids and serials, which the report then lists. */
void gk_load_decode_group(gk_load *load, gk_bytes bytes);
/* The operation that adds it. `context` is the gk_load. */
void gk_build_group(gk_world *world, void *context);

#endif
