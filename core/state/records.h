/* The records that make up a world's state. They hold indexes and offsets, never pointers, so a
 * copy of their pools is a snapshot. Index 0 means none. No index may ever decide an order. */
#ifndef GK_STATE_RECORDS_H
#define GK_STATE_RECORDS_H

#include "base/ticks.h"
#include "rules/value_ids.h"

typedef uint32_t gk_index;

/* A place in a list. The first record's `previous` is the last record. */
typedef struct gk_link {
    gk_index next, previous;
} gk_link;

/* Bytes in the arena. */
typedef struct gk_blob {
    uint32_t offset, size;
} gk_blob;

/* A hash table in the arena, from nonzero keys to nonzero values. */
typedef struct gk_map {
    uint32_t offset, mask, count;
} gk_map;

/* A value whose type is known from elsewhere. Booleans are integers. */
typedef union gk_cell {
    double number;
    int64_t integer;
    gk_blob text;
} gk_cell;

/* What a key in an entity's map is about. The key's low bits are a name, unless noted. */
typedef enum gk_aspect {
    GK_KEY_ATTRIBUTE = 1, /* -> attribute record */
    GK_KEY_GRANT,         /* -> grant record */
    GK_KEY_TAG_TOTAL,     /* -> grants of the tag and of those below it */
    GK_KEY_TAG_EXACT,     /* -> grants of the tag itself */
    GK_KEY_TAG_LOOSE,     /* -> those of them that add_tag or the loadout gave */
    GK_KEY_PINNED,        /* -> 1 if a mirror lacks part of what makes the attribute's value */
    GK_KEY_SHOTS,         /* low bits: 0; -> the oldest of the shots that are on their way to it */
    /* The rest are signals: things that a hook can read, -> the first edge that depends on it. */
    GK_SIGNAL_VALUE,
    GK_SIGNAL_BASE,
    GK_SIGNAL_TAG,
    GK_SIGNAL_EFFECT, /* low bits: an effect's index */
    GK_SIGNAL_PARAM,  /* low bits: gk_param_signal of its name */
    GK_SIGNAL_TABLE,  /* on entity 0; low bits: a table's index */
    GK_SIGNAL_PART    /* low bits: a gk_part */
} gk_aspect;

typedef enum gk_part {
    GK_PART_LIFE,
    GK_PART_FIELDS,
    GK_PART_ATTRIBUTES,
    GK_PART_MODIFIERS,
    GK_PART_TAGS,
    GK_PART_EFFECTS,
    GK_PART_ABILITIES,
    GK_PART_PARAMS,
    GK_PART_ABILITY_MODIFIERS,
    GK_PART_SOURCED, /* effects that must note this entity's last values when it is destroyed */
    GK_PART_COUNTED, /* effects whose `uses` this entity spends as their source */
    GK_PART_AWAITED, /* casts that wait for its hits, and others' that wait for its events */
    GK_PART_CLOCKED, /* effects that run on this entity's clock as their source */
    GK_PART_PLACE,   /* its position, facing and radius */
    GK_PART_TEAM,    /* on entity 0, the relations between teams */
    GK_PART_ENTITIES /* on entity 0, which stands for the world: who exists */
} gk_part;

/* As a part, plus its index: the amount of a dynamic modifier, for those that read it. */
#define GK_PART_ONE_MODIFIER 64U

#define GK_KEY_BITS 28
#define GK_KEY(aspect, low) ((uint32_t)(aspect) << GK_KEY_BITS | (uint32_t)(low))
#define GK_KEY_HIGH(key) ((key) >> GK_KEY_BITS)
#define GK_KEY_LOW(key) ((key) & ((1U << GK_KEY_BITS) - 1))

/* Something that is computed again when what it read changes: GK_KEY(kind, record index). */
typedef uint32_t gk_node;
typedef enum gk_node_kind {
    GK_NODE_BASE = 1, /* a derived base */
    GK_NODE_MODIFIER, /* a live magnitude and a `when` */
    GK_NODE_VALUE,
    GK_NODE_EFFECT,  /* active_when and remove_when */
    GK_NODE_AURA,    /* who is in its area */
    GK_NODE_BODY,    /* a radius that is an attribute */
    GK_NODE_CAST,    /* cancel_when, target_cancel_when and what it waits for */
    GK_NODE_CHARGES, /* of a grant: the most, and the recharge_rate */
    GK_NODE_INPUT,   /* whether a queued activation is allowed */
    GK_NODE_GRANT    /* whether a passive that stands by is allowed */
} gk_node_kind;

