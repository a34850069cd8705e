#include "state/tree.h"

/* A leaf is built with at most this many items, and is split at twice as many. */
enum {
    GK_LEAF_SIZE = 8
};

/* Twice the centre, which orders the same. */
static double middle_of_item(const gk_tree *tree, gk_index item, uint32_t axis) {
    const gk_box *box = &tree->items.items[item].box;
    return box->low[axis] + box->high[axis];
}

static bool node_covers(const gk_tree_node *node, const gk_tree_item *item) {
    return gk_box_holds(&node->box, &item->box) &&
           (node->team == item->team || node->team == GK_MIXED_TEAMS);
}

static void cover_in_node(gk_tree_node *node, const gk_box *box, gk_name team) {
    if (node->size == 0) {
        node->box = *box;
        node->team = team;
    }
    gk_widen_box(&node->box, box);
    node->team = node->team == team ? team : GK_MIXED_TEAMS;
}

static void link_into_leaf(gk_tree *tree, uint32_t leaf, gk_index item) {
    gk_tree_item *items = tree->items.items;
    gk_tree_node *node = &tree->nodes.items[leaf];
    items[item].leaf = leaf + 1;
    items[item].previous = 0;
    items[item].next = node->first;
    items[node->first].previous = item;
    node->first = item;
}

static uint32_t new_tree_node(gk_context *context, gk_tree *tree) {
    uint32_t node = tree->free_node;
    if (!node) {
        (void)GK_PUSH(context, tree->nodes);
        return (uint32_t)tree->nodes.count - 1;
    }
    tree->free_node = tree->nodes.items[node].parent;
    return node;
}

static uint32_t widest_axis_of(const gk_tree *tree, const gk_index *members, size_t count) {
    uint32_t widest = 0;
    double most = 0;
    /* A sample is enough, since a poor choice costs only time. */
    for (uint32_t axis = 0; axis < 3; axis++) {
        double low = middle_of_item(tree, members[0], axis), high = low;
        for (size_t i = 1; i < count; i += 1 + count / 32) {
            low = gk_lesser(low, middle_of_item(tree, members[i], axis));
            high = gk_greater(high, middle_of_item(tree, members[i], axis));
        }
        widest = high - low > most ? axis : widest;
        most = gk_greater(most, high - low);
    }
    return widest;
}

/* Quickselect: leaves the lower half of the members before the upper. */
static void halve_members(const gk_tree *tree, gk_index *members, size_t count, uint32_t axis) {
    ptrdiff_t low = 0, high = (ptrdiff_t)count - 1, half = (ptrdiff_t)count / 2;
    for (uint64_t draw = count; low < high;) {
        draw = draw * UINT64_C(6364136223846793005) + 1;
        ptrdiff_t left = low, right = high;
        double pivot = middle_of_item(
            tree, members[low + (ptrdiff_t)((draw >> 33) % (uint64_t)(high - low + 1))], axis);
        while (left <= right) {
            while (middle_of_item(tree, members[left], axis) < pivot)
                left++;
            while (middle_of_item(tree, members[right], axis) > pivot)
                right--;
            if (left > right)
                break;
            gk_index moved = members[left];
            members[left++] = members[right];
            members[right--] = moved;
        }
        low = left <= half ? left : low;
        high = right >= half ? right : high;
        if (right < half && half < left)
            break;
    }
}

static void build_tree_node(gk_context *context, gk_tree *tree, uint32_t at, uint32_t parent,
                            gk_index *members, size_t count) {
    gk_tree_node *node = &tree->nodes.items[at];
    GK_ZERO(*node);
    node->parent = parent;
    if (count <= GK_LEAF_SIZE) {
        for (; node->size < count; node->size++) {
            const gk_tree_item *item = &tree->items.items[members[node->size]];
            cover_in_node(node, &item->box, item->team);
            link_into_leaf(tree, at, members[node->size]);
        }
        return;
    }
    node->axis = widest_axis_of(tree, members, count);
    halve_members(tree, members, count, node->axis);
    node->split = middle_of_item(tree, members[count / 2], node->axis);
    for (size_t side = 0; side < 2; side++) {
        uint32_t child = new_tree_node(context, tree);
        build_tree_node(context, tree, child, at, members + side * (count / 2), (count + side) / 2);
        const gk_tree_node *built = &tree->nodes.items[child];
        node = &tree->nodes.items[at];
        cover_in_node(node, &built->box, built->team);
        node->children[side] = child;
        node->size += built->size;
    }
}

