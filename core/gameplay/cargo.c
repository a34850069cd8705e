#include "gameplay/cargo.h"

#include "state/entity_list.h"
#include "state/handle.h"
#include "state/map.h"
#include "state/params.h"
#include "state/secrecy.h"
#include "values/context.h"
#include "values/effect_origin.h"
#include "values/lending.h"
#include "values/source.h"

gk_names gk_contextual_attributes(gk_world *world, gk_index entity) {
    gk_names all = gk_attributes_as_source(world, entity);
    gk_name *items = GK_SCRATCH(world, gk_name, all.count);
    gk_names names = {items, 0};
    for (size_t i = 0; i < all.count; i++)
        if (gk_varies_by_context(
                world,
                gk_attribute_of(world, gk_lender_of(world, entity, all.items[i]), all.items[i])))
            items[names.count++] = all.items[i];
    return names;
}

static bool reads_its_own_way(const gk_effect_rule *rule, gk_names contextual) {
    for (size_t i = 0; i < rule->source_reads.count; i++)
        if (rule->source_reads.items[i]->staged)
            return true;
    return contextual.count && rule->tags.count &&
           (rule->may_read_source || rule->value_reads.count || rule->aura_effect);
}

gk_params gk_values_of_its_own(gk_world *world, const gk_apply_args *args, gk_index stand_in,
                               gk_names contextual) {
    gk_params values = {NULL, 0};
    if (!reads_its_own_way(gk_effect_named(world, args->name), contextual))
        return values;
    gk_index effect = gk_pending_effect_new(world, args);
    values = gk_values_unlike(world, effect, stand_in, contextual);
    gk_effect_free(world, effect);
    return values;
}

static bool cargo_before(const void *world, const void *left, const void *right) {
    return strcmp(gk_text_of((const gk_world *)world, ((const gk_cargo *)left)->effect),
                  gk_text_of((const gk_world *)world, ((const gk_cargo *)right)->effect)) < 0;
}

/* A handler may apply any effect. */
static gk_names effects_to_carry(gk_world *world, const gk_missile_rule *rule) {
    gk_names all = {world->program.defined[GK_KIND_EFFECT].items,
                    world->program.defined[GK_KIND_EFFECT].count};
    if (rule->on_hit.fn || rule->on_end.fn)
        return all;
    gk_name *items = GK_SCRATCH(world, gk_name, rule->applies.count);
    gk_names listed = {items, rule->applies.count};
    for (size_t i = 0; i < listed.count; i++)
        items[i] = rule->applies.items[i].effect;
    return listed;
}

void gk_load_cargo(gk_world *world, gk_index missile, const gk_apply_args *args) {
    const gk_missile_rule *rule = gk_missile_named(world, gk_missile_at(world, missile)->name);
    gk_apply_args asked = *args;
    asked.name = args->ability;
    asked.flags = GK_EFFECT_STAND_IN | (args->flags & GK_EFFECT_PREPARED);
    gk_index stand_in = gk_pending_effect_new(world, &asked);
    gk_names contextual = gk_contextual_attributes(world, args->source.slot);
    gk_names effects = effects_to_carry(world, rule);
    gk_cargo *items = GK_SCRATCH(world, gk_cargo, 1 + effects.count);
    size_t count = 1;
    items[0].values = gk_params_new(world, gk_prepared_values(world, stand_in));
    asked.flags = 0;
    /* What a cast has kept has these already. */
    for (size_t i = 0; i < effects.count && !(args->flags & GK_EFFECT_PREPARED); i++) {
        asked.name = effects.items[i];
        gk_params values = gk_values_of_its_own(world, &asked, stand_in, contextual);
        items[count].effect = asked.name;
        items[count].values = gk_params_new(world, values);
        count += values.count != 0;
    }
    gk_effect_free(world, stand_in);
    GK_SORT(world, items + 1, count - 1, cargo_before, world);
    gk_replace_cargo(world, missile, items, count);
}

