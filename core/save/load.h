/* Bringing a decoded image to life: as a world's whole state, or as one more entity. */
#ifndef GK_SAVE_LOAD_H
#define GK_SAVE_LOAD_H

#include "save/build.h"
#include "save/decode.h"
#include "save/envelope.h"

typedef struct gk_load {
    gk_world *world;
    gk_load_options options;
    gk_image image;
    gk_decoder decoder;
    gk_builder builder;
    gk_store fresh; /* once it has taken over, the old state */
    gk_load_report report;
    gk_entity *imported;
    const gk_point *position, *offset; /* as in gk_import_options */
    gk_numbering ids, serials;         /* of a group */
    bool keeps_values; /* as a packet does: they stand, whatever their hooks say now */
    /* For an image of only some entities, which is built in place: clears what it replaces. */
    void (*make_way)(struct gk_load *load);
} gk_load;

/* `options` may be NULL. The struct must then stay where it is. */
void gk_load_init(gk_load *load, gk_world *world, const gk_load_options *options);
void gk_load_free(gk_load *load);

/* These raise. The second refuses an image that lacks something, unless that may be dropped. */
void gk_load_decode(gk_load *load, gk_bytes bytes, gk_envelope kind);
void gk_load_check_missing(gk_load *load);
void gk_take_totals(gk_totals *totals, const gk_image *image);
/* Makes the empty store that gk_load_replace builds in. */
void gk_load_prepare_store(gk_load *load);

/* These are all or nothing, and leave the caller to dispatch. */
gk_status gk_load_replace(gk_load *load);
/* `build` is gk_build_record or gk_build_group. */
gk_status gk_load_add(gk_load *load, void (*build)(gk_world *, void *), gk_entity *entity);
void gk_build_record(gk_world *world, void *context);

/* The steps that follow gk_build. The last is for an import, once it is no longer loading. */
void gk_fit_built(gk_load *load);
void gk_settle_built(gk_load *load);
void gk_announce_arrivals(gk_load *load);

/* What a rollback shares with them. */

/* Tells the host that whatever it keeps for casts is out of date. */
void gk_announce_new_state(gk_world *world);
/* Has each of an entity's bound fields set. If `as_remembered`, the values are those last set, and
 * no memory is needed beyond room in world->host_writes. */
void gk_owe_every_field(gk_world *world, gk_index entity, bool as_remembered);
/* Adds to a report, in memory that lasts until the next load or rollback. These raise. */
void gk_start_report(gk_world *world, gk_load_report *report);
void gk_report_warning(gk_world *world, gk_load_report *report, const char *text);
void gk_report_lost_casts(gk_world *world, gk_load_report *report);
void gk_report_these_lost(gk_world *world, gk_load_report *report, gk_casts lost);

#endif
