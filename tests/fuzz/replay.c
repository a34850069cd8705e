/* Runs files through a fuzz target with no fuzzer: gasket_fuzz_replay TARGET FILE...
 * One whose name has "seed" in it must be accepted, and is then run with seeded damage too. */
#include "harness.h"

#include "base/random.h"

#include <stdio.h>
#include <string.h>

enum {
    LARGEST_INPUT = 1 << 16,
    DAMAGED_COPIES = 300
};

static void run_damaged_copies(const char *target, const uint8_t *input, size_t size) {
    static uint8_t copy[LARGEST_INPUT];
    uint64_t dice = size;
    for (int i = 0; i < DAMAGED_COPIES; i++) {
        memcpy(copy, input, size);
        copy[gk_next_up_to(&dice, size - 1)] ^= (uint8_t)(1U << gk_next_up_to(&dice, 7));
        (void)run_target(target, copy, size);
    }
}

int main(int count, char **arguments) {
    static uint8_t input[LARGEST_INPUT];
    for (int i = 2; i < count; i++) {
        const char *path = arguments[i];
        FILE *file = fopen(path, "rb");
        if (!file) {
            perror(path);
            return 1;
        }
        size_t size = fread(input, 1, sizeof input, file);
        fclose(file);
        fprintf(stderr, "%s\n", path);
        bool accepted = run_target(arguments[1], input, size);
        if (!strstr(path, "seed"))
            continue;
        if (!accepted) {
            fprintf(stderr, "was refused, so it no longer tests what it was made for\n");
            return 1;
        }
        run_damaged_copies(arguments[1], input, size);
    }
    return count > 2 ? 0 : 2;
}
