#include "values/contact.h"

#include "state/body_index.h"
#include "state/entity_list.h"
#include "state/relations.h"
#include "values/tag.h"

#define NO_CONTACT 2.0

enum {
    FEWEST_MISSILES_TO_SIFT = 32,
    BODIES_SIFTED_PER_MISSILE = 8,
    MOST_CELLS_TO_SIFT = 9,
    SEARCHES_BEFORE_LINING_UP = 8
};

/* The stretch of a missile's path that is being searched. A `part` of it is from 0 to 1. */
typedef struct missile_sweep {
    gk_world *world;
    const gk_missile_record *missile;
    const gk_body_record *body;
    const gk_missile_rule *rule;
    gk_ticks since;     /* the last motion step before now */
    double late;        /* how far from then to now the stretch starts */
    double first, last; /* ticks of its glide */
    gk_point from, to;
    gk_box box;
    double part, square; /* of the best so far, and of its centre's distance then */
    gk_index best;
} missile_sweep;

static gk_point point_on_glide(const gk_world *world, const gk_body_record *body, double glided) {
    double span = (double)gk_timer_at(world, body->glide)->span;
    if (glided <= 0 || glided >= span)
        return glided <= 0 ? body->from : body->to;
    return gk_along(body->from, gk_way_between(body->from, body->to), glided, span);
}

static gk_point point_on_sweep(const missile_sweep *sweep, double part) {
    return part >= 1 ? sweep->to
                     : gk_along(sweep->from, gk_way_between(sweep->from, sweep->to), part, 1);
}

static gk_ticks step_before_now(const gk_world *world) {
    gk_ticks before = world->store.totals.now - 1;
    return before - before % GK_MOTION_STEP;
}

static void start_sweep(gk_world *world, gk_index missile, missile_sweep *sweep) {
    const gk_missile_record *record = gk_missile_at(world, missile);
    const gk_body_record *body = gk_body_at(world, record->body);
    sweep->world = world;
    sweep->missile = record;
    sweep->body = body;
    sweep->rule = gk_missile_named(world, record->name);
    sweep->since = step_before_now(world);
    double then = gk_glided_by(world, record->body, sweep->since);
    double now = gk_glided_by(world, record->body, world->store.totals.now);
    sweep->last = gk_lesser(now, (double)gk_timer_at(world, body->glide)->span);
    sweep->first = gk_lesser(record->has_swept ? record->swept : gk_greater(then, 0), sweep->last);
    sweep->late = sweep->first > then && now > then ? (sweep->first - then) / (now - then) : 0;
    sweep->from = point_on_glide(world, body, sweep->first);
    sweep->to = point_on_glide(world, body, sweep->last);
    gk_box end = gk_box_of_ball(sweep->to, body->radius);
    sweep->box = gk_box_of_ball(sweep->from, body->radius);
    gk_widen_box(&sweep->box, &end);
    sweep->part = NO_CONTACT;
    sweep->square = 0;
    sweep->best = 0;
}

/* How far from `start` to `end` a point first comes within reach of the origin. */
static double part_within_reach(gk_point start, gk_point end, double reach) {
    if (gk_dot(start, start) <= reach * reach)
        return 0;
    gk_point way = gk_way_between(start, end);
    double square = gk_dot(way, way), toward = -gk_dot(start, way);
    if (toward <= 0 || square <= 0)
        return NO_CONTACT;
    gk_point nearest = gk_along(start, way, toward, square);
    double room = reach * reach - gk_dot(nearest, nearest);
    double part = room < 0 ? NO_CONTACT : gk_greater(0, toward / square - sqrt(room / square));
    return part <= 1 ? part : gk_dot(end, end) <= reach * reach ? 1 : NO_CONTACT;
}

