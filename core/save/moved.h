/* Most that changes in a crowd is where its members stand. These work on an entity's bytes as a
 * packet has them, so that a move costs neither end the whole entity. */
#ifndef GK_SAVE_MOVED_H
#define GK_SAVE_MOVED_H

#include "save/bytes.h"

/* Writes the bytes of one that has a position and no glide, with another position. */
void gk_put_moved(const gk_writer *out, gk_bytes bytes, gk_point position);
/* Whether that is all that differs, and if so the new position. It raises for damage. */
bool gk_differs_by_a_move(gk_context *context, gk_bytes before, gk_bytes after, gk_point *position);

#endif
