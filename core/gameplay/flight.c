#include "gameplay/flight.h"

#include "gameplay/application.h"
#include "gameplay/cargo.h"
#include "gameplay/motion.h"
#include "gameplay/self_harm.h"
#include "state/mark.h"
#include "state/queue.h"
#include "state/timer.h"
#include "values/recompute.h"

/* Far enough for any game, and near enough to keep a position exact. */
#define GK_LONGEST_FLIGHT 1e9

static double within_the_world(double coordinate) {
    return gk_greater(-GK_MAX_COORDINATE, gk_lesser(coordinate, GK_MAX_COORDINATE)) + 0.0;
}

/* With a span of 0, it takes as long as its speed says. */
static void glide_toward(gk_world *world, gk_index missile, gk_point aim, double length,
                         gk_ticks span) {
    gk_missile_record *record = gk_edit_missile(world, missile);
    gk_index entity = gk_entity_of_missile(world, missile);
    record->aim = aim;
    record->has_swept = record->halted = false;
    record->swept = 0;
    gk_point from = gk_position_at(world, record->body, world->store.totals.now), to = aim;
    double most = gk_lesser(GK_LONGEST_FLIGHT, record->speed * GK_MAX_SECONDS);
    gk_turn_entity(world, entity, gk_way_between(from, aim));
    bool stops_there = length < 0 && gk_distance_between(from, aim) <= most;
    length = stops_there                   ? gk_distance_between(from, aim)
             : length < 0 || length > most ? most
                                           : length;
    if (!stops_there) {
        to = gk_along(from, gk_facing_of(gk_body_of(world, entity)), length, 1);
        to = gk_point_of(within_the_world(to.x), within_the_world(to.y), within_the_world(to.z));
    }
    if (!span)
        span = gk_to_ticks(gk_lesser(length / record->speed, GK_MAX_SECONDS));
    gk_start_glide(world, entity, to, span ? span : 1);
}

void gk_start_flight(gk_world *world, gk_index missile, gk_point aim, double range) {
    gk_edit_missile(world, missile)->has_range = range >= 0;
    glide_toward(world, missile, aim, range, 0);
}

/* Toward a quarry that stands still it flies straight, and changes nothing. */
static bool steer_missile(gk_world *world, gk_index missile) {
    const gk_missile_record *record = gk_missile_at(world, missile);
    gk_index quarry = record->target && gk_missile_named(world, record->name)->homing
                          ? gk_quarry_of(world, missile)
                          : 0;
    if (!quarry)
        return false;
    const gk_body_record *body = gk_body_at(world, record->body);
    gk_point aim = gk_position_of(world, gk_entity_at(world, quarry)->body);
    gk_ticks left = gk_timer_left(world, body->glide);
    if (gk_same_point(aim, record->aim) || (record->has_range && !left))
        return false;
    if (record->has_range)
        glide_toward(world, missile, aim,
                     gk_distance_between(gk_position_of(world, record->body), body->to), left);
    else
        glide_toward(world, missile, aim, -1, 0);
    return true;
}

static void arm_missile(gk_world *world, gk_index missile) {
    gk_index body = gk_missile_at(world, missile)->body;
    uint64_t id = gk_entity_at(world, gk_body_at(world, body)->entity)->id;
    gk_index timer = gk_timer_start(world, GK_TIMER_IMPACT, body, id, 0, GK_MOTION_STEP);
    gk_edit_missile(world, missile)->impact = timer;
}

void gk_disarm_missile(gk_world *world, gk_index missile) {
    gk_timer_stop(world, gk_missile_at(world, missile)->impact);
    gk_missile_record *record = gk_edit_missile(world, missile);
    record->impact = 0;
    record->halted = false;
}

/* The stretch that it is about to be searched along must outlast a change of its clock. */
static void arm_for_stretch(gk_world *world, gk_index missile) {
    gk_ticks before = world->store.totals.now - 1;
    gk_missile_record *record = gk_edit_missile(world, missile);
    if (!record->has_swept)
        record->swept =
            gk_greater(0, gk_glided_by(world, record->body, before - before % GK_MOTION_STEP));
    record->has_swept = true;
    arm_missile(world, missile);
}

