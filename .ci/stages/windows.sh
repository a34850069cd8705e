# shellcheck shell=bash
# Windows, built with mingw-w64 and run under Wine. The specs include the pinned hash.
. .ci/wine.sh
need_packages clang-tidy
need_sources lua5.4 lua-luv libuv1 cmocka

kit=$root/build/ci/windows-kit

# Lua, luv and cmocka, in the folder of lua.exe.
build_kit() {
    local uv=$sources/libuv1 cc=("$mingw-gcc" -w -Iinclude)
    mkdir -p "$kit/include"
    cd "$kit"
    cp "$sources"/lua5.4/src/{lua,luaconf,lualib,lauxlib}.h "$sources/cmocka/include/cmocka.h" include
    cp /usr/$mingw/lib/libwinpthread-1.dll .
    lua_as_one_file lua5.4 | "${cc[@]}" -O1 -DLUA_BUILD_AS_DLL -shared -xc - -o lua54.dll
    "${cc[@]}" "$sources/lua5.4/src/lua.c" lua54.dll -o lua.exe
    "${cc[@]}" -DHAVE_{SIGNAL,INTTYPES,MALLOC,STRINGS}_H -I"$sources/cmocka/include" \
        -c "$sources/cmocka/src/cmocka.c"
    printf '%s\0' "$uv"/src/{.,win}/*.c "$sources/lua-luv/src/luv.c" |
        xargs -0 -n 8 -P "$(core_count)" "${cc[@]}" -c -DWIN32_LEAN_AND_MEAN -I"$uv/include" -I"$uv/src"
    "$mingw-ar" rcs libcmocka.a cmocka.o
    rm cmocka.o
    "${cc[@]}" -shared ./*.o lua54.dll -l{psapi,iphlpapi,userenv,ws2_32,dbghelp,ole32} -o luv.dll
}

step "Wine, Lua and luv"
start_wine &
[ -f "$kit/luv.dll" ] || (build_kit)
wait $!

step "The build"
# -O1 is quicker to compile. Of -O2 it keeps the splitting of functions, which unwinding must survive.
configure windows -DCMAKE_SYSTEM_NAME=Windows "-DCMAKE_C_COMPILER=$mingw-gcc" \
    -DCMAKE_CROSSCOMPILING_EMULATOR=wine "-DCMAKE_C_FLAGS_RELEASE=-O1 -freorder-blocks-and-partition" \
    "-DGASKET_LUA_INCLUDE_DIR=$kit/include" "-DGASKET_LUA_LIBRARY=$kit/lua54.dll" \
    "-DGASKET_LUA_EXECUTABLE=$kit/lua.exe" -DGASKET_LUA_SPARE_DIR=/usr/share/lua/5.4 \
    "-DGASKET_CMOCKA_INCLUDE_DIR=$kit/include" "-DGASKET_CMOCKA_LIBRARY=$kit/libcmocka.a"
build windows gasket gasket_lua gasket_module gasket_launcher gasket_{core,bindings}_tests c-core c-host
quietly clang-tidy --quiet scripts/package/windows/main.c -- --target=$mingw -isystem "$kit/include"

step "The core's tests and the Lua specs"
# These are the slowest, and nothing in them depends on the system.
slow='bindings/memory|lua/(limits|soak|casts/folding|attributes/(property|dependencies)|places/select)'
# Workbooks need zlib and Expat, which are not built here.
WINEPATH=$kit run_tests windows -L '^(core|bindings|examples|lua)$' \
    -E "^($slow|lua/rules/sheets/workbooks)$" </dev/null

step "The command, installed as the manual says, in a folder with spaces and foreign letters"
prefix="$outside/Program Files/Gaskét 水"
quietly cmake --install build/ci/windows --prefix "$prefix"
cp "$kit"/{lua54,luv}.dll "$prefix/bin"
cp /usr/share/lua/5.4/{argparse,dkjson}.lua "$prefix/share/gasket"
diff <(scripts/demo --seed 7) <(wine "$prefix/bin/gasket.exe" run 'examples\duel\scenario.lua' --seed 7)
LUA_CPATH="$root/build/ci/windows/lib/lua/5.4/?.dll;;" GASKET_COMMAND=$prefix/bin/gasket.exe \
    windows_busted "$kit/lua.exe" 5.4 tests/cli/system_spec.lua
