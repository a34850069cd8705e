/* An entity's body: its position, size and team. Most entities of a world with no places have none,
 * and then read as record 0. */
#ifndef GK_STATE_BODY_H
#define GK_STATE_BODY_H

#include "state/watch.h"

#define GK_MOTION_STEP ((gk_ticks)GK_TICKS_PER_SECOND / GK_MOTION_STEPS_PER_SECOND)

static inline const gk_body_record *gk_body_of(const gk_world *world, gk_index entity) {
    return gk_body_at(world, gk_entity_at(world, entity)->body);
}

/* The id at the top of its chain of owners, which may be its own, or of one that is gone. */
static inline uint64_t gk_credit_id_of(const gk_world *world, gk_index entity) {
    uint64_t credit = gk_body_of(world, entity)->credit;
    return credit ? credit : gk_entity_at(world, entity)->id;
}

static inline gk_point gk_facing_of(const gk_body_record *body) {
    return body->has_turned ? body->facing : gk_point_of(1, 0, 0);
}

/* Makes one if the entity has none. */
gk_index gk_need_body(gk_world *world, gk_index entity);

/* Where it is at a time of the world's, if its glide and its clock stay as they are. */
gk_point gk_position_at(const gk_world *world, gk_index body, gk_ticks time);

/* For a hook that is tracked, where it was at the last motion step: the hook's result then rests on
 * the state alone, and not on when it last ran. */
static inline gk_point gk_position_of(const gk_world *world, gk_index body) {
    const gk_body_record *record = gk_body_at(world, body);
    gk_ticks now = world->store.totals.now;
    bool stepped = world->mode.tracking && !world->mode.exact_glides;
    if (!record->glide || (stepped && !record->missile))
        return record->seen;
    /* A missile's `seen` is kept up only while something depends on it. */
    return gk_position_at(world, body, stepped ? now - now % GK_MOTION_STEP : now);
}

/* The same for an entity, noting the read. False if it has no position. */
bool gk_locate(gk_world *world, gk_index entity, gk_point *position);

/* Has the hooks run again that looked where it is now seen, or where it is about to be. */
GK_INLINE void gk_signal_body_to(gk_world *world, gk_index body, const gk_point *to,
                                 gk_signalled *signalled) {
    const gk_body_record *record = gk_body_at(world, body);
    if (gk_space_is_watched(world) && record->findable && !record->is_missile)
        gk_signal_move(world, &record->seen, to, record->radius, signalled);
}

/* The same for one that stays. Call it before and after a change of its radius or its team. */
void gk_signal_body(gk_world *world, gk_index body, gk_signalled *signalled);
/* Sets where it is seen, by its glide at the last motion step, or else by where it stands. */
void gk_show_body(gk_world *world, gk_index body, gk_signalled *signalled);

#endif