/* It has been searched up to now. At a motion step the clock says so. */
static void close_sweep(gk_world *world, gk_index missile) {
    gk_ticks now = world->store.totals.now;
    bool at_step =
        now % GK_MOTION_STEP == 0 &&
        !gk_is_advancing(&gk_entity_at(world, gk_entity_of_missile(world, missile))->clock);
    if (!at_step || gk_missile_at(world, missile)->has_swept) {
        gk_missile_record *record = gk_edit_missile(world, missile);
        record->has_swept = !at_step;
        record->swept = at_step ? 0 : gk_greater(0, gk_glided_by(world, record->body, now));
    }
    if (at_step)
        (void)steer_missile(world, missile);
}

void gk_sweep_missiles(gk_world *world) {
    const gk_sieve *sieve = gk_sieve_for_missiles(world);
    for (gk_index missile = 1; missile < world->store.pools[GK_MISSILES].count; missile++) {
        const gk_missile_record *record = gk_missile_at(world, missile);
        const gk_body_record *body = gk_body_at(world, record->body);
        if (!body->glide || record->impact || !gk_entity_at(world, body->entity)->clock.scale)
            continue;
        if (record->cargo.size && gk_has_contact(world, missile, sieve))
            arm_for_stretch(world, missile);
        else if (record->has_swept || record->target)
            close_sweep(world, missile);
    }
}

bool gk_alert_missiles(gk_world *world, gk_index body) {
    if (gk_is_advancing(&gk_entity_at(world, gk_body_at(world, body)->entity)->clock))
        return false;
    gk_indexes missiles = gk_missiles_meeting(world, body);
    bool any = false;
    for (size_t i = 0; i < missiles.count; i++) {
        gk_index missile = missiles.items[i];
        if (gk_missile_at(world, missile)->impact || !gk_first_contact(world, missile).entity)
            continue;
        arm_for_stretch(world, missile);
        any = true;
    }
    return any;
}

typedef struct missile_delivery {
    gk_index missile, target;
    const gk_linked_application *listed;
} missile_delivery;

static gk_apply_args args_of_missile(gk_world *world, const void *missile, gk_name effect,
                                     gk_index target) {
    gk_apply_args args = gk_default_apply_args(world, effect, 0, target, 1);
    gk_apply_as_missile(world, *(const gk_index *)missile, &args);
    return args;
}

static void deliver_listed(gk_world *world, void *context) {
    const missile_delivery *delivery = (const missile_delivery *)context;
    gk_index effect;
    world->mode.must_succeed = false;
    gk_apply_args args = gk_args_for_listed(
        world,
        args_of_missile(world, &delivery->missile, delivery->listed->effect, delivery->target),
        delivery->listed);
    (void)gk_apply_effect(world, &args, &effect);
    gk_settle_values(world);
}

static gk_queued *post_missile_handler(gk_world *world, gk_index missile, int kind) {
    const gk_missile_record *record = gk_missile_at(world, missile);
    const gk_missile_rule *rule = gk_missile_named(world, record->name);
    if (!rule || !record->cargo.size)
        return NULL;
    return gk_post_notice(world, kind, gk_entity_of_missile(world, missile), &rule->label,
                          kind == GK_POST_MISSILE_HIT ? rule->on_hit : rule->on_end);
}

void gk_post_missile_end(gk_world *world, gk_index missile, gk_end end) {
    /* What it launches now sets out on a flight of its own, as a boomerang's way back does. */
    if (end == GK_END_EXPIRED && gk_missile_at(world, missile)->passed.size) {
        gk_missile_record *record = gk_edit_missile(world, missile);
        gk_blob_free(world, record->passed);
        GK_ZERO(record->passed);
    }
    gk_queued *queued = post_missile_handler(world, missile, GK_POST_MISSILE_END);
    if (queued)
        queued->detail = (uint8_t)end;
}

