# shellcheck shell=bash
# What the stages share. Each runs from the top of the checkout and builds under build/ci.
set -euo pipefail
. scripts/dev/packages.sh

# shellcheck disable=SC2034 # used by the stages
root=$PWD
need_packages "${test_packages[@]}" ninja-build

# A folder outside the checkout, for what must work without it.
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

step() {
    echo "---- $*"
}

# configure NAME CMAKE_OPTION...: sets up build/ci/NAME, with warnings as errors.
configure() {
    quietly cmake -S . -B "build/ci/$1" -G Ninja -DGASKET_WERROR=ON "${@:2}"
}

# build NAME [TARGET...]
build() {
    quietly ninja -C "build/ci/$1" -j "$(core_count)" "${@:2}"
}

# run_tests NAME [CTEST_OPTION...]: prints only failures and the totals.
run_tests() {
    ctest --test-dir "build/ci/$1" --output-on-failure --no-tests=error \
        --parallel "$(core_count)" "${@:2}" | grep -vE '^ *Start +[0-9]+:| Passed +[0-9.]+ sec$|^$'
}

# The release build that scripts/test makes, installed at a prefix.
install_release() {
    quietly cmake -S . -B build
    quietly cmake --build build --target gasket gasket_lua gasket_module --parallel "$(core_count)"
    quietly cmake --install build --prefix "$1"
}

# Copies Lua 5.4's headers to a folder, as an engine that bundles its Lua would have them.
copy_lua_headers() {
    mkdir -p "$1"
    cp -u /usr/include/lua5.4/*.h /usr/include/*/lua5.4-deb-multiarch.h "$1"
}

# expect_output TEXT COMMAND...: the command must succeed and print the text.
expect_output() {
    local output
    output=$("${@:2}") || die "failed: ${*:2}"$'\n'"$output"
    [[ $output == *"$1"* ]] || die "\"$1\" is not in the output of ${*:2}:"$'\n'"$output"
}

# expect_failure TEXT COMMAND...: the command must exit with 1, not crash, and give the reason.
expect_failure() {
    local output status=0
    output=$("${@:2}" 2>&1) || status=$?
    [[ $status -eq 1 && $output == *"$1"* ]] ||
        die "expected status 1 and \"$1\" from ${*:2}, but got $status:"$'\n'"$output"
}

# The functions that headers declare with an export macro, sorted.
declared_functions() {
    grep -hv '^#' "$@" | tr '\n' ' ' | grep -oE '\bGK_(LUA_)?API [^;(#]*\(' |
        grep -oE '\w+\($' | tr -d '(' | sort -u
}
