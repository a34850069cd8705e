/* Writing state as the canonical stream: by name and in order of age, whatever the indexes, the
 * names' numbers and the order of definitions. It changes nothing. */
#ifndef GK_SAVE_ENCODE_H
#define GK_SAVE_ENCODE_H

#include "save/envelope.h"
#include "save/format.h"
#include "save/renumber.h"
#include "save/viewer.h"
#include "state/world.h"

typedef struct gk_encoder {
    gk_writer out;
    gk_world *world;
    gk_envelope kind;
    bool permanent_only;
    bool for_hash;           /* leaves out the notes in journals, and what time alone changes */
    uint64_t exported;       /* the id of a record's one entity, or of a group's first */
    const gk_viewer *reader; /* of a packet or the hash: those out of its view count as destroyed */
    const gk_viewer *viewer; /* the same, unless that sees everything */
    /* Not NULL when the values were decoded from a packet, and their tables are in this. */
    struct gk_decoded_tables *decoded;
    const gk_numbering *members; /* a group's ids, or NULL */
} gk_encoder;

gk_encoder gk_encoder_for(gk_world *world, gk_buffer *buffer, gk_envelope kind);

/* encode.c */

void gk_encode_world(const gk_encoder *encoder, bool with_random);
/* All of a save or of an entity's record, sealed. */
gk_bytes gk_encode_save(const gk_encoder *encoder);
gk_bytes gk_encode_record(const gk_encoder *encoder, gk_index entity);
gk_bytes gk_encode_group(const gk_encoder *encoder);
/* False for one that an export leaves behind. */
bool gk_is_written(const gk_encoder *encoder, uint64_t id);

/* Sections that are left out when they would be empty. */
void gk_encode_uint(const gk_encoder *encoder, gk_section tag, uint64_t number);
void gk_encode_params(const gk_encoder *encoder, gk_section tag, gk_params params);
void gk_encode_tags(const gk_encoder *encoder, gk_tags tags);
void gk_encode_text(const gk_encoder *encoder, gk_section tag, const char *text);
void gk_encode_test(const gk_encoder *encoder, gk_section tag, const gk_linked_query *test);

void gk_put_params(const gk_encoder *encoder, gk_params params);
static inline void gk_encode_name(const gk_encoder *encoder, gk_name name) {
    gk_put_text(&encoder->out, gk_text_of(encoder->world, name));
}

/* entity.c */

/* The contents of its section. It resets the world's scratch memory. */
void gk_encode_entity(const gk_encoder *base, gk_index entity);

#endif
