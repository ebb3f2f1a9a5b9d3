# shellcheck shell=bash
# Finds out which system packages are missing, by their Debian names, and installs them. Sourced by ./dev, .ci/run and
# the pre-commit hook; the hook only ever names them. Each need_* function adds to the array `missing`.

missing=()

say() {
    printf 'cusynccheck: %s\n' "$*" >&2
}

has_command() {
    command -v "$1" >/dev/null
}

has_apt() {
    has_command apt-get && has_command dpkg-query
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

# need_command COMMAND [PACKAGE]
need_command() {
    has_command "$1" || missing+=("${2:-$1}")
}

# need_library PKG-CONFIG-MODULE PACKAGE
need_library() {
    if has_command pkg-config; then
        pkg-config --exists "$1" || missing+=("$2")
    else
        is_installed "$2" || missing+=("$2")
    fi
}

# For what has no portable probe. Elsewhere than under apt, the tests that want the package say so themselves.
need_package() {
    ! has_apt || is_installed "$1" || missing+=("$1")
}

has_libclang() {
    local header
    for header in /usr/lib/llvm-{19,[2-9][0-9]}/include/clang-c/Index.h "${LLVM_ROOT:-/usr}/include/clang-c/Index.h"; do
        [[ ! -f $header ]] || return 0
    done
    return 1
}

libclang_package() {
    if has_apt && [[ $(LC_ALL=C apt-cache policy libclang-22-dev 2>/dev/null) == *"Candidate: "[0-9]* ]]; then
        echo libclang-22-dev
    else
        echo libclang-19-dev
    fi
}

need_build_packages() {
    need_command "${CC:-cc}" gcc
    need_command cmake
    has_command make || need_command ninja ninja-build
    need_command pkg-config
    has_libclang || missing+=("$(libclang_package)")
    need_package libz3-dev
    need_library sqlite3 libsqlite3-dev
    need_library jansson libjansson-dev
    need_library libxxhash libxxhash-dev
}

need_test_packages() {
    need_build_packages
    need_library cmocka libcmocka-dev
    need_command python3
    need_command git
    need_command pre-commit
    need_command chromium
    has_command firefox || need_command firefox-esr
    need_command sqlite3
    need_package python3-jsonschema
    need_package dpkg-dev
    need_package file
    need_package groff-base
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_packages FUNCTION: installs what the function finds missing. Where that cannot be done, names it and exits.
install_packages() {
    missing=()
    "$1"
    ((${#missing[@]})) || return 0
    if ! has_apt; then
        say "install your system's counterparts of these Debian packages, then try again: ${missing[*]}"
        exit 2
    fi
    if ((EUID != 0)) && ! has_command sudo; then
        say "packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}"
        exit 2
    fi
    say "packages are missing; updating apt's lists$( ((EUID == 0)) || echo ' through sudo') to install them"
    as_root apt-get update -qq >&2 || say "apt-get update failed; trying the lists at hand"
    # Which libclang apt has is known only now.
    missing=()
    "$1"
    say "installing ${missing[*]}"
    if ! as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        "${missing[@]}" </dev/null >&2; then
        say "could not install ${missing[*]}"
        exit 2
    fi
    hash -r
}

is_configured() {
    [[ -f $1/build.ninja || -f $1/Makefile ]]
}

# configure SOURCE BUILD [CMAKE-OPTION...]
configure() {
    local options=(-S "$1" -B "$2" "${@:3}")
    if [[ ! -f $2/CMakeCache.txt ]] && has_command ninja; then
        options+=(-G Ninja)
    fi
    cmake ${LLVM_ROOT:+"-DLLVM_ROOT=$LLVM_ROOT"} "${options[@]}"
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 2
    }
}
