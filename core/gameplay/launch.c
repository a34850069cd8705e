#include "gameplay/launch.h"

#include "gameplay/body_traits.h"
#include "gameplay/cargo.h"
#include "gameplay/flight.h"
#include "gameplay/motion.h"
#include "state/entity_list.h"
#include "state/params.h"
#include "state/queue.h"
#include "state/timer.h"
#include "values/credit.h"
#include "values/magnitude.h"

/* It crosses any world in a tick, and can be saved. */
#define GK_TOP_SPEED 1e24

void gk_give_owner(gk_world *world, gk_index entity, gk_index owner) {
    gk_body_record *body = gk_edit_body(world, gk_need_body(world, entity));
    const gk_body_record *maker = gk_body_of(world, owner);
    body->owner = maker->missile ? maker->owner : gk_entity_at(world, owner)->id;
    body->owner_name = maker->missile ? maker->owner_name : gk_entity_at(world, owner)->name_digest;
    body->credit = maker->missile ? maker->credit : gk_credit_id_of(world, owner);
    body->credit_name = maker->missile ? maker->credit_name : gk_credit_name_of(world, owner);
}

void gk_start_life(gk_world *world, gk_index entity, gk_value duration) {
    if (duration.type == GK_TYPE_NIL)
        return;
    if (!gk_is_numeric(duration.type))
        GK_RAISE(world, GK_ERROR_TYPE, "a duration must be a number");
    gk_ticks span = gk_checked_ticks(world, gk_to_number(duration), true, "a duration");
    gk_index body = gk_need_body(world, entity);
    gk_timer_stop(world, gk_body_at(world, body)->life);
    gk_index timer =
        gk_timer_start(world, GK_TIMER_LIFE, body, gk_entity_at(world, entity)->id, span, span);
    gk_edit_body(world, body)->life = timer;
}

/* What a missile launches passes through those that it has hit. */
static void pass_as_missile_does(gk_world *world, gk_index missile, gk_index parent) {
    const gk_missile_record *old = gk_missile_at(world, parent);
    size_t total = old->passed.size / sizeof(uint64_t), count = 0;
    uint64_t *ids = GK_SCRATCH(world, uint64_t, total);
    for (size_t i = 0; i < total; i++)
        if (gk_passed_ids(world, old)[i] != gk_missile_at(world, missile)->target)
            ids[count++] = gk_passed_ids(world, old)[i];
    gk_add_passed(world, missile, ids, count);
}

static void pass_through(gk_world *world, gk_index missile, gk_entities spared) {
    uint64_t *ids = GK_SCRATCH(world, uint64_t, spared.count);
    size_t count = 0;
    for (size_t i = 0; i < spared.count; i++) {
        gk_index entity = gk_living_entity(world, spared.items[i]);
        if (entity)
            ids[count++] = gk_entity_at(world, entity)->id;
    }
    gk_add_passed(world, missile, ids, count);
}

static double missile_amount(gk_world *world, const gk_linked_magnitude *amount, gk_place *place,
                             const char *field) {
    place->field = field;
    if (amount->kind <= GK_MAGNITUDE_CONSTANT)
        return amount->number;
    return gk_greater(0, gk_to_number(gk_magnitude_number(world, amount, place))) + 0.0;
}

static void measure_and_start(gk_world *world, gk_index missile, const gk_launch_args *args) {
    const gk_missile_rule *rule = args->rule;
    gk_place place = {0, rule->label.title, NULL};
    if (rule->speed.kind > GK_MAGNITUDE_CONSTANT || rule->radius.kind > GK_MAGNITUDE_CONSTANT ||
        rule->range.kind > GK_MAGNITUDE_CONSTANT || rule->pierce.kind > GK_MAGNITUDE_CONSTANT) {
        gk_apply_args asked = args->shared;
        asked.name = asked.ability;
        asked.flags |= GK_EFFECT_STAND_IN;
        asked.target = args->target        ? args->target
                       : asked.source.slot ? asked.source.slot
                                           : args->launcher;
        place.effect = gk_pending_effect_new(world, &asked);
        gk_post_ended(world, GK_EFFECTS, place.effect);
    }
    double speed = missile_amount(world, &rule->speed, &place, "speed");
    double radius = missile_amount(world, &rule->radius, &place, "radius");
    double range = missile_amount(world, &rule->range, &place, "range");
    double pierce = missile_amount(world, &rule->pierce, &place, "pierce");
    if (speed == 0)
        GK_RAISE(world, GK_REFUSED_ERROR, "%s: speed must be above 0", rule->label.title);
    gk_missile_record *record = gk_edit_missile(world, missile);
    record->speed = gk_lesser(speed, GK_TOP_SPEED);
    record->pierce = pierce < GK_PIERCES_ALL ? (uint32_t)(pierce + GK_TOUCHING) : GK_PIERCES_ALL;
    gk_body_record *body = gk_edit_body(world, record->body);
    body->radius = gk_lesser(radius, GK_MAX_COORDINATE);
    body->own_radius = true;
    gk_start_flight(world, missile, args->aim, rule->range.kind == GK_MAGNITUDE_NONE ? -1 : range);
}

gk_index gk_launch_missile(gk_world *world, const gk_launch_args *args) {
    gk_name name = args->rule->label.name;
    gk_index entity =
        gk_list_next_entity(world, name, NULL, gk_credit_id_of(world, args->launcher));
    gk_index missile = gk_missile_new(world, entity, name);
    gk_blob params = gk_params_new(world, args->shared.params);
    gk_edit_entity(world, entity)->params = params;
    gk_edit_entity(world, entity)->level = args->shared.level;
    gk_edit_missile(world, missile)->ability = args->shared.ability;
    gk_edit_missile(world, missile)->target = gk_entity_at(world, args->target)->id;
    gk_give_owner(world, entity, args->launcher);
    if (gk_missile_of(world, args->launcher)) {
        gk_copy_cargo(world, missile, gk_missile_of(world, args->launcher));
        if (!args->again)
            pass_as_missile_does(world, missile, gk_missile_of(world, args->launcher));
    } else {
        gk_load_cargo(world, missile, &args->shared);
    }
    pass_through(world, missile, args->except);
    gk_give_team(world, entity, gk_body_of(world, args->launcher)->team);
    gk_put_entity(world, entity, args->from, NULL);
    gk_turn_entity(world, entity, gk_facing_of(gk_body_of(world, args->launcher)));
    measure_and_start(world, missile, args);
    if (gk_is_heard(world, GK_ON_SPAWNED, entity, name))
        gk_post(world, GK_ON_SPAWNED, entity, name);
    return entity;
}
