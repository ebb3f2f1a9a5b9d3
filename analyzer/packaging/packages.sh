# shellcheck shell=bash
# Finds out which system packages are missing, by their Debian names, and installs them or says how to. Sourced by
# ./dev, .ci/run and the pre-commit hook. Each need_* function adds to the array `missing`.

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

# Of libclang's releases, 19 is the first with this function.
has_libclang() {
    grep -qs clang_Cursor_getBinaryOpcode /usr/lib/llvm-*/include/clang-c/Index.h \
        /usr/lib64/llvm*/include/clang-c/Index.h "${LLVM_ROOT:-/usr}/include/clang-c/Index.h"
}

has_cmake() {
    has_command cmake && [[ ! $(cmake --version) =~ version\ (2|3\.1?[0-9])\. ]]
}

apt_offers() {
    has_apt && [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) == *"Candidate: "[0-9]* ]]
}

libclang_package() {
    if apt_offers libclang-22-dev; then echo libclang-22-dev; else echo libclang-19-dev; fi
}

# The oldest versions are those of libraries.cmake.
need_build_packages() {
    need_command "${CC:-cc}" gcc
    has_cmake || missing+=(cmake)
    has_command ninja || need_command make
    need_command pkg-config
    has_libclang || missing+=("$(libclang_package)")
    [[ -f /usr/include/z3/z3.h || -f /usr/include/z3.h ]] || need_library z3 libz3-dev
    need_library 'sqlite3 >= 3.31' libsqlite3-dev
    need_library 'jansson >= 2.13' libjansson-dev
    need_library libxxhash libxxhash-dev
}

need_test_packages() {
    need_build_packages
    need_library cmocka libcmocka-dev
    need_command python3
    need_command git
    need_command curl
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

# lacks_packages FUNCTION: fills `missing`, and fails if that leaves it empty.
lacks_packages() {
    missing=()
    "$1"
    ((${#missing[@]}))
}

# local_name PACKAGE COLUMN: what the package is called under dnf (1), zypper (2) or pacman (3).
local_name() {
    local names
    case $1 in
    libclang-*-dev) names=(clang-devel clang-devel clang) ;;
    libz3-dev) names=(z3-devel z3-devel z3) ;;
    libsqlite3-dev) names=(sqlite-devel sqlite3-devel sqlite) ;;
    libjansson-dev) names=(jansson-devel libjansson-devel jansson) ;;
    libxxhash-dev) names=(xxhash-devel xxhash-devel xxhash) ;;
    libcmocka-dev) names=(libcmocka-devel libcmocka-devel cmocka) ;;
    pkg-config) names=(pkgconf-pkg-config pkgconf-pkg-config pkgconf) ;;
    sqlite3) names=(sqlite sqlite3 sqlite) ;;
    *) names=("$1" "$1" "$1") ;;
    esac
    echo "${names[$2 - 1]}"
}

name_missing_packages() {
    local installers=("apt-get install" "dnf install" "zypper install" "pacman -S") column package command
    for column in "${!installers[@]}"; do
        command=${installers[column]}
        has_command "${command%% *}" || continue
        for package in "${missing[@]}"; do
            ((column == 0)) || package=$(local_name "$package" "$column")
            command+=" $package"
        done
        say "packages are missing or too old. As root, run: $command"
        return
    done
    say "packages are missing or too old. Debian's names for them are: ${missing[*]}"
}

# Says what a build lacks and what else can be done, and exits.
refuse_build() {
    name_missing_packages
    if has_apt && ! has_libclang && ! apt_offers "$(libclang_package)"; then
        say "apt's lists here have no $(libclang_package); Ubuntu 22.04 and older systems do not offer it"
    elif has_command dnf; then
        say "on Rocky Linux and its relatives some of these are in EPEL, and the SQLite of version 8 is too old"
    fi
    say "the build needs at least libclang 19, SQLite 3.31, Z3 4.8.12 and CMake 3.20"
    say "to do without root or those packages, put conda, mamba or micromamba on PATH and try again, or install the wheel"
    exit 2
}

# apt_install FUNCTION: installs what the function finds missing. Fails if there is no apt, or no way to be root.
apt_install() {
    has_apt && { ((EUID == 0)) || has_command sudo; } || return 1
    say "packages are missing; updating apt's lists$( ((EUID == 0)) || echo ' through sudo') to install them"
    as_root apt-get update -qq >&2 || say "apt-get update failed; trying the lists at hand"
    # Which libclang apt has is known only now.
    lacks_packages "$1" || return 0
    say "installing ${missing[*]}"
    if ! as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        "${missing[@]}" </dev/null >&2; then
        say "could not install ${missing[*]}"
        return 1
    fi
    hash -r
}

# install_packages FUNCTION: installs what the function finds missing. Where that cannot be done, names it and exits.
install_packages() {
    if lacks_packages "$1" && ! apt_install "$1"; then
        name_missing_packages
        exit 2
    fi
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
