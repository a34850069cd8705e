# shellcheck shell=bash
# Plays the Luanti mods on the real server with the real client, over loopback, through restarts.
. .ci/common.sh
# The client's package has the headless server too. Installing minetest-server would start a public one.
need_packages luajit libluajit-5.1-dev minetest

# The arena stage's module.
configure arena -DGASKET_LUA=luajit -DCMAKE_BUILD_TYPE=Debug -DBUILD_TESTING=OFF
build arena gasket_module

export HOME=$outside
game=$outside/.minetest/games/probe world=$outside/.minetest/world log=$outside/server.log
mods=$game/mods/gasket_mods
mkdir -p "$game/mods" "$world"
echo "title = Probe" >"$game/game.conf"
cp -r examples/luanti "$mods"
cp -r tests/luanti/probe "$game/mods"
cp build/ci/arena/lib/lua/5.1/gasket.so "$mods/gasket"
port=$(lua5.4 -e 'local s = require("socket").udp() s:setsockname("127.0.0.1", 0)
    print((select(2, s:getsockname())))')
printf '%s\n' "video_driver = null" "enable_sound = false" "fps_max = 30" "fps_max_unfocused = 30" \
    "enable_shaders = false" "enable_minimap = false" "update_information_url =" >"$outside/client.conf"

server='' client=''
trap 'kill $server $client 2>/dev/null || true; wait; rm -rf "$outside"' EXIT

# start_server SETTING...
start_server() {
    printf '%s\n' "bind_address = 127.0.0.1" "ipv6_server = false" "mg_name = singlenode" \
        "static_spawnpoint = (0, 0.5, 0)" "dedicated_server_step = 0.03" \
        "server_map_save_interval = 0.1" "disable_anticheat = true" \
        "deprecated_lua_api_handling = error" "$@" >"$outside/server.conf"
    : >"$log"
    /usr/games/minetest --server --config "$outside/server.conf" --gameid probe --world "$world" \
        --port "$port" --logfile "" >"$log" 2>&1 &
    server=$!
}

fail() {
    die "$1"$'\n'"$(cat "$log")"$'\n'"$(tail "$outside/client.log")"
}

# session NAME [SIGNAL]: plays a file of tests/luanti/probe, and connects whenever the client is out.
session() {
    step "$1"
    start_server "secure.trusted_mods = gasket" "probe = $1"
    local deadline=$((SECONDS + 90))
    until grep -q "probe passed" "$log"; do
        kill -0 "$server" 2>/dev/null || grep -q "probe passed" "$log" || fail "the server stopped"
        [ $SECONDS -lt $deadline ] || fail "the session did not end"
        if grep -q "listening on" "$log" && ! kill -0 "$client" 2>/dev/null; then
            /usr/games/minetest --config "$outside/client.conf" --go --address 127.0.0.1 \
                --port "$port" --name ann --logfile "" >"$outside/client.log" 2>&1 &
            client=$!
        fi
        if [ -f "$world/edit" ]; then
            mv "$world/edit" "$outside/edit"
            sed -i -f "$outside/edit" "$mods/gasket_boots/rules.lua"
        fi
        sleep 0.1
    done
    if [ $# -gt 1 ]; then
        kill "-$2" "$server"
        wait "$server" 2>/dev/null || true
    else
        wait "$server" || fail "the server did not shut down cleanly"
    fi
    kill -KILL "$client" 2>/dev/null || true
    wait "$client" 2>/dev/null || true
    server='' client=''
    ! grep -E 'ERROR|Undeclared global|undeclared global' "$log" || fail "errors were logged"
}

step "Without trust, the mod says what to do"
start_server "probe = play"
wait "$server" || true
grep -q "add gasket to secure.trusted_mods" "$log" || fail "it did not"

session play
session restart KILL
mv "$mods/gasket_potions" "$outside"
session without
mv "$outside/gasket_potions" "$mods"
session back
grep -q "the record of ann did not open whole" "$log" || fail "a damaged record was not logged"
