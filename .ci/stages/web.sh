# shellcheck shell=bash
# The single file as WebAssembly, under Node. love.js and Defold run Lua 5.1 there, so this does.
. .ci/common.sh
. .ci/sources.sh
need_packages emscripten
need_sources lua5.1 lua-filesystem

web=$root/build/ci/web
mkdir -p "$web"
cmake -DOUTPUT_DIR="$web" -P scripts/cmake/amalgamate.cmake
echo '#include "gasket.h"' >"$web/gasket_lua.h"
compile=(emcc -I"$web" -I"$sources/lua5.1/src" -c)

step "The build"
"${compile[@]}" -std=c11 -Wall -Wextra -Wpedantic -Werror "$web/gasket.c" -o "$web/gasket.o" &
lua_as_one_file lua5.1 | "${compile[@]}" -O1 -w -xc - -o "$web/lua.o"
"${compile[@]}" -w "$sources/lua-filesystem/src/lfs.c" -o "$web/lfs.o"
"${compile[@]}" tests/web/main.c -o "$web/main.o"
wait $!
# Debian's Emscripten would give a file's path to fetch(), which Node has had since 18.
emcc "$web"/{gasket,lua,lfs,main}.o -o "$web/lua.js" -sWASM_ASYNC_COMPILATION=0 -sNODERAWFS \
    -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=256KB -sSTACK_OVERFLOW_CHECK=2

step "The pinned hash, and the specs that lean on the C library or on the size of a number"
printf '%s\n' tests/lua/{saving/determinism,binding/{locale,misuse},rules/sheets/columns}_spec.lua \
    tests/lua/{abilities,attributes/types_spec.lua} |
    xargs -n 1 -P "$(core_count)" node "$web/lua.js" tests/web/busted.lua /usr/share/lua/5.1

step "A save from Linux plays on to the same hash, and one from the web does on Linux"
install_release "$outside"
on_linux=(build/lua tests/packaging/fight.lua)
on_web=(node "$web/lua.js" tests/packaging/fight.lua)
outcome=$("${on_linux[@]}" save "$outside/linux.save")
expect_output "$outcome" "${on_web[@]}" restore "$outside/linux.save"
expect_output "$outcome" "${on_web[@]}" save "$outside/web.save"
expect_output "$outcome" "${on_linux[@]}" restore "$outside/web.save"
