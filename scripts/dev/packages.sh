# shellcheck shell=bash
# Finds and installs the system packages that the other scripts need. Names are Debian's.

build_packages=(gcc libc6-dev make cmake lua5.4 liblua5.4-dev lua-argparse lua-dkjson lua-luv
    lua-readline)
# shellcheck disable=SC2034 # used by the scripts that include this one
test_packages=("${build_packages[@]}" libcmocka-dev lua-busted lua-socket lua-zlib lua-expat
    locales tmux)

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

has_command() {
    command -v "$1" >/dev/null
}

has_lua_module() {
    "$(command -v lua5.4 || echo lua)" -e "require '$1'" 2>/dev/null
}

# Whether a system without apt has what a Debian package would bring. CMake looks for headers.
has_equivalent() {
    case $1 in
    gcc) has_command cc ;;
    lua5.4) has_command lua5.4 || [[ $(lua -v 2>&1) == "Lua 5.4"* ]] ;;
    lua-argparse | lua-dkjson | lua-luv | lua-busted | lua-zlib) has_lua_module "${1#lua-}" ;;
    lua-expat) has_lua_module lxp ;;
    lua-check) has_command luacheck ;;
    lua-readline | lua-socket | *-dev) true ;;
    *) has_command "$1" ;;
    esac
}

is_installed() {
    if has_command apt-get; then
        dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
    else
        has_equivalent "$1"
    fi
}

# need_packages NAME...: installs those that are missing, or names them and fails.
need_packages() {
    local package missing=() as_root=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    has_command apt-get || die "install your system's equivalent of: ${missing[*]}"
    if [ "$(id -u)" -ne 0 ]; then
        has_command sudo || die "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable source fails the update, though the rest may have all that is needed.
    "${as_root[@]}" apt-get update -qq >&2 || true
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes \
        --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

# need_conda_packages FOLDER SPEC...: makes an environment of what Debian lacks, once.
need_conda_packages() {
    local folder=$1
    shift
    [ "$(cat "$folder/.specs" 2>/dev/null)" != "$*" ] || return 0
    has_command micromamba || die "install micromamba, which fetches these from conda-forge: $*"
    quietly micromamba create --yes --prefix "$folder" --override-channels -c conda-forge "$@"
    echo "$*" >"$folder/.specs"
}

# need_node_packages FOLDER: installs what the folder's lock file lists, once.
need_node_packages() {
    has_command npm || need_packages npm
    cmp -s "$1/package-lock.json" "$1/node_modules/.installed" && return
    quietly npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund || die "npm ci failed in $1"
    cp "$1/package-lock.json" "$1/node_modules/.installed"
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    [ $status -eq 0 ] || echo "$output" >&2
    return $status
}

core_count() {
    getconf _NPROCESSORS_ONLN
}
