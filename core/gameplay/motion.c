#include "gameplay/motion.h"

#include "base/decimal.h"
#include "state/list.h"
#include "state/timer.h"

static GK_COLD void refuse_point(gk_world *world, gk_point point, const char *what) {
    bool finite = isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
    GK_RAISE(world, finite ? GK_ERROR_LIMIT : GK_ERROR_NOT_FINITE,
             "%s must be finite numbers no further from 0 than %.0f, but is %s, %s, %s", what,
             GK_MAX_COORDINATE, GK_DECIMAL(point.x), GK_DECIMAL(point.y), GK_DECIMAL(point.z));
}

GK_HOT gk_point gk_checked_point(gk_world *world, gk_point point, const char *what) {
    if (!(fabs(point.x) <= GK_MAX_COORDINATE && fabs(point.y) <= GK_MAX_COORDINATE &&
          fabs(point.z) <= GK_MAX_COORDINATE))
        refuse_point(world, point, what);
    /* -0 would save and hash unlike 0. */
    return gk_point_of(point.x + 0.0, point.y + 0.0, point.z + 0.0);
}

static void drop_glide(gk_world *world, gk_index body) {
    gk_timer_stop(world, gk_body_at(world, body)->glide);
    GK_KEEP(world, totals.gliding);
    gk_list_remove(world, GK_BODIES, &world->store.totals.gliding, body);
    gk_body_record *record = gk_edit_body(world, body);
    record->glide = 0;
    GK_ZERO(record->to);
    gk_signal(world, record->entity, GK_SIGNAL_PART, GK_PART_PLACE);
}

static void give_first_position(gk_world *world, gk_index body, gk_point point,
                                gk_signalled *signalled) {
    gk_body_record *record = gk_edit_body(world, body);
    record->has_position = record->findable = true;
    record->from = record->seen = point;
    gk_signal_body(world, body, signalled);
    gk_signal(world, record->entity, GK_SIGNAL_PART, GK_PART_PLACE);
}

void gk_put_entity(gk_world *world, gk_index entity, gk_point point, gk_signalled *signalled) {
    gk_index body = gk_need_body(world, entity);
    const gk_body_record *record = gk_body_at(world, body);
    if (!record->has_position) {
        give_first_position(world, body, point, signalled);
        return;
    }
    if (record->glide)
        drop_glide(world, body);
    else if (gk_same_point(record->from, point))
        return;
    gk_signal_body_to(world, body, &point, signalled);
    gk_point *both = (gk_point *)gk_edit_part(world, GK_BODIES, body,
                                              offsetof(gk_body_record, from), 2 * sizeof point);
    both[0] = both[1] = point;
    gk_note_version_of_move(&world->entity_versions, entity);
    gk_note_in_trees(world, body);
    gk_signal(world, entity, GK_SIGNAL_PART, GK_PART_PLACE);
}

void gk_turn_entity(gk_world *world, gk_index entity, gk_point direction) {
    gk_point old = gk_facing_of(gk_body_of(world, entity));
    gk_point facing = gk_direction_of(direction, old);
    if (gk_same_point(facing, old))
        return;
    gk_body_record *record = gk_edit_body(world, gk_need_body(world, entity));
    record->facing = facing;
    record->has_turned = !gk_same_point(facing, gk_point_of(1, 0, 0));
    gk_signal(world, entity, GK_SIGNAL_PART, GK_PART_PLACE);
}

void gk_list_glide(gk_world *world, gk_index body, gk_index timer) {
    gk_edit_body(world, body)->glide = timer;
    GK_KEEP(world, totals.gliding);
    gk_list_insert(world, GK_BODIES, &world->store.totals.gliding, body, 0);
    gk_show_body(world, body, NULL);
    gk_signal(world, gk_body_at(world, body)->entity, GK_SIGNAL_PART, GK_PART_PLACE);
}

void gk_start_glide(gk_world *world, gk_index entity, gk_point to, gk_ticks span) {
    gk_index body = gk_entity_at(world, entity)->body;
    gk_put_entity(world, entity, span ? gk_position_at(world, body, world->store.totals.now) : to,
                  NULL);
    if (!span)
        return;
    gk_edit_body(world, body)->to = to;
    gk_list_glide(
        world, body,
        gk_timer_start(world, GK_TIMER_GLIDE, body, gk_entity_at(world, entity)->id, span, span));
}

void gk_finish_glide(gk_world *world, gk_index body) {
    gk_put_entity(world, gk_body_at(world, body)->entity, gk_body_at(world, body)->to, NULL);
}

void gk_show_glides(gk_world *world) {
    gk_index first = world->store.totals.gliding;
    gk_signalled signalled = gk_start_signalling(
        world, gk_space_is_watched(world) ? gk_list_length(world, GK_BODIES, first) : 0);
    GK_EACH (world, GK_BODIES, body, first)
        if (!gk_body_at(world, body)->missile ||
            gk_dependents(world, gk_body_at(world, body)->entity, GK_SIGNAL_PART, GK_PART_PLACE))
            gk_show_body(world, body, &signalled);
}

void gk_halt_entity(gk_world *world, gk_index entity) {
    gk_index body = gk_entity_at(world, entity)->body;
    if (!body)
        return;
    if (gk_body_at(world, body)->glide)
        gk_put_entity(world, entity, gk_position_at(world, body, world->store.totals.now), NULL);
    gk_signal_body(world, body, NULL);
    gk_forget_reads(world, GK_KEY(GK_NODE_BODY, body));
    gk_timer_stop(world, gk_body_at(world, body)->life);
    gk_edit_body(world, body)->life = 0;
    gk_edit_body(world, body)->findable = false;
}
