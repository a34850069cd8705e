#include "replicate/patch.h"

#include "base/random.h"

#define GK_SHORTEST_COPY 8
#define GK_PATCH_SLOT_BITS 12
/* So many new bytes in a row are worth looking for all over the base. */
#define GK_LONGEST_UNSOUGHT 32

/* A patch is a run of steps: a string of new bytes, then a length and an offset to copy. */
typedef struct gk_patcher {
    const uint8_t *base, *wanted;
    size_t base_size, wanted_size;
    size_t allowance;                        /* bytes that may still be copied */
    unsigned slot_bits;                      /* 0 until the base is indexed */
    uint32_t slots[1 << GK_PATCH_SLOT_BITS]; /* an offset in the base, by the bytes there */
} gk_patcher;

static uint32_t *patch_slot(gk_patcher *patcher, const uint8_t *at) {
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    return &patcher->slots[gk_mix_bits(bytes) >> (64 - patcher->slot_bits)];
}

static void index_patch_base(gk_patcher *patcher) {
    patcher->slot_bits = 4;
    while (patcher->slot_bits < GK_PATCH_SLOT_BITS && patcher->base_size * 2 >> patcher->slot_bits)
        patcher->slot_bits++;
    memset(patcher->slots, 0, sizeof *patcher->slots << patcher->slot_bits);
    size_t stride = 1 + (patcher->base_size >> GK_PATCH_SLOT_BITS);
    for (size_t at = 0; at + GK_SHORTEST_COPY <= patcher->base_size; at += stride)
        *patch_slot(patcher, patcher->base + at) = (uint32_t)at;
}

static size_t shared_length(const gk_patcher *patcher, size_t from, size_t at) {
    if (from >= patcher->base_size)
        return 0;
    const uint8_t *base = patcher->base + from, *wanted = patcher->wanted + at;
    size_t length = 0, most = patcher->base_size - from;
    most = most < patcher->wanted_size - at ? most : patcher->wanted_size - at;
    most = most < patcher->allowance ? most : patcher->allowance;
    while (length + 8 <= most && memcmp(base + length, wanted + length, 8) == 0)
        length += 8;
    while (length < most && base[length] == wanted[length])
        length++;
    return length;
}

void gk_put_patch(const gk_writer *out, gk_bytes base, gk_bytes wanted) {
    gk_patcher patcher;
    patcher.base = (const uint8_t *)base.data;
    patcher.wanted = (const uint8_t *)wanted.data;
    patcher.base_size = patcher.allowance = base.size;
    patcher.wanted_size = wanted.size;
    patcher.slot_bits = 0;
    size_t written = 0, copied_to = 0, at = 0;
    while (patcher.allowance >= GK_SHORTEST_COPY && at + GK_SHORTEST_COPY <= wanted.size) {
        /* Most changes keep their length, so the base usually goes on from where it left off. */
        size_t from = copied_to + (at - written);
        size_t length = shared_length(&patcher, from, at);
        /* After the only change of length, it has as far to go as what is wanted. */
        size_t elsewhere = patcher.slot_bits ? *patch_slot(&patcher, patcher.wanted + at)
                                             : base.size - (wanted.size - at);
        size_t length_elsewhere = shared_length(&patcher, elsewhere, at);
        if (length_elsewhere > length) {
            from = elsewhere;
            length = length_elsewhere;
        }
        if (length < GK_SHORTEST_COPY) {
            at++;
            if (at - written > GK_LONGEST_UNSOUGHT && !patcher.slot_bits) {
                index_patch_base(&patcher);
                at = written;
            }
            continue;
        }
        gk_put_string(out, patcher.wanted + written, at - written);
        gk_put_uint(out, length);
        gk_put_uint(out, from);
        patcher.allowance -= length;
        copied_to = from + length;
        written = at += length;
    }
    if (written < wanted.size)
        gk_put_string(out, patcher.wanted + written, wanted.size - written);
}

void gk_apply_patch(gk_byte_reader *patch, gk_bytes base, const gk_writer *out) {
    size_t allowance = base.size;
    while (gk_bytes_left(patch)) {
        gk_byte_reader fresh = gk_scan_string(patch);
        gk_put_raw(out, fresh.at, gk_bytes_left(&fresh));
        if (!gk_bytes_left(patch))
            break;
        size_t length = (size_t)gk_scan_uint(patch, allowance);
        size_t from = (size_t)gk_scan_uint(patch, base.size - length);
        if (length)
            gk_put_raw(out, (const uint8_t *)base.data + from, length);
        allowance -= length;
    }
}