/* A time scale of 1. It holds thousandths, thirds and sevenths exactly. */
#define GK_SCALE_ONE 7056000

/* It reads anchor + (now - anchor) * scale / GK_SCALE_ONE. See clock.h. */
typedef struct gk_clock {
    int64_t scale;
    gk_ticks anchor;
} gk_clock;

/* Why a mirror keeps an entity that has ended, out of sight of the game that it replays. */
enum gk_holding {
    GK_HELD_FOR_LISTENERS = 1, /* see runtime/release.c */
    GK_HELD_FOR_REPLAY         /* see replicate/foreseen.h */
};

typedef struct gk_entity_record {
    gk_link link; /* living entities, oldest first */
    uint32_t stamp;
    bool ended;
    uint8_t held_back; /* not saved: a gk_holding */
    bool has_bound;    /* has an attribute that is bound to a host's field */
    uint8_t withheld;  /* on a mirror, the first gk_visibility that it lacks of this; 0 for none */
    gk_map map;
    uint32_t watchers[2]; /* edges that depend on its values and bases, and on the rest of it */
    gk_index reactive;    /* the oldest of its effects that gameplay/reactive.h lists */
    uint32_t triggers;    /* grant records whose ability has a trigger */
    gk_index effects, ledger, casts; /* lists, oldest first */
    gk_index grants;                 /* a list, by the ability's text */
    gk_index ability_modifiers;      /* not saved: see values/ability_modifier.h */
    gk_index body;
    gk_index input;
    gk_index next_by_id, next_by_name;
    gk_name archetype;
    gk_blob name, params;
    uint64_t name_digest; /* of its name, or else of its birth (see birth.h), or 0 */
    uint64_t id;
    double level;
    gk_clock clock;
    int64_t time_scale; /* as it was set; its clock has this times those of its effects */
    double
        unseen_rate; /* not saved: on a mirror, the factor of the effects that it lacks, less 1 */
    gk_ticks lead;   /* of its time over its clock, which jumps whenever its rate changes */
} gk_entity_record;

/* See body.h. */
typedef struct gk_body_record {
    gk_link link; /* those that glide, in no order that may matter */
    gk_index entity;
    gk_index glide; /* its timer */
    gk_point from;  /* where it is, or where its glide began */
    gk_point seen;  /* not saved: where it was at the last motion step. It follows `from`. */
    double radius;
    gk_name team, radius_attribute;
    bool has_position, has_turned;
    bool own_team, own_radius; /* they are not its archetype's */
    bool findable;             /* not saved: it has a position, and has not ended */
    bool is_missile;           /* not saved */
    bool is_bare;              /* a summon or an aura's holder, born with no attributes */
    bool intangible;           /* not saved */
    gk_index sources;          /* not saved */
    gk_index missile, life;    /* the second is a summon's timer */
    gk_point to, facing;
    uint64_t owner, credit; /* the ids of who summoned or launched it, and of that chain's top */
    uint64_t owner_name;    /* as for an effect's source */
    uint64_t credit_name;
    gk_blob lent;          /* captures; see values/lending.h */
    uint32_t resizes;      /* not state: in the operation `resize_epoch` */
    uint64_t resize_epoch; /* not state */
} gk_body_record;

#define GK_PIERCES_ALL UINT32_MAX

/* See missile.h. */
typedef struct gk_missile_record {
    gk_index impact; /* a timer, while a hit is about to land */
    gk_index body;
    gk_name name, ability;
    uint32_t pierce; /* how many more it may pass through */
    bool has_range;  /* without one it flies to `aim` */
    bool has_swept;  /* `swept` counts, and not the last motion step */
    bool halted;     /* it stands at `swept`, where it has just hit */
    uint64_t target; /* an id, or 0 */
    gk_blob cargo;   /* gk_cargos */
    gk_blob passed;  /* the ids of those that it may not hit, or not again */
    double speed;
    double swept; /* the ticks of its glide that have been searched for hits */
    gk_point aim; /* what it was last steered toward */
} gk_missile_record;

