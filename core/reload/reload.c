/* Everything that rests on a definition is taken off under the old rules and put back under the
 * new. Changes are reported net, so what comes back the same is not noticed. */
#include "reload/reload.h"

#include "gameplay/cast.h"
#include "gameplay/effect.h"
#include "gameplay/share.h"
#include "runtime/entity.h"
#include "state/list.h"
#include "state/missile.h"
#include "values/bound_field.h"
#include "values/modifier.h"
#include "values/recompute.h"

/* An effect between its old rule and its new one. */
typedef struct lifted_effect {
    gk_index effect;
    const gk_effect_rule *old_rule;
    gk_value *amounts; /* of its dynamic modifiers that counted, by term; NULL if it has none */
    bool awaits_values;
} lifted_effect;

typedef struct lifted_effects {
    lifted_effect *items;
    size_t count;
} lifted_effects;

void gk_reload_swap(gk_world *world, gk_reload *reload) {
    gk_program running = world->program;
    world->program = reload->other;
    reload->other = running;
    reload->swapped = !reload->swapped;
}

static const gk_label *successor_in(const gk_program *next, gk_kind kind, gk_name name) {
    return gk_program_find(next, kind, gk_current_name(next, kind, name));
}

static void end_effects_that_go(gk_world *world, gk_reload *reload, gk_index entity) {
    GK_EACH_REMOVING (world, GK_EFFECTS, effect, gk_entity_at(world, entity)->effects) {
        const gk_label *old = &gk_rule_of_effect(world, effect)->label;
        const gk_effect_rule *next =
            (const gk_effect_rule *)successor_in(&reload->other, GK_KIND_EFFECT, old->name);
        if ((!next || next->duration.kind == GK_MAGNITUDE_NONE) && !gk_is_share(world, effect)) {
            gk_reload_lose(reload, GK_KIND_EFFECT, old);
            gk_effect_end(world, effect, GK_END_RELOAD);
        }
    }
}

static void end_casts_that_go(gk_world *world, const gk_reload *reload, gk_index entity) {
    GK_EACH_REMOVING (world, GK_CASTS, cast, gk_entity_at(world, entity)->casts) {
        const gk_ability_rule *next = (const gk_ability_rule *)successor_in(
            &reload->other, GK_KIND_ABILITY, gk_cast_at(world, cast)->name);
        if (!next || (!next->activate.fn && gk_cast_at(world, cast)->phase != GK_CAST_CASTING))
            gk_end_cast(world, cast, GK_END_RELOAD);
    }
}

static void end_missiles_that_go(gk_world *world, gk_reload *reload) {
    GK_EACH_REMOVING (world, GK_ENTITIES, entity, world->store.totals.entities) {
        gk_name name = gk_missile_at(world, gk_missile_of(world, entity))->name;
        if (name && !successor_in(&reload->other, GK_KIND_MISSILE, name)) {
            gk_reload_lose(reload, GK_KIND_MISSILE, &gk_missile_named(world, name)->label);
            gk_end_entity(world, entity, GK_END_RELOAD);
        }
    }
}

/* A hook that now fails, or whose source is gone, leaves its modifier at the last good amount. */
static gk_value *last_good_amounts(gk_world *world, gk_index effect) {
    gk_value *amounts = NULL;
    for (gk_index modifier = gk_effect_at(world, effect)->modifiers; modifier;
         modifier = gk_modifier_at(world, modifier)->sibling) {
        const gk_modifier_record *record = gk_modifier_at(world, modifier);
        if ((record->flags & (GK_MODIFIER_DYNAMIC | GK_MODIFIER_OFF)) != GK_MODIFIER_DYNAMIC)
            continue;
        if (!amounts)
            amounts =
                GK_SCRATCH(world, gk_value, gk_rule_of_effect(world, effect)->modifiers.count);
        amounts[record->term] =
            gk_scratch_value(&world->context, &world->scratch, gk_modifier_value(world, modifier));
    }
    return amounts;
}

/* Each dynamic term takes the first unclaimed amount of the same operation and attribute. */
static void put_amounts_back(gk_world *world, const lifted_effect *lifted) {
    const gk_effect_rule *rule = gk_rule_of_effect(world, lifted->effect);
    gk_terms old = lifted->old_rule->modifiers;
    for (gk_index modifier = gk_effect_at(world, lifted->effect)->modifiers; modifier;
         modifier = gk_modifier_at(world, modifier)->sibling) {
        const gk_term *term = &rule->modifiers.items[gk_modifier_at(world, modifier)->term];
        bool dynamic = gk_modifier_at(world, modifier)->flags & GK_MODIFIER_DYNAMIC;
        for (size_t i = 0; dynamic && i < old.count; i++) {
            gk_value amount = lifted->amounts[i];
            if (amount.type == GK_TYPE_NIL || old.items[i].op != term->op ||
                old.items[i].reach.name != term->reach.name ||
                gk_current_name(&world->program, GK_KIND_ATTRIBUTE, old.items[i].attribute) !=
                    term->attribute)
                continue;
            if (gk_fit_operand(world, &amount, term->op, term->attribute, 1, rule->label.title) ==
                GK_OK)
                gk_modifier_set(world, modifier, amount, false);
            lifted->amounts[i] = gk_nil();
            break;
        }
    }
}

