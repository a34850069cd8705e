/* Lua values for the core's, and back: plain values, handles, and the tables that hooks get. */
#ifndef GKL_VALUES_H
#define GKL_VALUES_H

#include "base/base.h"

/* values.c. `what` names an argument in messages, as in "the amount". */

/* A whole number becomes GK_TYPE_INTEGER, so that every VM tells the core the same. */
gk_value gkl_number_value(lua_State *L, int index);
/* False for a value that the core cannot hold. Strings are borrowed. */
bool gkl_to_value(lua_State *L, gkl_world *world, int index, gk_value *value);
gk_value gkl_check_value(lua_State *L, gkl_world *world, int index, const char *what);
double gkl_check_number(lua_State *L, int index, const char *what);
int64_t gkl_check_integer(lua_State *L, int index, const char *what);
uint32_t gkl_check_count(lua_State *L, int index, const char *what, uint32_t least);
/* A string with no NUL in it. */
const char *gkl_check_text(lua_State *L, int index, const char *what);
/* The same, or NULL for nil. */
const char *gkl_optional_text(lua_State *L, int index, const char *what);
void gkl_check_function(lua_State *L, int index, const char *what);
gk_name gkl_cache_name(lua_State *L, gkl_world *world, int index, const char *what);
/* 0 unless the value is a string that the cache knows. */
static inline gk_name gkl_cached_name(lua_State *L, const gkl_world *world, int index) {
    return gkl_name_at(world, gkl_string_identity(L, index));
}
static inline gk_name gkl_check_name(lua_State *L, gkl_world *world, int index, const char *what) {
    gk_name name = gkl_cached_name(L, world, index);
    return name ? name : gkl_cache_name(L, world, index, what);
}
/* The position of a word in a list that ends with NULL. */
int gkl_check_choice(lua_State *L, int index, const char *what, const char *const *choices);
gk_entity gkl_check_entity(lua_State *L, gkl_world *world, int index, const char *what);
/* The same, or null for nil. */
gk_entity gkl_optional_entity(lua_State *L, gkl_world *world, int index, const char *what);

/* A number that stays a float, in a replay too. It must be one of the call's results. */
void gkl_push_float(lua_State *L, gkl_world *world, double number);
/* By place and by name, as either is read. NULL is nil. */
void gkl_push_point(lua_State *L, const gk_point *point);
/* An integer if it is whole. */
void gkl_push_level(lua_State *L, double number);
/* Turns a whole float at an absolute index into an integer. */
void gkl_make_whole(lua_State *L, int index);
void gkl_push_value(lua_State *L, gkl_world *world, gk_value value);
/* Its text; nil for 0. */
void gkl_push_name(lua_State *L, gkl_world *world, gk_name name);
void gkl_push_names(lua_State *L, gkl_world *world, const gk_name *names, size_t count);
void gkl_push_strings(lua_State *L, gk_strings strings);
/* A plain table. */
void gkl_push_params(lua_State *L, gkl_world *world, gk_params params);
/* Pushes a table's field, raw, and returns its index. */
int gkl_push_field(lua_State *L, int index, const char *name);
bool gkl_has_field(lua_State *L, int index, const char *name);
/* These set a field of the table on top. NULL text is left out. */
void gkl_set_value(lua_State *L, gkl_world *world, const char *key, gk_value value);
void gkl_set_text(lua_State *L, const char *key, const char *text);

/* sorted_keys.c */

size_t gkl_count_entries(lua_State *L, int index);
/* Pushes a userdata with a table's keys in order; returns NULL if one is not a plain value. */
const gk_value *gkl_sort_keys(lua_State *L, gkl_world *world, int index, size_t *count);
/* The same as a list, and returns its length. `what` names the table if that fails. */
int gkl_push_sorted_keys(lua_State *L, gkl_world *world, int index, const char *what);
/* Replaces the table on top, which nothing else may change, with an iterator in sorted order. */
void gkl_iterate_sorted(lua_State *L, gkl_world *world);

