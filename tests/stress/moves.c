/* Random calls, with stale handles and names that the rules have lost among their arguments. */
#include "game.h"

#include <stdlib.h>

static const char *pick_text(game *g, const char *const *texts) {
    size_t count = 0;
    while (texts[count])
        count++;
    return texts[roll(g, count)];
}

static gk_name pick(game *g, const char *const *texts) {
    gk_name name = gk_intern(g->world, pick_text(g, texts));
    g->dry_reports += name == 0;
    return name;
}

static gk_entity anyone(game *g) {
    return g->players[roll(g, PLAYERS)];
}

static gk_status move_entity(game *g, gk_entity *player) {
    static const char *const names[] = {"Ash", "Birch", "Cedar", NULL}, *const archetypes[] = {
                                                                            "Hero", "Shade", NULL};
    gk_spawn_options options = {.name = roll(g, 2) ? pick_text(g, names) : NULL};
    gk_name archetype = roll(g, 2) ? pick(g, archetypes) : 0;
    gk_point position = {(double)roll(g, 5), 0, 0};
    options.position = roll(g, 4) ? &position : NULL;
    options.loadout.radius_attribute = roll(g, 4) ? NULL : "gold";
    if (!gk_entity_valid(g->world, *player))
        return gk_spawn(g->world, archetype, &options, player);
    switch (roll(g, 5)) {
    case 0:
        return gk_destroy(g->world, *player);
    case 1:
        return gk_set_time_scale(g->world, *player, (double)roll(g, 5) / 3);
    case 2:
        return gk_add_attribute(g->world, *player, pick(g, ATTRIBUTES), NIL, NULL);
    case 3:
        return gk_invalidate(g->world, *player);
    default:
        return gk_set_level(g->world, *player, (double)roll(g, 9));
    }
}

static gk_status move_attribute(game *g, gk_entity player) {
    const char *key = roll(g, 2) ? "ring" : "boots";
    gk_modifier modifier = {.attribute = pick_text(g, ATTRIBUTES), .source = anyone(g)};
    size_t move = roll(g, 8);
    if (move < 3) {
        modifier.add =
            move ? gk_constant((double)roll(g, 9)) : gk_from_source(pick_text(g, ATTRIBUTES), 0.5);
        modifier.duration = roll(g, 2) ? gk_constant(1.5) : modifier.duration;
        modifier.when.query = roll(g, 3) ? NULL : TAG("State.Angry");
        modifier.context = roll(g, 4) ? NULL : TAG("Control");
        if (roll(g, 3) == 0) {
            static const char *const values[] = {"force", "cost.mana", "charges", "recharge_rate"};
            modifier.attribute = values[roll(g, 4)];
            modifier.ability = (gk_ability_filter){roll(g, 2) ? "Strike" : NULL, NULL, true};
        }
        return roll(g, 4) ? gk_set_modifier(g->world, player, key, &modifier)
                          : gk_set_modifiers(g->world, player, key,
                                             MODIFIERS(modifier, PERCENT("attack", 10)));
    }
    if (move == 3)
        return gk_remove_modifiers(g->world, player, key, 0, NULL);
    if (move == 4)
        return roll(g, 4)
                   ? gk_explain(g->world, player, pick(g, ATTRIBUTES), STRINGS("Control"), NULL)
                   : gk_clear_temporary(g->world, player, NULL, NULL);
    gk_value value = roll(g, 8) ? gk_number((double)roll(g, 100)) : gk_string("calm");
    return (move == 5 ? gk_add_base : gk_set_base)(g->world, player, pick(g, ATTRIBUTES), value);
}

/* The source may be gone by the time that it lands. */
static gk_status apply_prepared(game *g, gk_entity player) {
    gk_apply_options options = {0};
    gk_name effect = pick(g, EFFECTS);
    gk_status status = roll(g, 2)
                           ? gk_prepare(g->world, anyone(g), effect, &options)
                           : gk_cast_prepare(g->world, g->casts[roll(g, KEPT)], effect, &options);
    options.delay = (double)roll(g, 2);
    return status == GK_OK ? gk_apply(g->world, player, effect, &options, NULL) : status;
}

