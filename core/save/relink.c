#include "save/relink.h"

#include "gameplay/effect.h"
#include "state/body.h"
#include "state/depend.h"
#include "state/entity_list.h"
#include "state/handle.h"
#include "state/list.h"

/* Only one with no owner takes them, so that no ring of owners can form. */
static void adopt_summons(gk_world *world, gk_index entity, uint64_t name) {
    uint64_t id = gk_entity_at(world, entity)->id;
    if (!name || gk_body_of(world, entity)->credit)
        return;
    GK_EACH (world, GK_ENTITIES, summon, world->store.totals.entities) {
        const gk_body_record *body = gk_body_of(world, summon);
        bool owns = body->owner_name == name && !gk_roster_living(world, body->owner);
        bool tops = body->credit_name == name && !gk_roster_living(world, body->credit);
        if (summon == entity || !(owns || tops))
            continue;
        gk_body_record *record = gk_edit_body(world, gk_entity_at(world, summon)->body);
        record->owner = owns ? id : record->owner;
        record->credit = id;
        record->credit_name = name;
        gk_signal_body(world, gk_entity_at(world, summon)->body, NULL);
        gk_signal_everything(world, summon);
    }
}

void gk_adopt_orphans(gk_world *world, gk_index entity) {
    uint64_t name = gk_entity_at(world, entity)->name_digest;
    gk_entity source = gk_entity_handle(world, entity);
    adopt_summons(world, entity, name);
    for (gk_index effect = 1; name && effect < world->store.pools[GK_EFFECTS].count; effect++) {
        const gk_effect_record *record = gk_effect_at(world, effect);
        /* One that is not on its target, but has a timer, is a shot. */
        if (record->source_name != name || !(record->flags & GK_EFFECT_ON || record->expiry) ||
            gk_living_entity(world, record->source))
            continue;
        gk_note_change(world, record->target);
        gk_set_source(world, gk_edit_effect(world, effect), entity);
        gk_effect_refresh(world, effect, false);
    }
    for (gk_index entry = 1; name && entry < world->store.pools[GK_LEDGER].count; entry++) {
        const gk_ledger_record *record = gk_ledger_at(world, entry);
        if (record->source_name != name || gk_living_entity(world, record->source))
            continue;
        gk_edit_ledger(world, entry)->source = source;
        for (gk_index at = record->modifiers; at; at = gk_modifier_at(world, at)->sibling)
            if (gk_modifier_at(world, at)->flags & GK_MODIFIER_DYNAMIC)
                gk_mark_dirty(world, GK_KEY(GK_NODE_MODIFIER, at));
    }
}
