/* What an ability costs, and paying it. */
#ifndef GK_GAMEPLAY_COST_H
#define GK_GAMEPLAY_COST_H

#include "gameplay/intent.h"

/* One item for each attribute, sorted by text, adjusted, in scratch memory. Raises if a hook fails.
 */
gk_kit_items gk_bill_for(gk_world *world, gk_intent *intent);
/* Whether one item can be paid. If not, `spare` gets what could be, or nil for a missing attribute.
 */
bool gk_can_pay(gk_world *world, gk_index owner, const gk_kit_item *item, gk_value *spare);
void gk_pay(gk_world *world, gk_index owner, gk_kit_items bill);

#endif
