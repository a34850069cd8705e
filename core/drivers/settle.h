/* Finishing an operation: everything that follows from its changes, and then its notices. */
#ifndef GK_DRIVERS_SETTLE_H
#define GK_DRIVERS_SETTLE_H

#include "state/world.h"

/* Brings values up to date and does the chores, until neither leaves work for the other. */
void gk_settle(gk_world *world);
/* The same, and then clamps pools and posts one notice for each net change. */
void gk_settle_and_report(gk_world *world);

#endif
