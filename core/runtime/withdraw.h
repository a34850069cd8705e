/* Taking exported entities out of the world. They end as if destroyed, but the `on_end` and
 * `on_remove` of what went along with them are for the copy to run. */
#ifndef GK_RUNTIME_WITHDRAW_H
#define GK_RUNTIME_WITHDRAW_H

#include "state/world.h"

/* For entities that went whole. Those that have ended are passed over. */
void gk_withdraw_whole(gk_world *world, gk_indexes entities);
/* For one that went as a record, which leaves its casts and what others hold on it behind. */
void gk_withdraw_record(gk_world *world, gk_index entity);

#endif