static gk_status move_effect(game *g, gk_entity player) {
    gk_effect *kept = &g->effects[roll(g, KEPT)];
    gk_apply_options options = {
        .source = anyone(g), .stacks = (uint32_t)roll(g, 3), .key = roll(g, 8) ? NULL : "set"};
    switch (roll(g, 17)) {
    case 6:
        return apply_prepared(g, player);
    case 7:
        return gk_copy_effect(g->world, *kept, player, NULL);
    case 8:
        return gk_effect_set_level(g->world, *kept, (double)roll(g, 6));
    case 9:
        options.source = NOBODY;
        options.source_of = *kept;
        return gk_apply(g->world, player, pick(g, EFFECTS), &options, NULL);
    case 0:
        return gk_effect_remove(g->world, *kept, (uint32_t)roll(g, 2));
    case 1:
        return gk_effect_set_remaining(g->world, *kept, (double)roll(g, 3));
    case 2:
        return gk_effect_set_param(g->world, *kept, "friend", gk_entity_value(g->world, player));
    case 3:
        return gk_remove_effects(g->world, player, &(gk_filter){.grants = TAG("State")}, NULL);
    case 4:
        return gk_preview(g->world, player, pick(g, EFFECTS), &options, NULL);
    case 5:
        options.delay = (double)(1 + roll(g, 6)) / 4;
        return gk_apply(g->world, player, pick(g, EFFECTS), &options, NULL);
    default:
        return gk_apply(g->world, player, pick(g, EFFECTS), roll(g, 3) ? &options : NULL, kept);
    }
}

static gk_status move_ability(game *g, gk_entity player) {
    gk_activate_options options = {.target = anyone(g)};
    gk_name ability = pick(g, ABILITIES);
    gk_point point = anywhere(g);
    options.is_free = roll(g, 8) == 0;
    options.point = roll(g, 2) ? &point : NULL;
    switch (roll(g, 24)) {
    case 13:
        return roll(g, 2) ? gk_clear_queue(g->world, player, NULL)
                          : gk_cancel_casts(g->world, player, NULL, NULL);
    case 14:
        return gk_cast_apply(g->world, g->casts[roll(g, KEPT)], pick(g, EFFECTS), player, NULL,
                             NULL);
    case 15:
        return gk_cast_cue(g->world, g->casts[roll(g, KEPT)], pick(g, TAGS),
                           PARAMS({"size", gk_number(1)}));
    case 8:
    case 9:
        return gk_queue(g->world, player, ability, &options, (double)roll(g, 3), NULL);
    case 10:
        return gk_cast_set_remaining(g->world, g->casts[roll(g, KEPT)], (double)roll(g, 2));
    case 11:
        return roll(g, 2) ? gk_grant_keyed(g->world, player, ability, gk_number(2), "ring")
                          : gk_revoke_keyed(g->world, player, ability, "ring", NULL);
    case 12:
        return gk_cast_pay(g->world, g->casts[roll(g, KEPT)]);
    case 0:
    case 1:
        return gk_grant_ability(g->world, player, ability, NIL);
    case 2:
        return gk_revoke_ability(g->world, player, ability, NULL);
    case 3:
        return roll(g, 2) ? gk_reduce_cooldown(g->world, player, ability, (double)roll(g, 4) / 2)
                          : gk_set_cooldown(g->world, player, ability, (double)roll(g, 2));
    case 4:
        return gk_set_charges(g->world, player, ability, (uint32_t)roll(g, 3));
    case 5:
        return gk_cast_end(g->world, g->casts[roll(g, KEPT)], GK_END_CANCELLED);
    case 6:
        return gk_cast_mark_unreplayable(g->world, g->casts[roll(g, KEPT)], "on purpose");
    case 7:
        return gk_can_activate(g->world, player, ability, &options);
    default:
        return gk_activate(g->world, player, ability, &options, NULL);
    }
}

static gk_status move_tag(game *g, gk_entity player) {
    gk_payload payload = {
        anyone(g), anyone(g),
        PARAMS({"size", gk_number(2)}, {"path", TABLE({gk_integer(1), gk_string("north")})})};
    size_t move = roll(g, 8);
    if (move == 0)
        return gk_add_tag(g->world, player, pick(g, TAGS));
    return move < 6 ? gk_remove_tag(g->world, player, pick(g, TAGS), NULL)
                    : gk_send(g->world, player, pick(g, TAGS), &payload);
}

