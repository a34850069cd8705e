/* Missiles and summons: entities that act for another.
 *
 * A missile is an entity whose archetype is its definition's name. It has no attributes, moves by
 * itself, and is left out of gk_select. As the `source` in a gk_apply_options it stands for its
 * caster, as that was at the launch.
 */
#ifndef GASKET_MISSILE_H
#define GASKET_MISSILE_H

#include "place.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whom a missile hits, by its team. It also hits the entity that it was launched at, unless that
 * is an ally for GK_HITS_ENEMIES, or an enemy for GK_HITS_ALLIES. */
typedef enum gk_victims {
    GK_HITS_UNDECLARED, /* enemies, and any target but a caster whom it would harm */
    GK_HITS_ENEMIES,
    GK_HITS_ALLIES,
    GK_HITS_NEUTRALS,
    GK_HITS_ANYONE,
    GK_HITS_TARGET /* and no other */
} gk_victims;

/* Its amounts are read at the launch. */
typedef struct gk_missile_def {
    gk_def def;
    gk_magnitude speed; /* required */
    gk_magnitude radius;
    gk_magnitude range;  /* absent: it flies as far as what it was launched at */
    gk_magnitude pierce; /* how many it hits after the first */
    bool homing;
    gk_victims who;
    const gk_query *where; /* over the tags of those in its way */
    gk_applications applies;
    gk_hook on_hit; /* GK_CALL_MISSILE_HIT */
    gk_hook on_end; /* GK_CALL_MISSILE_END */
} gk_missile_def;

/* A missile that has no speed yet. */
GK_API gk_missile_def gk_default_missile(const char *name);
/* Adds a missile, as gk_rules_add_attribute does an attribute. */
GK_API gk_status gk_rules_add_missile(gk_rules *rules, const gk_missile_def *missile);

/* Start from zero. */
typedef struct gk_launch_options {
    const gk_spot *from; /* NULL: where its launcher is */
    gk_value level;      /* nil: the cast's, or else the launcher's */
    gk_params params;    /* laid over the cast's */
    gk_entities except;  /* it passes through these */
    bool again;          /* it may hit those whom a missile that launches it has hit */
} gk_launch_options;

/* Launches a missile for a cast. `options` may be NULL. `missile` is written before handlers run,
 * and is null if the call fails. A target that is gone or has no position is GK_REFUSED_TARGET. */
GK_API gk_status gk_cast_launch(gk_world *world, gk_cast cast, gk_name name, gk_spot at,
                                const gk_launch_options *options, gk_entity *missile);
/* The same with no cast. A missile that launches another hands on all that it carries. */
GK_API gk_status gk_launch(gk_world *world, gk_entity launcher, gk_name name, gk_spot at,
                           const gk_launch_options *options, gk_entity *missile);

/* Start from zero. */
typedef struct gk_summon_options {
    gk_spawn_options spawn; /* its position and team default to its owner's */
    gk_value duration;      /* nil: until it is destroyed */
} gk_summon_options;

/* Spawns an entity for a cast's owner, who is the source of its starting effects. `options` may be
 * NULL, and `summon` is written as by gk_spawn. */
GK_API gk_status gk_cast_summon(gk_world *world, gk_cast cast, gk_name archetype,
                                const gk_summon_options *options, gk_entity *summon);
/* The same with no cast. A missile summons for its caster, with all that it carries. */
GK_API gk_status gk_summon(gk_world *world, gk_entity summoner, gk_name archetype,
                           const gk_summon_options *options, gk_entity *summon);

typedef struct gk_summon_info {
    gk_entity owner;  /* who summoned or launched it; null for none, and once that is gone */
    gk_name missile;  /* 0 for any other entity */
    gk_entity target; /* that a missile was launched at, or null */
    double remaining; /* seconds of a summon's life or a missile's flight; or GK_FOREVER */
} gk_summon_info;

/* Reads what an entity has as a missile or a summon. Any entity may be asked. */
GK_API gk_status gk_describe_summon(gk_world *world, gk_entity entity, gk_summon_info *info);

#ifdef __cplusplus
}
#endif
#endif
