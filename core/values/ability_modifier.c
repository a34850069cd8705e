#include "values/ability_modifier.h"

#include "state/list.h"
#include "state/params.h"
#include "state/queue.h"
#include "state/secrecy.h"
#include "values/formula.h"
#include "values/modifier.h"
#include "values/next_cast.h"
#include "values/stage.h"

#include <stdio.h>
#include <stdlib.h>

static const gk_term *term_of_modifier(const gk_world *world, const gk_modifier_record *record) {
    return &gk_rule_of_effect(world, record->owner)->modifiers.items[record->term];
}

gk_reach gk_reach_of(const gk_world *world, gk_index modifier) {
    const gk_modifier_record *record = gk_modifier_at(world, modifier);
    return record->flags & GK_MODIFIER_LEDGER ? gk_ledger_at(world, record->owner)->reach
                                              : term_of_modifier(world, record)->reach;
}

bool gk_picks_ability(const gk_world *world, gk_index modifier, const gk_ability_rule *rule) {
    const gk_modifier_record *record = gk_modifier_at(world, modifier);
    gk_name name = gk_reach_of(world, modifier).ability;
    const gk_linked_query *tags =
        record->flags & GK_MODIFIER_LEDGER
            ? gk_blob_query(world, gk_ledger_at(world, record->owner)->ability_tags)
            : term_of_modifier(world, record)->ability_tags;
    return (!name || name == rule->label.name) &&
           (!tags || gk_query_matches_tags(&world->names, tags, rule->tags));
}

void gk_ability_modifier_changed(gk_world *world, gk_index modifier) {
    gk_index entity = gk_facts_of(world, modifier).entity;
    gk_value_id id = gk_reach_of(world, modifier).id;
    gk_signal(world, entity, GK_SIGNAL_PART, GK_PART_ABILITY_MODIFIERS);
    gk_signal(world, entity, GK_SIGNAL_PART, GK_PART_MODIFIERS);
    /* A grant that nothing has changed yet has no edges to say so. */
    if (id == GK_VALUE_CHARGES || id == GK_VALUE_RECHARGE_RATE)
        GK_EACH (world, GK_GRANTS, grant, gk_entity_at(world, entity)->grants)
            gk_defer_check(world, GK_CHECK_GRANT, grant);
}

gk_contribution_list gk_modifiers_reaching(gk_world *world, const gk_value_question *question,
                                           bool origins) {
    gk_contribution_list none = {NULL, 0};
    if (!gk_has_ability_modifiers(world, question->owner))
        return none;
    gk_index first = gk_entity_at(world, question->owner)->ability_modifiers, *found = NULL;
    size_t count = 0;
    GK_EACH (world, GK_MODIFIERS, modifier, first) {
        const gk_modifier_record *record = gk_modifier_at(world, modifier);
        gk_reach reach = gk_reach_of(world, modifier);
        if (reach.id != question->id ||
            (reach.attribute && reach.attribute != question->attribute) ||
            !gk_picks_ability(world, modifier, question->rule))
            continue;
        if (!(record->flags & GK_MODIFIER_LEDGER) && reach.id != GK_VALUE_CHARGES &&
            reach.id != GK_VALUE_RECHARGE_RATE &&
            gk_is_for_later_cast(world, record->owner, question->rule, question->progress))
            continue;
        if (record->flags & GK_MODIFIER_DYNAMIC)
            gk_track(world, question->owner, GK_SIGNAL_PART, GK_PART_ONE_MODIFIER + modifier);
        if (!(record->flags & GK_MODIFIER_LEDGER))
            gk_note_secret(world, question->owner, gk_effect_visibility(world, record->owner));
        if (!found)
            found = GK_SCRATCH(world, gk_index, gk_list_length(world, GK_MODIFIERS, first));
        found[count++] = modifier;
    }
    return count ? gk_contributions_among(world, found, count, question->context, origins) : none;
}

