# shellcheck shell=bash
# For the stages that compile what Debian has not built for their target, from its source packages.

sources=$PWD/build/ci/sources

# need_sources PACKAGE...: unpacks each, once, as $sources/PACKAGE. They are Debian 13's, through a
# list of our own, which leaves the system as it is.
need_sources() {
    need_packages xz-utils
    local package apt=(apt-get -qq -o "Dir::Etc::SourceList=$sources/apt/sources.list"
        -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$sources/apt/lists"
        -o "Dir::Cache=$sources/apt")
    if [ ! -d "$sources/apt/archives" ]; then
        mkdir -p "$sources/apt/lists/partial"
        # shellcheck disable=SC2016 # apt's own variable
        apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) trixie main' |
            grep -m 1 '/debian/ ' >"$sources/apt/sources.list" || [ -s "$sources/apt/sources.list" ] ||
            die "apt has no Debian mirror to take sources from"
        quietly "${apt[@]}" update --error-on=any
        mkdir -p "$sources/apt/archives"
    fi
    for package; do
        [ ! -d "$sources/$package" ] || continue
        (cd "$sources/apt/archives" && quietly "${apt[@]}" source --download-only "$package")
        mkdir -p "$sources/apt/$package"
        tar -xf "$sources/apt/archives/$package"_*.orig.tar.?z -C "$sources/apt/$package" \
            --strip-components=1
        mv "$sources/apt/$package" "$sources/$package"
    done
}

# lua_as_one_file PACKAGE: prints Lua's library as one unit, without its programs.
lua_as_one_file() {
    printf '#define LUA_CORE\n#define LUA_LIB\n#define luaall_c\n#include <stdio.h>\n'
    find "$sources/$1/src" -name '*.c' ! -name lua.c ! -name luac.c ! -name print.c | sort |
        sed 's/.*/#include "&"/'
}
