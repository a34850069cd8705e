/* New ids and serials for a group that joins a world. Its bytes are read twice: once to learn which
 * numbers they mention, and once to put the world's next ones in their place, in the same order.
 * So the image reads as a piece of that world's own save. An entity that was left behind gets an id
 * too, which nothing will ever have, and so counts as destroyed. */
#ifndef GK_SAVE_RENUMBER_H
#define GK_SAVE_RENUMBER_H

#include "state/world.h"

typedef struct gk_numbering {
    GK_VECTOR(uint64_t) former; /* rising, once it is settled */
    uint64_t last;              /* that the world had given out */
    bool is_settled;
} gk_numbering;

/* 0 stays 0. So does any number, without a numbering or before that is settled. */
uint64_t gk_renumber(gk_context *context, gk_numbering *numbering, uint64_t number);
void gk_settle_numbering(gk_context *context, gk_scratch *memory, gk_numbering *numbering,
                         uint64_t last);
/* Its entities have been renumbered already. See gk_journal_append for the rest. */
void gk_renumber_journal(gk_context *context, gk_numbering *ids, gk_numbering *serials,
                         gk_value *values, size_t count);

static inline uint64_t gk_former_number(const gk_numbering *numbering, uint64_t number) {
    return numbering->former.items[number - numbering->last - 1];
}

#endif
