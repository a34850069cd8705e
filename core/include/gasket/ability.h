/* Granting and activating abilities, and what a running cast can do. */
#ifndef GASKET_ABILITY_H
#define GASKET_ABILITY_H

#include "attribute.h"
#include "effect.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gk_casts {
    const gk_cast *items;
    size_t count;
} gk_casts;

/* Grants an ability, or sets the level of one already granted. A nil level follows the owner's. */
GK_API gk_status gk_grant_ability(gk_world *world, gk_entity entity, gk_name ability,
                                  gk_value level);
/* Takes back what gk_grant_ability or the loadout gave; `revoked` says if there was a grant. */
GK_API gk_status gk_revoke_ability(gk_world *world, gk_entity entity, gk_name ability,
                                   bool *revoked);
/* The same two for a grant that only its key takes back. With several, the highest level counts. A
 * NULL key is the grant that has none. */
GK_API gk_status gk_grant_keyed(gk_world *world, gk_entity entity, gk_name ability, gk_value level,
                                const char *key);
GK_API gk_status gk_revoke_keyed(gk_world *world, gk_entity entity, gk_name ability,
                                 const char *key, bool *revoked);
/* The granted abilities, sorted by text. */
GK_API gk_status gk_list_abilities(gk_world *world, gk_entity entity, gk_names *abilities);

/* Start from zero. */
typedef struct gk_activate_options {
    gk_entity target;
    gk_entity source; /* null: the owner */
    gk_value level;   /* nil: the grant's */
    gk_params params;
    bool is_free;          /* `free` in Lua: it needs no grant, pays no cost and has no cooldowns */
    const gk_point *point; /* may be NULL */
} gk_activate_options;

/* Activates an ability. `options` may be NULL. `cast` is written before handlers run, and is null
 * when a toggle was switched off. On a refusal the status is the first reason, and
 * gk_error_message gives all of them, one on each line. */
GK_API gk_status gk_activate(gk_world *world, gk_entity entity, gk_name ability,
                             const gk_activate_options *options, gk_cast *cast);
/* The same if it is allowed now. Otherwise `cast` is null, and it starts at the instant that it is
 * allowed, within `window` seconds. An entity has one queued at most, which this replaces. */
GK_API gk_status gk_queue(gk_world *world, gk_entity entity, gk_name ability,
                          const gk_activate_options *options, double window, gk_cast *cast);

typedef struct gk_queued_info {
    gk_name ability; /* 0 if nothing is queued */
    gk_entity target;
    double remaining; /* of its window */
} gk_queued_info;

/* What the entity has queued. */
GK_API gk_status gk_describe_queued(gk_world *world, gk_entity entity, gk_queued_info *info);
/* Drops that; `cleared` says if there was any. */
GK_API gk_status gk_clear_queue(gk_world *world, gk_entity entity, bool *cleared);
/* What gk_activate would say, without doing anything. */
GK_API gk_status gk_can_activate(gk_world *world, gk_entity entity, gk_name ability,
                                 const gk_activate_options *options);
/* Cancels the entity's casts whose ability's tags match, and counts them. `query` may be NULL. */
GK_API gk_status gk_cancel_casts(gk_world *world, gk_entity entity, const gk_query *query,
                                 size_t *cancelled);
/* The entity's running casts, oldest first. */
GK_API gk_status gk_list_casts(gk_world *world, gk_entity entity, gk_casts *casts);

/* An ability as it would be if activated now. */
typedef struct gk_ability_info {
    bool granted;
    double level, cooldown;
    gk_params cost;   /* by attribute name */
    gk_params values; /* without those that need a target or a param that was not given */
    double cast_time, global_cooldown;
    double range; /* GK_FOREVER for none */
} gk_ability_info;

/* Works out an ability's level, cost and cooldown, for a tooltip. `options` may be NULL. */
GK_API gk_status gk_describe_ability(gk_world *world, gk_entity entity, gk_name ability,
                                     const gk_activate_options *options, gk_ability_info *info);
/* One of an ability's `values`, a field that is a value too, or "cost.<attribute>", with the
 * entity's modifiers and any `adjust`. `options` may be NULL. */
GK_API gk_status gk_ability_value(gk_world *world, gk_entity entity, gk_name ability, gk_name name,
                                  const gk_activate_options *options, gk_value *value);
/* Where that came from. */
GK_API gk_status gk_explain_ability_value(gk_world *world, gk_entity entity, gk_name ability,
                                          gk_name name, const gk_activate_options *options,
                                          gk_explanation *explanation);
/* Seconds to the next charge, and the length of that wait. Both are 0 when nothing is recharging.
 * They are the global cooldown's instead, if the ability has longer to wait for that. */
GK_API gk_status gk_cooldown(gk_world *world, gk_entity entity, gk_name ability, double *remaining,
                             double *total);
