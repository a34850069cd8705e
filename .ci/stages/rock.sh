# shellcheck shell=bash
# The module and the command, from each way of making a rock.
. .ci/outside.sh
need_packages luarocks
commit_source

# Debian's argparse, dkjson and luv stand in for their rocks, so that no rock server is needed.
export LUAROCKS_CONFIG=$outside/luarocks.lua
echo 'rocks_provided = { argparse = "0.7.1-1", dkjson = "2.6-1", luv = "1.44.2-0" }
rocks_servers = {}' >"$LUAROCKS_CONFIG"
# Other stages try the optimiser.
CMAKE_BUILD_PARALLEL_LEVEL=$(core_count)
export CMAKE_BUILD_TYPE=None CMAKE_BUILD_PARALLEL_LEVEL

# rocks TREE ARGUMENT...
rocks() {
    quietly luarocks --lua-version=5.4 --tree="$outside/trees/$1" "${@:2}"
}

# readme_block N: the README's Nth block of Lua.
readme_block() {
    awk -v n="$1" '/^```/ { inside = /lua/ && ++seen == n; next } inside' "$root/README.md"
}

cd source || exit
rockspec=$(echo scripts/package/*.rockspec)
rocks make make "$rockspec"
rocks install install "$rockspec"
rocks untouched make --pack-binary-rock "$rockspec"
mv ./*.rock "$outside/"
[ -z "$(git status --porcelain)" ] || die "making a rock changed the checkout"
rockspec=$(scripts/package/rockspec)
cd "$outside" || exit
rocks binary install ./*.rock
rocks untouched pack "$rockspec"
rm -rf source
rocks source install ./*.src.rock
[ -z "$(find trees -path 'trees/untouched/*' -type f ! -name 'manifest*')" ] ||
    die "packing a rock installed something"

readme_block 1 >rules.lua
readme_block 2 >game.lua
for tree in trees/{make,install,binary,source}; do
    step "$tree"
    lua=(env -i LUA_CPATH="$tree/lib/lua/5.4/?.so" /usr/bin/lua5.4)
    expect_output $'108.0\n50 -20% (Venom) = 40' "${lua[@]}" game.lua
    check_module "${lua[@]}"
    check_command "$tree/bin/gasket"
    rock=$(echo "$tree"/lib/luarocks/rocks-5.4/gasket/*)
    version=${rock##*/}
    expect_output "${version%-*}" "$tree/bin/gasket" --version
    compgen -G "$rock/bindings/types/*.lua" >/dev/null || die "the editor types are missing"
done
