/* The values, handles and status codes that every part of the API uses. */
#ifndef GASKET_TYPES_H
#define GASKET_TYPES_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GK_VERSION "2.0.0"

#ifndef GK_API
#if defined(GK_BUILD_SHARED) && defined(_WIN32)
#define GK_API __declspec(dllexport)
#elif defined(GK_BUILD_SHARED) && defined(__GNUC__)
#define GK_API __attribute__((visibility("default")))
#else
#define GK_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* An endless duration, cooldown, wait or timeout. */
#define GK_FOREVER ((double)INFINITY)

/* Each status: its constant, its number, its gk_status_name and its gk_status_text.
 * GK_REFUSED_ codes are the game's rules saying no. GK_ERROR_ codes are misuse or failure. */
#define GK_STATUSES(X)                                                                             \
    X(GK_OK, 0, "ok", "no error")                                                                  \
    X(GK_REFUSED_NOT_GRANTED, 1, "not_granted", "the ability is not granted")                      \
    X(GK_REFUSED_ACTIVE, 2, "active", "the ability is already running")                            \
    X(GK_REFUSED_BLOCKED, 3, "blocked", "the ability is blocked")                                  \
    X(GK_REFUSED_REQUIRES, 4, "requires", "a requirement is not met")                              \
    X(GK_REFUSED_TARGET, 5, "target", "the target is missing or unfit")                            \
    X(GK_REFUSED_COOLDOWN, 6, "cooldown", "the ability is on cooldown")                            \
    X(GK_REFUSED_COST, 7, "cost", "the cost cannot be paid")                                       \
    X(GK_REFUSED_SCRIPT, 8, "script", "can_activate said no")                                      \
    X(GK_REFUSED_IMMUNE, 9, "immune", "the target is immune")                                      \
    X(GK_REFUSED_CHANCE, 10, "chance", "the roll failed")                                          \
    X(GK_REFUSED_STACK_LIMIT, 11, "stack_limit", "the stack is full")                              \
    X(GK_REFUSED_ERROR, 12, "error", "a hook failed")                                              \
    X(GK_REFUSED_RANGE, 13, "range", "the target is out of range")                                 \
    X(GK_REFUSED_WITHHELD, 20, "withheld", "it needs something that this mirror was not sent")     \
    X(GK_ERROR_MEMORY, 100, "memory", "out of memory")                                             \
    X(GK_ERROR_ARGUMENT, 101, "argument", "an argument is not valid")                              \
    X(GK_ERROR_UNKNOWN_NAME, 102, "unknown_name", "the rules define no such name")                 \
    X(GK_ERROR_TYPE, 103, "type", "a value has the wrong type")                                    \
    X(GK_ERROR_NOT_FINITE, 104, "not_finite", "a number is not finite")                            \
    X(GK_ERROR_OVERFLOW, 105, "overflow", "an integer overflowed")                                 \
    X(GK_ERROR_STALE, 106, "stale", "the handle is stale")                                         \
    X(GK_ERROR_CYCLE, 107, "cycle", "values depend on one another in a cycle")                     \
    X(GK_ERROR_NOT_ALLOWED, 108, "not_allowed", "the call is not allowed here")                    \
    X(GK_ERROR_HOOK, 109, "hook", "a hook failed")                                                 \
    X(GK_ERROR_CHAIN, 110, "chain", "a chain of handlers was cut")                                 \
    X(GK_ERROR_LIMIT, 111, "limit", "a limit was passed")                                          \
    X(GK_ERROR_RULES, 112, "rules", "the rules have mistakes")                                     \
    X(GK_ERROR_DATA, 113, "data", "saved or received bytes are not valid")

#define GK_STATUS_CONSTANT(constant, number, name, text) constant = (number),
typedef enum gk_status {
    GK_STATUSES(GK_STATUS_CONSTANT)
} gk_status;
#undef GK_STATUS_CONSTANT

/* One word for a status, such as "cooldown". Lua's refusal reasons are these. */
GK_API const char *gk_status_name(gk_status status);
/* A general phrase for a status. gk_error_message has the particulars. */
GK_API const char *gk_status_text(gk_status status);
/* Whether the game's rules said no, as opposed to success or an error. */
GK_API bool gk_is_refusal(gk_status status);

/* Works like realloc, and frees when new_size is 0. Zeroed, it means the C library's. */
typedef struct gk_allocator {
    void *(*resize)(void *context, void *block, size_t old_size, size_t new_size);
    void *context;
} gk_allocator;

typedef struct gk_world gk_world;
typedef struct gk_rules gk_rules;

/* A name as one world knows it, from gk_intern. It outlasts reloads and restores. 0 is no name. */
typedef uint32_t gk_name;

/* Handles are passed by value, and are null when zeroed. Compare them by stamp. A slot is a small
 * number that is used again, so it can index a host's own table. */
typedef struct gk_entity {
    uint32_t slot, stamp;
} gk_entity;
typedef struct gk_effect {
    uint32_t slot, stamp;
} gk_effect;
typedef struct gk_cast {
    uint32_t slot, stamp;
} gk_cast;
typedef struct gk_table {
    uint32_t slot, stamp;
} gk_table;

