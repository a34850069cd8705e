# shellcheck shell=bash
# The module and the command as LuaRocks installs them.
. .ci/outside.sh
need_packages luarocks
commit_source

# Debian's argparse and dkjson stand in for their rocks, so that no rock server is needed.
export LUAROCKS_CONFIG=$outside/luarocks.lua
echo 'rocks_provided = { argparse = "0.7.1-1", dkjson = "2.6-1" }; rocks_servers = {}' \
    >"$LUAROCKS_CONFIG"
(cd source && quietly luarocks --lua-version=5.4 --tree="$outside/rocks" make scripts/*.rockspec)
rm -rf source

check_module env -i LUA_CPATH="rocks/lib/lua/5.4/?.so" /usr/bin/lua5.4
check_command rocks/bin/gasket
rock=$(echo rocks/lib/luarocks/rocks-5.4/gasket/*)
version=${rock##*/}
expect_output "${version%-*}" rocks/bin/gasket --version
compgen -G "$rock/types/*.lua" >/dev/null || die "the editor types are missing"