/* A glide that began on the way has two legs: standing, and moving. */
static double part_to_meet(const missile_sweep *sweep, gk_index body) {
    const gk_world *world = sweep->world;
    const gk_body_record *record = gk_body_at(world, body);
    double reach = sweep->body->radius + record->radius + GK_TOUCHING;
    if (!record->glide)
        return part_within_reach(gk_way_between(record->from, sweep->from),
                                 gk_way_between(record->from, sweep->to), reach);
    double first = gk_glided_by(world, body, sweep->since);
    double last = gk_glided_by(world, body, world->store.totals.now);
    first += (last - first) * sweep->late;
    double bend = first >= 0 ? 0 : last > 0 ? first / (first - last) : 1;
    gk_point start = point_on_glide(world, record, first);
    gk_point middle = gk_way_between(start, point_on_sweep(sweep, bend));
    double part = part_within_reach(gk_way_between(start, sweep->from), middle, reach);
    if (part <= 1)
        return part * bend;
    part = part_within_reach(middle, gk_way_between(point_on_glide(world, record, last), sweep->to),
                             reach);
    return part <= 1 ? gk_lesser(1, bend + part * (1 - bend)) : NO_CONTACT;
}

/* A homing missile was steered a step ago, and would never touch a small body that keeps moving. */
static double part_to_catch(const missile_sweep *sweep, gk_index body) {
    double gap = gk_distance_between(sweep->from, gk_position_of(sweep->world, body)) -
                 sweep->body->radius - gk_body_at(sweep->world, body)->radius;
    double length = gk_distance_between(sweep->from, sweep->to);
    return gap <= 0 ? 0 : gap <= length ? gap / length : NO_CONTACT;
}

static bool may_hit(gk_world *world, const gk_missile_record *missile, gk_index entity) {
    const gk_linked_query *where = gk_missile_named(world, missile->name)->where;
    return !gk_has_passed(world, missile, gk_entity_at(world, entity)->id) &&
           (!where || gk_entity_passes(world, entity, where));
}

static double square_at_contact(const missile_sweep *sweep, gk_index body, double part) {
    gk_point way = gk_way_between(point_on_sweep(sweep, part), gk_position_of(sweep->world, body));
    return gk_dot(way, way);
}

/* Of two at once, the nearer centre goes first, and then the lower id. */
static void offer_contact(missile_sweep *sweep, gk_index body, double part) {
    gk_world *world = sweep->world;
    gk_index entity = gk_body_at(world, body)->entity;
    if (part > 1 || part > sweep->part)
        return;
    double square = square_at_contact(sweep, body, part);
    if (part == sweep->part && (square != sweep->square ? square > sweep->square
                                                        : gk_entity_at(world, entity)->id >
                                                              gk_entity_at(world, sweep->best)->id))
        return;
    sweep->part = part;
    sweep->square = square;
    sweep->best = entity;
}

static bool hits_relation(gk_victims who, gk_relation relation) {
    static const gk_relation wanted[] = {GK_ENEMY, GK_ENEMY, GK_ALLY, GK_NEUTRAL};
    return who >= GK_HITS_ANYONE ? who == GK_HITS_ANYONE : relation == wanted[who];
}

/* Whether it may hit any of them. Its own team may hold its kin. */
static bool hits_team(const missile_sweep *sweep, gk_name team) {
    gk_victims who = sweep->rule->who;
    return team == GK_MIXED_TEAMS || (who == GK_HITS_ALLIES && team == sweep->body->team) ||
           hits_relation(who, gk_relation_of_teams(sweep->world, sweep->body->team, team));
}

static void offer_bystander(missile_sweep *sweep, gk_index body) {
    const gk_body_record *record = gk_body_at(sweep->world, body);
    if (gk_entity_at(sweep->world, record->entity)->id == sweep->body->owner ||
        record->intangible ||
        !hits_relation(sweep->rule->who,
                       gk_relation_now(sweep->world, sweep->body->entity, record->entity)))
        return;
    double part = part_to_meet(sweep, body);
    if (part <= gk_lesser(1, sweep->part) && may_hit(sweep->world, sweep->missile, record->entity))
        offer_contact(sweep, body, part);
}

/* The box of a long slanting path holds much that the path is nowhere near. */
static bool path_crosses(const missile_sweep *sweep, const gk_box *box) {
    const double from[] = {sweep->from.x, sweep->from.y, sweep->from.z};
    const double to[] = {sweep->to.x, sweep->to.y, sweep->to.z};
    double enters = 0, leaves = gk_lesser(1, sweep->part);
    for (int axis = 0; axis < 3; axis++) {
        double way = to[axis] - from[axis];
        double room =
            sweep->body->radius + 4 * GK_TOUCHING + 1e-9 * fabs(way) + 1e-14 * fabs(from[axis]);
        if (fabs(way) <= room)
            continue;
        double low = (box->low[axis] - room - from[axis]) / way;
        double high = (box->high[axis] + room - from[axis]) / way;
        enters = gk_greater(enters, gk_lesser(low, high));
        leaves = gk_lesser(leaves, gk_greater(low, high));
    }
    return enters <= leaves;
}

