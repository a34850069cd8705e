/* Timers, which run on their entity's clock, or on their effect's if it has one. */
#ifndef GK_STATE_TIMER_H
#define GK_STATE_TIMER_H

#include "state/clock.h"
#include "state/pool.h"
#include "state/schedule.h"

/* Ticks, then expiries and recharges, then waits and shots, then the ends of summons and windows;
 * in each, the oldest owner first. A body's timers have its id for a serial. The two counters say
 * nothing of each other, so those go before the rest. */
static inline uint64_t gk_timer_order(gk_timer_kind kind, uint64_t serial) {
    uint64_t rank = kind <= GK_TIMER_AURA                              ? 0
                    : kind == GK_TIMER_WINDOW || kind == GK_TIMER_LIFE ? 3
                    : kind >= GK_TIMER_WAIT                            ? 2
                                                                       : 1;
    uint64_t aged = kind != GK_TIMER_IMPACT && kind != GK_TIMER_LIFE && kind != GK_TIMER_GLIDE;
    return rank << 62 | aged << 61 | serial << 4 | (uint64_t)kind;
}

static inline gk_timer_kind gk_timer_kind_of(const gk_timer_record *timer) {
    return (gk_timer_kind)(timer->order & 15);
}

static inline uint64_t gk_timer_serial(const gk_timer_record *timer) {
    return timer->order << 3 >> 7;
}

/* What firing it takes from an update's allowance. Brief timers are what can hang an update. */
static inline uint64_t gk_timer_weight(const gk_timer_record *timer) {
    return timer->span < GK_TICKS_PER_SECOND / 1000 ? 100 : 1;
}

/* Starting and stopping with no undo. The pool and the heap must have room. */
GK_INLINE gk_index gk_timer_take(gk_world *world, uint64_t order, gk_index owner,
                                 const gk_clock *clock, gk_ticks left, gk_ticks span) {
    gk_index timer = gk_pool_take(&world->store.pools[GK_TIMERS], sizeof(gk_timer_record));
    gk_timer_record *record = &GK_RAW_TIMERS(world)[timer];
    record->order = order;
    record->owner = owner;
    record->span = span;
    record->deadline = gk_read_clock(world, clock) + left;
    record->due = gk_clock_due(world, clock, record->deadline);
    gk_schedule_add(world, timer);
    return timer;
}

GK_INLINE void gk_timer_give(gk_world *world, gk_index timer) {
    gk_schedule_remove(world, timer);
    gk_pool_give(&world->store.pools[GK_TIMERS], sizeof(gk_timer_record), timer);
}

/* A timer with `left` of its `span` to go, or none (0) if that is GK_NEVER. `owner` is the effect,
 * ledger entry, grant or cast that the kind implies, and must know its entity. */
gk_index gk_timer_start(gk_world *world, gk_timer_kind kind, gk_index owner, uint64_t serial,
                        gk_ticks left, gk_ticks span);
/* 0 is fine. */
void gk_timer_stop(gk_world *world, gk_index timer);
void gk_timer_move(gk_world *world, gk_index timer, gk_ticks deadline, gk_ticks span);
/* Leaves one that has run out to be read, but not to fire. */
void gk_timer_park(gk_world *world, gk_index timer);
void gk_timer_set_sibling(gk_world *world, gk_index timer, gk_index sibling);

gk_index gk_timer_entity(const gk_world *world, gk_index timer);
/* What its clock reads. */
gk_ticks gk_timer_now(const gk_world *world, gk_index timer);
/* GK_NEVER for 0. */
gk_ticks gk_timer_left(const gk_world *world, gk_index timer);

static inline gk_ticks gk_timer_span(const gk_world *world, gk_index timer) {
    return timer ? gk_timer_at(world, timer)->span : GK_NEVER;
}

typedef void (*gk_timer_visitor)(gk_world *world, gk_index timer, void *context);
void gk_timers_visit(gk_world *world, gk_index entity, gk_timer_visitor visit, void *context);
/* These change clocks, and every timer keeps the time that it has left. With NULL, an effect goes
 * back to its target's. */
void gk_set_entity_clock(gk_world *world, gk_index entity, gk_clock clock);
void gk_set_effect_clock(gk_world *world, gk_index effect, const gk_clock *clock);

#endif