/* By effect index. */
static const gk_ticks *scripted_periods(gk_world *world) {
    gk_ticks *periods = GK_SCRATCH(world, gk_ticks, world->store.pools[GK_EFFECTS].count);
    GK_EACH (world, GK_ENTITIES, entity, world->store.totals.entities)
        GK_EACH (world, GK_EFFECTS, effect, gk_entity_at(world, entity)->effects)
            periods[effect] = gk_scripted_period(world, effect);
    return periods;
}

static lifted_effects lift_effects_and_casts(gk_world *world) {
    lifted_effects lifted = {GK_SCRATCH(world, lifted_effect, world->store.pools[GK_EFFECTS].count),
                             0};
    GK_EACH (world, GK_ENTITIES, entity, world->store.totals.entities) {
        GK_EACH (world, GK_EFFECTS, effect, gk_entity_at(world, entity)->effects) {
            lifted_effect item = {effect, gk_rule_of_effect(world, effect),
                                  last_good_amounts(world, effect), false};
            lifted.items[lifted.count++] = item;
            gk_effect_detach(world, effect);
        }
        GK_EACH (world, GK_CASTS, cast, gk_entity_at(world, entity)->casts)
            gk_cast_detach(world, cast);
    }
    return lifted;
}

static void put_effect_back(gk_world *world, const lifted_effect *lifted) {
    gk_effect_attach(world, lifted->effect, false);
    if (lifted->amounts)
        put_amounts_back(world, lifted);
}

/* As at an application, a new snapshot sees settled values without the effect's own modifiers. */
static void put_effects_back(gk_world *world, lifted_effects lifted, const gk_ticks *old_periods) {
    lifted_effect *end = lifted.items + lifted.count;
    for (lifted_effect *item = lifted.items; item < end; item++) {
        item->awaits_values = gk_migrate_captures(world, item->effect);
        if (!item->awaits_values)
            put_effect_back(world, item);
    }
    gk_settle_values(world);
    for (const lifted_effect *item = lifted.items; item < end; item++) {
        /* A share goes if its effect has a lower limit now, or no longer keeps each stack. */
        if (!(gk_effect_at(world, item->effect)->flags & GK_EFFECT_ON))
            continue;
        gk_migrate_effect_from(world, item->effect, item->old_rule, old_periods[item->effect]);
        if (item->awaits_values)
            put_effect_back(world, item);
        gk_fit_shares(world, item->effect, false);
    }
}

static gk_name rename_archetype(gk_world *world, gk_reload *reload, gk_index entity) {
    if (gk_missile_of(world, entity))
        return 0;
    gk_name old = gk_entity_at(world, entity)->archetype;
    gk_name name = gk_current_name(&world->program, GK_KIND_ARCHETYPE, old);
    /* One that is gone keeps its name, since an entity with none would gain every attribute. */
    if (!name)
        gk_reload_lose(reload, GK_KIND_ARCHETYPE,
                       gk_program_find(&reload->other, GK_KIND_ARCHETYPE, old));
    else if (name != old)
        gk_edit_entity(world, entity)->archetype = name;
    return old;
}

static void add_archetype_gains(gk_world *world, const gk_reload *reload, gk_index entity,
                                gk_name old_archetype) {
    const gk_archetype_rule *old = (const gk_archetype_rule *)gk_program_find(
        &reload->other, GK_KIND_ARCHETYPE, old_archetype);
    const gk_archetype_rule *now = gk_archetype_named(world, old_archetype);
    if (old)
        gk_migrate_entity(world, entity, &old->loadout);
    else if (now)
        gk_rejoin_archetype(world, entity, &now->loadout);
}

void gk_reload_state(gk_world *world, gk_reload *reload) {
    for (int kind = 0; kind < GK_KIND_COUNT; kind++)
        reload->losses[kind] = GK_SCRATCH(world, uint32_t, world->program.defined[kind].count);
    gk_reload_check_attributes(world, reload);
    end_missiles_that_go(world, reload);
    const gk_ticks *old_periods = scripted_periods(world);
    GK_EACH (world, GK_ENTITIES, entity, world->store.totals.entities) {
        gk_poll_fields(world, entity);
        end_effects_that_go(world, reload, entity);
    }
    GK_EACH (world, GK_ENTITIES, entity, world->store.totals.entities)
        end_casts_that_go(world, reload, entity);
    lifted_effects lifted = lift_effects_and_casts(world);

    gk_reload_swap(world, reload);
    gk_name *old_archetypes = GK_SCRATCH(world, gk_name, world->store.pools[GK_ENTITIES].count);
    GK_EACH (world, GK_ENTITIES, entity, world->store.totals.entities) {
        old_archetypes[entity] = rename_archetype(world, reload, entity);
        reload->old_archetype = old_archetypes[entity];
        gk_reload_parts(world, reload, entity);
    }
    /* This may call the host's `get`, which may read any entity, so every one is fit first. */
    GK_EACH (world, GK_ENTITIES, entity, world->store.totals.entities) {
        gk_migrate_attribute_list(world, entity);
        gk_modifiers_link_waiting(world, entity);
    }
    put_effects_back(world, lifted, old_periods);
    GK_EACH (world, GK_ENTITIES, entity, world->store.totals.entities)
        add_archetype_gains(world, reload, entity, old_archetypes[entity]);
    gk_reload_write_report(world, reload);
}