double gk_run_value_stages(gk_contribution_list list, double base) {
    gk_value value = gk_number(base);
    (void)gk_run_stages(list, &value, NULL, NULL);
    /* No share of an endless time is shorter. */
    return isinf(base) && !isfinite(gk_to_number(value)) ? base : gk_to_number(value);
}

double gk_modified(gk_world *world, const gk_value_question *question, double base) {
    gk_scratch before = world->scratch;
    double value = gk_run_value_stages(gk_modifiers_reaching(world, question, false), base);
    world->scratch.current = before.current;
    world->scratch.used = before.used;
    return value;
}

static void keep_stages(gk_world *world, gk_contribution_list list, const char *name,
                        gk_param *items, size_t *count) {
    for (size_t at = 0; at < list.count;) {
        int32_t number = list.items[at].stage;
        gk_stage stage;
        at = gk_gather_stage(list, at, &stage);
        for (int op = GK_OP_ADD; op <= GK_OP_MAX; op++) {
            if (!(stage.seen >> op & 1) || !gk_is_finite(stage.operands[op]))
                continue;
            char key[GK_MAX_NAME_LENGTH + 1];
            (void)snprintf(key, sizeof key, "ability.%ld.%s.%.200s", (long)number,
                           gk_op_name((gk_op)op), name);
            items[*count].key = gk_scratch_text(&world->context, &world->scratch, key, strlen(key));
            items[(*count)++].value = stage.operands[op];
        }
    }
}

gk_params gk_modifiers_to_keep(gk_world *world, gk_index owner, const gk_ability_rule *rule,
                               gk_tags context, gk_cast_progress progress) {
    size_t most =
        gk_list_length(world, GK_MODIFIERS, gk_entity_at(world, owner)->ability_modifiers);
    gk_param *items = GK_SCRATCH(world, gk_param, most);
    gk_params kept = {items, 0};
    for (size_t i = 1; most && i < GK_VALUE_COST + rule->values.count; i++) {
        gk_name own = i < GK_VALUE_COST ? 0 : rule->values.items[i - GK_VALUE_COST].name;
        gk_value_question question = {owner, rule,    own ? GK_OWN_VALUES + own : (gk_value_id)i,
                                      0,     context, progress};
        keep_stages(world, gk_modifiers_reaching(world, &question, false),
                    gk_text_of_value(world, question.id), items, &kept.count);
    }
    return kept;
}

/* False if the capture is of anything else. */
static bool read_kept_modifier(const gk_param *capture, const char *value, gk_contribution *item) {
    if (!gk_is_kept_modifier(capture->key) || !gk_is_numeric(capture->value.type))
        return false;
    char *rest;
    item->stage = (int32_t)strtol(strchr(capture->key, '.') + 1, &rest, 10);
    item->value = gk_number(gk_to_number(capture->value));
    for (int op = GK_OP_ADD; *rest == '.' && op <= GK_OP_MAX; op++) {
        size_t length = strlen(gk_op_name((gk_op)op));
        item->op = (gk_op)op;
        if (strncmp(rest + 1, gk_op_name(item->op), length) == 0 && rest[length + 1] == '.')
            return strcmp(rest + length + 2, value) == 0;
    }
    return false;
}

gk_contribution_list gk_kept_modifiers(gk_world *world, gk_blob kept, gk_value_id id) {
    gk_params captures = gk_params_list(world, kept);
    const char *value = gk_text_of_value(world, id);
    gk_contribution_list list = {NULL, 0};
    for (size_t i = 0; i < captures.count; i++) {
        gk_contribution item;
        GK_ZERO(item);
        if (!read_kept_modifier(&captures.items[i], value, &item))
            continue;
        if (!list.items)
            list.items = GK_SCRATCH(world, gk_contribution, captures.count - i);
        list.items[list.count++] = item;
    }
    gk_sort_by_priority(world, list);
    return list;
}
