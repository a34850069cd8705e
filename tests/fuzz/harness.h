/* Feeds an input to one of the targets in targets.lua. Run from the repository's root. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The input is a "sheet", or the contents of a "save", "record" or "packet", which gets a true size
 * and checksum so that it reaches the decoder. Returns whether it was accepted; a find aborts. */
bool run_target(const char *target, const uint8_t *input, size_t size);
/* Has `reached` called for each line of Lua that runs, with a number that stands for the line. */
void watch_lua_lines(void (*reached)(unsigned line));

#endif
