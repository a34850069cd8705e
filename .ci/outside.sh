# shellcheck shell=bash
# For the stages that try a package: copies some fights out of the checkout, and moves there.
. .ci/common.sh
need_packages git lua-socket

cp -r tests/packaging/* examples/{c-core,c-host,duel} "$outside"
scripts/demo --seed 7 >"$outside/duel.log"
cd "$outside" || exit

# shellcheck disable=SC2034 # used by the stages
strict=(-Wall -Wextra -Wpedantic -Wshadow -Werror)

# Puts the checkout as it is now, committed or not, in a repository called source.
commit_source() {
    git init --quiet --initial-branch=main source
    git -C "$root" --git-dir="$outside/source/.git" --work-tree=. add --all
    git -C source -c user.name=ci -c user.email=ci@localhost commit --quiet --message=Snapshot
    git -C source checkout --quiet -- .
}

# check_module COMMAND...: a Lua that can find the module.
check_module() {
    expect_output "ogre 142" "$@" fight.lua
}

# check_command PATH: a gasket command must play the duel as the checkout's does, and inspect it.
check_command() {
    env -i PATH=/usr/bin:/bin "$1" run duel/scenario.lua --seed 7 | diff duel.log -
    lua5.4 inspector.lua "$1" duel/scenario.lua
}

# check_examples FOLDER: the two C examples, built into it.
check_examples() {
    "$1/c-core" | diff c-core/expected.txt -
    "$1/c-host" c-host | diff c-host/expected.txt -
}
