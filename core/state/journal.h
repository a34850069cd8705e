/* A cast's journal: the packed values from which its script can be replayed. */
#ifndef GK_STATE_JOURNAL_H
#define GK_STATE_JOURNAL_H

#include "state/arena.h"

/* False, with nothing added, if the journal would pass its limit. */
bool gk_journal_add(gk_world *world, gk_index cast, const gk_value *values, size_t count);
/* The same with no undo, for a few sound values that fit in the journal's block; otherwise false.
 */
bool gk_journal_add_in_place(gk_world *world, gk_index cast, const gk_value *values, size_t count);
/* Empties the journal, and sets or clears the mark that the cast cannot be replayed. */
void gk_journal_reset(gk_world *world, gk_index cast, bool unreplayable);
/* After a restore or rollback: casts that cannot be replayed will end at the next update. */
void gk_journal_lose_unreplayable(gk_world *world);

#endif