static void strike(gk_world *world, gk_index missile, gk_index target) {
    const gk_missile_rule *rule = gk_missile_named(world, gk_missile_at(world, missile)->name);
    for (size_t i = 0; i < rule->applies.count; i++) {
        missile_delivery delivery = {missile, target, &rule->applies.items[i]};
        if (gk_attempt(world, deliver_listed, &delivery) == GK_OK)
            continue;
        gk_post_error_of(world, &rule->label);
        gk_post_refusal(world, GK_ON_EFFECT_REFUSED, target, delivery.listed->effect,
                        GK_REFUSED_ERROR);
    }
    gk_payload *parties = GK_SCRATCH(world, gk_payload, 1);
    gk_queued *queued = post_missile_handler(world, missile, GK_POST_MISSILE_HIT);
    parties->target = gk_entity_handle(world, target);
    if (queued)
        queued->payload = parties;
}

static bool only_arrives_at(gk_world *world, gk_index missile, gk_index target) {
    const gk_missile_record *record = gk_missile_at(world, missile);
    const gk_missile_rule *rule = gk_missile_named(world, record->name);
    if (gk_entity_at(world, target)->id != record->target)
        return false;
    if (rule->who != GK_HITS_UNDECLARED || record->target != gk_body_at(world, record->body)->owner)
        return gk_spares(world, missile, target);
    gk_settle_values(world);
    return gk_harm_of_applying(world, target, rule->applies, args_of_missile, &missile) != 0;
}

/* One that goes on stays at the point of contact until its handlers have run. */
static gk_end land_on(gk_world *world, gk_index missile, gk_contact contact) {
    if (only_arrives_at(world, missile, contact.entity)) {
        gk_put_entity(world, gk_entity_of_missile(world, missile), contact.point, NULL);
        return GK_END_EXPIRED;
    }
    uint64_t victim = gk_entity_at(world, contact.entity)->id;
    gk_add_passed(world, missile, &victim, 1);
    gk_missile_record *record = gk_edit_missile(world, missile);
    bool spent = record->pierce == 0;
    if (spent) {
        gk_put_entity(world, gk_entity_of_missile(world, missile), contact.point, NULL);
    } else {
        record->pierce -= record->pierce != GK_PIERCES_ALL;
        record->swept = contact.glided;
        record->has_swept = record->halted = true;
        arm_missile(world, missile);
        gk_show_body(world, record->body, NULL);
    }
    strike(world, missile, contact.entity);
    return spent ? GK_END_SPENT : GK_END_NONE;
}

gk_end gk_make_impact(gk_world *world, gk_index missile) {
    gk_disarm_missile(world, missile);
    gk_note_in_trees(world, gk_missile_at(world, missile)->body);
    if (gk_missile_is_live(world, missile)) {
        gk_contact contact = gk_first_contact(world, missile);
        if (contact.entity)
            return land_on(world, missile, contact);
    }
    close_sweep(world, missile);
    gk_show_body(world, gk_missile_at(world, missile)->body, NULL);
    return GK_END_NONE;
}

gk_end gk_reach_end_of_flight(gk_world *world, gk_index missile) {
    const gk_missile_record *record = gk_missile_at(world, missile);
    gk_contact contact = {0, gk_body_at(world, record->body)->to, 0};
    if (record->cargo.size)
        contact = gk_first_contact(world, missile);
    gk_index quarry = !record->has_range && gk_missile_named(world, record->name)->homing
                          ? gk_quarry_of(world, missile)
                          : 0;
    /* Within a step's flight it has caught up. Steering again could take ever shorter glides. */
    if (!contact.entity && quarry &&
        gk_distance_between(contact.point,
                            gk_position_of(world, gk_entity_at(world, quarry)->body)) <=
            record->speed / GK_MOTION_STEPS_PER_SECOND) {
        if (!record->cargo.size)
            return GK_END_SPENT;
        contact.entity = quarry;
    }
    if (contact.entity)
        return land_on(world, missile, contact);
    return quarry && steer_missile(world, missile) ? GK_END_NONE : GK_END_EXPIRED;
}
