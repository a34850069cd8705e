/* Making an image's records in a world, with the values that were saved. The caller then settles,
 * which works out everything that is derived. A handle that is given beforehand is of a slot that
 * has been set aside, or on a mirror, of an emptied entity or of an effect or cast that has ended.
 */
#ifndef GK_SAVE_BUILD_H
#define GK_SAVE_BUILD_H

#include "save/image.h"

typedef struct gk_builder {
    gk_world *world;
    gk_image *image;
    const char *what; /* for messages */
    gk_ticks origin;  /* the time that the entities' anchors were saved from */
    bool joins;       /* it is an import, into a world that has others */
    /* For a record: the one entity's id, and the serial that the image's own go on from. */
    uint64_t new_id, last_serial;
    /* For a packet. What is past the serial of the last one is predicted, and keeps no handle. */
    uint64_t server_serial;
    bool keeps_world_params;
} gk_builder;

/* Each is done for every entity before the next. */
typedef enum gk_load_stage {
    GK_LOAD_OWN,      /* what refers to no other entity */
    GK_LOAD_CONTENTS, /* every entity is there, with its attributes */
    GK_LOAD_LINKS,    /* so is every effect and cast */
    /* The rest fit the state to rules that may have changed since it was saved. */
    GK_LOAD_ENDINGS,
    GK_LOAD_BEFORE_VALUES,
    GK_LOAD_AFTER_VALUES /* values have been settled */
} gk_load_stage;

/* On a mirror: empties an entity for `saved` to be built in, or with NULL, for it to go. */
void gk_clear_parts(const gk_builder *builder, gk_index entity, gk_saved_entity *saved);
/* Makes the entities, and takes their parts as far as GK_LOAD_LINKS. */
void gk_build(const gk_builder *builder);
void gk_load_parts(const gk_builder *builder, gk_load_stage stage);
/* Lets go of what the casts and auras that were left out had been holding. */
void gk_release_orphans(const gk_builder *builder);
/* The same for a list of holds that have been built with no cast or aura. */
void gk_release_holds_of_nobody(gk_world *world, gk_index first);
/* The id at the top of its chain of owners, or 0. */
uint64_t gk_saved_credit(const gk_saved_entity *saved);

#endif