/* handles.c: one Lua value for each entity, effect and cast. */

/* A cast remembers its fields, which work after it has ended. */
typedef struct gkl_cast {
    gkl_handle handle;
    gk_name name; /* 0 until they are known */
    gk_value owner, source, target;
    double level;
    gk_point point;
    bool has_point;
} gkl_cast;

/* What a handle keeps in its uservalue. */
typedef enum gkl_extra {
    GKL_EXTRA_WORLD = 1,
    GKL_EXTRA_OBJECT, /* an entity's */
    GKL_EXTRA_PARAMS,
    GKL_EXTRA_OWNER,       /* of the params object, which shares the uservalue */
    GKL_EXTRA_FINAL_PARAMS /* of a cast that has ended */
} gkl_extra;

/* These push nil for a null handle, and an entity for a stale one too. */
void gkl_push_entity(lua_State *L, gkl_world *world, gk_entity entity);
void gkl_push_effect(lua_State *L, gkl_world *world, gk_effect effect);
void gkl_push_cast(lua_State *L, gkl_world *world, gk_cast cast);
void gkl_push_entities(lua_State *L, gkl_world *world, gk_entities entities);
void gkl_push_casts(lua_State *L, gkl_world *world, gk_casts casts);
/* Copies a cast's fields into its handle, if the core still has them. Never raises. */
bool gkl_remember_cast(gkl_cast *cast);
/* The same, but raises unless the handle has them. */
const gkl_cast *gkl_cast_fields(lua_State *L, gkl_handle *self);
/* The entity with an id, which is a stale handle if it has ended. */
void gkl_push_entity_by_id(lua_State *L, gkl_world *world, uint64_t id);
/* Pushes a new handle that is stale. */
gkl_handle *gkl_push_stale(lua_State *L, gkl_world *world, gkl_type type);
/* The cached handle in a slot, if its stamp matches. Never allocates. */
gkl_handle *gkl_find_cached(gkl_world *world, gkl_type type, uint32_t slot, uint32_t stamp);
/* Pushes it, if so. */
bool gkl_push_cached(lua_State *L, gkl_world *world, gkl_type type, uint32_t slot, uint32_t stamp);
/* Takes the cached entity on top out of the cache, and leaves it on the stack. */
void gkl_uncache_entity(lua_State *L, gkl_world *world, bool has_ended);
/* Whether the entity at an index ended in the world's present past. */
bool gkl_has_ended(lua_State *L, gkl_world *world, int index);

/* Pushes an empty handle for a core call to fill in, which hooks during that call then get. Close
 * that call with gkl_end_expecting in place of gkl_end. */
gkl_handle *gkl_expect_handle(lua_State *L, gkl_world *world, gkl_type type);
bool gkl_end_expecting(lua_State *L, gkl_world *world, gk_status status);
/* The same for a method whose result is the expected entity, which is on top. */
int gkl_finish_spawn(lua_State *L, gkl_world *world, gk_status status);
/* An entity's id, or its last. A predicted entity's may change with a packet. */
uint64_t gkl_current_id(gkl_handle *handle);

void gkl_get_extra(lua_State *L, int handle_index, gkl_extra extra);
/* Pops a value. The index must be absolute. */
void gkl_set_extra(lua_State *L, gkl_world *world, int handle_index, gkl_extra extra);

/* params.c */

typedef struct gkl_params {
    gkl_handle handle; /* its owner's */
    gkl_type owner;
} gkl_params;

/* Pushes the params object of the handle at an absolute index, and returns 1. */
int gkl_push_params_of(lua_State *L, int index, gkl_type type);
/* For a params object: pushes the table of a cast that can no longer be read. */
void gkl_push_final_params(lua_State *L, int index);
/* Pushes a plain copy of the params object at an absolute index. */
void gkl_copy_params(lua_State *L, int index);

/* Each replaces the value on top: an entity, effect, cast or world with its params object, and that
 * with its owner. The first is false for any other value. */
