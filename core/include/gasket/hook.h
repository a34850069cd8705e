/* How Gasket calls a game's own code.
 *
 * Hooks compute: they run in the middle of a change, and may only read. Handlers (the on_ hooks,
 * listeners and ability scripts) react: they run from a queue, one at a time, and may call anything
 * but gk_update, gk_advance, gk_set_rules and the calls of save.h and replicate.h. What a handler's
 * call sets off joins the queue; what a script's call sets off has run when that call returns.
 */
#ifndef GASKET_HOOK_H
#define GASKET_HOOK_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a listener hears about, and the fields of gk_call that it gets. `name` is always what the
 * listener's own name is matched against. */
typedef enum gk_notice {
    GK_ON_ATTRIBUTE,         /* entity, name, value, old_value, hit (the cause, or NULL) */
    GK_ON_TAG,               /* entity, name, value (boolean: now present) */
    GK_ON_SPAWNED,           /* entity, name (the archetype) */
    GK_ON_DESTROYED,         /* entity, name (the archetype), value (true if withdrawn) */
    GK_ON_HIT,               /* entity (the target), name (the attribute), hit */
    GK_ON_EFFECT_APPLIED,    /* entity, name, effect */
    GK_ON_EFFECT_TICKED,     /* entity, name, effect */
    GK_ON_EFFECT_STACKED,    /* entity, name, effect */
    GK_ON_EFFECT_REMOVED,    /* entity, name, effect, end */
    GK_ON_EFFECT_REFUSED,    /* entity, name, status */
    GK_ON_ABILITY_ACTIVATED, /* entity, name, cast */
    GK_ON_ABILITY_ENDED,     /* entity, name, cast, end, value (true if withdrawn) */
    GK_ON_ABILITY_REFUSED,   /* entity, name, status */
    GK_ON_EVENT,             /* entity, name (the tag), payload */
    GK_ON_CUE,               /* entity, name (the tag), payload, phase, effect or cast */
    GK_ON_ERROR              /* status, message */
} gk_notice;

/* Which hook is being called, the fields of gk_call that it gets, and the result it must set. */
typedef enum gk_call_kind {
    GK_CALL_DERIVE,        /* entity, name -> the base */
    GK_CALL_CALCULATE,     /* entity, name, value (the base), contributions -> the value */
    GK_CALL_BEFORE_CHANGE, /* entity, name, value, old_value -> the value, or nil to keep it */
    GK_CALL_GET,           /* entity, name -> the host's field */
    GK_CALL_SET,           /* entity, name, value */
    GK_CALL_CONDITION,     /* entity, effect (may be null), params -> true, or false or nil */
    GK_CALL_MAGNITUDE,     /* effect -> the amount */
    GK_CALL_EXECUTE,       /* effect; calls gk_effect_change */
    GK_CALL_INTERCEPT,     /* effect, value (the amount), hit -> the amount, or nil to keep it */
    GK_CALL_AURA,          /* effect; calls gk_aura_include */
    GK_CALL_ADJUST,        /* value, subject -> the value */
    GK_CALL_CAN_ACTIVATE,  /* entity, target, params, points -> true, or false or nil; may set
                              `message` */
    GK_CALL_SCRIPT,        /* entity, cast, step, wake, value (the key, after gk_cast_wait_any);
                              name and payload after GK_WAKE_EVENT; hit after GK_WAKE_HIT */
    GK_CALL_NOTICE,        /* a listener, or on_change, on_apply, on_tick, on_stack, on_remove or
                              on_end, which get the same as the matching listener; see `notice` */
    GK_CALL_OVERFLOW,      /* effect */
    GK_CALL_DEALT,         /* effect, hit: on_dealt and on_taken */
    GK_CALL_BLOCK,   /* effect; of what was stopped: name, value (its level), payload (a gk_blocked)
                      */
    GK_CALL_EVENT,   /* effect, name (the tag), payload */
    GK_CALL_SIGHT,   /* entity (may be null), target, points -> true if something is between */
    GK_CALL_RELEASE, /* entity or cast, the other null; see gk_world_options */
    GK_CALL_MISSILE_HIT, /* entity (the missile), name, target */
    GK_CALL_MISSILE_END  /* entity (the missile), name, end */
} gk_call_kind;

/* Why an ability's script is running. */
typedef enum gk_wake {
    GK_WAKE_START,
    GK_WAKE_TIME,
    GK_WAKE_EVENT,
    GK_WAKE_TAGS,
    GK_WAKE_TIMEOUT,
    GK_WAKE_RESUME, /* after gk_cast_pause */
    GK_WAKE_HIT,
    GK_WAKE_CONDITION, /* a named one; a query gives GK_WAKE_TAGS */
    GK_WAKE_ENDED
} gk_wake;

/* What happened to the effect behind a cue. A cast's own cues are GK_CUE_FIRED. */
typedef enum gk_cue_phase {
    GK_CUE_ADDED,
    GK_CUE_FIRED,
    GK_CUE_CHANGED,
    GK_CUE_ENDED
} gk_cue_phase;

/* Tags that describe something, for gk_tags_match. */
typedef gk_names gk_tags;

