# shellcheck shell=bash
# The Lua suite on every other Lua, then each Lua against the others' saves and modules.
. .ci/common.sh
need_packages lua5.1 liblua5.1-0-dev lua5.3 liblua5.3-dev luajit libluajit-5.1-dev
need_conda_packages "$root/build/ci/lua5.5" lua=5.5.0

vms=(5.4 5.1 luajit 5.3 5.5)
declare -A interpreter=([5.4]=lua5.4 [5.1]=lua5.1 [luajit]=luajit [5.3]=lua5.3
    [5.5]=$root/build/ci/lua5.5/bin/lua)

install_release "$outside/5.4"
for vm in "${vms[@]:1}"; do
    step "Lua $vm"
    # One folder serves them all, so the core is compiled once.
    configure vms "-DGASKET_LUA=$vm" -DGASKET_UNITY=OFF -DCMAKE_C_FLAGS_RELEASE=-O1 \
        "-DCMAKE_PREFIX_PATH=$root/build/ci/lua5.5"
    build vms gasket_module gasket_bindings_tests
    run_tests vms -L '^(lua|replay|bindings)$'
    quietly cmake --install build/ci/vms --prefix "$outside/$vm"
done

cp -r tests/packaging/*.lua examples/duel "$outside"
cd "$outside"

# with_module BUILT_FOR RUN_ON ARGUMENT...
with_module() {
    LUA_CPATH="$1/lib/lua/${1/luajit/5.1}/?.so" "${interpreter[$2]}" "${@:3}"
}

step "The installed command plays the same duel on each"
for vm in "${vms[@]}"; do
    env -i "$vm/bin/gasket" run duel/scenario.lua --seed 7 >"$vm.log"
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
