/* A missile is an entity whose body has a missile record, and whose flight is its body's glide. */
#ifndef GK_STATE_MISSILE_H
#define GK_STATE_MISSILE_H

#include "state/arena.h"
#include "state/body.h"

/* What a missile carries of its caster. The first is for any effect, and has no name. Each of the
 * rest has what one effect reads otherwise, through its tags or its stages. */
typedef struct gk_cargo {
    gk_name effect;
    gk_blob values; /* captures */
} gk_cargo;

static inline gk_index gk_missile_of(const gk_world *world, gk_index entity) {
    return gk_body_of(world, entity)->missile;
}

static inline gk_index gk_entity_of_missile(const gk_world *world, gk_index missile) {
    return gk_body_at(world, gk_missile_at(world, missile)->body)->entity;
}

static inline gk_missile_record *gk_edit_missile(gk_world *world, gk_index missile) {
    gk_note_change(world, gk_entity_of_missile(world, missile));
    return (gk_missile_record *)gk_edit_part(world, GK_MISSILES, missile, 0,
                                             sizeof(gk_missile_record));
}

/* A mirror that was sent none only shows the flight. */
static inline size_t gk_cargo_count(const gk_missile_record *missile) {
    return missile->cargo.size / sizeof(gk_cargo);
}

static inline gk_cargo gk_cargo_at(const gk_world *world, gk_index missile, size_t place) {
    gk_blob cargo = gk_missile_at(world, missile)->cargo;
    return ((const gk_cargo *)(const void *)gk_blob_text(world, cargo))[place];
}

static inline const uint64_t *gk_passed_ids(const gk_world *world,
                                            const gk_missile_record *missile) {
    return (const uint64_t *)(const void *)gk_blob_text(world, missile->passed);
}

/* Makes an entity a missile that carries nothing yet. */
gk_index gk_missile_new(gk_world *world, gk_index entity, gk_name name);
void gk_missile_free(gk_world *world, gk_index missile);
/* Frees the old. The items' values become the missile's. */
void gk_replace_cargo(gk_world *world, gk_index missile, const gk_cargo *items, size_t count);

bool gk_has_passed(const gk_world *world, const gk_missile_record *missile, uint64_t id);
/* It sorts `ids`. */
void gk_add_passed(gk_world *world, gk_index missile, uint64_t *ids, size_t count);

/* The ticks of a body's glide that have gone by at a time of the world's; below 0 before it. */
double gk_glided_by(const gk_world *world, gk_index body, gk_ticks time);
/* The ticks of its glide that have been searched for hits. */
double gk_swept_so_far(const gk_world *world, gk_index missile);
/* Before its clock changes, after which the clock would no longer tell that. */
void gk_pin_sweep(gk_world *world, gk_index missile);

#endif
