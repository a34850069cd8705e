# shellcheck shell=bash
# The Lua suite on every other Lua under AddressSanitizer, which the sanitize stage does for 5.4;
# each Lua under other locales; and each Lua against the others' saves and modules.
. .ci/common.sh
. .ci/sources.sh
need_packages lua5.1 liblua5.1-0-dev lua5.3 liblua5.3-dev luajit libluajit-5.1-dev locales \
    libuv1-dev zlib1g-dev libexpat1-dev
need_conda_packages "$root/build/ci/lua5.5" lua=5.5.0

# Neither Debian 12 nor conda-forge has these for Lua 5.5.
need_sources lua-luv lua-zlib lua-expat
mkdir -p build/ci/lua5.5/lib/lua/5.5
# module_for_5_5 MODULE SOURCE LIBRARY
module_for_5_5() {
    quietly cc -shared -fPIC -Ibuild/ci/lua5.5/include "$sources/$2" "-l$3" \
        -o "build/ci/lua5.5/lib/lua/5.5/$1.so"
    build/ci/lua5.5/bin/lua -e "require '$1'"
}
module_for_5_5 luv lua-luv/src/luv.c uv
module_for_5_5 zlib lua-zlib/lua_zlib.c z
module_for_5_5 lxp lua-expat/src/lxplib.c expat

vms=(5.4 5.1 luajit 5.3 5.5)
declare -A interpreter=([5.4]=lua5.4 [5.1]=lua5.1 [luajit]=luajit [5.3]=lua5.3
    [5.5]=$root/build/ci/lua5.5/bin/lua)

locales=(de_DE tr_TR ja_JP)
mkdir -p build/ci/locales
for locale in "${locales[@]}"; do
    [ -d "build/ci/locales/$locale.UTF-8" ] ||
        localedef -i "$locale" -f UTF-8 "build/ci/locales/$locale.UTF-8"
done

# under_locales BUILD_FOLDER: the pinned hash, and the specs that a locale could change.
under_locales() {
    for locale in "${locales[@]}"; do
        LOCPATH=$root/build/ci/locales GASKET_TEST_LOCALE=$locale.UTF-8 GASKET_TEST_SEEDS=1 \
            quietly "$1/busted" tests/lua/binding/locale_spec.lua \
            tests/lua/saving/determinism_spec.lua
    done
}

# Recording where each of Lua's allocations was made would take most of the time.
export ASAN_OPTIONS=malloc_context_size=2
sanitized=("LD_PRELOAD=$(cc -print-file-name=libasan.so)" ASAN_OPTIONS=detect_leaks=0)

step "Lua 5.4 under ${locales[*]}"
install_release "$outside/5.4"
under_locales build
for vm in "${vms[@]:1}"; do
    step "Lua $vm"
    # One folder serves them all, so the core is compiled once.
    configure vms "-DGASKET_LUA=$vm" -DGASKET_UNITY=OFF -DCMAKE_C_FLAGS_RELEASE=-O1 \
        -DGASKET_SANITIZE=address "-DCMAKE_PREFIX_PATH=$root/build/ci/lua5.5"
    build vms gasket_module gasket_bindings_tests
    run_tests vms -L '^(lua|replay|bindings)$'
    under_locales build/ci/vms
    quietly cmake --install build/ci/vms --prefix "$outside/$vm"
done

cp -r tests/packaging/*.lua examples/duel "$outside"
cd "$outside"

# with_module BUILT_FOR RUN_ON ARGUMENT...
with_module() {
    env "${sanitized[@]}" LUA_CPATH="$1/lib/lua/${1/luajit/5.1}/?.so" "${interpreter[$2]}" "${@:3}"
}

step "The installed command plays the same duel on each"
for vm in "${vms[@]}"; do
    env -i "${sanitized[@]}" "$vm/bin/gasket" run duel/scenario.lua --seed 7 >"$vm.log"
    diff 5.4.log "$vm.log"
done

step "A save from each opens in the others, and plays on to the same hash"
for vm in "${vms[@]}"; do
    with_module "$vm" "$vm" fight.lua save "$vm.save" >"$vm.result"
    diff 5.4.result "$vm.result"
done
for vm in "${vms[@]}"; do
    for writer in "${vms[@]}"; do
        expect_output "$(cat 5.4.result)" with_module "$vm" "$vm" fight.lua restore "$writer.save"
    done
done

step "A module in the wrong Lua says so"
for built_for in "${vms[@]}"; do
    for vm in "${vms[@]}"; do
        [ "${built_for/luajit/5.1}" = "${vm/luajit/5.1}" ] ||
            expect_failure "built for Lua" with_module "$built_for" "$vm" fight.lua
    done
done

step "5.1 and LuaJIT share lib/lua/5.1, so each runs the other's module"
expect_output "$(cat 5.4.result)" with_module 5.1 luajit fight.lua
expect_output "$(cat 5.4.result)" with_module luajit 5.1 fight.lua