void gk_tree_build(gk_context *context, gk_tree *tree) {
    GK_RESERVE(context, tree->nodes, 1);
    tree->nodes.count = 1;
    tree->free_node = tree->lineup.searches = 0;
    tree->departures = 0;
    build_tree_node(context, tree, 0, 0, tree->members.items, tree->members.count);
}

/* Lists the items below a node, and frees the nodes below it. */
static void take_node_apart(gk_context *context, gk_tree *tree, uint32_t at) {
    const gk_tree_node *node = &tree->nodes.items[at];
    for (gk_index item = node->first; item; item = tree->items.items[item].next)
        *GK_PUSH(context, tree->members) = item;
    for (int side = 0; side < 2 && node->children[side]; side++) {
        take_node_apart(context, tree, node->children[side]);
        tree->nodes.items[node->children[side]].parent = tree->free_node;
        tree->free_node = node->children[side];
    }
}

static void rebuild_tree_node(gk_context *context, gk_tree *tree, uint32_t at) {
    tree->members.count = 0;
    take_node_apart(context, tree, at);
    if (at == 0)
        gk_tree_build(context, tree);
    else
        build_tree_node(context, tree, at, tree->nodes.items[at].parent, tree->members.items,
                        tree->members.count);
}

void gk_tree_remove(gk_tree *tree, gk_index item) {
    gk_tree_item *items = tree->items.items, *gone = &items[item];
    gk_tree_node *nodes = tree->nodes.items;
    if (!gone->leaf)
        return;
    *(gone->previous ? &items[gone->previous].next : &nodes[gone->leaf - 1].first) = gone->next;
    items[gone->next].previous = gone->previous;
    for (uint32_t at = gone->leaf - 1; at; at = nodes[at].parent)
        nodes[at].size--;
    nodes[0].size--;
    gone->leaf = 0;
    tree->departures++;
}

static uint32_t leaf_for_item(const gk_tree *tree, gk_index item) {
    const gk_tree_node *nodes = tree->nodes.items;
    uint32_t at = 0;
    while (nodes[at].children[0]) {
        const uint32_t *children = nodes[at].children;
        double middle = middle_of_item(tree, item, nodes[at].axis);
        /* A crowd on one spot is shared out evenly. */
        at = children[middle == nodes[at].split ? nodes[children[1]].size < nodes[children[0]].size
                                                : middle > nodes[at].split];
    }
    return at;
}

static bool node_is_lopsided(const gk_tree_node *nodes, const gk_tree_node *node) {
    if (!node->children[0])
        return node->size > 2 * GK_LEAF_SIZE;
    uint32_t most = node->size - node->size / 4 + GK_LEAF_SIZE;
    return nodes[node->children[0]].size > most || nodes[node->children[1]].size > most;
}

void gk_tree_place(gk_context *context, gk_tree *tree, gk_index item) {
    const gk_tree_item *placed = &tree->items.items[item];
    gk_tree_node *nodes = tree->nodes.items;
    tree->lineup.searches = 0;
    if (placed->leaf && node_covers(&nodes[placed->leaf - 1], placed))
        return;
    uint32_t leaf = leaf_for_item(tree, item), lopsided = UINT32_MAX;
    if (placed->leaf == leaf + 1) {
        for (uint32_t at = leaf; !node_covers(&nodes[at], placed); at = nodes[at].parent)
            cover_in_node(&nodes[at], &placed->box, placed->team);
        return;
    }
    gk_tree_remove(tree, item);
    link_into_leaf(tree, leaf, item);
    for (uint32_t at = leaf;; at = nodes[at].parent) {
        cover_in_node(&nodes[at], &placed->box, placed->team);
        nodes[at].size++;
        lopsided = node_is_lopsided(nodes, &nodes[at]) ? at : lopsided;
        if (at == 0)
            break;
    }
    if (lopsided != UINT32_MAX)
        rebuild_tree_node(context, tree, lopsided);
}

void gk_tree_tighten(gk_context *context, gk_tree *tree) {
    if (tree->departures > 4 * (size_t)tree->nodes.items[0].size + 64)
        rebuild_tree_node(context, tree, 0);
}

void gk_tree_free(gk_context *context, gk_tree *tree) {
    GK_VECTOR_FREE(context, tree->items);
    GK_VECTOR_FREE(context, tree->nodes);
    GK_VECTOR_FREE(context, tree->members);
    GK_VECTOR_FREE(context, tree->lineup.bodies);
}
