# shellcheck shell=bash
# Every way to get Gasket, each running a fight from outside the checkout.
. .ci/common.sh
need_packages clang g++ git luarocks pkg-config

read -ra lua_flags <<<"$(pkg-config --cflags --libs lua5.4)"
strict=(-Wall -Wextra -Wpedantic -Wshadow -Werror)

install_release "$outside/first-prefix"
prefix="$outside/a moved prefix"
mv "$outside/first-prefix" "$prefix"
cp -r tests/packaging/* examples/{c-core,c-host,duel} "$outside"

# The checkout as it is now, committed or not, in a repository of its own.
git init --quiet --initial-branch=main "$outside/source"
git --git-dir="$outside/source/.git" add --all
cd "$outside"
git -C source -c user.name=ci -c user.email=ci@localhost commit --quiet --message=Snapshot
git -C source checkout --quiet -- .

check_module() {
    expect_output "ogre 142" "$@" fight.lua
}

check_command() {
    env -i PATH=/usr/bin:/bin "$1" run duel/scenario.lua --seed 7 | diff duel.log -
}

# The C examples, built into a folder, must print what they print when built in the checkout.
check_examples() {
    "$1/c-core" | diff c-core.log -
    "$1/c-host" c-host | diff c-host/expected.txt -
}

build_consumer() {
    quietly cmake -S consumer -B "$1" -G Ninja "${@:2}"
    quietly cmake --build "$1" --parallel "$(core_count)"
    check_examples "$1"
}

step "The install, after being moved, and through links"
check_module env -i LUA_CPATH="$prefix/lib/lua/5.4/?.so" /usr/bin/lua5.4
"$root/build/bin/gasket" run duel/scenario.lua --seed 7 >duel.log
mkdir links
ln -s "../${prefix##*/}/bin/gasket" links/relative
ln -s "$outside/links/relative" absolute
check_command "$prefix/bin/gasket"
check_command ./absolute
compgen -G "$prefix/share/gasket/types/*.lua" >/dev/null || die "the editor types are missing"

step "pkg-config, with a compiler other than the library's"
ln -s "$prefix" prefix
export PKG_CONFIG_PATH=$outside/prefix/lib/pkgconfig
mkdir pkg-config
read -ra flags <<<"$(pkg-config --cflags --libs gasket)"
clang "${strict[@]}" c-core/*.c "${flags[@]}" -o pkg-config/c-core
read -ra flags <<<"$(pkg-config --cflags --libs gasket-lua lua5.4)"
clang "${strict[@]}" c-host/*.c "${flags[@]}" -o pkg-config/c-host
cc -Isource/core/include c-core/*.c "$root/build/libgasket.a" -lm -o reference
./reference >c-core.log
check_examples pkg-config

step "find_package"
build_consumer found "-DCMAKE_PREFIX_PATH=$prefix"

step "FetchContent, with the host's own Lua headers"
copy_lua_headers "$outside/host-lua"
build_consumer fetched "-DGASKET_URL=file://$outside/source" \
    "-DGASKET_LUA_INCLUDE_DIR=$outside/host-lua"

step "LuaRocks"
# Debian's argparse and dkjson stand in for their rocks, so that no rock server is needed.
(cd source && MAKEFLAGS=-j$(core_count) quietly luarocks --lua-version=5.4 --tree="$outside/rocks" \
    make --deps-mode=none scripts/gasket-*.rockspec)
rm -rf source
check_module env -i LUA_CPATH="rocks/lib/lua/5.4/?.so" /usr/bin/lua5.4
check_command rocks/bin/gasket
expect_output "$(basename rocks/lib/luarocks/rocks-5.4/gasket/* -1)" rocks/bin/gasket --version

step "One .c and one .h, as C and as C++"
mkdir single single-c single-c++
cmake -DOUTPUT_DIR="$outside/single" -P "$root/scripts/cmake/amalgamate.cmake"
compile=(-c "${strict[@]}" -fPIC -Isingle -Ihost-lua)
gcc "${compile[@]}" -std=c11 single/gasket.c -o single-c/gasket.o
g++ "${compile[@]}" -std=c++11 -x c++ single/gasket.c -o single-c++/gasket.o
clang++ "${compile[@]}" -std=c++20 -x c++ -DGK_LUA_IS_CXX single/gasket.c -o /dev/null
# The examples include gasket_lua.h, which the single header has inside it.
echo '#include "gasket.h"' >single/gasket_lua.h
for folder in single-c single-c++; do
    gcc -Isingle -DGK_NO_LUA c-core/*.c $folder/gasket.o "${lua_flags[@]}" -lm -o $folder/c-core
    gcc -Isingle c-host/*.c $folder/gasket.o "${lua_flags[@]}" -lm -o $folder/c-host
    check_examples $folder
done

step "One .c without Lua"
clang "${strict[@]}" -DGK_NO_LUA -Isingle single/gasket.c c-core/*.c -lm -o without-lua
./without-lua | diff c-core.log -
