/* A world: its state, its rules, and the working memory of the call in progress. */
#ifndef GK_STATE_WORLD_H
#define GK_STATE_WORLD_H

#include "base/number.h"
#include "base/sort.h"
#include "rules/link.h"
#include "state/listeners.h"
#include "state/store.h"
#include "state/tree.h"
#include "state/turns.h"
#include "state/versions.h"

/* What the queue can hold besides a gk_notice. */
enum {
    GK_POST_SCRIPT = GK_NOTICE_COUNT,
    GK_POST_TRIGGER,
    GK_POST_FILL,
    GK_POST_OVERFLOW,
    GK_POST_BLOCK,
    GK_POST_MISSILE_HIT,
    GK_POST_MISSILE_END
};

/* One entry in the handler queue. */
typedef struct gk_queued {
    uint8_t kind;
    uint8_t detail; /* a gk_end, gk_cue_phase, gk_wake, gk_status or gk_tag_turn */
    bool relayed;   /* it happened on a server, where the rules have reacted to it */
    bool delivered;
    uint32_t depth;
    uint32_t turn, next;     /* the turn that it has joined, and the place of the next there */
    uint32_t group;          /* shared by what a handler's activation posts */
    uint32_t later[2];       /* for runtime/subjects.c */
    uint32_t cause;          /* 1 + the entry whose handlers posted it, or 0 */
    uint32_t hit, hit_count; /* 1 + the first hit that it is about, or 0 */
    uint32_t first_spent, spent_count; /* the effects in world->ended that an event has spent */
    gk_name name;
    gk_entity entity;
    gk_effect effect;
    gk_cast cast;
    gk_value value, old_value;
    const gk_payload *payload;
    gk_hook hook; /* the definition's handler, as it was when this was posted */
    const char *title;
    const char *poster; /* the title of the handler that posted it, or NULL */
    uintptr_t poster_identity;
    struct gk_progress *progress; /* once its delivery has stopped for a script */
} gk_queued;

typedef struct gk_indexes {
    gk_index *items;
    size_t count;
} gk_indexes;

typedef struct gk_landed_hit {
    gk_hit hit;
    gk_index attribute;
    gk_index principal;  /* whom its source deals it for, or 0; see values/credit.h */
    bool harms;          /* as it was dealt, before interceptors and bounds */
    bool counted;        /* either party may have uses to spend */
    bool passed_on;      /* an interceptor made it */
    uint32_t dealers;    /* how many of `reacting` are the source's or that one's */
    gk_indexes reacting; /* the effects whose on_dealt, and then those whose on_taken, it is for */
    gk_indexes awaiting; /* the casts that were waiting for it */
} gk_landed_hit;

/* An attribute that the operation or batch has touched. */
typedef struct gk_change {
    gk_index attribute;
    uint32_t last_hit; /* 1 + its latest hit, or 0 */
    uint64_t turn;     /* when it was last computed, which orders the notices */
    gk_value before;
    gk_value amount;      /* of a meta attribute's change; otherwise nil */
    uint64_t application; /* the last that touched it */
    gk_cell found;        /* a number's value as that one began */
    bool fitted; /* it is PLAIN and within its bounds, so nothing is left to do but report */
} gk_change;

/* A tag count that left or reached 0. */
typedef struct gk_tag_change {
    gk_index entity;
    gk_name tag;
    bool exact;
} gk_tag_change;

/* Work that a lower layer leaves for `settle`. */
typedef enum gk_deferred_kind {
    GK_CHECK_EFFECT_CONDITIONS,
    GK_CHECK_CANCELS,
    GK_CHECK_AURA,
    GK_CHECK_CAST_CONDITIONS,
    GK_CHECK_GRANT,
    GK_CHECK_QUEUED,
    GK_CHECK_RADIUS,
    GK_CHECK_POOL,   /* an attribute with when_empty may have become empty */
    GK_CHECK_EMPTIED /* the index is of the hit that has emptied one */
} gk_deferred_kind;
typedef struct gk_deferred_check {
    gk_deferred_kind kind;
    gk_index index;
} gk_deferred_check;

typedef struct gk_ended {
    gk_pool_id pool;
    gk_index index;
} gk_ended;

typedef struct gk_tracked_read {
    gk_index entity;
    uint32_t key;
} gk_tracked_read;

/* A node that is being settled. */
typedef struct gk_work {
    gk_node node;
    gk_node blocker;  /* the unsettled node that it was last found to need */
    uint32_t waiting; /* unsettled nodes that it depends on */
    bool dirty, done;
} gk_work;

/* A node that waits for nothing, with the first thing that orders it. */
typedef struct gk_ready {
    uint64_t entity_id;
    gk_node node;
} gk_ready;