/* What a tooltip or an AI asks. */
static gk_status ask(game *g, gk_entity player) {
    gk_tooltip_options tip = {.activate.target = anyone(g)};
    gk_name ability = pick(g, ABILITIES), effect = pick(g, EFFECTS);
    gk_refusals refusals;
    gk_effect_numbers numbers;
    gk_ability_info info;
    gk_effects found;
    const char *text;
    double number;
    int64_t integer;
    switch (roll(g, 7)) {
    case 0:
        return gk_why_not(g->world, player, ability, &tip.activate, &refusals);
    case 1:
        return gk_describe_application(g->world, player, effect, NULL, &numbers);
    case 2:
        return gk_describe_ability(g->world, player, ability, &tip.activate, &info);
    case 3:
        return gk_list_world_effects(g->world, &(gk_filter){.source = player}, &found);
    case 4:
        return roll(g, 2) ? gk_random(g->world, &number)
                          : gk_random_integer(g->world, 1, 6, &integer);
    default:
        return gk_tooltip(g->world, player, roll(g, 2) ? ability : effect, &tip, &text);
    }
}

gk_status make_move(game *g) {
    static gk_status (*const moves[])(game *, gk_entity) = {
        move_attribute, move_effect, move_effect, move_ability, move_ability,
        move_tag,       move_params, move_body,   move_missile, ask};
    gk_entity *player = &g->players[roll(g, PLAYERS)];
    g->moves++;
    if (roll(g, gk_entity_valid(g->world, *player) ? 20 : 2) == 0)
        return noted(g, move_entity(g, player));
    return noted(g, moves[roll(g, sizeof moves / sizeof *moves)](g, *player));
}

/* After the state is replaced, the players are whoever is there. */
static gk_status find_players(game *g) {
    gk_entities all = {0};
    gk_status status = gk_list_entities(g->world, NULL, &all);
    for (size_t i = 0; status == GK_OK && i < PLAYERS; i++)
        g->players[i] = i < all.count ? all.items[i] : NOBODY;
    return status;
}

static gk_bytes copy_of(gk_bytes bytes) {
    void *copy = malloc(bytes.size + 1);
    assert_non_null(copy);
    return (gk_bytes){memcpy(copy, bytes.data, bytes.size), bytes.size};
}

static void assert_done_or_dry(game *g, gk_status status) {
    if (status != GK_OK && status != GK_ERROR_MEMORY)
        fail_msg("%s", gk_error_message(g->world));
}

static gk_status save_and_restore(game *g) {
    gk_bytes saved, again;
    gk_status status = gk_save(g->world, &saved);
    assert_done_or_dry(g, status);
    if (status != GK_OK)
        return status;
    saved = copy_of(saved);
    status = gk_restore(g->world, saved, NULL, NULL);
    assert_done_or_dry(g, status);
    if (noted(g, gk_save(g->world, &again)) == GK_OK) {
        assert_int_equal(again.size, saved.size);
        assert_memory_equal(again.data, saved.data, saved.size);
    }
    free((void *)saved.data);
    return status == GK_OK ? find_players(g) : status;
}

static gk_status roll_back(game *g) {
    gk_load_options options = {.drop_missing = true};
    gk_status status = gk_rollback_with(g->world, g->snapshot, &options, NULL);
    assert_done_or_dry(g, status);
    return status == GK_OK ? find_players(g) : status;
}

static gk_status log_out_and_in(game *g, gk_entity *player) {
    gk_export_options options = {.permanent_only = roll(g, 3) == 0};
    gk_import_options away = {.elapsed = (double)roll(g, 3)};
    gk_bytes record;
    gk_status status = gk_export(g->world, *player, &options, &record);
    if (status != GK_OK)
        return status;
    record = copy_of(record);
    status = roll(g, 4) ? gk_withdraw(g->world, *player) : gk_destroy(g->world, *player);
    gk_load_report report = {0};
    if (status == GK_OK)
        status = gk_import(g->world, record, &away, player, &report);
    /* Once the entity is in, a failure is only a warning. */
    for (size_t i = 0; i < report.warnings.count; i++)
        g->dry_reports += strstr(report.warnings.items[i], "out of memory") != NULL;
    /* A handler of its destruction may have given its name away. */
    if (status == GK_ERROR_DATA && !strstr(gk_error_message(g->world), "already in use"))
        fail_msg("%s", gk_error_message(g->world));
    free((void *)record.data);
    return status;
}

