/* Random moves, glides and changes of side, on a field small enough for bodies to meet. */
#include "state/body.h"
#include "state/relations.h"
#include "values/tag.h"

#include "game.h"

gk_point anywhere(game *g) {
    double x = (double)roll(g, 13) - 6, y = (double)roll(g, 13) / 3;
    return (gk_point){x, y, 0};
}

static gk_name any_team(game *g) {
    gk_name team = gk_intern(g->world, roll(g, 2) ? "red" : "blue");
    g->dry_reports += team == 0;
    return team;
}

gk_status move_body(game *g, gk_entity player) {
    gk_move moves[] = {{player, anywhere(g)}, {NOBODY, {0, 0, 0}}};
    gk_name team = any_team(g);
    switch (roll(g, 9)) {
    case 0:
        return gk_move_to(g->world, player, moves[0].to);
    case 1:
        moves[1].entity = g->players[roll(g, PLAYERS)];
        return gk_move_all(g->world, moves, 2);
    case 2:
        return gk_face(g->world, player, moves[0].to);
    case 3:
        return gk_set_team(g->world, player, roll(g, 4) ? team : 0);
    case 4: {
        gk_name other = any_team(g);
        return gk_set_relation(g->world, team, other, (gk_relation)(GK_ALLY + roll(g, 3)));
    }
    default:
        return gk_glide(g->world, player, moves[0].to, (double)roll(g, 20) / 7);
    }
}

gk_status count_enemies_near(gk_world *in, void *context, gk_call *call) {
    gk_selection near = {.around = {.entity = call->entity},
                         .region = {.form = GK_REGION_CONE, .radius = 4, .angle = 200},
                         .who = GK_ENEMY};
    gk_entities found = {0};
    gk_status status = gk_select(in, &near, &found);
    (void)context;
    call->result = gk_number((double)found.count);
    return status;
}

void add_areas(gk_rules *set, gk_hook handler, int version) {
    gk_effect_def halo = gk_default_effect("Halo"), glow = gk_default_effect("Glow");
    halo.duration = glow.duration = gk_constant(5);
    const gk_query awake = {.none = QUERIES({.tag = "State.Stun"})};
    halo.aura.effect = "Glow";
    halo.aura.linger = version ? 0 : 0.4;
    halo.aura.area = (gk_area){.radius = gk_constant(3 + version), .who = GK_ALLY, .where = &awake};
    halo.active_when.query = version ? TAG("State.Angry") : NULL;
    glow.tags = STRINGS("Control");
    glow.modifiers = MODIFIERS(ADD("strength", 1));
    glow.on_apply = glow.on_remove = handler;
    (void)gk_rules_add_effect(set, &halo);
    (void)gk_rules_add_effect(set, &glow);
    gk_ability_def meteor = gk_default_ability("Meteor"), smite = gk_default_ability("Smite");
    meteor.target = GK_AIM_POINT;
    meteor.range = gk_from_source("strength", 0.5);
    meteor.cast_time = gk_constant(version ? 0 : 0.3);
    meteor.area = (gk_area){.radius = gk_from_value("range", 0.5), .limit = gk_constant(3)};
    meteor.applies = smite.applies = APPLICATIONS({.effect = "Hit"}, {.effect = "Halo"});
    smite.target = version ? GK_AIM_ALLY : GK_AIM_ENEMY;
    smite.range = gk_constant(2);
    smite.area.line = (gk_line){gk_constant(5), gk_constant(2)};
    (void)gk_rules_add_ability(set, &meteor);
    (void)gk_rules_add_ability(set, &smite);
}

static bool belongs_in_halo(gk_world *in, gk_index holder, gk_index entity, double radius) {
    const gk_body_record *own = gk_body_of(in, holder), *body = gk_body_of(in, entity);
    gk_ticks step = in->store.totals.now - in->store.totals.now % GK_MOTION_STEP;
    gk_point centre =
        own->missile ? gk_position_at(in, gk_entity_at(in, holder)->body, step) : own->seen;
    bool near = entity == holder ||
                (own->has_position && body->has_position && !body->is_missile &&
                 gk_distance_between(centre, body->seen) <= radius + body->radius + GK_TOUCHING);
    return near && !body->is_missile && !body->intangible &&
           gk_relation_between(in, holder, entity) == GK_ALLY &&
           !gk_tag_total(in, entity, gk_names_find(&in->names, "State.Stun"));
}

/* Unless it is waiting to try again, it holds just those that a look at everyone finds. */
void check_aura_members(gk_world *checked, gk_index effect) {
    const gk_linked_area *area = gk_rule_of_effect(checked, effect)->aura_area;
    const gk_effect_record *record = gk_effect_at(checked, effect);
    if (record->name != gk_names_find(&checked->names, "Halo") ||
        gk_extra_of(checked, effect)->aura_timer)
        return;
    GK_EACH (checked, GK_ENTITIES, entity, checked->store.totals.entities) {
        bool held = false;
        GK_EACH (checked, GK_HOLDS, hold, gk_extra_of(checked, effect)->holds) {
            const gk_hold_record *claim = gk_hold_at(checked, hold);
            held |=
                claim->stacks &&
                gk_effect_at(checked, gk_living_effect(checked, claim->effect))->target == entity;
        }
        assert_int_equal(
            held, record->flags & GK_EFFECT_ACTIVE &&
                      belongs_in_halo(checked, record->target, entity, area->amounts[0].number));
    }
}
