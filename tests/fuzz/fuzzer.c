/* libFuzzer's way in. The build names the target. */
#include "harness.h"

#include <string.h>

#ifndef FUZZ_TARGET
#define FUZZ_TARGET "save"
#endif

/* Sheets are read by Lua code, which the compiler cannot instrument. */
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t lua_lines[1 << 16];

static void count_lua_line(unsigned line) {
    lua_lines[line % sizeof lua_lines]++;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    static const char *const target = FUZZ_TARGET;
    if (strcmp(target, "sheet") == 0)
        watch_lua_lines(count_lua_line);
    (void)run_target(target, input, size);
    return 0;
}
