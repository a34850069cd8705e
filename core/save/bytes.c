#include "save/bytes.h"

#include "base/number.h"
#include "base/random.h"

#define GK_LONGEST_UINT 10

typedef enum gk_value_code {
    GK_CODE_NIL,
    GK_CODE_FALSE,
    GK_CODE_TRUE,
    GK_CODE_INTEGER,
    GK_CODE_WHOLE_NUMBER,
    GK_CODE_NUMBER,
    GK_CODE_STRING,
    GK_CODE_ENTITY,
    GK_CODE_TABLE
} gk_value_code;

static uint8_t *room_for_bytes(const gk_writer *out, size_t size) {
    gk_buffer *buffer = out->buffer;
    if (size > GK_MAX_SAVE_SIZE - buffer->count)
        gk_raise(out->context, GK_ERROR_LIMIT, "the state would take more than %d bytes to write",
                 GK_MAX_SAVE_SIZE);
    GK_RESERVE(out->context, *buffer, buffer->count + size);
    return buffer->items + buffer->count;
}

static size_t spell_uint(uint8_t *to, uint64_t number) {
    size_t size = 0;
    for (; number >= 0x80; number >>= 7)
        to[size++] = (uint8_t)(number | 0x80);
    to[size++] = (uint8_t)number;
    return size;
}

static uint64_t word_at(const uint8_t *at) {
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 |
           (uint64_t)at[7] << 56;
}

void gk_put_raw(const gk_writer *out, const void *bytes, size_t size) {
    if (size == 0)
        return;
    memcpy(room_for_bytes(out, size), bytes, size);
    out->buffer->count += size;
}

static GK_NOINLINE void put_long_uint(const gk_writer *out, uint64_t number) {
    size_t size = spell_uint(room_for_bytes(out, GK_LONGEST_UINT), number);
    out->buffer->count += size;
}

GK_HOT void gk_put_uint(const gk_writer *out, uint64_t number) {
    gk_buffer *buffer = out->buffer;
    size_t count = buffer->count;
    if (number >= 0x80 || count >= buffer->capacity || count >= GK_MAX_SAVE_SIZE) {
        put_long_uint(out, number);
        return;
    }
    buffer->count = count + 1;
    buffer->items[count] = (uint8_t)number;
}

void gk_put_int(const gk_writer *out, int64_t number) {
    uint64_t doubled = (uint64_t)number << 1;
    gk_put_uint(out, number < 0 ? ~doubled : doubled);
}

void gk_put_word(const gk_writer *out, uint64_t word) {
    uint8_t bytes[] = {(uint8_t)word,         (uint8_t)(word >> 8),  (uint8_t)(word >> 16),
                       (uint8_t)(word >> 24), (uint8_t)(word >> 32), (uint8_t)(word >> 40),
                       (uint8_t)(word >> 48), (uint8_t)(word >> 56)};
    gk_put_raw(out, bytes, sizeof bytes);
}

void gk_put_string(const gk_writer *out, const void *bytes, size_t size) {
    gk_put_uint(out, size);
    gk_put_raw(out, bytes, size);
}

void gk_put_text(const gk_writer *out, const char *text) {
    gk_put_string(out, text, text ? strlen(text) : 0);
}

static void put_float(const gk_writer *out, gk_value value) {
    gk_value whole = gk_by_value(value);
    if (whole.type == GK_TYPE_INTEGER) {
        gk_put_uint(out, GK_CODE_WHOLE_NUMBER);
        gk_put_int(out, whole.as.integer);
        return;
    }
    uint64_t bits;
    memcpy(&bits, &value.as.number, sizeof bits);
    gk_put_uint(out, GK_CODE_NUMBER);
    gk_put_word(out, bits);
}

void gk_put_value(const gk_writer *out, gk_value value) {
    switch (value.type) {
    case GK_TYPE_NIL:
    case GK_TYPE_NEW_TABLE:
        gk_put_uint(out, GK_CODE_NIL);
        break;
    case GK_TYPE_BOOLEAN:
        gk_put_uint(out, value.as.boolean ? GK_CODE_TRUE : GK_CODE_FALSE);
        break;
    case GK_TYPE_INTEGER:
        gk_put_uint(out, GK_CODE_INTEGER);
        gk_put_int(out, value.as.integer);
        break;
    case GK_TYPE_NUMBER:
        put_float(out, value);
        break;
    case GK_TYPE_STRING:
        gk_put_uint(out, GK_CODE_STRING);
        gk_put_string(out, value.as.string, value.length);
        break;
    case GK_TYPE_ENTITY:
    case GK_TYPE_TABLE:
        gk_put_uint(out, value.type == GK_TYPE_TABLE ? GK_CODE_TABLE : GK_CODE_ENTITY);
        gk_put_uint(out, value.as.entity);
        break;
    }
}

size_t gk_open_string(const gk_writer *out) {
    gk_put_uint(out, 0);
    return out->buffer->count;
}

size_t gk_open_section(const gk_writer *out, unsigned tag) {
    gk_put_uint(out, tag);
    return gk_open_string(out);
}

/* One byte was left for the length, so a longer one moves the contents along. */
static GK_NOINLINE void put_long_length(const gk_writer *out, size_t mark, size_t size) {
    uint8_t length[GK_LONGEST_UINT];
    size_t more = spell_uint(length, size) - 1;
    (void)room_for_bytes(out, more);
    memmove(out->buffer->items + mark + more, out->buffer->items + mark, size);
    out->buffer->count += more;
    memcpy(out->buffer->items + mark - 1, length, more + 1);
}