/* Sets the seconds to the next charge; 0 returns it now. With none missing, it spends one. */
GK_API gk_status gk_set_cooldown(gk_world *world, gk_entity entity, gk_name ability,
                                 double seconds);
/* Takes seconds off the wait for the next charge, and what is left over off those after it. */
GK_API gk_status gk_reduce_cooldown(gk_world *world, gk_entity entity, gk_name ability,
                                    double seconds);
/* The charges in hand, and the most that it can have. */
GK_API gk_status gk_charges(gk_world *world, gk_entity entity, gk_name ability, uint32_t *charges,
                            uint32_t *most);
/* Sets the charges in hand, up to the most that it can have. */
GK_API gk_status gk_set_charges(gk_world *world, gk_entity entity, gk_name ability,
                                uint32_t charges);

typedef struct gk_cast_info {
    uint64_t id; /* survives saving */
    gk_name name;
    gk_entity owner;
    gk_value source, target; /* entity values, since they may have been destroyed; or nil */
    double level;
    double first_level; /* when its script started or restarted; a passive's follows its grant's */
    uint32_t step;
    bool committed, replayable;
    bool casting; /* it is in its cast time */
    bool has_point;
    gk_point point;
} gk_cast_info;

/* Whether a handle names a running cast. */
GK_API bool gk_cast_valid(gk_world *world, gk_cast cast);
/* The entity's running cast with this id, or null. */
GK_API gk_cast gk_cast_by_id(gk_world *world, gk_entity owner, uint64_t id);
/* Reads a cast's fields. */
GK_API gk_status gk_describe_cast(gk_world *world, gk_cast cast, gk_cast_info *info);
/* The tags that describe an ability and its casts, for gk_tags_match. */
GK_API gk_status gk_list_ability_tags(gk_world *world, gk_name ability, gk_tags *tags);
/* Whether the tags of a cast's ability satisfy a query. */
GK_API gk_status gk_cast_has(gk_world *world, gk_cast cast, const gk_query *query, bool *matches);
/* Seconds left in its current wait or timeout, and the length of that, as for a cast bar. Both are
 * GK_FOREVER for a wait with no end, and 0 when it is not waiting. */
GK_API gk_status gk_cast_time(gk_world *world, gk_cast cast, double *remaining, double *duration);
/* As gk_ability_value, with the cast's level, target and params. */
GK_API gk_status gk_cast_get(gk_world *world, gk_cast cast, gk_name name, gk_value *value);
/* One param; nil if it is not set. */
GK_API gk_status gk_cast_param(gk_world *world, gk_cast cast, const char *key, gk_value *value);
/* Every param. */
GK_API gk_status gk_cast_params(gk_world *world, gk_cast cast, gk_params *params);
/* Sets a param; nil removes it. A script keeps its variables here, where they are saved. */
GK_API gk_status gk_cast_set_param(gk_world *world, gk_cast cast, const char *key, gk_value value);

/* The waits are for the cast's own script, which makes one and then returns. It is called again
 * with gk_call.step one higher. */
GK_API gk_status gk_cast_wait(gk_world *world, gk_cast cast, double seconds);
/* Waits for an event on the owner. The timeout may be GK_FOREVER. */
GK_API gk_status gk_cast_wait_event(gk_world *world, gk_cast cast, gk_name tag, double timeout);
/* Waits until the owner's tags match, which may be at once. The timeout may be GK_FOREVER. */
GK_API gk_status gk_cast_wait_until(gk_world *world, gk_cast cast, const gk_query *query,
                                    double timeout);

typedef enum gk_await {
    GK_AWAIT_EVENT,     /* `name` is a tag */
    GK_AWAIT_HIT,       /* that harms; `name` is an attribute */
    GK_AWAIT_GAIN,      /* any other hit */
    GK_AWAIT_CONDITION, /* a query or a named condition, since a wait is saved */
    GK_AWAIT_ENDED      /* `effect`, or else `cast`, or else the entity `of` */
} gk_await;

/* One thing to wait for. Start from zero. */
typedef struct gk_awaited {
    const char *key;
    gk_await kind;
    gk_name name;
    gk_entity of;            /* null: the owner */
    const gk_query *context; /* for a hit's or a gain's tags; may be NULL */
    gk_condition condition;
    gk_effect effect;
    gk_cast cast;
} gk_awaited;

typedef struct gk_awaited_list {
    const gk_awaited *items;
    size_t count;
} gk_awaited_list;

/* Waits for the first of several things, whose key the script then gets in gk_call.value. Ties go
 * to the first key by text. The timeout may be GK_FOREVER. */
GK_API gk_status gk_cast_wait_any(gk_world *world, gk_cast cast, gk_awaited_list awaited,
                                  double timeout);
