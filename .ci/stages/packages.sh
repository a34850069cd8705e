# shellcheck shell=bash
# An install, and each way for a C project to use Gasket.
. .ci/outside.sh
need_packages clang pkg-config

(cd "$root" && install_release "$outside/first-prefix")
prefix="$outside/a moved prefix"
mv "$outside/first-prefix" "$prefix"

build_consumer() {
    quietly cmake -S consumer -B "$1" -G Ninja "${@:2}"
    quietly cmake --build "$1" --parallel "$(core_count)"
    check_examples "$1"
}

step "The install, after being moved, and through links"
check_module env -i LUA_CPATH="$prefix/lib/lua/5.4/?.so" /usr/bin/lua5.4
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
check_examples pkg-config

step "find_package"
build_consumer found "-DCMAKE_PREFIX_PATH=$prefix"

step "FetchContent, with the host's own Lua headers"
commit_source
copy_lua_headers "$outside/host-lua"
build_consumer fetched "-DGASKET_URL=file://$outside/source" \
    "-DGASKET_LUA_INCLUDE_DIR=$outside/host-lua"
