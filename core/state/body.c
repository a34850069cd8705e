#include "state/body.h"

#include "state/clock.h"
#include "state/pool.h"

static GK_NOINLINE gk_index make_body(gk_world *world, gk_index entity) {
    gk_index body = gk_record_new(world, GK_BODIES);
    GK_RAW(world, gk_body_record, GK_BODIES, body)->entity = entity;
    return gk_edit_entity(world, entity)->body = body;
}

GK_HOT gk_index gk_need_body(gk_world *world, gk_index entity) {
    gk_index body = gk_entity_at(world, entity)->body;
    return body ? body : make_body(world, entity);
}

gk_point gk_position_at(const gk_world *world, gk_index body, gk_ticks time) {
    const gk_body_record *record = gk_body_at(world, body);
    if (!record->glide)
        return record->from;
    const gk_timer_record *timer = gk_timer_at(world, record->glide);
    gk_ticks left = timer->deadline - gk_clock_at(world, record->entity, time);
    if (record->missile && gk_missile_at(world, record->missile)->halted)
        return gk_along(
            record->from, gk_way_between(record->from, record->to),
            gk_lesser(gk_missile_at(world, record->missile)->swept, (double)timer->span),
            (double)timer->span);
    if (left <= 0 || left >= timer->span)
        return left <= 0 ? record->to : record->from;
    return gk_along(record->from, gk_way_between(record->from, record->to),
                    (double)(timer->span - left), (double)timer->span);
}

bool gk_locate(gk_world *world, gk_index entity, gk_point *position) {
    gk_index body = gk_entity_at(world, entity)->body;
    gk_track(world, entity, GK_SIGNAL_PART, GK_PART_PLACE);
    world->read_clock |= world->mode.exact_glides && gk_body_at(world, body)->glide;
    *position = gk_position_of(world, body);
    return gk_body_at(world, body)->has_position;
}

void gk_signal_body(gk_world *world, gk_index body, gk_signalled *signalled) {
    gk_signal_body_to(world, body, &gk_body_at(world, body)->seen, signalled);
}

void gk_show_body(gk_world *world, gk_index body, gk_signalled *signalled) {
    const gk_body_record *record = gk_body_at(world, body);
    gk_ticks now = world->store.totals.now;
    gk_point seen =
        record->glide ? gk_position_at(world, body, now - now % GK_MOTION_STEP) : record->from;
    if (gk_same_point(seen, record->seen))
        return;
    gk_signal_body_to(world, body, &seen, signalled);
    /* It is not saved, and a tree's box has room for it, so this is no change to either. */
    *(gk_point *)gk_edit_part(world, GK_BODIES, body, offsetof(gk_body_record, seen), sizeof seen) =
        seen;
    gk_signal(world, record->entity, GK_SIGNAL_PART, GK_PART_PLACE);
}
