#include "runtime/entity.h"

#include "gameplay/application.h"
#include "gameplay/body_traits.h"
#include "gameplay/cast.h"
#include "gameplay/charges.h"
#include "gameplay/effect.h"
#include "gameplay/flight.h"
#include "gameplay/grant.h"
#include "gameplay/ledger.h"
#include "gameplay/motion.h"
#include "gameplay/shot.h"
#include "runtime/operation.h"
#include "runtime/settle.h"
#include "state/entity_list.h"
#include "state/input.h"
#include "state/list.h"
#include "state/params.h"
#include "state/timer.h"
#include "values/attribute.h"
#include "values/credit.h"
#include "values/source.h"
#include "values/tag.h"

/* The first mention of an attribute decides its base, so the spawn's own bases go first. */
static gk_named_values starting_attributes(gk_world *world, const gk_archetype_rule *archetype,
                                           gk_named_values own) {
    if (archetype && own.count == 0)
        return archetype->loadout.attributes;
    size_t usual = archetype ? archetype->loadout.attributes.count
                             : world->program.defined[GK_KIND_ATTRIBUTE].count;
    gk_named_value *items = GK_SCRATCH(world, gk_named_value, own.count * 2 + usual);
    gk_named_values all = {items, 0};
    for (size_t i = 0; i < own.count; i++)
        if (own.items[i].value.type != GK_TYPE_NIL)
            items[all.count++] = own.items[i];
    for (size_t i = 0; i < usual; i++) {
        if (archetype)
            items[all.count++] = archetype->loadout.attributes.items[i];
        else
            items[all.count++].name = world->program.defined[GK_KIND_ATTRIBUTE].items[i];
    }
    for (size_t i = 0; i < own.count; i++)
        items[all.count++] = own.items[i];
    return all;
}

static void give_tags_and_abilities(gk_world *world, gk_index entity,
                                    const gk_linked_loadout *loadout) {
    for (size_t i = 0; i < loadout->tags.count; i++)
        gk_count_loose_tag(world, entity, loadout->tags.items[i], 1);
    for (size_t i = 0; i < loadout->abilities.count; i++)
        gk_grant_directly(world, entity, loadout->abilities.items[i].name,
                          loadout->abilities.items[i].value);
}

static bool starts_with_aura(const gk_world *world, const gk_archetype_rule *archetype) {
    for (size_t i = 0; archetype && i < archetype->loadout.effects.count; i++)
        if (gk_effect_named(world, archetype->loadout.effects.items[i].effect)->aura_area)
            return true;
    return false;
}

void gk_outfit(gk_world *world, gk_index entity, const gk_archetype_rule *archetype,
               const gk_linked_loadout *own, const gk_apply_args *summoning) {
    gk_value level =
        own->level.type != GK_TYPE_NIL || !archetype ? own->level : archetype->loadout.level;
    if (level.type != GK_TYPE_NIL)
        gk_edit_entity(world, entity)->level = gk_to_number(level) + 0.0;
    gk_params params =
        archetype ? gk_params_joined(world, archetype->loadout.params, own->params) : own->params;
    if (params.count)
        gk_edit_entity(world, entity)->params = gk_params_new(world, params);
    if (gk_is_heard(world, GK_ON_SPAWNED, entity, gk_entity_at(world, entity)->archetype))
        gk_post(world, GK_ON_SPAWNED, entity, gk_entity_at(world, entity)->archetype);
    gk_named_values attributes = starting_attributes(world, archetype, own->attributes);
    if (archetype)
        gk_reserve_keys(world, entity,
                        archetype->loadout.attributes.count + archetype->loadout.abilities.count);
    gk_add_attributes(world, entity, attributes);
    gk_note_given_bases(world, entity, own->attributes);
    if (!attributes.count && (summoning || starts_with_aura(world, archetype)))
        gk_edit_body(world, gk_need_body(world, entity))->is_bare = true;
    gk_give_body_traits(world, entity, own);
    if (archetype)
        give_tags_and_abilities(world, entity, &archetype->loadout);
    give_tags_and_abilities(world, entity, own);
    if (archetype)
        gk_apply_innate(world, entity, archetype->loadout.effects, summoning);
    gk_apply_innate(world, entity, own->effects, summoning);
    if (gk_entity_at(world, entity)->triggers) {
        gk_settle(world);
        gk_recount_charges(world, entity, GK_RECOUNT_UNTIL_FILLED);
        gk_post(world, GK_POST_FILL, entity, 0);
    }
}

typedef struct pool_filling {
    gk_index entity;
    const gk_payload *bases;
} pool_filling;