enum {
    GK_ATTRIBUTE_FRESH = 1,      /* added by this operation, so it has no change to report */
    GK_ATTRIBUTE_FILLING = 2,    /* a pool that ends this operation full */
    GK_ATTRIBUTE_CONTEXTUAL = 4, /* has a modifier with a context */
    /* A number or integer whose rule has no hook, `derive`, `meta` or ratio, nor has its archetype.
     */
    GK_ATTRIBUTE_PLAIN = 8,
    GK_ATTRIBUTE_HANDLED = 16, /* has on_change */
    GK_ATTRIBUTE_WATCHED = 32, /* an edge depends on its value or base */
    GK_ATTRIBUTE_REMADE = 64,  /* fresh, but in the place of another, whose value it reports from */
    GK_ATTRIBUTE_READS_CONTEXTUAL = 128 /* is worked out from one that has this or CONTEXTUAL */
};

typedef struct gk_attribute_record {
    gk_name name;
    gk_index entity;
    gk_cell value, base;
    gk_index modifiers; /* a list by stage, then age of the owner, then term */
    gk_index extra;
    gk_index sources, base_sources;   /* the edges of its two nodes */
    uint32_t change, work, base_work; /* not state: hints into world->changes and world->work */
    uint8_t type, flags;
    bool written; /* the game has set its base, which so no longer follows the default */
    bool
        empty : 1; /* not saved: a pool with when_empty has not been seen above its minimum since */
    bool stale : 1, base_stale : 1; /* left as it was because it is in a cycle */
} gk_attribute_record;

/* For an attribute with a ratio, a `before_change`, or a host's field. */
typedef struct gk_attribute_extra {
    gk_index unused;
    gk_cell anchor; /* the base as last written, when the maximum was anchor_max */
    double anchor_max;
    double last_max;    /* the maximum that the base is in proportion to now */
    gk_cell raw, prior; /* what before_change last got, kept so that asking again changes nothing */
    gk_cell last_set;   /* what the host's field should hold */
} gk_attribute_extra;

enum {
    GK_MODIFIER_LEDGER = 1,        /* its owner is a ledger entry, not an effect */
    GK_MODIFIER_INHIBITED = 2,     /* its effect is */
    GK_MODIFIER_OFF = 4,           /* its `when` does not hold */
    GK_MODIFIER_DYNAMIC = 8,       /* not a constant without `when`, so it is a node */
    GK_MODIFIER_NEEDS_STAGES = 16, /* has a stage, a group or a context */
    GK_MODIFIER_FRESH = 32,        /* being applied: a failing hook refuses the application */
    GK_MODIFIER_ON_ABILITY = 128,  /* is in its entity's ability_modifiers */
    GK_MODIFIER_STALE = 64         /* left as it was because it is in a cycle */
};

/* One operation of one modifier, with its current amount. */
typedef struct gk_modifier_record {
    gk_link link;
    gk_cell value;      /* stacks included */
    gk_index attribute; /* 0 while the entity lacks it */
    gk_index owner;
    gk_index sibling; /* the owner's next, in the order of terms */
    gk_index sources;
    uint32_t work; /* not state */
    uint16_t term; /* its place in the effect's `modifiers`, or in the ledger entry */
    uint8_t flags;
    unsigned op : 4, type : 4;
} gk_modifier_record;

/* A ledger amount that follows an attribute, itself or through its scale or offset. Any other
 * magnitude there is fixed when set. */
typedef struct gk_ledger_read {
    double scale, offset;
    double fixed;      /* with is_fixed, what is scaled */
    gk_name attribute; /* 0 with no is_fixed: the amount stays as it is in its modifier record */
    uint8_t from_source, read;
    bool staged, is_fixed;
    int32_t stage;
    uint16_t inner[2]; /* the places in the list of its scale's and its offset's, or 0 */
} gk_ledger_read;