/* A player leaves with its summons and missiles, and they all come back under new ids. */
static gk_status move_group(game *g, gk_entity *player) {
    gk_entities group;
    gk_bytes bytes;
    gk_status status = gk_list_group(g->world, *player, &group);
    if (status != GK_OK)
        return status;
    gk_bytes members = copy_of((gk_bytes){group.items, group.count * sizeof *group.items});
    group.items = members.data;
    status = gk_export_group(g->world, group, &bytes);
    if (status == GK_OK) {
        bytes = copy_of(bytes);
        gk_point entrance = {(double)roll(g, 5), 1, 0};
        gk_import_options options = {.position = roll(g, 2) ? &entrance : NULL};
        (void)noted(g, gk_withdraw_group(g->world, group));
        status = gk_import(g->world, bytes, &options, player, NULL);
        if (status == GK_ERROR_DATA && !strstr(gk_error_message(g->world), "already in use"))
            fail_msg("%s", gk_error_message(g->world));
        free((void *)bytes.data);
    }
    free((void *)members.data);
    return status;
}

static gk_status pass_time(game *g, size_t sixtieths) {
    gk_status status = gk_update(g->world, g->small_steps ? 0 : (double)sixtieths / 60);
    for (; g->small_steps && status == GK_OK && sixtieths > 0; sixtieths--)
        status = gk_update(g->world, 1.0 / 60);
    return status;
}

static gk_status preview_leaves_no_trace(game *g) {
    gk_preview_options options = {.activate = {.target = anyone(g), .is_free = roll(g, 2)},
                                  .seconds = gk_integer((int64_t)roll(g, 3)),
                                  .random = (gk_luck)roll(g, 3)};
    gk_bytes before, after;
    gk_status status = gk_save(g->world, &before);
    if (status != GK_OK)
        return status;
    before = copy_of(before);
    (void)noted(g, gk_preview_ability(g->world, anyone(g), pick(g, ABILITIES), &options, NULL));
    status = gk_save(g->world, &after);
    if (status == GK_OK) {
        assert_int_equal(after.size, before.size);
        assert_memory_equal(after.data, before.data, before.size);
    }
    free((void *)before.data);
    /* Handlers may have noted players that were only in the preview. */
    return status == GK_OK ? find_players(g) : status;
}

static gk_status replace_with_clone(game *g, gk_entity *player) {
    gk_clone_options options = {.effects = roll(g, 2) ? &(gk_filter){0} : NULL};
    gk_entity original = *player, clone;
    if (roll(g, 4) == 0)
        options.owner = original;
    gk_status status = gk_clone(g->world, original, &options, &clone);
    if (status != GK_OK)
        return status;
    *player = clone;
    return gk_destroy(g->world, original);
}

static gk_status play_batch(game *g) {
    assert_int_equal(gk_begin_batch(g->world), GK_OK);
    for (size_t count = roll(g, 5); count > 0; count--)
        (void)make_move(g);
    return gk_end_batch(g->world);
}

static gk_status host_move(game *g, size_t move) {
    if (move == 0)
        return save_and_restore(g);
    if (move == 1)
        return gk_snapshot_take(g->world, &g->snapshot);
    if (move == 2 && g->snapshot)
        return roll_back(g);
    if (move == 3) {
        gk_entity *player = &g->players[roll(g, PLAYERS)];
        return roll(g, 2) ? log_out_and_in(g, player) : move_group(g, player);
    }
    if (move == 4 && roll(g, 2)) {
        assert_done_or_dry(g, load_version(g, (int)roll(g, 2)));
        return GK_OK;
    }
    if (move == 23)
        return roll(g, 2) ? preview_leaves_no_trace(g)
                          : replace_with_clone(g, &g->players[roll(g, PLAYERS)]);
    if (move < 7)
        return gk_advance(g->world, anyone(g), 1);
    return move < 10 ? play_batch(g) : pass_time(g, roll(g, 30));
}

gk_status make_host_move(game *g) {
    g->moves++;
    return noted(g, host_move(g, roll(g, 24)));
}