/* What one change adds to its hit, in scratch memory. */
typedef struct gk_hit_extras {
    gk_tags tags;
    gk_params params;
    gk_params earlier; /* the effect's at the change, if they have been written since */
    bool has_earlier;
} gk_hit_extras;

/* What an execution, an interceptor or an aura's hook has asked for. */
typedef struct gk_request {
    gk_index entity;
    gk_name attribute;
    gk_value amount;
    gk_index effect;       /* of an execution */
    gk_hit_extras *extras; /* or NULL */
} gk_request;

/* Hooks nest when one asks about an ability, or reads in a context an attribute that has a hook.
 * Each level takes up to 5 KiB of the C stack, and a host's thread may have only 128 KiB. */
enum {
    GK_DEEPEST_HOOK = 16
};

/* The hook that is running. */
typedef struct gk_running_hook {
    uint32_t depth; /* 0 when there is none */
    gk_call_kind kind;
    gk_index effect;
    bool is_rules;   /* it is a hook, and not the host's code that may only read */
    gk_tags context; /* what its reads default to */
} gk_running_hook;

typedef enum gk_author {
    GK_BY_HOST,
    GK_BY_INPUT, /* the host, in a predicted input */
    GK_BY_RULES
} gk_author;

/* Whoever is making calls. state/secrecy.h keeps it. */
typedef struct gk_running_code {
    uint8_t author; /* a gk_author */
    bool met_gap, stopped;
} gk_running_code;

typedef struct gk_retired {
    void *block;
    size_t size;
} gk_retired;

/* See collect.h. */
typedef struct gk_walk {
    uint64_t number;
    gk_index first, last;
    uint32_t count;
} gk_walk;

/* How often the host has pinned the table in a slot. */
typedef struct gk_pin {
    uint32_t stamp, count;
} gk_pin;

/* Where one slot of the effects' pool is filed. See sources.h. */
typedef struct gk_filing {
    gk_index first;          /* of the effects whose source's id comes to this slot's number */
    gk_index next, previous; /* among those that this effect is filed with */
    uint32_t bucket;         /* 1 + the slot that has the first of those, or 0 */
    gk_index next_changed;
    uint64_t changed_in; /* 1 + the operation that last changed it; 0 once that has been filed */
} gk_filing;

typedef struct gk_source_index {
    bool wanted;
    gk_index changed;
    GK_VECTOR(gk_filing) slots; /* none if it has to be made again */
} gk_source_index;

/* An entity that a search has found, with the square of its distance. */
typedef struct gk_found {
    double square;
    uint64_t id;
    gk_index entity;
} gk_found;

/* What kind of work is under way. Whoever changes it keeps a copy and assigns that back, as every
 * operation and attempt does. */
typedef struct gk_mode {
    uint32_t operations; /* more than one when a hook calls in */
    bool dispatching : 1;
    bool tracking : 1;     /* reads are being noted for a node */
    bool exact_glides : 1; /* even so, positions are not those of the last motion step */
    bool must_succeed : 1; /* it cannot be refused, so a cycle or overflow is only reported */
    bool previewing : 1;
    bool keeps_hits : 1;     /* the caller will look at them, whoever listens */
    bool loading : 1;        /* no notices, and what read the clock stays as it was saved */
    bool loading_packet : 1; /* what the server worked out stands */
    bool undo_muted : 1;
    unsigned emptyings : 3; /* when_empty effects that are being applied, one inside another */
    bool keeps_ended : 1; /* and unreached tables: a mirror has yet to tell its listeners of them */
    bool reads_live_period : 1; /* which follows its source, prepared or not */
    unsigned value_depth : 4;   /* ability values that are being worked out, one from another */
} gk_mode;

/* How long each of the lists is that an operation adds to. A copy is a point to go back to. */
typedef struct gk_mark {
    size_t undo;
    uint32_t dirty, deferred_checks, changes, tag_changes;
    uint32_t queue, ended, host_writes, hits;
    uint32_t settled_hits, requests;
} gk_mark;

/* A vector whose count is in gk_world.used. */
#define GK_WORK_LIST(type)                                                                         \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t capacity;                                                                           \
    }

/* While an ability is being previewed, the store is a copy. See runtime/ability_preview.h. */
typedef struct gk_preview_state {
    bool active;
    bool met_withheld; /* since it was last cleared */
    gk_luck luck;
} gk_preview_state;

struct gk_save_context;