/* One modifier under a key. */
typedef struct gk_ledger_record {
    gk_link link;
    uint64_t serial;
    gk_index entity, modifiers, timer;
    gk_name attribute, group, condition;
    int32_t stage, priority;
    gk_entity source;
    uint64_t source_name; /* as for an effect */
    gk_blob key;
    gk_blob reads;         /* a gk_ledger_read for each term, then inner ones; or none at all */
    gk_blob when, context; /* tests */
    gk_blob condition_params;
    gk_reach reach; /* with `ability`; it has no attribute then */
    gk_blob ability_tags;
} gk_ledger_record;

enum {
    GK_EFFECT_ON = 1,       /* on its target; otherwise it is being applied, or has ended */
    GK_EFFECT_ACTIVE = 2,   /* holds its modifiers, tags and abilities */
    GK_EFFECT_COOLDOWN = 4, /* applied as an ability's cooldown */
    GK_EFFECT_HELD = 8, /* applied by a cast's hold or an aura; stacks only with others that are */
    GK_EFFECT_STAND_IN = 16, /* shows an ability to a hook; its name is the ability's */
    GK_EFFECT_PREPARED = 32, /* reads its source as that was when it was prepared */
    GK_EFFECT_LET_GO = 64,   /* spent, or ended by its last holder, and not removed since */
    GK_EFFECT_INNATE = 128   /* from a loadout, so it follows its entity's level */
};

typedef struct gk_effect_record {
    gk_link link;
    uint32_t stamp;
    gk_name name;
    gk_index target;
    gk_index modifiers; /* the first; inhibited effects keep theirs */
    gk_index expiry;    /* none if endless; with a timer for each stack, the soonest */
    gk_index tick;
    gk_index extra;
    uint32_t stacks : 24, flags : 8;
    gk_name ability; /* whose cast applied it */
    gk_entity source;
    uint64_t source_id;   /* outlasts the source; 0 if it is not known */
    uint64_t source_name; /* its digest, by which an import finds the source again */
    uint64_t serial;
    double level;
} gk_effect_record;

typedef enum gk_setup_time {
    GK_SETUP_AT_START,
    GK_SETUP_AFTER_WAIT,
    GK_SETUP_IN_LOOP /* after a wait, and again after another: work that a return goes on with */
} gk_setup_time;

/* Of an effect that a passive applied in setting itself up, which its return must not double. */
typedef struct gk_setup {
    uint32_t count;  /* of those applications */
    uint32_t reused; /* how many of them `cast` has made, or has taken for its own */
    uint64_t cast;   /* a serial */
    gk_setup_time time;
} gk_setup;

/* What most effects do without. */
typedef struct gk_effect_extra {
    gk_blob params, captures; /* both are params */
    gk_blob tags;             /* gk_names added by the application, sorted by text */
    gk_blob key;
    gk_blob remainders; /* see gameplay/remainder.h */
    gk_index sources;
    gk_index next_reactive;
    gk_index aura_timer, holds; /* of an aura; its holds are by the id of their target */
    uint32_t claims;            /* of a held effect: the stacks that holds stand for */
    gk_index claimants;         /* the root of those holds; see claims.h */
    gk_index whole;             /* of a share: the effect that it is a stack of; see shares.h */
    uint32_t flips; /* not state: how often active_when turned in operation `flip_epoch` */
    uint64_t flip_epoch;
    gk_setup setup;
    gk_ticks shot_duration; /* that a shot will be applied with */
    uint32_t uses;          /* that are left */
    gk_index next_share;    /* not saved: an effect's newest share, or a share's next older one */
    double absorb;          /* what is left of a shield */
    gk_clock clock;         /* with has_clock, what its timers run on in place of its target's */
    double time_scale;      /* with scales_time, what it multiplies its target's by */
    bool has_clock, scales_time;
    uint8_t gains;         /* not state: rounds in which its aura gained members, in `aura_epoch` */
    uint8_t losses;        /* not state: and lost some */
    bool aura_resumes;     /* not state: a reload has left its next try to its timer */
    gk_index aura_sources; /* not saved: the edges of its GK_NODE_AURA */
    uint64_t aura_epoch;   /* not state */
} gk_effect_extra;

