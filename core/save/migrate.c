/* Names, bases, entities and grants under the current rules. Effects are in migrate_effect.c. */
#include "save/migrate.h"

#include "gameplay/application.h"
#include "gameplay/grant.h"
#include "state/list.h"
#include "state/params.h"
#include "state/shares.h"
#include "values/attribute.h"
#include "values/tag.h"

gk_name gk_current_name(const gk_program *program, gk_kind kind, gk_name name) {
    const gk_symbol *symbol = gk_program_symbol(program, name);
    if (!symbol)
        return 0;
    return symbol->rules[kind] ? name : symbol->renamed_to[kind];
}

gk_name gk_current_tag(const gk_program *program, gk_name tag) {
    const gk_symbol *symbol = gk_program_symbol(program, tag);
    return symbol && symbol->redirect ? symbol->redirect : tag;
}

bool gk_tag_is_allowed(const gk_program *program, gk_name tag) {
    const gk_symbol *symbol = gk_program_symbol(program, tag);
    return !program->declares_tags || (symbol && symbol->declared);
}

gk_value gk_default_base(const gk_program *program, gk_name archetype, gk_name attribute) {
    const gk_attribute_rule *rule =
        (const gk_attribute_rule *)gk_program_find(program, GK_KIND_ATTRIBUTE, attribute);
    if (!rule || rule->derived || rule->meta || rule->get.fn)
        return gk_nil();
    gk_value listed = gk_listed_base(program, archetype, attribute);
    return listed.type != GK_TYPE_NIL || rule->starts_full ? listed : rule->base;
}

void gk_add_lacking_attributes(gk_world *world, gk_index entity, const gk_name *names,
                               size_t count) {
    for (size_t i = 0; i < count; i++) {
        gk_named_value item = {names[i], gk_nil()};
        gk_named_values one = {&item, 1};
        if (names[i] && !gk_attribute_of(world, entity, names[i]))
            gk_add_attributes(world, entity, one);
    }
}

void gk_migrate_attribute_list(gk_world *world, gk_index entity) {
    gk_name archetype = gk_entity_at(world, entity)->archetype;
    const gk_archetype_rule *rule = gk_archetype_named(world, archetype);
    if (!archetype) {
        gk_add_lacking_attributes(world, entity, world->program.defined[GK_KIND_ATTRIBUTE].items,
                                  world->program.defined[GK_KIND_ATTRIBUTE].count);
        return;
    }
    if (rule)
        gk_add_attributes(world, entity, rule->loadout.attributes);
    gk_names own = gk_names_under(world, entity, GK_KEY_ATTRIBUTE);
    for (size_t i = 0; i < own.count; i++) {
        const gk_attribute_rule *attribute = gk_attribute_named(world, own.items[i]);
        gk_name needs[] = {attribute->derive_from, attribute->min.attribute,
                           attribute->max.attribute};
        gk_add_lacking_attributes(world, entity, needs, GK_COUNT_OF(needs));
    }
}

static void gain_loadout_tags(gk_world *world, gk_index entity, gk_tags old, gk_tags now) {
    for (size_t i = 0; i < now.count; i++) {
        bool had = gk_lookup(world, entity, GK_KEY_TAG_LOOSE, now.items[i]) != 0;
        for (size_t j = 0; j < old.count; j++)
            had |= gk_current_tag(&world->program, old.items[j]) == now.items[i];
        if (!had)
            gk_count_loose_tag(world, entity, now.items[i], 1);
    }
}

static void gain_loadout_abilities(gk_world *world, gk_index entity, gk_named_values old,
                                   gk_named_values now) {
    for (size_t i = 0; i < now.count; i++) {
        gk_name ability = now.items[i].name;
        bool had = gk_grant_at(world, gk_grant_of(world, entity, ability))->direct;
        for (size_t j = 0; j < old.count; j++)
            had |= gk_current_name(&world->program, GK_KIND_ABILITY, old.items[j].name) == ability;
        if (!had)
            gk_grant_directly(world, entity, ability, now.items[i].value);
    }
}

