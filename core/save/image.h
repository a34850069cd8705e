/* Saved state that has been read and checked, under the current rules' names, but not yet built
 * into a world. Entities and effects refer to one another by id and serial. */
#ifndef GK_SAVE_IMAGE_H
#define GK_SAVE_IMAGE_H

#include "save/format.h"
#include "state/awaited.h"
#include "state/relations.h"

/* Lists run through `next`, in the order saved. A `handle` is null until its record is built,
 * unless a mirror has chosen it beforehand. */

typedef struct gk_saved_clock {
    int64_t scale;
    gk_ticks since_anchor; /* from its anchor to the image's origin */
} gk_saved_clock;

typedef struct gk_saved_timer {
    struct gk_saved_timer *next;
    gk_ticks deadline; /* on its clock, from the anchor */
    gk_ticks span;
} gk_saved_timer;

typedef struct gk_saved_grant {
    struct gk_saved_grant *next;
    gk_name name;
    unsigned flags;
    gk_value level;
    uint32_t spent;
    uint64_t serial; /* of its timer */
    gk_saved_timer *timer;
    gk_params params, keys;
    gk_value rate; /* nil if these four have their defaults */
    uint32_t most;
    gk_ticks rest, stopped_span;
} gk_saved_grant;

typedef struct gk_saved_read {
    gk_ledger_read plain;
    struct gk_saved_read *inner[2];
} gk_saved_read;

/* One operation of a modifier, with the amount that it last had. */
typedef struct gk_saved_amount {
    struct gk_saved_amount *next;
    gk_name attribute;
    gk_op op;
    bool off;
    gk_value value;
    gk_saved_read read;
    gk_name ability_value;
} gk_saved_amount;

typedef struct gk_saved_hold {
    struct gk_saved_hold *next;
    uint64_t effect; /* a serial */
    uint64_t entity; /* that the effect is on; only in a packet */
    uint32_t stacks;
    uint64_t order;
    double level;
    gk_params params;
    bool own_level;
} gk_saved_hold;

typedef struct gk_saved_effect {
    struct gk_saved_effect *next;
    uint64_t serial, source;
    gk_name name, ability;
    unsigned flags;
    uint32_t stacks;
    double level;
    const char *key;
    gk_tags tags;
    gk_params params, captures;
    gk_saved_timer *expiries, *tick, *aura;
    gk_saved_amount *amounts;
    gk_saved_hold *holds;
    gk_setup setup;
    double absorb;
    uint32_t uses;
    struct gk_saved_remainder *remainders;
    uint64_t destroyed_source, source_name;
    uint64_t whole; /* a serial */
    gk_saved_clock clock;
    double time_scale;
    bool has_clock, scales_time;
    gk_effect handle;
    bool awaits_values; /* for a snapshot that the old rules lacked */
} gk_saved_effect;

typedef struct gk_saved_awaited {
    struct gk_saved_awaited *next;
    gk_linked_awaited item;
} gk_saved_awaited;

typedef struct gk_saved_cast {
    struct gk_saved_cast *next;
    gk_cast_record plain; /* its record, with the members that are built as they were saved */
    uint64_t serial;
    gk_name name;
    unsigned flags, privacy;
    gk_saved_awaited *awaited;
    gk_params params;
    const gk_value *journal;
    size_t journal_length;
    gk_saved_timer *timer;
    gk_saved_hold *holds;
    gk_cast handle;
    gk_params kept_modifiers;
} gk_saved_cast;

#define GK_SAVED_LIST(part, item, section, number) struct item *part;

typedef struct gk_saved_entity {
    struct gk_saved_entity *next;
    uint64_t id;
    gk_name archetype;
    const char *name;
    double level;
    uint8_t withheld;
    gk_saved_clock clock;
    int64_t time_scale;
    gk_ticks lead;
    GK_ENTITY_PARTS(GK_SAVED_LIST)
    const struct gk_saved_entry *unbuilt; /* the rest of its ledger, while it is being built */
    gk_entity handle;
    bool is_new;     /* it was not given a handle beforehand */
    bool incomplete; /* it names an entity or an effect that is not there */
} gk_saved_entity;

/* What an archetype gave when the save was made. */
typedef struct gk_saved_archetype {
    uint64_t name; /* a gk_name, as wide as a key */
    gk_linked_loadout loadout;
} gk_saved_archetype;

/* Something that has a serial. `effect` is NULL for any other kind. */
typedef struct gk_saved_serial {
    uint64_t serial;
    gk_saved_effect *effect;
} gk_saved_serial;

typedef struct gk_saved_table {
    uint64_t label;
    gk_entry *entries;
    size_t count;
    gk_table handle;
    uint64_t packet; /* that it is from, or 0 */
    bool outdated;   /* the mirror has it from a later one */
} gk_saved_table;

typedef struct gk_image {
    gk_scratch memory;
    unsigned version; /* of the format, or 0 for a packet */
    gk_ticks now;
    uint64_t last_id, last_serial, random;
    uint64_t server_serial;
    bool partial;
    bool has_random;
    gk_params params;
    GK_VECTOR(gk_team_pair) relations;
    gk_saved_entity *entities, *being_built;
    uint64_t leader;              /* of a group: the first of the list that was exported */
    gk_saved_hold *outside_holds; /* of a group: those of the casts and auras that stayed behind */
    gk_saved_hold *released;      /* of the casts and auras that were left out */
    GK_VECTOR(gk_saved_archetype) archetypes; /* by name number */
    GK_VECTOR(gk_saved_serial) serials;       /* rising */
    GK_VECTOR(gk_saved_table) tables;         /* by label */
    GK_VECTOR(gk_value *) mentions;           /* every value that is a table */
    GK_VECTOR(const char *) missing;          /* what was left out, such as `effect "Burn"` */
} gk_image;

void gk_image_free(gk_context *context, gk_image *image);
/* Sorts the archetypes, the serials and the tables, and checks them. */
void gk_image_index(gk_world *world, gk_image *image, const char *what);
/* The place in `serials`; past the end if there is none. */
size_t gk_image_rank(const gk_image *image, uint64_t serial);
/* NULL if there is none. */
gk_saved_effect *gk_image_effect(const gk_image *image, uint64_t serial);
const gk_linked_loadout *gk_image_loadout(const gk_image *image, gk_name archetype);

#endif