static void sweep_tree_node(missile_sweep *sweep, const gk_tree *tree, const gk_tree_node *node) {
    if (!gk_boxes_meet(&node->box, &sweep->box) || !hits_team(sweep, node->team) ||
        (!gk_box_holds(&node->box, &sweep->box) && !path_crosses(sweep, &node->box)))
        return;
    for (int side = 0; side < 2 && node->children[side]; side++)
        sweep_tree_node(sweep, tree, &tree->nodes.items[node->children[side]]);
    for (gk_index body = node->first; body; body = tree->items.items[body].next)
        if (gk_boxes_meet(&tree->items.items[body].box, &sweep->box))
            offer_bystander(sweep, body);
}

static bool lined_up_before(const void *unused, const void *left, const void *right) {
    const gk_lined_up *a = (const gk_lined_up *)left, *b = (const gk_lined_up *)right;
    (void)unused;
    return a->part != b->part       ? a->part < b->part
           : a->square != b->square ? a->square < b->square
                                    : a->id < b->id;
}

/* Whatever their teams and tags, which a handler may change. */
static void line_up_node(const missile_sweep *sweep, gk_tree *tree, const gk_tree_node *node) {
    gk_world *world = sweep->world;
    if (!gk_boxes_meet(&node->box, &sweep->box))
        return;
    for (int side = 0; side < 2 && node->children[side]; side++)
        line_up_node(sweep, tree, &tree->nodes.items[node->children[side]]);
    for (gk_index body = node->first; body; body = tree->items.items[body].next) {
        const gk_body_record *record = gk_body_at(world, body);
        double part = record->glide ? -1 : part_to_meet(sweep, body);
        if (part > 1 || !gk_boxes_meet(&tree->items.items[body].box, &sweep->box))
            continue;
        gk_lined_up entry = {part, part < 0 ? 0 : square_at_contact(sweep, body, part),
                             gk_entity_at(world, record->entity)->id, body};
        *GK_PUSH(&world->context, tree->lineup.bodies) = entry;
    }
}

/* Whether this is the last search over again, after one more hit at most. */
static bool repeats_search(const missile_sweep *sweep, gk_lineup *lineup) {
    uint64_t missile = gk_entity_at(sweep->world, sweep->body->entity)->id;
    size_t passed = sweep->missile->passed.size / sizeof(uint64_t);
    bool same = lineup->missile == missile && passed - lineup->passed <= 1 &&
                lineup->now == sweep->world->store.totals.now &&
                gk_same_point(lineup->from, sweep->from) && gk_same_point(lineup->to, sweep->to) &&
                lineup->radius == sweep->body->radius;
    lineup->missile = missile;
    lineup->passed = passed;
    lineup->now = sweep->world->store.totals.now;
    lineup->from = sweep->from;
    lineup->to = sweep->to;
    lineup->radius = sweep->body->radius;
    return same;
}

/* Offers them until the rest are too late, and drops those that have gone or have been hit. */
static void sweep_lineup(missile_sweep *sweep, gk_tree *tree) {
    gk_lineup *lineup = &tree->lineup;
    gk_lined_up *bodies = lineup->bodies.items;
    size_t end = lineup->first;
    for (; end < lineup->bodies.count; end++) {
        gk_lined_up best = {sweep->part, sweep->square, gk_entity_at(sweep->world, sweep->best)->id,
                            0};
        if (lined_up_before(NULL, &best, &bodies[end]))
            break;
        if (tree->items.items[bodies[end].body].leaf)
            offer_bystander(sweep, bodies[end].body);
    }
    size_t kept = end;
    while (end-- > lineup->first)
        if (tree->items.items[bodies[end].body].leaf &&
            !gk_has_passed(sweep->world, sweep->missile, bodies[end].id))
            bodies[--kept] = bodies[end];
    lineup->first = kept;
}

