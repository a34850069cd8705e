#include "drivers/script.h"

#include "drivers/handler.h"
#include "drivers/operation.h"
#include "gameplay/ability.h"
#include "gameplay/cast.h"
#include "gameplay/grant.h"
#include "state/list.h"
#include "state/queue.h"
#include "values/tag.h"

typedef struct cast_ending {
    gk_index cast;
    gk_end end;
} cast_ending;

static void end_the_cast(gk_world *world, void *ending) {
    gk_end_cast(world, ((cast_ending *)ending)->cast, ((cast_ending *)ending)->end);
}

gk_status gk_finish_cast(gk_world *world, gk_index cast, gk_end end) {
    cast_ending ending = {cast, end};
    return gk_operate(world, end_the_cast, &ending);
}

void gk_run_cast(gk_world *world, gk_index cast, gk_wake wake, const gk_payload *payload,
                 gk_name tag) {
    const gk_ability_rule *rule = gk_rule_of_cast(world, cast);
    gk_cast_record *record = GK_RAW(world, gk_cast_record, GK_CASTS, cast);
    gk_end end = record->lost ? GK_END_LOST : GK_END_FINISHED;
    record->phase = GK_CAST_RUNNING;
    if (!record->lost && rule->activate.fn) {
        gk_call call;
        gk_call_init(&call, GK_CALL_SCRIPT, gk_entity_handle(world, record->owner));
        call.cast = gk_cast_handle(world, cast);
        call.name = payload ? tag : record->name;
        call.step = record->step;
        call.wake = wake;
        call.payload = payload;
        world->running_cast = cast;
        if (!gk_run_handler(world, rule->activate, &call, rule->label.title, "activate"))
            end = GK_END_ERROR;
        world->running_cast = 0;
    }
    bool goes_on = end == GK_END_FINISHED && gk_cast_at(world, cast)->phase != GK_CAST_RUNNING;
    if (!goes_on && gk_finish_cast(world, cast, end) != GK_OK)
        gk_reraise(&world->context);
}

void gk_strand_casts(gk_world *world) {
    gk_totals *totals = &world->store.totals;
    for (gk_index cast = 1; cast < world->store.pools[GK_CASTS].count; cast++) {
        gk_cast_record *record = GK_RAW(world, gk_cast_record, GK_CASTS, cast);
        if (record->phase != GK_CAST_QUEUED && record->phase != GK_CAST_RUNNING)
            continue;
        totals->unreplayable += !record->unreplayable;
        totals->lost += !record->lost;
        record->phase = GK_CAST_WAITS_TIME;
        record->unreplayable = record->lost = true;
    }
}

static bool still_wants_tag_cast(gk_world *world, gk_index owner, const gk_ability_rule *rule) {
    GK_EACH (world, GK_CASTS, cast, gk_entity_at(world, owner)->casts)
        if (gk_cast_at(world, cast)->name == rule->label.name &&
            gk_cast_at(world, cast)->follows_tag)
            return false;
    return gk_tag_total(world, owner, rule->trigger_tag) != 0;
}

static gk_passive_state passive_state(const gk_world *world, gk_index grant) {
    const gk_grant_record *record = gk_grant_at(world, grant);
    bool outdated = record->passive > GK_PASSIVE_TRIED && record->entity != world->arriving;
    return outdated ? GK_PASSIVE_DUE : (gk_passive_state)record->passive;
}

static void activate_triggered(gk_world *world, void *context) {
    gk_intent *intent = (gk_intent *)context;
    gk_index cast, grant = gk_grant_of(world, intent->owner, intent->rule->label.name);
    gk_passive_state state = passive_state(world, grant);
    bool resumes = state >= GK_PASSIVE_WAS_RUNNING;
    if (resumes || intent->follows_tag)
        gk_edit_grant(world, grant)->passive = GK_PASSIVE_TRIED;
    if (resumes)
        gk_resume_passive(world, intent, state == GK_PASSIVE_HAD_PAID);
    else
        (void)gk_activate_intent(world, intent, &cast);
}

void gk_trigger_ability(gk_world *world, gk_entity owner, gk_name ability,
                        const gk_payload *payload) {
    gk_index entity = gk_living_entity(world, owner);
    gk_index grant = entity ? gk_grant_of(world, entity, ability) : 0;
    gk_passive_state state = passive_state(world, grant);
    if (!gk_is_granted(world, grant) || (!payload && state == GK_PASSIVE_WAS_DONE))
        return;
    gk_intent intent = gk_plain_intent(world, entity, ability);
    intent.follows_tag = intent.rule->trigger == GK_TRIGGER_TAG_PRESENT;
    if (intent.follows_tag &&
        (state == GK_PASSIVE_TRIED || !still_wants_tag_cast(world, entity, intent.rule)))
        return;
    if (payload) {
        intent.source = payload->source.stamp ? payload->source.slot : entity;
        intent.target = payload->target.slot;
        intent.params = payload->params;
    }
    if (gk_check_access(world, GK_TO_CHANGE, "a trigger") != GK_OK)
        return;
    world->handler_title = intent.rule->label.title;
    gk_status status = gk_operate(world, activate_triggered, &intent);
    if (status == GK_ERROR_MEMORY)
        gk_reraise(&world->context);
    if (status != GK_OK && status != GK_REFUSED_ERROR)
        gk_post_error_of(world, &intent.rule->label);
}

gk_names gk_triggered_by(gk_world *world, gk_index entity, gk_name tag, bool event) {
    const gk_entity_record *owner = gk_entity_at(world, entity);
    gk_name *items = GK_SCRATCH(world, gk_name, owner->triggers);
    gk_names names = {items, 0};
    GK_EACH (world, GK_GRANTS, grant, owner->triggers ? owner->grants : 0) {
        const gk_ability_rule *rule = gk_ability_named(world, gk_grant_at(world, grant)->name);
        bool by_tag =
            rule->trigger == GK_TRIGGER_TAG_ADDED || rule->trigger == GK_TRIGGER_TAG_PRESENT;
        bool matches = event ? rule->trigger == GK_TRIGGER_EVENT &&
                                   gk_names_within(&world->names, tag, rule->trigger_tag)
                             : by_tag && rule->trigger_tag == tag;
        if (matches && gk_is_granted(world, grant))
            items[names.count++] = rule->label.name;
    }
    return names;
}
