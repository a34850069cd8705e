# shellcheck shell=bash
# For the stages that run Windows programs: a Wine of their own, which stops when they end.
. .ci/common.sh
. .ci/sources.sh
need_packages wine wine64 gcc-mingw-w64-x86-64-win32

# shellcheck disable=SC2034 # used by the stages
mingw=x86_64-w64-mingw32
# Wine reads file names in the locale's encoding. The two overrides stop it offering downloads.
export WINEPREFIX=$root/build/ci/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY

# Wine's own processes would otherwise start with each program, and hold its output open.
start_wine() {
    mkdir -p "$WINEPREFIX"
    wineserver --persistent
    wine wineboot </dev/null >"$WINEPREFIX.log" 2>&1 || die "Wine did not start; see $WINEPREFIX.log"
}
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$outside"' EXIT

# windows_busted INTERPRETER LUA_VERSION ARGUMENT...: with the C modules beside the interpreter.
windows_busted() {
    LUA_PATH="./?.lua;/usr/share/lua/$2/?.lua;/usr/share/lua/$2/?/init.lua" \
        wine "$1" tests/support/run_busted.lua "${@:3}" </dev/null
}