void gk_close_section(const gk_writer *out, size_t mark) {
    size_t size = out->buffer->count - mark;
    if (size < 0x80)
        out->buffer->items[mark - 1] = (uint8_t)size;
    else
        put_long_length(out, mark, size);
}

static const uint8_t *take_input(gk_byte_reader *in, uint64_t size) {
    gk_expect(in, size <= gk_bytes_left(in), "a record ends too soon");
    const uint8_t *start = in->at;
    in->at += size;
    return start;
}

static GK_NOINLINE uint64_t scan_long_uint(gk_byte_reader *in, uint64_t most) {
    uint64_t number = 0;
    uint8_t byte = 0x80;
    for (int shift = 0; byte & 0x80; shift += 7) {
        byte = *take_input(in, 1);
        gk_expect(in, shift < 63 || byte <= 1, "a number is too long");
        number |= (uint64_t)(byte & 0x7f) << shift;
    }
    gk_expect(in, number <= most, "a number is out of range");
    return number;
}

GK_HOT uint64_t gk_scan_uint(gk_byte_reader *in, uint64_t most) {
    return in->at < in->end && *in->at < 0x80 && *in->at <= most ? *in->at++
                                                                 : scan_long_uint(in, most);
}

int64_t gk_scan_int(gk_byte_reader *in, int64_t least, int64_t most) {
    uint64_t coded = gk_scan_uint(in, UINT64_MAX);
    int64_t half = (int64_t)(coded >> 1);
    int64_t number = coded & 1 ? -half - 1 : half;
    gk_expect(in, number >= least && number <= most, "a number is out of range");
    return number;
}

uint64_t gk_scan_word(gk_byte_reader *in) {
    return word_at(take_input(in, 8));
}

gk_byte_reader gk_scan_string(gk_byte_reader *in) {
    gk_byte_reader part = *in;
    part.at = take_input(in, gk_scan_uint(in, UINT64_MAX));
    part.end = in->at;
    return part;
}

static gk_value scan_float(gk_byte_reader *in) {
    uint64_t bits = gk_scan_word(in);
    double number;
    memcpy(&number, &bits, sizeof number);
    gk_expect(in, isfinite(number), "a number is not finite");
    return gk_number(number == 0 ? 0 : number);
}

static gk_value scan_up_to(gk_byte_reader *in, gk_value_code highest) {
    gk_value value = gk_nil();
    gk_value_code code = (gk_value_code)gk_scan_uint(in, highest);
    if (code == GK_CODE_FALSE || code == GK_CODE_TRUE) {
        value = gk_boolean(code == GK_CODE_TRUE);
    } else if (code == GK_CODE_INTEGER || code == GK_CODE_WHOLE_NUMBER) {
        int64_t whole = gk_scan_int(in, INT64_MIN, INT64_MAX);
        value = code == GK_CODE_INTEGER ? gk_integer(whole) : gk_number((double)whole);
    } else if (code == GK_CODE_NUMBER) {
        value = scan_float(in);
    } else if (code == GK_CODE_STRING) {
        gk_byte_reader text = gk_scan_string(in);
        gk_expect(in, gk_bytes_left(&text) <= GK_MAX_STRING_LENGTH, "a string is too long");
        value = gk_string_of((const char *)text.at, gk_bytes_left(&text));
    } else if (code == GK_CODE_ENTITY) {
        value.type = GK_TYPE_ENTITY;
        value.as.entity = gk_scan_uint(in, UINT64_MAX);
    } else if (code == GK_CODE_TABLE) {
        value.type = GK_TYPE_TABLE;
        value.as.entity = gk_scan_uint(in, UINT32_MAX);
    }
    return value;
}

gk_value gk_scan_value(gk_byte_reader *in) {
    return scan_up_to(in, GK_CODE_ENTITY);
}

gk_value gk_scan_data(gk_byte_reader *in) {
    return scan_up_to(in, GK_CODE_TABLE);
}

unsigned gk_scan_section(gk_byte_reader *in, gk_byte_reader *body) {
    if (in->at == in->end)
        return 0;
    unsigned tag = (unsigned)gk_scan_uint(in, UINT16_MAX);
    gk_expect(in, tag != 0, "a section has no tag");
    *body = gk_scan_string(in);
    return tag;
}

void gk_skip_section(const gk_byte_reader *in, unsigned tag) {
    if (tag % 2 == 0)
        gk_raise(in->context, GK_ERROR_DATA,
                 "the %s needs a newer Gasket than " GK_VERSION ": it has a section of kind %u",
                 in->what, tag);
}

void gk_skip_sections(gk_byte_reader *in) {
    gk_byte_reader body;
    for (unsigned tag; (tag = gk_scan_section(in, &body)) != 0;)
        gk_skip_section(in, tag);
}

/* Each step is one to one, so a change within any one word always changes the result. */
uint64_t gk_checksum(const uint8_t *bytes, size_t size) {
    uint64_t sum = gk_mix_bits((uint64_t)size + 1);
    for (; size >= 8; bytes += 8, size -= 8)
        sum = gk_mix_bits(sum ^ word_at(bytes));
    uint8_t rest[8] = {0};
    if (size)
        memcpy(rest, bytes, size);
    return gk_mix_bits(sum ^ word_at(rest));
}