/* A crowd on one spot is sorted once. Searching it for each hit would cost its square. */
static void sweep_bystanders(missile_sweep *sweep) {
    gk_tree *tree = &sweep->world->trees[0];
    gk_lineup *lineup = &tree->lineup;
    (void)gk_tree_of_bodies(sweep->world, false);
    uint32_t searches =
        sweep->missile->has_swept && repeats_search(sweep, lineup) ? lineup->searches : 0;
    if (searches == SEARCHES_BEFORE_LINING_UP) {
        lineup->bodies.count = lineup->first = 0;
        line_up_node(sweep, tree, tree->nodes.items);
        GK_SORT(sweep->world, lineup->bodies.items, lineup->bodies.count, lined_up_before, NULL);
    }
    lineup->searches = searches + 1;
    if (searches < SEARCHES_BEFORE_LINING_UP)
        sweep_tree_node(sweep, tree, tree->nodes.items);
    else
        sweep_lineup(sweep, tree);
}

bool gk_missile_is_live(const gk_world *world, gk_index missile) {
    const gk_missile_record *record = gk_missile_at(world, missile);
    const gk_body_record *body = gk_body_at(world, record->body);
    return record->cargo.size && body->glide && gk_entity_at(world, body->entity)->clock.scale;
}

bool gk_spares(gk_world *world, gk_index missile, gk_index target) {
    const gk_missile_record *record = gk_missile_at(world, missile);
    const gk_body_record *body = gk_body_at(world, record->body);
    gk_victims who = gk_missile_named(world, record->name)->who;
    if (who != GK_HITS_ENEMIES && who != GK_HITS_ALLIES)
        return false;
    gk_relation relation = gk_entity_at(world, target)->id == body->owner
                               ? GK_ALLY
                               : gk_relation_now(world, body->entity, target);
    return relation == (who == GK_HITS_ENEMIES ? GK_ALLY : GK_ENEMY);
}

gk_index gk_quarry_of(gk_world *world, gk_index missile) {
    const gk_missile_record *record = gk_missile_at(world, missile);
    gk_index target = record->target ? gk_roster_living(world, record->target) : 0;
    if (!gk_body_of(world, target)->findable)
        return 0;
    if (gk_spares(world, missile, target))
        return gk_missile_named(world, record->name)->homing ||
                       record->target == gk_body_at(world, record->body)->owner
                   ? target
                   : 0;
    return may_hit(world, record, target) ? target : 0;
}

static void offer_quarry(missile_sweep *sweep, gk_index missile) {
    gk_index quarry = gk_entity_at(sweep->world, gk_quarry_of(sweep->world, missile))->body;
    if (quarry)
        offer_contact(sweep, quarry,
                      gk_lesser(part_to_meet(sweep, quarry),
                                sweep->rule->homing ? part_to_catch(sweep, quarry) : NO_CONTACT));
}

gk_contact gk_first_contact(gk_world *world, gk_index missile) {
    missile_sweep sweep;
    start_sweep(world, missile, &sweep);
    offer_quarry(&sweep, missile);
    if (sweep.rule->who != GK_HITS_TARGET)
        sweep_bystanders(&sweep);
    gk_contact contact = {sweep.best, point_on_sweep(&sweep, sweep.part),
                          sweep.first + (sweep.last - sweep.first) * gk_lesser(sweep.part, 1)};
    return contact;
}

static bool missile_meets(gk_world *world, gk_index missile, gk_index body) {
    missile_sweep sweep;
    if (!gk_missile_is_live(world, missile))
        return false;
    start_sweep(world, missile, &sweep);
    if (gk_quarry_of(world, missile) == gk_body_at(world, body)->entity)
        offer_contact(&sweep, body, part_to_meet(&sweep, body));
    else
        offer_bystander(&sweep, body);
    return sweep.best != 0;
}

const gk_sieve *gk_sieve_for_missiles(gk_world *world) {
    const gk_totals *totals = &world->store.totals;
    if (totals->missiles < FEWEST_MISSILES_TO_SIFT)
        return NULL;
    const gk_tree *tree = gk_tree_of_bodies(world, false);
    if (tree->nodes.items[0].size / BODIES_SIFTED_PER_MISSILE > totals->missiles)
        return NULL;
    double sum = 0, count = 0;
    gk_index end = world->store.pools[GK_MISSILES].count;
    for (gk_index missile = 1; missile < end; missile += 1 + end / 64) {
        const gk_missile_record *record = gk_missile_at(world, missile);
        sum += record->speed / GK_MOTION_STEPS_PER_SECOND +
               2 * gk_body_at(world, record->body)->radius;
        count += record->body != 0;
    }
    gk_sieve *sieve = GK_SCRATCH(world, gk_sieve, 1);
    return gk_make_sieve(world, tree, sum / gk_greater(count, 1), sieve) ? sieve : NULL;
}

