#include "runtime/clone.h"

#include "gameplay/body_traits.h"
#include "gameplay/charges.h"
#include "gameplay/grant.h"
#include "gameplay/launch.h"
#include "gameplay/ledger.h"
#include "gameplay/motion.h"
#include "gameplay/passive.h"
#include "gameplay/spread.h"
#include "runtime/settle.h"
#include "state/birth.h"
#include "state/list.h"
#include "state/params.h"
#include "state/params_copy.h"
#include "state/queue.h"
#include "state/shares.h"
#include "state/timer.h"
#include "values/attribute.h"
#include "values/contribution.h"
#include "values/tag.h"

static bool has_base_to_copy(const gk_attribute_rule *rule) {
    return !rule->derived && !rule->meta && !rule->get.fn;
}

/* Returns the bases of the pools, by name. */
static gk_params clone_attributes(gk_world *world, gk_index clone, gk_index original) {
    gk_names names = gk_names_under(world, original, GK_KEY_ATTRIBUTE);
    gk_named_value *items = GK_SCRATCH(world, gk_named_value, names.count);
    gk_param *pool_items = GK_SCRATCH(world, gk_param, names.count);
    gk_named_values bases = {items, names.count};
    gk_params pools = {pool_items, 0};
    for (size_t i = 0; i < names.count; i++) {
        const gk_attribute_rule *rule = gk_attribute_named(world, names.items[i]);
        items[i].name = names.items[i];
        if (!has_base_to_copy(rule))
            continue;
        items[i].value = gk_scratch_value(
            &world->context, &world->scratch,
            gk_stored_base(world, gk_attribute_of(world, original, items[i].name)));
        gk_param pool = {gk_text_of(world, items[i].name), items[i].value};
        if (rule->pool)
            pool_items[pools.count++] = pool;
    }
    gk_add_attributes(world, clone, bases);
    for (size_t i = 0; i < names.count; i++)
        if (gk_attribute_at(world, gk_attribute_of(world, original, names.items[i]))->written)
            gk_edit_attribute(world, gk_attribute_of(world, clone, names.items[i]))->written = true;
    return pools;
}

static void clone_tags_and_grants(gk_world *world, gk_index clone, gk_index original) {
    gk_names tags = gk_names_under(world, original, GK_KEY_TAG_LOOSE);
    for (size_t i = 0; i < tags.count; i++)
        gk_count_loose_tag(world, clone, tags.items[i],
                           gk_lookup(world, original, GK_KEY_TAG_LOOSE, tags.items[i]));
    GK_EACH (world, GK_GRANTS, grant, gk_entity_at(world, original)->grants) {
        gk_grant_record record = *gk_grant_at(world, grant);
        if (record.direct)
            gk_grant_directly(world, clone, record.name,
                              record.has_level ? gk_number(record.level) : gk_nil());
        if (record.keys.size) {
            gk_blob keys = gk_blob_copy(world, record.keys);
            gk_change_grant(world, clone, record.name)->keys = keys;
        }
    }
}

/* It stands still where the original is now. */
static void clone_body(gk_world *world, gk_index clone, gk_index original) {
    gk_body_record body = *gk_body_of(world, original);
    gk_linked_loadout own;
    gk_point position;
    GK_ZERO(own);
    if (gk_locate(world, original, &position))
        gk_put_entity(world, clone, position, NULL);
    if (body.has_turned)
        gk_turn_entity(world, clone, body.facing);
    if (body.own_team)
        gk_give_team(world, clone, body.team);
    if (body.is_bare)
        gk_edit_body(world, gk_need_body(world, clone))->is_bare = true;
    own.radius_attribute = body.own_radius ? body.radius_attribute : 0;
    if (body.own_radius && !body.radius_attribute)
        own.radius = gk_number(body.radius);
    gk_give_body_traits(world, clone, &own);
}

static void clone_origin(gk_world *world, gk_index clone, gk_index original) {
    gk_body_record model = *gk_body_of(world, original);
    if (!model.owner && !model.owner_name && !model.life && !model.lent.size)
        return;
    gk_index body = gk_need_body(world, clone);
    gk_index life =
        gk_timer_start(world, GK_TIMER_LIFE, body, gk_entity_at(world, clone)->id,
                       gk_timer_left(world, model.life), gk_timer_span(world, model.life));
    gk_blob lent = gk_blob_copy(world, model.lent);
    gk_body_record *record = gk_edit_body(world, body);
    record->owner = model.owner;
    record->owner_name = model.owner_name;
    record->credit = model.credit;
    record->credit_name = model.credit_name;
    record->life = life;
    record->lent = lent;
}

void gk_give_clone_origin(gk_world *world, gk_index clone, gk_index original, gk_index owner,
                          gk_value duration) {
    clone_origin(world, clone, original);
    if (owner)
        gk_give_owner(world, clone, owner);
    gk_give_birth_digest(world, clone);
    gk_start_life(world, clone, duration);
}

static gk_index running_passive(const gk_world *world, gk_index entity, gk_name ability) {
    GK_EACH (world, GK_CASTS, cast, gk_entity_at(world, entity)->casts)
        if (gk_cast_at(world, cast)->name == ability && gk_is_passive_cast(world, cast))
            return cast;
    return 0;
}

