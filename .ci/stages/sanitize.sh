# shellcheck shell=bash
# Every test under AddressSanitizer and UBSan, and the threaded ones under ThreadSanitizer.
. .ci/common.sh

checked=(-DCMAKE_BUILD_TYPE=Debug "-DCMAKE_C_FLAGS_DEBUG=-O1 -g1")

step "AddressSanitizer and UBSan, with pools that move at every allocation"
configure address "${checked[@]}" -DGASKET_SANITIZE=address,undefined,float-cast-overflow \
    -DGASKET_STRESS_MOVE=ON
build address
UBSAN_OPTIONS=print_stacktrace=1 run_tests address

step "ThreadSanitizer"
configure thread "${checked[@]}" -DGASKET_SANITIZE=thread
build thread test_core_threads test_bindings_threads
run_tests thread -R '/threads$'