/* A cast's or an aura's claim on an effect, which may have ended by itself since. */
typedef struct gk_hold_record {
    gk_link link;
    gk_effect effect;
    uint32_t stacks;                               /* 0 while the effect lingers after an aura */
    gk_index children[2];                          /* among the claims on its effect */
    gk_index preferred[GK_KEEP_HIGHEST_LEVEL + 1]; /* of it and those below, by gk_stack_keep */
    gk_index cast, aura; /* whose it is; neither, for one that a load has orphaned */
    uint64_t order;      /* rises with each claim on one effect */
    double level;        /* what a cast asked for; an aura passes on its own level and params */
    gk_blob params;
    bool own_level; /* a passive gave it a level, so it does not follow the passive's */
} gk_hold_record;

/* How far a triggered ability has got. It matters only while the queue is being emptied. */
typedef enum gk_passive_state {
    GK_PASSIVE_DUE,
    GK_PASSIVE_TRIED, /* since it was last called for, so a second call is a repeat */
    /* These count only for an entity that is being imported, and say how things stood at its
     * export. */
    GK_PASSIVE_WAS_DONE,
    GK_PASSIVE_WAS_RUNNING
} gk_passive_state;

/* Why a passive is waiting until it is allowed. */
typedef enum gk_standby {
    GK_STANDBY_NONE,
    GK_STANDBY_UNSTARTED,
    GK_STANDBY_UNPAID, /* interrupted before its commit */
    GK_STANDBY_PAID
} gk_standby;

/* Whether a change in the most charges is only a new count, so that none is gained empty. */
typedef enum gk_recount {
    GK_RECOUNT_NONE,
    GK_RECOUNT_ONCE,        /* it has just been granted, loaded or given new rules */
    GK_RECOUNT_UNTIL_FILLED /* its entity is new, and its passives have yet to start */
} gk_recount;

/* An entity's dealings with one ability. It outlasts the grant while a cooldown runs. */
typedef struct gk_grant_record {
    gk_link link;
    gk_name name;
    gk_index entity;
    gk_index timer;   /* to the next charge; none if that wait is endless */
    uint32_t spent;   /* charges that are missing */
    uint32_t lenders; /* active effects that grant it */
    bool direct;      /* granted by the host or the loadout */
    bool has_level;
    bool announced;  /* whether it was granted when the last operation ended */
    uint8_t passive; /* a gk_passive_state */
    uint8_t standby; /* a gk_standby */
    gk_index sources;
    double level;
    gk_blob params; /* of the cast that was interrupted */
    gk_blob keys;   /* params: each keyed grant's level, or true for one that follows the owner's */
    uint32_t most;  /* charges; 0 until that has been worked out */
    gk_index charge_sources;     /* not saved: the edges of its GK_NODE_CHARGES */
    double rate;                 /* its recharge_rate */
    gk_ticks rest, stopped_span; /* see gameplay/recharge.c */
    uint8_t recount;             /* not saved: a gk_recount */
    bool pinned;         /* not saved: a mirror lacks part of what makes `most` and `rate` */
    uint8_t turns;       /* not state: how often those changed in operation `turn_epoch` */
    uint32_t turn_epoch; /* not state */
} gk_grant_record;

/* See input.h. */
typedef struct gk_input_record {
    gk_index window; /* a timer; none if it is endless */
    gk_index entity;
    gk_index global_cooldown; /* a timer */
    gk_name ability;          /* that is queued, or 0 */
    gk_index sources;         /* not saved: the edges of its node */
    bool has_level, is_free, has_point;
    gk_point point;
    uint64_t source, target; /* ids, or 0 */
    double level;
    gk_blob params;
} gk_input_record;

typedef enum gk_cast_phase {
    GK_CAST_ENDED,
    GK_CAST_QUEUED,  /* its script is about to run; like RUNNING, never seen between calls */
    GK_CAST_RUNNING, /* or paused in a call */
    GK_CAST_WAITS,
    GK_CAST_CASTING /* in its cast time, before its script */
} gk_cast_phase;