struct gk_world {
    gk_store store;
    gk_program program;
    uint32_t last_stamp; /* never rolled back */
    uint32_t batches;
    gk_mode mode;
    gk_mark used;
    gk_index logged[GK_POOL_COUNT]; /* 1 + a record that the undo log has had since the last mark */
    gk_status (*take_input)(gk_world *world, int input, ...); /* see api/inputs.h */
    struct gk_tape *tape;                                     /* see tape.h */
    /* Calls the hook, for a replay that is traced; otherwise NULL. */
    gk_status (*call_traced)(gk_world *world, gk_hook hook, gk_call *call, const char *title,
                             const char *field);
    bool read_clock; /* the tracked hook did, or a packet is being loaded */
    gk_running_code code;
    gk_running_hook hook;
    gk_hit *intercepted; /* while that is an interceptor */
    bool hooks_too_deep; /* they have passed GK_DEEPEST_HOOK, and the first has not returned */
    gk_listeners listeners;
    gk_world_options options;
    gk_name_table names;
    struct gk_shared_program *lender;                     /* of its first names, or NULL */
    uint64_t rules_version;                               /* rises when the rules change */
    uint64_t operation_count, computations, applications; /* counters that only ever rise */

    gk_versions entity_versions, table_versions;

    /* Set by the layer that saves and replicates, once it is first used. */
    struct gk_save_context *save_context;
    bool (*in_a_snapshot)(const gk_world *world, gk_entity entity);
    void (*free_save_context)(gk_world *world);
    /* A mirror's say on whether the host's listeners hear of something that happened here. */
    bool (*screen)(gk_world *world, const gk_call *call);
    /* A mirror's way to list a new entity, which may give it the handle of one that it predicted.
     */
    gk_index (*list_predicted)(gk_world *world, gk_name archetype, const char *name,
                               uint64_t credit);
    void (*note_predicted_end)(gk_world *world, gk_index entity);
    /* NULL until a feed has made a packet. An entity with a higher id may be in the next one. */
    void (*log_notice)(gk_world *world, const gk_call *call);
    uint64_t last_fed_id;
    size_t held_back; /* of the ended, under `keeps_ended` */

    gk_scratch scratch;    /* lasts until the queue is empty */
    gk_scratch calculated; /* the last string that was read in a context */
    gk_text text;
    gk_walk walk;
    GK_VECTOR(gk_pin) pins;
    GK_WORK_LIST(char) undo;
    GK_VECTOR(gk_retired) retired; /* old arenas, which a caller's arguments may point into */

    GK_WORK_LIST(gk_queued) queue;
    uint32_t delivering; /* 1 + the entry whose handlers are running, or 0 */
    gk_turns turns;
    gk_index running_cast;
    gk_ticks advanced;  /* see clock.h */
    gk_index returning; /* the entity whose `elapsed` time is being run */
    /* A partial final tick, until its handlers have run. */
    gk_index partial_effect;
    double partial_fraction;
    /* An imported entity whose passives are starting again. Until they have, nothing is taken from
     * it for the lack of what they hold. */
    gk_index importing;
    GK_WORK_LIST(gk_landed_hit) hits;
    GK_WORK_LIST(gk_change) changes;
    GK_WORK_LIST(gk_tag_change) tag_changes;
    GK_WORK_LIST(gk_ended) ended;
    GK_WORK_LIST(gk_node) dirty;
    GK_WORK_LIST(gk_deferred_check) deferred_checks;
    GK_VECTOR(gk_tracked_read) reads;
    GK_VECTOR(gk_work) work;
    GK_VECTOR(gk_ready) ready;
    GK_WORK_LIST(gk_request) requests;
    GK_VECTOR(gk_index) flips;
    GK_WORK_LIST(gk_index) host_writes; /* attributes whose `set` hook is owed a call */

    /* The last list returned to the host, to a hook at each depth, and to a handler at each. */
    gk_scratch results[2 + GK_DEEPEST_HOOK + GK_DEEPEST_CATCH_UP];

    gk_preview_state preview;
    gk_source_index sources;
    gk_tree trees[2]; /* of bodies, and of missiles */
    GK_VECTOR(gk_found) found;
    gk_context context;
};

/* Read-only views. A pointer into a pool holds only until that pool's next allocation. */
#define GK_RECORD_VIEW(type, name, pool)                                                           \
    static inline const type *name(const gk_world *world, gk_index index) {                        \
        return (const type *)(const void *)world->store.pools[pool].bytes + index;                 \
    }
