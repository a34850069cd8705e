/* Reading an effect's source: as it is, as it was when the effect was prepared, or as it last was.
 * Kept values are among the effect's captures, as "source.<part>.<attribute>". */
#ifndef GK_VALUES_SOURCE_H
#define GK_VALUES_SOURCE_H

#include "state/handle.h"

#define GK_KEPT_SOURCE "source."
/* A cast keeps what one effect reads in its own way as "ability.for.<effect>:<the usual key>". */
#define GK_KEPT_FOR_EFFECT "ability.for."

typedef struct gk_kept_key {
    char text[sizeof GK_KEPT_SOURCE "value." + GK_MAX_NAME_LENGTH];
} gk_kept_key;

typedef struct gk_kept_list {
    gk_param *items;
    size_t count;
} gk_kept_list;

const char *gk_key_to_keep(const gk_world *world, gk_kept_key *key, gk_name name, gk_read read);
/* The list must have room. */
void gk_add_kept(gk_world *world, gk_kept_list *list, gk_name name, gk_read read, gk_value value);
/* `base` is nil where it equals the value. */
gk_value gk_part_of_kept(gk_value value, gk_value base, gk_read read);

typedef struct gk_own_key {
    char text[GK_MAX_NAME_LENGTH + 1];
} gk_own_key;

/* False if it would be too long. */
bool gk_key_for_one_effect(const gk_world *world, gk_own_key *own, gk_name effect, const char *key);
/* The capture of a source's value that counts for this effect, or nil. */
gk_value gk_kept_under(gk_world *world, gk_index effect, const char *key);
/* Whether it has what a cast kept when it spent an effect. */
bool gk_is_of_spending_cast(const gk_world *world, gk_index effect);

/* Whether its reads go by what it has kept. */
static inline bool gk_source_is_past(const gk_world *world, gk_index effect) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    return record->flags & GK_EFFECT_PREPARED || !gk_living_entity(world, record->source);
}

/* An entity's attribute as it is now, in the context of an effect's tags. */
gk_value gk_read_for_effect(gk_world *world, gk_index effect, gk_index entity, gk_name attribute,
                            gk_read read);
/* The same for the part and the stage that an amount names. */
gk_value gk_read_for_amount(gk_world *world, gk_index effect, gk_index entity,
                            const gk_linked_magnitude *amount);
/* The same two for its source, which may borrow the attribute. See lending.h. */
gk_value gk_read_of_source(gk_world *world, gk_index effect, gk_index source, gk_name attribute,
                           gk_read read);
gk_value gk_read_source_amount(gk_world *world, gk_index effect, gk_index source,
                               const gk_linked_magnitude *amount);
/* Nil if none was kept. */
gk_value gk_kept_source_value(gk_world *world, gk_index effect, gk_name attribute, gk_read read);
/* All that it has kept, in scratch memory, for another effect to carry. */
gk_params gk_kept_source_values(gk_world *world, gk_index effect);
/* The kept value if that counts, else the source's own, else the attribute's default. */
gk_value gk_source_value(gk_world *world, gk_index effect, gk_name attribute, gk_read read);
/* The attribute that a capture is a kept value of, or 0. */
gk_name gk_attribute_kept_as(const gk_world *world, const char *key);

/* What a prepared effect carries, in scratch memory. Raises if that is too much. */
gk_params gk_prepared_values(gk_world *world, gk_index effect);
/* Of those, what another effect of the same source would not carry: its staged reads, and those of
 * these attributes that differ. */
gk_params gk_values_unlike(gk_world *world, gk_index effect, gk_index other, gk_names attributes);
/* The effect's captures if it lost its source now, in scratch memory. */
gk_params gk_captures_without_source(gk_world *world, gk_index effect, bool whole);
/* Keeps those, for a source that is about to be destroyed. */
void gk_keep_source_values(gk_world *world, gk_index effect);

#endif
