/* Reading saved bytes into an image. Nothing in them is trusted, and the world is not touched but
 * for its table of names. Every failure raises. */
#ifndef GK_SAVE_DECODE_H
#define GK_SAVE_DECODE_H

#include "save/bytes.h"
#include "save/format.h"
#include "save/image.h"
#include "save/renumber.h"

#define GK_LAST_SERIAL(part, item, section, number) uint64_t part;

typedef struct gk_decoder {
    gk_world *world;
    gk_image *image;
    gk_saved_entity *last_entity;
    struct {
        GK_ENTITY_PARTS(GK_LAST_SERIAL)
    } last_serials;  /* in each of that entity's lists */
    bool from_zero;  /* a packet's origin is time 0, and any other's is its own time */
    uint64_t packet; /* the first that had the entity as it is */
    /* For an import, entities in params are renumbered: its own id to this, and others to 0. */
    uint64_t new_id;
    gk_numbering *ids, *serials; /* for a group, and else NULL */
    uint32_t notices, notice;    /* each has labels of its own; `notice` is 0 outside one */
} gk_decoder;

/* What an import makes of an entity's id. */
static inline uint64_t gk_imported_id(const gk_decoder *decoder, uint64_t id) {
    return decoder->last_entity && id == decoder->last_entity->id ? decoder->new_id : 0;
}

/* decode.c */

/* Reads a section of a save, a record or a packet. False if it is not one that they share. */
bool gk_decode_section(gk_decoder *decoder, unsigned tag, gk_byte_reader *body);
/* Reads all of a save or a record. */
void gk_decode_all(gk_decoder *decoder, gk_byte_reader *in);

/* entity.c */

void gk_decode_entity(gk_decoder *decoder, gk_byte_reader *in);

/* decode_names.c */

#define GK_DECODED(decoder, type, count)                                                           \
    GK_TAKE(&(decoder)->world->context, &(decoder)->image->memory, type, count)

/* A key or an entity's name; NULL if it is empty. */
const char *gk_decode_text(gk_decoder *decoder, gk_byte_reader *in);
/* The next name as it was written, without moving on. 0 if the world has never seen it. */
gk_name gk_peek_name(gk_decoder *decoder, gk_byte_reader in);
/* A definition's current name. 0 if it is empty, and if it is gone, which is noted if `needed`. */
gk_name gk_decode_definition(gk_decoder *decoder, gk_byte_reader *in, gk_kind kind, bool needed);
/* The same for a name that state keeps even when its definition has gone. */
gk_name gk_decode_lasting_name(gk_decoder *decoder, gk_byte_reader *in, gk_kind kind, bool needed);
/* Notes something that has to be left out. `why` follows the name. */
void gk_note_missing(gk_decoder *decoder, gk_kind kind, const char *name, const char *why);
gk_name gk_decode_tag(gk_decoder *decoder, gk_byte_reader *in);
/* These read to the end. */
gk_tags gk_decode_tags(gk_decoder *decoder, gk_byte_reader *in);
gk_params gk_decode_params(gk_decoder *decoder, gk_byte_reader *in);
const gk_linked_query *gk_decode_test(gk_decoder *decoder, gk_byte_reader *in);
double gk_decode_number(gk_byte_reader *in);

#endif
