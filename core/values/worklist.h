/* The nodes that one settling may have to compute, and the order that it takes them in. */
#ifndef GK_VALUES_WORKLIST_H
#define GK_VALUES_WORKLIST_H

#include "state/world.h"

/* Its entry in world->work, or NULL. Addresses hold once the list has been gathered. */
gk_work *gk_work_of(gk_world *world, gk_node node);
/* Adds a node that has no entry. */
gk_work *gk_work_add(gk_world *world, gk_node node);

/* By entity id and attribute name, so that the order never depends on slots or history. */
bool gk_node_before(const gk_world *world, gk_node a, gk_node b);
/* A heap of the nodes that wait for nothing, in that order. Popping an empty one gives 0. */
void gk_ready_push(gk_world *world, gk_node node);
gk_node gk_ready_pop(gk_world *world);

/* The attribute and the entity that a node belongs to. */
gk_name gk_node_attribute(const gk_world *world, gk_node node);
gk_index gk_node_entity(const gk_world *world, gk_node node);

#endif