/* Around the last step's flight on the world's clock. It has room for its rough arithmetic. */
GK_INLINE gk_box box_of_last_step(const gk_world *world, const gk_body_record *body) {
    const gk_timer_record *timer = gk_timer_at(world, body->glide);
    const gk_ticks ticks = GK_MOTION_STEP;
    double per_tick = 1 / (double)timer->span, step = (double)ticks * per_tick;
    double middle = 1 - (double)(timer->deadline - world->store.totals.now) * per_tick - step / 2;
    gk_point way = gk_way_between(body->from, body->to);
    double half = step / 2 + 1e-12;
    return gk_box_around(gk_point_of(body->from.x + way.x * middle, body->from.y + way.y * middle,
                                     body->from.z + way.z * middle),
                         gk_point_of(fabs(way.x) * half + body->radius,
                                     fabs(way.y) * half + body->radius,
                                     fabs(way.z) * half + body->radius));
}

/* Each of its cells is empty, or has one body that it has not met. */
GK_INLINE bool sieve_clears(gk_world *world, gk_index missile, const gk_sieve *sieve) {
    const gk_tree_item *items = world->trees[0].items.items;
    gk_box box = box_of_last_step(world, gk_body_at(world, gk_missile_at(world, missile)->body));
    gk_cell_range range = gk_cells_under(sieve, &box);
    if (gk_cells_in_range(&range) > MOST_CELLS_TO_SIFT)
        return false;
    for (uint32_t column = range.first[0]; column <= range.last[0]; column++) {
        for (uint32_t row = range.first[1]; row <= range.last[1]; row++) {
            gk_index body = *gk_sieve_cell(sieve, column, row);
            if (body && (body == GK_MANY_IN_CELL || (gk_boxes_meet(&items[body].box, &box) &&
                                                     missile_meets(world, missile, body))))
                return false;
        }
    }
    return true;
}

bool gk_has_contact(gk_world *world, gk_index missile, const gk_sieve *sieve) {
    const gk_missile_record *record = gk_missile_at(world, missile);
    if (!sieve || record->has_swept ||
        gk_entity_at(world, gk_entity_of_missile(world, missile))->clock.scale != GK_SCALE_ONE ||
        !sieve_clears(world, missile, sieve))
        return gk_first_contact(world, missile).entity != 0;
    if (!record->target)
        return false;
    missile_sweep sweep;
    start_sweep(world, missile, &sweep);
    offer_quarry(&sweep, missile);
    return sweep.best != 0;
}

static void gather_missiles(gk_world *world, const gk_tree *tree, const gk_tree_node *node,
                            const gk_box *box, gk_index body) {
    if (!gk_boxes_meet(&node->box, box))
        return;
    for (int side = 0; side < 2 && node->children[side]; side++)
        gather_missiles(world, tree, &tree->nodes.items[node->children[side]], box, body);
    for (gk_index at = node->first; at; at = tree->items.items[at].next) {
        gk_found found = {0, 0, gk_body_at(world, at)->missile};
        if (gk_boxes_meet(&tree->items.items[at].box, box) &&
            missile_meets(world, found.entity, body))
            *GK_PUSH(&world->context, world->found) = found;
    }
}

gk_indexes gk_missiles_meeting(gk_world *world, gk_index body) {
    const gk_tree *tree = gk_tree_of_bodies(world, true);
    const gk_body_record *record = gk_body_at(world, body);
    gk_box box = gk_box_of_ball(gk_position_of(world, body), record->radius);
    gk_box start =
        gk_box_of_ball(gk_position_at(world, body, step_before_now(world)), record->radius);
    gk_widen_box(&box, &start);
    world->found.count = 0;
    gather_missiles(world, tree, tree->nodes.items, &box, body);
    gk_indexes found = {GK_SCRATCH(world, gk_index, world->found.count), world->found.count};
    for (size_t i = 0; i < found.count; i++)
        found.items[i] = world->found.items[i].entity;
    return found;
}