static void gain_loadout_params(gk_world *world, gk_index entity, gk_params old, gk_params now) {
    for (size_t i = 0; i < now.count; i++) {
        const gk_param *param = &now.items[i];
        gk_blob own = gk_entity_at(world, entity)->params;
        bool had = gk_params_get(world, own, param->key).type != GK_TYPE_NIL;
        for (size_t j = 0; !had && j < old.count; j++)
            had = strcmp(old.items[j].key, param->key) == 0;
        if (!had && gk_params_list(world, own).count < GK_MAX_PARAMS)
            gk_set_entity_param(world, entity, param->key, param->value);
    }
}

static size_t count_uses_of(const gk_world *world, const gk_linked_application *uses, size_t count,
                            gk_name effect) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += gk_current_name(&world->program, GK_KIND_EFFECT, uses[i].effect) == effect;
    return found;
}

static bool is_endless_effect(const gk_world *world, gk_name name) {
    const gk_linked_magnitude *duration = &gk_effect_named(world, name)->duration;
    return duration->kind == GK_MAGNITUDE_CONSTANT && isinf(duration->number);
}

/* As a loadout gives them: from the entity itself, with no key, no holder, and no end unless the
 * definition has one. */
static size_t count_own_stacks(const gk_world *world, gk_index entity, gk_name name) {
    bool endless = is_endless_effect(world, name);
    size_t stacks = 0;
    GK_EACH (world, GK_EFFECTS, effect, gk_entity_at(world, entity)->effects) {
        const gk_effect_record *record = gk_effect_at(world, effect);
        if (record->name == name && gk_entity_index(world, record->source) == entity &&
            !(record->flags & GK_EFFECT_HELD) && !gk_extra_of(world, effect)->key.size &&
            !(endless && record->expiry) && !gk_newest_share(world, effect))
            stacks += record->stacks;
    }
    return stacks;
}

/* A loadout may list one effect several times, so the gain is what is past the old number, and past
 * what the entity kept from a loadout before that. */
static void gain_loadout_effects(gk_world *world, gk_index entity, gk_linked_applications old,
                                 gk_linked_applications now) {
    for (size_t i = 0; i < now.count; i++) {
        gk_name effect = now.items[i].effect;
        gk_linked_applications gained = {&now.items[i], 1};
        size_t earlier = count_uses_of(world, now.items, i, effect);
        if (earlier >= count_uses_of(world, old.items, old.count, effect) &&
            earlier >= count_own_stacks(world, entity, effect))
            gk_apply_innate(world, entity, gained, NULL);
    }
}

void gk_migrate_entity(gk_world *world, gk_index entity, const gk_linked_loadout *old_loadout) {
    const gk_archetype_rule *rule =
        gk_archetype_named(world, gk_entity_at(world, entity)->archetype);
    gk_migrate_attribute_list(world, entity);
    if (!rule || !old_loadout)
        return;
    gain_loadout_params(world, entity, old_loadout->params, rule->loadout.params);
    gain_loadout_tags(world, entity, old_loadout->tags, rule->loadout.tags);
    gain_loadout_abilities(world, entity, old_loadout->abilities, rule->loadout.abilities);
    gain_loadout_effects(world, entity, old_loadout->effects, rule->loadout.effects);
}

void gk_rejoin_archetype(gk_world *world, gk_index entity, const gk_linked_loadout *loadout) {
    gk_linked_loadout spent = *loadout;
    gk_linked_application *effects = GK_SCRATCH(world, gk_linked_application, spent.effects.count);
    spent.abilities.count = spent.effects.count = 0;
    spent.effects.items = effects;
    for (size_t i = 0; i < loadout->effects.count; i++)
        if (!is_endless_effect(world, loadout->effects.items[i].effect))
            effects[spent.effects.count++] = loadout->effects.items[i];
    gk_migrate_entity(world, entity, &spent);
}

void gk_migrate_grant(gk_world *world, gk_index grant) {
    const gk_grant_record *record = gk_grant_at(world, grant);
    gk_change_grant(world, record->entity, record->name)->recount = GK_RECOUNT_ONCE;
}
