/* The whole state at once: saves, one entity's record, snapshots and the hash.
 *
 * These are for the host, between calls: not for hooks, handlers or the inside of a batch.
 */
#ifndef GASKET_SAVE_H
#define GASKET_SAVE_H

#include "ability.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Bytes from a world last until it next saves, exports or makes a packet. */
typedef struct gk_bytes {
    const void *data;
    size_t size;
} gk_bytes;

/* How saved bytes are read. Start from zero. */
typedef struct gk_load_options {
    /* Leave out, with a warning, what the rules no longer define. Otherwise it is an error. */
    bool drop_missing;
    /* Optional: called for each new entity before any hook of the rules, so that the host can find
     * its own object for it. It may only read. If it fails, so does the load. */
    gk_status (*on_entity)(gk_world *world, void *context, gk_entity entity);
    void *context;
} gk_load_options;

/* An imported entity's ids, in its old world and in this one. */
typedef struct gk_arrival {
    uint64_t former_id, id;
} gk_arrival;

typedef struct gk_arrivals {
    const gk_arrival *items;
    size_t count;
} gk_arrivals;

/* What a load or a rollback could not bring back, and whom an import brought. */
typedef struct gk_load_report {
    gk_strings warnings;
    gk_casts lost;        /* not replayable: they end as GK_END_LOST when the next update begins */
    gk_arrivals arrivals; /* oldest first; an import writes them before it calls on_entity */
} gk_load_report;

/* Writes the whole state in a form that any later release can read, on any machine. */
GK_API gk_status gk_save(gk_world *world, gk_bytes *bytes);
/* Replaces the state with a saved one, all or nothing, and runs no handler. Every older handle
 * goes stale. Bytes that are not a sound save give GK_ERROR_DATA, and definitions that are gone
 * GK_ERROR_UNKNOWN_NAME. `options` may be NULL. */
GK_API gk_status gk_restore(gk_world *world, gk_bytes bytes, const gk_load_options *options,
                            gk_load_report *report);
/* A hash of the state, equal wherever that is equal. It costs what has changed since the last. */
GK_API gk_status gk_hash(gk_world *world, uint64_t *hash);

/* Start from zero. */
typedef struct gk_export_options {
    bool permanent_only; /* leave out what gk_clear_temporary would drop */
} gk_export_options;

/* Start from zero. */
typedef struct gk_import_options {
    gk_load_options load;
    double elapsed; /* seconds to run its timers for, as gk_advance would; 0 for a group */
    /* One or neither: where the first entity arrives, with the rest around it as they were; or what
     * is added to every position. Glides, flights and casts' points move too. */
    const gk_point *position, *offset;
} gk_import_options;

/* Writes one entity, without its casts or what casts and auras hold on it. `options` may be NULL.
 */
GK_API gk_status gk_export(gk_world *world, gk_entity entity, const gk_export_options *options,
                           gk_bytes *bytes);
/* Lists an entity, and then its summons and missiles and theirs, oldest first. */
GK_API gk_status gk_list_group(gk_world *world, gk_entity entity, gk_entities *entities);
/* Writes some entities whole, with their casts and all the links among them. To the copy, any other
 * entity counts as destroyed. */
GK_API gk_status gk_export_group(gk_world *world, gk_entities group, gk_bytes *bytes);
/* These take out what gk_export and gk_export_group have written. They are as gk_destroy, but run
 * no `on_end` or `on_remove` of what went along. The second passes over those that are gone. */
GK_API gk_status gk_withdraw(gk_world *world, gk_entity entity);
GK_API gk_status gk_withdraw_group(gk_world *world, gk_entities group);
/* Adds an exported entity or group under new ids, all or nothing. `entity` gets the first of a
 * group's list. Listeners hear GK_ON_SPAWNED for each, and then of what follows from the arrival.
 * If the elapsed time cannot be run to its end, the entity stays, with a warning in the report.
 * `options` may be NULL. */
GK_API gk_status gk_import(gk_world *world, gk_bytes bytes, const gk_import_options *options,
                           gk_entity *entity, gk_load_report *report);

/* A copy of one world's state, in memory. */
typedef struct gk_snapshot gk_snapshot;

/* Copies the state into `*snapshot`, which is NULL for a new one. An earlier snapshot of this
 * world is overwritten, and its memory used again. */
GK_API gk_status gk_snapshot_take(gk_world *world, gk_snapshot **snapshot);
/* Puts the state back, and runs no handler. Handles that were live at the snapshot work again.
 * Once the rules have changed, it is fitted to them as by gk_restore. A snapshot can be used many
 * times. */
GK_API gk_status gk_rollback(gk_world *world, const gk_snapshot *snapshot, gk_load_report *report);
/* The same, with `drop_missing` for what the current rules lack. */
GK_API gk_status gk_rollback_with(gk_world *world, const gk_snapshot *snapshot,
                                  const gk_load_options *options, gk_load_report *report);
/* The bytes of state in a snapshot. */
GK_API size_t gk_snapshot_size(const gk_snapshot *snapshot);
/* Frees a snapshot, before or after its world. NULL is fine. */
GK_API void gk_snapshot_destroy(gk_snapshot *snapshot);

#ifdef __cplusplus
}
#endif
#endif
