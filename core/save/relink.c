#include "save/relink.h"

#include "gameplay/effect.h"
#include "state/depend.h"
#include "state/entity_list.h"
#include "state/handle.h"
#include "state/list.h"
#include "values/credit.h"

static gk_index arrival_with_digest(const gk_world *world, uint64_t digest, uint64_t first_id) {
    gk_index entity = digest ? gk_find_by_digest(world, digest) : 0;
    return gk_entity_at(world, entity)->id >= first_id ? entity : 0;
}

static bool would_own_itself(const gk_world *world, gk_index summon, gk_index owner) {
    /* An edited save may have a ring of owners already. */
    for (size_t left = world->store.pools[GK_ENTITIES].count; left && owner && owner != summon;
         left--)
        owner = gk_roster_living(world, gk_body_of(world, owner)->owner);
    return owner != 0;
}

static void find_owners_again(gk_world *world, gk_index summon, uint64_t first_id) {
    const gk_body_record *body = gk_body_of(world, summon);
    gk_index owner = arrival_with_digest(world, body->owner_name, first_id);
    gk_index top = arrival_with_digest(world, body->credit_name, first_id);
    if (owner && (gk_roster_living(world, body->owner) || would_own_itself(world, summon, owner)))
        owner = 0;
    if (top &&
        (top == summon || gk_roster_living(world, body->credit) || gk_body_of(world, top)->credit))
        top = 0;
    if (owner && !gk_has_owners(gk_body_of(world, owner)))
        top = owner;
    if (!owner && !top)
        return;
    gk_body_record *record = gk_edit_body(world, gk_entity_at(world, summon)->body);
    if (owner)
        record->owner = gk_entity_at(world, owner)->id;
    if (top) {
        record->credit = gk_entity_at(world, top)->id;
        record->credit_name = gk_entity_at(world, top)->name_digest;
    }
    gk_signal_body(world, gk_entity_at(world, summon)->body, NULL);
    gk_signal_everything(world, summon);
}

static void find_effects_source_again(gk_world *world, gk_index effect, uint64_t first_id) {
    const gk_effect_record *record = gk_effect_at(world, effect);
    /* One that is not on its target, but has a timer, is a shot. */
    if (!(record->flags & GK_EFFECT_ON || record->expiry) ||
        gk_living_entity(world, record->source))
        return;
    gk_index source = arrival_with_digest(world, record->source_name, first_id);
    if (!source)
        return;
    gk_note_change(world, record->target);
    gk_set_source(world, gk_edit_effect(world, effect), source);
    gk_effect_refresh(world, effect, false);
}

static void find_entrys_source_again(gk_world *world, gk_index entry, uint64_t first_id) {
    const gk_ledger_record *record = gk_ledger_at(world, entry);
    gk_index source = arrival_with_digest(world, record->source_name, first_id);
    if (!source || gk_living_entity(world, record->source))
        return;
    gk_edit_ledger(world, entry)->source = gk_entity_handle(world, source);
    for (gk_index at = record->modifiers; at; at = gk_modifier_at(world, at)->sibling)
        if (gk_modifier_at(world, at)->flags & GK_MODIFIER_DYNAMIC)
            gk_mark_dirty(world, GK_KEY(GK_NODE_MODIFIER, at));
}

void gk_adopt_orphans(gk_world *world, uint64_t first_id) {
    GK_EACH (world, GK_ENTITIES, summon, world->store.totals.entities)
        find_owners_again(world, summon, first_id);
    for (gk_index effect = 1; effect < world->store.pools[GK_EFFECTS].count; effect++)
        find_effects_source_again(world, effect, first_id);
    for (gk_index entry = 1; entry < world->store.pools[GK_LEDGER].count; entry++)
        find_entrys_source_again(world, entry, first_id);
}
