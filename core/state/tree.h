/* A k-d tree of boxes, which finds the bodies near a place at any scale and density. It is outside
 * the state, so nothing about its shape may decide a result. body_index.h keeps it up to date. */
#ifndef GK_STATE_TREE_H
#define GK_STATE_TREE_H

#include "base/geometry.h"
#include "base/memory.h"
#include "state/records.h"

#define GK_MIXED_TEAMS UINT32_MAX

/* Node 0 is the root, so 0 is no child. */
typedef struct gk_tree_node {
    gk_box box; /* holds all that is below it, and may be larger */
    uint32_t children[2];
    gk_index first; /* of a leaf's items */
    gk_name team;   /* of all that is below it, or GK_MIXED_TEAMS */
    uint32_t parent, size, axis;
    double split;
} gk_tree_node;

/* One for each slot of the bodies' pool. */
typedef struct gk_tree_item {
    gk_box box;
    gk_index next, previous; /* in its leaf */
    gk_name team;
    uint32_t leaf; /* 1 + its node, or 0 */
    gk_index next_changed;
    bool changed;
} gk_tree_item;

typedef struct gk_lined_up {
    double part, square; /* as values/contact.c orders contacts; a part below 0 while it glides */
    uint64_t id;
    gk_index body;
} gk_lined_up;

/* The bodies on the stretch that a piercing missile searches again after each hit on one spot. */
typedef struct gk_lineup {
    GK_VECTOR(gk_lined_up) bodies;
    size_t first;      /* those before it have been hit */
    uint32_t searches; /* of this stretch in a row; 0 once a body has come or moved */
    uint64_t missile;  /* its id */
    size_t passed;
    gk_ticks now;
    gk_point from, to;
    double radius;
} gk_lineup;

typedef struct gk_tree {
    GK_VECTOR(gk_tree_item) items; /* none if it has to be made again */
    GK_VECTOR(gk_tree_node) nodes;
    GK_VECTOR(gk_index) members; /* of the part that is being built */
    uint32_t free_node;
    size_t departures; /* from leaves, since it was last built whole */
    gk_index changed;
    gk_ticks period; /* that the boxes of gliding bodies cover; see body_index.c */
    gk_lineup lineup;
} gk_tree;

/* It needs no memory. */
static inline void gk_note_tree_item(gk_tree *tree, gk_index item) {
    if (item >= tree->items.count) {
        tree->items.count = 0;
    } else if (!tree->items.items[item].changed) {
        tree->items.items[item].changed = true;
        tree->items.items[item].next_changed = tree->changed;
        tree->changed = item;
    }
}

/* These may raise, and then leave a tree that has to be made again. */

/* Builds it from `members`, whose items have their box and team. */
void gk_tree_build(gk_context *context, gk_tree *tree);
/* Adds an item, or follows a change of its box or team. */
void gk_tree_place(gk_context *context, gk_tree *tree, gk_index item);
void gk_tree_remove(gk_tree *tree, gk_index item);
/* Boxes only grow, so after enough has moved it is built anew. */
void gk_tree_tighten(gk_context *context, gk_tree *tree);
void gk_tree_free(gk_context *context, gk_tree *tree);

#endif
