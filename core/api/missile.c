/* Launching missiles, and summoning. */
#include "api/spots.h"
#include "gameplay/activation_values.h"
#include "gameplay/cargo.h"
#include "gameplay/launch.h"
#include "runtime/entity.h"
#include "state/birth.h"
#include "state/entity_list.h"
#include "state/params.h"
#include "state/timer.h"
#include "values/credit.h"
#include "values/lending.h"

/* What a cast, or with none an entity, would apply an effect with. Its target is the one who acts.
 */
static gk_apply_args args_of_maker(gk_world *world, const gk_cast *cast, gk_entity maker) {
    const gk_cast_record *record = gk_cast_at(world, cast ? gk_readable_cast(world, *cast) : 0);
    gk_index entity = cast ? record->owner : gk_readable_entity(world, maker);
    gk_apply_args args = gk_default_apply_args(
        world, 0, entity, entity, cast ? record->level : gk_entity_at(world, entity)->level);
    args.ability = record->name;
    if (cast)
        gk_pass_on_values(world, cast->slot, &args);
    if (gk_missile_of(world, entity))
        gk_pass_on_cargo(world, gk_missile_of(world, entity), &args);
    return args;
}

static gk_status launch_from(gk_world *world, gk_launch_args *args, gk_name name, gk_spot at,
                             const gk_launch_options *options, gk_entity *missile) {
    gk_launch_options none;
    GK_ZERO(none);
    options = options ? options : &none;
    gk_spot from = {gk_entity_handle(world, args->launcher), {0, 0, 0}};
    args->rule = GK_NEED_RULE(world, gk_missile_rule, GK_KIND_MISSILE, name);
    args->shared.level = gk_need_level(world, options->level, args->shared.level);
    args->shared.params =
        gk_params_checked(world, gk_params_joined(world, args->shared.params, options->params));
    args->again = options->again;
    args->except = options->except;
    gk_need_items(world, options->except.items, options->except.count);
    if (!gk_locate_spot(world, options->from ? options->from : &from, "from", &args->from))
        GK_RAISE(world, GK_ERROR_ARGUMENT,
                 "%s has nowhere to start; give its launcher a position, or pass a point as from",
                 args->rule->label.title);
    args->target = gk_living_entity(world, at.entity);
    if (at.entity.stamp && !args->target)
        return gk_set_error(&world->context, GK_REFUSED_TARGET, "the target has been destroyed");
    if (!gk_locate_spot(world, &at, "the point", &args->aim))
        return gk_set_error(&world->context, GK_REFUSED_TARGET, "the target has no position");
    *missile = gk_entity_handle(world, gk_launch_missile(world, args));
    return GK_OK;
}

/* By the cast, if there is one. */
static gk_status launch_polled(gk_world *world, const gk_cast *cast, gk_entity launcher,
                               gk_name name, gk_spot at, const gk_launch_options *options,
                               gk_entity *missile) {
    GK_BEGIN(world, GK_TO_CHANGE, "launch");
    gk_launch_args args;
    GK_ZERO(args);
    args.shared = args_of_maker(world, cast, launcher);
    args.launcher = args.shared.target;
    if (cast)
        args.shared.params = gk_params_list(world, gk_cast_at(world, cast->slot)->params);
    return GK_END(world, launch_from(world, &args, name, at, options, missile));
}

static gk_status launch_for(gk_world *world, const gk_cast *cast, gk_entity launcher, gk_name name,
                            gk_spot at, const gk_launch_options *options, gk_entity *missile) {
    gk_entity unwanted;
    gk_status status = gk_poll_before_read(world, launcher);
    if (status == GK_OK)
        status =
            launch_polled(world, cast, launcher, name, at, options, missile ? missile : &unwanted);
    if (status != GK_OK)
        GK_GIVE(missile, gk_entity_handle(world, 0));
    return status;
}

gk_status gk_cast_launch(gk_world *world, gk_cast cast, gk_name name, gk_spot at,
                         const gk_launch_options *options, gk_entity *missile) {
    GK_INPUT(cast_launch, cast, name, at, options, missile);
    gk_index owner = gk_cast_at(world, gk_cast_index(world, cast))->owner;
    return launch_for(world, &cast, gk_entity_handle(world, owner), name, at, options, missile);
}