bool gkl_swap_for_params(lua_State *L, gkl_world *world);
void gkl_swap_for_owner(lua_State *L, gkl_world *world);

/* portable.c */

/* Each replaces the params at an absolute index with a copy: one with no handles, and back. */
void gkl_pack_params(lua_State *L, gkl_world *world, int index);
void gkl_unpack_params(lua_State *L, gkl_world *world, int index);

/* table.c */

/* A new table, from a definition, is pushed as a plain one. */
void gkl_push_table(lua_State *L, gkl_world *world, gk_value value);
/* False unless the value is one of this world's tables, and is not stale. */
bool gkl_to_table(lua_State *L, gkl_world *world, int index, gk_value *value);
gk_entry gkl_entry_after(lua_State *L, const gkl_handle *self, gk_value key);
/* For params or a table in them, at an absolute index: pushes a plain table with the same keys and
 * values. False for anything else. */
bool gkl_push_contents(lua_State *L, gkl_world *world, int index, const char *what);

/* hit.c */

/* The fields of hits and adjust subjects. Those of each kind are together. */
typedef enum gkl_tagged_field {
    GKL_HIT_SOURCE,
    GKL_HIT_TARGET,
    GKL_HIT_CREDIT,
    GKL_HIT_AMOUNT,
    GKL_HIT_RAW,
    GKL_HIT_ABSORBED,
    GKL_HIT_OVERKILL,
    GKL_HIT_EMPTIED,
    GKL_HIT_ATTRIBUTE,
    GKL_HIT_EFFECT,
    GKL_HIT_ABILITY,
    GKL_HIT_NAME,
    GKL_HIT_SOURCE_ID,
    GKL_HIT_TAGS,
    GKL_HIT_PARAMS,
    GKL_HIT_FIELD_COUNT
} gkl_tagged_field;

/* A hit or an adjust subject. Most are read once or twice, so it starts packed: its uservalue lists
 * its entities, and its tags and the texts of its names follow it. Once it has been spread, its
 * uservalue is a table of its fields. */
typedef struct gkl_tagged {
    bool is_hit, is_packed;
    bool is_open, was_opened; /* an interceptor may write its params, and has been given them */
    bool credits_source;
    uint32_t tag_count;
    uint64_t source; /* the id of a hit's */
    gk_value values[GKL_HIT_ATTRIBUTE - GKL_HIT_AMOUNT];
} gkl_tagged;

const char *gkl_tagged_field_name(gkl_tagged_field field);
/* NULL for any other value. */
gkl_tagged *gkl_to_tagged(lua_State *L, gkl_world *world, int index);
/* These two are for one that is packed. The field is any before GKL_HIT_TAGS. */
gk_tags gkl_packed_tags(const gkl_tagged *tagged);
void gkl_push_packed_field(lua_State *L, gkl_world *world, int index, const gkl_tagged *tagged,
                           gkl_tagged_field field);
/* Spreads it, and pushes the table of its fields. */
void gkl_push_tagged_fields(lua_State *L, gkl_world *world, int index);
void gkl_push_hit(lua_State *L, gkl_world *world, const gk_hit *hit);
/* For a journal: pushes the table of a hit's fields, or nothing for any other value, and turns such
 * a table on top back into a hit. */
bool gkl_push_hit_fields(lua_State *L, gkl_world *world, int index, uint64_t *source);
void gkl_make_hit_of_fields(lua_State *L, gkl_world *world, uint64_t source);
/* Whether the value is a hit, and the id of its source, which may have been destroyed. */
bool gkl_to_hit_source(lua_State *L, gkl_world *world, int index, uint64_t *source);
void gkl_push_subject(lua_State *L, gkl_world *world, const gk_subject *subject);
/* The tag may be 0. */
void gkl_push_payload(lua_State *L, gkl_world *world, const gk_payload *payload, gk_name tag);

/* modifiers.c */

void gkl_push_contributions(lua_State *L, gkl_world *world, gk_contributions contributions);

#endif