static void give_unwritten_pools_their_bases(gk_world *world, void *context) {
    const pool_filling *filling = (const pool_filling *)context;
    gk_params bases = filling->bases->params;
    gk_recount_charges(world, filling->entity, GK_RECOUNT_NONE);
    for (size_t i = 0; i < bases.count; i++) {
        gk_index attribute = gk_attribute_of(world, filling->entity,
                                             gk_names_find(&world->names, bases.items[i].key));
        if (attribute && !gk_attribute_at(world, attribute)->written)
            gk_store_base(world, attribute, bases.items[i].value);
    }
}

static void fill_unwritten_pools(gk_world *world, void *context) {
    gk_index entity = ((const pool_filling *)context)->entity;
    gk_names names = gk_names_under(world, entity, GK_KEY_ATTRIBUTE);
    gk_name archetype = gk_entity_at(world, entity)->archetype;
    gk_recount_charges(world, entity, GK_RECOUNT_NONE);
    for (size_t i = 0; i < names.count; i++) {
        const gk_attribute_rule *rule = gk_attribute_named(world, names.items[i]);
        gk_index attribute = gk_attribute_of(world, entity, names.items[i]);
        gk_value max = gk_bounds_of(world, entity, rule).max;
        if (max.type == GK_TYPE_NIL || rule->get.fn || gk_attribute_at(world, attribute)->written ||
            !rule->starts_full ||
            gk_listed_base(&world->program, archetype, names.items[i]).type != GK_TYPE_NIL)
            continue;
        gk_store_base(world, attribute, max);
        gk_edit_attribute(world, attribute)->written = false;
    }
}

void gk_fill_new_pools(gk_world *world, gk_index entity, const gk_payload *bases) {
    pool_filling filling = {entity, bases};
    if (!gk_entity_at(world, entity)->ended &&
        gk_operate(world, bases ? give_unwritten_pools_their_bases : fill_unwritten_pools,
                   &filling) != GK_OK)
        gk_reraise(&world->context);
}

void gk_end_entity(gk_world *world, gk_index entity, gk_end why) {
    const gk_entity_record *record = gk_entity_at(world, entity);
    GK_EACH (world, GK_EDGES, edge, gk_dependents(world, entity, GK_SIGNAL_PART, GK_PART_SOURCED))
        gk_keep_source_values(world, GK_KEY_LOW(gk_edge_at(world, edge)->node));
    if (gk_has_owners(gk_body_of(world, entity)))
        gk_leave_credit(world, entity);
    if (world->note_predicted_end)
        world->note_predicted_end(world, entity);
    gk_unlist_entity(world, entity);
    gk_halt_entity(world, entity);
    if (gk_missile_of(world, entity)) {
        gk_disarm_missile(world, gk_missile_of(world, entity));
        gk_post_missile_end(world, gk_missile_of(world, entity), why);
    }
    while (record->casts)
        gk_end_cast(world, record->casts, GK_END_CANCELLED);
    while (record->effects)
        gk_effect_end(world, record->effects, GK_END_DESTROYED);
    GK_EACH_SHOT (world, shot, entity)
        gk_drop_shot(world, shot);
    gk_ledger_drop_matching(world, entity, NULL, 0);
    if (record->input)
        gk_drop_input(world, entity);
    while (record->grants)
        gk_grant_free(world, record->grants);
    gk_signal_everything(world, entity);
    if (gk_is_heard(world, GK_ON_DESTROYED, entity, record->archetype))
        gk_post(world, GK_ON_DESTROYED, entity, record->archetype);
    gk_post_ended(world, GK_ENTITIES, entity);
}

void gk_doubt_entity(gk_world *world, gk_index entity) {
    gk_names attributes = gk_names_under(world, entity, GK_KEY_ATTRIBUTE);
    for (size_t i = 0; i < attributes.count; i++)
        gk_attribute_mark_dirty(world, gk_attribute_of(world, entity, attributes.items[i]));
    GK_EACH (world, GK_EFFECTS, effect, gk_entity_at(world, entity)->effects)
        gk_effect_refresh(world, effect, false);
    GK_EACH (world, GK_LEDGER, entry, gk_entity_at(world, entity)->ledger)
        for (gk_index at = gk_ledger_at(world, entry)->modifiers; at;
             at = gk_modifier_at(world, at)->sibling)
            gk_mark_dirty(world, GK_KEY(GK_NODE_MODIFIER, at));
    GK_EACH (world, GK_CASTS, cast, gk_entity_at(world, entity)->casts)
        gk_mark_dirty(world, GK_KEY(GK_NODE_CAST, cast));
    GK_EACH (world, GK_GRANTS, grant, gk_entity_at(world, entity)->grants)
        gk_mark_dirty(world, GK_KEY(GK_NODE_GRANT, grant));
    /* Hooks elsewhere that read this entity may have gone on to read its object. */
    gk_signal_everything(world, entity);
}
