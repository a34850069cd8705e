#include "save/envelope.h"

static const char ENVELOPE_MAGIC[4] = {'G', 'S', 'K', 'T'};

enum {
    GK_AT_KIND = 4,
    GK_AT_VERSION = 5,
    GK_AT_SIZE = 6,
    GK_HEAD_SIZE = 10,
    GK_TAIL_SIZE = 8
};

static const char *envelope_noun(int kind) {
    switch (kind) {
    case GK_ENVELOPE_SAVE:
        return "save";
    case GK_ENVELOPE_RECORD:
        return "entity record";
    case GK_ENVELOPE_GROUP:
        return "group";
    case GK_ENVELOPE_PACKET:
        return "packet";
    default:
        return NULL;
    }
}

void gk_begin_envelope(const gk_writer *out, gk_envelope kind) {
    uint8_t head[GK_HEAD_SIZE] = {0};
    memcpy(head, ENVELOPE_MAGIC, sizeof ENVELOPE_MAGIC);
    head[GK_AT_KIND] = (uint8_t)kind;
    head[GK_AT_VERSION] = GK_FORMAT_VERSION;
    out->buffer->count = 0;
    gk_put_raw(out, head, sizeof head);
}

gk_bytes gk_seal_envelope(const gk_writer *out) {
    gk_buffer *buffer = out->buffer;
    for (int i = 0; i < 4; i++)
        buffer->items[GK_AT_SIZE + i] = (uint8_t)((buffer->count + GK_TAIL_SIZE) >> 8 * i);
    gk_put_word(out, gk_checksum(buffer->items, buffer->count));
    gk_bytes sealed = {buffer->items, buffer->count};
    return sealed;
}

bool gk_is_marked_as(gk_bytes bytes, gk_envelope kind) {
    return bytes.data && bytes.size > GK_AT_KIND &&
           ((const uint8_t *)bytes.data)[GK_AT_KIND] == kind;
}

unsigned gk_envelope_version(gk_bytes opened) {
    return ((const uint8_t *)opened.data)[GK_AT_VERSION];
}

static uint64_t envelope_checksum(gk_bytes sealed) {
    const uint8_t *end = (const uint8_t *)sealed.data + sealed.size;
    gk_byte_reader tail = {NULL, NULL, end - GK_TAIL_SIZE, end};
    return gk_scan_word(&tail);
}

static void check_envelope_head(gk_context *context, gk_bytes bytes, gk_envelope kind) {
    const char *what = envelope_noun(kind);
    const uint8_t *head = (const uint8_t *)bytes.data;
    if (bytes.size == 0 || !head)
        gk_raise(context, GK_ERROR_DATA, "the %s is empty", what);
    size_t compared = bytes.size < sizeof ENVELOPE_MAGIC ? bytes.size : sizeof ENVELOPE_MAGIC;
    if (memcmp(head, ENVELOPE_MAGIC, compared) != 0)
        gk_raise(context, GK_ERROR_DATA, "this is not a Gasket %s", what);
    if (bytes.size < GK_HEAD_SIZE + GK_TAIL_SIZE)
        gk_raise(context, GK_ERROR_DATA, "the %s is cut short: it has only %u bytes", what,
                 (unsigned)bytes.size);
    const char *found = envelope_noun(head[GK_AT_KIND]);
    if (head[GK_AT_KIND] != kind)
        gk_raise(context, GK_ERROR_DATA, "this is not a Gasket %s, but a Gasket %s", what,
                 found ? found : "file of an unknown kind");
    if (head[GK_AT_VERSION] > GK_FORMAT_VERSION)
        gk_raise(context, GK_ERROR_DATA,
                 "the %s needs a newer Gasket than " GK_VERSION ": its format is version %u", what,
                 head[GK_AT_VERSION]);
}

gk_byte_reader gk_open_envelope(gk_context *context, gk_bytes bytes, gk_envelope kind) {
    check_envelope_head(context, bytes, kind);
    const uint8_t *head = (const uint8_t *)bytes.data;
    gk_byte_reader in = {context, envelope_noun(kind), head + GK_HEAD_SIZE,
                         head + bytes.size - GK_TAIL_SIZE};
    uint32_t size = 0;
    for (int i = 0; i < 4; i++)
        size |= (uint32_t)head[GK_AT_SIZE + i] << 8 * i;
    gk_expect(&in, head[GK_AT_VERSION] != 0, "it has no version");
    gk_expect(&in, size <= GK_MAX_SAVE_SIZE, "its size is past the limit");
    if (bytes.size < size)
        gk_raise(context, GK_ERROR_DATA, "the %s is cut short: it has %u of its %u bytes", in.what,
                 (unsigned)bytes.size, (unsigned)size);
    gk_expect(&in, bytes.size == size, "there are bytes after its end");
    gk_expect(&in, gk_checksum(head, size - GK_TAIL_SIZE) == envelope_checksum(bytes),
              "its checksum does not match");
    return in;
}