GK_RECORD_VIEW(gk_entity_record, gk_entity_at, GK_ENTITIES)
GK_RECORD_VIEW(gk_body_record, gk_body_at, GK_BODIES)
GK_RECORD_VIEW(gk_missile_record, gk_missile_at, GK_MISSILES)
GK_RECORD_VIEW(gk_attribute_record, gk_attribute_at, GK_ATTRIBUTES)
GK_RECORD_VIEW(gk_attribute_extra, gk_attribute_extra_at, GK_ATTRIBUTE_EXTRAS)
GK_RECORD_VIEW(gk_modifier_record, gk_modifier_at, GK_MODIFIERS)
GK_RECORD_VIEW(gk_ledger_record, gk_ledger_at, GK_LEDGER)
GK_RECORD_VIEW(gk_effect_record, gk_effect_at, GK_EFFECTS)
GK_RECORD_VIEW(gk_effect_extra, gk_effect_extra_at, GK_EFFECT_EXTRAS)
GK_RECORD_VIEW(gk_hold_record, gk_hold_at, GK_HOLDS)
GK_RECORD_VIEW(gk_grant_record, gk_grant_at, GK_GRANTS)
GK_RECORD_VIEW(gk_cast_record, gk_cast_at, GK_CASTS)
GK_RECORD_VIEW(gk_input_record, gk_input_at, GK_INPUTS)
GK_RECORD_VIEW(gk_table_record, gk_table_at, GK_TABLES)
GK_RECORD_VIEW(gk_entry_record, gk_entry_at, GK_ENTRIES)
GK_RECORD_VIEW(gk_edge_record, gk_edge_at, GK_EDGES)
GK_RECORD_VIEW(gk_timer_record, gk_timer_at, GK_TIMERS)

/* An effect's extra record, which is all zero if it has none. */
static inline const gk_effect_extra *gk_extra_of(const gk_world *world, gk_index effect) {
    return gk_effect_extra_at(world, gk_effect_at(world, effect)->extra);
}

/* For every write to what is saved of an entity. gk_edit_* does it. */
GK_INLINE void gk_note_change(gk_world *world, gk_index entity) {
    gk_note_version(&world->entity_versions, entity);
}

GK_INLINE void gk_note_change_of_effect(gk_world *world, const gk_effect_record *effect) {
    if (effect->flags & GK_EFFECT_ON)
        gk_note_change(world, effect->target);
}

static inline void gk_note_in_trees(gk_world *world, gk_index body) {
    gk_note_tree_item(&world->trees[0], body);
    gk_note_tree_item(&world->trees[1], body);
}

static inline void gk_note_body(gk_world *world, gk_index body, gk_index entity) {
    gk_note_change(world, entity);
    gk_note_in_trees(world, body);
}

/* For when the whole state has been replaced: the indexes beside it have to be made again. */
static inline void gk_forget_indexes(gk_world *world) {
    world->sources.slots.count = world->trees[0].items.count = world->trees[1].items.count = 0;
}

/* A definition, or NULL. */
#define GK_RULE_VIEW(type, function, kind)                                                         \
    static inline const type *function(const gk_world *world, gk_name name) {                      \
        return (const type *)(const void *)gk_program_find(&world->program, kind, name);           \
    }
GK_RULE_VIEW(gk_attribute_rule, gk_attribute_named, GK_KIND_ATTRIBUTE)
GK_RULE_VIEW(gk_effect_rule, gk_effect_named, GK_KIND_EFFECT)
GK_RULE_VIEW(gk_ability_rule, gk_ability_named, GK_KIND_ABILITY)
GK_RULE_VIEW(gk_archetype_rule, gk_archetype_named, GK_KIND_ARCHETYPE)
GK_RULE_VIEW(gk_missile_rule, gk_missile_named, GK_KIND_MISSILE)
GK_RULE_VIEW(gk_function_rule, gk_condition_named, GK_KIND_CONDITION)

static inline const gk_effect_rule *gk_rule_of_effect(const gk_world *world, gk_index effect) {
    return gk_effect_named(world, gk_effect_at(world, effect)->name);
}

static inline const gk_ability_rule *gk_rule_of_cast(const gk_world *world, gk_index cast) {
    return gk_ability_named(world, gk_cast_at(world, cast)->name);
}

static inline const gk_attribute_rule *gk_rule_of_attribute(const gk_world *world,
                                                            gk_index attribute) {
    return gk_attribute_named(world, gk_attribute_at(world, attribute)->name);
}

static inline const char *gk_text_of(const gk_world *world, gk_name name) {
    return gk_names_text(&world->names, name);
}

/* For a call's arguments: the first mistake raises. */
static inline gk_linker gk_call_linker(gk_world *world) {
    gk_linker linker = {&world->context, &world->names, &world->program, &world->scratch, NULL};
    return linker;
}

#define GK_RAISE(world, ...) gk_raise(&(world)->context, __VA_ARGS__)
#define GK_ADD_TO(world, vector) GK_PUSH(&(world)->context, (world)->vector)
#define GK_LIST_ADD(world, list)                                                                   \
    (GK_RESERVE(&(world)->context, (world)->list, (size_t)(world)->used.list + 1),                 \
     &(world)->list.items[(world)->used.list++])
#define GK_SCRATCH(world, type, count) GK_TAKE(&(world)->context, &(world)->scratch, type, count)
#define GK_SORT(world, items, count, before, with)                                                 \
    gk_sort(&(world)->context, &(world)->scratch, items, count, sizeof *(items), before, with)

#endif
