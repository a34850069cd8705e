#include "values/select.h"

#include "state/body.h"
#include "state/body_index.h"
#include "state/hook.h"
#include "state/relations.h"
#include "state/tape.h"
#include "values/tag.h"

/* So few are kept in order as they are found. */
enum {
    GK_FEW_FOUND = 32
};

typedef struct tree_walk {
    gk_world *world;
    const gk_search *search;
    const gk_tree *tree;
    gk_name team;   /* of `of` */
    gk_index own;   /* the body of `of`, if that is not to be found by its team */
    bool sorts_kin; /* its team is not its own ally, so its kin stand otherwise than the rest */
    /* The last teams that were found to be wanted, and not to be */
    gk_name wanted, unwanted;
    size_t limit;    /* SIZE_MAX for none */
    double furthest; /* the square of a distance past which nothing can make the limit */
} tree_walk;

static bool found_before(const void *unused, const void *left, const void *right) {
    const gk_found *a = (const gk_found *)left, *b = (const gk_found *)right;
    (void)unused;
    return a->square != b->square ? a->square < b->square : a->id < b->id;
}

static void keep_the_nearest(tree_walk *walk) {
    gk_world *world = walk->world;
    if (world->found.count > GK_FEW_FOUND)
        GK_SORT(world, world->found.items, world->found.count, found_before, NULL);
    if (world->found.count < walk->limit)
        return;
    world->found.count = walk->limit;
    walk->furthest = world->found.items[walk->limit - 1].square;
}

static void add_found(tree_walk *walk, gk_index entity, double square) {
    gk_world *world = walk->world;
    gk_found found = {square, gk_entity_at(world, entity)->id, entity};
    gk_found *at = GK_PUSH(&world->context, world->found);
    size_t count = world->found.count;
    for (; count <= GK_FEW_FOUND && at > world->found.items && found_before(NULL, &found, at - 1);
         at--)
        *at = at[-1];
    *at = found;
    if ((count <= GK_FEW_FOUND ? count : count / 2) >= walk->limit)
        keep_the_nearest(walk);
}

static bool learn_team(tree_walk *walk, gk_name team) {
    bool wanted = walk->search->who == GK_ANYONE ||
                  (walk->search->who == GK_ALLY && walk->sorts_kin && team == walk->team) ||
                  gk_relation_of_teams(walk->world, walk->team, team) == walk->search->who;
    *(wanted ? &walk->wanted : &walk->unwanted) = team;
    return wanted;
}

GK_INLINE bool team_is_wanted(tree_walk *walk, gk_name team) {
    return team == GK_MIXED_TEAMS || team == walk->wanted ||
           (team != walk->unwanted && learn_team(walk, team));
}

static void consider_body(tree_walk *walk, gk_index body) {
    const gk_search *search = walk->search;
    const gk_body_record *record = gk_body_at(walk->world, body);
    gk_point way = gk_way_between(search->region.origin, gk_position_of(walk->world, body));
    double square = gk_dot(way, way);
    if (square > walk->furthest || (record->intangible && !search->intangible) ||
        !gk_touches_region(&search->region, way, record->radius))
        return;
    if (walk->sorts_kin && record->team == walk->team &&
        gk_are_kin(walk->world, search->of, record->entity) != (search->who == GK_ALLY))
        return;
    for (size_t i = 0; i < search->except.count; i++)
        if (search->except.items[i] == record->entity)
            return;
    if (!search->where || gk_entity_passes(walk->world, record->entity, search->where))
        add_found(walk, record->entity, search->by_id ? 0 : square);
}

GK_INLINE bool is_worth_a_visit(tree_walk *walk, const gk_tree_node *node) {
    const gk_placed_region *region = &walk->search->region;
    return gk_boxes_meet(&node->box, &region->box) && team_is_wanted(walk, node->team) &&
           (walk->limit == SIZE_MAX ||
            gk_square_to_box(region->origin, &node->box) <= walk->furthest);
}

