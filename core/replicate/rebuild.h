/* Bringing a mirror's world to a packet's state, by building again only the entities that differ
 * from it: those that the packet changes, and those that the client has changed by predicting. What
 * stays keeps its handle. What goes is left as ended, for the listeners to read. */
#ifndef GK_REPLICATE_REBUILD_H
#define GK_REPLICATE_REBUILD_H

#include "replicate/foreseen.h"
#include "replicate/packet.h"
#include "save/load.h"

/* What the last packet left. Zeroed, there was none. */
typedef struct gk_rebuilt {
    uint64_t version;        /* of the entities; those that have changed since are not its own */
    GK_VECTOR(uint64_t) ids; /* by slot */
    gk_ticks now;
    uint64_t last_id, last_serial;
    bool partial;
    gk_slots changed;
    gk_foreseen foreseen; /* since then */
} gk_rebuilt;

/* An entity of which a packet changes only the position. */
typedef struct gk_mover {
    uint64_t id;
    gk_point position;
} gk_mover;

/* The work for one packet. Start from zero, and keep it where it is. */
typedef struct gk_rebuild {
    gk_load load;
    gk_packet packet;
    gk_rebuilt *last;
    GK_VECTOR(uint64_t) ids;    /* to build again or take away, rising */
    GK_VECTOR(gk_mover) movers; /* rising; it may have some of those too */
    gk_indexes held; /* predicted entities that have ended, for the replay to make again */
} gk_rebuild;

/* For a packet that has been read: chooses the entities and decodes them. It raises. */
void gk_plan_rebuild(gk_rebuild *rebuild, const gk_view *view);
/* All or nothing. It leaves the caller to dispatch. */
gk_status gk_run_rebuild(gk_rebuild *rebuild);
/* After the replay, in an operation: lists as ended those held that it has not made again. */
void gk_end_held_entities(gk_rebuild *rebuild);

#endif
