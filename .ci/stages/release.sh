# shellcheck shell=bash
# The release archives, each used as it is unpacked. Other stages try the optimiser.
. .ci/wine.sh
need_packages luajit unzip
need_sources luajit lua-filesystem

# LuaJIT as LÖVE has it on Windows, with the one C module that busted needs.
luajit=$sources/luajit/src
build_luajit() {
    quietly make -C "$luajit" HOST_CC=gcc "CROSS=$mingw-" TARGET_SYS=Windows CCOPT=
    $mingw-gcc -w -shared -I"$luajit" "$sources/lua-filesystem/src/lfs.c" "$luajit/lua51.dll" \
        -o "$luajit/lfs.dll"
}
(start_wine && { [ -f "$luajit/lfs.dll" ] || build_luajit; }) &

step "The archives and their checksums"
release="$outside/a release"
scripts/package/release "$release" -DCMAKE_C_FLAGS_RELEASE=
wait $!
expect_failure "is not empty" scripts/package/release "$release"
(cd "$release" && sha256sum --check --strict --quiet SHA256SUMS)
diff <(cut -c 67- "$release/SHA256SUMS") <(cd "$release" && printf '%s\n' gasket-*)
for archive in "$release"/*.zip "$release"/*.rock; do
    unzip -q "$archive" -d "$outside/unpacked"
done
linux=$(echo "$outside"/unpacked/*-love-linux-*)
windows=$(echo "$outside"/unpacked/*-love-windows-*)
single=$(echo "$outside"/unpacked/*-single-file)

step "The module for Windows takes Lua from lua51.dll, and exports only what is public"
$mingw-objdump -p "$windows/gasket.dll" >"$outside/headers"
diff <(printf '%s\n' KERNEL32.dll lua51.dll msvcrt.dll) \
    <(sed -n 's/.*DLL Name: //p' "$outside/headers" | sort)
diff <(declared_functions bindings/include/*.h) \
    <(sed -n '/Ordinal\/Name Pointer\] Table/,/^$/s/^\t\[.*\] //p' "$outside/headers")

step "Both modules play the same fight"
outcome=$(LUA_CPATH="$linux/?.so" luajit tests/packaging/fight.lua)
[[ $outcome == "ogre 142"* ]] || die "the fight ended with: $outcome"
export LUA_CPATH="$windows/?.dll;;"
expect_output "$outcome" wine "$luajit/luajit.exe" tests/packaging/fight.lua
# LuaJIT's errors unwind the C stack in a way of their own on Windows.
windows_busted "$luajit/luajit.exe" 5.1 tests/lua/{saving/determinism,binding/{misuse,yields,closing}}_spec.lua

step "The Luanti modpack is the one that its own stage plays, with that module"
modpack=$(echo "$outside"/unpacked/*-luanti-linux-*)
diff -r -x gasket.so -x LICENSE examples/luanti "$modpack"
cmp "$linux/gasket.so" "$modpack/gasket/gasket.so"

step "The single file compiles, and the rock has the sources"
cc -fsyntax-only -I/usr/include/lua5.4 "$single/gasket.c"
tar -tf "$outside"/unpacked/gasket-*.tar.gz --wildcards '*/core/include/gasket.h'
