/* What goes round a save, an entity record or a packet: its kind, version, size and checksum. */
#ifndef GK_SAVE_ENVELOPE_H
#define GK_SAVE_ENVELOPE_H

#include "save/bytes.h"

#define GK_FORMAT_VERSION 2

typedef enum gk_envelope {
    GK_ENVELOPE_SAVE = 'W',
    GK_ENVELOPE_RECORD = 'E',
    GK_ENVELOPE_GROUP = 'G',
    GK_ENVELOPE_PACKET = 'D'
} gk_envelope;

/* Empties the buffer and writes the head. */
void gk_begin_envelope(const gk_writer *out, gk_envelope kind);
gk_bytes gk_seal_envelope(const gk_writer *out);
/* A reader for the contents. Raises, with the cause, unless they are whole and of this kind. */
gk_byte_reader gk_open_envelope(gk_context *context, gk_bytes bytes, gk_envelope kind);
/* Whether bytes say that they are of a kind. Nothing else is checked. */
bool gk_is_marked_as(gk_bytes bytes, gk_envelope kind);
unsigned gk_envelope_version(gk_bytes opened);

#endif
