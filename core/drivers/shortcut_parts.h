/* What the quick routes share. */
#ifndef GK_DRIVERS_SHORTCUT_PARTS_H
#define GK_DRIVERS_SHORTCUT_PARTS_H

#include "drivers/shortcut.h"
#include "state/handle.h"
#include "state/pool.h"
#include "state/timer.h"
#include "values/reading.h"

#define GK_HEARD(notice) (1U << (notice))

/* Whether a change may skip its operation, given the notices that it would post. */
GK_INLINE bool gk_way_is_clear(const gk_world *world, unsigned notices) {
    if (!world->options.shortcuts || world->listeners.heard & notices ||
        (world->open | world->hook.depth | world->batches) || world->changes.count)
        return false;
    return !world->delivering ||
           (!world->chain_cut && world->chain_changes < GK_MAX_CHAIN_CHANGES &&
            world->queue.items[world->delivering - 1].depth <= GK_MAX_CHAIN_DEPTH);
}

/* For a quick route that has succeeded. */
GK_INLINE bool gk_count_change(gk_world *world) {
    world->chain_changes += world->delivering != 0;
    return true;
}

/* A living entity with nothing that could step into a change. */
GK_INLINE bool gk_is_passive(const gk_entity_record *entity) {
    return !(entity->reactive | (uint32_t)entity->has_bound | (uint32_t)entity->ended);
}

/* A write to one attribute that has been worked out but not yet made. */
typedef struct gk_quick_write {
    gk_attribute_record *record;
    const gk_attribute_rule *rule;
    gk_cell base, value;
} gk_quick_write;

/* Starts a write with the base as it is. False if it lacks the attribute or anything follows it. */
GK_INLINE bool gk_open_write(gk_world *world, gk_index entity, gk_name name,
                             gk_quick_write *write) {
    write->record =
        GK_RAW(world, gk_attribute_record, GK_ATTRIBUTES, gk_attribute_of(world, entity, name));
    write->rule = (const gk_attribute_rule *)(const void *)world->program.symbols.items[name]
                      .rules[GK_ATTRIBUTE];
    write->base = write->record->base;
    return write->record->flags == GK_ATTRIBUTE_PLAIN && !write->rule->on_change.fn &&
           !gk_dependents(world, entity, GK_SIGNAL_VALUE, name) &&
           !gk_dependents(world, entity, GK_SIGNAL_BASE, name);
}

/* `amount` is a constant from the rules. */
GK_INLINE bool gk_add_to_write(gk_quick_write *write, gk_value amount) {
    if (write->record->type == GK_NUMBER) {
        write->base.number += gk_to_number(amount);
        return isfinite(write->base.number);
    }
    if (amount.type != GK_INTEGER || !gk_sum(gk_integer(write->base.integer), amount, &amount))
        return false;
    write->base.integer = amount.as.integer;
    return true;
}

/* The same as gk_close_write, with one modifier left out or one term added, either of them 0. */
bool gk_close_modified_write(gk_world *world, gk_quick_write *write, gk_index without,
                             const gk_term *with);

/* Works out the value, and clamps a pool's base. */
GK_INLINE bool gk_close_write(gk_world *world, gk_quick_write *write) {
    const gk_attribute_rule *rule = write->rule;
    if (write->record->modifiers || rule->type != GK_NUMBER ||
        (rule->min.attribute | rule->max.attribute))
        return gk_close_modified_write(world, write, 0, NULL);
    double value = write->base.number + 0.0;
    write->base.number = value;
    if (rule->max.value.type != GK_NIL && value > rule->max.value.as.number)
        value = rule->max.value.as.number;
    if (rule->min.value.type != GK_NIL && value < rule->min.value.as.number)
        value = rule->min.value.as.number;
    write->value.number = value;
    if (rule->pool)
        write->base.number = value;
    return true;
}

GK_INLINE void gk_make_write(const gk_quick_write *write) {
    write->record->base = write->base;
    write->record->value = write->value;
}

/* Adds one constant to one base, whole. */
GK_INLINE bool gk_quick_hit(gk_world *world, gk_index entity, gk_name attribute, gk_value amount) {
    gk_quick_write write;
    if (!gk_open_write(world, entity, attribute, &write) || !gk_add_to_write(&write, amount) ||
        !gk_close_write(world, &write))
        return false;
    gk_make_write(&write);
    return true;
}

/* A constant time above 0, or else 0. */
GK_INLINE gk_ticks gk_constant_ticks(const gk_amount *amount) {
    double seconds = gk_to_number(amount->constant);
    return seconds > 0 && (seconds <= GK_MAX_SECONDS || seconds == GK_FOREVER)
               ? gk_to_ticks(seconds)
               : 0;
}

GK_INLINE bool gk_has_room_for(const gk_world *world, gk_pool_id id, uint32_t count) {
    const gk_pool *pool = &world->store.pools[id];
    if (pool->capacity - pool->count >= count)
        return true;
    for (gk_index spare = pool->free; count && spare; count--)
        memcpy(&spare, pool->bytes + (size_t)spare * pool->record_size, sizeof spare);
    return count == 0;
}

GK_INLINE bool gk_has_room_for_timers(const gk_world *world, uint32_t count) {
    return gk_has_room_for(world, GK_TIMERS, count) &&
           world->store.pools[GK_HEAP].capacity >= world->store.pools[GK_TIMERS].count + count;
}

#endif