typedef enum gk_type {
    GK_TYPE_NIL,
    GK_TYPE_NUMBER,
    GK_TYPE_INTEGER,
    GK_TYPE_BOOLEAN,
    GK_TYPE_STRING,
    GK_TYPE_ENTITY,
    GK_TYPE_TABLE,    /* in params and journals */
    GK_TYPE_NEW_TABLE /* from gk_new_table; only a definition's own condition gets one back */
} gk_type;

/* An attribute's value, a param, or a hook's result. Params and journals keep numbers by value:
 * a whole number comes back as GK_TYPE_INTEGER. */
typedef struct gk_value {
    gk_type type;
    uint32_t length; /* a new table's entries, or a string's bytes; Gasket's also end in a NUL */
    union {
        double number;
        int64_t integer;
        bool boolean;
        const char *string;
        uint64_t entity; /* an id, which outlives the entity: see gk_entity_by_id */
        gk_table table;
        const struct gk_entry *entries;
    } as;
} gk_value;

/* One key of a table, which is a finite number, a string, a boolean or an entity, and its value. */
typedef struct gk_entry {
    gk_value key, value;
} gk_entry;

/* A floating-point value. */
GK_API gk_value gk_number(double number);
/* A 64-bit integer value. */
GK_API gk_value gk_integer(int64_t integer);
/* A true or false value. */
GK_API gk_value gk_boolean(bool boolean);
/* A value that borrows NUL-terminated text. */
GK_API gk_value gk_string(const char *text);
/* A number or an integer as a double; 0 for any other type. */
GK_API double gk_to_number(gk_value value);

/* A named value that travels with an effect, a cast or an event, or is kept by an entity or a
 * world. */
typedef struct gk_param {
    const char *key;
    gk_value value;
} gk_param;

/* Lists are a pointer and a count. Params from Gasket are sorted by key. */
typedef struct gk_params {
    const gk_param *items;
    size_t count;
} gk_params;
typedef struct gk_strings {
    const char *const *items;
    size_t count;
} gk_strings;
typedef struct gk_names {
    const gk_name *items;
    size_t count;
} gk_names;
typedef struct gk_queries {
    const struct gk_query *items;
    size_t count;
} gk_queries;

/* A test of tags: every part that is set must hold, so a zeroed query matches anything. */
typedef struct gk_query {
    const char *tag; /* held, itself or a tag below it */
    gk_queries all, any, none;
} gk_query;

/* Picks effects: every part that is set must match, so a zeroed filter picks them all. */
typedef struct gk_filter {
    const char *name;
    const char *key;
    const gk_query *tags;   /* over the effect's own tags */
    const gk_query *grants; /* over the tags that it grants */
    gk_entity source;       /* not in definitions */
    uint64_t source_id;     /* the same by id, which picks one that has been destroyed too */
} gk_filter;

/* The `source_id` of an effect or a hit whose source this world never knew, as after an import. */
#define GK_UNKNOWN_SOURCE UINT64_MAX

/* A position or a direction. */
typedef struct gk_point {
    double x, y, z;
} gk_point;

/* How two entities or teams stand. */
typedef enum gk_relation {
    GK_ANYONE, /* only in asking */
    GK_ALLY,
    GK_ENEMY,
    GK_NEUTRAL
} gk_relation;

typedef enum gk_region_form {
    GK_REGION_CIRCLE,
    GK_REGION_CONE,
    GK_REGION_LINE,
    GK_REGION_BOX
} gk_region_form;

/* The kinds of definition that have a name. */
typedef enum gk_kind {
    GK_KIND_ATTRIBUTE,
    GK_KIND_EFFECT,
    GK_KIND_ABILITY,
    GK_KIND_ARCHETYPE,
    GK_KIND_CURVE,
    GK_KIND_CONDITION,
    GK_KIND_CALCULATOR,
    GK_KIND_MISSILE
} gk_kind;

/* What a modifier does, in the order that one stage applies them. */
typedef enum gk_op {
    GK_OP_ADD,
    GK_OP_PERCENT,
    GK_OP_MULTIPLY,
    GK_OP_OVERRIDE,
    GK_OP_MIN,
    GK_OP_MAX
} gk_op;

/* Why an effect or a cast ended. */
typedef enum gk_end {
    GK_END_NONE,
    GK_END_EXPIRED,
    GK_END_REMOVED,
    GK_END_DISPELLED,
    GK_END_DESTROYED,
    GK_END_RELOAD,
    GK_END_FINISHED,
    GK_END_CANCELLED,
    GK_END_ERROR,
    GK_END_LOST,
    GK_END_SPENT
} gk_end;

/* The lower-case word for a kind, such as "effect". */
GK_API const char *gk_kind_name(gk_kind kind);
/* The lower-case word for an operation, such as "percent". */
GK_API const char *gk_op_name(gk_op op);
/* The lower-case word for an ending, such as "expired". */
GK_API const char *gk_end_name(gk_end end);
/* The word for each gk_notice, such as "hit", up to a NULL. */
GK_API const char *const *gk_notice_names(void);

#ifdef __cplusplus
}
#endif
#endif
