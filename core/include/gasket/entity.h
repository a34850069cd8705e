/* Entities, their tags, and the events sent to them.
 *
 * What has ended (an entity, effect or cast) is no longer valid, but can still be read until the
 * handler queue is empty. After that its handle is stale.
 */
#ifndef GASKET_ENTITY_H
#define GASKET_ENTITY_H

#include "rules.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gk_entities {
    const gk_entity *items;
    size_t count;
} gk_entities;

/* Start from zero. The loadout adds to the archetype's, and its bases and levels win. */
typedef struct gk_spawn_options {
    const char *name; /* unique in the world, or NULL */
    gk_loadout loadout;
    const gk_point *position; /* or NULL */
} gk_spawn_options;

/* Creates an entity. With archetype 0 it has every attribute. `options` may be NULL. `entity` is
 * written before any hook runs, and is null again if the call fails. */
GK_API gk_status gk_spawn(gk_world *world, gk_name archetype, const gk_spawn_options *options,
                          gk_entity *entity);
/* Start from zero. */
typedef struct gk_clone_options {
    const char *name;         /* unique in the world, or NULL */
    const gk_filter *effects; /* the effects to copy besides its own; NULL for those with no end */
    gk_entity owner;          /* makes it a summon of that one; null for the original's owner */
    gk_value duration;        /* nil for the time that the original has left */
} gk_clone_options;

/* Spawns a copy with the entity's archetype, level, bases, loose tags, grants, params and ledger,
 * and the effects of its loadout and its passives. It has no casts and no cooldowns. `options` may
 * be NULL, and `clone` is written as by gk_spawn. */
GK_API gk_status gk_clone(gk_world *world, gk_entity entity, const gk_clone_options *options,
                          gk_entity *clone);
/* Ends an entity with its casts and effects. */
GK_API gk_status gk_destroy(gk_world *world, gk_entity entity);
/* Whether a handle names a living entity. */
GK_API bool gk_entity_valid(gk_world *world, gk_entity entity);
/* The entity with an id, or null. One that has ended is found for as long as it can be read. */
GK_API gk_entity gk_entity_by_id(gk_world *world, uint64_t id);
/* The living entity with a name, or null. */
GK_API gk_entity gk_entity_by_name(gk_world *world, const char *name);
/* The entities whose tags match, oldest first. `query` may be NULL. */
GK_API gk_status gk_list_entities(gk_world *world, const gk_query *query, gk_entities *entities);
/* An entity's id, which survives saving; 0 for a stale handle. */
GK_API uint64_t gk_entity_id(const gk_world *world, gk_entity entity);
/* An entity as a param; nil for a stale handle. */
GK_API gk_value gk_entity_value(const gk_world *world, gk_entity entity);

typedef struct gk_entity_info {
    uint64_t id;
    const char *name; /* or NULL */
    gk_name archetype;
    double level, time_scale;
    double rate; /* its time scale, times those of its active effects */
} gk_entity_info;

/* Reads an entity's own fields. */
GK_API gk_status gk_describe_entity(gk_world *world, gk_entity entity, gk_entity_info *info);
/* Sets the level that its abilities and the effects that it applies default to. */
GK_API gk_status gk_set_level(gk_world *world, gk_entity entity, double level);
/* Slows, hastens or pauses (0) one entity's timers. */
GK_API gk_status gk_set_time_scale(gk_world *world, gk_entity entity, double scale);
/* Reads an entity's own clock, in seconds. It starts from the world's. */
GK_API gk_status gk_entity_time(gk_world *world, gk_entity entity, double *seconds);
/* Lets some seconds pass for one entity, whatever gk_set_time_scale said. Its effects' time scales
 * count. The world's clock stands. */
GK_API gk_status gk_advance(gk_world *world, gk_entity entity, double seconds);
/* Runs the entity's tracked hooks again, for inputs that only the host knows. */
GK_API gk_status gk_invalidate(gk_world *world, gk_entity entity);

/* Adds one count of a tag. */
GK_API gk_status gk_add_tag(gk_world *world, gk_entity entity, gk_name tag);
/* Takes away one count that gk_add_tag or the loadout gave; `removed` says if there was one. */
GK_API gk_status gk_remove_tag(gk_world *world, gk_entity entity, gk_name tag, bool *removed);
/* The grants of a tag and of the tags below it. */
GK_API gk_status gk_tag_count(gk_world *world, gk_entity entity, gk_name tag, uint32_t *count);
/* Whether the tag itself is held, not just one below it. */
GK_API gk_status gk_has_exact(gk_world *world, gk_entity entity, gk_name tag, bool *held);
/* Whether the entity's tags satisfy a query. */
GK_API gk_status gk_has(gk_world *world, gk_entity entity, const gk_query *query, bool *matches);
/* The exact tags that it holds, sorted by text. */
GK_API gk_status gk_list_tags(gk_world *world, gk_entity entity, gk_names *tags);

/* Raises a game event on an entity. `payload` may be NULL. */
GK_API gk_status gk_send(gk_world *world, gk_entity entity, gk_name tag, const gk_payload *payload);

#ifdef __cplusplus
}
#endif
#endif
