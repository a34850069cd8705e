# shellcheck shell=bash
# The generated gasket.c and gasket.h.
. .ci/outside.sh
need_packages clang g++
copy_lua_headers host-lua

step "One .c and one .h, as C and as C++"
mkdir single single-c single-c++
cmake -DOUTPUT_DIR="$outside/single" -P "$root/scripts/cmake/amalgamate.cmake"
compile=(-c "${strict[@]}" -fPIC -Isingle -Ihost-lua)
gcc "${compile[@]}" -std=c11 single/gasket.c -o single-c/gasket.o
g++ "${compile[@]}" -std=c++11 -x c++ single/gasket.c -o single-c++/gasket.o
clang++ "${compile[@]}" -std=c++20 -x c++ -DGK_LUA_IS_CXX -fsyntax-only single/gasket.c
# The examples include gasket_lua.h, which the single header has inside it.
echo '#include "gasket.h"' >single/gasket_lua.h
for folder in single-c single-c++; do
    gcc -Isingle -Ihost-lua c-core/*.c $folder/gasket.o -llua5.4 -lm -o $folder/c-core
    gcc -Isingle -Ihost-lua c-host/*.c $folder/gasket.o -llua5.4 -lm -o $folder/c-host
    check_examples $folder
done

step "One .c without Lua"
clang "${strict[@]}" -DGK_NO_LUA -Isingle single/gasket.c c-core/*.c -lm -o without-lua
./without-lua | diff c-core/expected.txt -