/* One change to a base, made by an effect. */
typedef struct gk_hit {
    gk_name attribute;
    gk_name effect_name;
    gk_name ability; /* whose cast applied the effect, or 0 */
    gk_value amount; /* for handlers, what really landed */
    gk_entity source, target;
    gk_effect effect;
    gk_params
        params;   /* its own copy of the effect's, with what the change and interceptors added */
    gk_tags tags; /* the effect's, the ability's and the change's */
    uint64_t source_id; /* outlasts the source, for a filter; never 0 */
    /* Of the amount's type. For a boolean or a string, `raw` is the amount and the others are 0. */
    gk_value raw;      /* before any interceptor */
    gk_value absorbed; /* what the target's interceptors and shields took off; never negative */
    gk_value overkill; /* what a pool's bound cut off; never negative */
    uint32_t own_tags; /* how many of `tags`, at the end, its change added */
    bool emptied;      /* it brought a pool to its minimum */
    gk_entity credit;  /* the top of the source's chain of owners; null if that is gone */
} gk_hit;

typedef struct gk_hits {
    const gk_hit *items;
    size_t count;
} gk_hits;

/* What an event or a cue carries. */
typedef struct gk_payload {
    gk_entity source, target;
    gk_params params;
} gk_payload;

/* What an adjust hook is asked about. */
typedef struct gk_subject {
    gk_name name;      /* the ability or effect */
    gk_name attribute; /* for a cost */
    gk_entity source, target;
    gk_tags tags;
} gk_subject;

/* An application that an immunity has stopped. */
typedef struct gk_blocked {
    gk_payload payload;
    gk_tags tags; /* the effect's, the ability's and the application's */
} gk_blocked;

/* Whether a contribution counts, and if not, why. */
typedef enum gk_standing {
    GK_STANDING_COUNTS,
    GK_STANDING_INHIBITED,       /* its effect is inhibited */
    GK_STANDING_CONDITION_FALSE, /* its `when` does not hold */
    GK_STANDING_OUT_OF_CONTEXT,  /* the read's tags do not match its `context` */
    GK_STANDING_OUTCLASSED,      /* a stronger one in its group counts instead */
    GK_STANDING_OVERRIDDEN,      /* another override in its stage wins */
    GK_STANDING_ON_POOL /* a save or a reload left it in the ledger, on what is now a pool */
} gk_standing;

/* One operation of one modifier on an attribute. */
typedef struct gk_contribution {
    gk_op op;
    gk_standing standing;
    gk_value value;
    const char *key;   /* the ledger key, or the effect's name */
    const char *group; /* or NULL */
    gk_name attribute;
    int32_t stage, priority;
    gk_effect effect; /* null for the ledger */
    gk_entity source;
    double remaining; /* seconds, or GK_FOREVER */
    bool on_ability;  /* `attribute` is a value of abilities */
    gk_name ability;  /* the one that it names, or 0 */
} gk_contribution;

/* Sorted by stage, then by falling priority, then by age. */
typedef struct gk_contributions {
    const gk_contribution *items;
    size_t count;
} gk_contributions;

/* The arguments and result of one call. It and what it points to last until the function returns.
 * Fields that the kind does not list are zero. */
typedef struct gk_call {
    gk_call_kind kind;
    gk_notice notice;
    gk_name name;
    gk_end end;
    gk_entity entity, target;
    gk_effect effect;
    gk_cast cast;
    gk_value value, old_value, result;
    const gk_hit *hit;
    const gk_payload *payload;
    const gk_subject *subject;
    const gk_point *points; /* from and to; or an activation's one, or NULL */
    gk_contributions contributions;
    gk_params params;
    const char *message;
    gk_status status;
    gk_cue_phase phase;
    gk_wake wake;
    uint32_t step; /* waits finished since the script started or restarted */
    bool pauses;   /* set by a script that uses gk_cast_pause, before its first call */
} gk_call;

/* Returns GK_OK, or fails with `return gk_fail(world, "why")` or the status of a call that failed.
 * A string in `result` or `message` must last until the next hook is called. */
typedef gk_status (*gk_hook_fn)(gk_world *world, void *context, gk_call *call);

/* A function and its context. Zeroed, there is no hook. */
typedef struct gk_hook {
    gk_hook_fn fn;
    void *context;
} gk_hook;

/* Sets the error message and returns GK_ERROR_HOOK, for a hook to return. */
GK_API gk_status gk_fail(gk_world *world, const char *message);

/* Whether some tags, such as a hit's, satisfy a query. */
GK_API gk_status gk_tags_match(gk_world *world, gk_tags tags, const gk_query *query, bool *matches);

/* Names one listener for gk_unlisten. Never used twice, and never 0. */
typedef uint64_t gk_subscription;

typedef struct gk_listener {
    gk_notice notice;
    const char *name; /* only this name; for events and cues, tags below it too. NULL for all */
    gk_entity entity; /* only this entity; null for all. Not in rules */
    gk_hook hook;
    /* Optional, and not in rules: called with the hook's context once it will never run again.
     * It must not call Gasket. */
    void (*release)(void *context);
} gk_listener;

/* Adds a listener. Those in the rules run first, then the host's in the order that they came.
 * A GK_ON_TAG listener with a name follows that tag's count, tags below it included; one without
 * hears of the exact tags that are granted. */
GK_API gk_status gk_listen(gk_world *world, const gk_listener *listener,
                           gk_subscription *subscription);
/* Stops a listener, at once. Returns false if it had already stopped. */
GK_API bool gk_unlisten(gk_world *world, gk_subscription subscription);

#ifdef __cplusplus
}
#endif
#endif
