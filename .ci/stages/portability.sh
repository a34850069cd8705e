# shellcheck shell=bash
# Other compilers and machines. The core's tests include the pinned hash.
. .ci/common.sh
need_packages clang qemu-user gcc-i686-linux-gnu libc6-dev-i386-cross gcc-aarch64-linux-gnu \
    libc6-dev-arm64-cross

exported_symbols() {
    nm --dynamic --defined-only --format=just-symbols "$1" | sort
}

# Unpacks another architecture's cmocka into a folder, which leaves the system as it is.
unpack_cmocka() {
    local architecture=$1 folder=$2 apt
    [ ! -d "$folder/usr" ] || return 0
    mkdir -p "$folder/lists/partial"
    apt=(apt-get -qq -o "Dir::State::Lists=$folder/lists" -o Dir::State::Status=/dev/null
        -o "Dir::Cache=$folder" -o "APT::Architecture=$architecture"
        -o "APT::Architectures=$architecture")
    quietly "${apt[@]}" update || true
    (cd "$folder" && quietly "${apt[@]}" download libcmocka0 libcmocka-dev)
    for package in "$folder"/*.deb; do
        dpkg --extract "$package" "$folder"
    done
}

# test_under_qemu DEBIAN_ARCHITECTURE PROCESSOR QEMU
test_under_qemu() {
    local cmocka=$root/build/ci/cmocka-$1 triplet=$2-linux-gnu library
    step "The core on $2"
    unpack_cmocka "$1" "$cmocka"
    library=$(echo "$cmocka"/usr/lib/*/libcmocka.so)
    configure "$2" -DGASKET_LUA=none -DCMAKE_SYSTEM_NAME=Linux "-DCMAKE_SYSTEM_PROCESSOR=$2" \
        "-DCMAKE_C_COMPILER=$triplet-gcc" \
        "-DCMAKE_CROSSCOMPILING_EMULATOR=$3;-L;/usr/$triplet;-E;LD_LIBRARY_PATH=/usr/$triplet/lib" \
        "-DGASKET_CMOCKA_INCLUDE_DIR=$cmocka/usr/include" "-DGASKET_CMOCKA_LIBRARY=$library"
    build "$2"
    run_tests "$2" -L '^(core|examples)$'
}

step "Clang, with a shared library"
configure clang -DCMAKE_C_COMPILER=clang -DBUILD_SHARED_LIBS=ON -DGASKET_UNITY=OFF
build clang
run_tests clang -L '^(core|bindings|replay|examples)$'

step "Only public symbols are exported"
diff <(declared_functions core/include/gasket/*.h) <(exported_symbols build/ci/clang/libgasket.so)
install_release "$outside"
diff <(declared_functions bindings/include/*.h) \
    <(exported_symbols "$outside/lib/lua/5.4/gasket.so")
if nm --extern-only --defined-only --format=just-symbols "$outside"/lib/*.a |
    grep -vE '^(gkl?_|luaopen_gasket$|$)|:$'; then
    die "the static libraries define the names above, which could clash with a host's"
fi

test_under_qemu i386 i686 qemu-i386
test_under_qemu arm64 aarch64 qemu-aarch64
