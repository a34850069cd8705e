/* The world's hash, as a sum with a term for each entity and each table that is in use, so that
 * only the terms of what has changed are worked out again. docs/save-format.md defines it. */
#ifndef GK_SAVE_HASH_H
#define GK_SAVE_HASH_H

#include "state/world.h"

typedef struct gk_hash_term {
    uint64_t checksum, position;
    uint64_t name;      /* that it counts under now; 0 if it does not count */
    uint64_t next_name; /* a table's: the sum of the places that hold it */
    gk_index *tables;   /* that it holds, in the order of first mention */
    uint32_t table_count;
    gk_index next_due;
    bool due, changed;
} gk_hash_term;

typedef GK_VECTOR(gk_hash_term) gk_hash_terms;

/* Zeroed, it has seen nothing. */
typedef struct gk_running_hash {
    gk_hash_terms entities, tables; /* by slot */
    gk_index first_due, last_due;   /* tables */
    uint64_t sum, entity_version, table_version;
    gk_slots changed;
} gk_running_hash;

/* If it raises, the next call goes on from there. */
uint64_t gk_hash_state(gk_world *world);
void gk_running_hash_free(gk_context *context, gk_running_hash *hash);

#endif