static void walk_tree_node(tree_walk *walk, const gk_tree_node *node) {
    const gk_placed_region *region = &walk->search->region;
    const gk_tree_node *nodes = walk->tree->nodes.items;
    const double origin[] = {region->origin.x, region->origin.y, region->origin.z};
    while (node->children[0]) {
        /* The nearer side first, which may rule out the other. A split is twice its place. */
        bool upper = 2 * origin[node->axis] > node->split;
        const gk_tree_node *nearer = &nodes[node->children[upper]];
        node = &nodes[node->children[!upper]];
        if (!gk_boxes_meet(&node->box, &region->box))
            node = nearer;
        else if (is_worth_a_visit(walk, nearer))
            walk_tree_node(walk, nearer);
        if (!is_worth_a_visit(walk, node))
            return;
    }
    const gk_tree_item *items = walk->tree->items.items;
    for (gk_index body = node->first; body; body = items[body].next)
        if (items[body].team != walk->unwanted && gk_boxes_meet(&items[body].box, &region->box) &&
            body != walk->own && team_is_wanted(walk, items[body].team))
            consider_body(walk, body);
}

static bool is_out_of_sight(gk_world *world, const gk_search *search, gk_index entity) {
    gk_point ends[] = {search->region.origin,
                       gk_position_of(world, gk_entity_at(world, entity)->body)};
    gk_call call;
    gk_call_init(&call, GK_CALL_SIGHT, gk_entity_handle(world, search->around));
    call.target = gk_entity_handle(world, entity);
    call.points = ends;
    if (!gk_run_hook(world, gk_hook_of_host(world, &world->options.blocked), &call, "the host",
                     "blocked"))
        gk_reraise(&world->context);
    return gk_is_true(call.result);
}

/* The host is asked about no more of them than the limit needs. */
static void keep_those_in_sight(gk_world *world, const gk_search *search, gk_indexes *found) {
    size_t kept = 0;
    for (size_t i = 0; i < found->count && (!search->limit || kept < search->limit); i++)
        if (found->items[i] == search->around || !is_out_of_sight(world, search, found->items[i]))
            found->items[kept++] = found->items[i];
    found->count = kept;
}

static void track_search(gk_world *world, const gk_search *search) {
    world->read_clock |= world->mode.exact_glides && world->store.totals.gliding;
    gk_track_box(world, &search->region.box);
    if (search->who == GK_ANYONE)
        return;
    gk_track(world, search->of, GK_SIGNAL_PART, GK_PART_TEAM);
    gk_track(world, 0, GK_SIGNAL_PART, GK_PART_TEAM);
}

gk_indexes gk_find_entities(gk_world *world, const gk_search *search) {
    const gk_tree *tree = gk_tree_of_bodies(world, search->missiles);
    const gk_body_record *own = gk_body_of(world, search->of);
    bool asks_host = search->sight && world->options.blocked.fn;
    /* Whose tags a hook has read must not rest on the shape of the tree. */
    bool stops_early = search->limit && !asks_host && !(search->where && world->mode.tracking);
    gk_index own_body = search->who == GK_ANYONE ? 0 : gk_entity_at(world, search->of)->body;
    size_t limit = stops_early ? search->limit : SIZE_MAX;
    bool sorts_kin =
        search->who != GK_ANYONE && gk_relation_of_teams(world, own->team, own->team) != GK_ALLY;
    tree_walk walk = {world,     search,         tree,           own->team, own_body,
                      sorts_kin, GK_MIXED_TEAMS, GK_MIXED_TEAMS, limit,     GK_FOREVER};
    if (world->mode.tracking)
        track_search(world, search);
    world->found.count = 0;
    if (search->who == GK_ALLY && own->findable && own->is_missile == search->missiles)
        consider_body(&walk, own_body);
    walk_tree_node(&walk, tree->nodes.items);
    walk.limit = search->limit && !asks_host ? search->limit : SIZE_MAX;
    keep_the_nearest(&walk);
    gk_indexes found = {GK_SCRATCH(world, gk_index, world->found.count), world->found.count};
    for (size_t i = 0; i < found.count; i++)
        found.items[i] = world->found.items[i].entity;
    if (asks_host)
        keep_those_in_sight(world, search, &found);
    return found;
}