/* Sets the seconds left of its wait, timeout or cast time; 0 ends that now. Anyone may call it. It
 * does nothing to a cast that is not waiting. */
GK_API gk_status gk_cast_set_remaining(gk_world *world, gk_cast cast, double seconds);
/* In place of a wait: has the script called again from step 0, with an empty journal. */
GK_API gk_status gk_cast_restart(gk_world *world, gk_cast cast);

/* What a script's call sets off runs inside that call, and may end the cast. Scripts nest 32 deep
 * in this way; the calls of a deeper one are held back until it returns. A script that can go on
 * from the middle, such as a coroutine, has no such limit if it sets gk_call.pauses. Its calls then
 * run nothing, and after each it asks here whether they have set anything off. */
GK_API bool gk_cast_should_pause(const gk_world *world);
/* In place of a wait: has that run, and then the script called with GK_WAKE_RESUME and the same
 * step, unless the cast has ended. */
GK_API gk_status gk_cast_pause(gk_world *world, gk_cast cast);
/* Has it run inside this call instead, where such a script cannot return. */
GK_API void gk_cast_catch_up(gk_world *world);

/* With manual_commit: checks the cooldown and cost again, and pays. Only the first success pays. */
GK_API gk_status gk_cast_commit(gk_world *world, gk_cast cast);
/* Pays the cost again, as for upkeep, or refuses. */
GK_API gk_status gk_cast_pay(gk_world *world, gk_cast cast);
/* Applies an effect from the owner, at the cast's level. A target that is null or has
 * been destroyed gives GK_REFUSED_TARGET. */
GK_API gk_status gk_cast_apply(gk_world *world, gk_cast cast, gk_name name, gk_entity target,
                               const gk_apply_options *options, gk_effect *effect);
/* The same, but the effect ends with the cast, and holding it again gives the same one. */
GK_API gk_status gk_cast_hold(gk_world *world, gk_cast cast, gk_name name, gk_entity target,
                              const gk_apply_options *options, gk_effect *effect);
/* As gk_prepare for the owner, with the cast's level and ability. */
GK_API gk_status gk_cast_prepare(gk_world *world, gk_cast cast, gk_name name,
                                 gk_apply_options *options);
/* In its script, and before that next waits: the hits of its last gk_cast_apply or gk_cast_hold, or
 * else of its `applies`, in the order that they landed. */
GK_API gk_status gk_cast_hits(gk_world *world, gk_cast cast, gk_hits *hits);
/* Reports a cue on the owner. */
GK_API gk_status gk_cast_cue(gk_world *world, gk_cast cast, gk_name tag, gk_params params);
/* Ends a cast as GK_END_FINISHED, GK_END_CANCELLED or GK_END_LOST. Ending one that has ended but
 * can still be read does nothing. */
GK_API gk_status gk_cast_end(gk_world *world, gk_cast cast, gk_end end);

/* In a journal, a nil and then one of these as an integer marks a number that is renewed when the
 * cast moves to another world with its group. Entity values need no mark. */
enum {
    GK_JOURNAL_EFFECT = 5,    /* then its target, and its id */
    GK_JOURNAL_CAST = 6,      /* then its owner, and its id */
    GK_JOURNAL_ENTITY_ID = 12 /* then the id */
};

/* A script whose place cannot be saved, such as a coroutine, records its results in the cast's
 * journal and replays them to get back there. Appends values; when memory runs out, the cast is
 * marked as not replayable instead. A string that directly follows a nil is a note: it is saved,
 * but gk_hash leaves it out, so it may hold what differs between machines. */
GK_API gk_status gk_journal_append(gk_world *world, gk_cast cast, const gk_value *values,
                                   size_t count);
/* Reads the value at `cursor`, which starts at 0, and moves it on. False at the end. */
GK_API bool gk_journal_next(gk_world *world, gk_cast cast, size_t *cursor, gk_value *value);
/* The cursor at the journal's end. */
GK_API size_t gk_journal_size(gk_world *world, gk_cast cast);
/* Removes the values between two cursors, as a loop does to keep its journal short. Only the cast's
 * own script may, outside any batch. */
GK_API gk_status gk_journal_cut(gk_world *world, gk_cast cast, size_t from, size_t to);
/* Marks a cast as not replayable, drops its journal, and reports `why` to the error listeners.
 * After a restore or rollback such a cast ends as GK_END_LOST.
 * Restarting clears the mark. */
GK_API gk_status gk_cast_mark_unreplayable(gk_world *world, gk_cast cast, const char *why);
/* The running casts that are not replayable, oldest first. */
GK_API gk_status gk_list_unreplayable(gk_world *world, gk_casts *casts);

#ifdef __cplusplus
}
#endif
#endif
