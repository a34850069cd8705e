/* Every call by which a host changes a world. A recorder takes them through GK_INPUT, and it and a
 * player make them from this table. A row is the call's number in recordings, its name, a letter
 * for each argument (see record/codec.c), whether it makes an entity, and the call itself. */
#ifndef GK_API_INPUTS_H
#define GK_API_INPUTS_H

#include "state/world.h"

/* clang-format off */
#define GK_INPUTS_TABLE(X) \
    X(1, update, "d", 0, gk_update(w, a[0].d)) \
    X(2, advance, "ed", 0, gk_advance(w, a[0].e, a[1].d)) \
    X(3, begin_batch, "u", 0, gk_begin_batch(w)) \
    X(4, end_batch, "u", 0, gk_end_batch(w)) \
    X(5, random, "o", 0, gk_random(w, (double *)a[0].o)) \
    X(6, random_integer, "iio", 0, gk_random_integer(w, a[0].i, a[1].i, (int64_t *)a[2].o)) \
    X(7, spawn, "nSo", 1, gk_spawn(w, a[0].u, a[1].spawn, (gk_entity *)a[2].o)) \
    X(8, clone, "eCo", 1, gk_clone(w, a[0].e, a[1].clone, (gk_entity *)a[2].o)) \
    X(9, destroy, "e", 0, gk_destroy(w, a[0].e)) \
    X(10, set_level, "ed", 0, gk_set_level(w, a[0].e, a[1].d)) \
    X(11, set_time_scale, "ed", 0, gk_set_time_scale(w, a[0].e, a[1].d)) \
    X(12, invalidate, "e", 0, gk_invalidate(w, a[0].e)) \
    X(13, add_tag, "en", 0, gk_add_tag(w, a[0].e, a[1].u)) \
    X(14, remove_tag, "eno", 0, gk_remove_tag(w, a[0].e, a[1].u, (bool *)a[2].o)) \
    X(15, send, "enY", 0, gk_send(w, a[0].e, a[1].u, a[2].payload)) \
    X(16, set_base, "env", 0, gk_set_base(w, a[0].e, a[1].u, a[2].v)) \
    X(17, add_base, "env", 0, gk_add_base(w, a[0].e, a[1].u, a[2].v)) \
    X(18, add_attribute, "envo", 0, gk_add_attribute(w, a[0].e, a[1].u, a[2].v, (bool *)a[3].o)) \
    X(19, set_modifier, "esM", 0, gk_set_modifier(w, a[0].e, a[1].s, a[2].modifier)) \
    X(20, set_modifiers, "esm", 0, gk_set_modifiers(w, a[0].e, a[1].s, a[2].modifiers)) \
    X(21, remove_modifiers, "esno", 0, \
      gk_remove_modifiers(w, a[0].e, a[1].s, a[2].u, (size_t *)a[3].o)) \
    X(22, clear_temporary, "eFo", 0, gk_clear_temporary(w, a[0].e, a[1].filter, (size_t *)a[2].o)) \
    X(23, apply, "enAo", 0, gk_apply(w, a[0].e, a[1].u, a[2].apply, (gk_effect *)a[3].o)) \
    X(24, copy_effect, "feo", 0, gk_copy_effect(w, a[0].f, a[1].e, (gk_effect *)a[2].o)) \
    X(25, remove_effects, "eFo", 0, gk_remove_effects(w, a[0].e, a[1].filter, (size_t *)a[2].o)) \
    X(26, effect_remove, "fu", 0, gk_effect_remove(w, a[0].f, a[1].u)) \
    X(27, effect_set_remaining, "fd", 0, gk_effect_set_remaining(w, a[0].f, a[1].d)) \
    X(28, effect_set_level, "fd", 0, gk_effect_set_level(w, a[0].f, a[1].d)) \
    X(29, effect_set_param, "fsv", 0, gk_effect_set_param(w, a[0].f, a[1].s, a[2].v)) \
    X(30, grant_keyed, "envs", 0, gk_grant_keyed(w, a[0].e, a[1].u, a[2].v, a[3].s)) \
    X(31, revoke_keyed, "enso", 0, gk_revoke_keyed(w, a[0].e, a[1].u, a[2].s, (bool *)a[3].o)) \
    X(32, activate, "enao", 0, gk_activate(w, a[0].e, a[1].u, a[2].activate, (gk_cast *)a[3].o)) \
    X(33, queue, "enado", 0, \
      gk_queue(w, a[0].e, a[1].u, a[2].activate, a[3].d, (gk_cast *)a[4].o)) \
    X(34, clear_queue, "eo", 0, gk_clear_queue(w, a[0].e, (bool *)a[1].o)) \
    X(35, cancel_casts, "eQo", 0, gk_cancel_casts(w, a[0].e, a[1].query, (size_t *)a[2].o)) \
    X(36, set_cooldown, "end", 0, gk_set_cooldown(w, a[0].e, a[1].u, a[2].d)) \
    X(37, reduce_cooldown, "end", 0, gk_reduce_cooldown(w, a[0].e, a[1].u, a[2].d)) \
    X(38, set_charges, "enu", 0, gk_set_charges(w, a[0].e, a[1].u, a[2].u)) \
    X(39, cast_set_param, "csv", 0, gk_cast_set_param(w, a[0].c, a[1].s, a[2].v)) \
    X(40, cast_set_remaining, "cd", 0, gk_cast_set_remaining(w, a[0].c, a[1].d)) \
    X(41, cast_commit, "c", 0, gk_cast_commit(w, a[0].c)) \
    X(42, cast_pay, "c", 0, gk_cast_pay(w, a[0].c)) \
    X(43, cast_apply, "cneAo", 0, \
      gk_cast_apply(w, a[0].c, a[1].u, a[2].e, a[3].apply, (gk_effect *)a[4].o)) \
    X(44, cast_hold, "cneAo", 0, \
      gk_cast_hold(w, a[0].c, a[1].u, a[2].e, a[3].apply, (gk_effect *)a[4].o)) \
    X(45, cast_cue, "cnp", 0, gk_cast_cue(w, a[0].c, a[1].u, a[2].params)) \
    X(46, cast_end, "cu", 0, gk_cast_end(w, a[0].c, (gk_end)(a[1].u & 15))) \
    X(47, entity_set_param, "esv", 0, gk_entity_set_param(w, a[0].e, a[1].s, a[2].v)) \
    X(48, world_set_param, "sv", 0, gk_world_set_param(w, a[0].s, a[1].v)) \
    X(49, table_set, "tvv", 0, gk_table_set(w, a[0].t, a[1].v, a[2].v)) \
    X(50, table_insert, "tiv", 0, gk_table_insert(w, a[0].t, a[1].i, a[2].v)) \
    X(51, table_remove, "ti", 0, gk_table_remove(w, a[0].t, a[1].i)) \
    X(52, move_to, "eP", 0, gk_move_to(w, a[0].e, a[1].point)) \
    X(53, move_all, "w", 0, gk_move_all(w, (const gk_move *)a[0].list.items, a[0].list.count)) \
    X(54, glide, "ePd", 0, gk_glide(w, a[0].e, a[1].point, a[2].d)) \
    X(55, face, "eP", 0, gk_face(w, a[0].e, a[1].point)) \
    X(56, set_team, "en", 0, gk_set_team(w, a[0].e, a[1].u)) \
    X(57, set_relation, "nnu", 0, gk_set_relation(w, a[0].u, a[1].u, (gk_relation)(a[2].u & 3))) \
    X(58, cast_launch, "cnxLo", 1, \
      gk_cast_launch(w, a[0].c, a[1].u, a[2].spot, a[3].launch, (gk_entity *)a[4].o)) \
    X(59, launch, "enxLo", 1, \
      gk_launch(w, a[0].e, a[1].u, a[2].spot, a[3].launch, (gk_entity *)a[4].o)) \
    X(60, cast_summon, "cnUo", 1, \
      gk_cast_summon(w, a[0].c, a[1].u, a[2].summon, (gk_entity *)a[3].o)) \
    X(61, restore, "blo", 0, gk_restore(w, a[0].bytes, a[1].load, (gk_load_report *)a[2].o)) \
    X(62, import, "bIoo", 1, \
      gk_import(w, a[0].bytes, a[1].import, (gk_entity *)a[2].o, (gk_load_report *)a[3].o)) \
    X(63, snapshot_take, "K", 0, gk_snapshot_take(w, (gk_snapshot **)a[0].o)) \
    X(64, rollback_with, "klo", 0, \
      gk_rollback_with(w, a[0].snapshot, a[1].load, (gk_load_report *)a[2].o)) \
    X(65, poll_before_read, "e", 0, gk_poll_before_read(w, a[0].e)) \
    X(66, poll_before_copy, "s", 0, gk_poll_before_copy(w, a[0].s ? a[0].s : "")) \
    X(67, cast_mark_unreplayable, "cs", 0, gk_cast_mark_unreplayable(w, a[0].c, a[1].s)) \
    X(68, summon, "enUo", 1, gk_summon(w, a[0].e, a[1].u, a[2].summon, (gk_entity *)a[3].o)) \
    X(69, withdraw, "e", 0, gk_withdraw(w, a[0].e)) \
    X(70, withdraw_group, "E", 0, gk_withdraw_group(w, a[0].entities))
/* clang-format on */

#define GK_INPUT_CONSTANT(number, name, letters, spawns, call) GK_INPUT_##name = (number),
enum {
    GK_INPUTS_TABLE(GK_INPUT_CONSTANT) GK_INPUT_COUNT
};

/* The first line of each of those calls. `take_input` is set only while a recorded host is calling,
 * and makes the call again without it. */
#define GK_INPUT(name, ...)                                                                        \
    if (GK_RARELY(world->take_input))                                                              \
    return world->take_input(world, GK_INPUT_##name, __VA_ARGS__)

#endif