void gk_copy_cargo(gk_world *world, gk_index missile, gk_index original) {
    size_t count = gk_cargo_count(gk_missile_at(world, original));
    gk_cargo *items = GK_SCRATCH(world, gk_cargo, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = gk_cargo_at(world, original, i);
        items[i].values = gk_blob_copy(world, items[i].values);
    }
    gk_replace_cargo(world, missile, items, count);
}

void gk_pass_on_cargo(gk_world *world, gk_index missile, gk_apply_args *args) {
    const gk_missile_record *record = gk_missile_at(world, missile);
    const gk_body_record *body = gk_body_at(world, record->body);
    if (!record->cargo.size)
        gk_raise_withheld(world);
    gk_lost_source *lost = GK_SCRATCH(world, gk_lost_source, 1);
    lost->id = body->owner;
    lost->name = body->owner_name;
    args->source = gk_entity_handle(world, gk_roster_living(world, body->owner));
    args->lost_source = args->source.stamp ? NULL : lost;
    args->ability = record->ability;
    args->level = gk_entity_at(world, body->entity)->level;
    args->flags |= GK_EFFECT_PREPARED;
    args->params = gk_params_joined(
        world, gk_params_list(world, gk_entity_at(world, body->entity)->params), args->params);
    args->snapshots = gk_params_list(world, gk_cargo_at(world, missile, 0).values);
    for (size_t i = 1; i < gk_cargo_count(record); i++)
        if (gk_cargo_at(world, missile, i).effect == args->name)
            args->snapshots =
                gk_params_joined(world, args->snapshots,
                                 gk_params_list(world, gk_cargo_at(world, missile, i).values));
}

void gk_apply_as_missile(gk_world *world, gk_index missile, gk_apply_args *args) {
    gk_pass_on_cargo(world, missile, args);
    if (gk_effect_named(world, args->name)->has_function)
        args->snapshots = gk_with_origin(
            world, args->snapshots,
            gk_position_at(world, gk_missile_at(world, missile)->body, world->store.totals.now));
}

gk_apply_args gk_args_for_summon(gk_world *world, gk_apply_args args,
                                 const gk_linked_application *listed, gk_index missile) {
    gk_apply_args asked = args;
    asked.name = gk_effect_named(world, listed->effect)->aura_effect;
    if (missile && !listed->source.stamp) {
        asked.name = asked.name ? asked.name : listed->effect;
        gk_pass_on_cargo(world, missile, &asked);
        asked.level = args.level;
        return asked;
    }
    if (!asked.name || listed->source.stamp)
        return args;
    gk_index effect = gk_pending_effect_new(world, &asked);
    args.snapshots = gk_prepared_values(world, effect);
    args.flags |= GK_EFFECT_PREPARED;
    gk_effect_free(world, effect);
    return args;
}

void gk_lend_owners_values(gk_world *world, gk_index aura, gk_apply_args *args) {
    const gk_effect_record *record = gk_effect_at(world, aura);
    gk_index holder = record->target, missile = gk_missile_of(world, holder);
    if (gk_missile_at(world, missile)->cargo.size) {
        gk_apply_as_missile(world, missile, args);
        args->level = record->level;
        return;
    }
    if (!(record->flags & GK_EFFECT_PREPARED) ||
        record->source_name != gk_body_of(world, holder)->owner_name ||
        record->source_id != gk_body_of(world, holder)->owner)
        return;
    gk_params kept = gk_kept_source_values(world, aura);
    gk_param *items = GK_SCRATCH(world, gk_param, kept.count);
    args->snapshots.items = items;
    args->snapshots.count = 0;
    for (size_t i = 0; i < kept.count; i++)
        if (!gk_attribute_of(world, holder, gk_attribute_kept_as(world, kept.items[i].key)))
            items[args->snapshots.count++] = kept.items[i];
    args->flags |= GK_EFFECT_PREPARED;
}