gk_status gk_launch(gk_world *world, gk_entity launcher, gk_name name, gk_spot at,
                    const gk_launch_options *options, gk_entity *missile) {
    GK_INPUT(launch, launcher, name, at, options, missile);
    return launch_for(world, NULL, launcher, name, at, options, missile);
}

static gk_status summon_entity(gk_world *world, const gk_cast *cast, gk_entity summoner,
                               gk_name archetype, const gk_summon_options *options,
                               gk_entity *summon) {
    GK_BEGIN(world, GK_TO_CHANGE, "summon");
    gk_apply_args shared = args_of_maker(world, cast, summoner);
    gk_index owner = shared.target;
    const gk_archetype_rule *rule =
        archetype ? GK_NEED_RULE(world, gk_archetype_rule, GK_KIND_ARCHETYPE, archetype) : NULL;
    gk_linker linker = gk_call_linker(world);
    gk_linked_loadout own = gk_link_loadout(&linker, &options->spawn.loadout);
    own.team = own.team ? own.team : gk_body_of(world, owner)->team;
    if (own.level.type == GK_TYPE_NIL && !(rule && rule->loadout.level.type != GK_TYPE_NIL))
        own.level = gk_number(shared.level);
    gk_index entity =
        gk_list_next_entity(world, archetype, options->spawn.name, gk_credit_id_of(world, owner));
    *summon = gk_entity_handle(world, entity);
    gk_give_owner(world, entity, owner);
    gk_give_birth_digest(world, entity);
    gk_point position;
    if (options->spawn.position)
        position = gk_checked_point(world, *options->spawn.position, "the position");
    if (options->spawn.position || gk_locate(world, owner, &position))
        gk_put_entity(world, entity, position, NULL);
    gk_turn_entity(world, entity, gk_facing_of(gk_body_of(world, owner)));
    gk_start_life(world, entity, options->duration);
    gk_outfit(world, entity, rule, &own, &shared);
    gk_keep_lent_values(
        world, entity, gk_missile_of(world, owner) ? gk_living_entity(world, shared.source) : owner,
        shared.snapshots);
    return GK_END(world, GK_OK);
}

static gk_status summon_for(gk_world *world, const gk_cast *cast, gk_entity summoner,
                            gk_name archetype, const gk_summon_options *options,
                            gk_entity *summon) {
    gk_summon_options none;
    gk_entity unwanted;
    GK_ZERO(none);
    gk_status status = gk_poll_before_read(world, summoner);
    if (status == GK_OK)
        status = summon_entity(world, cast, summoner, archetype, options ? options : &none,
                               summon ? summon : &unwanted);
    if (status != GK_OK)
        GK_GIVE(summon, gk_entity_handle(world, 0));
    return status;
}

gk_status gk_cast_summon(gk_world *world, gk_cast cast, gk_name archetype,
                         const gk_summon_options *options, gk_entity *summon) {
    gk_index owner = gk_cast_at(world, gk_cast_index(world, cast))->owner;
    GK_INPUT(cast_summon, cast, archetype, options, summon);
    return summon_for(world, &cast, gk_entity_handle(world, owner), archetype, options, summon);
}

gk_status gk_summon(gk_world *world, gk_entity summoner, gk_name archetype,
                    const gk_summon_options *options, gk_entity *summon) {
    GK_INPUT(summon, summoner, archetype, options, summon);
    return summon_for(world, NULL, summoner, archetype, options, summon);
}

gk_status gk_describe_summon(gk_world *world, gk_entity entity, gk_summon_info *info) {
    gk_index index = gk_entity_index(world, entity);
    if (!index)
        return gk_stale(world, entity.stamp, GK_ENTITIES);
    const gk_body_record *body = gk_body_of(world, index);
    const gk_missile_record *missile = gk_missile_at(world, body->missile);
    gk_ticks left = gk_timer_left(world, body->missile ? body->glide : body->life);
    gk_summon_info fields = {gk_entity_by_id(world, body->owner), missile->name,
                             gk_entity_by_id(world, missile->target),
                             gk_entity_at(world, index)->ended ? 0 : gk_to_seconds(left)};
    GK_GIVE(info, fields);
    return GK_OK;
}
