/* Feeds an input to one of the targets in targets.lua. Run from the repository's root. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The input is the contents of a "save", "record" or "packet". It gets a true size and checksum, so
 * that it reaches the decoder. Returns whether it was accepted, and aborts on a find. */
bool run_target(const char *target, const uint8_t *input, size_t size);

#endif
