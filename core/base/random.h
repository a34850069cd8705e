/* SplitMix64: one word of state, so that it is saved and rolled back with everything else. */
#ifndef GK_BASE_RANDOM_H
#define GK_BASE_RANDOM_H

#include <stdint.h>

static inline uint64_t gk_mix_bits(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31);
}

static inline uint64_t gk_next_bits(uint64_t *state) {
    *state += 0x9e3779b97f4a7c15ULL;
    return gk_mix_bits(*state);
}

/* At least 0 and below 1. */
static inline double gk_next_fraction(uint64_t *state) {
    return (double)(gk_next_bits(state) >> 11) / 9007199254740992.0;
}

/* From 0 to `most`, both included, with no bias. */
static inline uint64_t gk_next_up_to(uint64_t *state, uint64_t most) {
    uint64_t bits = gk_next_bits(state), span = most + 1;
    if (span == 0)
        return bits;
    while (bits < (0 - span) % span)
        bits = gk_next_bits(state);
    return bits % span;
}

#endif