/* One that ran to its end, and that its tag will start again in the clone. */
static bool runs_anew(gk_world *world, gk_index original, const gk_ability_rule *passive) {
    gk_index grant = gk_grant_of(world, original, passive->label.name);
    return passive->trigger == GK_TRIGGER_TAG_PRESENT && gk_is_granted(world, grant) &&
           !gk_grant_at(world, grant)->standby &&
           !running_passive(world, original, passive->label.name) &&
           gk_tag_total(world, original, passive->trigger_tag);
}

/* What is held is for its holder to give, as the clone's own passives and auras will. */
static bool goes_to_clone(gk_world *world, gk_index effect, const gk_linked_filter *filter) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    const gk_ability_rule *ability = gk_ability_named(world, record->ability);
    bool own = gk_entity_index(world, record->source) == record->target;
    if (gk_effect_at(world, gk_whole_of(world, effect))->flags &
        (GK_EFFECT_HELD | GK_EFFECT_COOLDOWN))
        return false;
    if (own && ability && gk_starts_by_itself(ability))
        return !runs_anew(world, record->target, ability);
    /* A summon has its loadout from its owner. */
    if (record->flags & GK_EFFECT_INNATE &&
        (own || record->source_id == gk_body_of(world, record->target)->owner))
        return true;
    return filter ? gk_picks(world, filter, effect) : gk_effect_left(world, effect) == GK_NEVER;
}

/* In their own order, since the newest override wins. Shares are copied one by one. */
static void clone_ledger_and_effects(gk_world *world, gk_index clone, gk_index original,
                                     const gk_linked_filter *filter) {
    gk_index entry = gk_entity_at(world, original)->ledger;
    size_t count = 0;
    gk_index *effects = GK_SCRATCH(
        world, gk_index, gk_list_length(world, GK_EFFECTS, gk_entity_at(world, original)->effects));
    GK_EACH (world, GK_EFFECTS, effect, gk_entity_at(world, original)->effects)
        if (!gk_newest_share(world, effect) && goes_to_clone(world, effect, filter))
            effects[count++] = effect;
    for (size_t i = 0; i <= count; i++) {
        uint64_t serial = i < count ? gk_effect_at(world, effects[i])->serial : UINT64_MAX;
        for (; entry && gk_ledger_at(world, entry)->serial < serial;
             entry = gk_ledger_at(world, entry)->link.next)
            gk_ledger_clone(world, entry, clone);
        if (i < count)
            gk_clone_effect(world, effects[i], clone);
    }
}

/* What a passive has done is in the copy already, so it goes on as after an interruption. */
static void clone_passives(gk_world *world, gk_index clone, gk_index original) {
    GK_EACH (world, GK_GRANTS, grant, gk_entity_at(world, clone)->grants) {
        gk_name name = gk_grant_at(world, grant)->name;
        gk_grant_record model = *gk_grant_at(world, gk_grant_of(world, original, name));
        if (!gk_starts_by_itself(gk_ability_named(world, name)) || !model.announced)
            continue;
        gk_index cast = running_passive(world, original, name);
        gk_edit_grant(world, grant)->announced = true;
        if (cast)
            gk_stand_by(world, grant,
                        gk_cast_at(world, cast)->committed ? GK_STANDBY_PAID : GK_STANDBY_UNPAID,
                        gk_params_with_own_tables(world, gk_cast_at(world, cast)->params));
        else if (model.standby)
            gk_stand_by(world, grant, (gk_standby)model.standby,
                        gk_params_with_own_tables(world, model.params));
    }
}

void gk_outfit_clone(gk_world *world, gk_index clone, gk_index original,
                     const gk_linked_filter *effects) {
    gk_name archetype = gk_entity_at(world, clone)->archetype;
    gk_blob params = gk_params_new(
        world, gk_params_with_own_tables(world, gk_entity_at(world, original)->params));
    gk_edit_entity(world, clone)->params = params;
    gk_edit_entity(world, clone)->level = gk_entity_at(world, original)->level;
    if (gk_is_heard(world, GK_ON_SPAWNED, clone, archetype))
        gk_post(world, GK_ON_SPAWNED, clone, archetype);
    gk_payload *pools = GK_SCRATCH(world, gk_payload, 1);
    pools->params = clone_attributes(world, clone, original);
    clone_body(world, clone, original);
    clone_tags_and_grants(world, clone, original);
    clone_ledger_and_effects(world, clone, original, effects);
    clone_passives(world, clone, original);
    if (!gk_entity_at(world, clone)->triggers)
        return;
    /* A passive may yet raise a maximum that cuts a pool short now. */
    for (size_t i = 0; i < pools->params.count; i++)
        gk_edit_attribute(
            world,
            gk_attribute_of(world, clone, gk_names_find(&world->names, pools->params.items[i].key)))
            ->written = false;
    gk_settle(world);
    gk_recount_charges(world, clone, GK_RECOUNT_UNTIL_FILLED);
    gk_post(world, GK_POST_FILL, clone, 0)->payload = pools;
}
