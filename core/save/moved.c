#include "save/moved.h"

#include "save/points.h"

/* An entity's bytes, around its coordinates. */
typedef struct bytes_of_move {
    gk_bytes ahead; /* of its body's section */
    uint64_t flags;
    gk_point position;
    gk_bytes within, behind; /* the rest of that section, and what follows it */
} bytes_of_move;

static gk_bytes bytes_between(const uint8_t *from, const uint8_t *to) {
    gk_bytes bytes = {from, (size_t)(to - from)};
    return bytes;
}

/* As gk_encode_entity writes them: an id, two names, a level and a clock. */
static void pass_own_fields(gk_byte_reader *in) {
    (void)gk_scan_uint(in, UINT64_MAX);
    (void)gk_scan_string(in);
    (void)gk_scan_string(in);
    (void)gk_scan_value(in);
    (void)gk_scan_uint(in, UINT64_MAX);
    (void)gk_scan_uint(in, UINT64_MAX);
}

static bool cut_at_position(gk_context *context, gk_bytes bytes, bytes_of_move *cut) {
    const uint8_t *start = (const uint8_t *)bytes.data, *section = NULL;
    gk_byte_reader in = {context, "packet", start, start + bytes.size}, body = in, inner;
    pass_own_fields(&in);
    for (unsigned tag = 0; tag != GK_SECTION_BODY;) {
        section = in.at;
        tag = gk_scan_section(&in, &body);
        if (!tag)
            return false;
    }
    cut->flags = gk_scan_uint(&body, UINT64_MAX);
    if (!(cut->flags & GK_SAVED_POSITION))
        return false;
    cut->position = gk_decode_coordinates(&body);
    cut->ahead = bytes_between(start, section);
    cut->within = bytes_between(body.at, body.end);
    cut->behind = bytes_between(in.at, in.end);
    return gk_scan_section(&body, &inner) != GK_SECTION_GLIDE;
}

void gk_put_moved(const gk_writer *out, gk_bytes bytes, gk_point position) {
    bytes_of_move cut;
    if (!cut_at_position(out->context, bytes, &cut))
        gk_raise(out->context, GK_ERROR_DATA, "an entity that has moved stood nowhere");
    gk_put_raw(out, cut.ahead.data, cut.ahead.size);
    size_t mark = gk_open_section(out, GK_SECTION_BODY);
    gk_put_uint(out, cut.flags);
    gk_encode_coordinates(out, position);
    gk_put_raw(out, cut.within.data, cut.within.size);
    gk_close_section(out, mark);
    gk_put_raw(out, cut.behind.data, cut.behind.size);
}

bool gk_differs_by_a_move(gk_context *context, gk_bytes before, gk_bytes after,
                          gk_point *position) {
    bytes_of_move was, is;
    if (!before.size || !after.size || !cut_at_position(context, before, &was) ||
        !cut_at_position(context, after, &is))
        return false;
    *position = is.position;
    return was.flags == is.flags && gk_bytes_equal(was.ahead, is.ahead) &&
           gk_bytes_equal(was.within, is.within) && gk_bytes_equal(was.behind, is.behind);
}