/* One thing that a cast waits for. See awaited.h. */
typedef struct gk_awaited_record {
    uint64_t of;     /* an id; 0 for one that was gone already */
    uint64_t serial; /* of the effect or cast whose end it is; 0 for the entity's own */
    gk_await kind;
    gk_name name; /* a tag, an attribute or a named condition */
    gk_blob key;  /* none for wait_event and wait_until */
    gk_blob test; /* a condition's query, or a hit's context */
    gk_blob params;
} gk_awaited_record;

typedef struct gk_cast_record {
    gk_link link;
    uint32_t stamp;
    gk_name name;
    gk_index owner;
    gk_index timer;          /* the wait or its timeout; none if endless */
    gk_index holds;          /* a list, oldest first */
    uint32_t holds_to_sweep; /* not saved: how many more it takes before the ended ones go */
    gk_index sources;
    uint32_t kept; /* not state: 1 + the last of what has been kept for it, in world->turns */
    uint32_t first_hit, hit_count; /* not state: 1 + where gk_cast_hits are in world->hits, or 0 */
    uint32_t step;
    uint32_t journal_room; /* the size of the journal's block */
    uint8_t phase;
    uint8_t coming; /* not state: 1 + the first awaited thing whose notice is in the queue */
    bool committed, unreplayable, is_free, has_point;
    bool secret;      /* its script has read what its owner's client may not see */
    bool withheld;    /* a mirror cannot run its script, so it stays until the server ends it */
    bool follows_tag; /* started by tag_present, so it ends when the tag goes */
    bool returned;    /* a passive that has started again after an interruption */
    bool set_up;      /* a passive that has heard an event or restarted, and so does new work */
    bool lost;        /* not saved: was unreplayable at a restore or rollback */
    uint64_t serial;
    uint64_t source, target; /* ids, or 0 */
    double level;
    double first_level; /* as its script started; a passive's level may have changed since */
    gk_blob params, journal, awaited;
    gk_blob kept_modifiers; /* params, if it used up a modifier; see values/ability_modifier.h */
    gk_point point;
} gk_cast_record;

typedef struct gk_table_record {
    gk_index root;      /* of the tree of its entries */
    gk_index entries;   /* the same as a list, by key */
    uint32_t positions; /* its keys that are whole and above 0 */
    uint32_t stamp;
    /* The rest is not state. */
    uint64_t walk; /* the last that reached it, with its place there and the table after it */
    uint32_t place;
    gk_index next_reached;
    uint32_t label;  /* on a mirror: what the server's packets call it */
    uint64_t packet; /* on a mirror: the one that its contents are from; 0 once it has changed */
    bool was_nested; /* another table has held it */
} gk_table_record;

typedef struct gk_entry_record {
    gk_link link;
    gk_index children[2]; /* the lower keys, and the higher */
    gk_cell key, value;
    uint8_t key_type, value_type;
} gk_entry_record;

/* At one instant timers fire by class, then by their owner's age, then in this order. */
typedef enum gk_timer_kind {
    GK_TIMER_TICK,
    GK_TIMER_AURA,
    GK_TIMER_EXPIRY,
    GK_TIMER_LEDGER,
    GK_TIMER_RECHARGE,
    GK_TIMER_GLOBAL_COOLDOWN,
    GK_TIMER_IMPACT,
    GK_TIMER_LIFE,
    GK_TIMER_WAIT,
    GK_TIMER_SHOT,
    GK_TIMER_GLIDE,
    GK_TIMER_WINDOW
} gk_timer_kind;

/* Only timer.c writes these, because it undoes them in its own way. */
typedef struct gk_timer_record {
    gk_index next, previous; /* in its run */
    gk_ticks due;            /* on the world's clock; GK_NEVER while paused */
    uint64_t order;
    gk_ticks deadline; /* on its own clock, which is usually its entity's */
    gk_ticks span;     /* the whole duration, period or cooldown */
    gk_index owner;
    gk_index sibling; /* the next stack's timer, by deadline and then span */
} gk_timer_record;

/* `node` read `key` of `entity`. Edges are rebuilt, not saved. */
typedef struct gk_edge_record {
    gk_link link; /* the edges on the same signal */
    gk_node node;
    gk_index next_of_node;
    uint32_t key;
    gk_index entity; /* GK_GONE once that entity has been freed */
} gk_edge_record;

#define GK_GONE UINT32_MAX

#endif
