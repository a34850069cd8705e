/* libFuzzer's way in. The build names the target. */
#include "harness.h"

#ifndef FUZZ_TARGET
#define FUZZ_TARGET "save"
#endif

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    (void)run_target(FUZZ_TARGET, input, size);
    return 0;
}
