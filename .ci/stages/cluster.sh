# shellcheck shell=bash
# The cluster example in real Tarantool, whose processes are killed at every step of its work.
. .ci/common.sh
need_packages luajit libluajit-5.1-dev tarantool

# The arena stage's module, with its options. That of vms has AddressSanitizer, which does not know
# of fibers' stacks: it reports false overflows there, and crashes in popen.
configure arena -DGASKET_LUA=luajit -DCMAKE_BUILD_TYPE=Debug -DBUILD_TESTING=OFF
build arena gasket_module

in_tarantool() {
    LUA_CPATH="$root/build/ci/arena/lib/lua/5.1/?.so" timeout 600 tarantool "$@"
}

# Each of these spends much of its time waiting for processes, so two run at once.
(
    in_tarantool tests/cluster/moves.lua
    in_tarantool tests/cluster/outages.lua
) >"$outside/moves.txt" 2>&1 &
moves=$!
status=0
(
    step "Gasket on Tarantool's LuaJIT and fibers"
    in_tarantool tests/cluster/reload.lua
    in_tarantool tests/cluster/yields.lua
    step "Crashes, retries, rules and standbys"
    in_tarantool tests/cluster/servers.lua
    step "The demo and the benchmark"
    expect_output "on west, idle, with 130 gold" in_tarantool examples/cluster/demo.lua
    expect_output "clients a core" in_tarantool examples/cluster/bench.lua 0.5
) &
wait $! || status=1
step "Moves and outages"
wait $moves || status=1
cat "$outside/moves.txt"
exit $status
