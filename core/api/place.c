/* Positions, motion and teams. */
#include "api/arguments.h"
#include "api/spots.h"
#include "gameplay/body_traits.h"
#include "gameplay/motion.h"
#include "state/clock.h"
#include "state/relations.h"

gk_status gk_describe_body(gk_world *world, gk_entity entity, gk_body_info *info) {
    gk_index index = gk_entity_index(world, entity);
    if (!index)
        return gk_stale(world, entity.stamp, GK_ENTITIES);
    const gk_body_record *body = gk_body_of(world, index);
    gk_body_info fields = {false, body->glide != 0, {0, 0, 0}, gk_facing_of(body), body->radius};
    fields.has_position = gk_locate(world, index, &fields.position);
    GK_GIVE(info, fields);
    return GK_OK;
}

gk_status gk_team_of(gk_world *world, gk_entity entity, gk_name *team) {
    gk_index index = gk_entity_index(world, entity);
    if (!index)
        return gk_stale(world, entity.stamp, GK_ENTITIES);
    gk_track(world, index, GK_SIGNAL_PART, GK_PART_TEAM);
    GK_GIVE(team, gk_body_of(world, index)->team);
    return GK_OK;
}

GK_INLINE gk_index need_movable(gk_world *world, gk_entity entity) {
    gk_index index = gk_need_entity(world, entity);
    if (gk_body_of(world, index)->missile)
        GK_RAISE(world, GK_ERROR_ARGUMENT,
                 "entity %llu is a missile, which moves by itself; destroy it, or launch another "
                 "from it",
                 (unsigned long long)gk_entity_at(world, index)->id);
    return index;
}

gk_status gk_move_to(gk_world *world, gk_entity entity, gk_point point) {
    GK_INPUT(move_to, entity, point);
    GK_BEGIN(world, GK_TO_CHANGE, "move_to");
    gk_index index = need_movable(world, entity);
    gk_put_entity(world, index, gk_checked_point(world, point, "the position"), NULL);
    return GK_END(world, GK_OK);
}

static void make_moves(gk_world *world, const gk_move *moves, size_t count, volatile size_t *made) {
    gk_signalled signalled = gk_start_signalling(world, count);
    for (size_t i = 0; i < count; *made = ++i) {
        gk_index index = need_movable(world, moves[i].entity);
        gk_put_entity(world, index, gk_checked_point(world, moves[i].to, "the position"),
                      &signalled);
    }
}

static gk_status make_checked_moves(gk_world *world, const gk_move *moves, size_t count,
                                    volatile size_t *made) {
    GK_BEGIN(world, GK_TO_CHANGE, "move_all");
    gk_need_items(world, moves, count);
    *made = 0;
    make_moves(world, moves, count, made);
    return GK_END(world, GK_OK);
}

gk_status gk_move_all(gk_world *world, const gk_move *moves, size_t count) {
    GK_INPUT(move_all, moves, count);
    volatile size_t made = count;
    gk_status status = make_checked_moves(world, moves, count, &made);
    if (status == GK_OK || status == GK_ERROR_MEMORY || made == count)
        return status;
    return gk_set_error(&world->context, status, "move %zu: %s", made + 1,
                        gk_context_message(&world->context));
}

gk_status gk_glide(gk_world *world, gk_entity entity, gk_point point, double seconds) {
    GK_INPUT(glide, entity, point, seconds);
    GK_BEGIN(world, GK_TO_CHANGE, "glide");
    gk_index index = need_movable(world, entity);
    gk_point to = gk_checked_point(world, point, "the position");
    gk_ticks span = gk_checked_ticks(world, seconds, false, "a glide's time");
    if (!gk_body_of(world, index)->has_position)
        GK_RAISE(world, GK_ERROR_ARGUMENT,
                 "entity %llu has no position to glide from; spawn it with one, or use move_to",
                 (unsigned long long)gk_entity_at(world, index)->id);
    gk_start_glide(world, index, to, span);
    return GK_END(world, GK_OK);
}

gk_status gk_face(gk_world *world, gk_entity entity, gk_point direction) {
    GK_INPUT(face, entity, direction);
    GK_BEGIN(world, GK_TO_CHANGE, "face");
    gk_index index = gk_need_entity(world, entity);
    gk_turn_entity(world, index, gk_checked_point(world, direction, "the direction"));
    return GK_END(world, GK_OK);
}

gk_status gk_distance(gk_world *world, gk_entity entity, gk_spot other, double *distance) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_point from, to;
    bool known = gk_locate(world, gk_readable_entity(world, entity), &from);
    known = gk_locate_spot(world, &other, "the point", &to) && known;
    GK_GIVE(distance, known ? gk_distance_between(from, to) : GK_FOREVER);
    return GK_END(world, GK_OK);
}

static gk_name need_team(gk_world *world, gk_name team) {
    if (!team || team > world->names.entries.count)
        GK_RAISE(world, GK_ERROR_ARGUMENT, "the team is not a name from gk_intern");
    return team;
}

gk_status gk_set_team(gk_world *world, gk_entity entity, gk_name team) {
    GK_INPUT(set_team, entity, team);
    GK_BEGIN(world, GK_TO_CHANGE, "set_team");
    gk_index index = gk_need_entity(world, entity);
    gk_give_team(world, index, team ? need_team(world, team) : 0);
    return GK_END(world, GK_OK);
}

gk_status gk_set_relation(gk_world *world, gk_name team, gk_name other, gk_relation relation) {
    GK_INPUT(set_relation, team, other, (uint32_t)relation);
    GK_BEGIN(world, GK_TO_CHANGE, "set_relation");
    if (relation != GK_ALLY && relation != GK_ENEMY && relation != GK_NEUTRAL)
        GK_RAISE(world, GK_ERROR_ARGUMENT, "a relation is ally, enemy or neutral");
    gk_relate_teams(world, need_team(world, team), need_team(world, other), relation);
    return GK_END(world, GK_OK);
}

gk_status gk_relation_of(gk_world *world, gk_entity entity, gk_entity other,
                         gk_relation *relation) {
    GK_BEGIN(world, GK_TO_READ, NULL);
    gk_index index = gk_readable_entity(world, entity);
    GK_GIVE(relation, gk_relation_between(world, index, gk_readable_entity(world, other)));
    return GK_END(world, GK_OK);
}

const char *const *gk_relation_names(void) {
    static const char *const names[] = {"any", "ally", "enemy", "neutral", NULL};
    return names;
}
