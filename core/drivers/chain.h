/* Cutting chains of handlers that would not end.
 *
 * A cut refuses every further change until the queue is empty, and drops no notice. So a handler
 * that only looks still hears of all that happened, and can never cause a cut. */
#ifndef GK_DRIVERS_CHAIN_H
#define GK_DRIVERS_CHAIN_H

#include "state/world.h"

/* Counts one change by the running handler. The first refusal posts the chain's one error. */
gk_status gk_chain_allow_change(gk_world *world);

/* A word or two for an entry in the queue, such as "hit". */
const char *gk_posting_word(int kind);

#endif
